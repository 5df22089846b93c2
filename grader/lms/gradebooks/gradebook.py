"""An exported gradebook: read, and written back in the form in which it came."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.lms import blackboard, brightspace
from grader.lms.canvas import gradebook as canvas
from grader.lms.gradebooks.layout import Column, Layout, cell
from grader.lms.moodle import worksheet as moodle
from grader.reports.wording import points
from grader.tables import Table, TextFile, find_table, number_in, with_cells

#: Moodle's test for a header is the loosest, so it comes last.
_SYSTEMS = (canvas, brightspace, blackboard, moodle)
#: Excel may have saved it in any code page, so bytes that are not UTF-8 pass through unchanged.
_KEEP_BYTES = "surrogateescape"
_BOM = "\ufeff"
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
#: A number whose last point or comma is surely its decimal mark. With exactly three digits after
#: it, it could separate thousands.
_DECIMAL = re.compile(r"[\d.,]*\d([.,])(\d\d?|\d{4,})")


@dataclass(frozen=True)
class Gradebook:
    path: Path
    encoding: str
    #: The whole file, with its byte-order mark if it has one.
    text: str
    table: Table
    layout: Layout

    def column_named(self, name: str) -> Column:
        """The column that `--column` names, by its whole header or else by its title."""
        columns, header = self.layout.columns, self.table.header
        fits = [column for column in columns if cell(header, column.position) == name.strip()]
        fits = fits or [
            column for column in columns if _spaced_words(column.title) == _spaced_words(name)
        ]
        return self._only(fits, f"is called {name!r}")

    def column_for(self, lab: str, title: str) -> Column:
        """The only column of points, or the only one that mentions the lab's name or title."""
        columns = self.layout.columns
        fits = [
            column
            for column in columns
            if len(columns) == 1
            or any(_spaced_words(n) in _spaced_words(column.title) for n in (lab, title))
        ]
        return self._only(fits, f"mentions {lab!r} or {title!r}")

    def maximum_of(self, column: Column) -> float:
        try:
            maximum = points_in(column.maximum)
        except ValueError:
            maximum = 0
        if maximum <= 0:
            raise GraderError(
                f"{self.path} gives no clear maximum for {column.title!r} (it has "
                f"{column.maximum!r}). If it is graded in points, say how many with --out-of."
            )
        return maximum

    def decimal_mark(self) -> str:
        """The mark in the file's own numbers. Without any, a `;` between cells implies a comma."""
        columns = self.layout.columns
        numbers = [column.maximum for column in columns]
        numbers += (cell(row, column.position) for row in self.table.rows for column in columns)
        marks = (match[1] for number in numbers if (match := _DECIMAL.fullmatch(number)))
        return next(marks, "," if self.table.delimiter == ";" else ".")

    def filled_in(self, column: Column, grades: dict[int, float]) -> bytes:
        """The file's bytes with these grades in the column. `grades` are keyed by `Row.line`."""
        mark = self.decimal_mark()
        values = {line: points(grade).replace(".", mark) for line, grade in grades.items()}
        text = with_cells(self.text, self.table, column.position, values)
        return text.encode(self.encoding, _KEEP_BYTES)

    def _only(self, fits: list[Column], wanted: str) -> Column:
        """The one column that fits.

        Otherwise the error lists the choices, and says what was `wanted`.
        """
        if len(fits) != 1:
            headers = (cell(self.table.header, c.position) for c in fits or self.layout.columns)
            raise GraderError(
                f"{'More than one' if fits else 'No'} column of {self.path} {wanted}. "
                "Choose the one for the grades with --column:\n  " + "\n  ".join(headers)
            )
        if fits[0].display:
            raise GraderError(
                f"The column {fits[0].title!r} shows grades as {fits[0].display}. "
                "Set its primary display to Score, and export the gradebook again."
            )
        return fits[0]


def read_gradebook(file: TextFile) -> Gradebook:
    path, encoding = file.path, _UTF_16.get(file.content[:2], "utf-8")
    try:
        text = file.content.decode(encoding, _KEEP_BYTES)
    except UnicodeError as error:
        raise GraderError(f"{path} is damaged: it is not whole {encoding} text.") from error
    for lms in _SYSTEMS:
        table = find_table(
            text.removeprefix(_BOM), partial(_is_split_header, lms.is_gradebook_header)
        )
        if table and (layout := lms.layout_of(table)).students:
            if not layout.columns:
                raise GraderError(
                    f"{path} has no column for points. Create it in {layout.lms}, and export again."
                )
            for row in table.rows:
                if any(map(str.strip, row.cells[len(table.header.cells) :])):
                    raise GraderError(f"{path}, line {row.line}, has more cells than the header.")
            return Gradebook(path, encoding, text, table, layout)
    raise GraderError(
        f"{path} lists no students as Canvas, Moodle, Blackboard or Brightspace would. "
        "Use the file as the LMS exported it; from Moodle, the assignment's grading worksheet."
    )


def points_in(text: str) -> float:
    """Read a gradebook's number, which may separate thousands, as in `1,000.50` or `1.000,50`."""
    if match := _DECIMAL.fullmatch(text):
        text = text.replace("," if match[1] == "." else ".", "")
    return number_in(text)


def scaled(score: float, out_of: float, maximum: float) -> float:
    """A score on the scale of the gradebook's maximum, with two decimals and never below 0."""
    return round(max(0.0, score) * maximum / out_of, 2)


def _is_split_header(is_header: Callable[[list[str]], bool], cells: list[str]) -> bool:
    """Whether these cells are the header, split at the right separator.

    If they were split at a wrong one, the right one is still in the first cell.
    """
    return not re.search(r"[,;\t]", cells[0]) and is_header(cells)


def _spaced_words(text: str) -> str:
    """The text's words and numbers between spaces, so that `in` matches only whole words."""
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return f" {' '.join(words)} "
