"""Reading and editing CSV files as spreadsheets save them.

Any usual separator is accepted, and so are titles above the header and empty rows.
"""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError

LARGEST_TABLE = 100 * 2**20
MOST_TITLE_ROWS = 20
#: How .xlsx, .ods and .numbers files begin, and how Excel's older .xls does.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    delimiter: str
    header: Row
    #: The rows below the header, without the empty ones.
    rows: list[Row]


class TextFile(NamedTuple):
    """A file with its content.

    It is read only once, so that the bytes that are applied are the same as those that are
    recorded.
    """

    path: Path
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        if path.stat().st_size > LARGEST_TABLE:
            raise GraderError(f"{path} is larger than {LARGEST_TABLE >> 20} MB.")
        content = path.read_bytes()
        if content.startswith(_WORKBOOKS):
            raise GraderError(
                f"{path} is an Excel workbook (.xlsx or .xls) or another zip, and not text. "
                "Save it as CSV."
            )
        return cls(path, content)

    @property
    def text(self) -> str:
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeError as error:
            raise GraderError(f"{self.path} is not UTF-8 text. Save it again as UTF-8.") from error


def read_text(path: Path) -> str:
    return TextFile.read(path).text


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """Find the table in a text, or return None.

    Each separator is tried, until one makes a row near the top pass `is_header`.
    """
    csv.field_size_limit(LARGEST_TABLE)  # A cell may hold a student's whole essay.
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows = (Row(reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
        try:
            for _, row in zip(range(MOST_TITLE_ROWS), rows, strict=False):
                if is_header(row.cells):
                    return Table(delimiter, row, list(rows))
        except csv.Error:
            continue
    return None


def number_in(cell: str) -> float:
    """Read a number with a decimal point or comma.

    One like `1,000` is ambiguous, and is refused.
    """
    text = cell.strip()
    if not _NUMBER.fullmatch(text) or _MAYBE_THOUSANDS.fullmatch(text):
        raise ValueError(f"{text!r} is not a plain number such as 2.5")
    return float(text.replace(",", "."))


def with_cells(text: str, table: Table, column: int, values: dict[int, str]) -> str:
    """The text with new values in one column, and every other character as it was.

    `values` are keyed by `Row.line`.
    """
    lines = io.StringIO(text, newline="").readlines()
    delimiter = table.delimiter
    field = re.compile(rf'{re.escape(delimiter)}( *(?:"[^"]*")*[^{delimiter}\r\n]*)')
    for row in reversed(table.rows):
        if row.line in values:
            first = row.line - 1 - sum(len(re.findall(r"\r\n?|\n", cell)) for cell in row.cells)
            record = "".join(lines[first : row.line])
            body = record.rstrip("\r\n")
            cells = field.findall(delimiter + body)
            cells += [""] * (column + 1 - len(cells))
            value = values[row.line]
            quoted = cells[column].lstrip().startswith('"') or delimiter in value
            cells[column] = f'"{value}"' if quoted else value
            lines[first : row.line] = [delimiter.join(cells) + record[len(body) :]]
    return "".join(lines)
