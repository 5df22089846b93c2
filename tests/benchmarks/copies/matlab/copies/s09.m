% Parzen estimate and Bayes decision
[hOne, hTwo, errRate] = parzen_experiment('letters.mat');

function [hOne, hTwo, errRate] = parzen_experiment(dataPath)
    % whole pipeline
    hGrid = 100:100:1000;
    loaded = load(dataPath);
    testSet = loaded.tst;
    trainSet = loaded.trn;
    prOne = estimate_prior(1, trainSet.labels);
    prTwo = estimate_prior(2, trainSet.labels);
    m = compute_measurement_lr_cont(trainSet.images);
    mTest = compute_measurement_lr_cont(testSet.images);
    mOne = m(trainSet.labels == 1);
    hOne = select_sigma(mOne, hGrid);
    mTwo = m(trainSet.labels == 2);
    hTwo = select_sigma(mTwo, hGrid);
    est = classify_bayes_parzen(mTest, mOne, mTwo, prOne, prTwo, hOne, hTwo);
    errRate = classification_error(est, testSet.labels);
end

function m = compute_measurement_lr_cont(pics)
    sR = sum(sum(pics(:, 6:10, :)));
    sL = sum(sum(pics(:, 1:5, :)));
    m = sL - sR;
    m = m(:)';   % make it a row
end

function [hBest, logL] = select_sigma(m, hGrid)
    logL = zeros(1, length(hGrid));
    cnt = length(m);
    mCheck = m(floor(cnt/2)+1:end);
    mLearn = m(1:floor(cnt/2));
    for k = 1:length(hGrid)
        f = my_parzen(mCheck, mLearn, hGrid(k));
        logL(k) = sum(log(f));
    end
    [~, kBest] = max(logL);
    hBest = hGrid(kBest);
end

function f = my_parzen(t, m, h)
    f = zeros(1, length(t));
    cnt = length(m);
    for k = 1:length(t)
        f(k) = sum(normpdf(t(k), m, h)) / cnt;
    end
end

function meanL = compute_Lh(iLearn, iCheck, m, h)
    cnt = length(iLearn);
    logL = zeros(1, cnt);
    for k = 1:cnt
        mCheck = m(iCheck{k});
        mLearn = m(iLearn{k});
        logL(k) = sum(log(my_parzen(mCheck, mLearn, h)));
    end
    meanL = mean(logL);
end

function est = classify_bayes_parzen(mTest, mOne, mTwo, prOne, prTwo, hOne, hTwo)
    est = zeros(1, length(mTest));
    fTwo = my_parzen(mTest, mTwo, hTwo);
    fOne = my_parzen(mTest, mOne, hOne);
    est(prOne * fOne < prTwo * fTwo) = 2;
    est(prOne * fOne >= prTwo * fTwo) = 1;
end

function errRate = classification_error(est, real)
    nBad = sum(est ~= real);
    errRate = nBad / length(real);
end

function pr = estimate_prior(cl, real)
    pr = sum(real == cl) / length(real);
end

function plot_estimates(m, hGrid)
    figure;
    histogram(m, 'Normalization', 'pdf');
    hold on;
    t = linspace(min(m), max(m));
    for k = 1:length(hGrid)
        f = my_parzen(t, m, hGrid(k));
        plot(t, f);
    end
    title('Estimated densities');
    ylabel('p(x)');
    xlabel('x');
    hold off;
end

function plot_likelihood(hGrid, logL)
    figure;
    plot(hGrid, logL);
    hold on;
    [top, kBest] = max(logL);
    plot(hGrid(kBest), top, 'bo');
    ylabel('log L');
    xlabel('h');
    hold off;
end
