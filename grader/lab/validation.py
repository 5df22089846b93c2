"""The checks of `grader validate` that need only the lab: slips in options, and weak cases."""

import dis
import importlib.util
import inspect
import math
import pkgutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from grader.lab.answers import reference_value
from grader.lab.definition import Task
from grader.model.acceptance import assess
from grader.model.plans import PlannedTask
from grader.model.values import Array, Value


class Margin(NamedTuple):
    """How far a known mistake is from passing: its largest error on any case."""

    error: float
    mistake: str


def reference_faults(task: Task, planned: PlannedTask) -> Iterator[str]:
    """Run the reference a second time, to find out if it is random, keeps state or is slow."""
    with tempfile.TemporaryDirectory() as folder:
        for case in planned.cases:
            started = time.thread_time()
            value = reference_value(task, case.args, Path(folder), seed=1)
            if time.thread_time() - started > task.cpu_seconds:
                yield f"{task.id}: the reference needs more than {task.cpu_seconds:g} s"
            if not assess(planned, case, value).is_accepted:
                yield f"{task.id}: the reference gives other values when it is run again"


def constant_faults(task: PlannedTask) -> Iterator[str]:
    """Report a task that a function could pass by always returning the same value."""
    constants: list[Value] = [Array.of(0), Array.of(1), *(case.expected for case in task.cases)]
    if any(all(assess(task, case, each).is_accepted for case in task.cases) for each in constants):
        yield f"{task.id}: a constant answer passes every case"


def margins(task: PlannedTask) -> Iterator[Margin]:
    """The margin of each known mistake. A task with a check has none, as it uses no tolerance."""
    for mistake in () if task.check else task.mistakes:
        errors = (
            assess(task, case, value).error if (value := case.mistaken[mistake]) else math.inf
            for case in task.cases
        )
        yield Margin(max(errors), mistake)


def forbidden_faults(task: Task) -> Iterator[str]:
    for name in filter(_is_installed, _python_names(task)):
        try:
            pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError):
            yield f"{task.id}: it forbids {name}, which does not exist"


def doubts(task: Task, planned: PlannedTask) -> Iterator[str]:
    """What may be a slip in the task's options, but is not certain to be one."""
    for name in _python_names(task):
        if not _is_installed(name):
            yield f"{name} is forbidden, but no such package is installed. Is that its full name?"
    for used in _tasks_used_by(task.reference):
        if used.id not in (task.id, *planned.builds_on):
            yield f"{task.id} calls {used.id} but does not build on it: a slip there costs twice."


def _tasks_used_by(work: Any) -> Iterator[Task]:
    """The tasks that a reference uses, also through its methods and the lab's own helpers."""
    waiting, seen = [work], set()
    while waiting:
        if inspect.isclass(found := waiting.pop()):
            waiting += filter(inspect.isfunction, vars(found).values())
        elif isinstance(found, Task):
            yield found
        elif inspect.isfunction(found) and found not in seen:
            seen.add(found)
            used = (found.__globals__.get(name) for name in _globals_in(found.__code__))
            waiting += (each for each in used if isinstance(each, Task) or _is_beside(each, work))


def _globals_in(code: CodeType) -> Iterator[str]:
    """The global names that this code reads, also in nested functions and comprehensions."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def _is_beside(helper: object, work: Any) -> bool:
    """Whether `helper` is a function from the same top-level package as `work`."""
    package = work.__module__.partition(".")[0]
    return inspect.isfunction(helper) and helper.__module__.partition(".")[0] == package


def _is_installed(dotted_name: str) -> bool:
    return importlib.util.find_spec(dotted_name.partition(".")[0]) is not None


def _python_names(task: Task) -> list[str]:
    """The forbidden names that are Python's. Those without a dot are MATLAB's."""
    return [name for name in task.forbids if "." in name]
