"""One student's paper: what the grader found, the groups that it is in, and what people decided."""

import hashlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.course.adjusting import adjusted
from grader.course.marks import Basis, Decision, Marks
from grader.course.overrides import Decisions, Mark
from grader.course.store import Record, Terms
from grader.model.holds import HEADINGS
from grader.model.results import Adjustment, LineComment, Note, Result, TaskResult

NOT_RERUN = Note(
    "This result is from an earlier download, and the lab or its data has changed since.",
    needs_review=True,
)
_OLD_WORKSHEET = Note(
    "The work has changed, but its time in the worksheet has not. That may be out of date.",
    needs_review=True,
)
_OLD_DOWNLOAD = Note(
    "Its time in the worksheet has changed, but the work has not. The download may be out of date.",
    needs_review=True,
)
_NAMES = {"line": "a line of code", "submitted": "the time of handing in"}


class Group(NamedTuple):
    """What several students' work has in common."""

    kind: Literal["held", "mistake", "change", "answer"]
    #: The task. Empty for a cause that holds the whole submission.
    item: str
    #: The cause, the mistake's id, the change or the wrong answer's fingerprint.
    what: str
    about: str

    @property
    def key(self) -> str:
        return short_name(f"{self.kind}/{self.item}/{self.what}")


def short_name(text: str) -> str:
    """A digest that can stand for the text in a web address, and gives no name away."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Paper:
    def __init__(self, terms: Terms, record: Record) -> None:
        self.terms, self.record = terms, record
        self.student, self.work = record.result.student, record.provenance.submission
        self.overrides = terms.overrides.get(self.student) or Decisions()
        #: The result under the policy, before any person's decision.
        self.plain = adjusted(record.result, record.receipt, terms.scheme, Decisions())
        self.groups = {group.key: group for group in self._groups()}

    def basis(self, item: str) -> Basis:
        if not item:
            return Basis(self.work, self.plain.max_score, self.plain.points_so_far)
        score = next((task.score for task in self.plain.tasks if task.id == item), 0)
        return Basis(self.work, self.terms.scheme.points.get(item, 0), score)

    def decisions(self, marks: Marks) -> list[Decision]:
        made = marks.bearing_on(self.student, self.work, self.groups)
        if not self.terms.is_work_ordered:
            return made
        # A score for a later attempt says nothing of this one. A change to the grade holds for all.
        return [
            each
            for each in made
            if each.kind in ("change", "grade", "submitted")
            or each.group in self.groups
            or self.student not in each.seen
            or each.seen[self.student].work <= self.work
        ]

    def final(self, marks: Marks, made: list[Decision] | None = None) -> Result:
        """The result with people's decisions. Give `made` to apply only those."""
        made, record = self.decisions(marks) if made is None else made, self.record
        result = adjusted(
            record.result, record.receipt, self.terms.scheme, self._merged(marks, made)
        )
        flags = dict.fromkeys(text for _, text in self.flags(made))
        result.notes += (Note(text, needs_review=True) for text in flags)
        if self.terms.lab_digest not in ("", record.provenance.lab):
            result.notes.append(NOT_RERUN)
        if self.terms.has_worksheet and not result.accepted:
            if record.is_superseded:
                result.notes.append(_OLD_DOWNLOAD)
            elif record.timed not in ("", self.work):
                result.notes.append(_OLD_WORKSHEET)
        return result

    def flags(self, made: list[Decision]) -> Iterator[tuple[str, str]]:
        """Each decision that needs another look: its task or question, and why."""
        for key, what in self.overrides.about_an_attempt().items():
            item = what if what in self.overrides.marks else ""
            now = self.basis(item)
            scores = self.record.marked_scores.get(key, (now.points, now.score))
            if why := _change(Basis(self.record.marked.get(key, self.work), *scores), now):
                yield item, f"The instructor's decision on `{what}` was made {why}."
        for each in made:
            what = f"`{each.item}`" if each.item else _NAMES.get(each.kind, "the whole grade")
            if why := self.why_outdated(each):
                yield each.item, f"The instructor's decision on {what} was made {why}."
            if each.student and self._is_also_overridden(each):
                yield each.item, f"The overrides also decide {what}. The desk's decision counts."

    def why_outdated(self, decision: Decision) -> str:
        if not decision.seen:
            return ""
        now = self.basis(decision.item)
        # The marker never saw a student who joined the group later, so only the points can differ.
        then = decision.seen.get(self.student) or replace(
            now, points=next(iter(decision.seen.values())).points
        )
        return _change(replace(now, work=then.work) if decision.kind in _NAMES else then, now)

    def _is_also_overridden(self, decision: Decision) -> bool:
        if decision.kind in ("tick", "score"):
            mark = self.overrides.marks.get(decision.item)
            return bool(mark and mark.has_points and decision.kind == "score")
        is_graded = decision.kind == "grade" and self.overrides.grade is not None
        return is_graded or decision.kind in self.overrides.times

    def _merged(self, marks: Marks, made: list[Decision]) -> Decisions:
        """Decisions for groups, then the overrides, then the student's own. A later one wins."""
        merged, ticked = Decisions(), set[str]()
        self._lay(merged, marks, [each for each in made if each.group], ticked)
        rows = self.overrides
        for mark in rows.marks.values():
            _lay_mark(merged, mark)
        merged.times |= rows.times
        merged.comments += rows.comments
        merged.changes += rows.changes
        merged.grade = merged.grade if rows.grade is None else rows.grade
        self._lay(merged, marks, [each for each in made if each.student], ticked)
        return merged

    def _lay(self, merged: Decisions, marks: Marks, made: list[Decision], ticked: set[str]) -> None:
        # A score that was typed in comes last, so that it is the score whatever else is applied.
        for each in sorted(made, key=lambda each: (each.kind == "score", each.ref)):
            if each.kind == "tick" and each.ref not in ticked and (rule := marks.comment_of(each)):
                ticked.add(each.ref)
                points = rule.points or 0
                text = f"{rule.text} ({points:+g})" if points else rule.text
                _lay_mark(merged, Mark(each.item, None, text, (points,)))
            elif each.kind == "score":
                _lay_mark(merged, Mark(each.item, each.points, each.text))
            elif each.kind == "line":
                merged.lines.append(LineComment(each.place, each.code, each.text))
            elif each.kind == "change":
                merged.changes.append(Adjustment(each.text, each.points or 0))
            elif each.kind == "grade":
                merged.grade = each.points
            elif each.time:
                merged.times[each.kind] = each.time
            if each.kind in ("grade", "comment") and each.text:
                merged.comments.append(each.text)

    def _groups(self) -> Iterator[Group]:
        for cause in dict.fromkeys(hold.cause for hold in self.plain.holds):
            if cause != "question":
                yield Group("held", "", cause, HEADINGS[cause])
        found = {task.id: task for task in self.record.result.tasks}
        for task in self.plain.tasks:
            if task.verdict != "passed" and task.id in found:
                yield from _groups_of(found[task.id])


def _groups_of(task: TaskResult) -> Iterator[Group]:
    if task.hold:
        yield Group("held", task.id, task.hold.cause, HEADINGS[task.hold.cause])
    elif task.mistakes:
        yield Group("mistake", task.id, ", ".join(task.mistakes), task.diagnosis or task.message)
    else:
        if changes := "; ".join(task.for_staff.changes if task.for_staff else ()):
            yield Group("change", task.id, changes, f"The same change puts it right: {changes}")
        if task.fingerprint:
            yield Group("answer", task.id, task.fingerprint, "The same wrong values on every case.")


def _lay_mark(merged: Decisions, mark: Mark) -> None:
    """A score replaces the points beneath it. Comments add up."""
    if under := merged.marks.get(mark.task):
        if mark.score is None:
            mark = mark._replace(score=under.score, changes=under.changes + mark.changes)
        mark = mark._replace(comment=" · ".join(filter(None, (under.comment, mark.comment))))
    merged.marks[mark.task] = mark


def _change(then: Basis, now: Basis) -> str:
    if then.work != now.work:
        return "for an earlier attempt"
    if then.points != now.points:
        return f"when it was worth {then.points:g}, not {now.points:g}"
    if then.score != now.score:
        return f"when the grader gave {then.score:g}, not {now.score:g}"
    return ""
