"""Finding how each function takes its vectors: whole or point by point, as rows or as columns."""

from msgspec.structs import replace

from grader.model.acceptance import are_alike, assess
from grader.model.languages import LANGUAGES
from grader.model.observations import Outcome, Stopped, TaskRun
from grader.model.plans import PlannedTask
from grader.model.protocol import Found, Returned
from grader.model.types import Numeric
from grader.model.values import as_numbers
from grader.run.calling import FoundTasks, call_cases
from grader.run.session import Session

_FAILED, _RIGHT_FORM, _RIGHT = range(3)


def settle_conventions(session: Session, found: FoundTasks) -> None:
    """Find how to call each function, by trying the possible ways on its first case.

    The usual way is kept unless another does better on that case.
    """
    found = [(task, run) for task, run in found if task.pointwise_at is not None or _may_turn(task)]
    first = {task.id: task.cases[:1] for task, _ in found}
    for (_, run), outcomes in zip(found, call_cases(session, found, first), strict=True):
        run.outcomes = outcomes
    fits = {task.id: _fit(task, run, run.outcomes[0]) for task, run in found}
    for pointwise, columns in ((True, False), (False, True), (True, True)):
        # Point by point is tried only if a whole vector raises or gives the wrong shape.
        good_enough = _RIGHT if columns else _RIGHT_FORM
        trying = [
            (task, run)
            for task, run in found
            if (task.pointwise_at is not None or not pointwise)
            and (_may_turn(task) or not columns)
            and not isinstance(run.outcomes[0], Stopped)
            and fits[task.id] < good_enough
        ]
        trials = [
            (task, replace(run, pointwise=pointwise, columns=columns)) for task, run in trying
        ]
        for (task, run), outcomes in zip(trying, call_cases(session, trials, first), strict=True):
            if columns and _is_known_mistake(task, run, found):
                continue
            if (fit := _fit(task, run, outcomes[0])) > fits[task.id]:
                fits[task.id] = fit
                run.outcomes, run.pointwise, run.columns = outcomes, pointwise, columns


def _is_known_mistake(task: PlannedTask, run: TaskRun, found: FoundTasks) -> bool:
    """Whether the call with rows shows a known mistake, in a task whose helpers take rows.

    Such a task is not switched to columns, which can upset a helper in just the way that cancels
    the mistake.
    """
    helpers = [other for helper, other in found if helper.id in task.builds_on]
    outcome, mistaken = run.outcomes[0], filter(None, task.cases[0].mistaken.values())
    if (
        not helpers
        or any(helper.columns for helper in helpers)
        or not isinstance(outcome, Returned)
    ):
        return False
    return any(are_alike(task, task.cases[0], outcome.value, value) for value in mistaken)


def _may_turn(task: PlannedTask) -> bool:
    """Whether its vectors could be columns in place of rows."""
    has_vectors = any(isinstance(t, Numeric) and t.axes == 1 for t in task.parameters.values())
    return has_vectors and LANGUAGES[task.language].has_columns


def _fit(task: PlannedTask, run: TaskRun, outcome: Outcome) -> int:
    """Rank an outcome of the first case: it is right, has the right shape, or has neither."""
    assert isinstance(run.function, Found)
    task = task.as_named(run.function.name)
    if not isinstance(outcome, Returned):
        return _FAILED
    if assess(task, task.cases[0], outcome.value).is_accepted:
        return _RIGHT
    got, wanted = as_numbers(outcome.value), as_numbers(task.cases[0].expected)
    return (
        _RIGHT_FORM
        if wanted is None or (got is not None and got.shape == wanted.shape)
        else _FAILED
    )
