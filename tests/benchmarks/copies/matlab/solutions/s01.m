% Parzen lab
clear all
[sA, sC, e] = parzen_experiment('letters.mat')

function x = compute_measurement_lr_cont(imgs)
n = size(imgs,3);
x = zeros(1,n);
for i = 1:n
    im = double(imgs(:,:,i));
    left = sum(sum(im(:,1:5)));
    right = sum(sum(im(:,6:10)));
    x(i) = left - right;
end
end

function p = my_parzen(x, X, sigma)
p = zeros(1,length(x));
for i = 1:length(x)
    s = 0;
    for j = 1:length(X)
        s = s + 1/(sigma*sqrt(2*pi))*exp(-(x(i)-X(j))^2/(2*sigma^2));
    end
    p(i) = s/length(X);
end
end

function plot_estimates(X, sigmas)
figure
histogram(X,20,'Normalization','pdf')
hold on
x = linspace(min(X),max(X),100);
for i = 1:length(sigmas)
    plot(x,my_parzen(x,X,sigmas(i)))
end
hold off
end

function Lh = compute_Lh(itrn, itst, x, h)
Lh = 0;
for i = 1:length(itrn)
    p = my_parzen(x(itst{i}),x(itrn{i}),h);
    Lh = Lh + sum(log(p));
end
Lh = Lh/length(itrn);
end

function [sigma, L] = select_sigma(X, sigmas)
half = floor(length(X)/2);
X1 = X(1:half);
X2 = X(half+1:2*half);
for i = 1:length(sigmas)
    L(i) = sum(log(my_parzen(X2,X1,sigmas(i))));
end
[m,idx] = max(L);
sigma = sigmas(idx);
end

function plot_likelihood(sigmas, L)
figure
plot(sigmas,L)
hold on
[m,idx] = max(L);
plot(sigmas(idx),m,'ro')
xlabel('sigma')
ylabel('L')
end

function prior = estimate_prior(label, labels)
prior = sum(labels == label)/length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
a = my_parzen(x_test,xA,hA)*pA;
c = my_parzen(x_test,xC,hC)*pC;
for i = 1:length(x_test)
    if a(i) > c(i)
        labels(i) = 1;
    else
        labels(i) = 2;
    end
end
end

function err = classification_error(predicted, labels)
wrong = 0;
for i = 1:length(labels)
    if predicted(i) ~= labels(i)
        wrong = wrong + 1;
    end
end
err = wrong/length(labels);
end

function [sigmaA, sigmaC, err] = parzen_experiment(path)
load(path);
x = compute_measurement_lr_cont(trn.images);
xA = x(trn.labels == 1);
xC = x(trn.labels == 2);
sigmaA = select_sigma(xA,100:100:1000);
sigmaC = select_sigma(xC,100:100:1000);
pA = estimate_prior(1,trn.labels);
pC = estimate_prior(2,trn.labels);
x_test = compute_measurement_lr_cont(tst.images);
result = classify_bayes_parzen(x_test,xA,xC,pA,pC,sigmaA,sigmaC);
err = classification_error(result,tst.labels);
end
