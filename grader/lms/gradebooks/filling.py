"""What goes into each row, and all that the instructor should know before uploading."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from grader.lms import returning
from grader.lms.gradebooks.gradebook import points_in, scaled
from grader.lms.gradebooks.layout import Column, Layout, Student, cell
from grader.lms.gradebooks.matching import Matches
from grader.lms.moodle.worksheet import RowStatus
from grader.model.results import Result
from grader.reports.wording import points, who

_EXCUSED = {"ex", "excused", "exempt", "n/a"}
_NO_GRADE = {"", "-", "needs grading", "needs marking", "in progress"}


class Notice(Enum):
    """The headings under which `grader export` lists students, in the order shown."""

    NOT_GRADED = "Held until you settle it: not graded, so not exported"
    OUTDATED = "Held, as grading did not know this. Grade a fresh download with --worksheet"
    FLAGGED = returning.FLAGGED
    NO_ROW = "Submissions without a row"
    CONTESTED = "Rows that several submissions name, left as they were"
    UNCLEAR = "Not clear whose it is, so nothing was written. Give the rows with --ids"
    NO_FEEDBACK = "No feedback page, since the download gave no number for the team"
    LATE = "Late in Moodle, with no penalty from the policy"
    CHANGED = "Existing grades that change"
    CAPPED = "Cut to the maximum, because Moodle skips a higher grade in silence"
    MAY_BE_CAPPED = 'Above the maximum, where Brightspace cuts them unless "Can Exceed" is on'
    ABOVE = "Above the maximum, with bonus points"
    EXCUSED = "Excused or not assigned, left as they were"
    LOCKED = "Locked in Moodle, left as they were"
    NO_SUBMISSION = "Students without a submission, left as they were"


_ABOVE_MAXIMUM = {"Moodle": Notice.CAPPED, "Brightspace": Notice.MAY_BE_CAPPED}


@dataclass
class Filling:
    column: Column
    maximum: float
    #: The grades to write, by `Row.line`. A cell that already holds its grade is left out.
    grades: dict[int, float] = field(default_factory=dict)
    exported: list[tuple[Student, Result]] = field(default_factory=list)
    notices: dict[Notice, list[str]] = field(default_factory=lambda: {r: [] for r in Notice})


def fill(
    layout: Layout,
    column: Column,
    maximum: float,
    results: list[Result],
    matches: Matches,
    statuses: Mapping[int, RowStatus],
    objections: Mapping[str, str],
) -> Filling:
    """Decide what each row gets.

    Only Moodle's worksheet has `statuses`, which are by `Row.line`, and `objections`, which say by
    submission why its grade may be out of date.
    """
    filling = Filling(column, maximum)
    notices = filling.notices
    by_id = {result.student: result for result in results}
    placed = {id for claim in matches.claims.values() for id in claim}
    notices[Notice.FLAGGED] += returning.flags(results)
    for result in results:
        if result.score is None:
            notices[Notice.NOT_GRADED].append(f"{who(result)}: {result.reason}")
        elif result.student in matches.unclear:
            notices[Notice.UNCLEAR].append(f"{who(result)}: {matches.unclear[result.student]}")
        elif result.student not in placed:
            notices[Notice.NO_ROW].append(who(result))
    for student in layout.students:
        old = cell(student.row, column.position)
        claim = [by_id[id] for id in matches.claims.get(student.row.line, [])]
        status = statuses.get(student.row.line)
        kept = f"{student}" if old.casefold() in _NO_GRADE else f"{student}: keeps {old}"
        if old.casefold() in _EXCUSED:
            notices[Notice.EXCUSED].append(kept)
        elif not claim:
            notices[Notice.NO_SUBMISSION].append(kept)
        elif len(claim) > 1:
            notices[Notice.CONTESTED].append(f"{student}: {', '.join(map(who, claim))}")
        elif student.locked:
            notices[Notice.LOCKED].append(kept)
        elif (score := claim[0].score) is None:
            continue
        elif objection := objections.get(claim[0].student):
            notices[Notice.OUTDATED].append(f"{student}: {objection}")
        else:
            if status and status.is_late and not claim[0].late_penalty:
                notices[Notice.LATE].append(str(student))
            grade = scaled(score, claim[0].max_score, maximum)
            if grade > maximum:
                notice = _ABOVE_MAXIMUM.get(layout.lms, Notice.ABOVE)
                notices[notice].append(f"{student}: earned {points(grade)}")
                grade = maximum if notice is Notice.CAPPED else grade
            filling.exported.append((student, claim[0]))
            if not _says(old, grade):
                filling.grades[student.row.line] = grade
                if old.casefold() not in _NO_GRADE:
                    notices[Notice.CHANGED].append(f"{student}: {old} -> {points(grade)}")
    return filling


def _says(text: str, grade: float) -> bool:
    """Whether a cell's text is this grade already."""
    with suppress(ValueError):
        return round(points_in(text), 2) == grade
    return False
