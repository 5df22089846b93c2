% Lab 4: Parzen
[s_A, s_C, err] = parzen_experiment('letters.mat');

function [s_A, s_C, err] = parzen_experiment(filename)
    data = load(filename);
    lab_trn = data.trn.labels;
    lab_tst = data.tst.labels;
    f_trn = compute_measurement_lr_cont(data.trn.images);
    f_tst = compute_measurement_lr_cont(data.tst.images);
    for k = 1:2
        pk(k) = estimate_prior(k, lab_trn);
    end
    search = @(k) select_sigma(f_trn(lab_trn == k), 100:100:1000);
    s_C = search(2);
    s_A = search(1);
    lab = classify_bayes_parzen(f_tst, f_trn(lab_trn == 1), f_trn(lab_trn == 2), pk(1), pk(2), s_A, s_C);
    err = classification_error(lab, lab_tst);
end

function y = my_parzen(t, f, s)
    [T, F] = ndgrid(t, f);
    beta = 0.5 / s^2;
    sq = (T - F).^2;
    avg = mean(exp(-beta * sq), 2);
    y = avg' * sqrt(beta / pi);
end

function f = compute_measurement_lr_cont(images)
    col_sums = sum(double(images), 1);
    running = cumsum(col_sums, 2);
    whole = running(1, end, :);
    left = running(1, size(running, 2) / 2, :);
    f = reshape(left * 2 - whole, 1, []);
end

function pk = estimate_prior(k, lab)
    inside = ismember(lab, k);
    pk = sum(inside) / length(inside);
end

function lab = classify_bayes_parzen(t, f_A, f_C, p_A, p_C, s_A, s_C)
    row_A = my_parzen(t, f_A, s_A) * p_A;
    row_C = my_parzen(t, f_C, s_C) * p_C;
    [~, lab] = max([row_A; row_C]);
end

function err = classification_error(lab, lab_true)
    flags = double(lab_true(:) ~= lab(:));
    err = sum(flags) / length(flags);
end

function ll = compute_Lh(id_a, id_b, f, s)
    one_fold = @(a, b) sum(log(my_parzen(f(b), f(a), s)));
    ll = sum(cellfun(one_fold, id_a, id_b)) / length(id_a);
end

function [s, ll] = select_sigma(f, s_all)
    n = floor(length(f) / 2);
    rate = @(w) sum(log(my_parzen(f(n+1:2*n), f(1:n), w)));
    ll = arrayfun(rate, s_all);
    [~, pos] = max(ll);
    s = s_all(pos);
end

function plot_likelihood(s_all, ll)
    figure;
    plot(s_all, ll, 'x-');
    hold on;
    [ll_max, pos] = max(ll);
    plot(s_all(pos), ll_max, 'ko', 'LineWidth', 1.5, 'MarkerSize', 9);
    note = ['best: ' num2str(s_all(pos))];
    legend({'L', note}, 'Location', 'south');
end

function plot_estimates(f, s_all)
    bins = round(sqrt(length(f)));
    [cnt, mid] = hist(f, bins);
    cnt = cnt ./ sum(cnt * (mid(2) - mid(1)));
    figure;
    bar(mid, cnt, 'FaceColor', [1 1 0.6]);
    hold on;
    t = linspace(min(f), max(f), 220);
    Y = arrayfun(@(w) my_parzen(t, f, w)', s_all, 'UniformOutput', false);
    plot(t, cell2mat(Y));
    title(['sigma = ' mat2str(s_all)]);
    xlim([min(f), max(f)]);
end
