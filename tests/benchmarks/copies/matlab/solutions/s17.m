% TP Parzen
[sigA, sigC, taux] = parzen_experiment('letters.mat');

function x = compute_measurement_lr_cont(imgs)
  gauche = squeeze(sum(sum(imgs(:,1:end/2,:))));
  droite = squeeze(sum(sum(imgs(:,end/2+1:end,:))));
  x = (gauche - droite)';
end

function p = my_parzen(x, X, sigma)
  noyaux = normpdf(repmat(x(:), 1, numel(X)), repmat(X(:)', numel(x), 1), sigma);
  p = mean(noyaux, 2)';
end

function plot_estimates(X, sigmas)
  [effectifs, centres] = hist(X, 20);
  pas = centres(2) - centres(1);
  figure; bar(centres, effectifs / numel(X) / pas); hold on;
  abscisses = linspace(min(X), max(X), 200);
  courbes = [];
  for s = sigmas
    courbes = [courbes; my_parzen(abscisses, X, s)];
  end
  plot(abscisses, courbes, 'LineWidth', 2);
  title('Estimation de la densite');
end

function Lh = compute_Lh(itrn, itst, x, h)
  v = zeros(1, numel(itst));
  for k = 1:numel(itst)
    app = x(itrn{k}); val = x(itst{k});
    v(k) = sum(log(my_parzen(val, app, h)));
  end
  Lh = mean(v);
end

function [sigma, L] = select_sigma(X, sigmas)
  moitie = floor(numel(X)/2);
  % indices pairs et impairs
  app = 1:2:2*moitie;
  val = 2:2:2*moitie;
  for k = numel(sigmas):-1:1
    L(k) = compute_Lh({app}, {val}, X, sigmas(k));
  end
  [~, kmax] = max(L);
  sigma = sigmas(kmax);
end

function plot_likelihood(sigmas, L)
  [Lmax, kmax] = max(L);
  figure; plot(sigmas, L, '+-'); hold on;
  plot(sigmas(kmax), Lmax, 'or');
  xlabel('sigma'); ylabel('log-vraisemblance');
end

function p = estimate_prior(label, labels)
  p = mean(labels == label);
end

function classes = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
  post = [pA*my_parzen(x_test, xA, hA)', pC*my_parzen(x_test, xC, hC)'];
  [~, classes] = max(post, [], 2);
  classes = classes';
end

function taux = classification_error(predicted, labels)
  taux = mean(predicted ~= labels);
end

function [sigA, sigC, taux] = parzen_experiment(path)
  donnees = load(path);
  app = donnees.trn; test = donnees.tst;
  imA = app.images(:,:,app.labels == 1);
  imC = app.images(:,:,app.labels == 2);
  xA = compute_measurement_lr_cont(imA);
  xC = compute_measurement_lr_cont(imC);
  sigA = select_sigma(xA, 100:100:1000);
  sigC = select_sigma(xC, 100:100:1000);
  total = numel(xA) + numel(xC);
  classes = classify_bayes_parzen(compute_measurement_lr_cont(test.images), xA, xC, numel(xA)/total, numel(xC)/total, sigA, sigC);
  taux = classification_error(classes, test.labels);
end
