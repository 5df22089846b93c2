%% Parzen window lab
[s_a, s_c, test_err] = parzen_experiment('letters.mat');

function dens = my_parzen(query, train, s)
  n_query = length(query);
  n_train = length(train);
  const = 1 / (s * sqrt(2*pi));
  for i = 1:n_query
    delta = train - query(i);
    total = sum(const * exp(-delta.^2 / (2*s^2)));
    dens(i) = total / n_train;
  end
end

function feat = compute_measurement_lr_cont(images)
  [n_rows, n_cols, n_img] = size(images);
  feat = zeros(1, n_img);
  for i = 1:n_img
    for col = 1:n_cols
      for row = 1:n_rows
        pixel = double(images(row, col, i));
        if col > n_cols/2
          feat(i) = feat(i) - pixel;
        else
          feat(i) = feat(i) + pixel;
        end
      end
    end
  end
end

function [s, ll] = select_sigma(train, s_list)
  half = floor(length(train) / 2);
  for i = 1:length(s_list)
    ll(i) = sum(log(my_parzen(train(half+1:2*half), train(1:half), s_list(i))));
  end
  first_max = find(ll == max(ll), 1);
  s = s_list(first_max);
end

function ll = compute_Lh(idx_fit, idx_val, data, s)
  total = 0;
  for i = 1:length(idx_fit)
    val = data(idx_val{i});
    fit = data(idx_fit{i});
    for j = 1:length(val)
      total = total + log(my_parzen(val(j), fit, s));
    end
  end
  ll = total / length(idx_fit);
end

function plot_likelihood(s_list, ll)
  first_max = find(ll == max(ll), 1);
  s = s_list(first_max);
  figure
  hold on
  plot(s_list, ll, 'k')
  plot([s s], [min(ll) max(ll)], 'g')
end

function plot_estimates(train, s_list)
  query = min(train):4:max(train);
  colors = 'kcmbgr';
  figure
  [freq, mids] = hist(train);
  freq = freq / trapz(mids, freq);
  bar(mids, freq, 'y')
  hold on
  for i = 1:length(s_list)
    plot(query, my_parzen(query, train, s_list(i)), colors(mod(i-1, 6) + 1))
  end
end

function e = classification_error(pred, truth)
  gaps = abs(double(pred) - double(truth));
  e = sum(gaps) / length(truth);
end

function pred = classify_bayes_parzen(query, tr_a, tr_c, p_a, p_c, s_a, s_c)
  pred = zeros(size(query));
  for i = 1:length(query)
    post_a = p_a * my_parzen(query(i), tr_a, s_a);
    post_c = p_c * my_parzen(query(i), tr_c, s_c);
    if post_a < post_c
      pred(i) = 2;
    else
      pred(i) = 1;
    end
  end
end

function p = estimate_prior(k, truth)
  p = sum(truth == k) / length(truth);
end

function [s_a, s_c, e] = parzen_experiment(mat_file)
  load(mat_file);
  s_list = 100:100:1000;
  query = compute_measurement_lr_cont(tst.images);
  feat = compute_measurement_lr_cont(trn.images);
  tr_a = feat(trn.labels == 1);
  tr_c = feat(trn.labels == 2);
  s_a = select_sigma(tr_a, s_list);
  s_c = select_sigma(tr_c, s_list);
  p_a = estimate_prior(1, trn.labels);
  p_c = estimate_prior(2, trn.labels);
  pred = classify_bayes_parzen(query, tr_a, tr_c, p_a, p_c, s_a, s_c);
  e = classification_error(pred, tst.labels);
end
