%% Parzen
[first_h, second_h, loss] = parzen_experiment('letters.mat');

function est = my_parzen(where, obs, h)
    [gw, go] = meshgrid(where, obs);
    est = mean(bell_values(gw - go, h), 1);
end

function b = bell_values(d, h)
    b = exp(-d.^2 / (2 * h)) / sqrt(2 * pi * h);
end

function lr = compute_measurement_lr_cont(letters)
    amount = size(letters, 3);
    lr = zeros(1, amount);
    for n = 1:amount
        lr(n) = balance_of(letters(:, :, n));
    end
end

function b = balance_of(letter)
    v = sum(letter);
    b = sum(v(1:end/2)) - sum(v(end/2+1:end));
end

function pos = rank_first(v)
    [~, ranking] = sort(v, 'descend');
    pos = ranking(1);
end

function [h, quality] = select_sigma(obs, hs)
    quality = zeros(size(hs));
    part = (numel(obs) - rem(numel(obs), 2)) / 2;
    for n = 1:numel(hs)
        quality(n) = compute_Lh({1:part}, {part + (1:part)}, obs, hs(n));
    end
    h = hs(rank_first(quality));
end

function quality = compute_Lh(learn, check, obs, h)
    amount = numel(check);
    quality = 0;
    for n = 1:amount
        quality = quality + sum(log(my_parzen(obs(check{n}), obs(learn{n}), h))) / amount;
    end
end

function plot_likelihood(hs, quality)
    pos = rank_first(quality);
    plot(hs, quality, '-d')
    hold on
    text(hs(pos), quality(pos), ' best')
    plot(hs(pos), quality(pos), 'rd', 'MarkerFaceColor', 'r')
end

function plot_estimates(obs, hs)
    ends = [min(obs), max(obs)];
    where = ends(1):(ends(2) - ends(1)) / 200:ends(2);
    for n = 1:numel(hs)
        subplot(numel(hs), 1, n)
        one_panel(obs, where, hs(n))
        xlim(ends)
    end
end

function one_panel(obs, where, h)
    histogram(obs, 14, 'Normalization', 'pdf')
    hold on
    plot(where, my_parzen(where, obs, h), 'r')
    ylabel(num2str(h))
end

function loss = classification_error(mine, given)
    loss = numel(find(mine ~= given)) / numel(mine);
end

function mine = classify_bayes_parzen(where, obs1, obs2, w1, w2, h1, h2)
    mine = ones(size(where)) * 2;
    top = my_parzen(where, obs1, h1);
    bottom = my_parzen(where, obs2, h2);
    mine(top ./ bottom > w2 / w1) = 1;
end

function w = estimate_prior(c, given)
    picked = given(given == c);
    w = length(picked) / length(given);
end

function [h1, h2, loss] = parzen_experiment(source)
    db = load(source);
    lr = compute_measurement_lr_cont(db.trn.images);
    [obs1, h1, w1] = learn_letter(lr, db.trn.labels, 1);
    [obs2, h2, w2] = learn_letter(lr, db.trn.labels, 2);
    where = compute_measurement_lr_cont(db.tst.images);
    mine = classify_bayes_parzen(where, obs1, obs2, w1, w2, h1, h2);
    loss = classification_error(mine, db.tst.labels);
end

function [obs, h, w] = learn_letter(lr, given, c)
    w = estimate_prior(c, given);
    obs = lr(given == c);
    h = select_sigma(obs, linspace(100, 1000, 10));
end
