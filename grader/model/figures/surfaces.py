"""Whether an image, a surface or contours show a function of two variables."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.model.figures.drawn import Contours, Field
from grader.model.figures.required import Surface
from grader.model.figures.shapes import (
    Finding,
    Floats,
    Placed,
    best,
    covers,
    times_too_high,
    visible,
)
from grader.model.values import Array

#: The error allowed, as a share of the function's largest value. It allows for the coarse table.
TOLERANCE = 0.02
#: Contours are interpolated on the student's grid, which may be coarse.
TYPICAL_CONTOUR_ERROR, WORST_CONTOUR_ERROR = 0.04, 0.15
FEWEST_VALUES = 25
#: Where in its cell a value may have been computed: in the middle, on an edge or at a corner.
_IN_CELL = np.array([(u, v) for u in (-0.6, 0, 0.6) for v in (-0.6, 0, 0.6)]).T[..., None]


def check_surface(wanted: Surface, shapes: list[Placed]) -> Finding:
    """Find the shape that shows the wanted surface, or comes nearest to it."""

    def findings() -> Iterator[Finding]:
        for placed in shapes:
            if isinstance(placed.shape, Field):
                yield _check_field(wanted, placed.shape)._replace(nearest=placed)
            elif isinstance(placed.shape, Contours):
                yield _check_contours(wanted, placed.shape)._replace(nearest=placed)

    return best(findings())


def example_surface(wanted: Surface) -> Field:
    return Field(Array.of([wanted.x.points()]), Array.of(wanted.y.points()[:, None]), wanted.values)


def _check_field(wanted: Surface, field: Field) -> Finding:
    grid_x, grid_y, grid_z = field.arrays()
    x, y, z = visible(grid_x.ravel(), grid_y.ravel(), grid_z.ravel())
    if len(z) < FEWEST_VALUES:
        return Finding("has too few values for its shape", miss=3)
    for name, places, span in (("first", x, wanted.x), ("second", y, wanted.y)):
        if not covers(places, span, 1.5 * np.diff(np.sort(places)).max()):
            reach = f"{places.min():.5g} to {places.max():.5g}"
            due = f"{span.low:.5g} to {span.high:.5g}"
            return Finding(f"covers {reach} on its {name} axis, not {due}", miss=2)
    around = _look_up(wanted, x + _IN_CELL[0] * field.cell[0], y + _IN_CELL[1] * field.cell[1])
    low, high, right = around.min(axis=0), around.max(axis=0), around[4]
    tabled = ~np.isnan(low)
    if tabled.sum() < FEWEST_VALUES:
        return Finding("has too few values near the samples for its shape", miss=3)
    allowed = TOLERANCE * np.abs(wanted.values.numbers).max()

    def errors(values: Floats) -> Floats:
        return np.where(tabled, np.maximum(low - values, values - high), 0)

    if errors(z).max() <= allowed:
        return Finding()
    if grid_z.ndim == 2 and grid_z.size == len(z):
        for how, turned in (("upside down", grid_z[::-1]), ("transposed", grid_z.T)):
            if errors(turned.ravel()).max() <= allowed:
                return Finding(f"is {how}: its values do not lie where its axes say", miss=1)
    if factor := times_too_high(z[tabled], right[tabled], 3 * TOLERANCE):
        return Finding(f"has the right shape, but about {factor:.2g} times the height", miss=1)
    at = errors(z).argmax()
    return Finding(f"is {z[at]:.3g} at ({x[at]:.4g}, {y[at]:.4g}), not {right[at]:.3g}", miss=1)


def _check_contours(wanted: Surface, contours: Contours) -> Finding:
    parts = [
        np.broadcast_arrays(line.x.numbers, line.y.numbers, line.level, line.upper_level)
        for line in contours.lines
    ]
    x, y, lower, upper = visible(*np.hstack([np.empty((4, 0)), *parts]))
    right = _look_up(wanted, x, y)
    tabled = ~np.isnan(right)
    if tabled.sum() < FEWEST_VALUES or len(np.unique(lower)) < 2:
        return Finding("has too few contours for its shape", miss=3)
    if (
        np.ptp(x) < (wanted.x.high - wanted.x.low) / 2
        or np.ptp(y) < (wanted.y.high - wanted.y.low) / 2
    ):
        return Finding("covers too little of its range", miss=2)
    errors = np.minimum(np.abs(right - lower), np.abs(right - upper))
    # A filled band also runs along the border, through every value between its two levels.
    on_border = _is_extreme(x) | _is_extreme(y)
    errors[on_border & (lower <= right) & (right <= upper) | ~tabled] = 0
    errors /= np.abs(wanted.values.numbers).max()
    inner = errors[tabled & ~on_border]
    if len(inner) and inner.mean() <= TYPICAL_CONTOUR_ERROR and errors.max() <= WORST_CONTOUR_ERROR:
        return Finding()
    at = errors.argmax()
    place = f"({x[at]:.4g}, {y[at]:.4g})"
    return Finding(f"has a contour of {lower[at]:.3g} at {place}, not of {right[at]:.3g}", miss=1)


def _is_extreme(places: Floats) -> NDArray[np.bool_]:
    """Which places lie at either end of their range, and so on the border of the plot."""
    return np.asarray(np.abs(places - places.min() - np.ptp(places) / 2) >= np.ptp(places) * 0.4999)


def _look_up(wanted: Surface, x: Floats, y: Floats) -> Floats:
    """The right values at these points, by bilinear interpolation, and NaN beyond the table.

    It is done by hand because SciPy's interpolators take too long to import.
    """
    table, u, v = wanted.values.numbers, wanted.x.index(x), wanted.y.index(y)
    inside = (u >= 0) & (u < wanted.x.count - 1) & (v >= 0) & (v < wanted.y.count - 1)
    column, row = np.where(inside, u, 0).astype(int), np.where(inside, v, 0).astype(int)
    u, v = u - column, v - row
    near = table[row, column] * (1 - u) + table[row, column + 1] * u
    far = table[row + 1, column] * (1 - u) + table[row + 1, column + 1] * u
    return np.where(inside, near * (1 - v) + far * v, np.nan)
