"""Simple relations between wrong numbers and right ones, which can turn up in any lab.

A message holds no number but those named here and those measured on a public case. Hidden cases
can only confirm a pattern or refute it.
"""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.model.comparison import matches
from grader.model.plans import PlannedCase, PlannedTask
from grader.model.types import Numeric, Record, Type
from grader.model.values import Array, Fields, Items, Value, as_numbers, as_parts

Numbers = NDArray[Any]

NAMED_FACTORS = {
    "2": ("2", 2.0),
    "100": ("100", 100.0),
    "root_two": ("sqrt(2)", math.sqrt(2)),
    "root_two_pi": ("sqrt(2 pi)", math.sqrt(math.tau)),
    "two_pi": ("2 pi", math.tau),
}
#: Several results are tried in every order only if there are at most this many.
MOST_REORDERED = 4


class Diagnosis(NamedTuple):
    id: str
    text: str

    @property
    def explains_values(self) -> bool:
        """False if it says only where the values are wrong."""
        return not re.fullmatch(r"result_\d+_wrong|\w+_on_one_kind", self.id)


class _Pair(NamedTuple):
    """One result of one call, beside the right one."""

    case: PlannedCase
    got: Numbers
    wanted: Numbers


class _Pattern(NamedTuple):
    id: str
    #: Completes "Your result ...".
    text: str
    #: Two arrays that agree if the pattern holds.
    sides: Callable[[_Pair], tuple[Numbers, Numbers]]
    #: How many different right numbers it must explain. A pattern with a fitted constant needs one
    #: more, since the first number only fixes the constant.
    evidence: int = 2
    is_of_an_argument: bool = False


def find_pattern(task: PlannedTask, values: list[Value]) -> Diagnosis | None:
    """Find a simple relation between the values that were returned and the right ones.

    `values` has what each case returned, and at least one of them is wrong.
    """
    with np.errstate(all="ignore"):
        if len(task.outputs) > 1:
            return _among_results(task, values)
        if isinstance(task.result, Record):
            return _among_fields(task, task.result, values)
        expected = [case.expected for case in task.cases]
        found = _relation(task, task.result, values, expected)
    return found and Diagnosis(found.id, f"Your result {found.text}")


def _among_results(task: PlannedTask, values: list[Value]) -> Diagnosis | None:
    """Diagnose a task with several results: some are missing or swapped, or one is wrong."""

    def agree(got: Sequence[Value], wanted: Sequence[Value]) -> bool:
        return all(matches(*pair, task.tolerance) for pair in zip(got, wanted, strict=True))

    count = len(task.outputs)
    wanted = list(zip(*(as_parts(case.expected) or [] for case in task.cases), strict=True))
    alone = [at for at in range(count) if agree(values, wanted[at])]
    if alone:
        text = f"You return only result {alone[0] + 1}, which is right. The task asks for {count}."
        enough = len(alone) == 1 and _varies(wanted[alone[0]])
        return Diagnosis("results_missing", text) if enough else None

    rows = [as_parts(value) or [] for value in values]
    if any(len(row) != count for row in rows):
        return None
    got = list(zip(*rows, strict=True))
    wrong = [at for at in range(count) if not agree(got[at], wanted[at])]
    if len(wrong) == 1:
        [at] = wrong
        if not all(_varies(wanted[other]) for other in range(count) if other != at):
            return None
        found = _relation(task, task.outputs[at], got[at], wanted[at])
        id, text = found or ("wrong", "is wrong. Trace it back through your code.")
        # It says "on these cases", since a result such as a best choice may be right by luck.
        others = "result is" if count == 2 else "results are"
        return Diagnosis(
            f"result_{at + 1}_{id}",
            f"On these cases your other {others} right, but result {at + 1} of {count} {text}",
        )

    orders = itertools.permutations(wanted) if count <= MOST_REORDERED else ()
    if all(map(_varies, wanted)) and any(all(map(agree, got, order)) for order in orders):
        text = "Your results are right, but in the wrong order. Return them as the task lists them."
        return Diagnosis("results_swapped", text)
    return None


def _among_fields(task: PlannedTask, record: Record, values: list[Value]) -> Diagnosis | None:
    expected = [case.expected for case in task.cases]
    rows = [each.fields for each in (*values, *expected) if isinstance(each, Fields)]
    if len(rows) < 2 * len(values) or any(record.fields.keys() - row.keys() for row in rows):
        return None
    columns = {
        key: ([row[key] for row in rows[: len(values)]], [row[key] for row in rows[len(values) :]])
        for key in record.fields
    }
    wrong = [
        key
        for key, (got, wanted) in columns.items()
        if not all(matches(*pair, task.tolerance) for pair in zip(got, wanted, strict=True))
    ]
    if len(wrong) != 1 or not (
        found := _relation(task, record.fields[wrong[0]], *columns[wrong[0]])
    ):
        return None
    return Diagnosis(f"field_{wrong[0]}_{found.id}", f"Your `{wrong[0]}` {found.text}")


def _varies(values: Sequence[Value]) -> bool:
    """Whether the values differ at all. If they do not, a match could be a lucky constant."""
    return any(value != values[0] for value in values)


def _relation(
    task: PlannedTask, type: Type, values: Sequence[Value], expected: Sequence[Value]
) -> Diagnosis | None:
    """The pattern that fits every case, if there is exactly one and enough numbers show it."""

    def agree(one: Numbers, other: Numbers) -> bool:
        return one.shape == other.shape and matches(Array.of(one), Array.of(other), task.tolerance)

    kind, pairs = type.as_numeric(), []
    if kind is None or kind.dtype == "bool":
        return None
    for case, value, right in zip(task.cases, values, expected, strict=True):
        got, wanted = as_numbers(value), as_numbers(right)
        if got is None or wanted is None:
            return None
        pairs.append(_Pair(case, np.array(got, float, ndmin=1), np.array(wanted, float, ndmin=1)))

    patterns = list(_rearrangements(kind))
    if all(pair.got.shape == pair.wanted.shape for pair in pairs):
        patterns += _offsets(pairs, kind, task.tolerance)
        if not kind.ordinal:
            patterns += [*_constant_factors(pairs, task.tolerance), *_argument_factors(task)]
    fitting = [each for each in patterns if all(agree(*each.sides(pair)) for pair in pairs)]
    # If all cases have one size, an argument's length fits as a constant does. Prefer the constant.
    if sum(not each.is_of_an_argument for each in fitting) == 1:
        fitting = [each for each in fitting if not each.is_of_an_argument]
    if len(fitting) != 1:
        return None

    [pattern] = fitting
    shown_by = [pattern.sides(pair)[1] for pair in pairs if not agree(pair.got, pair.wanted)]
    explained = {number for side in shown_by for number in side[np.isfinite(side)].tolist()}
    if len(shown_by) < 2 or len(explained) < pattern.evidence:
        return None
    return Diagnosis(pattern.id, pattern.text)


def _rearrangements(kind: Numeric) -> Iterator[_Pattern]:
    def pattern(id: str, text: str, change: Callable[[Numbers], Numbers]) -> _Pattern:
        return _Pattern(id, text, lambda pair: (pair.got, change(pair.wanted)))

    if kind.axes == 0:
        return
    if kind.axes == 2:
        yield pattern("transposed", "is transposed: its rows should be its columns.", np.transpose)
    yield pattern("reversed", "has the right entries, but in reverse order.", lambda a: a[::-1])
    text = "is right as far as it goes, but lacks its last entry. Where does your loop end?"
    yield pattern("last_entry_missing", text, lambda a: a[:-1])
    text = "lacks its first entry, and the rest is right. Where does your loop start?"
    yield pattern("first_entry_missing", text, lambda a: a[1:])
    if not kind.ordinal:  # A single label is too often right by chance.
        text = "is only the first entry of the right one. Do you return from inside a loop?"
        yield pattern("only_first_entry", text, lambda a: a[:1])
        text = "is only the last entry of the right one. Does a loop overwrite what it should keep?"
        yield pattern("only_last_entry", text, lambda a: a[-1:])


def _public_numbers(pairs: list[_Pair]) -> list[tuple[float, float]]:
    """Finite entries of public cases as (got, wanted), by the size of the right one."""
    entries = [
        (got, wanted)
        for pair in pairs
        if not pair.case.hidden
        for got, wanted in zip(pair.got.ravel().tolist(), pair.wanted.ravel().tolist(), strict=True)
        if math.isfinite(got) and math.isfinite(wanted)
    ]
    return sorted(entries, key=lambda entry: abs(entry[1]))


def _offsets(pairs: list[_Pair], kind: Numeric, tolerance: float) -> Iterator[_Pattern]:
    for got, wanted in _public_numbers(pairs)[:1]:
        yield _offset(got - wanted, kind, tolerance)


def _offset(offset: float, kind: Numeric, tolerance: float) -> _Pattern:
    def sides(pair: _Pair) -> tuple[Numbers, Numbers]:
        return pair.got - offset, pair.wanted

    way = "high" if offset > 0 else "low"
    if not math.isclose(abs(offset), 1, rel_tol=tolerance):
        text = f"is always too {way} by {abs(offset):.4g}. Check the constant terms."
        return _Pattern("constant_offset", text, sides, evidence=3)
    counting = " Classes and indices count from 0 in Python and from 1 in MATLAB."
    return _Pattern(f"one_too_{way}", f"is always 1 too {way}.{counting * kind.ordinal}", sides)


def _constant_factors(pairs: list[_Pair], tolerance: float) -> Iterator[_Pattern]:
    for got, wanted in _public_numbers(pairs)[-1:]:
        if got and wanted:
            yield _constant_factor(got / wanted, tolerance)


def _constant_factor(factor: float, tolerance: float) -> _Pattern:
    def sides(pair: _Pair) -> tuple[Numbers, Numbers]:
        return pair.got / factor, pair.wanted

    if math.isclose(factor, -1, rel_tol=tolerance):
        text = "has the right size, but the wrong sign. Check your minus signs and subtractions."
        return _Pattern("wrong_sign", text, sides)
    for id, (name, number) in NAMED_FACTORS.items():
        for power in (1, -1):
            if math.isclose(factor, number**power, rel_tol=tolerance):
                return _Pattern(*_scaled(id, name, power), sides)
    text = f"is always {factor:.5g} times the right one. Check the constants in your formula."
    return _Pattern("constant_factor", text, sides, evidence=3)


def _argument_factors(task: PlannedTask) -> Iterator[_Pattern]:
    def pattern(id: str, name: str, at: int, power: int) -> _Pattern:
        return _Pattern(
            *_scaled(id, name, power),
            lambda pair: (pair.got / _magnitude(pair.case.args[at]) ** power, pair.wanted),
            is_of_an_argument=True,
        )

    # Arguments that are always equally long, such as samples and their labels, are one factor.
    lengths: dict[tuple[float, ...], list[tuple[int, str]]] = defaultdict(list)
    for at, (name, type) in enumerate(task.parameters.items()):
        if (kind := type.as_numeric()) and kind.axes:
            lengths[tuple(_magnitude(case.args[at]) for case in task.cases)].append((at, name))
        elif kind and not kind.ordinal:
            for sign in (1, -1):
                yield pattern(name, f"`{name}`", at, sign)
                yield pattern(f"{name}_squared", f"the square of `{name}`", at, 2 * sign)
    for alike, sign in itertools.product(lengths.values(), (1, -1)):
        (at, name), named = alike[0], " or ".join(f"`{name}`" for _, name in alike)
        yield pattern(f"length_of_{name}", f"the length of {named}", at, sign)


def _magnitude(argument: Value) -> np.float64:
    """A number itself, or the length of anything longer."""
    if isinstance(argument, Array):
        return np.float64(argument.shape[0] if argument.shape else argument.numbers.item())
    return np.float64(len(argument.items) if isinstance(argument, Items) else math.nan)


def _scaled(id: str, name: str, power: int) -> tuple[str, str]:
    if power > 0:
        hint = "Is a division missing, or is there a factor too many?"
        return f"times_{id}", f"is the right one multiplied by {name}. {hint}"
    hint = "Is a factor missing, or do you divide once too often?"
    return f"divided_by_{id}", f"is the right one divided by {name}. {hint}"
