"""What is read from any LMS's gradebook: its columns of points, and its students."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grader.intake.entries import printable
from grader.tables import Row, Table


class Column(NamedTuple):
    position: int
    title: str
    #: The most points, as the file spells them. It is empty where the file does not say.
    maximum: str = ""
    #: How it shows grades, if not as points.
    display: str = ""


class Student(NamedTuple):
    row: Row
    name: str
    #: One for each of the file's id columns, the LMS's own key first. Some may be empty.
    ids: list[str]
    locked: bool = False
    #: The name that a download gives the student under blind marking.
    alias: str = ""

    def __str__(self) -> str:
        key = next(filter(None, self.ids))
        return printable(f"{self.name} ({key})" if self.name else key)


@dataclass(frozen=True)
class Layout:
    lms: Literal["Canvas", "Moodle", "Blackboard", "Brightspace"]
    columns: list[Column]
    students: list[Student]
    #: Whether each student's first id is the LMS's own number, which no other system knows.
    has_own_numbers: bool = False


def cell(row: Row, position: int) -> str:
    """A cell's text without the spaces around it. It is empty if the row is too short."""
    return row.cells[position].strip() if position < len(row.cells) else ""


def positions_of(header: list[str], *labels: str) -> list[int]:
    """The positions of those labels that the header has, however they are cased and spaced."""
    plain = [re.sub(r"[\s_-]", "", text).casefold() for text in header]
    wanted = (label.replace(" ", "").casefold() for label in labels)
    return [plain.index(label) for label in wanted if label in plain]


def headers_matching(header: list[str], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """The match for each header that fits the pattern, by the position of its column."""
    return {
        at: match for at, text in enumerate(header) if (match := pattern.fullmatch(text.strip()))
    }


def students_in(table: Table, names: list[int], ids: list[int]) -> list[Student]:
    """A student for each row that has an id.

    `names` and `ids` are the positions of those columns.
    """
    students = (
        Student(row, " ".join(cell(row, at) for at in names).strip(), [cell(row, at) for at in ids])
        for row in table.rows
    )
    return [student for student in students if any(student.ids)]
