"""The instructor's decisions about single students, from one CSV file."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from grader.course.policy import task_id
from grader.course.scheme import Scheme
from grader.course.times import read_time
from grader.errors import GraderError
from grader.intake.entries import composed
from grader.model.results import Adjustment, LineComment
from grader.tables import TextFile, find_table, number_in

COLUMNS = (
    "student",
    "task",
    "score",
    "comment",
    "due",
    "submitted",
    "file",
    "change",
    "marker",
    "team",
    "format",
)
LONGEST_COMMENT = 2_000


class Mark(NamedTuple):
    """A person's decision about one task or question."""

    task: str
    #: None if the person gave only a comment or a change.
    score: float | None
    comment: str
    #: Points that are added to `score`, or to the grader's score if `score` is None.
    changes: tuple[float, ...] = ()

    @property
    def has_points(self) -> bool:
        return self.score is not None or bool(self.changes)

    @property
    def key(self) -> str:
        """A digest of the mark.

        Editing its row changes the digest, which makes it a new decision.
        """
        return hashlib.sha256(repr((*self[:3], *self.changes)).encode()).hexdigest()[:16]


@dataclass
class Decisions:
    """All that people have decided about one student."""

    marks: dict[str, Mark] = field(default_factory=dict)
    #: An extension (`due`), and the time of handing in where the LMS gave none (`submitted`).
    times: dict[str, datetime] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    #: The whole grade, in place of all that the grader and the policy would make it.
    grade: float | None = None
    #: The file or folder that counts, where several compete.
    file: str = ""
    #: Points added to the whole grade, or taken from it.
    changes: list[Adjustment] = field(default_factory=list)
    lines: list[LineComment] = field(default_factory=list)
    #: The names in the `marker` column. Only staff see them.
    markers: list[str] = field(default_factory=list)
    #: Students of one team are not listed as alike.
    team: str = ""

    def about_an_attempt(self) -> dict[str, str]:
        """The decisions that fit only the work that they were made for, and so can become stale.

        Each key changes when its row is edited, and each value names the task or column.
        """
        made = {mark.key: mark.task for mark in self.marks.values()}
        if submitted := self.times.get("submitted"):
            made[submitted.isoformat()] = "submitted"
        if self.grade is not None:
            made[f"score {self.grade:g}"] = "score"
        made |= {f"change {each.points:g} {each.text}": "change" for each in self.changes}
        if self.file:
            made[f"file {self.file}"] = "file"
        return made


def read_overrides(
    file: TextFile | None, scheme: Scheme, students: Collection[str]
) -> dict[str, Decisions]:
    """Each student's decisions.

    Only an extension or a team may be for somebody who is not among `students`.
    """
    if not (file and (text := file.text).strip()):
        return {}
    path = file.path
    table = find_table(text, lambda cells: {"student"} < set(map(_column, cells)))
    if table is None:
        raise GraderError(f"{path} needs a header, such as: {','.join(COLUMNS[:5])}")
    columns = list(map(_column, table.header.cells))
    for column in filter(None, columns):
        if column not in COLUMNS or columns.count(column) > 1:
            allowed = ", ".join(COLUMNS[:-1])
            raise GraderError(
                f"{path}: the column {column!r} is unknown or repeated. Use: {allowed}."
            )
    reader = _Reader(scheme, students)
    for line, cells in table.rows:
        try:
            reader.add(_by_column(columns, cells))
        except ValueError as error:
            raise GraderError(f"{path}, line {line}: {error}.") from error
    return dict(reader.decisions)


def _column(cell: str) -> str:
    return cell.strip().lower()


def _by_column(columns: list[str], cells: list[str]) -> dict[str, str]:
    """A row's cells by the names of their columns, with an empty text for each that it lacks."""
    names = columns + [""] * len(cells)
    if stray := [
        cell for name, cell in zip(names, cells, strict=False) if cell.strip() and not name
    ]:
        raise ValueError(f"{stray[0]!r} is in no column. Put quotes around text that has a comma")
    given = {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
    return dict.fromkeys(COLUMNS, "") | given


def points_in(cell: str, what: str, most: float, least: float = 0) -> float:
    """The number in a cell. If it is out of range, the error calls it `what`."""
    if not least <= (score := number_in(cell)) <= most:
        raise ValueError(f"{what} must be from {least:g} to {most:g}, not {score:g}")
    return score


class _Reader:
    def __init__(self, scheme: Scheme, students: Collection[str]) -> None:
        self._points, self._zone, self._students = scheme.points, scheme.policy.zone, students
        self.decisions: dict[str, Decisions] = defaultdict(Decisions)

    def add(self, row: dict[str, str]) -> None:
        if row["format"] not in ("", "1", "2"):
            raise ValueError(f"format {row['format']} needs a newer version of the grader")
        if len(row["comment"]) > LONGEST_COMMENT:
            raise ValueError(f"a comment may have {LONGEST_COMMENT:,} characters at most")
        decisions = self.decisions[self._student(row)]
        for column in filter(row.get, ("due", "submitted")):
            if column in decisions.times:
                raise ValueError(f"{row['student']} already has a `{column}` above")
            decisions.times[column] = read_time(row[column], self._zone)
        if row["file"]:
            if decisions.file:
                raise ValueError(f"{row['student']} already has a `file` above")
            decisions.file = composed(row["file"].replace("\\", "/").strip("/"))
        decisions.team = " ".join(row["team"].casefold().split()) or decisions.team
        if row["marker"] and row["marker"] not in decisions.markers:
            decisions.markers.append(row["marker"])
        if row["score"] and row["change"]:
            raise ValueError("give a `score` or a `change`, not both")
        if row["task"]:
            mark = self._mark(row)
            if decisions.marks.setdefault(mark.task, mark) is not mark:
                raise ValueError(f"{row['student']} already has a row for {mark.task} above")
            return
        most = sum(self._points.values())
        if row["score"]:
            if decisions.grade is not None:
                raise ValueError(f"{row['student']} already has a whole grade above")
            decisions.grade = points_in(row["score"], "a whole grade", most)
        if row["change"]:
            change = points_in(row["change"], "a change", most, -most)
            decisions.changes.append(Adjustment(row["comment"], change))
        elif row["comment"]:
            decisions.comments.append(row["comment"])

    def _student(self, row: dict[str, str]) -> str:
        """The id of the row's student, who may be written in any case or after an apostrophe."""
        cell = row["student"]
        if cell in self._students:
            return cell
        plain = cell.lstrip("'")
        known = {*self._students, *self.decisions}
        student = next((id for id in known if id.casefold() == plain.casefold()), plain)
        # An extension or a team can be given before the work comes. All else needs the work.
        is_extended = bool(student) and (
            bool(row["due"] or row["team"]) or student in self.decisions
        )
        is_about_work = any(map(row.get, ("task", "score", "submitted", "file", "change")))
        if student not in self._students and (is_about_work or not is_extended):
            raise ValueError(f"there is no student {cell!r}. Use the id that grades.csv has")
        return student

    def _mark(self, row: dict[str, str]) -> Mark:
        id = task_id(row["task"], self._points)
        most, comment = self._points[id], " ".join(row["comment"].split())
        if row["change"]:
            change = points_in(row["change"], f"the change for {id}", most, -most)
            return Mark(id, None, comment, (change,))
        score = points_in(row["score"], f"the score for {id}", most) if row["score"] else None
        if score is None and not comment:
            raise ValueError(f"{id} needs a score or a comment")
        return Mark(id, score, comment)
