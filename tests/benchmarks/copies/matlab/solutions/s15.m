clear, clc
[r1, r2, r3] = parzen_experiment('letters.mat');

function x = compute_measurement_lr_cont(imgs)
   M = double(imgs);
   M(:, end/2+1:end, :) = -M(:, end/2+1:end, :);   % right half counts negative
   x = reshape(sum(sum(M)), [1 size(M,3)]);
end

function f = my_parzen(x, X, sigma)
   n = length(X); m = length(x);
   D = ones(n,1)*x - X'*ones(1,m);
   c = (2*pi)^(-1/2) / sigma;
   f = c/n * ones(1,n) * exp(-D.^2/2/sigma^2);
end

function plot_estimates(X, sigmas)
   a = min(X); b = max(X); nb = 16;
   w = (b - a)/nb;
   mids = a + w/2 + w*(0:nb-1);
   cnt = hist(X, mids);
   clf
   bar(mids, cnt/(w*length(X)), 'c'), hold on
   u = a + (b - a)*(0:200)/200;
   for j = 1:length(sigmas)
      plot(u, my_parzen(u, X, sigmas(j)))
   end
   hold off
end

function Lh = compute_Lh(itrn, itst, x, h)
   % log of the product of the densities
   K = length(itrn);
   l = zeros(K,1);
   for j = 1:K
      f = my_parzen(x(itst{j}), x(itrn{j}), h);
      l(j) = log(prod(f));
   end
   Lh = sum(l)/K;
end

function [s, L] = select_sigma(X, sigmas)
   m = floor(length(X)/2);
   L = zeros(size(sigmas));
   for j = 1:length(L)
      L(j) = sum(log(my_parzen(X(m+1:2*m), X(1:m), sigmas(j))));
   end
   [~, j] = max(L); s = sigmas(j);
end

function plot_likelihood(sigmas, L)
   [v, j] = max(L);
   clf
   plot(sigmas, L, 'b', sigmas(j), v, 'ro'), grid
   title('L(\sigma)')
end

function P = estimate_prior(label, labels)
   P = sum(labels == label)/length(labels);
end

function k = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
   F = [my_parzen(x_test, xA, hA); my_parzen(x_test, xC, hC)];
   [~, k] = max(diag([pA pC])*F);
end

function R = classification_error(predicted, labels)
   R = nnz(double(predicted) - double(labels))/length(labels);
end

function [s1, s2, R] = parzen_experiment(path)
   load(path)
   k = trn.labels; S = (1:10)*100;
   x = compute_measurement_lr_cont(trn.images);
   z = compute_measurement_lr_cont(tst.images);
   x1 = x(k == 1); x2 = x(k == 2);
   s1 = select_sigma(x1, S); s2 = select_sigma(x2, S);
   P = estimate_prior(1, k);
   R = classification_error(classify_bayes_parzen(z, x1, x2, P, 1-P, s1, s2), tst.labels);
end
