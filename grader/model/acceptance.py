"""The one place that decides whether a value is accepted for a case."""

import inspect
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grader.model.comparison import Difference, difference, matches
from grader.model.conversion import seeded, to_python
from grader.model.holds import Hold
from grader.model.languages import LANGUAGES, Language
from grader.model.plans import PlannedCase, PlannedTask
from grader.model.types import Misfit
from grader.model.values import Array, Fields, File, Value, inner_values

#: Rounding keeps a right answer within this of the reference's. One that passes but is further off
#: may upset the tasks that build on it.
EXACT = 1e-9
LONGEST_REMARK = 400


class Assessment(NamedTuple):
    is_accepted: bool
    #: How far it is from the reference's own value.
    error: float = 0
    #: A sentence on what is wrong. It may give the case away, so it is shown for public cases only.
    remark: str = ""
    #: Set if the lab's check raised an error, so that it is not known whether the value is right.
    doubt: Hold | None = None


def assess(task: PlannedTask, case: PlannedCase, value: Value) -> Assessment:
    """Judge what a function returned for a case, by the task's check or else by its tolerance."""
    if value == case.expected and not task.check:
        return Assessment(True)
    language = LANGUAGES[task.language]
    try:
        value = task.result.read(value, like=case.expected)
    except Misfit as misfit:
        where = Difference(np.inf, misfit.path, misfit.found)
        # For plain numbers no remark is needed, since feedback shows both values.
        is_plain = not task.check and all(output.as_numeric() for output in task.outputs)
        return Assessment(
            False, np.inf, "" if is_plain else _remark(where, language, misfit.wanted)
        )
    found = difference(value, case.expected)
    if task.check:
        return _checked(task, case, value, case.expected)._replace(error=found.error)
    is_deep = len(found.path) > 1 or any(isinstance(step, str) for step in found.path)
    is_accepted = found.error <= task.tolerance
    return Assessment(
        is_accepted, found.error, "" if is_accepted or not is_deep else _remark(found, language)
    )


def are_alike(task: PlannedTask, case: PlannedCase, value: Value, mistaken: Value) -> bool:
    """Whether a value is what a known mistake gives, in any form that the task allows."""
    if matches(value, mistaken, task.tolerance):
        return True
    try:
        pair = task.result.read(value, like=mistaken), task.result.read(mistaken)
    except Misfit:
        return False
    if not task.check:
        return matches(*pair, task.tolerance)
    # The check must pass both ways, since it may accept all that is at least as good as expected.
    return all(_checked(task, case, *each).is_accepted for each in (pair, pair[::-1]))


def _checked(task: PlannedTask, case: PlannedCase, value: Value, expected: Value) -> Assessment:
    """Run the task's check. It gets Python values, with classes and indices counted from 0."""
    assert task.check
    # NaN would pass a check such as `assert not (a < b)`.
    if _has_nan(value) and not _has_nan(expected):
        return Assessment(False, remark="It holds NaN.")
    step = -LANGUAGES[task.language].first_index
    has_file = any(isinstance(arg, File) for arg in case.args)
    with tempfile.TemporaryDirectory() if has_file else nullcontext("") as folder:
        results = [to_python(task.result.renumbered(each, step)) for each in (value, expected)]
        arguments = {
            name: to_python(type.renumbered(arg, step), Path(folder))
            for (name, type), arg in zip(task.parameters.items(), case.args, strict=True)
        }
        try:
            with seeded(), np.errstate(all="ignore"):
                answer = _call(task.check.function, results, arguments, task.tolerance)
        except AssertionError as error:
            return Assessment(False, remark=" ".join(str(error).split())[:LONGEST_REMARK])
        except Exception as error:
            if _shape(value) != _shape(expected):
                return Assessment(False, remark="It does not have the expected shape.")
            text = (
                f"The lab's check `{task.check.name}` raised {type(error).__name__} on its result."
            )
            return Assessment(False, doubt=Hold("grader", text))
    # A check may return False instead of asserting, and that must not count as a pass.
    return Assessment(not isinstance(answer, bool | np.bool_) or bool(answer))


def _call(
    check: Callable[..., Any], results: list[Any], arguments: dict[str, Any], tolerance: float
) -> Any:
    """Call a check with the two results, and with those of the case's arguments that it takes.

    They are passed by name if all its names fit, and otherwise in order.
    """
    parameters = list(inspect.signature(check).parameters.values())[2:]
    kinds = {parameter.kind for parameter in parameters}
    in_order = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    named = {p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    offered = {"tolerance": tolerance} | arguments
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        count = len(arguments)
    else:
        count = 0 if offered.keys() >= set(in_order) else min(len(in_order), len(arguments))
    if inspect.Parameter.VAR_KEYWORD in kinds:
        named.update(list(arguments)[count:])
    keywords = {name: offered[name] for name in named - set(in_order[:count]) if name in offered}
    return check(*results, *list(arguments.values())[:count], **keywords)


def _has_nan(value: Value) -> bool:
    if isinstance(value, Array):
        return bool(np.isnan(value.numbers).any())
    return any(map(_has_nan, inner_values(value)))


def _shape(value: Value) -> object:
    """A value's structure without its numbers, for comparing with another's."""
    if isinstance(value, Array):
        return value.shape
    if isinstance(value, Fields):
        return {key: _shape(item) for key, item in value.fields.items()}
    return type(value), list(map(_shape, inner_values(value)))


def _remark(found: Difference, language: Language, wanted: str = "") -> str:
    """A sentence that says which part of a result is wrong, and how."""
    part = f"`{language.show_path(found.path)}`"
    if found.actual is None:
        return f"{part} is missing."
    if not (wanted or found.expected):
        return f"{part} should not be there."
    wanted = language.show(found.expected) if found.expected else wanted
    return f"{part} is {language.show(found.actual):.150}, and should be {wanted:.150}."
