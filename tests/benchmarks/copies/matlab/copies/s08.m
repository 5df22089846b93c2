%% Lab: density estimation
[sigA, sigC, err] = parzen_experiment('letters.mat');

function prior = estimate_prior(c, classes)
    same = classes(:) == c;
    prior = mean(same);
end

function err = classification_error(result, classes)
    accuracy = mean(result(:) == classes(:));
    err = 1 - accuracy;
end

function dens = my_parzen(pts, data, s)
    logDens = stableLogKde(pts, data, s);
    dens = exp(logDens);
end

function out = stableLogKde(pts, data, s)
    % subtract the largest exponent first
    diffs = data(:) - pts(:)';
    expo = -diffs.^2 / (2 * s^2);
    shift = max(expo, [], 1);
    rest = log(sum(exp(expo - shift), 1));
    out = shift + rest - log(length(data)) - log(s) - 0.5 * log(2 * pi);
end

function result = classify_bayes_parzen(pts, dataA, dataC, priorA, priorC, sigA, sigC)
    lC = stableLogKde(pts, dataC, sigC);
    lA = stableLogKde(pts, dataA, sigA);
    evidence = lA - lC + log(priorA) - log(priorC);
    result = 2 - (evidence >= 0);
end

function feature = compute_measurement_lr_cont(images)
    nr = size(images, 1);
    nc = size(images, 2);
    vectors = double(reshape(images, nr * nc, size(images, 3)));
    weights = kron([1, -1], ones(1, nr * nc / 2));
    feature = weights * vectors;
end

function [s, values] = select_sigma(data, list)
    usable = length(data) - mod(length(data), 2);
    two = reshape(data(1:usable), [], 2);
    values = zeros(size(list));
    for i = 1:length(list)
        values(i) = sum(stableLogKde(two(:, 2), two(:, 1), list(i)));
    end
    [~, best] = max(values);
    s = list(best);
end

function value = compute_Lh(trainIdx, testIdx, data, s)
    sums = zeros(1, length(testIdx));
    for i = 1:length(testIdx)
        sums(i) = sum(stableLogKde(data(testIdx{i}), data(trainIdx{i}), s));
    end
    value = mean(sums);
end

function plot_estimates(data, list)
    nBins = ceil(sqrt(length(data)));
    borders = linspace(min(data), max(data), nBins + 1);
    figure;
    histogram(data, borders, 'Normalization', 'pdf');
    hold on;
    pts = linspace(borders(1), borders(end), 400);
    for i = 1:length(list)
        plot(pts, my_parzen(pts, data, list(i)));
    end
    names = arrayfun(@num2str, list, 'UniformOutput', false);
    axis tight;
    legend([{'histogram'}, names]);
end

function plot_likelihood(list, values)
    figure;
    plot(list, values, 'o-');
    xlabel('sigma');
    ylabel('L');
    [~, best] = max(values);
    xline(list(best), '--');
end

function [sigA, sigC, err] = parzen_experiment(file)
    content = load(file);
    maskA = content.trn.labels == 1;
    feature = compute_measurement_lr_cont(content.trn.images);
    dataA = feature(maskA);
    dataC = feature(~maskA);
    both = cellfun(@(d) select_sigma(d, 100:100:1000), {dataA, dataC});
    sigA = both(1);
    sigC = both(2);
    pts = compute_measurement_lr_cont(content.tst.images);
    result = classify_bayes_parzen(pts, dataA, dataC, mean(maskA), mean(~maskA), sigA, sigC);
    err = classification_error(result, content.tst.labels);
end
