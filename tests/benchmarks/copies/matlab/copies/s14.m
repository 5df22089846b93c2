clear
[sa, sc, er] = parzen_experiment('letters.mat')

function er = classification_error(y, t)
  w = y ~= t;
  er = sum(w)/numel(w);
end

function p = estimate_prior(c, t)
  p = sum(t == c)/numel(t);
end

function f = compute_measurement_lr_cont(I)
  f = zeros(1, size(I,3));
  m = size(I,2)/2;
  for i = 1:size(I,3)
    b = double(I(:,m+1:end,i));
    a = double(I(:,1:m,i));
    f(i) = sum(a(:)) - sum(b(:));
  end
end

function p = my_parzen(t, D, s)
  p = zeros(size(t));
  v = s*s;
  for i = 1:length(t)
    p(i) = mean(exp(-(D - t(i)).^2/(2*v))/sqrt(2*pi*v));
  end
end

function l = compute_Lh(I1, I2, D, s)
  l = 0;
  for i = 1:numel(I1)
    l = l + sum(log(my_parzen(D(I2{i}), D(I1{i}), s)));
  end
  l = l/numel(I1);
end

function y = classify_bayes_parzen(t, Da, Dc, pa, pc, sa, sc)
  y = ones(size(t));
  fc = pc*my_parzen(t, Dc, sc);
  fa = pa*my_parzen(t, Da, sa);
  for i = 1:numel(t)
    if fa(i) < fc(i), y(i) = 2; end
  end
end

function [s, l] = select_sigma(D, S)
  l = [];
  m = floor(numel(D)/2);
  for s = S
    l = [l compute_Lh({1:m}, {m+1:2*m}, D, s)];
  end
  [~, i] = max(l);
  s = S(i);
end

function plot_likelihood(S, l)
  figure; hold on;
  plot(S, l, '-*');
  [m, i] = max(l);
  plot(S(i), m, 'k.', 'MarkerSize', 24);
  title(sprintf('max at %d', S(i)));
  xlabel('s'); ylabel('l');
end

function plot_estimates(D, S)
  figure; hold on;
  histogram(D, 28, 'Normalization', 'pdf');
  t = linspace(min(D), max(D), 600);
  lg = {'hist'};
  for s = S
    lg = [lg, {sprintf('s=%d', s)}];
    plot(t, my_parzen(t, D, s));
  end
  xlabel('x'); legend(lg);
end

function [sa, sc, er] = parzen_experiment(fn)
  Z = load(fn);
  S = 100:100:1000;
  f = compute_measurement_lr_cont(Z.trn.images);
  t = Z.trn.labels;
  Da = f(t == 1); Dc = f(t == 2);
  sa = select_sigma(Da, S); sc = select_sigma(Dc, S);
  y = classify_bayes_parzen(compute_measurement_lr_cont(Z.tst.images), Da, Dc, estimate_prior(1, t), estimate_prior(2, t), sa, sc);
  er = classification_error(y, Z.tst.labels);
end
