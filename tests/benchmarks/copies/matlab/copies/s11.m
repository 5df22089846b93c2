% parzen task
[h1, h2, e] = parzen_experiment('letters.mat');

function [h1, h2, e] = parzen_experiment(fn)
d = load(fn);
xt = compute_measurement_lr_cont(d.tst.images);
m2 = fit_letter(2, d.trn);
m1 = fit_letter(1, d.trn);
h1 = m1.h;
h2 = m2.h;
e = classification_error(classify_bayes_parzen(xt, m1.v, m2.v, m1.p, m2.p, h1, h2), d.tst.labels);
end

function m = fit_letter(k, t)
m.p = estimate_prior(k, t.labels);
m.v = compute_measurement_lr_cont(t.images(:,:,t.labels == k));
m.h = select_sigma(m.v, 100:100:1000);
end

function e = classification_error(y, t)
e = mean(y(:) ~= t(:));
end

function y = classify_bayes_parzen(xt, v1, v2, p1, p2, h1, h2)
first = my_parzen(xt, v1, h1)*p1 >= my_parzen(xt, v2, h2)*p2;
y = 1*first + 2*~first;
end

function p = estimate_prior(k, t)
p = sum(t == k)/length(t);
end

function [h, ll] = select_sigma(v, hh)
% first half against second half
c = floor(length(v)/2);
i1 = 1:c;
i2 = c+1:2*c;
ll = arrayfun(@(s) compute_Lh({i1}, {i2}, v, s), hh);
[~, b] = max(ll);
h = hh(b);
end

function ll = compute_Lh(i1, i2, v, h)
f = cellfun(@(a, b) my_parzen(v(b), v(a), h), i1, i2, 'UniformOutput', false);
joined = [f{:}];
ll = sum(log(joined))/length(f);
end

function f = my_parzen(t, v, h)
f = arrayfun(@(a) sum(std_bell((a - v)/h)), t)/(h*length(v));
end

function y = std_bell(z)
y = exp(-z.^2/2)/sqrt(2*pi);
end

function v = compute_measurement_lr_cont(im)
n = size(im, 3);
c = floor(size(im, 2)/2);
a = double(im(:, 1:c, :));
b = double(im(:, c+1:size(im, 2), :));
v = sum(reshape(a, [], n), 1) - sum(reshape(b, [], n), 1);
end

function plot_likelihood(hh, ll)
[m, b] = max(ll);
figure
plot(hh, ll, '-+')
hold on
plot(hh(b), m, 's', 'MarkerSize', 12)
xlabel('h')
ylabel('likelihood')
grid on
end

function plot_estimates(v, hh)
t = linspace(min(v), max(v), 250);
cols = lines(length(hh));
[n, c] = hist(v, 16);
figure
bar(c, n/(sum(n)*mean(diff(c))), 1, 'FaceColor', [1 0.8 0.7])
hold on
for i = 1:length(hh)
    plot(t, my_parzen(t, v, hh(i)), 'Color', cols(i,:))
end
xlabel('value')
ylabel('pdf')
grid on
end
