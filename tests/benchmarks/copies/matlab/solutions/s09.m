%% Lab 4
clear;
[sigma_A, sigma_C, error_test] = parzen_experiment('letters.mat');

% step 2
function x = compute_measurement_lr_cont(imgs)
    left_sum = sum(sum(imgs(:, 1:5, :)));
    right_sum = sum(sum(imgs(:, 6:10, :)));
    x = left_sum - right_sum;
    x = x(:)';
end

% step 3
function p = my_parzen(x, X, sigma)
    n = length(X);
    p = zeros(1, length(x));
    for i = 1:length(x)
        p(i) = sum(normpdf(x(i), X, sigma)) / n;
    end
end

% step 4
function plot_estimates(X, sigmas)
    x_axis = linspace(min(X), max(X));
    figure;
    histogram(X, 'Normalization', 'pdf');
    hold on;
    for i = 1:length(sigmas)
        y_axis = my_parzen(x_axis, X, sigmas(i));
        plot(x_axis, y_axis);
    end
    xlabel('measurement');
    ylabel('density');
    title('Histogram and Parzen estimates');
    hold off;
end

% step 5
function Lh = compute_Lh(itrn, itst, x, h)
    folds = length(itrn);
    L = zeros(1, folds);
    for i = 1:folds
        x_trn = x(itrn{i});
        x_tst = x(itst{i});
        L(i) = sum(log(my_parzen(x_tst, x_trn, h)));
    end
    Lh = mean(L);
end

function [sigma, L] = select_sigma(X, sigmas)
    n = length(X);
    x_fit = X(1:floor(n/2));
    x_val = X(floor(n/2)+1:end);
    L = zeros(1, length(sigmas));
    for i = 1:length(sigmas)
        p = my_parzen(x_val, x_fit, sigmas(i));
        L(i) = sum(log(p));
    end
    [~, index] = max(L);
    sigma = sigmas(index);
end

function plot_likelihood(sigmas, L)
    [L_max, index] = max(L);
    figure;
    plot(sigmas, L);
    hold on;
    plot(sigmas(index), L_max, 'r*');
    xlabel('sigma');
    ylabel('L(sigma)');
    hold off;
end

% step 7
function prior = estimate_prior(label, labels)
    prior = sum(labels == label) / length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    p_xA = my_parzen(x_test, xA, hA);
    p_xC = my_parzen(x_test, xC, hC);
    labels = zeros(1, length(x_test));
    labels(p_xA * pA >= p_xC * pC) = 1;
    labels(p_xA * pA < p_xC * pC) = 2;
end

function err = classification_error(predicted, labels)
    num_errors = sum(predicted ~= labels);
    err = num_errors / length(labels);
end

function [sigma_A, sigma_C, err] = parzen_experiment(path)
    data = load(path);
    trn = data.trn;
    tst = data.tst;
    sigmas = 100:100:1000;
    x = compute_measurement_lr_cont(trn.images);
    xA = x(trn.labels == 1);
    xC = x(trn.labels == 2);
    sigma_A = select_sigma(xA, sigmas);
    sigma_C = select_sigma(xC, sigmas);
    x_test = compute_measurement_lr_cont(tst.images);
    pA = estimate_prior(1, trn.labels);
    pC = estimate_prior(2, trn.labels);
    labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, sigma_A, sigma_C);
    err = classification_error(labels, tst.labels);
end
