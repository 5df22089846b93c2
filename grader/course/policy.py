"""The course's policy: which tasks count, when work is due, and what lateness costs."""

import copy
import re
import tomllib
from collections.abc import Collection
from datetime import date, datetime, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta, Struct

from grader.course.times import read_time
from grader.errors import GraderError
from grader.lab.definition import Lab, Task
from grader.tables import TextFile

_Percent = Annotated[float, Meta(ge=0, le=100)]
_MOST_POINTS = 10_000
_MOST_GRACE = 7 * 24 * 60
ONE_SLIP = "one_slip"


class Question(Struct, forbid_unknown_fields=True):
    """What a person marks."""

    title: Annotated[str, Meta(pattern=r"^[^\r\n]+\Z")]
    #: Markdown, with formulas between dollar signs.
    prompt: str
    points: Annotated[float, Meta(gt=0, le=_MOST_POINTS)]


class Policy(Struct, forbid_unknown_fields=True, dict=True):
    format: Literal[1, 2] = 2
    due: str = ""
    timezone: str = ""
    #: Work that is late by at most this is on time. Each day of lateness ends that much later too.
    grace_minutes: Annotated[int, Meta(ge=0, le=_MOST_GRACE)] = 0
    #: The penalty for each day that has begun, as a percentage of the score earned.
    late_percent_per_day: _Percent = 0
    late_percent_at_most: _Percent = 100
    bonus_at_most: Annotated[float, Meta(ge=0, le=_MOST_POINTS)] | None = None
    #: The tasks that count, with their points. If it lists only zeros, those tasks are dropped and
    #: all others count.
    tasks: dict[str, Annotated[float, Meta(ge=0, le=_MOST_POINTS)]] | None = None
    #: Whether the self-check, too, points at the line that a small change would put right.
    self_check_hints: bool = True
    #: Looser relative tolerances than the lab's, by task.
    tolerance: dict[str, Annotated[float, Meta(gt=0, lt=1)]] = {}
    #: The least share of a task's points for `task.mistake`, or for `one_slip`.
    credit: dict[str, Annotated[float, Meta(ge=0, le=1)]] = {}
    questions: dict[str, Question] = {}
    #: Which attempt is the grade over LTI, where a student may hand in several times.
    attempt_that_counts: Literal["latest", "best"] = "latest"

    @cached_property
    def due_time(self) -> datetime | None:
        zone = ZoneInfo(self.timezone) if self.timezone else None
        return read_time(self.due, zone) if self.due else None

    @property
    def zone(self) -> tzinfo | None:
        """The zone for times that come without one: `timezone`, or else that of `due`."""
        if self.timezone:
            return ZoneInfo(self.timezone)
        return self.due_time.tzinfo if self.due_time else None

    def select(self, lab: Lab) -> Lab:
        """A copy of the lab with only the tasks that count, at this course's points."""
        if self.tasks is None:
            return lab
        is_only_dropping = self.tasks and not any(self.tasks.values())
        points = {task.id: task.points for task in lab.tasks if is_only_dropping} | self.tasks
        chosen: dict[Task, Task] = {}

        def counted(helpers: list[Task]) -> list[Task]:
            """These helpers, with each one that does not count replaced by its own helpers."""
            return [
                found
                for helper in helpers
                for found in (
                    [chosen[helper]] if helper in chosen else counted([*helper.builds_on])
                )
            ]

        for task in (task for task in lab.tasks if points.get(task.id)):
            chosen[task] = copy.copy(task)
            chosen[task].points = points[task.id]
            chosen[task].builds_on = counted([*task.builds_on])
            chosen[task].variants = [copy.copy(variant) for variant in task.variants]
            for variant in chosen[task].variants:
                variant.points = points[task.id]
        selected = copy.copy(lab)
        selected.tasks = list(chosen.values())
        return selected


def read_policy(path: Path | None, lab: Lab) -> Policy:
    return policy_in(TextFile.read(path) if path else None, lab)


def policy_in(file: TextFile | None, lab: Lab | None) -> Policy:
    """Read and check a policy. Without a lab, the names of its tasks are not checked."""
    if file is None:
        return Policy()
    path = file.path
    try:
        fields = {key.lower(): value for key, value in tomllib.loads(file.text).items()}
        if isinstance(fields.get("due"), date):
            fields["due"] = str(fields["due"])
        if isinstance(fields.get("credit"), dict):
            fields["credit"] = _with_dots(fields["credit"])
        policy = msgspec.convert(fields, Policy)
        if policy.late_percent_per_day and not policy.due:
            raise ValueError("a late penalty needs `due`")
        policy.due_time  # noqa: B018 - it is checked as it is read
        if lab:
            _fit_to(lab, policy)
    except ZoneInfoNotFoundError:
        raise GraderError(f"{path}: unknown `timezone`. Write it as in Europe/Prague.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise GraderError(f"{path}: {str(error).replace('$.', '')}.") from error
    return policy


def _with_dots(table: dict[str, object]) -> dict[str, object]:
    """Flatten `[credit]`, since TOML reads an unquoted `task.mistake` as a nested table."""
    flat: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{mistake}": share for mistake, share in value.items()}
        else:
            flat[key] = value
    return flat


def _fit_to(lab: Lab, policy: Policy) -> None:
    """Check the policy against the lab, and respell its task names as the lab has them."""
    ids = [task.id for task in lab.tasks]
    policy.tolerance = {task_id(name, ids): each for name, each in policy.tolerance.items()}
    for task in (task for task in lab.tasks if task.id in policy.tolerance):
        if task.draws or policy.tolerance[task.id] < task.tolerance:
            least = "none, as it draws" if task.draws else f"{task.tolerance:g} or more"
            raise ValueError(f"[tolerance] can only loosen a task. {task.id} takes {least}")
    if policy.tasks is not None:
        policy.tasks = {task_id(name, ids): worth for name, worth in policy.tasks.items()}
        if all(task.bonus for task in policy.select(lab).tasks):
            raise ValueError("[tasks] leaves no task but bonus ones")
    policy.credit = {_credited(name, lab): share for name, share in policy.credit.items()}
    for id in policy.questions:
        if not re.fullmatch(r"[\w-]{1,60}", id) or id.lower() in map(str.lower, ids):
            raise ValueError(
                f"the question {id!r} needs an id of letters, digits, - and _ that no task has"
            )


def _credited(name: str, lab: Lab) -> str:
    """Check a name in `[credit]`, and return it with its task spelt as in the lab."""
    if name == ONE_SLIP:
        return name
    id, _, mistake = name.partition(".")
    id = task_id(id, [task.id for task in lab.tasks])
    [task] = (task for task in lab.tasks if task.id == id)
    known = [each.__name__ for form in (task, *task.variants) for each in form.mistakes]
    if mistake not in known:
        named = ", ".join(dict.fromkeys(known)) or "none"
        raise ValueError(f"[credit] has {name!r}, but the named mistakes of {id} are: {named}")
    return f"{id}.{mistake}"


def task_id(name: str, ids: Collection[str]) -> str:
    """The id that a person means by this name, which may be in another case."""
    for id in ids:
        if id == name or (name not in ids and id.lower() == name.lower()):
            return id
    raise ValueError(f"{name!r} is not one of the tasks that count: {', '.join(ids)}")
