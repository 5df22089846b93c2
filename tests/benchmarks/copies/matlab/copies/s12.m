%% Assignment 4
[sig_a, sig_c, wrong] = parzen_experiment('letters.mat');

function apriori = estimate_prior(class_id, classes)
    n_all = numel(classes);
    apriori = sum(classes == class_id) / n_all;
end

function meas = compute_measurement_lr_cont(letters)
    meas = zeros(1, size(letters, 3));
    for k = 1:size(letters, 3)
        letter = double(letters(:, :, k));
        part_l = letter(:, 1:5);
        part_r = letter(:, 6:10);
        change = part_l - part_r;
        meas(k) = sum(change(:));
    end
end

function dens = my_parzen(points, train, sig)
    % a row for each training sample
    n_train = numel(train);
    factor = 1 / sqrt(2 * pi * sig^2);
    rows = zeros(n_train, numel(points));
    for k = 1:n_train
        z = (points - train(k)) / sig;
        rows(k, :) = factor * exp(-0.5 * z.^2);
    end
    dens = sum(rows, 1) / n_train;
end

function [sig, like] = select_sigma(train, sig_list)
    n_half = floor(numel(train) / 2);
    part_1 = train(1:n_half);
    train(1:n_half) = [];
    part_2 = train(1:n_half);
    like = zeros(1, numel(sig_list));
    for k = 1:numel(sig_list)
        like(k) = sum(log(my_parzen(part_2, part_1, sig_list(k))));
    end
    [~, k_best] = max(like);
    sig = sig_list(k_best);
end

function like = compute_Lh(id_train, id_test, meas, sig)
    per_fold = zeros(1, numel(id_train));
    for k = 1:numel(id_train)
        per_fold(k) = sum(log(my_parzen(meas(id_test{k}), meas(id_train{k}), sig)));
    end
    like = mean(per_fold);
end

function wrong = classification_error(decided, classes)
    n_all = numel(classes);
    n_good = sum(classes == decided);
    wrong = (n_all - n_good) / n_all;
end

function decided = classify_bayes_parzen(points, tr_a, tr_c, ap_a, ap_c, sig_a, sig_c)
    dens_c = my_parzen(points, tr_c, sig_c);
    dens_a = my_parzen(points, tr_a, sig_a);
    decided = 1 + (dens_c > dens_a);
end

function [sig_a, sig_c, wrong] = parzen_experiment(file_name)
    sig_list = 100:100:1000;
    tr_a = [];
    tr_c = [];
    load(file_name);
    meas = compute_measurement_lr_cont(trn.images);
    points = compute_measurement_lr_cont(tst.images);
    for k = 1:numel(meas)
        if trn.labels(k) ~= 1
            tr_c = [tr_c, meas(k)];
        else
            tr_a = [tr_a, meas(k)];
        end
    end
    ap_a = estimate_prior(1, trn.labels);
    ap_c = estimate_prior(2, trn.labels);
    sig_a = select_sigma(tr_a, sig_list);
    sig_c = select_sigma(tr_c, sig_list);
    decided = classify_bayes_parzen(points, tr_a, tr_c, ap_a, ap_c, sig_a, sig_c);
    wrong = classification_error(decided, tst.labels);
end

function plot_estimates(train, sig_list)
    points = min(train):max(train);
    names = {'training data'};
    bin_w = (max(train) - min(train)) / 20;
    [amount, centre] = hist(train, 20);
    figure;
    bar(centre, amount / (numel(train) * bin_w));
    hold on;
    for k = 1:numel(sig_list)
        names{end + 1} = sprintf('sigma %d', sig_list(k));
        plot(points, my_parzen(points, train, sig_list(k)), 'LineWidth', 1.5);
    end
    legend(names);
end

function plot_likelihood(sig_list, like)
    [like_best, k_best] = max(like);
    figure;
    plot(sig_list, like, 'LineWidth', 1.5);
    grid on;
    hold on;
    plot(sig_list(k_best), like_best, 'ro');
    legend('likelihood', 'chosen sigma');
end
