% Parzen - hand in
[sigmaA, sigmaC, errorValue] = parzen_experiment('letters.mat');

function prior = estimate_prior(class, classList)
  found = 0;
  n = numel(classList);
  for a = 1:n
    if class == classList(a)
      found = 1 + found;
    end
  end
  prior = found / n;
end

function pdfValues = my_parzen(points, trainData, width)
  pdfValues = [];
  unused = 0;
  for a = 1:numel(points)
    pdfValues(a) = mean(normpdf(trainData, points(a), width));
  end
end

function measured = compute_measurement_lr_cont(pictures)
  n = size(pictures, 3);
  measured = [];
  for a = 1:n
    rightPart = 0;
    leftPart = 0;
    for b = 1:5
      rightPart = rightPart + sum(pictures(:, 5 + b, a));
      leftPart = leftPart + sum(pictures(:, b, a));
    end
    gap = leftPart - rightPart;
    measured(a) = abs(gap);
  end
end

function [width, logLik] = select_sigma(trainData, widthList)
  logLik = [];
  middle = floor(numel(trainData) / 2);
  n = numel(widthList);
  for a = 1:n
    logLik(a) = compute_Lh({1:middle}, {middle + 1:2 * middle}, trainData, widthList(a));
  end
  biggest = max(logLik);
  a = 1;
  while logLik(a) ~= biggest
    a = a + 1;
  end
  width = widthList(a);
end

function logLik = compute_Lh(trainIds, testIds, allData, width)
  logLik = 0;
  for a = 1:numel(trainIds)
    testData = allData(testIds{a});
    trainData = allData(trainIds{a});
    pdfValues = my_parzen(testData, trainData, width);
    for b = 1:numel(pdfValues)
      logLik = log(pdfValues(b)) + logLik;
    end
  end
end

function errorValue = classification_error(myClasses, classList)
  n = numel(myClasses);
  found = 0;
  for a = 1:n
    different = myClasses(a) ~= classList(a);
    found = found + different;
  end
  errorValue = found / n;
end

function myClasses = classify_bayes_parzen(points, dataA, dataC, priorA, priorC, sigmaA, sigmaC)
  myClasses = [];
  for a = 1:numel(points)
    point = points(a);
    pair = [my_parzen(point, dataA, sigmaA) * priorA, my_parzen(point, dataC, sigmaC) * priorC];
    [biggest, class] = max(pair);
    myClasses(a) = class;
  end
end

function plot_likelihood(widthList, logLik)
  biggest = max(logLik);
  plot(widthList, logLik)
  hold on
  for a = 1:numel(widthList)
    if biggest == logLik(a)
      plot(widthList(a), logLik(a), 'ro')
    end
  end
  grid on
end

function plot_estimates(trainData, widthList)
  points = min(trainData):20:max(trainData);
  histogram(trainData, 12, 'Normalization', 'pdf')
  hold on
  for a = 1:numel(widthList)
    width = widthList(a);
    pdfValues = [];
    for b = 1:numel(points)
      pdfValues(b) = my_parzen(points(b), trainData, width);
    end
    plot(points, pdfValues)
  end
  grid on
end

function [sigmaA, sigmaC, errorValue] = parzen_experiment(where)
  letters = load(where);
  classList = letters.trn.labels;
  measured = compute_measurement_lr_cont(letters.trn.images);
  dataA = measured(classList == 1);
  dataC = measured(classList == 2);
  priorA = estimate_prior(1, classList);
  priorC = estimate_prior(2, classList);
  sigmaA = select_sigma(dataA, 100:100:1000);
  sigmaC = select_sigma(dataC, 100:100:1000);
  points = compute_measurement_lr_cont(letters.tst.images);
  myClasses = classify_bayes_parzen(points, dataA, dataC, priorA, priorC, sigmaA, sigmaC);
  errorValue = classification_error(myClasses, letters.tst.labels);
end
