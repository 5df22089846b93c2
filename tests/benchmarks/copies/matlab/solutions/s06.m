%% Assignment: Bayes classifier with Parzen estimates
close all
[bestA, bestC, bayesError] = parzen_experiment('data/letters.mat');

function x = compute_measurement_lr_cont(imgs)
    imgs = double(imgs);
    mid = size(imgs,2)/2;
    l = sum(sum(imgs(:,1:mid,:),1),2);
    r = sum(sum(imgs(:,mid+1:end,:),1),2);
    x = squeeze(l - r)';
end

function k = gauss(u, s)
    k = exp(-u.^2 ./ (2*s^2)) ./ (s*sqrt(2*pi));
end

function p = my_parzen(x, X, sigma)
    p = zeros(size(x));
    for i = 1:numel(x)
        p(i) = mean(gauss(x(i) - X, sigma));
    end
end

function plot_estimates(X, sigmas)
    xs = linspace(min(X), max(X), 200);
    P = zeros(numel(sigmas), numel(xs));
    for i = 1:numel(sigmas)
        P(i,:) = my_parzen(xs, X, sigmas(i));
    end
    figure
    histogram(X, 15, 'Normalization', 'pdf');
    hold on
    h = plot(xs, P');
    legend(h, num2str(sigmas(:)));
    title('Parzen estimates')
end

function l = loglik(val, fit, h)
    l = sum(log(my_parzen(val, fit, h)));
end

function Lh = compute_Lh(itrn, itst, x, h)
    total = 0;
    for f = 1:numel(itrn)
        total = total + loglik(x(itst{f}), x(itrn{f}), h);
    end
    Lh = total / numel(itrn);
end

function [best, L] = select_sigma(X, sigmas)
    n = floor(numel(X)/2);
    L = zeros(size(sigmas));
    best = sigmas(1);
    bestL = -Inf;
    for i = 1:numel(sigmas)
        L(i) = loglik(X(n+1:2*n), X(1:n), sigmas(i));
        if L(i) > bestL
            bestL = L(i);
            best = sigmas(i);
        end
    end
end

function plot_likelihood(sigmas, L)
    figure
    plot(sigmas, L, 'LineWidth', 2)
    hold on
    [top, i] = max(L);
    scatter(sigmas(i), top, 80, 'r', 'filled')
    title(sprintf('best sigma = %d', sigmas(i)))
end

function p = estimate_prior(label, labels)
    p = sum(labels == label) / numel(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    scoreA = my_parzen(x_test, xA, hA) * pA;
    scoreC = my_parzen(x_test, xC, hC) * pC;
    [~, labels] = max([scoreA; scoreC]);
end

function err = classification_error(predicted, labels)
    err = mean(predicted ~= labels);
end

function [hA, hC, err] = parzen_experiment(path)
    d = load(path);
    feat = compute_measurement_lr_cont(d.trn.images);
    for c = 1:2
        samples{c} = feat(d.trn.labels == c);
        prior(c) = estimate_prior(c, d.trn.labels);
        h(c) = select_sigma(samples{c}, 100:100:1000);
    end
    hA = h(1);
    hC = h(2);
    feat = compute_measurement_lr_cont(d.tst.images);
    guess = classify_bayes_parzen(feat, samples{1}, samples{2}, prior(1), prior(2), hA, hC);
    err = classification_error(guess, d.tst.labels);
end
