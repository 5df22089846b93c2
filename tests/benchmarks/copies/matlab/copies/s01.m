%% Exercise on Parzen windows
clc
[widthA, widthC, testErr] = parzen_experiment('letters.mat');

function share = estimate_prior(cls, y)
    share = sum(y == cls) / numel(y);
end

function rate = classification_error(guess, truth)
    misses = 0;
    for t = 1:numel(truth)
        if guess(t) ~= truth(t)
            misses = misses + 1;
        end
    end
    rate = misses / numel(truth);
end

function dens = my_parzen(pts, data, bw)
    % average of Gaussian bumps
    dens = zeros(1, numel(pts));
    for a = 1:numel(pts)
        acc = 0;
        for b = 1:numel(data)
            acc = acc + 1/(bw*sqrt(2*pi)) * exp(-(pts(a) - data(b))^2 / (2*bw^2));
        end
        dens(a) = acc / numel(data);
    end
end

function feat = compute_measurement_lr_cont(pictures)
    total = size(pictures, 3);
    feat = zeros(1, total);
    for t = 1:total
        pic = double(pictures(:, :, t));
        east = sum(sum(pic(:, 6:10)));
        west = sum(sum(pic(:, 1:5)));
        feat(t) = west - east;
    end
end

function score = compute_Lh(fitIdx, valIdx, data, bw)
    score = 0;
    for f = 1:numel(fitIdx)
        dens = my_parzen(data(valIdx{f}), data(fitIdx{f}), bw);
        score = score + sum(log(dens));
    end
    score = score / numel(fitIdx);
end

function [bw, scores] = select_sigma(data, options)
    mid = floor(numel(data) / 2);
    back = data(mid+1:2*mid);
    front = data(1:mid);
    for t = 1:numel(options)
        scores(t) = sum(log(my_parzen(back, front, options(t))));
    end
    [~, pos] = max(scores);
    bw = options(pos);
end

function decision = classify_bayes_parzen(pts, dataA, dataC, priorA, priorC, bwA, bwC)
    forC = my_parzen(pts, dataC, bwC) * priorC;
    forA = my_parzen(pts, dataA, bwA) * priorA;
    for t = 1:numel(pts)
        if forA(t) > forC(t)
            decision(t) = 1;   % letter A
        else
            decision(t) = 2;   % letter C
        end
    end
end

function [bwA, bwC, rate] = parzen_experiment(file)
    load(file);
    priorA = estimate_prior(1, trn.labels);
    priorC = estimate_prior(2, trn.labels);
    feat = compute_measurement_lr_cont(trn.images);
    pts = compute_measurement_lr_cont(tst.images);
    dataA = feat(trn.labels == 1);
    dataC = feat(trn.labels == 2);
    bwA = select_sigma(dataA, 100:100:1000);
    bwC = select_sigma(dataC, 100:100:1000);
    decision = classify_bayes_parzen(pts, dataA, dataC, priorA, priorC, bwA, bwC);
    rate = classification_error(decision, tst.labels);
end

function plot_likelihood(options, scores)
    [peak, pos] = max(scores);
    figure;
    plot(options, scores);
    hold on;
    plot(options(pos), peak, 'g*');
    ylabel('likelihood');
    xlabel('window width');
end

function plot_estimates(data, options)
    pts = linspace(min(data), max(data), 120);
    figure;
    histogram(data, 20, 'Normalization', 'pdf');
    hold on;
    for t = 1:numel(options)
        plot(pts, my_parzen(pts, data, options(t)));
    end
    hold off;
end
