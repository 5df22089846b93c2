"""The instructor's page about the whole class."""

import base64
import hashlib
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from grader.model.holds import HEADINGS, Cause
from grader.model.paths import file_stem
from grader.model.results import Result, TaskResult
from grader.model.similarity import ShortList
from grader.reports import wording
from grader.reports.pages import render
from grader.reports.similarity import name_of

#: The distribution has a band for each tenth of the maximum, and one for full marks or more.
_TENTHS = 10
#: Letters that Unicode does not take apart into a plain one and an accent.
_PLAIN = dict(zip("łøđðħ\N{LATIN SMALL LETTER DOTLESS I}", "loddhi", strict=True)) | {
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
}
_BY_HAND = "Read the code, and score the held tasks."
_ASK_AGAIN = "Ask for the work again, or give a whole grade."
#: What settles each cause of held work.
ADVICE: dict[Cause, str] = {
    "machine": "Put that right, and grade again.",
    "unread": "Save the work in a form that can be read and grade again, or score it by hand.",
    "nothing": _ASK_AGAIN,
    "other_lab": _ASK_AGAIN,
    "rivals": "Score the held tasks, or say in the overrides which `file` counts.",
    "package": "If the package is allowed, install it and grade again. Or score the held tasks.",
    "late": "Give the time of handing in, or an extension.",
    "draft": "To accept it, give the time of handing in. Or give a whole grade.",
    "lost": "Grade a download that holds this work, or give a whole grade.",
    "question": "Mark the answers at the desk.",
}


def folded(text: str) -> str:
    """Remove case and accents, for searching. class.js does the same to what is typed."""
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(_PLAIN.get(c, c) for c in letters if not unicodedata.combining(c))


def shared_answers(results: Iterable[Result]) -> dict[str, dict[str, int]]:
    """By student and task, how many others give the same wrong values."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results:
        for task in result.tasks:
            if task.fingerprint:
                alike[task.id, task.fingerprint].append(result.student)
    shared: dict[str, dict[str, int]] = defaultdict(dict)
    for (id, _), students in alike.items():
        for student in students if students[1:] else ():
            shared[student][id] = len(students) - 1
    return dict(shared)


def class_page(
    results: Iterable[Result],
    alike: ShortList | None = None,
    strays: Sequence[str] = (),
    home: str = "",
) -> str:
    """The page `index.html`. Results are read once and not kept, so a class of any size fits."""
    tally = _Tally()
    for result in results:
        tally.add(result)
    scores = [student.score for student in tally.students if student.score is not None]
    script = render("class.js")
    return render(
        "class.html",
        tally=tally,
        home=home,
        alike=alike,
        name_of=name_of,
        score_of=wording.Score.of,
        search={"plain": _PLAIN, "titles": {id: task.title for id, task in tally.tasks.items()}},
        scores=scores,
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        bands=[tally.bands[band] for band in range(_TENTHS + 1)],
        held=[
            (
                HEADINGS[cause],
                ADVICE.get(cause, _BY_HAND),
                _largest_first(tally.held[cause].items()),
            )
            for cause in HEADINGS
            if cause in tally.held
        ],
        waiting=len(tally.students) - len(scores),
        to_review=_largest_first(tally.to_review.items()),
        strays=strays,
        lacking=[
            id
            for id, task in tally.tasks.items()
            if 2 * task.missing > task.outcomes.total() and not task.bonus
        ],
        mistakes=_largest_first(tally.mistakes.items()),
        shared_answers=_largest_first(tally.shared_answers()),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


class _Student(NamedTuple):
    id: str
    name: str
    #: The name of their pages, ready for a link.
    page: str
    score: float | None
    needs_review: bool
    #: The ids of the tasks that lost points. A bonus task counts only if it was attempted.
    failed: tuple[str, ...]
    #: The ids of the tasks that wait for a person.
    held: tuple[str, ...]
    #: The ids of their recognised mistakes.
    mistakes: tuple[str, ...]
    late_penalty: float
    bonus: float
    #: In a group of held work: where the cause lies.
    place: str = ""


#: What some students have in common, and who they are.
_Group = tuple[object, list[_Student]]


@dataclass
class _TaskTally:
    title: str
    bonus: bool
    missing: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)


class _Tally:
    """What the page needs to know about the results seen so far."""

    def __init__(self) -> None:
        self.title = "No submissions"
        self.max_score = 0.0
        self.students: list[_Student] = []
        self.bands: Counter[int] = Counter()
        self.tasks: dict[str, _TaskTally] = {}
        #: By cause and then by what happened: each student, with where it happened.
        self.held: dict[Cause, dict[str, list[_Student]]] = defaultdict(lambda: defaultdict(list))
        self.to_review: dict[str, list[_Student]] = defaultdict(list)
        self.mistakes: dict[tuple[str, str, str], list[_Student]] = defaultdict(list)
        self._wrong_answers: dict[tuple[str, str], list[_Student]] = defaultdict(list)

    def add(self, result: Result) -> None:
        self.title, self.max_score = result.title, result.max_score
        tasks = wording.shown_tasks(result)
        kinds = {task.id: wording.outcome(task).kind for task in tasks}
        remarks = dict.fromkeys(note.text for note in result.notes if note.needs_review)
        student = _Student(
            id=result.student,
            name=result.name,
            page=f"{quote(file_stem(result.student))}.html",
            score=result.score,
            needs_review=bool(remarks),
            failed=tuple(id for id, kind in kinds.items() if kind in ("partial", "failed")),
            held=tuple(id for id, kind in kinds.items() if kind == "held" and result.holds),
            mistakes=tuple(dict.fromkeys(id for task in tasks for id in task.mistakes)),
            late_penalty=result.late_penalty,
            bonus=sum(task.score for task in tasks if task.bonus),
        )
        self.students.append(student)
        for remark in remarks:
            self.to_review[remark].append(student)
        for hold in {hold.text: hold for hold in reversed(result.holds)}.values():
            self.held[hold.cause][hold.text].append(student._replace(place=hold.place))
        if result.score is not None:
            self.bands[_band(result.score, result.max_score)] += 1
        for task in tasks:
            self._add_task(task, kinds[task.id], student)

    def _add_task(self, task: TaskResult, kind: str, student: _Student) -> None:
        if task.id not in self.tasks:
            self.tasks[task.id] = _TaskTally(task.title, task.bonus)
        self.tasks[task.id].outcomes[kind] += 1
        self.tasks[task.id].missing += task.verdict == "missing"
        if task.mistakes:
            self.mistakes[task.id, ", ".join(task.mistakes), task.diagnosis].append(student)
        if task.fingerprint:
            self._wrong_answers[task.id, task.fingerprint].append(student)

    def shared_answers(self) -> list[_Group]:
        """The groups of students with the same wrong values, each once with all its tasks."""
        tasks: dict[tuple[_Student, ...], list[str]] = defaultdict(list)
        for (task, _), students in self._wrong_answers.items():
            if len(students) > 1:
                tasks[tuple(students)].append(task)
        return [(ids, list(students)) for students, ids in tasks.items()]


def _band(score: float, max_score: float) -> int:
    # Rounded first, or a score right on a boundary could fall into the band below it.
    return min(int(round(_TENTHS * score / max_score, 6)), _TENTHS) if max_score else _TENTHS


def _largest_first(groups: Iterable[_Group]) -> list[_Group]:
    return sorted(groups, key=lambda group: -len(group[1]))
