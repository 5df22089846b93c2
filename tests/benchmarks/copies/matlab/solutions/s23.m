% parzen lab, last version
[h1,h2,er] = parzen_experiment('letters.mat');

function x = compute_measurement_lr_cont(imgs)
s = size(imgs);
L = imgs(:,1:s(2)/2,:);
R = imgs(:,s(2)/2+1:s(2),:);
dif = L-R;
x = sum(sum(dif));
x = reshape(x,1,length(x));
end

function y = my_parzen(x, X, sigma)
y = zeros(1,length(x));
a = 1/(sqrt(2*pi)*sigma);
b = 2*sigma^2;
for i = 1:length(x)
    for j = 1:length(X)
        y(i) = y(i) + a*exp(-((x(i)-X(j))^2)/b);
    end
end
y = y./length(X);
end

function plot_estimates(X, sigmas)
figure
histogram(X,'Normalization','probability');
hold on
t = linspace(min(X),max(X),50);
i = 1;
for sg = sigmas
    Y(i,:) = my_parzen(t,X,sg);
    plot(t,Y(i,:),'-');
    i = i+1;
end
title('estimates')
end

function Lh = compute_Lh(itrn, itst, x, h)
[~,nf] = size(itrn);
tot = 0;
for i = 1:nf
    tr = x(itrn{1,i});
    te = x(itst{1,i});
    y = my_parzen(te,tr,h);
    tot = tot + mean(log(y));
end
Lh = tot/nf;
end

function [sg, L] = select_sigma(X, sigmas)
k = floor(length(X)/2);
tr = X(1:k);
te = X(k+1:k*2);
i = 1;
for sg = sigmas
    y = my_parzen(te,tr,sg);
    L(i) = sum(log(y));
    i = i+1;
end
[mx,i] = max(L);
sg = sigmas(i);
end

function plot_likelihood(sigmas, L)
figure
plot(sigmas,L,'-*')
[mx,i] = max(L);
hold on
stem(sigmas(i),mx,'r')
title('likelihood')
end

function pr = estimate_prior(label, labels)
pr = length(labels(labels==label))/length(labels);
end

function lab = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
yA = my_parzen(x_test,xA,hA).*pA;
yC = my_parzen(x_test,xC,hC).*pC;
lab = zeros(1,length(x_test));
lab(find(yA>yC)) = 1;
lab(find(yA<=yC)) = 2;
end

function er = classification_error(predicted, labels)
er = length(find(predicted~=labels))/length(labels);
end

function [h1,h2,er] = parzen_experiment(path)
load(path);
ind1 = find(trn.labels==1);
ind2 = find(trn.labels==2);
x1 = compute_measurement_lr_cont(trn.images(:,:,ind1));
x2 = compute_measurement_lr_cont(trn.images(:,:,ind2));
xt = compute_measurement_lr_cont(tst.images);
[h1,L1] = select_sigma(x1,100:100:1000);
[h2,L2] = select_sigma(x2,100:100:1000);
p1 = estimate_prior(1,trn.labels);
p2 = estimate_prior(2,trn.labels);
lab = classify_bayes_parzen(xt,x1,x2,p1,p2,h1,h2);
er = classification_error(lab,tst.labels);
end
