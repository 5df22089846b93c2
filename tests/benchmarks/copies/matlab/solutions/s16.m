%% PARZEN LAB
if exist('letters.mat', 'file')
    [hA, hC, err] = parzen_experiment('letters.mat');
end

function x = compute_measurement_lr_cont(imgs)
    if isempty(imgs)
        x = [];
        return;
    end
    if ~isa(imgs, 'double')
        imgs = double(imgs);
    end
    w = size(imgs, 2);
    delta = imgs(:, 1:w/2, :) - imgs(:, w/2+1:w, :);
    x = transpose(squeeze(sum(sum(delta, 2), 1)));
end

function p = my_parzen(x, X, sigma)
    if nargin < 3
        sigma = 1;
    end
    if iscolumn(X)
        X = X';
    end
    p = zeros(size(x));
    for sample = X
        p = p + exp(-(x - sample).^2 / (2 * sigma^2));
    end
    p = p ./ (length(X) * sigma * sqrt(2 * pi));
end

function plot_estimates(X, sigmas)
    if nargin < 2
        sigmas = [100, 300, 1000, 2000];
    end
    styles = {'-', '--', ':', '-.'};
    xv = linspace(min(X), max(X), 150);
    figure;
    histogram(X, 20, 'Normalization', 'pdf', 'FaceAlpha', 0.3);
    hold on;
    for n = 1:length(sigmas)
        style = styles{rem(n - 1, length(styles)) + 1};
        plot(xv, my_parzen(xv, X, sigmas(n)), style);
    end
    drawnow;
end

function Lh = compute_Lh(itrn, itst, x, h)
    if ~iscell(itrn)
        itrn = {itrn};
        itst = {itst};
    end
    scores = zeros(size(itrn));
    for n = 1:length(itrn)
        p = my_parzen(x(itst{n}), x(itrn{n}), h);
        scores(n) = sum(log(p));
    end
    Lh = mean(scores);
end

function [sigma, L] = select_sigma(X, sigmas)
    if mod(length(X), 2) == 1
        X = X(1:end-1); % drop the odd one
    end
    count = length(X);
    L = -inf(1, length(sigmas));
    for n = 1:length(sigmas)
        L(n) = compute_Lh(1:count/2, count/2+1:count, X, sigmas(n));
    end
    [~, where] = max(L);
    sigma = sigmas(where);
end

function plot_likelihood(sigmas, L)
    if length(sigmas) ~= length(L)
        error('sigmas and L must have the same length');
    end
    [value, where] = max(L);
    figure;
    plot(sigmas, L, 'b.-');
    hold on;
    plot(sigmas(where), value, 'md');
    drawnow;
end

function prior = estimate_prior(label, labels)
    prior = sum(labels == label) / max(length(labels), 1);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    isC = my_parzen(x_test, xA, hA) .* pA < my_parzen(x_test, xC, hC) .* pC;
    labels(isC) = 2;
    labels(~isC) = 1;
end

function err = classification_error(predicted, labels)
    if isempty(labels)
        err = 0;
    else
        err = sum(predicted(:) ~= labels(:)) / length(labels);
    end
end

function [hA, hC, err] = parzen_experiment(path)
    s = load(path);
    if ~isfield(s, 'trn') || ~isfield(s, 'tst')
        error('Unexpected file contents');
    end
    disp('Training...');
    x = compute_measurement_lr_cont(s.trn.images);
    xA = x(s.trn.labels == 1);
    hA = select_sigma(xA, 100:100:1000);
    xC = x(s.trn.labels == 2);
    hC = select_sigma(xC, 100:100:1000);
    disp('Testing...');
    priors = [estimate_prior(1, s.trn.labels), estimate_prior(2, s.trn.labels)];
    out = classify_bayes_parzen(compute_measurement_lr_cont(s.tst.images), xA, xC, priors(1), priors(2), hA, hC);
    err = classification_error(out, s.tst.labels);
end
