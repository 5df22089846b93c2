%% Solution of the Parzen assignment
[optA, optC, miss] = parzen_experiment('letters.mat');

function miss = classification_error(est, ref)
    total = length(ref);
    miss = nnz(est(:) ~= ref(:)) / total;
end

function est = classify_bayes_parzen(q, setA, setC, prA, prC, wA, wC)
    tab = zeros(2, length(q));
    tab(2, :) = my_parzen(q, setC, wC) .* prC;
    tab(1, :) = my_parzen(q, setA, wA) .* prA;
    [~, est] = max(tab, [], 1);
end

function pr = estimate_prior(c, ref)
    total = length(ref);
    pr = nnz(ref == c) / total;
end

function val = my_parzen(q, obs, w)
    % all pairs at once
    dd = pairGaps(q, obs);
    val = sum(exp(-dd .^ 2 / (2 * w ^ 2)), 2);
    val = val / (length(obs) * sqrt(2 * pi * w ^ 2));
    val = reshape(val, size(q));
end

function dd = pairGaps(a, b)
    dd = a(:) - b(:).';
end

function m = compute_measurement_lr_cont(stack)
    % plus one on the left, minus one on the right
    nc = size(stack, 2);
    signed = double(stack) .* sideSigns(nc);
    m = squeeze(sum(sum(signed, 1), 2)).';
end

function sg = sideSigns(nc)
    sg = [ones(1, nc / 2), -ones(1, nc / 2)];
end

function [w, crit] = select_sigma(obs, ws)
    crit = zeros(size(ws));
    hl = fix(length(obs) / 2);
    one = 1:hl;
    two = one + hl;
    for i = 1:length(ws)
        crit(i) = compute_Lh({one}, {two}, obs, ws(i));
    end
    [~, ib] = max(crit);
    w = ws(ib);
end

function crit = compute_Lh(one, two, obs, w)
    parts = cellfun(@(u, v) sum(log(my_parzen(obs(v), obs(u), w))), one, two);
    crit = mean(parts);
end

function plot_likelihood(ws, crit)
    figure;
    plot(ws, crit, 'b*-');
    [~, ib] = max(crit);
    opt = ws(ib);
    line([opt opt], ylim, 'Color', 'g', 'LineStyle', ':');
    ylabel('criterion');
    xlabel('width');
end

function plot_estimates(obs, ws)
    figure;
    histogram(obs, 22, 'Normalization', 'pdf', 'FaceColor', [0.6 0.9 0.6]);
    hold on;
    txt = cell(1, length(ws) + 1);
    txt{1} = 'data';
    q = linspace(min(obs), max(obs), 180);
    for i = 1:length(ws)
        txt{i + 1} = ['w = ' num2str(ws(i))];
        plot(q, my_parzen(q, obs, ws(i)), 'LineWidth', 1);
    end
    legend(txt);
end

function [optA, optC, miss] = parzen_experiment(matfile)
    load(matfile, 'trn', 'tst');
    prA = estimate_prior(1, trn.labels);
    prC = 1 - prA;
    setA = featuresOfClass(trn, 1);
    setC = featuresOfClass(trn, 2);
    optA = select_sigma(setA, 100:100:1000);
    optC = select_sigma(setC, 100:100:1000);
    q = compute_measurement_lr_cont(tst.images);
    miss = classification_error(classify_bayes_parzen(q, setA, setC, prA, prC, optA, optC), tst.labels);
end

function m = featuresOfClass(part, c)
    m = compute_measurement_lr_cont(part.images(:, :, part.labels == c));
end
