% Lab: Parzen windows. Run this file to reproduce the numbers in the report.
[sigma_a, sigma_c, test_error] = parzen_experiment(fullfile(pwd, 'letters.mat'));

function x = compute_measurement_lr_cont(imgs)
%COMPUTE_MEASUREMENT_LR_CONT Left half minus right half of every image.
    width = size(imgs, 2);
    assert(mod(width, 2) == 0, 'Image width must be even.');
    mask = [ones(1, width / 2), -ones(1, width / 2)];
    weighted = bsxfun(@times, double(imgs), mask);
    x = squeeze(sum(sum(weighted, 1), 2)).';
end

function p = my_parzen(x, X, sigma)
%MY_PARZEN Gaussian kernel density estimate.
    if sigma <= 0
        error('my_parzen:sigma', 'sigma must be positive');
    end
    distances = bsxfun(@minus, x(:), X(:).');
    normaliser = numel(X) * sqrt(2 * pi * sigma ^ 2);
    p = sum(exp(-distances .^ 2 / (2 * sigma ^ 2)), 2) / normaliser;
    p = reshape(p, size(x));
end

function plot_estimates(X, sigmas)
    support = linspace(min(X), max(X), 250);
    names = cell(1, numel(sigmas) + 1);
    names{1} = 'histogram';
    figure('Name', 'Parzen estimates');
    histogram(X, 25, 'Normalization', 'pdf', 'FaceColor', [0.8 0.8 0.8]);
    hold on
    for k = 1:numel(sigmas)
        plot(support, my_parzen(support, X, sigmas(k)), 'LineWidth', 2);
        names{k + 1} = sprintf('sigma = %d', sigmas(k));
    end
    hold off
    legend(names, 'Location', 'northwest');
end

function Lh = compute_Lh(itrn, itst, x, h)
    assert(numel(itrn) == numel(itst), 'Fold lists differ in length.');
    fold_ll = @(a, b) sum(log(my_parzen(x(b), x(a), h)));
    Lh = mean(cellfun(fold_ll, itrn, itst));
end

function [sigma, L] = select_sigma(X, sigmas)
    n_half = fix(numel(X) / 2);
    if n_half < 1
        error('select_sigma:size', 'Need at least two samples.');
    end
    fit_idx = 1:n_half;
    L = nan(size(sigmas));
    for k = 1:numel(sigmas)
        L(k) = compute_Lh({fit_idx}, {fit_idx + n_half}, X, sigmas(k));
    end
    [~, arg] = max(L);
    sigma = sigmas(arg);
end

function plot_likelihood(sigmas, L)
    [~, arg] = max(L);
    figure('Name', 'Hold-out likelihood');
    plot(sigmas, L, 'k.-');
    line([sigmas(arg) sigmas(arg)], ylim, 'Color', 'r', 'LineStyle', '--');
    xlabel('\sigma');
    ylabel('L(\sigma)');
end

function prior = estimate_prior(label, labels)
    prior = nnz(labels == label) / numel(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    joint = zeros(2, numel(x_test));
    joint(1, :) = pA .* my_parzen(x_test, xA, hA);
    joint(2, :) = pC .* my_parzen(x_test, xC, hC);
    [~, labels] = max(joint, [], 1);
end

function err = classification_error(predicted, labels)
    assert(numel(predicted) == numel(labels), 'Sizes do not match.');
    err = nnz(predicted(:) ~= labels(:)) / numel(labels);
end

function [sigma_a, sigma_c, err] = parzen_experiment(path)
    CANDIDATES = 100:100:1000;
    load(path, 'trn', 'tst');
    x_a = compute_measurement_lr_cont(trn.images(:, :, trn.labels == 1));
    x_c = compute_measurement_lr_cont(trn.images(:, :, trn.labels == 2));
    sigma_a = select_sigma(x_a, CANDIDATES);
    sigma_c = select_sigma(x_c, CANDIDATES);
    prior_a = estimate_prior(1, trn.labels);
    decisions = classify_bayes_parzen(compute_measurement_lr_cont(tst.images), ...
        x_a, x_c, prior_a, 1 - prior_a, sigma_a, sigma_c);
    err = classification_error(decisions, tst.labels);
end
