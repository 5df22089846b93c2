%% Kernel density estimation for letters A and C
[bwA, bwC, testErr] = parzen_experiment('letters.mat');

function m = compute_measurement_lr_cont(imgs)
    % running sum over the columns: left = c(mid), right = c(end) - c(mid)
    c = cumsum(sum(double(imgs), 1), 2);
    mid = size(c, 2) / 2;
    m = 2 * c(1, mid, :) - c(1, end, :);
    m = m(:).';
end

function pdf = my_parzen(x, X, sigma)
    gamma = 1 / (2 * sigma^2);
    [xx, XX] = ndgrid(x, X);
    pdf = sqrt(gamma / pi) * mean(exp(-gamma * (xx - XX).^2), 2).';
end

function plot_estimates(X, sigmas)
    lims = [min(X), max(X)];
    pts = linspace(lims(1), lims(2), 300);
    curves = cell2mat(arrayfun(@(bw) my_parzen(pts, X, bw).', sigmas, 'UniformOutput', false));
    [n, ctr] = hist(X, round(sqrt(numel(X))));
    figure
    bar(ctr, n ./ sum(n * diff(ctr(1:2))), 'FaceColor', [.9 .9 .9])
    hold on
    plot(pts, curves)
    xlim(lims)
    title(['bandwidths ' mat2str(sigmas)])
end

function Lh = compute_Lh(itrn, itst, x, h)
    perFold = cellfun(@(i, j) sum(log(my_parzen(x(j), x(i), h))), itrn, itst);
    Lh = mean(perFold);
end

function [bw, L] = select_sigma(X, sigmas)
    k = floor(numel(X) / 2);
    fitSet = X(1:k);
    valSet = X(k+1:2*k);
    L = arrayfun(@(s) sum(log(my_parzen(valSet, fitSet, s))), sigmas);
    bw = sigmas(argmax(L));
end

function i = argmax(v)
    [~, i] = max(v);
end

function plot_likelihood(sigmas, L)
    i = argmax(L);
    figure
    plot(sigmas, L, 'o-')
    hold on
    plot(sigmas(i), L(i), 'rs', 'MarkerSize', 12, 'LineWidth', 2)
    legend({'validation', sprintf('max at %g', sigmas(i))}, 'Location', 'southeast')
end

function p = estimate_prior(label, labels)
    p = mean(ismember(labels, label));
end

function cls = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    cls = argmax(vertcat(pA * my_parzen(x_test, xA, hA), ...
                         pC * my_parzen(x_test, xC, hC)));
end

function e = classification_error(predicted, labels)
    e = mean(double(predicted(:) ~= labels(:)));
end

function [x, y] = unpack(part)
    x = compute_measurement_lr_cont(part.images);
    y = part.labels;
end

function [bwA, bwC, testErr] = parzen_experiment(path)
    mat = load(path);
    [x, y] = unpack(mat.trn);
    [xt, yt] = unpack(mat.tst);
    tune = @(c) select_sigma(x(y == c), 100:100:1000);
    bwA = tune(1);
    bwC = tune(2);
    prior = arrayfun(@(c) estimate_prior(c, y), 1:2);
    cls = classify_bayes_parzen(xt, x(y == 1), x(y == 2), prior(1), prior(2), bwA, bwC);
    testErr = classification_error(cls, yt);
end
