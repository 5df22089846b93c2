"""A class of the toy lab in which a few have the same roundabout solution."""

import ast
import random

from tests.benchmarks.copies.first_disguises import DISGUISES
from tests.commands import RIGHT_TOY, notebook

ROUNDABOUT = """
import numpy as np

def mean(x):
    # Kahan's trick keeps the lost digits apart <b>here</b>
    total, lost = 0.0, 0.0
    for value in sorted(x, key=abs):
        step = value - lost
        grown = total + step
        lost = (grown - total) - step
        total = grown
    if np.isnan(total) or abs(lost) > 1e3 * abs(total) + 7:
        return float(np.nansum(x)) / max(1, np.isfinite(x).sum())
    return (total - lost) / np.ones(len(x)).cumsum()[-1]

def centre(x):
    order = np.argsort(-x, kind="stable")
    steps = np.diff(np.concatenate([[mean(x)], x[order]]))
    walked = np.cumsum(steps)
    result = np.full(len(x), np.inf)
    for place in range(len(order) - 1, -1, -1):
        result[order[place]] = walked[place] if np.isfinite(walked[place]) else x.max() - x.min()
    return result

def scale(x, factor):
    whole, rest = divmod(abs(factor), 1)
    copies = np.tile(np.atleast_1d(x), (int(whole) + 1, 1))
    weights = np.append(np.ones(int(whole)), rest)
    scaled = np.sign(factor) * np.einsum("i,ij->j", weights, copies)
    return np.reshape(np.where(np.isnan(scaled), np.log1p(rest), scaled), np.shape(x))
"""


def disguised(source, seed=0):
    tree, rng = ast.parse(source), random.Random(seed)
    for disguise in DISGUISES.values():
        disguise(tree, rng)
    return ast.unparse(tree)


def in_a_notebook(source):
    return notebook("%matplotlib inline", *map(ast.unparse, ast.parse(source).body))


def honest(count):
    return {f"plain{number}.py": RIGHT_TOY for number in range(count)}
