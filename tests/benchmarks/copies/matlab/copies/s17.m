%% Parzen windows lab
[bestA, bestC, errorRate] = parzen_experiment('letters.mat');

function prior = estimate_prior(target, truth)
    prior = mean(truth == target);
end

function errorRate = classification_error(output, truth)
    errorRate = mean(truth ~= output);
end

function feature = compute_measurement_lr_cont(images)
    % left minus right
    rightTotal = squeeze(sum(sum(images(:, end/2+1:end, :))));
    leftTotal = squeeze(sum(sum(images(:, 1:end/2, :))));
    feature = transpose(leftTotal - rightTotal);
end

function density = my_parzen(query, data, width)
    centres = repmat(data(:)', length(query), 1);
    queries = repmat(query(:), 1, length(data));
    density = mean(normpdf(queries, centres, width), 2)';
end

function output = classify_bayes_parzen(query, dataA, dataC, priorA, priorC, widthA, widthC)
    columnA = priorA * my_parzen(query, dataA, widthA)';
    columnC = priorC * my_parzen(query, dataC, widthC)';
    [~, winner] = max([columnA, columnC], [], 2);
    output = winner';
end

function [width, scores] = select_sigma(data, widths)
    % split the data in two
    half = floor(length(data) / 2);
    evens = 2:2:2*half;
    odds = 1:2:2*half;
    scores = zeros(1, length(widths));
    for i = 1:length(widths)
        scores(i) = compute_Lh({odds}, {evens}, data, widths(i));
    end
    [~, best] = max(scores);
    width = widths(best);
end

function score = compute_Lh(trainIdx, testIdx, data, width)
    scores = zeros(1, length(testIdx));
    for i = 1:length(testIdx)
        testing = data(testIdx{i});
        training = data(trainIdx{i});
        scores(i) = sum(log(my_parzen(testing, training, width)));
    end
    score = mean(scores);
end

function plot_likelihood(widths, scores)
    figure;
    plot(widths, scores, 'x-');
    xlabel('width');
    ylabel('log-likelihood');
    hold on;
    [top, best] = max(scores);
    plot(widths(best), top, 'sg');
end

function plot_estimates(data, widths)
    query = linspace(min(data), max(data), 240);
    curves = [];
    for width = widths
        curves = [curves; my_parzen(query, data, width)];
    end
    [counts, mids] = hist(data, 20);
    step = mids(2) - mids(1);
    figure;
    bar(mids, counts / length(data) / step);
    hold on;
    plot(query, curves, 'LineWidth', 1);
    title('Density estimate');
end

function [bestA, bestC, errorRate] = parzen_experiment(file)
    content = load(file);
    testing = content.tst;
    training = content.trn;
    dataA = compute_measurement_lr_cont(training.images(:, :, training.labels == 1));
    dataC = compute_measurement_lr_cont(training.images(:, :, training.labels == 2));
    n = length(dataA) + length(dataC);
    priorA = length(dataA) / n;
    priorC = length(dataC) / n;
    bestA = select_sigma(dataA, 100:100:1000);
    bestC = select_sigma(dataC, 100:100:1000);
    query = compute_measurement_lr_cont(testing.images);
    output = classify_bayes_parzen(query, dataA, dataC, priorA, priorC, bestA, bestC);
    errorRate = classification_error(output, testing.labels);
end
