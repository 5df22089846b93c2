"""What was seen when a submission ran. It holds no verdict on any value."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from grader.model.holds import Hold
from grader.model.protocol import (
    Absent,
    Answer,
    Ask,
    Broken,
    Found,
    Raised,
    Remark,
    Returned,
)

Ending = Literal["timeout", "memory", "error"]


class Stopped(Struct):
    """The process was killed, or died."""

    cause: Ending
    #: Completes "It ...". The grader writes it, so it is safe to show for a hidden call too.
    reason: str
    #: Why that may not be the student's fault.
    doubt: Hold | None = None


Outcome = Returned | Raised | Stopped


class TaskRun(Struct):
    function: Found | Broken | Absent | Stopped
    #: One for each case in order, up to the first that stopped the process.
    outcomes: list[Outcome] = []
    pointwise: bool = False
    #: Vectors were passed as columns.
    columns: bool = False
    #: The helpers for which right answers stood in.
    stand_ins: list[str] = []


class Loading(Struct):
    """How a submission is loaded, after what earlier attempts have shown."""

    only_needed: bool = False
    #: The places of the statements that got stuck even when only the needed ones were run.
    stuck: list[str] = []
    #: Set once no attempt is left.
    failure: Stopped | None = None


class Observations(Struct):
    runs: dict[str, TaskRun]
    remarks: list[Remark]
    loading: Loading
    #: The files or folders that hold other versions of what was run.
    rivals: list[str] = []
    #: How many tasks have a function, whether or not it was called.
    written: int = 0


#: Answers a stand-in's request.
Oracle = Callable[[Ask], Answer]


class Retry(NamedTuple):
    """A second try of some tasks, with right answers standing in for their failed helpers."""

    helpers: Mapping[str, list[str]]
    oracle: Oracle | None
    first: Observations
