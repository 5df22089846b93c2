% Lab 4 - Parzen
format long
[hA, hC, eps_tst] = parzen_experiment('letters.mat');

function x = compute_measurement_lr_cont(imgs)
    sz = size(imgs);
    one = @(k) sum(sum(imgs(:, 1:sz(2)/2, k))) - sum(sum(imgs(:, sz(2)/2+1:sz(2), k)));
    x = arrayfun(one, 1:size(imgs, 3));
end

function p = my_parzen(x, X, sigma)
    d2 = bsxfun(@minus, X', x) .^ 2;
    g = 1 / (sigma * sqrt(2*pi)) * exp(-d2 / (2 * sigma^2));
    p = sum(g, 1) / size(g, 1);
end

function plot_estimates(X, sigmas)
    figure;
    [f, xf] = ecdf(X);
    ecdfhist(f, xf, 20);
    hold on;
    xx = linspace(min(X), max(X), 256);
    hs = zeros(size(sigmas));
    for k = 1:length(sigmas)
        hs(k) = plot(xx, my_parzen(xx, X, sigmas(k)), 'LineWidth', 2);
    end
    legend(hs, cellstr(num2str(sigmas', 'h = %d')));
    hold off;
end

function Lh = compute_Lh(itrn, itst, x, h)
    acc = 0;
    k = 0;
    while k < length(itrn)
        k = k + 1;
        pk = my_parzen(x(itst{k}), x(itrn{k}), h);
        acc = acc + sum(log(pk));
    end
    Lh = acc / k;
end

function [h, L] = select_sigma(X, sigmas)
    n2 = floor(length(X) * 0.5);
    L = zeros(1, length(sigmas));
    ib = 1;
    for k = 1:length(sigmas)
        L(k) = compute_Lh({1:n2}, {n2+1:2*n2}, X, sigmas(k));
        if L(k) > L(ib), ib = k; end
    end
    h = sigmas(ib);
end

function plot_likelihood(sigmas, L)
    ib = find(L >= max(L), 1, 'first');
    figure;
    plot(sigmas, L, 'LineWidth', 2);
    hold on;
    yl = get(gca, 'YLim');
    plot(sigmas(ib) * [1 1], yl, 'k--');
    xlabel('h'); ylabel('L(h)');
    hold off;
end

function pk = estimate_prior(label, labels)
    pk = sum(labels == label) / numel(labels);
end

function q = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    pxA = my_parzen(x_test, xA, hA) * pA;
    pxC = my_parzen(x_test, xC, hC) * pC;
    q = (pxA >= pxC) + 2 * (pxA < pxC);
end

function e = classification_error(predicted, labels)
    e = 1 - sum(predicted == labels) / numel(labels);
end

function [hA, hC, e] = parzen_experiment(path)
    load(path, 'trn', 'tst');
    hs = 100:100:1000;
    x = compute_measurement_lr_cont(trn.images);
    xA = x(trn.labels == 1);
    xC = x(trn.labels == 2);
    [hA, LA] = select_sigma(xA, hs);
    [hC, LC] = select_sigma(xC, hs);
    % plot_likelihood(hs, LA);
    % plot_likelihood(hs, LC);
    pA = estimate_prior(1, trn.labels);
    pC = 1 - pA;
    xt = compute_measurement_lr_cont(tst.images);
    q = classify_bayes_parzen(xt, xA, xC, pA, pC, hA, hC);
    e = classification_error(q, tst.labels);
end
