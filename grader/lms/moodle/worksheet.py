"""An assignment's offline grading worksheet."""

import re
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from grader.lms.gradebooks.layout import (
    Column,
    Layout,
    Student,
    cell,
    positions_of,
)
from grader.lms.moodle.dates import read_date
from grader.tables import Table

_PARTICIPANT = re.compile(r"\D+(\d+)")
# Chinese and Japanese headers use full-width brackets.
_BRACKETED = re.compile(r"[(\uff08]([^\d()]+)[)\uff09]\s*$")
_DASH = re.compile(r"\s[-\u2013\u2014]\s")
_NO = {"no", "nein", "non", "ne", "nee", "nie", "não"}
_STATUS = ("Status", "Statut", "Estado", "Stato", "Stav", "Tila", "Статус", "Состояние", "状态")


class RowStatus(NamedTuple):
    """What a row says of the submission. Its times are in the zone of whoever exported the file."""

    #: The time as it is written, or empty where nothing was handed in.
    written: str
    time: datetime | None
    is_draft: bool
    is_late: bool
    extension: datetime | None


def is_gradebook_header(header: list[str]) -> bool:
    """Whether a label ends in brackets, as "Last modified (grade)" does in any language."""
    return len(header) > 2 and any(map(_BRACKETED.search, header))


def layout_of(table: Table) -> Layout:
    """Read the worksheet's layout. A column that lacks its English label is found by its place."""
    header = table.header.cells
    [key] = positions_of(header, "Identifier") or [0]
    [name] = positions_of(header, "Full name") or [key + 1]
    is_blind = name in positions_of(header, "Status")
    participants = [
        (row, match[1]) for row in table.rows if (match := _PARTICIPANT.fullmatch(cell(row, key)))
    ]
    if not participants:
        return Layout("Moodle", [], [])
    first = participants[0][0]
    # "Last modified (grade)" names the grade's column.
    grades = positions_of(header, *(label for text in header for label in _BRACKETED.findall(text)))
    maximum = positions_of(header, "Maximum Grade")
    columns = [
        Column(at, header[at].strip(), cell(first, maximum[0] if maximum else at + 1))
        for at in range(len(header))
        if at in grades or (not grades and at not in (key, name))
    ]
    changeable = positions_of(header, "Grade can be changed") or [at + 2 for at in grades]
    others = positions_of(header, "ID number", "Username") + [
        at for at in range(min(grades, default=len(header))) if "@" in cell(first, at)
    ]
    students = [
        Student(
            row,
            "" if is_blind else cell(row, name),
            [participant, *(cell(row, at) for at in others)],
            locked=any(cell(row, at).casefold() in _NO for at in changeable),
            alias=cell(row, key),
        )
        for row, participant in participants
    ]
    return Layout("Moodle", columns, students, has_own_numbers=True)


def statuses(table: Table, layout: Layout, column: int | None) -> dict[int, RowStatus]:
    """By `Row.line`. A status is translated, so its parts are told by their shape.

    A draft has brackets: "Draft (not submitted)". Of the parts after the first, lateness has a
    number, "3 days 10 hours late", and an extension has a date.
    """
    header, rows = table.header.cells, [student.row for student in layout.students]
    changed = [at for at, text in enumerate(header) if _BRACKETED.search(text)]
    # The last such column is the grade's. The submission's comes before it.
    handed_in = positions_of(header, "Last modified (submission)") or changed[:-1][-1:]
    # This column appears once somebody's due date is overridden.
    due = {
        row.line: read_date(cell(row, at))
        for at in positions_of(header, "Due date")
        for row in rows
    }
    [(usual, _)] = Counter(due.values()).most_common(1) or [(None, 0)]
    found = {}
    for row in rows:
        written = "".join(cell(row, at) for at in handed_in).strip("-")
        state, *remarks = _DASH.split("" if column is None else cell(row, column))
        dated = [text for text in remarks if re.search(r"\d{4}", text)]
        own = [due.get(row.line)] if due.get(row.line) != usual else []
        found[row.line] = RowStatus(
            written,
            read_date(written),
            is_draft=bool(_BRACKETED.search(state)) or state.casefold() == "draft",
            is_late=any(re.search(r"\d", text) for text in remarks if text not in dated),
            extension=next(filter(None, [*map(read_date, dated), *own]), None),
        )
    return found


def status_column(table: Table, layout: Layout, team: int | None) -> int | None:
    """The position of the status column, if there is one.

    Where its label is in a language that we do not know, it is the column before the team's, or
    else before the grade's.
    """
    if labelled := positions_of(table.header.cells, *_STATUS):
        return labelled[0]
    before = (team or layout.columns[0].position) - 1
    return None if positions_of(table.header.cells, "Identifier") or before < 1 else before
