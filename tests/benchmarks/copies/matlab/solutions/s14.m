% Pattern recognition, Parzen exercise
[best_a, best_c, error_rate] = parzen_experiment('letters.mat');

function values = compute_measurement_lr_cont(imgs)
    number_of_images = size(imgs, 3);
    middle = size(imgs, 2) / 2;
    values = zeros(1, number_of_images);
    for image_number = 1:number_of_images
        left_half = imgs(:, 1:middle, image_number);
        right_half = imgs(:, middle+1:end, image_number);
        % convert first, uint8 cannot be negative
        values(image_number) = sum(double(left_half(:))) - sum(double(right_half(:)));
    end
end

function estimate = my_parzen(x, X, sigma)
    variance = sigma^2;
    estimate = zeros(size(x));
    for point = 1:numel(x)
        squared_distance = (X - x(point)).^2;
        numerator = exp(-squared_distance / (2 * variance));
        denominator = sqrt(2 * pi * variance);
        estimate(point) = mean(numerator / denominator);
    end
end

function plot_estimates(X, sigmas)
    smallest = min(X);
    largest = max(X);
    points = linspace(smallest, largest, 1000);
    figure
    hold on
    histogram(X, 30, 'Normalization', 'pdf')
    legend_text = {'Normalised histogram'};
    for sigma = sigmas
        estimate = my_parzen(points, X, sigma);
        plot(points, estimate)
        legend_text = [legend_text, {['Sigma ', num2str(sigma)]}];
    end
    legend(legend_text)
    xlabel('Left minus right')
end

function Lh = compute_Lh(itrn, itst, x, h)
    number_of_folds = length(itrn);
    sum_of_likelihoods = 0;
    for fold = 1:number_of_folds
        training_indices = itrn{fold};
        testing_indices = itst{fold};
        probabilities = my_parzen(x(testing_indices), x(training_indices), h);
        likelihood = sum(log(probabilities));
        sum_of_likelihoods = sum_of_likelihoods + likelihood;
    end
    Lh = sum_of_likelihoods / number_of_folds;
end

function [best_sigma, L] = select_sigma(X, sigmas)
    half_size = floor(length(X) / 2);
    first_half = 1:half_size;
    second_half = (half_size + 1):(2 * half_size);
    L = [];
    for sigma = sigmas
        L(end + 1) = compute_Lh({first_half}, {second_half}, X, sigma);
    end
    [~, position] = max(L);
    best_sigma = sigmas(position);
end

function plot_likelihood(sigmas, L)
    [best_value, position] = max(L);
    best_sigma = sigmas(position);
    figure
    hold on
    plot(sigmas, L, '-o')
    plot(best_sigma, best_value, 'r.', 'MarkerSize', 30)
    xlabel('Sigma')
    ylabel('Log likelihood')
    title(['The best sigma is ', num2str(best_sigma)])
end

function prior = estimate_prior(label, labels)
    matches = labels == label;
    prior = sum(matches) / length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    density_a = my_parzen(x_test, xA, hA);
    density_c = my_parzen(x_test, xC, hC);
    labels = ones(size(x_test));
    for point = 1:length(x_test)
        if density_c(point) * pC > density_a(point) * pA
            labels(point) = 2;
        end
    end
end

function error_rate = classification_error(predicted, labels)
    mistakes = predicted ~= labels;
    error_rate = sum(mistakes) / length(mistakes);
end

function [best_a, best_c, error_rate] = parzen_experiment(path)
    contents = load(path);
    training_labels = contents.trn.labels;
    prior_a = estimate_prior(1, training_labels);
    prior_c = estimate_prior(2, training_labels);
    training_values = compute_measurement_lr_cont(contents.trn.images);
    values_a = training_values(training_labels == 1);
    values_c = training_values(training_labels == 2);
    best_a = select_sigma(values_a, 100:100:1000);
    best_c = select_sigma(values_c, 100:100:1000);
    test_values = compute_measurement_lr_cont(contents.tst.images);
    answers = classify_bayes_parzen(test_values, values_a, values_c, prior_a, prior_c, best_a, best_c);
    error_rate = classification_error(answers, contents.tst.labels);
end
