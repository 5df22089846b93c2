%% Non-parametric Bayes
[win_a, win_c, bad_share] = parzen_experiment('letters.mat');

function bad_share = classification_error(got, want)
    n_right = sum(want == got);
    good_share = n_right / length(want);
    bad_share = 1 - good_share;
end

function got = classify_bayes_parzen(z, za, zc, wa, wc, win_a, win_c)
    jc = weighted_density(z, zc, win_c, wc);
    ja = weighted_density(z, za, win_a, wa);
    got = 2 * (jc > ja) + (jc <= ja);
end

function j = weighted_density(z, zs, win, w)
    j = w * my_parzen(z, zs, win);
end

function w = estimate_prior(c, want)
    members = want == c;
    w = sum(members) / length(want);
end

function z = compute_measurement_lr_cont(cube)
    z = zeros(1, size(cube, 3));
    for n = 1:size(cube, 3)
        z(n) = side_difference(cube(:, :, n));
    end
end

function d = side_difference(slice)
    nc = size(slice, 2);
    d = sum(sum(slice(:, 1:nc/2))) - sum(sum(slice(:, nc/2+1:nc)));
end

function dens = my_parzen(z, zs, win)
    amplitude = 1 / (sqrt(2*pi) * win);
    gap = zs' - z;
    contributions = amplitude * exp(-(gap .* gap) / (2 * win^2));
    dens = mean(contributions, 1);
end

function fitness = compute_Lh(set1, set2, zs, win)
    running = 0;
    for n = 1:numel(set1)
        running = running + sum(log(my_parzen(zs(set2{n}), zs(set1{n}), win)));
    end
    fitness = running / numel(set1);
end

function [win, fitness] = select_sigma(zs, wins)
    leader = 1;
    fitness = zeros(1, numel(wins));
    cut = floor(numel(zs) / 2);
    set1 = {1:cut};
    set2 = {cut+1:2*cut};
    for n = 1:numel(wins)
        fitness(n) = compute_Lh(set1, set2, zs, wins(n));
        if fitness(leader) < fitness(n)
            leader = n;
        end
    end
    win = wins(leader);
end

function [win_a, win_c, bad_share] = parzen_experiment(mat_name)
    stored = load(mat_name);
    wa = estimate_prior(1, stored.trn.labels);
    z_test = compute_measurement_lr_cont(stored.tst.images);
    z = compute_measurement_lr_cont(stored.trn.images);
    zc = z(stored.trn.labels == 2);
    za = z(stored.trn.labels == 1);
    win_c = select_sigma(zc, 100:100:1000);
    win_a = select_sigma(za, 100:100:1000);
    bad_share = classification_error(classify_bayes_parzen(z_test, za, zc, wa, 1 - wa, win_a, win_c), stored.tst.labels);
end

function plot_estimates(zs, wins)
    z = linspace(min(zs), max(zs), 300);
    handles = zeros(size(wins));
    figure
    draw_sample_bars(zs)
    hold on
    for n = 1:numel(wins)
        dens = my_parzen(z, zs, wins(n));
        handles(n) = plot(z, dens, 'LineWidth', 1.5);
    end
    names = cellstr(num2str(wins', 'window %d'));
    legend(handles, names)
end

function draw_sample_bars(zs)
    [cdf, knots] = ecdf(zs);
    ecdfhist(cdf, knots, 20);
end

function plot_likelihood(wins, fitness)
    figure
    plot(wins, fitness, 'LineWidth', 1.5)
    xlabel('window')
    ylabel('fit')
    hold on
    win = wins(find(fitness >= max(fitness), 1));
    plot([win win], get(gca, 'YLim'), 'r:')
end
