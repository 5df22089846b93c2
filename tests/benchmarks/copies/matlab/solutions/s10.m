% main
tic
[o1, o2, o3] = parzen_experiment('letters.mat');
toc

function out = compute_measurement_lr_cont(imgs)
	out = zeros(1, size(imgs, 3));
	k = 1;
	while k <= size(imgs, 3)
		colsum = sum(imgs(:, :, k));
		out(k) = sum(colsum(1:end/2)) - sum(colsum(end/2+1:end));
		k = k + 1;
	end
end

function out = my_parzen(x, X, sigma)
	[Q, T] = meshgrid(x, X);
	W = exp(-(Q - T).^2 / (2 * sigma)) / sqrt(2 * pi * sigma);
	out = mean(W, 1);
end

function plot_estimates(X, sigmas)
	lo = min(X); hi = max(X);
	step = (hi - lo) / 150;
	pts = lo:step:hi;
	for k = 1:length(sigmas)
		subplot(length(sigmas), 1, k);
		histogram(X, 12, 'Normalization', 'pdf');
		hold on;
		plot(pts, my_parzen(pts, X, sigmas(k)), 'k');
		ylabel(num2str(sigmas(k)));
		xlim([lo hi]);
	end
end

function out = compute_Lh(itrn, itst, x, h)
	out = 0;
	cnt = length(itst);
	for k = 1:cnt
		a = itrn{k};
		b = itst{k};
		logs = log(my_parzen(x(b), x(a), h));
		out = out + sum(logs) / cnt;
	end
end

function [out, L] = select_sigma(X, sigmas)
	cnt = (length(X) - mod(length(X), 2)) / 2;
	a{1} = 1:cnt;
	b{1} = (1:cnt) + cnt;
	L = sigmas * 0;
	for k = 1:length(sigmas)
		L(k) = compute_Lh(a, b, X, sigmas(k));
	end
	[~, order] = sort(L, 'descend');
	out = sigmas(order(1));
end

function plot_likelihood(sigmas, L)
	[~, order] = sort(L, 'descend');
	plot(sigmas, L, '-s');
	hold on;
	plot(sigmas(order(1)), L(order(1)), 'gs', 'MarkerFaceColor', 'g');
	text(sigmas(order(1)), L(order(1)), '  max');
end

function out = estimate_prior(label, labels)
	out = numel(labels(labels == label)) / numel(labels);
end

function out = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
	ratio = my_parzen(x_test, xA, hA) ./ my_parzen(x_test, xC, hC);
	thr = pC / pA;
	out = 2 * ones(size(x_test));
	out(ratio > thr) = 1;
end

function out = classification_error(predicted, labels)
	bad = find(predicted ~= labels);
	out = length(bad) / length(predicted);
end

function [s1, s2, out] = parzen_experiment(path)
	f = load(path);
	m = compute_measurement_lr_cont(f.trn.images);
	m1 = m(f.trn.labels == 1);
	s1 = select_sigma(m1, linspace(100, 1000, 10));
	p1 = estimate_prior(1, f.trn.labels);
	m2 = m(f.trn.labels == 2);
	s2 = select_sigma(m2, linspace(100, 1000, 10));
	p2 = estimate_prior(2, f.trn.labels);
	m = compute_measurement_lr_cont(f.tst.images);
	out = classification_error(classify_bayes_parzen(m, m1, m2, p1, p2, s1, s2), f.tst.labels);
end
