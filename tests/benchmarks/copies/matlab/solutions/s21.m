clear all; close all;
[sigmaA, sigmaC, err] = parzen_experiment('letters.mat')

function x = compute_measurement_lr_cont(imgs)
    imgs = double(imgs);
    N = size(imgs, 3);
    x = zeros(1, N);
    for k = 1:N
        x(k) = sum(sum(imgs(:,1:5,k))) - sum(sum(imgs(:,6:end,k)));
    end
end

function p = my_parzen(x, X, sigma)
    p = zeros(size(x));
    for k = 1:length(x)
        p(k) = mean(normpdf(x(k) - X, 0, sigma));
    end
end

function plot_estimates(X, sigmas)
    x = min(X):max(X);
    for k = 1:length(sigmas)
        p(:,k) = my_parzen(x, X, sigmas(k));
    end
    [h, bins] = hist(X, 20);
    h = h / sum(h) / (bins(2) - bins(1));
    figure; hold on; grid on;
    bar(bins, h);
    plot(x, p);
    xlabel('x'); ylabel('p(x|k)');
end

function Lh = compute_Lh(itrn, itst, x, h)
    Lh = zeros(1, length(itrn));
    for k = 1:length(itrn)
        p = my_parzen(x(itst{k}), x(itrn{k}), h);
        Lh(k) = sum(log(p));
    end
    Lh = mean(Lh);
end

function [sigma, L] = select_sigma(X, sigmas)
    N = floor(length(X) / 2);
    L = zeros(size(sigmas));
    for k = 1:length(sigmas)
        L(k) = compute_Lh({1:N}, {N+1:2*N}, X, sigmas(k));
    end
    [~, ind] = max(L);
    sigma = sigmas(ind);
end

function plot_likelihood(sigmas, L)
    figure; hold on; grid on;
    plot(sigmas, L);
    [~, ind] = max(L);
    plot(sigmas(ind), L(ind), 'or');
    xlabel('\sigma'); ylabel('L');
end

function prior = estimate_prior(label, labels)
    prior = sum(labels == label) / length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    A = pA * my_parzen(x_test, xA, hA);
    C = pC * my_parzen(x_test, xC, hC);
    labels = ones(size(x_test));
    labels(A < C) = 2;
end

function err = classification_error(predicted, labels)
    err = sum(predicted ~= labels) / length(labels);
end

function [sigmaA, sigmaC, err] = parzen_experiment(path)
    load(path);
    sigmas = 100:100:1000;
    % training
    x = compute_measurement_lr_cont(trn.images);
    xA = x(trn.labels == 1);
    xC = x(trn.labels == 2);
    pA = estimate_prior(1, trn.labels);
    pC = estimate_prior(2, trn.labels);
    sigmaA = select_sigma(xA, sigmas);
    sigmaC = select_sigma(xC, sigmas);
    % testing
    x = compute_measurement_lr_cont(tst.images);
    labels = classify_bayes_parzen(x, xA, xC, pA, pC, sigmaA, sigmaC);
    err = classification_error(labels, tst.labels);
end
