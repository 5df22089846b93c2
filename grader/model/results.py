"""The one record of a grade. Every page, table and export is rendered from it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.model.holds import Hold

FORMAT = 2
_MOST_REASONS = 3
#: The message for a function that is still as the starter has it.
NOT_WRITTEN = "It is not written yet."

Verdict = Literal["passed", "wrong", "error", "missing", "timeout", "memory", "held"]
LanguageName = Literal["python", "matlab"]
#: Who gave a submission its id, and so where a gradebook may list it. Empty if not known.
Origin = Literal[
    "", "Blackboard", "Brightspace", "Canvas", "Canvas, anonymous", "Gradescope", "Moodle", "folder"
]


class FailedCall(Struct, kw_only=True):
    """The smallest public call that failed, written in the student's language."""

    call: str
    about: str = ""
    expected: str
    #: The task has a check, so answers other than `expected` may be right too.
    has_other_answers: bool = False
    #: Empty if the function did not return.
    actual: str = ""
    #: The student's own lines, then the error.
    traceback: str = ""
    printed: str = ""


#: A chart's coordinates run from 0 to this, across its ranges.
CHART_SIZE = 1_000
SHADES = 10

#: `right` is the expected curve. All else is the student's.
StrokeStyle = Literal["line", "points", "area", "rule", "contour", "right"]


class Stroke(Struct):
    style: StrokeStyle
    #: Pairs (x, y) of little-endian 16-bit integers. The pair (-1, -1) breaks a line.
    points: bytes
    label: str = ""


class Chart(Struct, omit_defaults=True):
    """One panel of a figure from a public call, in just enough detail to draw it on a page."""

    title: str
    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    strokes: list[Stroke]
    #: An image, row by row from the bottom: a byte below SHADES for each cell, across `z_range`.
    shades: bytes = b""
    columns: int = 0
    z_range: tuple[float, float] | None = None


class Figure(Struct):
    caption: str
    charts: list[Chart]


#: What kind of thing a student should look at.
SlipKind = Literal[
    "", "arguments", "bounds", "brackets", "comparison", "constant", "ending", "factor", "flow",
    "function", "indentation", "missing_call", "missing_step", "name", "off_by_one", "operator",
    "order", "return", "sequence", "special_case", "statement", "stray", "unused",
]  # fmt: skip


class Listing(Struct):
    """One of the student's own functions."""

    #: A file, or a notebook's cell.
    origin: str
    first_line: int
    lines: list[str]

    @property
    def by_place(self) -> dict[str, str]:
        """Each of its lines by its place, such as "parzen.py, line 12"."""
        numbered = enumerate(self.lines, self.first_line)
        return {f"{self.origin}, line {number}": line for number, line in numbered}


class Slip(Struct, frozen=True):
    """Where a small change to the student's own code puts a task right."""

    place: str
    kind: SlipKind = ""
    #: The range of characters in that line to look at.
    start: int = 0
    end: int = 0


class ForStaff(Struct, omit_defaults=True):
    """What no student may see. It is kept in what the grader found, and not in a final result."""

    #: The first hidden call that fails.
    hidden_call: FailedCall | None = None
    #: The edits that put the task right. The same edit has the same text for every student.
    changes: list[str] = []


class TaskResult(Struct, kw_only=True):
    id: str
    title: str
    score: float
    max_score: float
    #: Its points come on top of the lab's maximum.
    bonus: bool = False
    verdict: Verdict
    #: What happened and, where a mistake was recognised, its explanation.
    message: str
    #: Why its verdict is `held`. Its score is then what it has earned so far.
    hold: Hold | None = None
    #: The ids of the recognised mistakes.
    mistakes: list[str] = []
    #: The explanation of those mistakes on its own. `message` ends with it.
    diagnosis: str = ""
    #: The score was earned with right answers standing in for the helpers in `failed_helpers`.
    carried_forward: bool = False
    #: It passes with values that are not quite the reference's. That may upset later tasks.
    is_inexact: bool = False
    #: The tasks that this one builds on and that failed too.
    failed_helpers: list[str] = []
    cases: int = 0
    cases_passed: int = 0
    #: Where the graded function is defined, such as "parzen.py, line 12".
    place: str = ""
    failed_call: FailedCall | None = None
    figure: Figure | None = None
    notes: list[str] = []
    #: Set if the instructor gave the score: what the grader had given.
    overridden_from: float | None = None
    #: The instructor's comment on the task.
    comment: str = ""
    #: A digest that is equal for students whose wrong values agree on every case. It is empty if a
    #: known mistake explains the values.
    fingerprint: str = ""
    #: Where small changes put it right. If there are two, both are needed.
    slips: list[Slip] = []
    #: The code to show for a failed task: its function, and any other that has a slip.
    listings: list[Listing] = []
    #: Where it was running when it was stopped.
    stuck_at: str = ""
    for_staff: ForStaff | None = None


class Note(Struct, frozen=True):
    """A remark on the submission as a whole. It costs no points."""

    text: str
    place: str = ""
    #: The instructor should look at this submission.
    needs_review: bool = False

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Adjustment(Struct, frozen=True):
    """What the course's policy or the instructor did to the total, such as a late penalty."""

    text: str
    points: float = 0


class QuestionResult(Struct):
    """A question that a person marks."""

    id: str
    title: str
    #: None until it is marked.
    score: float | None
    max_score: float
    comment: str = ""


class LineComment(Struct):
    """A marker's comment on one line of the student's code."""

    place: str
    code: str
    text: str


class Result(Struct, kw_only=True):
    format: int = FORMAT
    student: str
    #: The student's name, where the LMS gave one.
    name: str = ""
    #: Other ids under which a gradebook may list this work.
    other_ids: list[str] = []
    origin: Origin = ""
    #: When the work was handed in. It has no zone if neither the LMS nor the policy gives one.
    submitted_at: datetime | None = None
    #: The due time, with any extension. It is set only if the policy has a late penalty.
    due_at: datetime | None = None
    #: The points that lateness cost. They are among the adjustments too.
    late_penalty: float = 0
    #: The instructor gave the whole grade or the time of handing in, whatever the LMS says.
    accepted: bool = False
    lab: str
    title: str
    status: Literal["graded", "not_graded"]
    #: The grade, with bonus points and adjustments. It is None when not graded.
    score: float | None
    #: When not graded, the points that it has earned even if all that is held earns nothing more.
    score_so_far: float | None = None
    #: The points for everything but the bonus tasks.
    max_score: float
    #: Why the submission was not graded.
    reason: str = ""
    #: The separate holds that `reason` sums up.
    holds: list[Hold] = []
    language: LanguageName = "python"
    #: A student's self-check. Its scores are not grades, and are not shown.
    public_only: bool = False
    tasks: list[TaskResult] = []
    questions: list[QuestionResult] = []
    line_comments: list[LineComment] = []
    adjustments: list[Adjustment] = []
    notes: list[Note] = []

    def __post_init__(self) -> None:
        if self.status == "not_graded" and not self.holds:  # Format 1 has only the reason.
            self.holds = [Hold("machine", self.reason)]

    def conclude(self, total: float, holds: Iterable[Hold]) -> None:
        """Set the status and the score. The total becomes the grade, unless something is held."""
        self.holds = list(dict.fromkeys(holds))
        self.status = "not_graded" if self.holds else "graded"
        self.score, self.score_so_far = (None, total) if self.holds else (total, None)
        self.reason = " ".join(map(str, self.holds[:_MOST_REASONS]))

    def in_brief(self) -> "Result":
        """A copy with only what a class's tables need, so that a large class fits in memory."""
        tasks = [
            replace(
                task,
                figure=None,
                failed_call=None,
                listings=[],
                for_staff=task.for_staff and replace(task.for_staff, hidden_call=None),
            )
            for task in self.tasks
        ]
        return replace(self, tasks=tasks)

    @property
    def points_so_far(self) -> float:
        """The grade, or what held work has earned so far."""
        return (self.score_so_far if self.score is None else self.score) or 0

    @property
    def has_work(self) -> bool:
        """Whether any task's function was found."""
        return any(task.place for task in self.tasks)

    @property
    def may_pass(self) -> bool:
        """Whether grading it again may go better, because this machine was the cause of a hold."""
        return any(hold.cause == "machine" for hold in self.holds)


class Receipt(Struct, kw_only=True):
    """What the LMS says about a submission, apart from its files."""

    name: str = ""
    #: Other ids under which a gradebook may list this work: a login, an address, a team's members.
    other_ids: list[str] = []
    origin: Origin = ""
    #: When the work was handed in. It has no zone if the LMS gives none, or only a `zone_name`.
    submitted_at: datetime | None = None
    #: An abbreviation such as CST, which only the policy's zone can explain.
    zone_name: str = ""
    #: Why there is no time, where the LMS should have given one.
    why_untimed: str = ""
    marked_late: bool = False
    #: The student's own due time, where it is not the class's.
    extension: datetime | None = None
    is_draft: bool = False
    #: Changes when the student hands in again. Only an LMS's API gives it.
    attempt: str = ""
    #: The same for students who hand in together, where the LMS gives each a copy of the work.
    team: str = ""
    notes: list[Note] = []
