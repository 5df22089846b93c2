"""What a hint needs and what was found for it. The sandbox's interpreter never imports this."""

from typing import NamedTuple

from msgspec import Struct

from grader.model.observations import Outcome, TaskRun
from grader.model.plans import PlannedCase, PlannedTask
from grader.model.protocol import Edited


class Wanted(NamedTuple):
    """A failed task whose feedback lacks a call that shows it, or a place in the code."""

    #: In the student's form and language, with fresh cases among its public ones.
    task: PlannedTask
    run: TaskRun
    needs_call: bool
    needs_place: bool


class Leads(Struct):
    """What was found for a failed task. It comes from a process that had seen no hidden input."""

    failure: tuple[PlannedCase, Outcome] | None = None
    #: The edits with which it passes every case.
    edited: list[Edited] = []
    stuck_at: tuple[str, int] | None = None
