% Parzen windows, done in the log domain to avoid underflow
[wA, wC, rate] = parzen_experiment('letters.mat');

function x = compute_measurement_lr_cont(imgs)
  [h, w, n] = size(imgs);
  signs = kron([1 -1], ones(1, h*w/2));   % column-major: the left half comes first
  x = signs * double(reshape(imgs, h*w, n));
end

function lp = log_density(x, X, sigma)
  E = -(X(:) - x(:)').^2 / (2*sigma^2);
  top = max(E, [], 1);
  lp = top + log(sum(exp(E - top), 1)) - log(numel(X)) - log(sigma) - log(2*pi)/2;
end

function p = my_parzen(x, X, sigma)
  p = exp(log_density(x, X, sigma));
end

function plot_estimates(X, sigmas)
  edges = linspace(min(X), max(X), ceil(sqrt(numel(X))) + 1);
  q = linspace(edges(1), edges(end), 512);
  figure
  histogram(X, edges, 'Normalization', 'pdf')
  hold on
  arrayfun(@(s) plot(q, my_parzen(q, X, s)), sigmas, 'UniformOutput', false);
  legend([{'sample'}, arrayfun(@num2str, sigmas, 'UniformOutput', false)])
  axis tight
end

function Lh = compute_Lh(itrn, itst, x, h)
  Lh = mean(arrayfun(@(k) sum(log_density(x(itst{k}), x(itrn{k}), h)), 1:numel(itst)));
end

function [sigma, L] = select_sigma(X, sigmas)
  halves = reshape(X(1:end - mod(numel(X), 2)), [], 2);
  L = arrayfun(@(s) sum(log_density(halves(:,2), halves(:,1), s)), sigmas);
  [~, j] = max(L);
  sigma = sigmas(j);
end

function plot_likelihood(sigmas, L)
  [~, j] = max(L);
  figure
  plot(sigmas, L, '.-')
  xline(sigmas(j), ':');
  xlabel('bandwidth'), ylabel('held-out log-likelihood')
end

function p = estimate_prior(label, labels)
  p = mean(labels(:) == label);
end

function y = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
  logodds = log_density(x_test, xA, hA) - log_density(x_test, xC, hC) + log(pA) - log(pC);
  y = 2 - (logodds >= 0);
end

function e = classification_error(predicted, labels)
  e = 1 - mean(predicted(:) == labels(:));
end

function [wA, wC, rate] = parzen_experiment(path)
  D = load(path);
  f = @(part) compute_measurement_lr_cont(part.images);
  x = f(D.trn);
  isA = D.trn.labels == 1;
  w = cellfun(@(v) select_sigma(v, 100*(1:10)), {x(isA), x(~isA)});
  [wA, wC] = deal(w(1), w(2));
  y = classify_bayes_parzen(f(D.tst), x(isA), x(~isA), mean(isA), mean(~isA), wA, wC);
  rate = classification_error(y, D.tst.labels);
end
