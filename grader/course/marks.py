"""What people decide at the desk: a log that only grows, and the state that it adds up to."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError

#: A `rubric` is a comment with its points, and a `tick` applies one. `leave` takes a student out of
#: a group, and `dismiss` takes submissions that are alike off that list. `line` is a comment on
#: code. From `change` on, they are about the whole submission.
Kind = Literal[
    "rubric", "tick", "score", "leave", "dismiss", "line",
    "change", "grade", "due", "submitted", "comment",
]  # fmt: skip


class Conflict(GraderError):
    """Going on would overwrite what someone else has decided."""


class Basis(Struct, frozen=True, array_like=True):
    """The work and the points that a marker saw. If they change, the decision is flagged."""

    work: str
    points: float = 0
    #: The score that the grader had given.
    score: float = 0


class Decision(Struct, kw_only=True, omit_defaults=True):
    kind: Kind
    #: Whom it is for. A rubric's comment has neither.
    student: str = ""
    group: str = ""
    #: The task or question. Empty for the whole submission.
    item: str = ""
    #: Tells apart several of one kind. A tick has that of its comment, and `leave` the group's key.
    ref: str = ""
    points: float | None = None
    text: str = ""
    time: datetime | None = None
    #: A line's place and its code.
    place: str = ""
    code: str = ""
    is_removal: bool = False
    #: By student, what the marker saw. It is empty if the decision does not depend on the work.
    seen: dict[str, Basis] = {}
    marker: str = ""
    at: datetime | None = None

    @property
    def owner(self) -> tuple[str, str]:
        return self.student, self.group

    @property
    def slot(self) -> str:
        """Of one owner's decisions, a later one replaces an earlier one in the same slot."""
        return f"{self.kind}/{self.item}/{self.ref}"

    @property
    def subject(self) -> tuple[str, str, str]:
        """What two markers must not decide at once. All points for one answer are one subject."""
        return *self.owner, self.item if self.kind in ("tick", "score") else self.slot

    def removal(self) -> "Decision":
        return replace(self, is_removal=True, seen={})


class Action(Struct, omit_defaults=True):
    """One step by one person. It is saved, and undone, as a whole."""

    marker: str
    at: datetime
    decisions: list[Decision]
    #: The place in the log of the action that this one takes back.
    undoes: int | None = None


class Marks:
    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.log: list[Action] = []
        self._by_owner: dict[tuple[str, str], dict[str, Decision]] = defaultdict(dict)
        self._groups: dict[str, None] = {}
        #: For each action that can still be undone, the decisions that would do it.
        self._reversals: dict[int, list[Decision]] = {}
        self._touched: dict[tuple[str, str, str], list[int]] = defaultdict(list)

    def refresh(self, read: Callable[[int], list[Action]]) -> list[Action] | None:
        """`read` gives the log from a place on. Returns what is new, or None if all of it is."""
        known = self.log[-1:]
        fresh = read(len(self.log) - len(known))
        if is_replaced := fresh[: len(known)] != known:
            self._clear()
        fresh = read(0) if is_replaced else fresh[len(known) :]
        for action in fresh:
            self._add(action)
        return None if is_replaced else fresh

    def of(self, student: str = "", group: str = "") -> dict[str, Decision]:
        return self._by_owner.get((student, group), {})

    def rubric(self, item: str) -> list[Decision]:
        comments = (each for each in self.of().values() if each.item == item)
        return sorted(comments, key=lambda each: each.ref)

    def comment_of(self, tick: Decision) -> Decision | None:
        return self.of().get(f"rubric/{tick.item}/{tick.ref}")

    def left_by(self, student: str) -> set[str]:
        return {each.ref for each in self.of(student).values() if each.kind == "leave"}

    def bearing_on(self, student: str, work: str, groups: Collection[str]) -> list[Decision]:
        """The groups' decisions, then the student's own."""
        found = [*self._of_groups(student, work, groups), *self.of(student).values()]
        return [each for each in found if each.kind != "tick" or self.comment_of(each)]

    def require_unchanged(self, decisions: list[Decision], marker: str, since: int) -> None:
        """`since` is how long the log was when the marker's page was made."""
        for decision in decisions:
            for number in self._touched.get(decision.subject, ()):
                if number >= since and (other := self.log[number].marker) != marker:
                    raise Conflict(
                        f"Not saved: {other} has just decided on this too. Look at their "
                        "decision, and then make yours again if you still want it."
                    )

    def last_by(self, marker: str) -> int | None:
        return next((n for n in reversed(self._reversals) if self.log[n].marker == marker), None)

    def reversal(self, number: int) -> list[Decision]:
        """The decisions that undo an action. A new comment stays if other work has it by now."""
        own = {(each.owner, each.slot) for each in self.log[number].decisions}
        in_use = {
            each.ref
            for decisions in self._by_owner.values()
            for each in decisions.values()
            if each.kind == "tick" and (each.owner, each.slot) not in own
        }
        for each in self.log[number].decisions:
            now = self.of(*each.owner).get(each.slot)
            if now != (None if each.is_removal else each):
                del self._reversals[number]  # Otherwise no earlier action could be undone.
                raise Conflict("That was not undone, as someone else has changed it since.")
        return [
            each
            for each in self._reversals[number]
            if not (each.kind == "rubric" and each.is_removal and each.ref in in_use)
        ]

    def _of_groups(self, student: str, work: str, groups: Collection[str]) -> Iterator[Decision]:
        left = self.left_by(student)
        for group in self._groups:
            if group not in left:
                for each in self.of(group=group).values():
                    # A regrade may move the same work out of its group. The decision stays.
                    if group in groups or (
                        student in each.seen and each.seen[student].work == work
                    ):
                        yield each

    def _add(self, action: Action) -> None:
        number, reversal = len(self.log), []
        self.log.append(action)
        for each in action.decisions:
            slots = self._by_owner[each.owner]
            reversal.append(slots.pop(each.slot, each.removal()))
            if not each.is_removal:
                slots[each.slot] = each
            if each.group:
                self._groups[each.group] = None
            self._touched[each.subject].append(number)
        if action.undoes is None:
            self._reversals[number] = reversal[::-1]
        else:
            self._reversals.pop(action.undoes, None)
