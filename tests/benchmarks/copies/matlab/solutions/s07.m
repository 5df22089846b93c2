% homework 4
[sigA, sigC, chyba] = parzen_experiment('letters.mat');

function [ x ] = compute_measurement_lr_cont( imgs )
    [h, w, N] = size(imgs);
    x = zeros(1, N);
    for n = 1:N
        for r = 1:h
            for c = 1:w
                if (c <= w/2)
                    x(n) = x(n) + double(imgs(r,c,n));
                else
                    x(n) = x(n) - double(imgs(r,c,n));
                end
            end
        end
    end
end

function [ p ] = my_parzen( x, X, sigma )
    N = size(X, 2);
    M = size(x, 2);
    koef = 1 / (sqrt(2*pi) * sigma);
    for m = 1:M
        rozdil = X - x(m);
        suma = sum(koef * exp(-(rozdil.*rozdil) / (2*sigma*sigma)));
        p(m) = (1/N) * suma;
    end
end

function plot_estimates( X, sigmas )
    barvy = 'rgbmck';
    [v, s] = hist(X);
    figure(1);
    bar(s, v / trapz(s, v), 'w');
    hold on;
    osa = min(X):5:max(X);
    for n = 1:size(sigmas, 2)
        y = my_parzen(osa, X, sigmas(n));
        plot(osa, y, barvy(mod(n-1, 6) + 1));
    end
end

function [ Lh ] = compute_Lh( itrn, itst, x, h )
    suma = 0;
    for n = 1:size(itrn, 2)
        trn = x(cell2mat(itrn(n)));
        tst = x(cell2mat(itst(n)));
        for m = 1:length(tst)
            suma = suma + log(my_parzen(tst(m), trn, h));
        end
    end
    Lh = suma / size(itrn, 2);
end

function [ sigma, L ] = select_sigma( X, sigmas )
    pul = floor(size(X, 2) / 2);
    for n = 1:size(sigmas, 2)
        p = my_parzen(X(pul+1:pul+pul), X(1:pul), sigmas(n));
        L(n) = sum(log(p));
    end
    sigma = sigmas(find(L == max(L), 1));
end

function plot_likelihood( sigmas, L )
    figure(2);
    hold on;
    plot(sigmas, L, 'b');
    poz = find(L == max(L), 1);
    plot([sigmas(poz) sigmas(poz)], [min(L) max(L)], 'r');
end

function [ prior ] = estimate_prior( label, labels )
    prior = sum(labels == label) / size(labels, 2);
end

function [ labels ] = classify_bayes_parzen( x_test, xA, xC, pA, pC, hA, hC )
    labels = zeros(size(x_test));
    for n = 1:size(x_test, 2)
        if (pA * my_parzen(x_test(n), xA, hA) >= pC * my_parzen(x_test(n), xC, hC))
            labels(n) = 1;
        else
            labels(n) = 2;
        end
    end
end

function [ err ] = classification_error( predicted, labels )
    err = sum(abs(double(predicted) - double(labels))) / size(labels, 2);
end

function [ hA, hC, err ] = parzen_experiment( path )
    load(path);
    mereni = compute_measurement_lr_cont(trn.images);
    xA = mereni(find(trn.labels == 1));
    xC = mereni(find(trn.labels == 2));
    [hA, LA] = select_sigma(xA, [100:100:1000]);
    [hC, LC] = select_sigma(xC, [100:100:1000]);
    test = compute_measurement_lr_cont(tst.images);
    vysledek = classify_bayes_parzen(test, xA, xC, estimate_prior(1, trn.labels), estimate_prior(2, trn.labels), hA, hC);
    err = classification_error(vysledek, tst.labels);
end
