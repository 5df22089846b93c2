[a,b,c]=parzen_experiment('letters.mat')

function x=compute_measurement_lr_cont(imgs)
x=[];
for k=1:size(imgs,3)
 A=imgs(:,1:5,k); B=imgs(:,6:10,k);
 x=[x sum(A(:))-sum(B(:))];
end
end

function y=my_parzen(x,X,sigma)
y=0*x;
for k=1:length(X)
 y=y+normpdf(x,X(k),sigma);
end
y=y/length(X);
end

function plot_estimates(X,sigmas)
[n,c]=hist(X,30);
bar(c,n/sum(n)) % normalised
hold on
t=min(X):max(X);
for s=sigmas
 plot(t,my_parzen(t,X,s))
end
end

function L=compute_Lh(itrn,itst,x,h)
L=[];
for k=1:length(itst)
 L=[L sum(log(my_parzen(x(itst{k}),x(itrn{k}),h)))];
end
L=mean(L);
end

function [s,L]=select_sigma(X,sigmas)
n=floor(length(X)/2);
L=[];
for s=sigmas
 L=[L compute_Lh({1:n},{n+1:2*n},X,s)];
end
s=sigmas(L==max(L));
s=s(1);
end

function plot_likelihood(sigmas,L)
plot(sigmas,L); hold on
plot(sigmas(L==max(L)),max(L),'o')
end

function p=estimate_prior(label,labels)
p=sum(labels==label)/length(labels);
end

function l=classify_bayes_parzen(x_test,xA,xC,pA,pC,hA,hC)
d=my_parzen(x_test,xA,hA)*pA-my_parzen(x_test,xC,hC)*pC;
l=(d<0)+1;
end

function e=classification_error(predicted,labels)
e=sum(predicted~=labels)/length(labels);
end

function [sa,sc,e]=parzen_experiment(path)
load(path)
x=compute_measurement_lr_cont(trn.images);
a=x(trn.labels==1); c=x(trn.labels==2);
sa=select_sigma(a,100:100:1000)
sc=select_sigma(c,100:100:1000)
l=classify_bayes_parzen(compute_measurement_lr_cont(tst.images),a,c,length(a)/length(x),length(c)/length(x),sa,sc);
e=classification_error(l,tst.labels)
end
