"""What a push would change in Canvas as it is now, and what it must leave alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from grader.lms.canvas.api import Assignment, Row
from grader.lms.canvas.hand_ins import HandIn, hand_ins
from grader.lms.canvas.ledger import Ledger, Posted
from grader.lms.gradebooks.gradebook import scaled
from grader.model.results import Receipt, Result
from grader.reports.wording import points, who

#: The comment carries a digest of its page, so that Canvas itself shows which page a student has.
COMMENT = "Your feedback is attached. Download it and open it in a browser. (Feedback {})"
_REFERENCE = re.compile(r"\(Feedback ([0-9a-f]{12})\)")


class Reason(Enum):
    """Why a student is left alone. Each value is the heading under which they are listed."""

    HELD = "Held until you settle it: not graded, so not posted"
    CHANGED = "Changed by someone in Canvas, so left alone. To overwrite one, give --replace ID"
    AGAIN = "Handed in again since grading, so left alone. Run `grader grade` again"
    RETIMED = "Its due time has changed since grading, so left alone. Run `grader grade` again"
    NEW = "Not graded from this assignment yet. Run `grader grade` with its address"
    GROUP = "Left alone, since Canvas gives a whole group one grade"
    NO_ROW = "Graded here, but not in this assignment in Canvas"
    EXCUSED = "Excused, so left alone"
    NOTHING = "Handed in nothing, so left alone"


class Graded(NamedTuple):
    """What the output folder has for one student."""

    result: Result
    #: What Canvas said at grading. It has no attempt if the work did not come from the API.
    receipt: Receipt
    #: A short digest of the feedback page.
    page: str


class Change(NamedTuple):
    """What is to be posted for one student."""

    hand_in: HandIn
    grade: float
    sets_grade: bool
    #: Whether to turn off Canvas's late penalty for this work, because the policy has its own.
    waives: bool
    #: The digest of the page to attach. It is empty if the student has that page already.
    page: str


@dataclass
class Changes:
    due: dict[str, Change] = field(default_factory=dict)
    #: Those whose grade and page are in Canvas as they are here.
    up_to_date: list[Row] = field(default_factory=list)
    left: dict[Reason, list[str]] = field(default_factory=lambda: {r: [] for r in Reason})

    @property
    def needs_a_person(self) -> bool:
        harmless = (Reason.EXCUSED, Reason.NOTHING)
        return any(lines for reason, lines in self.left.items() if reason not in harmless)


def changes(
    assignment: Assignment,
    rows: Mapping[str, Row],
    graded: Mapping[str, Graded],
    ledger: Ledger,
    replacing: Collection[str],
) -> Changes:
    """Compare what was graded with Canvas's rows.

    `replacing` has the students whose grade may be overwritten although somebody changed it.
    """
    found, handed_in = Changes(), hand_ins(rows.values())
    found.left[Reason.NO_ROW] += (who(graded[id].result) for id in graded if id not in rows)
    wanted: dict[str, Change] = {}
    for id, row in rows.items():
        verdict = _change_or_reason(
            assignment, row, handed_in.get(id), graded.get(id), ledger.of(id), id in replacing
        )
        if isinstance(verdict, Change):
            wanted[id] = verdict
        else:
            reason, detail = verdict
            found.left[reason].append(f"{who(row)}: {detail}" if detail else who(row))
    groups = defaultdict(list)
    for row in rows.values():
        if row.group_id and not row.excused and not assignment.grade_group_students_individually:
            groups[row.group_id].append(row)
    for id, change in wanted.items():
        row = change.hand_in.row
        sets = change.sets_grade or change.waives
        if sets and (obstacle := _obstacle(groups.get(row.group_id or 0, []), change, wanted)):
            found.left[Reason.GROUP].append(f"{who(row)}: {obstacle}")
        elif sets or change.page:
            found.due[id] = change
        else:
            found.up_to_date.append(row)
    return found


def _change_or_reason(
    assignment: Assignment,
    row: Row,
    hand_in: HandIn | None,
    graded: Graded | None,
    posted: Posted,
    replace: bool,
) -> Change | tuple[Reason, str]:
    """What to post for one student, or why to leave them alone, with any detail."""
    if row.excused:
        return Reason.EXCUSED, ""
    if graded and graded.result.score is None:
        return Reason.HELD, graded.result.reason
    if not hand_in:
        return Reason.NOTHING, ""
    if not (graded and graded.receipt.attempt):
        return Reason.NEW, ""
    if graded.receipt.attempt != hand_in.attempt:
        return Reason.AGAIN, ""
    result, score = graded.result, graded.result.score or 0
    is_late = bool(result.due_at) and hand_in.timed.is_late
    is_retimed = hand_in.extension(assignment, posted) != graded.receipt.extension
    if is_retimed and (is_late or result.late_penalty):
        return Reason.RETIMED, ""
    is_waived = posted.waived_for == hand_in.attempt
    # Canvas still deducts its penalty, so ours is given back.
    if is_waived and row.points_deducted:
        score += result.late_penalty
    grade = scaled(score, result.max_score, assignment.points_possible or result.max_score)
    if row.entered not in (grade, posted.grade) and not (replace or _is_automatic(row, posted)):
        theirs = "no grade" if row.entered is None else points(row.entered)
        return Reason.CHANGED, f"{theirs} in Canvas, {points(grade)} here"
    has_page = graded.page in (posted.page, _last_page(row))
    return Change(
        hand_in,
        grade,
        sets_grade=row.entered != grade or row.grade_matches_current_submission is False,
        waives=is_late and not is_waived,
        page="" if has_page else graded.page,
    )


def _is_automatic(row: Row, posted: Posted) -> bool:
    """Whether the grade is the zero that Canvas gave for missing work, which has since arrived."""
    is_nobodys = not row.grader_id and posted.grade is None
    return is_nobodys and row.score == 0 and row.grade_matches_current_submission is False


def _last_page(row: Row) -> str:
    """The digest in the last feedback comment that the student did not write themselves."""
    comments = sorted(row.submission_comments or (), key=lambda comment: comment.id)
    texts = (each.comment or "" for each in comments if each.author_id != row.user_id)
    return "".join(_REFERENCE.findall("\n".join(texts))[-1:])


def _obstacle(members: list[Row], change: Change, wanted: Mapping[str, Change]) -> str:
    """Why this grade cannot be posted for a member of a group, or an empty text if it can.

    Canvas gives the posted grade to every member, so all must be due the same one.
    """
    for member in members:
        if member.student not in wanted:
            return f"{who(member)} is left alone"
        if (grade := wanted[member.student].grade) != change.grade:
            return f"{points(change.grade)} here, but {who(member)} has {points(grade)}"
    return ""
