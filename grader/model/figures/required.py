"""What a figure must show. Labs make these with grader.lab.figures."""

from __future__ import annotations

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.model.array import Array

Heights = Literal["density", "counts", "shares"]


class Span(Struct, frozen=True):
    """The range that must be drawn on one axis.

    The right values are tabled at `count` points, which reach a quarter of the range further on
    each side.
    """

    low: float
    high: float
    count: int

    def points(self) -> NDArray[np.float64]:
        """The places at which the right values are tabled."""
        return self.low + np.linspace(-0.25, 1.25, self.count) * (self.high - self.low)

    def index(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The position of each x among the tabled points, as a fraction between two indices."""
        return ((x - self.low) / (self.high - self.low) + 0.25) * ((self.count - 1) / 1.5)


class Histogram(Struct, tag="histogram", frozen=True):
    name: str
    samples: Array
    heights: Heights


class Curve(Struct, tag="curve", frozen=True):
    name: str
    x: Span
    values: Array
    #: The number that tells it from the figure's other curves, such as its width.
    labelled: float | None = None


class Series(Struct, tag="series", frozen=True):
    name: str
    x: Array
    y: Array


class Spot(Struct, tag="spot", frozen=True):
    name: str
    x: float
    y: float


class Surface(Struct, tag="surface", frozen=True):
    name: str
    x: Span
    y: Span
    #: A row for each y.
    values: Array


Requirement = Histogram | Curve | Series | Spot | Surface


class Requirements(Struct, tag="requirements", frozen=True):
    """The expected value of a task that draws."""

    items: list[Requirement]
