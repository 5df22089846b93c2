% Parzen homework
[sig1, sig2, mis] = parzen_experiment('letters.mat');

function [sig1, sig2, mis] = parzen_experiment(fname)
  tried = 100:100:1000;
  raw = load(fname);
  meas = compute_measurement_lr_cont(raw.trn.images);
  cls = raw.trn.labels;
  first = meas(cls == 1);
  second = meas(cls == 2);
  sig2 = select_sigma(second, tried);
  sig1 = select_sigma(first, tried);
  q1 = estimate_prior(1, cls);
  q2 = estimate_prior(2, cls);
  unseen = compute_measurement_lr_cont(raw.tst.images);
  said = classify_bayes_parzen(unseen, first, second, q1, q2, sig1, sig2);
  mis = classification_error(said, raw.tst.labels);
end

function said = classify_bayes_parzen(unseen, first, second, q1, q2, sig1, sig2)
  w1 = q1 * my_parzen(unseen, first, sig1);
  w2 = q2 * my_parzen(unseen, second, sig2);
  said = (w1 < w2) + 1;
end

function mis = classification_error(said, cls)
  differs = cls(:) ~= said(:);
  mis = mean(differs);
end

function q = estimate_prior(which, cls)
  hit = cls == which;
  q = mean(hit);
end

function [sig, ll] = select_sigma(smp, tried)
  cut = floor(length(smp) / 2);
  lower = {1:cut};
  upper = {cut+1:2*cut};
  ll = arrayfun(@(w) compute_Lh(lower, upper, smp, w), tried);
  [~, top] = max(ll);
  sig = tried(top);
end

function avg = compute_Lh(lower, upper, smp, sig)
  parts = length(lower);
  each = zeros(1, parts);
  for n = 1:parts
    d = my_parzen(smp(upper{n}), smp(lower{n}), sig);
    each(n) = sum(log(d));
  end
  avg = mean(each);
end

function d = my_parzen(at, smp, sig)
  scale = sqrt(2 * pi) * sig;
  gap = at(:).' - smp(:);
  u = gap / sig;
  bumps = exp(-0.5 * u.^2);
  d = mean(bumps, 1) / scale;
end

function meas = compute_measurement_lr_cont(pics)
  flat = sum(double(pics), 1);
  cut = size(pics, 2) / 2;
  lhs = sum(flat(1, 1:cut, :), 2);
  rhs = sum(flat(1, cut+1:end, :), 2);
  meas = reshape(lhs - rhs, 1, []);
end

function plot_likelihood(tried, ll)
  figure;
  [val, top] = max(ll);
  where = tried(top);
  plot(tried, ll, '-', where, val, 'ko');
  grid on;
  ylabel('L');
  xlabel('width');
end

function plot_estimates(smp, tried)
  figure;
  hold on;
  histogram(smp, 'Normalization', 'pdf', 'DisplayName', 'histogram');
  from = min(smp);
  to = max(smp);
  at = linspace(from, to, 350);
  for w = tried
    d = my_parzen(at, smp, w);
    name = sprintf('width %g', w);
    plot(at, d, 'LineWidth', 2, 'DisplayName', name);
  end
  xlabel('feature');
  ylabel('density');
  legend('show');
end
