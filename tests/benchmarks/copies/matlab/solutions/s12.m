% parzen - not sure about the classifier, error looks a bit high
[hA, hC, E] = parzen_experiment('letters.mat')

function x = compute_measurement_lr_cont(imgs)
for i=1:size(imgs,3)
    I = double(imgs(:,:,i));
    D = I(:,1:5) - I(:,6:10);
    x(1,i) = sum(D(:));
end
end

function p = my_parzen(x, X, sigma)
K = zeros(length(X), length(x));
for i=1:length(X)
    K(i,:) = (1/sqrt(2*pi*sigma^2)) * exp(-0.5*((x-X(i))/sigma).^2);
end
p = (1/length(X)) * sum(K,1);
end

function plot_estimates(X, sigmas)
figure()
[N,C] = hist(X,25);
dx = (max(X)-min(X))/25;
bar(C, N/length(X)/dx)
hold all
xx = min(X):1:max(X);
leg = {'hist'};
for i=1:length(sigmas)
    yy = my_parzen(xx, X, sigmas(i));
    plot(xx, yy, 'linewidth', 2)
    leg{end+1} = ['h=', num2str(sigmas(i))];
end
legend(leg)
end

function Lh = compute_Lh(itrn, itst, x, h)
for i=1:length(itrn)
    P = my_parzen(x(itst{i}), x(itrn{i}), h);
    P = log(P);
    S(i) = sum(P);
end
Lh = mean(S);
end

function [sigma, L] = select_sigma(X, sigmas)
N = floor(length(X)/2);
T = X(1:N);
X(1:N) = [];
V = X(1:N);
for i=1:length(sigmas)
    P = my_parzen(V, T, sigmas(i));
    P = log(P);
    L(i) = sum(P);
end
[M,I] = max(L);
sigma = sigmas(I);
end

function plot_likelihood(sigmas, L)
figure()
[M,I] = max(L);
plot(sigmas, L, 'linewidth', 2)
hold all
plot(sigmas(I), M, 'k*')
legend('L', 'best')
grid on
end

function p = estimate_prior(label, labels)
p = sum(labels==label)/length(labels);
end

function labels = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
PA = my_parzen(x_test, xA, hA);
PC = my_parzen(x_test, xC, hC);
labels = (PA < PC);
labels = labels + 1;
end

function E = classification_error(predicted, labels)
ok = sum(predicted==labels);
E = (length(labels)-ok)/length(labels);
end

function [hA, hC, E] = parzen_experiment(path)
load(path)
X = compute_measurement_lr_cont(trn.images);
XA = []; XC = [];
for i=1:length(X)
    if trn.labels(i)==1
        XA(end+1) = X(i);
    else
        XC(end+1) = X(i);
    end
end
H = [100 200 300 400 500 600 700 800 900 1000];
hA = select_sigma(XA, H);
hC = select_sigma(XC, H);
XT = compute_measurement_lr_cont(tst.images);
Y = classify_bayes_parzen(XT, XA, XC, estimate_prior(1,trn.labels), estimate_prior(2,trn.labels), hA, hC);
E = classification_error(Y, tst.labels);
end
