%% Driver
dataFile = 'letters.mat';
[sA, sC, err] = parzen_experiment(dataFile);

function x = compute_measurement_lr_cont(imgs)
    % column profile of each image, one image per row
    profile = permute(sum(double(imgs), 1), [3 2 1]);
    c = size(profile, 2) / 2;
    x = (sum(profile(:, 1:c), 2) - sum(profile(:, c+1:end), 2))';
end

function p = my_parzen(x, X, sigma)
    p = arrayfun(@(t) mean(normpdf(t - X, 0, sigma)), x);
end

function plot_estimates(X, sigmas)
    g = linspace(min(X), max(X), 500);
    nS = numel(sigmas);
    nCol = ceil(sqrt(nS));
    nRow = ceil(nS / nCol);
    figure('Color', 'w');
    for ii = 1:nS
        subplot(nRow, nCol, ii); hold on; box on;
        histogram(X, 20, 'Normalization', 'pdf', 'EdgeColor', 'none');
        plot(g, my_parzen(g, X, sigmas(ii)), 'r', 'LineWidth', 1.2);
        title(sprintf('\\sigma = %.0f', sigmas(ii)));
    end
end

function Lh = compute_Lh(itrn, itst, x, h)
    nF = numel(itrn);
    Lh = 0;
    for ii = 1:nF
        Lh = Lh + sum(log(my_parzen(x(itst{ii}), x(itrn{ii}), h)));
    end
    Lh = Lh / nF;
end

function [sOpt, L] = select_sigma(X, sigmas)
    nH = floor(numel(X) / 2);
    objective = @(s) sum(log(my_parzen(X(nH + (1:nH)), X(1:nH), s)));
    L = arrayfun(objective, sigmas);
    [~, iOpt] = max(L);
    sOpt = sigmas(iOpt);
end

function plot_likelihood(sigmas, L)
    [LOpt, iOpt] = max(L);
    figure('Color', 'w'); hold on; box on;
    plot(sigmas, L, 'k-');
    plot(sigmas(iOpt), LOpt, 'rp', 'MarkerSize', 14, 'MarkerFaceColor', 'r');
    set(gca, 'FontSize', 12);
    xlabel('\sigma'); ylabel('L(\sigma)');
end

function p = estimate_prior(label, labels)
    p = sum(labels(:) == label) / numel(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    gA = pA * my_parzen(x_test, xA, hA);
    gC = pC * my_parzen(x_test, xC, hC);
    labels = double(gC > gA) + 1;
end

function err = classification_error(predicted, labels)
    err = sum(predicted(:) ~= labels(:)) / numel(labels);
end

function [sA, sC, err] = parzen_experiment(path)
    load(path, 'trn', 'tst');
    xTrn = compute_measurement_lr_cont(trn.images);
    xTst = compute_measurement_lr_cont(tst.images);
    iA = trn.labels == 1;
    iC = trn.labels == 2;
    sGrid = 100:100:1000;
    sA = select_sigma(xTrn(iA), sGrid);
    sC = select_sigma(xTrn(iC), sGrid);
    pred = classify_bayes_parzen(xTst, xTrn(iA), xTrn(iC), ...
                                 estimate_prior(1, trn.labels), ...
                                 estimate_prior(2, trn.labels), sA, sC);
    err = classification_error(pred, tst.labels);
    fprintf('sigma_A = %d, sigma_C = %d, test error = %.2f %%\n', sA, sC, 100 * err);
end
