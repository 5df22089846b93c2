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
#: Whatever code page Excel saved it in, the bytes that are not UTF-8 pass through unchanged.
_KEEP_BYTES = "surrogateescape"
_BOM = "\ufeff"
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
#: Three digits after the mark could be thousands.
_DECIMAL = re.compile(r"[\d.,]*\d([.,])(\d\d?|\d{4,})")


@dataclass(frozen=True)
class Gradebook:
    path: Path
    encoding: str
    #: With its BOM, if it has one.
    text: str
    table: Table
    layout: Layout

    def column_named(self, name: str) -> Column:
        """By its title or, where titles repeat, by its whole header."""
        columns, header = self.layout.columns, self.table.header
        fits = [column for column in columns if cell(header, column.position) == name.strip()]
        fits = fits or [
            column for column in columns if _spaced_words(column.title) == _spaced_words(name)
        ]
        return self._only(fits, f"is called {name!r}")

    def column_for(self, lab: str, title: str) -> Column:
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
        columns = self.layout.columns
        numbers = [column.maximum for column in columns]
        numbers += (cell(row, column.position) for row in self.table.rows for column in columns)
        marks = (match[1] for number in numbers if (match := _DECIMAL.fullmatch(number)))
        return next(marks, "," if self.table.delimiter == ";" else ".")

    def filled_in(self, column: Column, grades: dict[int, float]) -> bytes:
        """`grades` are by `Row.line`."""
        mark = self.decimal_mark()
        values = {line: points(grade).replace(".", mark) for line, grade in grades.items()}
        text = with_cells(self.text, self.table, column.position, values)
        return text.encode(self.encoding, _KEEP_BYTES)

    def _only(self, fits: list[Column], wanted: str) -> Column:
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
    """Before a decimal mark, the other mark separates thousands."""
    if match := _DECIMAL.fullmatch(text):
        text = text.replace("," if match[1] == "." else ".", "")
    return number_in(text)


def scaled(score: float, out_of: float, maximum: float) -> float:
    return round(max(0.0, score) * maximum / out_of, 2)


def _is_split_header(is_header: Callable[[list[str]], bool], cells: list[str]) -> bool:
    """Under the wrong separator, the right one is still within the first cell."""
    return not re.search(r"[,;\t]", cells[0]) and is_header(cells)


def _spaced_words(text: str) -> str:
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return f" {' '.join(words)} "
