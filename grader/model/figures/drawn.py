"""What a call drew. Runners only record it: all interpretation is the judge's."""

from __future__ import annotations

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import ArrayLike, NDArray

from grader.model.array import Array

MOST_PANELS, MOST_SHAPES, MOST_DRAWN_NUMBERS, LONGEST_LABEL = 32, 300, 250_000, 80

#: A `rule` is a vertical line across its panel, and an `outline` the edge of an area.
TraceStyle = Literal[
    "line", "steps-pre", "steps-mid", "steps-post", "points", "text", "rule", "outline"
]


class Trace(Struct, tag="trace", frozen=True):
    """Points in the order drawn. NaN breaks a line."""

    style: TraceStyle
    x: Array
    y: Array
    label: str = ""

    def __post_init__(self) -> None:
        _require_columns(self.x, self.y)
        _require_short(self.label)

    @classmethod
    def of(cls, style: TraceStyle, x: ArrayLike, y: ArrayLike, label: str = "") -> Trace:
        return cls(style, Array.of(x), Array.of(y), label)


class Bars(Struct, tag="bars", frozen=True):
    #: The middle of each bar.
    x: Array
    heights: Array
    widths: Array

    def __post_init__(self) -> None:
        _require_columns(self.x, self.heights, self.widths)


class Field(Struct, tag="field", frozen=True):
    """An image or a surface: the values z at (x, y). On a grid, x may be a row and y a column."""

    x: Array
    y: Array
    z: Array
    #: The width and height of the patch that each value colours, around its (x, y).
    cell: tuple[float, float] = (0, 0)

    def __post_init__(self) -> None:
        shapes = self.x.shape, self.y.shape, self.z.shape
        if np.broadcast_shapes(*shapes) != self.z.shape or len(self.z.shape) not in (1, 2):
            raise ValueError("a field needs a place for each value")

    def arrays(self) -> list[NDArray[np.float64]]:
        """x, y and z in the same shape."""
        columns = (array.numbers.astype(float) for array in (self.x, self.y, self.z))
        return list(np.broadcast_arrays(*columns))


class Contour(Struct, frozen=True):
    """The lines at one level, or the edge of the filled band between two.

    NaN separates the lines.
    """

    level: float
    upper_level: float
    x: Array
    y: Array

    def __post_init__(self) -> None:
        _require_columns(self.x, self.y)


class Contours(Struct, tag="contours", frozen=True):
    lines: list[Contour]


Shape = Trace | Bars | Field | Contours


class Panel(Struct, frozen=True):
    shapes: list[Shape]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    #: The limits of a linear axis, if the code set them itself.
    x_view: tuple[float, float] | None = None
    y_view: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        _require_short(self.title, self.x_label, self.y_label)


class Drawn(Struct, tag="drawn", frozen=True):
    """The panels of all the figures that a call made."""

    panels: list[Panel]

    def __post_init__(self) -> None:
        parts: list[Shape | Contour] = [shape for panel in self.panels for shape in panel.shapes]
        parts += [line for part in parts if isinstance(part, Contours) for line in part.lines]
        numbers = sum(f.size for part in parts for f in astuple(part) if isinstance(f, Array))
        if (
            len(self.panels) > MOST_PANELS
            or len(parts) > MOST_SHAPES
            or numbers > MOST_DRAWN_NUMBERS
        ):
            raise ValueError("a figure that holds too much")


def _require_columns(*arrays: Array) -> None:
    if any((array.shape, array.dtype) != ((arrays[0].size,), "float64") for array in arrays):
        raise ValueError("coordinates are vectors of real numbers, of one length")


def _require_short(*labels: str) -> None:
    if max(map(len, labels)) > LONGEST_LABEL:
        raise ValueError("a label is too long")
