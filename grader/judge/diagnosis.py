"""Naming a mistake from the values alone. A wrong diagnosis is worse than none."""

import math
from collections import Counter

from grader.judge.patterns import Diagnosis, find_pattern
from grader.model.acceptance import are_alike
from grader.model.observations import Outcome, Stopped
from grader.model.plans import PlannedCase, PlannedTask
from grader.model.protocol import Raised, Returned
from grader.model.values import Nothing

#: A kind of case is blamed only if the failures could have fallen in at least this many ways, so
#: that the fit is unlikely to be chance.
FEWEST_ARRANGEMENTS = 15


def diagnose(task: PlannedTask, outcomes: list[Outcome], passed: list[bool]) -> Diagnosis | None:
    """The lab's own explanation if one fits, else a general one. Some case must have failed."""
    if len(outcomes) < len(task.cases) or any(isinstance(o, Stopped) for o in outcomes):
        return None
    fitting = [
        Diagnosis(mistake, explanation)
        for mistake, explanation in task.mistakes.items()
        if all(_behaves_as(task, mistake, *pair) for pair in zip(task.cases, outcomes, strict=True))
    ]
    if fitting or task.draws:
        return fitting[0] if len(fitting) == 1 else None
    return _from_values(task, outcomes) or _from_kinds_of_case(task, passed)


def _behaves_as(task: PlannedTask, mistake: str, case: PlannedCase, outcome: Outcome) -> bool:
    if (mistaken := case.mistaken[mistake]) is None:
        return isinstance(outcome, Raised)
    return isinstance(outcome, Returned) and are_alike(task, case, outcome.value, mistaken)


def _from_values(task: PlannedTask, outcomes: list[Outcome]) -> Diagnosis | None:
    returned = [outcome for outcome in outcomes if isinstance(outcome, Returned)]
    if len(returned) < len(outcomes):
        return None
    if not all(outcome.value == Nothing() for outcome in returned):
        # Where many answers are right, a relation to one of them says nothing.
        return None if task.check else find_pattern(task, [outcome.value for outcome in returned])
    if any(case.expected == Nothing() for case in task.cases):
        return None
    if returned[0].printed.strip():  # The first case is public, so what it printed may be used.
        text = "It prints, but returns nothing. Printing shows a value; the caller does not get it."
        return Diagnosis("printed_not_returned", text)
    return Diagnosis("nothing_returned", "It returns nothing. Does it end by returning its result?")


def _from_kinds_of_case(task: PlannedTask, passed: list[bool]) -> Diagnosis | None:
    """Name the one kind of case on which the function fails, or the one on which it is right."""
    right: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for case, is_right in zip(task.cases, passed, strict=True):
        (right if is_right else wrong)[case.about] += 1
    if (
        right.keys() & wrong.keys()
        or min(right.total(), wrong.total()) < 2
        or math.comb(len(passed), wrong.total()) < FEWEST_ARRANGEMENTS
    ):
        return None
    if len(wrong) == 1 and (about := next(iter(wrong))):
        text = f"It fails only on the cases with {about}. What is different about those?"
        return Diagnosis("fails_on_one_kind", text)
    if len(right) == 1 and (about := next(iter(right))):
        text = f"It is right only on the cases with {about}. What does your code take for granted?"
        return Diagnosis("right_on_one_kind", text)
    return None
