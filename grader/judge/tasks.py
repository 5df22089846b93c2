"""The verdict on one task."""

import hashlib
import math
from typing import NamedTuple

from grader.judge.charts import chart_of_sweep, charts_of_figure
from grader.judge.diagnosis import diagnose
from grader.model.acceptance import EXACT, Assessment, assess
from grader.model.figures.meeting import explain
from grader.model.holds import Hold
from grader.model.observations import Outcome, Stopped, TaskRun
from grader.model.plans import PlannedCase, PlannedTask, with_columns
from grader.model.protocol import MOST_PRINTED, Absent, Broken, Raised, Remark, Returned
from grader.model.results import NOT_WRITTEN, FailedCall, Figure, ForStaff, TaskResult, Verdict
from grader.model.values import (
    Drawn,
    Requirements,
    Text,
    Value,
    Whole,
    as_numbers,
    inner_values,
)

#: Student code can make a runner send any text, so text is cut to length here in the judge.
LONGEST_TRACEBACK = 4_000
LONGEST_REMARK = 600
_FAILED = Assessment(False, math.inf)


class _Trial(NamedTuple):
    case: PlannedCase
    outcome: Outcome
    assessment: Assessment


def judge_task(task: PlannedTask, run: TaskRun) -> TaskResult:
    result = TaskResult(
        id=task.id,
        title=task.title,
        score=0,
        max_score=task.points,
        bonus=task.bonus,
        verdict="missing",
        message="",
        cases=len(task.cases),
        place=getattr(run.function, "place", "")[:LONGEST_REMARK],
    )
    match run.function:
        case Absent(hint, is_stub):
            state = NOT_WRITTEN if is_stub else f"`{task.id}` was not found."
            result.message = f"{state} {hint[:LONGEST_REMARK]}".strip()
        case Stopped(cause, reason):
            result.verdict, result.message = cause, f"Your code {reason}."
        case Broken(traceback):
            result.verdict = "error"
            result.message = f"The definition of `{task.id}` fails, so it could not be called."
            result.failed_call = failed_call(task, task.id, task.cases[0], Raised(traceback))
        case found:
            name = found.name if found.name in task.all_names else task.id
            _judge_calls(result, task.as_named(name), name, run)
    if result.verdict not in ("passed", "held") and "forbidden" not in result.mistakes:
        if doubt := _doubt(run):
            hold(result, doubt)
        elif (because := left_out_cause(run)) and because.place != result.place:
            why = f"The cause is in {because.place}. {because.text}"[:LONGEST_REMARK]
            result.message = f"{result.message.removesuffix(result.diagnosis).rstrip()} {why}"
            result.mistakes, result.diagnosis = [], ""
    return result


def hold(result: TaskResult, doubt: Hold) -> None:
    """Hold a task for a person. It keeps its points so far, and loses any diagnosis."""
    place = doubt.place[:LONGEST_REMARK] or result.place
    result.hold = Hold(doubt.cause, doubt.text[:LONGEST_REMARK], place)
    result.verdict, result.message = "held", str(result.hold)
    result.mistakes, result.diagnosis, result.fingerprint, result.notes = [], "", "", []
    if result.failed_call and not result.failed_call.traceback:
        result.failed_call = None
    result.figure = None


def _doubt(run: TaskRun) -> Hold | None:
    """The first reason why the task's failure may not be the student's fault, if there is one."""
    raises_anyway = False
    for outcome in run.outcomes:
        # After an ordinary error, a doubt about versions is ignored. Code that takes an array for a
        # number raises one on the case with a single sample, but is wrong in any version.
        if outcome.doubt and not (raises_anyway and outcome.doubt.cause == "version"):
            return outcome.doubt
        raises_anyway |= isinstance(outcome, Raised)
    return run.function.doubt


def left_out_cause(run: TaskRun) -> Remark | None:
    """The remark on the failed top-level statement that made this task fail, if there is one."""
    seen = [run.function, *run.outcomes]
    return next(filter(None, (getattr(each, "because", None) for each in seen)), None)


def _judge_calls(result: TaskResult, task: PlannedTask, name: str, run: TaskRun) -> None:
    tried = [
        _Trial(
            case, each, assess(task, case, each.value) if isinstance(each, Returned) else _FAILED
        )
        for case, each in zip(task.cases, run.outcomes, strict=False)
    ]
    failed = [trial for trial in tried if not trial.assessment.is_accepted]
    result.cases_passed = len(tried) - len(failed)
    result.figure = _figure(task, name, tried, failed)
    if run.pointwise:
        result.notes.append("It takes one point at a time, so it was called point by point.")
    if run.columns:
        result.notes.append("It was given its vectors as columns, which suit it better than rows.")
    if result.cases_passed == len(task.cases):
        result.verdict, result.score = "passed", task.points
        result.message = f"Right on all {len(task.cases)} cases."
        result.is_inexact = any(trial.assessment.error > EXACT for trial in tried)
        return
    if used := [o.forbidden for o in run.outcomes if isinstance(o, Raised) and o.forbidden]:
        what = f"`{used[0]}`" if used[0] in task.forbids else "a ready-made function"
        result.verdict, result.cases_passed, result.mistakes = "wrong", 0, ["forbidden"]
        result.diagnosis = f"It uses {what}, directly or through a library. The task forbids that."
        result.message = f"Write the method yourself. {result.diagnosis}"
        return

    hidden = sum(case.hidden for case in task.cases)
    hidden_passed = any(trial.case.hidden and trial.assessment.is_accepted for trial in tried)
    # Public answers can be copied, so they earn points only if a hidden case passes too.
    if hidden_passed or not hidden:
        result.score = round(task.points * result.cases_passed / len(task.cases), 2)
    if doubt := next(filter(None, (trial.assessment.doubt for trial in failed)), None):
        hold(result, doubt)
        return
    for case, outcome, _ in [trial for trial in failed if trial.case.hidden][:1]:
        result.for_staff = ForStaff(failed_call(task, name, case, outcome, run.columns))
    case, outcome, _ = failed[0]
    if not case.hidden:
        result.failed_call = failed_call(task, name, case, outcome, run.columns)
    result.verdict, result.message = _summary(task, failed, result.cases_passed)
    if result.cases_passed and not result.score:
        result.notes.append("Public cases earn points only if a hidden case passes too.")
    if diagnosis := diagnose(task, run.outcomes, [t.assessment.is_accepted for t in tried]):
        result.mistakes, result.diagnosis = [diagnosis.id], diagnosis.text
        result.message += f" {diagnosis.text}"
    if result.verdict == "wrong" and not (diagnosis and diagnosis.explains_values):
        values = [_rounded(o.value) if isinstance(o, Returned) else None for o in run.outcomes]
        result.fingerprint = hashlib.sha256(repr(values).encode()).hexdigest()[:8]


def _summary(task: PlannedTask, failed: list[_Trial], passed: int) -> tuple[Verdict, str]:
    (first_case, first, assessment), (last_case, last, _) = failed[0], failed[-1]
    if isinstance(last, Stopped):
        where = "a hidden case" if last_case.hidden else "a public case"
        return last.cause, f"On {where}, it {last.reason}."
    count = f"{passed} of {len(task.cases)} cases pass"
    if first_case.hidden:
        count += "; those that fail are hidden"
    if isinstance(first, Raised):
        return "error", f"It raises an error ({count})."
    if isinstance(first_case.expected, Requirements) and isinstance(first, Returned):
        how = "" if first_case.hidden else explain(first.value, first_case.expected)
        return "wrong", f"The figure is not right ({count}). {how}".strip()
    remark = "" if first_case.hidden else assessment.remark
    return "wrong", f"It gives a wrong result ({count}). {remark}".strip()


def _figure(
    task: PlannedTask, name: str, tried: list[_Trial], failed: list[_Trial]
) -> Figure | None:
    """The figure for the first public case that failed, or else for the first case."""
    wrong = [trial for trial in failed if not trial.case.hidden]
    case, outcome, _ = (wrong or tried)[0]
    if case.hidden or not isinstance(outcome, Returned):
        return None
    if isinstance(outcome.value, Drawn) and isinstance(case.expected, Requirements):
        charts = charts_of_figure(outcome.value, case.expected, passed=not wrong)
        caption = f"Your figure for `{task.show_call(name, case)}`, redrawn from its data."
    elif case.sweep and outcome.swept and task.pointwise_at is not None:
        parameter = list(task.parameters)[task.pointwise_at]
        charts = chart_of_sweep(case.sweep, outcome.swept, parameter)
        caption = f"Your `{name}` and the right one: the call above, for a range of `{parameter}`."
    else:
        return None
    return Figure(caption, charts) if charts else None


def failed_call(
    task: PlannedTask, name: str, case: PlannedCase, outcome: Outcome, columns: bool = False
) -> FailedCall:
    return FailedCall(
        call=task.show_call(name, with_columns(case) if columns else case),
        about=case.about,
        expected=task.show_result(case.expected),
        has_other_answers=bool(task.check),
        actual=task.show_result(outcome.value) if isinstance(outcome, Returned) else "",
        traceback=outcome.traceback[-LONGEST_TRACEBACK:] if isinstance(outcome, Raised) else "",
        printed="" if isinstance(outcome, Stopped) else outcome.printed[:MOST_PRINTED],
    )


def _rounded(value: Value) -> object:
    """A value to four digits, so that wrong answers that nearly agree get the same fingerprint."""
    if isinstance(value, Drawn):
        return [panel.shapes for panel in value.panels]
    if isinstance(value, Text | Whole):
        return value
    if (numbers := as_numbers(value)) is not None:
        return [f"{number + 0.0:.4g}" for number in numbers.ravel()[:100].tolist()]
    return list(map(_rounded, inner_values(value))) or type(value).__name__
