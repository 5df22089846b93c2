"""Two ways in which right data makes a wrong figure: it is out of view, or it is mislabelled."""

import re
from collections.abc import Iterator

import numpy as np

from grader.model.figures.drawn import Bars, Contours, Drawn, Field, Panel, Trace
from grader.model.figures.required import Curve
from grader.model.figures.shapes import Floats, Placed, visible

#: A panel must keep this share of its points in view, and they must span this share of each axis.
LEAST_IN_VIEW, LEAST_OF_THE_VIEW = 0.1, 0.01
_NUMBER = re.compile(r"(?<![\w.^])\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def is_hidden(panel: Panel) -> bool:
    """Whether the limits that the code set for a panel's axes hide what it draws."""
    if not (panel.x_view or panel.y_view):
        return False
    x, y = visible(*np.hstack([np.empty((2, 0)), *_points(panel)]))
    in_view = np.ones(len(x), bool)
    for numbers, view in ((x, panel.x_view), (y, panel.y_view)):
        if view and len(numbers):
            low, high = sorted(view)
            in_view &= (low <= numbers) & (numbers <= high)
            if 0 < np.ptp(numbers) < LEAST_OF_THE_VIEW * (high - low):
                return True
    return bool(in_view.sum() < LEAST_IN_VIEW * len(x))


def mislabelled(drawn: Drawn, curves: list[tuple[Curve, Placed]]) -> Iterator[tuple[Curve, float]]:
    """Yield each curve that has another curve's number as its label, with that number.

    A panel's title counts as a label if the curve is alone in the panel.
    """
    numbers = {curve.labelled for curve, _ in curves if curve.labelled is not None}
    titles = [panel.title for panel in drawn.panels]
    for curve, (panel, shape) in curves:
        is_alone = sum(other.panel == panel for _, other in curves) == 1
        title = titles[panel] if is_alone and titles.count(titles[panel]) == 1 else ""
        for text in (getattr(shape, "label", ""), title):
            named = numbers.intersection(map(float, _NUMBER.findall(text)))
            if named and curve.labelled in numbers - named:
                yield curve, min(named)
                break


def _points(panel: Panel) -> Iterator[Floats]:
    for shape in panel.shapes:
        match shape:
            case Trace(style, x, y) if style not in ("rule", "text"):
                yield np.array([x.numbers, y.numbers])
            case Bars(x, heights):
                yield np.array([x.numbers, heights.numbers])
            case Field():
                yield np.array([array.ravel() for array in shape.arrays()[:2]])
            case Contours(lines):
                yield from (np.array([line.x.numbers, line.y.numbers]) for line in lines)
