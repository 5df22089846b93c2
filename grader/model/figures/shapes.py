"""What the checks of all requirements share."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.model.figures.drawn import Shape, Trace
from grader.model.figures.required import Span

Floats = NDArray[np.float64]

#: Numbers beyond this count as not drawn, like NaN, so that no sum or difference overflows.
LARGEST = 1e100


class Placed(NamedTuple):
    """A shape, with the index of its panel."""

    panel: int
    shape: Shape


class Finding(NamedTuple):
    """The result of checking one requirement."""

    #: Completes a sentence that starts with the requirement's name. Empty if it is met.
    problem: str = ""
    #: The shape that meets the requirement, or comes nearest.
    nearest: Placed | None = None
    #: How far the shape is from the requirement, to rank the attempts at it. 0 is right.
    miss: float = 0


MISSING = Finding("is missing", miss=math.inf)


def best(findings: Iterable[Finding]) -> Finding:
    """The first finding without a problem, or else the one that misses by least."""
    nearest = MISSING
    for finding in findings:
        if not finding.problem:
            return finding
        if nearest is MISSING or finding.miss < nearest.miss:
            nearest = finding
    return nearest


def visible(*columns: Floats) -> list[Floats]:
    """The columns without the entries at which any of them is huge, infinite or NaN."""
    keep = np.logical_and.reduce([np.abs(column) < LARGEST for column in columns])
    return [column[keep] for column in columns]


def vertices(trace: Trace) -> tuple[Floats, Floats]:
    """The corners of a trace as it appears, with its steps spelled out."""
    x, y = trace.x.numbers, trace.y.numbers
    if trace.style == "steps-pre":
        return x.repeat(2)[:-1], y.repeat(2)[1:]
    if trace.style == "steps-post":
        return x.repeat(2)[1:], y.repeat(2)[:-1]
    if trace.style == "steps-mid":
        return np.concatenate([x[:1], (x[1:] / 2 + x[:-1] / 2).repeat(2), x[-1:]]), y.repeat(2)
    return x, y


def covers(positions: Floats, span: Span, step: float) -> bool:
    """Whether the positions reach both ends of the span.

    They may stop one step short, as a range that leaves out its end does.
    """
    slack = 1.01 * min(step, (span.high - span.low) / 8)
    return bool(positions.min() <= span.low + slack and positions.max() >= span.high - slack)


def times_too_high(drawn: Floats, right: Floats, tolerance: float) -> float | None:
    """The constant factor by which the drawn values differ from the right ones, if there is one."""
    factor = float(drawn @ right / (right @ right))
    fits = np.abs(drawn - factor * right).max() <= tolerance * np.abs(drawn).max()
    return factor if fits and factor else None
