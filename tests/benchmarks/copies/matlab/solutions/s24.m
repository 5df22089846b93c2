%% Parzen windows
% Vectors are rows everywhere; as_row makes sure of it.
[bw_a, bw_c, risk] = parzen_experiment('letters.mat');

function v = as_row(v)
    v = reshape(double(v), 1, []);
end

function x = compute_measurement_lr_cont(imgs)
    is_left = (1:size(imgs, 2)) <= size(imgs, 2) / 2;
    mass = @(cols) as_row(sum(sum(imgs(:, cols, :), 1), 2));
    x = mass(is_left) - mass(~is_left);
end

function p = my_parzen(x, X, sigma)
    offsets = as_row(x) - as_row(X)';
    p = mean(normpdf(offsets / sigma), 1) / sigma;
end

function plot_estimates(X, sigmas)
    domain = linspace(min(X), max(X), 201);
    figure();
    histogram(X, 24, 'Normalization', 'pdf');
    hold('on');
    for bw = as_row(sigmas)
        plot(domain, my_parzen(domain, X, bw));
    end
    hold('off');
    captions = arrayfun(@(bw) sprintf('sigma %g', bw), sigmas, 'UniformOutput', false);
    legend('data', captions{:});
end

function Lh = compute_Lh(itrn, itst, x, h)
    folds = struct('fit', itrn, 'check', itst);
    Lh = 0;
    for fold = folds
        Lh = Lh + sum(log(my_parzen(x(fold.check), x(fold.fit), h)));
    end
    Lh = Lh / numel(folds);
end

function [bw, L] = select_sigma(X, sigmas)
    head = 1:floor(numel(X) / 2);
    tail = head + numel(head);
    L = arrayfun(@(s) compute_Lh({head}, {tail}, X, s), as_row(sigmas));
    [~, at] = max(L);
    bw = sigmas(at);
end

function plot_likelihood(sigmas, L)
    [~, at] = max(L);
    figure();
    plot(sigmas, L, 'Marker', '.');
    xline(sigmas(at));
    xlabel('sigma');
    ylabel('log-likelihood');
end

function prior = estimate_prior(label, labels)
    prior = mean(as_row(labels) == label);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    weigh = @(prior, sample, bw) prior * my_parzen(x_test, sample, bw);
    [~, labels] = max([weigh(pA, xA, hA); weigh(pC, xC, hC)], [], 1);
end

function risk = classification_error(predicted, labels)
    risk = mean(as_row(predicted) ~= as_row(labels));
end

function [bw_a, bw_c, risk] = parzen_experiment(path)
    sets = load(path);
    truth = as_row(sets.trn.labels);
    x = compute_measurement_lr_cont(sets.trn.images);
    [x_a, x_c] = deal(x(truth == 1), x(truth == 2));
    widths = 100:100:1000;
    bw_a = select_sigma(x_a, widths);
    bw_c = select_sigma(x_c, widths);
    model = {x_a, x_c, estimate_prior(1, truth), estimate_prior(2, truth), bw_a, bw_c};
    x_test = compute_measurement_lr_cont(sets.tst.images);
    risk = classification_error(classify_bayes_parzen(x_test, model{:}), sets.tst.labels);
end
