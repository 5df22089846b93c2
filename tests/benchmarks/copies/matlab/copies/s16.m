% lab about Parzen windows
[b1, b2, q] = parzen_experiment('letters.mat');

function f = my_parzen(t, pts, b)
  pts = pts(:)';
  z = numel(pts) * b * sqrt(2*pi);
  f = zeros(size(t));
  for i = 1:numel(pts)
    f = f + exp(-(t - pts(i)).^2 / (2*b^2));
  end
  f = f / z;
end

function t = compute_measurement_lr_cont(A)
  A = double(A);
  nc = size(A, 2);
  B = A(:, 1:nc/2, :) - A(:, nc/2+1:nc, :);
  t = squeeze(sum(sum(B, 2), 1))';
end

function r = compute_Lh(u, v, pts, b)
  u = wrap_in_cell(u);
  v = wrap_in_cell(v);
  rr = zeros(size(u));
  for i = 1:numel(u)
    rr(i) = sum(log(my_parzen(pts(v{i}), pts(u{i}), b)));
  end
  r = mean(rr);
end

function c = wrap_in_cell(c)
  if ~iscell(c)
    c = {c};
  end
end

function [b, r] = select_sigma(pts, bs)
  r = -inf(1, numel(bs));
  if rem(numel(pts), 2) ~= 0
    pts(end) = [];
  end
  m = numel(pts);
  u = 1:m/2;
  v = m/2+1:m;
  for i = 1:numel(bs)
    r(i) = compute_Lh(u, v, pts, bs(i));
  end
  [~, i] = max(r);
  b = bs(i);
end

function y = classify_bayes_parzen(t, pts1, pts2, a1, a2, b1, b2)
  f1 = a1 .* my_parzen(t, pts1, b1);
  f2 = a2 .* my_parzen(t, pts2, b2);
  two = f2 > f1;
  y(~two) = 1;
  y(two) = 2;
end

function a = estimate_prior(c, y0)
  m = max(1, numel(y0));
  a = sum(y0 == c) / m;
end

function q = classification_error(y, y0)
  q = 0;
  if ~isempty(y0)
    q = sum(y(:) ~= y0(:)) / numel(y0);
  end
end

function [b1, b2, q] = parzen_experiment(name)
  F = load(name);
  bs = 100:100:1000;
  y0 = F.trn.labels;
  a = [estimate_prior(1, y0), estimate_prior(2, y0)];
  t = compute_measurement_lr_cont(F.trn.images);
  pts1 = t(y0 == 1);
  pts2 = t(y0 == 2);
  b1 = select_sigma(pts1, bs);
  b2 = select_sigma(pts2, bs);
  t2 = compute_measurement_lr_cont(F.tst.images);
  y = classify_bayes_parzen(t2, pts1, pts2, a(1), a(2), b1, b2);
  q = classification_error(y, F.tst.labels);
end

function plot_likelihood(bs, r)
  figure
  plot(bs, r, 'k.-')
  hold on
  [m, i] = max(r);
  plot(bs(i), m, 'rs')
end

function plot_estimates(pts, bs)
  figure
  histogram(pts, 16, 'Normalization', 'pdf', 'FaceAlpha', 0.5)
  hold on
  t = linspace(min(pts), max(pts), 200);
  ls = {'-.', ':', '--', '-'};
  for i = 1:numel(bs)
    f = my_parzen(t, pts, bs(i));
    plot(t, f, ls{mod(i-1, numel(ls)) + 1})
  end
end
