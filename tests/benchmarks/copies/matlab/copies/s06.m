% lab 4 submission
[u1, u2, bad] = parzen_experiment('letters.mat');

function bad = classification_error(out, gt)
    n = length(gt);
    bad = mean(gt ~= out);
end

function out = classify_bayes_parzen(z, d1, d2, w1, w2, u1, u2)
    verbose = false;
    g2 = w2 * my_parzen(z, d2, u2);
    g1 = w1 * my_parzen(z, d1, u1);
    if verbose
        disp([g1; g2]);
    end
    [~, out] = max([g1; g2]);
end

function w = estimate_prior(id, gt)
    kinds = unique(gt);
    w = sum(gt == id) / length(gt);
end

function [u, vals] = select_sigma(d, us)
    record = -Inf;
    u = us(1);
    tries = 0;
    vals = zeros(size(us));
    m = floor(length(d)/2);
    for j = 1:length(us)
        tries = tries + 1;
        vals(j) = sum(log(my_parzen(d(m+1:2*m), d(1:m), us(j))));
        if record < vals(j)
            u = us(j);
            record = vals(j);
        end
    end
end

function res = compute_Lh(ia, ib, d, u)
    s = 0;
    nd = length(d);
    for j = 1:length(ia)
        s = s + sum(log(my_parzen(d(ib{j}), d(ia{j}), u)));
    end
    res = s / length(ia);
end

function y = my_parzen(z, d, u)
    tol = 1e-12;
    y = zeros(size(z));
    for j = 1:length(z)
        r = z(j) - d;
        y(j) = mean(exp(-r.^2 ./ (2*u^2)) ./ (u*sqrt(2*pi)));
    end
end

function z = compute_measurement_lr_cont(pix)
    height = size(pix,1);
    c = size(pix,2)/2;
    pix = double(pix);
    second = sum(sum(pix(:,c+1:end,:),1),2);
    first = sum(sum(pix(:,1:c,:),1),2);
    z = squeeze(first - second)';
end

function plot_likelihood(us, vals)
    [mv, j] = max(vals);
    worst = min(vals);
    figure;
    plot(us, vals, 'LineWidth', 1);
    hold on;
    scatter(us(j), mv, 50, 'k', 'filled');
    title(['optimum: ' num2str(us(j))]);
end

function plot_estimates(d, us)
    figure;
    histogram(d, 18, 'Normalization', 'pdf');
    hold on;
    spread = std(d);
    z = linspace(min(d), max(d), 160);
    Y = zeros(length(us), length(z));
    for j = 1:length(us)
        Y(j,:) = my_parzen(z, d, us(j));
    end
    hh = plot(z, Y');
    title('Densities');
    legend(hh, num2str(us(:)));
end

function [u1, u2, bad] = parzen_experiment(fn)
    started = tic;
    in = load(fn);
    z = compute_measurement_lr_cont(in.trn.images);
    for id = [1 2]
        w(id) = estimate_prior(id, in.trn.labels);
        d{id} = z(in.trn.labels == id);
        u(id) = select_sigma(d{id}, 100:100:1000);
    end
    zt = compute_measurement_lr_cont(in.tst.images);
    out = classify_bayes_parzen(zt, d{1}, d{2}, w(1), w(2), u(1), u(2));
    bad = classification_error(out, in.tst.labels);
    u2 = u(2);
    u1 = u(1);
    elapsed = toc(started);
end
