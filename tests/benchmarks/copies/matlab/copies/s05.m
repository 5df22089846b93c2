%% Parzen windows: main script
[sigmaForA, sigmaForC, finalError] = parzen_experiment('letters.mat');

function measurements = compute_measurement_lr_cont(images)
    % One number for each image
    imageCount = size(images, 3);
    measurements = [];
    for index = 1:imageCount
        rightSide = images(:, 6:10, index);
        leftSide = images(:, 1:5, index);
        difference = sum(leftSide(:)) - sum(rightSide(:));
        measurements = [measurements, difference];
    end
end

function fraction = estimate_prior(wanted, allLabels)
    occurrences = sum(allLabels == wanted);
    fraction = occurrences / length(allLabels);
end

function density = my_parzen(positions, samples, width)
    % Add up one bell curve for each sample
    sampleCount = length(samples);
    density = zeros(size(positions));
    for index = 1:sampleCount
        bell = normpdf(positions, samples(index), width);
        density = density + bell;
    end
    density = density / sampleCount;
end

function average = compute_Lh(trainFolds, testFolds, samples, width)
    collected = [];
    for index = 1:length(testFolds)
        density = my_parzen(samples(testFolds{index}), samples(trainFolds{index}), width);
        collected = [collected, sum(log(density))];
    end
    average = mean(collected);
end

function [chosen, likelihoods] = select_sigma(samples, widths)
    likelihoods = [];
    boundary = floor(length(samples) / 2);
    for width = widths
        current = compute_Lh({1:boundary}, {boundary + 1:2 * boundary}, samples, width);
        likelihoods = [likelihoods, current];
    end
    winners = widths(likelihoods == max(likelihoods));
    chosen = winners(1);
end

function classes = classify_bayes_parzen(positions, samplesA, samplesC, priorA, priorC, widthA, widthC)
    % A negative margin means the letter C
    supportA = my_parzen(positions, samplesA, widthA) * priorA;
    supportC = my_parzen(positions, samplesC, widthC) * priorC;
    margin = supportA - supportC;
    classes = 1 + (margin < 0);
end

function fraction = classification_error(classes, allLabels)
    wrongCount = sum(classes ~= allLabels);
    fraction = wrongCount / length(allLabels);
end

function plot_estimates(samples, widths)
    positions = min(samples):max(samples);
    [binCounts, binCentres] = hist(samples, 30);
    binCounts = binCounts / sum(binCounts);
    bar(binCentres, binCounts);
    hold on;
    for width = widths
        density = my_parzen(positions, samples, width);
        plot(positions, density);
    end
    title('Density estimates');
end

function plot_likelihood(widths, likelihoods)
    highest = max(likelihoods);
    plot(widths, likelihoods);
    hold on;
    plot(widths(likelihoods == highest), highest, 'r*');
    title('Likelihood');
end

function [widthA, widthC, fraction] = parzen_experiment(fileName)
    load(fileName);
    widths = 100:100:1000;
    measurements = compute_measurement_lr_cont(trn.images);
    samplesA = measurements(trn.labels == 1);
    samplesC = measurements(trn.labels == 2);
    priorA = length(samplesA) / length(measurements);
    priorC = length(samplesC) / length(measurements);
    widthA = select_sigma(samplesA, widths);
    widthC = select_sigma(samplesC, widths);
    positions = compute_measurement_lr_cont(tst.images);
    classes = classify_bayes_parzen(positions, samplesA, samplesC, priorA, priorC, widthA, widthC);
    fraction = classification_error(classes, tst.labels);
end
