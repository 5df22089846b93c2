% my solution
[ans1, ans2, ans3] = parzen_experiment('letters.mat');

function res = compute_measurement_lr_cont(imgs)
    res = [];
    for i = 1:length(imgs(1,1,:))
        sumL = 0;
        sumR = 0;
        for j = 1:5
            sumL = sumL + sum(imgs(:,j,i));
            sumR = sumR + sum(imgs(:,j+5,i));
        end
        res(i) = abs(sumL - sumR);
    end
end

function res = my_parzen(x, X, sigma)
    res = [];
    for i = 1:length(x)
        tmp = normpdf(X, x(i), sigma);
        res(i) = mean(tmp);
    end
end

function plot_estimates(X, sigmas)
    histogram(X, 10, 'Normalization', 'pdf');
    hold on;
    xs = min(X):20:max(X);
    for i = 1:length(sigmas)
        ys = [];
        for j = 1:length(xs)
            ys(j) = my_parzen(xs(j), X, sigmas(i));
        end
        plot(xs, ys);
    end
end

function res = compute_Lh(itrn, itst, x, h)
    res = 0;
    for i = 1:length(itrn)
        tmp = my_parzen(x(itst{i}), x(itrn{i}), h);
        for j = 1:length(tmp)
            res = res + log(tmp(j));
        end
    end
end

function [res, L] = select_sigma(X, sigmas)
    len = floor(length(X)/2);
    L = [];
    for i = 1:length(sigmas)
        L(i) = compute_Lh({1:len}, {len+1:len*2}, X, sigmas(i));
    end
    for i = 1:length(sigmas)
        if L(i) == max(L)
            res = sigmas(i);
            break;
        end
    end
end

function plot_likelihood(sigmas, L)
    plot(sigmas, L);
    hold on;
    for i = 1:length(sigmas)
        if L(i) == max(L)
            plot(sigmas(i), L(i), 'x');
        end
    end
end

function res = estimate_prior(label, labels)
    cnt = 0;
    for i = 1:length(labels)
        if labels(i) == label
            cnt = cnt + 1;
        end
    end
    res = cnt/length(labels);
end

function res = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    res = [];
    for i = 1:length(x_test)
        tmpA = pA*my_parzen(x_test(i), xA, hA);
        tmpC = pC*my_parzen(x_test(i), xC, hC);
        [~, res(i)] = max([tmpA tmpC]);
    end
end

function res = classification_error(predicted, labels)
    cnt = 0;
    for i = 1:length(predicted)
        cnt = cnt + (predicted(i) ~= labels(i));
    end
    res = cnt/length(predicted);
end

function [resA, resC, res] = parzen_experiment(path)
    file = load(path);
    all = compute_measurement_lr_cont(file.trn.images);
    resA = select_sigma(all(file.trn.labels == 1), 100:100:1000);
    resC = select_sigma(all(file.trn.labels == 2), 100:100:1000);
    tmp = compute_measurement_lr_cont(file.tst.images);
    tmp = classify_bayes_parzen(tmp, all(file.trn.labels == 1), all(file.trn.labels == 2), estimate_prior(1, file.trn.labels), estimate_prior(2, file.trn.labels), resA, resC);
    res = classification_error(tmp, file.tst.labels);
end
