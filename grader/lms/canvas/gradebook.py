"""The CSV file that Canvas's gradebook exports."""

import re

from grader.errors import GraderError
from grader.lms.gradebooks.layout import (
    Column,
    Layout,
    cell,
    headers_matching,
    positions_of,
    students_in,
)
from grader.model.results import Result
from grader.tables import Row, Table

_COLUMN = re.compile(r"(?P<title>.+) \(\d+\)", re.S)
_REVEAL = (
    "Either grade by the assignment's address and use `grader push`, or turn anonymous grading "
    "off, download the submissions again, and grade those into a new folder."
)


def is_gradebook_header(header: list[str]) -> bool:
    return len(positions_of(header, "ID", "Section")) == 2


def layout_of(table: Table) -> Layout:
    header = table.header.cells
    names = positions_of(header, "Student", "FirstName", "LastName")
    ids = positions_of(header, "ID", "SIS User ID", "SIS Login ID", "Integration ID")
    maxima = next(
        (row for row in table.rows if positions_of(row.cells, "Points Possible")), Row(0, [])
    )
    columns = [
        Column(at, match["title"], cell(maxima, at))
        for at, match in headers_matching(header, _COLUMN).items()
        if cell(maxima, at).casefold() != "(read only)"
    ]
    return Layout("Canvas", columns, students_in(table, names, ids), has_own_numbers=True)


def refuse_if_anonymous(
    layout: Layout, column: Column, results: list[Result], has_ids: bool
) -> None:
    """Explain the way out if anonymous grading has hidden the column or the download's ids."""
    if all(cell(student.row, column.position).upper() == "N/A" for student in layout.students):
        raise GraderError(
            f"Every cell of {column.title!r} is N/A. Canvas exports that while an assignment is "
            f"graded anonymously and its grades are not posted. {_REVEAL}"
        )
    if not has_ids and all(result.origin == "Canvas, anonymous" for result in results):
        raise GraderError(
            f"The download is of anonymous grading, whose ids no gradebook lists. {_REVEAL}"
        )
