% Uebung Parzen-Fenster
[sA, sC, fehler] = parzen_experiment('letters.mat');

function [sA, sC, fehler] = parzen_experiment(path)
    daten = load(path, 'trn', 'tst');
    merkmal = compute_measurement_lr_cont(daten.trn.images);
    klassen = {merkmal(daten.trn.labels == 1), merkmal(daten.trn.labels == 2)};
    sA = select_sigma(klassen{1}, 100:100:1e3);
    sC = select_sigma(klassen{2}, 100:100:1e3);
    apriori = cellfun(@length, klassen) / length(merkmal);
    ergebnis = classify_bayes_parzen(compute_measurement_lr_cont(daten.tst.images), ...
        klassen{:}, apriori(1), apriori(2), sA, sC);
    fehler = classification_error(ergebnis, daten.tst.labels);
end

function x = compute_measurement_lr_cont(imgs)
    anzahl = size(imgs, 3);
    haelften = sum(reshape(double(imgs), [], 2, anzahl), 1);
    x = reshape(-diff(haelften, 1, 2), 1, anzahl);
end

function dichte = my_parzen(x, X, sigma)
    dichte = zeros(1, numel(x));
    for i = 1:numel(x)
        u = (x(i) - X) ./ sigma;
        dichte(i) = sum(exp(-u.^2 ./ 2));
    end
    dichte = dichte ./ sqrt(2*pi) ./ sigma ./ numel(X);
end

function plot_estimates(X, sigmas)
    figure('NumberTitle', 'off', 'Name', 'Dichte');
    histogram(X, 15, 'Normalization', 'pdf', 'DisplayName', 'Histogramm');
    hold on
    stellen = linspace(min(X), max(X), 120);
    for i = 1:numel(sigmas)
        kurve = plot(stellen, my_parzen(stellen, X, sigmas(i)));
        set(kurve, 'DisplayName', num2str(sigmas(i)), 'LineWidth', 1.5);
    end
    legend show
end

function Lh = compute_Lh(itrn, itst, x, h)
    logs = [];
    for i = 1:numel(itrn)
        logs = [logs, log(my_parzen(x(itst{i}), x(itrn{i}), h))]; %#ok<AGROW>
    end
    Lh = sum(logs) / numel(itrn);
end

function [sigma, L] = select_sigma(X, sigmas)
    mitte = floor(numel(X) / 2);
    bewerte = @(s) compute_Lh({1:mitte}, {mitte+1:2*mitte}, X, s);
    L = arrayfun(bewerte, sigmas);
    sigma = min(sigmas(L == max(L)));
end

function plot_likelihood(sigmas, L)
    figure('NumberTitle', 'off', 'Name', 'Likelihood');
    beste = L == max(L);
    plot(sigmas, L, '.-', sigmas(beste), L(beste), 'ro');
    xlabel('Fensterbreite');
end

function p = estimate_prior(label, labels)
    p = nnz(labels == label) / numel(labels);
end

function klasse = classify_bayes_parzen(x_test, xA, xC, pA, pC, hA, hC)
    differenz = pC .* my_parzen(x_test, xC, hC) - pA .* my_parzen(x_test, xA, hA);
    klasse = repmat(1, size(x_test));
    klasse(differenz > 0) = 2;
end

function fehler = classification_error(predicted, labels)
    fehler = nnz(predicted ~= labels) / numel(predicted);
end
