%% Parzen window classifier
[widthA, widthC, errorRate] = parzen_experiment('letters.mat');

function features = compute_measurement_lr_cont(imgs)
    halfWidth = floor(size(imgs, 2) / 2);
    features = regionSum(imgs, 1:halfWidth) - regionSum(imgs, halfWidth + 1:size(imgs, 2));
end

function totals = regionSum(imgs, columns)
    region = double(imgs(:, columns, :));
    totals = sum(reshape(region, [], size(imgs, 3)), 1);
end

function density = my_parzen(x, X, sigma)
    window = @(u) exp(-u .^ 2 / 2) / sqrt(2 * pi);
    density = arrayfun(@(query) sum(window((query - X) / sigma)), x);
    density = density / (numel(X) * sigma);
end

function plot_estimates(X, sigmas)
    fig = figure();
    ax = axes('Parent', fig);
    [heights, positions] = hist(X, 18);
    area = sum(heights) * mean(diff(positions));
    bar(ax, positions, heights / area, 1, 'FaceColor', [0.7 0.8 1]);
    hold(ax, 'on');
    queries = linspace(min(X), max(X), 300);
    palette = lines(numel(sigmas));
    for idx = 1:numel(sigmas)
        plot(ax, queries, my_parzen(queries, X, sigmas(idx)), 'Color', palette(idx, :));
    end
    labelAxes(ax, 'x', 'p(x)');
end

function labelAxes(ax, xText, yText)
    xlabel(ax, xText);
    ylabel(ax, yText);
    grid(ax, 'on');
end

function Lh = compute_Lh(itrn, itst, x, h)
    densities = cellfun(@(tr, te) my_parzen(x(te), x(tr), h), itrn, itst, 'UniformOutput', false);
    Lh = sum(log([densities{:}])) / numel(densities);
end

function [bestSigma, L] = select_sigma(X, sigmas)
    [fitting, validation] = splitIndices(numel(X));
    L = arrayfun(@(candidate) compute_Lh({fitting}, {validation}, X, candidate), sigmas);
    [~, winner] = max(L);
    bestSigma = sigmas(winner);
end

function [first, second] = splitIndices(count)
    middle = floor(count / 2);
    first = 1:middle;
    second = middle + 1:2 * middle;
end

function plot_likelihood(sigmas, L)
    ax = axes('Parent', figure());
    [peak, winner] = max(L);
    plot(ax, sigmas, L, '-x');
    hold(ax, 'on');
    plot(ax, sigmas(winner), peak, 'o', 'MarkerSize', 10);
    labelAxes(ax, '\sigma', 'L');
end

function prior = estimate_prior(label, labels)
    prior = mean(labels == label);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    LABEL_A = 1;
    LABEL_C = 2;
    looksLikeA = pA * my_parzen(x_test, xA, hA) >= pC * my_parzen(x_test, xC, hC);
    labels = LABEL_A * looksLikeA + LABEL_C * ~looksLikeA;
end

function rate = classification_error(predicted, labels)
    isWrong = predicted(:) ~= labels(:);
    rate = mean(isWrong);
end

function model = trainClass(training, label)
    model.x = compute_measurement_lr_cont(training.images(:, :, training.labels == label));
    model.prior = estimate_prior(label, training.labels);
    model.width = select_sigma(model.x, 100:100:1000);
end

function [widthA, widthC, rate] = parzen_experiment(path)
    dataset = load(path);
    A = trainClass(dataset.trn, 1);
    C = trainClass(dataset.trn, 2);
    testFeatures = compute_measurement_lr_cont(dataset.tst.images);
    predictions = classify_bayes_parzen(testFeatures, A.x, C.x, A.prior, C.prior, A.width, C.width);
    rate = classification_error(predictions, dataset.tst.labels);
    widthA = A.width;
    widthC = C.width;
end
