"""A lab's worked solution, and its two files.

A lab folder's `solution.py` defines `solve(data: Path | None) -> Solution`.
"""

import base64
import io
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.reports.markup import markdown
from grader.reports.pages import render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1


@dataclass(frozen=True)
class Table:
    """A table on the page. Its cells are plain text, and the first of each row names that row."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Picture:
    figure: "Figure"
    caption: str

    def data_uri(self) -> str:
        png = io.BytesIO()
        self.figure.savefig(png, format="png", dpi=150)
        return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


Part = str | Table | Picture  # A string is Markdown, with formulas between dollar signs.


@dataclass(frozen=True)
class Step:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Solution:
    """`summary` opens the page. `numbers` becomes solution.json, and may hold NumPy values."""

    title: str
    summary: Sequence[Part]
    steps: Sequence[Step]
    numbers: Mapping[str, object]


def write_solution(solution: Solution, out: Path) -> None:
    """Write `solution.html`, which is self-contained, and `solution.json` into a folder."""
    page = render("solution.html", solution=solution, markdown=markdown)
    numbers = json.dumps(_strict({"format": FORMAT, **solution.numbers}), indent=1, allow_nan=False)
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "solution.html").write_text(page, encoding="utf-8")
        (out / "solution.json").write_text(numbers + "\n", encoding="utf-8")
    except OSError as error:
        raise GraderError(f"cannot write the solution into {out}: {error.strerror}") from error


def _strict(value: object) -> object:
    """The value as strict JSON allows it: "-inf", "inf" and "nan" stand for those numbers."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case float() if not math.isfinite(value):
            return str(value)
        case Mapping():
            return {key: _strict(item) for key, item in value.items()}
        case list() | tuple() | range():
            return [_strict(item) for item in value]
    return value
