"""Whether bars or steps are a histogram of the given samples, whatever their bins."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grader.model.figures.drawn import Bars, Shape, Trace
from grader.model.figures.required import Histogram
from grader.model.figures.shapes import Finding, Floats, Placed, best, vertices, visible
from grader.model.values import Array

#: How far the total area or height may be from the right one, as a share of it.
TOLERANCE = 5e-3
#: A sample this near to an edge, as a share of the samples' range, may count on either side.
EDGE = 1e-5


class _Bins(NamedTuple):
    left: Floats
    right: Floats
    heights: Floats


def check_histogram(wanted: Histogram, shapes: list[Placed]) -> Finding:
    """Find the shape that is the wanted histogram, or comes nearest to it."""
    samples = np.sort(wanted.samples.numbers)
    return best(
        _check_bins(bins, wanted, samples)._replace(nearest=placed)
        for placed in shapes
        for bins in _readings(placed.shape)
    )


def example_histogram(wanted: Histogram) -> Bars:
    counts, edges = np.histogram(wanted.samples.numbers, 10)
    widths = np.diff(edges)
    divisor = {"density": counts.sum() * widths, "shares": counts.sum(), "counts": 1}
    heights = counts / divisor[wanted.heights]
    return Bars(Array.of(edges[:-1] + widths / 2), Array.of(heights), Array.of(widths))


def _check_bins(bins: _Bins, wanted: Histogram, samples: Floats) -> Finding:
    widths = bins.right - bins.left
    masses = bins.heights * widths if wanted.heights == "density" else bins.heights
    total, due = masses.sum(), len(samples) if wanted.heights == "counts" else 1
    spread = samples[-1] - samples[0]
    if widths.max() > spread * 0.501 > 0:
        return Finding("needs more bins", miss=3)
    if not _holds_samples(bins, masses / total * len(samples), samples, EDGE * (spread or 1)):
        return Finding("does not show how all the samples fall into its bins", miss=2)
    if abs(total / due - 1) > TOLERANCE:
        what = "an area of" if wanted.heights == "density" else "heights that add up to"
        return Finding(f"has {what} {total:.4g}, not {due}", miss=1)
    return Finding()


def _holds_samples(bins: _Bins, counts: Floats, samples: Floats, edge: float) -> bool:
    """Whether these counts are whole, and are how the sorted samples fall into the bins."""
    whole = counts.round()
    if not np.abs(counts - whole).max() < 0.05 or whole.min() < 0:
        return False
    through = whole.cumsum()
    below, edges = np.concatenate([through - whole, through]), np.concatenate(bins[:2])
    fewest, most = samples.searchsorted(edges - edge), samples.searchsorted(edges + edge)
    return bool(((fewest <= below) & (below <= most)).all())


def _readings(shape: Shape) -> Iterator[_Bins]:
    """The bins that a shape may stand for, the likeliest first."""
    if isinstance(shape, Bars):
        yield from _bins_of_bars(shape.x.numbers, shape.heights.numbers, shape.widths.numbers)
    elif isinstance(shape, Trace) and shape.style not in ("points", "text", "rule"):
        yield from _bins_of_outline(*visible(*vertices(shape)))
        if shape.style.startswith("steps"):
            yield from _bins_of_bars(shape.x.numbers, shape.y.numbers, np.zeros(shape.x.size))


def _bins_of_bars(x: Floats, heights: Floats, widths: Floats) -> Iterator[_Bins]:
    """The bins that bars may stand for. A bar may be drawn at its bin's middle or edge."""
    order = x.argsort()
    x, heights, half = visible(x[order], heights[order], np.abs(widths[order]) / 2)
    if len(x) < 2:
        return
    # A bar's width is a matter of taste: its bin reaches to the next bar.
    step = np.diff(x).min()
    for left in (x - step / 2, x - half, x + half - step, x, x - step):
        yield _Bins(left, left + step, heights)
    if np.abs((x + half)[:-1] - (x - half)[1:]).max() <= step * 1e-3:
        yield _Bins(x - half, x + half, heights)


def _bins_of_outline(x: Floats, y: Floats) -> Iterator[_Bins]:
    """The bins under a line, if it runs only across and up or down, like a histogram's outline."""
    across, up = np.diff(x) != 0, np.diff(y) != 0
    tops = np.flatnonzero(across & (y[1:] != 0))
    if len(tops) and up.any() and not (across & up).any():
        tops = tops[x[tops].argsort()]
        yield _Bins(np.minimum(x[tops], x[tops + 1]), np.maximum(x[tops], x[tops + 1]), y[tops])
