"""Running a lab's own code on its cases: the right answers, and what each known mistake gives."""

import contextlib
import inspect
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.lab.definition import Case, Function, Task
from grader.model.conversion import from_python, seeded, to_python
from grader.model.languages import LANGUAGES
from grader.model.plans import PlannedCase, Sweep
from grader.model.types import Misfit, Numeric, Type
from grader.model.values import Array, File, Items, Value, inner_values, size_of

SWEEP_POINTS = 151
_VECTOR = Numeric(1)


def reference_value(task: Task, args: list[Value], folder: Path, seed: int = 0) -> Value:
    """Call the task's reference with a value for each parameter, and return its result."""
    with seeded(seed):
        returned = _call(task, task.reference, args, folder)
    return packed(task.result, returned, "the result")


def packed(type: Type, thing: Any, what: str) -> Value:
    """A value from the lab's own code as plain data.

    If it is not of the type, the error names `what`.
    """
    try:
        return type.pack(thing)
    except Misfit as misfit:
        part = LANGUAGES["python"].show_path(misfit.path).removeprefix("result")
        found = LANGUAGES["python"].show(misfit.found) if misfit.found else "nothing"
        raise ValueError(f"{what}{part}: expected {misfit.wanted}, got {found:.100}") from None


def arguments_of(task: Task, case: Case) -> list[Value]:
    """A case's value for each of the task's parameters, with the defaults filled in."""
    bound = task.signature.bind(*case.args, **case.keywords)
    bound.apply_defaults()
    return [packed(type, bound.arguments[name], name) for name, type in task.parameters.items()]


def work_out(
    task: Task, cases: list[Case], folder: Path, *, hidden: bool, label: str = ""
) -> list[PlannedCase]:
    """Work out each case's right answer, and what each known mistake gives for it.

    `label` goes into the names of the cases' files, to keep them apart from those of other cases.
    """
    planned = []
    for number, case in enumerate(cases, 1):
        stem = f"{task.id}_{'hidden_' * hidden}{label}{number}"
        args = _with_named_files(arguments_of(task, case), stem)
        expected = reference_value(task, args, folder)
        _require_passable(task, args, expected)
        # A mistake may have other defaults than its task, so it gets only what the case gives.
        left_out = (
            task.parameters.keys() - task.signature.bind(*case.args, **case.keywords).arguments
        )
        with seeded():
            mistaken = {
                w.__name__: _mistaken_value(task, w, args, folder, left_out) for w in task.mistakes
            }
        sweep = None if hidden else _sweep(task, args, folder)
        positional = None if len(case.args) == len(args) else len(case.args)
        planned.append(
            PlannedCase(
                args, expected, hidden, case.about, mistaken, sweep, positional, [*case.keywords]
            )
        )
    return planned if hidden else sorted(planned, key=lambda case: size_of(Items(case.args)))


def _call(
    task: Task, work: Function, args: list[Value], folder: Path, left_out: Collection[str] = ()
) -> Any:
    """Call the reference or a mistake.

    Arguments are passed by position as far as possible, since a mistake may name them differently.
    For those in `left_out`, it uses its own defaults.
    """
    function = task.runner_of(work)
    own = inspect.signature(function).parameters if left_out else {}
    in_order, by_name, has_gap = [], {}, False
    for parameter, arg in zip(task.signature.parameters.values(), args, strict=True):
        name = parameter.name
        if name in left_out and name in own and own[name].default is not parameter.empty:
            has_gap = True
        elif has_gap or parameter.kind is parameter.KEYWORD_ONLY:
            by_name[name] = to_python(arg, folder)
        else:
            in_order.append(to_python(arg, folder))
    return function(*in_order, **by_name)


def _require_passable(task: Task, args: list[Value], expected: Value) -> None:
    """Refuse a case that right work would fail."""
    typed = [*zip(task.parameters.values(), args, strict=True), (task.result, expected)]
    for type, value in typed:
        if _has_negative_ordinal(value, type.renumbered(value, 1)):
            raise ValueError(
                "a Label counts from 0, and MATLAB gets it from 1. "
                "For classes such as -1 and 1, use Integer or Counts"
            )
    if not task.draws:
        try:
            task.result.read(from_python(to_python(expected)), like=expected)
        except Misfit:
            raise ValueError("its result is larger than a student's function may return") from None


def _has_negative_ordinal(value: Value, renumbered: Value) -> bool:
    """Whether a class or an index is negative. Those are the parts that renumbering changes."""
    if isinstance(value, Array):
        return value != renumbered and bool((value.numbers < 0).any())
    return any(map(_has_negative_ordinal, inner_values(value), inner_values(renumbered)))


def _sweep(task: Task, args: list[Value], folder: Path) -> Sweep | None:
    """The reference's values over a range of points, which feedback draws as the right curve.

    It is None unless the task maps points to real numbers. The range reaches a little beyond the
    case's vectors.
    """
    types = list(task.parameters.values())
    real = [i for i, type in enumerate(types) if _is_real_vector(type)]
    at = next((i for i in real if types[i] != _VECTOR), None)
    if at is None or task.result != _VECTOR:
        return None
    known = np.concatenate([to_python(args[i]) for i in real])
    try:
        margin = np.ptp(known) / 2 or 1
        x = Array.of(np.linspace(known.min() - margin, known.max() + margin, SWEEP_POINTS))
        y = reference_value(task, [*args[:at], x, *args[at + 1 :]], folder)
    except (ArithmeticError, IndexError, ValueError):  # It is not defined out there.
        return None
    return Sweep(x, y) if isinstance(y, Array) and y.shape == x.shape else None


def _mistaken_value(
    task: Task, mistake: Function, args: list[Value], folder: Path, left_out: Collection[str]
) -> Value | None:
    """What a known mistake returns for these arguments, or None if it raises an error."""
    try:
        returned = _call(task, mistake, args, folder, left_out)
    except (ArithmeticError, LookupError, ValueError):
        return None
    if task.draws:
        return packed(task.result, returned, mistake.__name__)
    value = from_python(returned)
    with contextlib.suppress(Misfit):  # A mistake may return a value of the wrong type.
        return task.mistaken_results.get(mistake.__name__, task.result).read(value, like=value)
    return value


def _is_real_vector(type: Type) -> bool:
    return isinstance(type, Numeric) and (type.axes, type.dtype) == (1, "float64")


def _with_named_files(args: list[Value], stem: str) -> list[Value]:
    """Each case's file gets a path of its own. The kit holds the public ones there."""
    return [
        replace(arg, name=f"examples/{stem}_{Path(arg.name).name}")
        if isinstance(arg, File)
        else arg
        for arg in args
    ]
