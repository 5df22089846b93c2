%% Non-parametric density estimation
[hA, hC, err] = parzen_experiment('letters.mat');
fprintf('hA = %g, hC = %g, error = %.3f\n', hA, hC, err);

function x = compute_measurement_lr_cont(imgs)
    w = size(imgs, 2) / 2;
    cols = sum(double(imgs), 1);
    x = reshape(sum(cols(1, 1:w, :), 2) - sum(cols(1, w+1:end, :), 2), 1, []);
end

function p = my_parzen(x, X, sigma)
    % implicit expansion: samples down, queries across
    z = (x(:).' - X(:)) / sigma;
    p = mean(exp(-0.5 * z.^2), 1) / (sqrt(2 * pi) * sigma);
end

function plot_estimates(X, sigmas)
    t = linspace(min(X), max(X), 400);
    figure; hold on;
    histogram(X, 'Normalization', 'pdf', 'DisplayName', 'data');
    for s = sigmas
        plot(t, my_parzen(t, X, s), 'LineWidth', 1.5, 'DisplayName', sprintf('\\sigma = %g', s));
    end
    legend('show'); xlabel('x'); ylabel('p(x)');
end

function Lh = compute_Lh(itrn, itst, x, h)
    K = numel(itrn);
    ll = zeros(1, K);
    for k = 1:K
        ll(k) = sum(log(my_parzen(x(itst{k}), x(itrn{k}), h)));
    end
    Lh = mean(ll);
end

function [sigma, L] = select_sigma(X, sigmas)
    m = floor(numel(X) / 2);
    L = arrayfun(@(s) compute_Lh({1:m}, {m+1:2*m}, X, s), sigmas);
    [~, k] = max(L);
    sigma = sigmas(k);
end

function plot_likelihood(sigmas, L)
    [Lmax, k] = max(L);
    figure;
    plot(sigmas, L, '-', sigmas(k), Lmax, 'r*');
    xlabel('\sigma'); ylabel('log-likelihood'); grid on;
end

function p = estimate_prior(label, labels)
    p = mean(labels == label);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    labels = 1 + (pC * my_parzen(x_test, xC, hC) > pA * my_parzen(x_test, xA, hA));
end

function e = classification_error(predicted, labels)
    e = mean(predicted(:) ~= labels(:));
end

function [hA, hC, err] = parzen_experiment(path)
    S = load(path);
    y = S.trn.labels;
    x = compute_measurement_lr_cont(S.trn.images);
    sigmas = 100:100:1000;
    hA = select_sigma(x(y == 1), sigmas);
    hC = select_sigma(x(y == 2), sigmas);
    yhat = classify_bayes_parzen(compute_measurement_lr_cont(S.tst.images), ...
        x(y == 1), x(y == 2), estimate_prior(1, y), estimate_prior(2, y), hA, hC);
    err = classification_error(yhat, S.tst.labels);
end
