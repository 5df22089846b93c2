%% Parzen classifier for two letters
[sigmaOne, sigmaTwo, errorShare] = parzen_experiment('letters.mat');

function density = my_parzen(points, samples, width)
    % Matrix form of the Parzen sum
    pointCount = numel(points);
    sampleCount = numel(samples);
    if sampleCount == 0
        warning('There are no samples.');
    end
    unit = ones(sampleCount, 1);
    offsets = unit * points - samples' * ones(1, pointCount);
    kernel = exp(-offsets.^2 / 2 / width^2);
    height = 1 / sqrt(2 * pi) / width;
    density = height / sampleCount * unit' * kernel;
end

function prior = estimate_prior(letter, letters)
    amount = sum(letters == letter);
    prior = amount / numel(letters);
end

function feature = compute_measurement_lr_cont(images)
    if ndims(images) > 3
        error('Too many dimensions.');
    end
    signed = double(images);
    start = size(signed, 2) / 2 + 1;
    signed(:, start:end, :) = -1 * signed(:, start:end, :);
    totals = sum(sum(signed));
    feature = reshape(totals, 1, size(signed, 3));
end

function answer = classify_bayes_parzen(points, samplesOne, samplesTwo, priorOne, priorTwo, widthOne, widthTwo)
    priors = diag([priorOne, priorTwo]);
    densityOne = my_parzen(points, samplesOne, widthOne);
    densityTwo = my_parzen(points, samplesTwo, widthTwo);
    weighted = priors * [densityOne; densityTwo];
    [~, answer] = max(weighted);
end

function errorShare = classification_error(answer, letters)
    if numel(answer) ~= numel(letters)
        error('The lengths differ.');
    end
    change = double(answer) - double(letters);
    errorShare = nnz(change) / numel(letters);
end

function result = compute_Lh(trainSets, testSets, samples, width)
    foldCount = numel(trainSets);
    foldValues = zeros(foldCount, 1);
    for fold = 1:foldCount
        trainPart = samples(trainSets{fold});
        testPart = samples(testSets{fold});
        likelihood = prod(my_parzen(testPart, trainPart, width));
        foldValues(fold) = log(likelihood);
    end
    result = mean(foldValues);
end

function [width, results] = select_sigma(samples, widths)
    assert(~isempty(widths));
    results = zeros(size(widths));
    split = floor(numel(samples) / 2);
    trainPart = samples(1:split);
    testPart = samples(split + 1:2 * split);
    for trial = 1:numel(results)
        density = my_parzen(testPart, trainPart, widths(trial));
        results(trial) = sum(log(density));
    end
    [~, trial] = max(results);
    width = widths(trial);
end

function plot_estimates(samples, widths)
    clf;
    binCount = 18;
    high = max(samples);
    low = min(samples);
    points = linspace(low, high, 201);
    binSize = (high - low) / binCount;
    centres = low + binSize / 2 + binSize * (0:binCount - 1);
    heights = hist(samples, centres) / (binSize * numel(samples));
    bar(centres, heights, 'g');
    hold on;
    for trial = 1:numel(widths)
        density = my_parzen(points, samples, widths(trial));
        plot(points, density);
    end
    hold off;
end

function plot_likelihood(widths, results)
    clf;
    [bestResult, trial] = max(results);
    bestWidth = widths(trial);
    plot(widths, results, 'k', bestWidth, bestResult, 'm*');
    title('Validation likelihood');
    grid on;
end

function [sigmaOne, sigmaTwo, errorShare] = parzen_experiment(fileName)
    load(fileName);
    letters = trn.labels;
    priorOne = estimate_prior(1, letters);
    priorTwo = 1 - priorOne;
    widths = 100:100:1000;
    feature = compute_measurement_lr_cont(trn.images);
    samplesOne = feature(letters == 1);
    sigmaOne = select_sigma(samplesOne, widths);
    samplesTwo = feature(letters == 2);
    sigmaTwo = select_sigma(samplesTwo, widths);
    points = compute_measurement_lr_cont(tst.images);
    answer = classify_bayes_parzen(points, samplesOne, samplesTwo, priorOne, priorTwo, sigmaOne, sigmaTwo);
    errorShare = classification_error(answer, tst.labels);
end
