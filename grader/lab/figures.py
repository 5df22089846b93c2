"""What a figure must show. The reference of a `Drawing` task returns a list of these.

Each `name` starts a sentence to the student, as in "The histogram is missing."
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grader.model.figures.required import Curve, Heights, Histogram, Series, Span, Spot, Surface
from grader.model.values import Array

Function = Callable[[NDArray[np.float64]], ArrayLike]

CURVE_ENTRIES, SURFACE_ENTRIES = 513, 41


def histogram(
    samples: ArrayLike, *, heights: Heights = "density", name: str = "the histogram"
) -> Histogram:
    """A histogram of these samples, with any bins. A density has the area 1."""
    return Histogram(name, Array.of(np.ravel(samples)), heights)


def curve(
    function: Function, over: ArrayLike, *, name: str = "the curve", labelled: float | None = None
) -> Curve:
    """The graph of a function of a vector, from the least to the greatest number in `over`."""
    x = _span(over, CURVE_ENTRIES)
    return Curve(name, x, _table(function(x.points()), (x.count,)), labelled and float(labelled))


def series(x: ArrayLike, y: ArrayLike, *, name: str = "the graph") -> Series:
    """A line, markers or bars through all of these points."""
    return Series(name, Array.of(np.ravel(x)), Array.of(np.reshape(y, np.size(x))))


def mark(x: float, y: float, *, name: str = "the mark") -> Spot:
    """One point, singled out by a marker, a vertical line or an annotation."""
    return Spot(name, float(x), float(y))


def surface(function: Function, over: ArrayLike, *, name: str = "the surface") -> Surface:
    """A function of the rows (x, y) of a matrix, over the box around the rows of `over`."""
    x, y = (_span(column, SURFACE_ENTRIES) for column in np.transpose(over))
    points = np.stack(np.meshgrid(x.points(), y.points()), axis=-1).reshape(-1, 2)
    return Surface(name, x, y, _table(function(points), (y.count, x.count)))


def _span(over: ArrayLike, count: int) -> Span:
    """The range of these numbers, to be tabled at `count` points."""
    numbers = np.asarray(over, float)
    if not numbers.min() < numbers.max():
        raise ValueError("`over` needs two different numbers for each axis")
    return Span(float(numbers.min()), float(numbers.max()), count)


def _table(values: ArrayLike, shape: tuple[int, ...]) -> Array:
    table = Array.of(np.reshape(values, shape))
    if not np.isfinite(table.numbers).all():
        raise ValueError("the function must be finite over its range, and a little beyond")
    return table
