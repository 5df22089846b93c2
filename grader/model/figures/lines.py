"""Whether a figure has the curve of a function, a series through points, or a marked point."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.model.figures.drawn import Bars, Shape, Trace
from grader.model.figures.required import Curve, Series, Spot
from grader.model.figures.shapes import (
    MISSING,
    Finding,
    Floats,
    Placed,
    best,
    covers,
    times_too_high,
    visible,
)

#: How far a curve may be from its table, as a share of its largest value.
CURVE_TOLERANCE = 2e-3
#: How far a point may be from its place, as a share of its coordinate. Single precision fits.
POINT_TOLERANCE = 1e-5
FEWEST_POINTS = 10


def check_curve(wanted: Curve, shapes: list[Placed]) -> Finding:
    """Find the shape that is the wanted curve, or comes nearest to it."""
    return best(
        _check_curve(wanted, x, y)._replace(nearest=placed)
        for placed in shapes
        for x, y in _graphs(placed.shape)
    )


def _graphs(shape: Shape) -> Iterator[list[Floats]]:
    """Yield the shape's x and y, if it can be read as the graph of a function."""
    if not isinstance(shape, Trace) or shape.style in ("text", "rule"):
        return
    x, y = visible(shape.x.numbers, shape.y.numbers)
    if len(x) < 3:
        return
    if shape.style == "outline":
        # It has slopes, so it is a filled area and not a histogram. Its top is the graph.
        if (np.diff(x) * np.diff(y)).any():
            order = np.lexsort((-y, x))
            places, tops = np.unique(x[order], return_index=True)
            yield [places, y[order][tops]]
    elif shape.style != "points" or np.ptp(y):  # Points in a row only show the samples.
        yield [x, y] if shape.style != "points" else [np.sort(x), y[x.argsort()]]


def _check_curve(wanted: Curve, x: Floats, y: Floats) -> Finding:
    span, table = wanted.x, wanted.values.numbers
    steps = np.diff(x)
    inside = np.count_nonzero((x >= span.low) & (x <= span.high))
    if not inside or not covers(x, span, np.abs(steps).max(initial=0)):
        reach = f"{x.min():.5g} to {x.max():.5g}"
        return Finding(f"runs from {reach}, not from {span.low:.5g} to {span.high:.5g}", miss=3)
    if inside < FEWEST_POINTS:
        return Finding(f"has only {inside} points in its range, too few for its shape", miss=3)
    if steps.min() < 0 < steps.max():
        return Finding("runs back and forth, because its x values are not in order", miss=2)
    at = span.index(x)
    tabled = (at >= 0) & (at <= span.count - 1)
    x, y, at = x[tabled], y[tabled], at[tabled]
    # Anything between the neighbouring entries is right, so a function may jump.
    around = table.take(np.add.outer([-0.05, 0.05, 0.95, 1.05], at).astype(int), mode="clip")
    errors = np.maximum(around.min(axis=0) - y, y - around.max(axis=0))
    peak = np.abs(table).max() or 1
    if errors.max() <= CURVE_TOLERANCE * peak:
        return Finding()
    right, worst = np.interp(at, np.arange(span.count), table), errors.argmax()
    # The miss compares shapes alone, so a curve of the wrong height still pairs with its
    # requirement.
    miss = 1 - float(np.nan_to_num(y @ right / np.linalg.norm(y) / np.linalg.norm(right)))
    if factor := times_too_high(y, right, CURVE_TOLERANCE):
        return Finding(f"has the right shape, but {factor:.4g} times the right height", miss=miss)
    return Finding(f"is {y[worst]:.4g} at {x[worst]:.5g}, not {right[worst]:.4g}", miss=miss)


def check_series(wanted: Series, shapes: list[Placed]) -> Finding:
    """Find a panel that has all of the wanted points, or comes nearest to that."""
    # All of a panel counts together, as a loop may draw the points one by one.
    panels = defaultdict(list)
    for panel, shape in shapes:
        if isinstance(shape, Bars):
            panels[panel].append([shape.x.numbers, shape.heights.numbers])
        elif isinstance(shape, Trace) and shape.style not in ("text", "rule"):
            panels[panel].append([shape.x.numbers, shape.y.numbers])
    return best(_check_series(wanted, *np.hstack(parts)) for parts in panels.values())


def _check_series(wanted: Series, x: Floats, y: Floats) -> Finding:
    xs, ys = visible(wanted.x.numbers, wanted.y.numbers)
    missed = [p for p in zip(xs, ys, strict=True) if not (_is_at(x, p[0]) & _is_at(y, p[1])).any()]
    if not missed:
        return Finding()
    return Finding("does not pass through ({:.5g}, {:.5g})".format(*missed[0]), miss=len(missed))


def check_spot(wanted: Spot, shapes: list[Placed]) -> Finding:
    """Check that the spot stands out, by having more marks of one style than any other place."""
    marks: dict[tuple[int, str], Counter[float | None]] = defaultdict(Counter)
    elsewhere = MISSING
    for panel, shape in shapes:
        if not isinstance(shape, Trace):
            continue
        x, y = visible(shape.x.numbers, shape.y.numbers)
        if not len(x) or np.ptp(x) or (shape.style == "line" and len(x) == 1):
            continue
        sort = shape.style if np.ptp(y) == 0 else "rule"
        hit = _is_at(x[:1], wanted.x)[0] and (sort != "points" or _is_at(y[:1], wanted.y)[0])
        marks[panel, sort][None if hit else x[0]] += 1
        if not hit and sort != "text":
            place = f"({x[0]:.5g}, {y[0]:.5g})" if sort == "points" else f"{x[0]:.5g}"
            elsewhere = Finding(f"is at {place}, not at ({wanted.x:.5g}, {wanted.y:.5g})")
    hits = [(counts.pop(None, 0), max(counts.values(), default=0)) for counts in marks.values()]
    if any(ours > rivals for ours, rivals in hits):
        return Finding()
    if any(ours for ours, _ in hits):
        return Finding("does not stand out, as other places are marked in the same way")
    return elsewhere


def _is_at(numbers: Floats, place: float) -> NDArray[np.bool_]:
    return np.abs(numbers - place) <= POINT_TOLERANCE * abs(place) + 1e-12
