% Bayes classifier, Parzen estimate
[h_a, h_c, e] = parzen_experiment('letters.mat')

function f = my_parzen(q, s, h)
% kernel estimate at the points q
f = sum(normpdf(repmat(q, numel(s), 1) - repmat(s', 1, numel(q)), 0, h), 1) / numel(s);
end

function v = compute_measurement_lr_cont(im)
% difference of the two halves
[r, c, n] = size(im);
v = sum(double(reshape(im(:, 1:c/2, :), r*c/2, n))) - ...
    sum(double(reshape(im(:, c/2+1:c, :), r*c/2, n)));
end

function pr = estimate_prior(k, y)
pr = numel(find(y == k)) / numel(y);
end

function l = compute_Lh(a, b, s, h)
% cross-validated likelihood
r = zeros(size(a, 2), 1);
for j = 1:size(a, 2)
    r(j) = sum(log(my_parzen(s(b{j}), s(a{j}), h)));
end
l = sum(r) / size(a, 2);
end

function [h, l] = select_sigma(s, hs)
l = zeros(1, numel(hs));
m = floor(numel(s) / 2);
for j = 1:numel(hs)
    l(j) = compute_Lh({1:m}, {m+1:2*m}, s, hs(j));
end
[~, j] = max(l);
h = hs(j);
end

function e = classification_error(y_hat, y)
e = sum(y ~= y_hat) / numel(y);
end

function y = classify_bayes_parzen(q, s_a, s_c, p_a, p_c, h_a, h_c)
y = ones(1, numel(q));
y(p_c * my_parzen(q, s_c, h_c) > p_a * my_parzen(q, s_a, h_a)) = 2;
end

function plot_estimates(s, hs)
figure
q = min(s):10:max(s);
[n, c] = hist(s, 20);
n = n / (sum(n) * (c(2) - c(1)));
for j = 1:numel(hs)
    subplot(2, ceil(numel(hs)/2), j)
    bar(c, n, 'g')
    hold on
    plot(q, my_parzen(q, s, hs(j)), 'k')
    title(sprintf('h = %d', hs(j)))
end
end

function plot_likelihood(hs, l)
figure
plot(hs, l, 'k-s')
hold on
[m, j] = max(l);
plot(hs(j), m, 'mo', 'MarkerSize', 9)
legend('likelihood', 'maximum')
title('Choice of h')
end

function [h_a, h_c, e] = parzen_experiment(f)
d = load(f);
v = compute_measurement_lr_cont(d.trn.images);
s_a = v(d.trn.labels == 1);
h_a = select_sigma(s_a, 100:100:1000);
s_c = v(d.trn.labels == 2);
h_c = select_sigma(s_c, 100:100:1000);
e = classification_error(classify_bayes_parzen(compute_measurement_lr_cont(d.tst.images), s_a, s_c, ...
    estimate_prior(1, d.trn.labels), estimate_prior(2, d.trn.labels), h_a, h_c), d.tst.labels);
end
