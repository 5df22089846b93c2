% Parzen windows - solution
[width1, width2, failure] = parzen_experiment('letters.mat');

function dens = my_parzen(locations, sample, width)
    dens = zeros(size(locations));
    for n = 1:length(locations)
        shifted = locations(n) - sample;
        dens(n) = mean(normpdf(shifted, 0, width));
    end
end

function like = compute_Lh(fitting, testing, sample, width)
    like = 0;
    n = 1;
    while n <= length(fitting)
        like = like + held_out_score(sample, fitting{n}, testing{n}, width);
        n = n + 1;
    end
    like = like / length(fitting);
end

function s = held_out_score(sample, a, b, width)
    dens = my_parzen(sample(b), sample(a), width);
    s = sum(log(dens));
end

function [width, like] = select_sigma(sample, widths)
    a = 1:floor(length(sample) / 2);
    b = length(a) + a;
    like = zeros(size(widths));
    for n = 1:length(widths)
        like(n) = held_out_score(sample, a, b, widths(n));
    end
    [~, n] = max(like);
    width = widths(n);
end

function value = compute_measurement_lr_cont(pictures)
    summed = sum(double(pictures), 1);
    table = permute(summed, [3, 2, 1]);
    border = size(table, 2) / 2;
    onRight = sum(table(:, border+1:end), 2);
    onLeft = sum(table(:, 1:border), 2);
    value = transpose(onLeft - onRight);
end

function choice = classify_bayes_parzen(locations, sample1, sample2, prior1, prior2, width1, width2)
    secondWins = my_parzen(locations, sample1, width1) * prior1 < my_parzen(locations, sample2, width2) * prior2;
    choice = 1 + double(secondWins);
end

function prior = estimate_prior(target, known)
    prior = nnz(known(:) == target) / length(known);
end

function failure = classification_error(choice, known)
    mismatch = known(:) ~= choice(:);
    failure = nnz(mismatch) / length(known);
end

function [width1, width2, failure] = parzen_experiment(location)
    load(location, 'tst', 'trn');
    prior1 = estimate_prior(1, trn.labels);
    prior2 = estimate_prior(2, trn.labels);
    value = compute_measurement_lr_cont(trn.images);
    sample1 = value(trn.labels == 1);
    sample2 = value(trn.labels == 2);
    width1 = select_sigma(sample1, 100:100:1000);
    width2 = select_sigma(sample2, 100:100:1000);
    choice = classify_bayes_parzen(compute_measurement_lr_cont(tst.images), sample1, sample2, prior1, prior2, width1, width2);
    failure = classification_error(choice, tst.labels);
    disp(['Error: ' num2str(failure)]);
end

function plot_estimates(sample, widths)
    white_figure();
    across = ceil(sqrt(length(widths)));
    down = ceil(length(widths) / across);
    locations = linspace(min(sample), max(sample), 300);
    for n = 1:length(widths)
        dens = my_parzen(locations, sample, widths(n));
        subplot(down, across, n);
        histogram(sample, 25, 'Normalization', 'pdf', 'EdgeColor', 'w');
        hold on;
        plot(locations, dens, 'k', 'LineWidth', 2);
        title(['width ' num2str(widths(n))]);
    end
end

function plot_likelihood(widths, like)
    white_figure();
    plot(widths, like, 'b-');
    hold on;
    xlabel('width');
    ylabel('likelihood');
    [highest, n] = max(like);
    plot(widths(n), highest, 'go', 'MarkerSize', 10, 'MarkerFaceColor', 'g');
    set(gca, 'FontSize', 11);
end

function white_figure()
    figure('Color', [1 1 1]);
end
