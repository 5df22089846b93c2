"""Most of all_right.py again, with other names, another order and more steps."""

import matplotlib.pyplot as plt
import numpy as np
import scipy.io
from scipy.spatial import distance
from scipy.special import logsumexp


def compute_measurement_lr_cont(pictures):
    per_column = np.sum(pictures.astype(int), axis=0)
    halves = np.array_split(per_column, 2)
    return np.sum(halves[0], 0) - np.sum(halves[1], 0)


def log_estimate(points, train, width):
    points = np.reshape(points, (points.shape[0], -1))
    train = np.reshape(train, (train.shape[0], -1))
    n, dims = train.shape
    variance = width * width
    powers = distance.cdist(points, train, "sqeuclidean") / (-2 * variance)
    result = logsumexp(powers, 1)
    result -= dims / 2 * np.log(variance * np.pi * 2)
    return result - np.log(n)


def my_parzen(points, train, width):
    logs = log_estimate(points, train, width)
    return np.exp(logs)


def plot_estimates(train, widths):
    grid = np.linspace(train.min(), train.max(), 256)
    fig, ax = plt.subplots()
    ax.stairs(*np.histogram(train, bins="auto", density=True), color="grey")
    for k in range(len(widths)):
        ax.plot(grid, my_parzen(grid, train, widths[k]), label=f"sigma {widths[k]}")
    ax.legend()
    return fig


def compute_Lh(fit_folds, test_folds, data, width):
    per_fold = []
    for k in range(len(fit_folds)):
        per_fold.append(np.sum(log_estimate(data[test_folds[k]], data[fit_folds[k]], width)))
    return sum(per_fold) / len(test_folds)


def best_of(train, widths):
    middle = train.shape[0] // 2
    pieces = np.split(train, [middle, 2 * middle])
    quality = np.fromiter((np.sum(log_estimate(pieces[1], pieces[0], w)) for w in widths), float)
    return widths[np.argmax(quality)], quality


def select_sigma(train, widths):
    return best_of(train, widths)
