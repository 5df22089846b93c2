"""Reading what a call drew from Matplotlib's artists. Nothing is rendered or interpreted."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.model.figures.drawn import (
    LONGEST_LABEL,
    Bars,
    Contour,
    Contours,
    Field,
    Panel,
    Shape,
    Trace,
    TraceStyle,
)
from grader.model.values import Array, Drawn

Floats = NDArray[np.float64]

#: Finer data is thinned out evenly, which changes no verdict.
MOST_POINTS, MOST_ROWS = 5_000, 48


class Recorder:
    """Notes which Axes a call draws on, so that its figures can be read afterwards."""

    def __init__(self) -> None:
        #: Each Axes made, cleared or drawn on during the call. None while no figure is wanted.
        self._axes: dict[Any, None] | None = None
        self._wiped: list[Panel] = []

    def attach(self, matplotlib_axes: ModuleType) -> None:
        """Patch Matplotlib to report each Axes that is cleared or drawn on.

        A new Axes is cleared too, which is how it is noticed. What an Axes holds is saved before it
        is cleared.
        """
        base = matplotlib_axes._base._AxesBase
        clear, adopt = base.clear, base._set_artist_props

        @functools.wraps(clear)
        def noted_clear(axes: Any) -> None:
            if self._axes is not None:
                if axes in self._axes:
                    self._wiped += _panels(axes)
                self._axes[axes] = None
            clear(axes)

        def noted_adopt(axes: Any, artist: Any) -> None:
            """Start recording an Axes from before the call, and drop what was already on it."""
            is_built = hasattr(axes, "containers")
            if self._axes is not None and axes not in self._axes and is_built:
                self._axes[axes] = None
                axes._children[:] = [child for child in axes._children if child is artist]
                axes.containers.clear()
            adopt(axes, artist)

        base.clear, base._set_artist_props = noted_clear, noted_adopt

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._axes, self._wiped = {}, []
        try:
            yield
        finally:
            self._axes = None

    def drawn(self) -> Drawn:
        return Drawn(self._wiped + [panel for axes in self._axes or () for panel in _panels(axes)])


def _panels(axes: Any) -> list[Panel]:
    if hasattr(axes, "_colorbar") or not axes._children or not axes.get_visible():
        return []
    shapes = list(_bars(axes))
    for artist in axes._children:
        if artist.get_visible():
            shapes += _shapes(artist, axes)
    texts = axes.get_title() or axes.figure.get_suptitle(), axes.get_xlabel(), axes.get_ylabel()
    title, x_label, y_label = (text[:LONGEST_LABEL] for text in texts)
    views = _view(axes.xaxis, axes.get_autoscalex_on()), _view(axes.yaxis, axes.get_autoscaley_on())
    return [Panel(shapes, title, x_label, y_label, *views)] if shapes else []


def _view(axis: Any, is_automatic: bool) -> tuple[float, float] | None:
    if is_automatic or axis.get_scale() != "linear" or axis.axes.name != "rectilinear":
        return None
    low, high = map(float, axis.get_view_interval())
    return low, high


def _bars(axes: Any) -> Iterator[Shape]:
    """A set of bars for each call that drew several, and one for those drawn one by one."""
    groups = [group.patches for group in axes.containers if hasattr(group, "patches")]
    singles = [group[0] for group in groups if len(group) == 1]
    for group in [singles, *(group for group in groups if len(group) > 1)]:
        shown = [bar for bar in group if bar.axes and bar.get_visible()]
        if sizes := [(bar.get_x(), bar.get_width(), bar.get_height()) for bar in shown]:
            left, widths, heights = _floats(sizes).T
            yield Bars(Array.of(left + widths / 2), Array.of(heights), Array.of(widths))


def _shapes(artist: Any, axes: Any) -> Iterator[Shape]:
    from matplotlib import collections, contour, image, lines, patches, text

    def trace(style: TraceStyle, points: Any) -> Trace:
        points = _floats(points).reshape(-1, 2)
        label = str(artist.get_label() or "")[:LONGEST_LABEL]
        x, y = points[_evenly(len(points), MOST_POINTS)].T
        return Trace.of(style, x, y, "" if label.startswith("_") else label)

    match artist:
        case patches.Rectangle():
            pass
        case contour.ContourSet():
            yield _contours(artist)
        case _ if (points := _points_in_space(artist)) is not None:
            x, y, z = points[_evenly(len(points), MOST_POINTS)].T
            yield Field(Array.of(x), Array.of(y), Array.of(z))
        case lines.Line2D() if artist.get_transform() is axes.get_xaxis_transform():
            yield trace("rule", artist.get_xydata())
        case lines.Line2D() if artist.get_transform() is axes.transData:
            yield from (trace(*part) for part in _line(artist))
        case patches.StepPatch() | patches.Polygon():
            yield trace("outline", artist.get_path().vertices)
        case text.Annotation() if artist.xycoords == "data":
            yield trace(
                "text", [axes.convert_xunits(artist.xy[0]), axes.convert_yunits(artist.xy[1])]
            )
        case text.Text() if not isinstance(artist, text.Annotation):
            if artist.get_transform() is axes.transData:
                yield trace("text", artist.get_unitless_position())
        case image.AxesImage():
            yield from _image(artist)
        case collections.QuadMesh() | collections.PolyQuadMesh():
            yield from _mesh(artist)
        case collections.PathCollection():
            fields = list(_coloured_points(artist))
            yield from fields or (trace("points", points) for points in _scattered(artist))
        case collections.LineCollection():
            yield from (trace("line", segment) for segment in artist.get_segments()[:50])
        case collections.PolyCollection():
            yield from (trace("outline", path.vertices) for path in artist.get_paths()[:50])


def _line(line: Any) -> Iterator[tuple[TraceStyle, Floats]]:
    points, every = line.get_xydata(), line.get_markevery()
    joined = line.get_linestyle() != "None" and len(points) > 1
    if joined:
        styles: dict[str, Any] = {"default": "line", "steps": "steps-pre"}
        yield styles.get(line.get_drawstyle(), line.get_drawstyle()), points
    if str(line.get_marker()).strip().lower() not in ("none", ""):
        if isinstance(every, list | np.ndarray | slice):
            yield "points", points[every]
        elif not joined:
            yield "points", points


def _scattered(scatter: Any) -> Iterator[Floats]:
    """Yield all the points, and then any single one that differs in colour or size."""
    points = _floats(scatter.get_offsets())
    yield points
    for looks in (scatter.get_sizes(), scatter.get_facecolor(), scatter.get_array()):
        if looks is not None and len(looks) == len(points) > 2:
            _, first, counts = np.unique(looks, axis=0, return_index=True, return_counts=True)
            if len(counts) == 2 and counts.min() == 1:
                yield points[first[counts.argmin()]]


def _coloured_points(scatter: Any) -> Iterator[Field]:
    values, points = scatter.get_array(), _floats(scatter.get_offsets())
    if values is not None and values.shape == (len(points),) and len(points) >= 100:
        kept = _evenly(len(points), MOST_POINTS)
        x, y = points[kept].T
        yield Field(Array.of(x), Array.of(y), Array.of(_floats(values)[kept]))


def _points_in_space(artist: Any) -> Floats | None:
    """The distinct corners of a 3-D surface or wireframe, read from private attributes."""
    if (faces := getattr(artist, "_faces", None)) is not None:
        corners = _floats(faces)
        corners = corners[~np.broadcast_to(artist._invalid_vertices, corners.shape[:2])]
    elif (columns := getattr(artist, "_vec", None)) is not None:  # Matplotlib 3.10.
        corners = _floats(columns[:3]).T
    elif len(segments := getattr(artist, "_segments3d", [])):
        corners = _floats(np.concatenate(segments))
    else:
        return None
    return corners[np.unique(corners[:, 0] + 1j * corners[:, 1], return_index=True)[1]]


def _image(image: Any) -> Iterator[Field]:
    values = image.get_array()
    if values is None or values.ndim != 2:
        return
    left, right, bottom, top = map(float, image.get_extent())
    first, last = (bottom, top) if image.origin == "lower" else (top, bottom)
    rows, columns = values.shape
    width, height = (right - left) / columns, (last - first) / rows
    x, y = left + (np.arange(columns) + 0.5) * width, first + (np.arange(rows) + 0.5) * height
    yield _field(x[None], y[:, None], values, (abs(width), abs(height)))


def _mesh(mesh: Any) -> Iterator[Field]:
    places, values, cell = _floats(mesh.get_coordinates()), mesh.get_array(), (0.0, 0.0)
    if values is None:
        return
    if values.size != places[..., 0].size:  # The coordinates are the corners of cells.
        cell = tuple(np.abs(places[1:, 1:] - places[:-1, :-1]).max(axis=(0, 1)).tolist())
        places = (places[1:, 1:] + places[:-1, :-1]) / 2
    if values.size == places[..., 0].size:
        yield _field(places[..., 0], places[..., 1], values.reshape(places.shape[:2]), cell)


def _field(x: Floats, y: Floats, z: Any, cell: tuple[float, float]) -> Field:
    def thinned(grid: Any) -> Array:
        rows, columns = (_evenly(length, MOST_ROWS) for length in grid.shape)
        return Array.of(_floats(grid[rows][:, columns]))

    return Field(thinned(x), thinned(y), thinned(z), cell)


def _contours(contours: Any) -> Contours:
    levels = contours._get_lowers_and_uppers() if contours.filled else [contours.levels] * 2
    bands = list(zip(contours.get_paths(), *np.clip(levels, -1e99, 1e99).tolist(), strict=False))
    lines = []
    for index in np.arange(len(bands))[_evenly(len(bands), MOST_ROWS)]:
        path, lower, upper = bands[index]
        if len(path.vertices) and path.codes is not None:
            starts = np.flatnonzero(path.codes == path.MOVETO)[1:]
            points = np.insert(path.vertices, starts, np.nan, axis=0)
            x, y = points[_evenly(len(points), MOST_POINTS // 5)].T
            lines.append(Contour(lower, upper, Array.of(x), Array.of(y)))
    return Contours(lines)


def _evenly(count: int, most: int) -> Any:
    """An index that picks up to `most` of `count` things evenly, with the first and the last."""
    return slice(None) if count <= most else np.linspace(0, count - 1, most).round().astype(int)


def _floats(numbers: Any) -> Floats:
    if isinstance(numbers, np.ma.MaskedArray):
        numbers = np.ma.filled(numbers.astype(float), np.nan)
    return np.asarray(numbers, float)
