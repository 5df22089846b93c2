"""Only the estimate is written, with the same mistake as in variance_for_sigma.py."""

import numpy as np
from scipy.stats import norm


def my_parzen(x, X, sigma):
    return np.array([norm(point, sigma * sigma).pdf(X).mean() for point in x])
