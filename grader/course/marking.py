"""A class while it is marked: its papers, its queue and its decisions, kept current in memory."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, Protocol, TypeVar

from msgspec.structs import replace

from grader.course.marks import Action, Basis, Decision, Marks
from grader.course.papers import Group, Paper, short_name
from grader.course.store import Record, Terms
from grader.errors import GraderError
from grader.intake.work import Work
from grader.model.similarity import Findings, Pair, SideBySide

_T = TypeVar("_T")
#: These kinds of decision stay right whatever the student hands in later.
_OF_NO_ATTEMPT = ("rubric", "leave", "dismiss", "due", "comment")


class Source(Protocol):
    """Where a class is kept: an output folder, or the service's database."""

    def terms(self) -> Terms:
        """It returns the same object for as long as the terms do not change."""

    def versions(self) -> Mapping[str, object]:
        """By student, something that changes whenever their record does."""

    def record(self, student: str) -> Record | None: ...

    def work(self, student: str) -> Work: ...

    def findings(self) -> Findings | None:
        """Which submissions are unusually alike. None if they have not been compared."""

    def side_by_side(self, pair: Pair) -> SideBySide: ...

    def actions(self, start: int) -> list[Action]: ...

    def append(self, make: Callable[[], Action]) -> None:
        """Calls `make` while nobody else can append. The action is on disk when this returns."""


class Step(NamedTuple):
    student: str
    #: A task or a question. Empty for the whole submission.
    item: str


@dataclass
class Pile:
    """Work that is marked in one go, such as all answers to a question: one line of the queue."""

    key: str
    #: `held`, `question`, `flagged`, or the kind of its group.
    kind: str
    title: str
    steps: list[Step] = field(default_factory=list)
    group: Group | None = None


class _Progress(NamedTuple):
    decided: frozenset[str]
    flagged: tuple[str, ...]
    #: The causes that still hold it.
    held: frozenset[str]


class Marking:
    """Use it inside `with marking.current()`, which reads again whatever has changed."""

    def __init__(self, source: Source) -> None:
        self.source, self.marks = source, Marks()
        self.terms = source.terms()
        self.papers: dict[str, Paper] = {}
        #: Students by the short names that addresses use.
        self.handles: dict[str, str] = {}
        self.members: dict[str, list[str]] = {}
        self._piles: dict[str, Pile] = {}
        self._versions: Mapping[str, object] = {}
        self._progress: dict[str, _Progress] = {}
        self._lock = threading.RLock()

    @contextmanager
    def current(self) -> Iterator[None]:
        with self._lock:
            self._refresh_papers()
            self._refresh_marks()
            yield

    def between_pages(self, items: Iterable[_T]) -> Iterator[_T]:
        """Yields the items, but pauses while a page is made, so background work delays nobody."""
        for item in items:
            with self._lock:
                pass
            yield item

    def decide(self, marker: str, since: int, decisions: list[Decision]) -> None:
        def make() -> Action:
            self._refresh_marks()
            self.marks.require_unchanged(decisions, marker, since)
            now = datetime.now(UTC)
            made = [replace(d, marker=marker, at=now, seen=self._seen(d)) for d in decisions]
            return Action(marker, now, made)

        self.source.append(make)
        self._refresh_marks()

    def undo(self, marker: str) -> Action:
        """Returns the action that was taken back."""
        undone: list[Action] = []

        def make() -> Action:
            self._refresh_marks()
            if (number := self.marks.last_by(marker)) is None:
                raise GraderError("You have nothing to undo.")
            undone.append(self.marks.log[number])
            return Action(marker, datetime.now(UTC), self.marks.reversal(number), number)

        self.source.append(make)
        self._refresh_marks()
        return undone[0]

    def affected_by(self, actions: Iterable[Action], *, by_rubric: bool = True) -> set[str]:
        decisions = [each for action in actions for each in action.decisions]
        if by_rubric and (edited := {each.ref for each in decisions if each.kind == "rubric"}):
            everything = (each for action in self.marks.log for each in action.decisions)
            decisions += [each for each in everything if each.kind == "tick" and each.ref in edited]
        students = {each.student for each in decisions}
        if groups := {each.group for each in decisions if each.group}:
            students.update(*(self.members.get(group, ()) for group in groups))
            # Those who were in the group once may still have its decisions.
            students.update(
                *(d.seen for a in self.marks.log for d in a.decisions if d.group in groups)
            )
        return students & self.papers.keys()

    def queue(self) -> list[Pile]:
        """Held work by cause, questions, decisions that need another look, and then groups."""
        piles = [*self._piles.values(), self._flagged()]
        order = {"held": 0, "question": 1, "flagged": 2}
        return sorted(
            (pile for pile in piles if pile.steps and self._is_listed(pile)),
            key=lambda pile: (order.get(pile.kind, 3), -len(pile.steps)),
        )

    def pile(self, key: str) -> Pile | None:
        return self._flagged() if key == "flagged" else self._piles.get(key)

    def is_done(self, pile: Pile, step: Step) -> bool:
        progress = self.progress(step.student)
        if pile.kind == "held" and pile.group and pile.group.what not in progress.held:
            return True
        return pile.kind != "flagged" and step.item in progress.decided

    def progress(self, student: str) -> _Progress:
        if student not in self._progress:
            paper = self.papers[student]
            made = paper.decisions(self.marks)
            decided = {id for id, mark in paper.overrides.marks.items() if mark.has_points}
            decided |= {d.item for d in made if d.kind == "tick" or d.points is not None} - {""}
            if paper.overrides.grade is not None or any(d.kind == "grade" for d in made):
                decided |= self.terms.scheme.points.keys()
            is_held = any(hold.cause != "question" for hold in paper.plain.holds)
            holds = paper.final(self.marks, made).holds if is_held else []
            self._progress[student] = _Progress(
                frozenset(decided),
                tuple(dict.fromkeys(item for item, _ in paper.flags(made))),
                frozenset(hold.cause for hold in holds),
            )
        return self._progress[student]

    def covered_by(self, group: str) -> list[str]:
        return [s for s in self.members.get(group, ()) if group not in self.marks.left_by(s)]

    def _seen(self, decision: Decision) -> dict[str, Basis]:
        if decision.is_removal or decision.kind in _OF_NO_ATTEMPT or decision.seen:
            return decision.seen
        students = self.members.get(decision.group, ()) if decision.group else [decision.student]
        return {student: self.papers[student].basis(decision.item) for student in students}

    def _is_listed(self, pile: Pile) -> bool:
        if pile.kind not in ("change", "answer") or self.marks.of(group=pile.key):
            return True
        first, item = pile.steps[0]
        is_repeat = pile.kind == "answer" and any(
            group.kind == "change" and group.item == item and self._piles[key].steps == pile.steps
            for key, group in self.papers[first].groups.items()
        )
        return len(pile.steps) > 1 and not is_repeat

    def _flagged(self) -> Pile:
        steps = [Step(id, item) for id in self.papers for item in self.progress(id).flagged]
        return Pile("flagged", "flagged", "Decisions that need another look", steps)

    def _refresh_marks(self) -> None:
        if (fresh := self.marks.refresh(self.source.actions)) is None:
            self._progress.clear()
        elif fresh:
            # Editing a comment's words or points does not change what is done.
            removes = any(
                action.undoes is not None or any(each.is_removal for each in action.decisions)
                for action in fresh
            )
            for student in self.affected_by(fresh, by_rubric=removes):
                self._progress.pop(student, None)

    def _refresh_papers(self) -> None:
        terms, versions = self.source.terms(), self.source.versions()
        if terms is self.terms and versions == self._versions:
            return
        known = self._versions if terms is self.terms else {}
        papers = {}
        for student in sorted(versions):
            if known.get(student) == versions[student] and student in self.papers:
                papers[student] = self.papers[student]
            elif record := self.source.record(student):
                papers[student] = Paper(terms, replace(record, result=record.result.in_brief()))
                self._progress.pop(student, None)
        self.terms, self._versions, self.papers = terms, versions, papers
        self.handles = {short_name(student): student for student in papers}
        self._sort_into_piles()

    def _sort_into_piles(self) -> None:
        self.members, self._piles = defaultdict(list), {}
        # The order gives nobody away, so that work can be marked with names hidden.
        students = [self.handles[handle] for handle in sorted(self.handles)]
        for id, question in self.terms.scheme.policy.questions.items():
            steps = [Step(student, id) for student in students]
            self._piles[f"question-{id}"] = Pile(
                f"question-{id}", "question", question.title, steps
            )
        for student in students:
            paper = self.papers[student]
            for key, group in paper.groups.items():
                self.members[key].append(student)
                if group.kind != "held" or not group.item:
                    if key not in self._piles:
                        self._piles[key] = Pile(key, group.kind, group.about, [], group)
                    self._piles[key].steps += (Step(student, id) for id in _items(paper, group))


def _items(paper: Paper, group: Group) -> list[str]:
    if group.item or not paper.plain.has_work:
        return [group.item]
    return [t.id for t in paper.plain.tasks if t.hold and t.hold.cause == group.what] or [""]
