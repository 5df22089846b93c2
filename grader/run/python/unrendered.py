"""Sparing Matplotlib the work that only a picture needs. What a figure holds stays the same."""

import contextlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader.run.python.hooks import do_nothing

#: One white pixel, for code that opens what it has saved.
_BLANK_PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c63f80f0001010100b138f6140000000049454e44ae426082"
)


def skip_rendering(figure: ModuleType) -> None:
    """Patch Matplotlib not to render. It is called with `matplotlib.figure` on its import."""
    from matplotlib.artist import Artist
    from matplotlib.axes._base import _AxesBase
    from matplotlib.axis import Axis
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    for name in ("tight_layout", "draw_without_rendering", "show"):
        setattr(figure.Figure, name, do_nothing)
    figure.Figure.savefig = _save_blank
    FigureCanvasAgg.draw = _draw_blank  # type: ignore[method-assign]
    FigureCanvasAgg.draw_idle = do_nothing  # type: ignore[method-assign]
    Artist.set_clip_path = Axis.set_clip_path = do_nothing  # type: ignore[method-assign]
    _keep_ticks_unmade(Axis)
    _measure_bars_directly(_AxesBase)


def _keep_ticks_unmade(axis_class: Any) -> None:
    """Keep `set_tick_params` from making ticks, which are made from its settings on first use."""
    set_tick_params = axis_class.set_tick_params

    def store(axis: Any, *args: Any, **settings: Any) -> None:
        unmade = [name for name in ("majorTicks", "minorTicks") if name not in vars(axis)]
        vars(axis).update({name: [] for name in unmade})
        try:
            set_tick_params(axis, *args, **settings)
        finally:
            for name in unmade:
                vars(axis).pop(name, None)

    axis_class.set_tick_params = store


def _measure_bars_directly(axes_class: Any) -> None:
    """Take the extent of bars and polygons from their corners.

    Matplotlib's own way is slow, since it treats each side as a curve and solves for its extrema.
    """
    from matplotlib.patches import Polygon, Rectangle, StepPatch

    update_limits = axes_class._update_patch_limits

    def corners(patch: Any) -> Any:
        if type(patch) in (Polygon, StepPatch):
            return patch.get_path().vertices
        if type(patch) is Rectangle and not patch.angle and patch.get_width():
            return np.reshape(patch._convert_units(), (2, 2))  # type: ignore[attr-defined]
        return None

    def update(axes: Any, patch: Any) -> None:
        points = corners(patch) if patch.get_data_transform() is axes.transData else None
        if points is not None and np.isfinite(points).all():
            axes.update_datalim(points)
        else:
            update_limits(axes, patch)

    axes_class._update_patch_limits = update


def _save_blank(figure: Any, fname: Any, **options: Any) -> None:
    if not isinstance(fname, str | os.PathLike):
        if hasattr(fname, "write"):
            with contextlib.suppress(TypeError):  # A text stream, for SVG.
                fname.write(_BLANK_PNG)
        return
    path = Path(fname)
    with contextlib.suppress(OSError):  # A folder on the student's own disk.
        (path if path.suffix else path.with_suffix(".png")).write_bytes(_BLANK_PNG)


def _draw_blank(canvas: Any) -> None:
    canvas.renderer = canvas.get_renderer()
