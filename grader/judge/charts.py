"""A figure boiled down to the little that a page needs to redraw it."""

from typing import NamedTuple

import numpy as np

from grader.model.figures.drawn import Bars, Contours, Field, Panel, Shape, Trace
from grader.model.figures.meeting import unmet
from grader.model.figures.required import Curve
from grader.model.figures.shapes import LARGEST, Floats, vertices, visible
from grader.model.plans import Sweep
from grader.model.results import CHART_SIZE, SHADES, Chart, Stroke, StrokeStyle
from grader.model.values import Drawn, Requirements, Value, as_numbers

MOST_CHARTS = 6
MOST_STROKES = 24
MOST_POINTS = 400
MOST_CELLS = 48


class _Path(NamedTuple):
    style: StrokeStyle
    x: Floats
    y: Floats
    label: str = ""


def charts_of_figure(drawn: Drawn, wanted: Requirements, passed: bool) -> list[Chart]:
    """The student's panels, each with the right curve where its own is wrong."""
    right: list[list[_Path]] = [[] for _ in drawn.panels]
    for curve, finding in [] if passed else unmet(drawn, wanted):
        if isinstance(curve, Curve) and finding.nearest:
            x = curve.x.points()
            due = (x >= curve.x.low) & (x <= curve.x.high)
            path = _Path("right", x[due], curve.values.numbers[due], f"right: {curve.name}")
            right[finding.nearest.panel].append(path)
    return list(map(_chart, drawn.panels[:MOST_CHARTS], right))


def chart_of_sweep(sweep: Sweep, value: Value, parameter: str) -> list[Chart]:
    """The student's function over the right one, if it gave a number for each point."""
    x, y = sweep.x.numbers, as_numbers(value)
    if y is None or y.shape != x.shape:
        return []
    panel = Panel([Trace.of("line", x, y, "yours")], x_label=parameter)
    return [_chart(panel, [_Path("right", x, sweep.y.numbers, "right")])]


@np.errstate(all="ignore")
def _chart(panel: Panel, right: list[_Path]) -> Chart:
    paths = right + [path for shape in panel.shapes for path in _paths(shape)][:MOST_STROKES]
    fields = [shape.arrays() for shape in panel.shapes if isinstance(shape, Field)]
    field = visible(*(array.ravel() for array in fields[0])) if fields else [np.empty(0)] * 3
    margin = 0 if fields else 0.04
    x_range = _range([field[0], *(path.x for path in paths)], margin)
    y_range = _range([field[1], *(path.y for path in paths if path.style != "rule")], margin)
    strokes = [
        Stroke(path.style, _packed(_scaled(path.x, x_range), _scaled(path.y, y_range)), path.label)
        for path in paths
    ]
    chart = Chart(panel.title, panel.x_label, panel.y_label, x_range, y_range, strokes)
    if len(field[2]):
        _shade(chart, *field)
    return chart


def _paths(shape: Shape) -> list[_Path]:
    if isinstance(shape, Bars):
        kept = _thinned(shape.x.size)
        x, half = shape.x.numbers[kept], shape.widths.numbers[kept] / 2
        corners = x[:, None] + half[:, None] * [-1, -1, 1, 1]
        heights = shape.heights.numbers[kept, None] * [0, 1, 1, 0]
        return [_Path("area", corners.ravel(), heights.ravel())]
    if isinstance(shape, Contours):
        lines = shape.lines[:: len(shape.lines) // 16 + 1]
        return [_Path("contour", *_thinned_line(c.x.numbers, c.y.numbers)) for c in lines]
    if isinstance(shape, Field):
        return []
    styles: dict[str, StrokeStyle] = {
        "points": "points",
        "text": "points",
        "rule": "rule",
        "outline": "area",
    }
    return [_Path(styles.get(shape.style, "line"), *_thinned_line(*vertices(shape)), shape.label)]


def _thinned(count: int) -> slice:
    return slice(None, None, count // MOST_POINTS + 1)


def _thinned_line(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep fewer of a line's points, but keep its last one and the NaNs that mark its gaps."""
    kept = np.isnan(x)
    kept[_thinned(len(x))] = kept[-1:] = True
    return x[kept][: 2 * MOST_POINTS], y[kept][: 2 * MOST_POINTS]


def _range(columns: list[Floats], margin: float) -> tuple[float, float]:
    [numbers] = visible(np.concatenate(columns))
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 1.0)
    if high - low <= max(1e-9 * abs(high), 1 / LARGEST):
        low, high = low - (abs(low) / 10 + 1), high + (abs(high) / 10 + 1)
    return low - margin * (high - low) * bool(low), high + margin * (high - low)


def _scaled(numbers: Floats, limits: tuple[float, float]) -> Floats:
    shares = ((numbers - limits[0]) / (limits[1] - limits[0])).clip(0, 1)
    return np.where(np.abs(numbers) < LARGEST, shares, np.nan)


def _packed(x: Floats, y: Floats) -> bytes:
    points = np.column_stack([x, y]) * CHART_SIZE + 0.5
    points[np.isnan(x + y)] = -1
    return points.astype("<i2").tobytes()


def _shade(chart: Chart, x: Floats, y: Floats, z: Floats) -> None:
    """Average the values over cells that are no finer than the student's own grid."""

    def cells(places: Floats, limits: tuple[float, float]) -> tuple[int, Floats]:
        share = _scaled(places, limits)
        steps = int(min(MOST_CELLS - 1, 1.001 / np.diff(np.sort(share)).max(initial=1e-9)))
        return steps + 1, (share * steps).round()

    (columns, column), (rows, row) = cells(x, chart.x_range), cells(y, chart.y_range)
    cell = (row * columns + column).astype(int)
    means = np.bincount(cell, z, rows * columns) / np.bincount(cell, None, rows * columns)
    chart.z_range, chart.columns = _range([z], 0), columns
    shades = np.nan_to_num(_scaled(means, chart.z_range)) * SHADES
    chart.shades = shades.clip(0, SHADES - 1).astype(np.uint8).tobytes()
