clc; clear; close all;
[s1, s2, testError] = parzen_experiment('letters.mat');
disp(testError);

function x = compute_measurement_lr_cont(imgs)
    [rows, cols, count] = size(imgs);
    leftPart = reshape(imgs(:, 1:cols/2, :), rows*cols/2, count);
    rightPart = reshape(imgs(:, cols/2+1:cols, :), rows*cols/2, count);
    x = sum(double(leftPart)) - sum(double(rightPart));
end

function p = my_parzen(x, X, sigma)
    numPoints = length(x);
    numSamples = length(X);
    pointMatrix = repmat(x, numSamples, 1);
    sampleMatrix = repmat(X', 1, numPoints);
    kernels = normpdf(pointMatrix - sampleMatrix, 0, sigma);
    p = sum(kernels, 1) / numSamples;
end

function plot_estimates(X, sigmas)
    [counts, centers] = hist(X, 20);
    binWidth = centers(2) - centers(1);
    counts = counts / (sum(counts) * binWidth);
    xRange = min(X):10:max(X);
    figure;
    for i = 1:length(sigmas)
        subplot(2, ceil(length(sigmas)/2), i);
        bar(centers, counts, 'y');
        hold on;
        plot(xRange, my_parzen(xRange, X, sigmas(i)), 'r');
        title(['sigma = ' num2str(sigmas(i))]);
    end
end

function Lh = compute_Lh(itrn, itst, x, h)
    numFolds = size(itrn, 2);
    foldResults = zeros(numFolds, 1);
    for fold = 1:numFolds
        trainData = x(itrn{fold});
        testData = x(itst{fold});
        density = my_parzen(testData, trainData, h);
        foldResults(fold) = sum(log(density));
    end
    Lh = sum(foldResults) / numFolds;
end

function [bestSigma, L] = select_sigma(X, sigmas)
    half = floor(length(X) / 2);
    itrn = {1:half};
    itst = {half+1:2*half};
    L = zeros(1, length(sigmas));
    for i = 1:length(sigmas)
        L(i) = compute_Lh(itrn, itst, X, sigmas(i));
    end
    [~, bestIndex] = max(L);
    bestSigma = sigmas(bestIndex);
end

function plot_likelihood(sigmas, L)
    [maxL, bestIndex] = max(L);
    figure;
    plot(sigmas, L, 'b-o');
    hold on;
    plot(sigmas(bestIndex), maxL, 'rx', 'MarkerSize', 12);
    title('Likelihood of the validation set');
    legend('L(sigma)', 'optimum');
    hold off;
end

function prior = estimate_prior(label, labels)
    prior = length(find(labels == label)) / length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    posteriorA = pA * my_parzen(x_test, xA, hA);
    posteriorC = pC * my_parzen(x_test, xC, hC);
    labels = ones(1, length(x_test));
    labels(posteriorC > posteriorA) = 2;
end

function err = classification_error(predicted, labels)
    err = sum(predicted ~= labels) / length(labels);
end

function [sigmaA, sigmaC, err] = parzen_experiment(path)
    data = load(path);
    trainX = compute_measurement_lr_cont(data.trn.images);
    testX = compute_measurement_lr_cont(data.tst.images);
    xA = trainX(data.trn.labels == 1);
    xC = trainX(data.trn.labels == 2);
    pA = estimate_prior(1, data.trn.labels);
    pC = estimate_prior(2, data.trn.labels);
    sigmas = 100:100:1000;
    [sigmaA, ~] = select_sigma(xA, sigmas);
    [sigmaC, ~] = select_sigma(xC, sigmas);
    predicted = classify_bayes_parzen(testX, xA, xC, pA, pC, sigmaA, sigmaC);
    err = classification_error(predicted, data.tst.labels);
end
