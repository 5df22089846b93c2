"""From cases to calls and back, whichever way a student's function takes its arguments."""

import itertools
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.model.observations import Outcome, TaskRun
from grader.model.plans import PlannedCase, PlannedTask, with_columns
from grader.model.protocol import Call, Returned, Trial
from grader.model.values import Array, Items, Other, Requirements
from grader.run.session import Session

#: The tasks that have a function to call, each with what has been seen of it so far.
FoundTasks = list[tuple[PlannedTask, TaskRun]]
_Tried = Sequence[tuple[Trial | None, PlannedCase]]


def call_cases(
    session: Session, found: FoundTasks, cases: Mapping[str, list[PlannedCase]]
) -> list[list[Outcome]]:
    """For each task, an outcome for each of its cases, however many calls a case takes."""
    as_written = {id: [(None, case) for case in each] for id, each in cases.items()}
    return _call(session, found, as_written)


def call_trials(session: Session, task: PlannedTask, run: TaskRun, cases: _Tried) -> list[Outcome]:
    """Call a task's function on each case with its trial, until one stops the process."""
    return _call(session, [(task, run)], {task.id: cases})[0]


def _call(session: Session, found: FoundTasks, cases: Mapping[str, _Tried]) -> list[list[Outcome]]:
    arguments = {
        task.id: [_arguments(task, case, run) for _, case in cases[task.id]] for task, run in found
    }
    outcomes = session.call(
        [
            Call(task.id, args, task.forbids, run.stand_ins, task.draws, keywords, trial)
            for task, run in found
            for (trial, _), calls in zip(cases[task.id], arguments[task.id], strict=True)
            for args, keywords in map(task.as_passed, calls)
        ]
    )
    for outcome in itertools.chain(*outcomes.values()):
        # A runner is not trusted, and only the grader may supply a sweep or requirements.
        if isinstance(outcome, Returned):
            outcome.swept = None
            if isinstance(outcome.value, Requirements):
                outcome.value = Other("<requirements>")
    return [
        _join_points(outcomes.get(task.id, []), [len(calls) for calls in arguments[task.id]])
        if run.pointwise
        else outcomes.get(task.id, [])
        for task, run in found
    ]


def _arguments(task: PlannedTask, case: PlannedCase, run: TaskRun) -> list[PlannedCase]:
    """Split a case into one for each call: a call for each point if the function is pointwise."""
    points = case.args[task.pointwise_at or 0] if run.pointwise else None
    case = with_columns(case) if run.columns else case
    if not isinstance(points, Array) or (at := task.pointwise_at) is None:
        return [case]
    return [
        replace(case, args=[*case.args[:at], Array.of(point, points.dtype), *case.args[at + 1 :]])
        for point in points.numbers
    ]


def _join_points(outcomes: list[Outcome], sizes: list[int]) -> list[Outcome]:
    """Join the outcomes of point-by-point calls into one outcome for each case."""
    joined: list[Outcome] = []
    for size in sizes:
        points, outcomes = outcomes[:size], outcomes[size:]
        if not points:
            break
        returned = [point for point in points if isinstance(point, Returned)]
        if len(returned) == size:
            values, trace = Items([point.value for point in returned]), returned[0].trace
            if trace:
                trace.steps = sum(point.trace.steps for point in returned if point.trace)
            doubt = next((point.doubt for point in returned if point.doubt), None)
            joined.append(Returned(values, returned[0].printed, trace=trace, doubt=doubt))
        else:
            joined.append(next(p for p in reversed(points) if not isinstance(p, Returned)))
    return joined
