"""Running a plan's cases on a submission, in the order that keeps hidden inputs hidden.

Code can save its arguments and show them later. So every public call, whose text and values the
student will see, ends before the first hidden input is sent to any process.
"""

from collections.abc import Collection
from contextlib import closing

from msgspec.structs import replace

from grader.model.acceptance import assess
from grader.model.holds import Hold
from grader.model.observations import Observations, Outcome, Retry, Stopped, TaskRun
from grader.model.protocol import Absent, Found, Raised, Returned
from grader.run.budget import Budget
from grader.run.calling import FoundTasks, call_cases
from grader.run.conventions import settle_conventions
from grader.run.process import Launcher
from grader.run.program import Program
from grader.run.session import Session


def observe(
    program: Program,
    launcher: Launcher,
    budget: Budget | None = None,
    retry: Retry | None = None,
    only: Collection[str] = (),
) -> Observations:
    plan = program.plan
    ids = only or [task.id for task in plan.tasks]
    chosen = retry.helpers if retry else {task: [] for task in ids}
    with closing(Session(launcher, program, budget, retry)) as session:
        loaded = program.loaded or session.load()
        remarks = list(session.remarks)
        if isinstance(loaded, Stopped):
            return Observations(
                {task: TaskRun(loaded) for task in chosen}, remarks, session.loading
            )
        runs = {
            task: TaskRun(loaded.functions.get(task, Absent()), stand_ins=helpers)
            for task, helpers in chosen.items()
        }
        found = [
            (task, runs[task.id])
            for task in plan.tasks
            if task.id in runs and isinstance(runs[task.id].function, Found)
        ]
        settle_conventions(session, found)
        _run_cases(session, found, hidden=False)
        _sweep(session, found)
        _run_cases(session, found, hidden=True)
    return Observations(
        runs, remarks + loaded.remarks, session.loading, loaded.rivals, loaded.written
    )


def _run_cases(session: Session, found: FoundTasks, *, hidden: bool) -> None:
    found = [
        (task, run)
        for task, run in found
        if not (run.outcomes and isinstance(run.outcomes[-1], Stopped))
    ]
    cases = {
        task.id: [case for case in task.cases[len(run.outcomes) :] if case.hidden == hidden]
        for task, run in found
    }
    for (_, run), outcomes in zip(found, call_cases(session, found, cases), strict=True):
        run.outcomes += map(_without_text, outcomes) if hidden else outcomes


def _sweep(session: Session, found: FoundTasks) -> None:
    """Repeat each task's first wrong public case on a fine grid, to show it as a curve."""
    for task, run in found:
        assert isinstance(run.function, Found)
        cases, at = task.as_named(run.function.name).cases, task.pointwise_at
        if at is None or any(isinstance(outcome, Stopped) for outcome in run.outcomes):
            continue
        for case, outcome in zip(cases, run.outcomes, strict=False):
            if not (case.sweep and isinstance(outcome, Returned)):
                break
            if not assess(task.as_named(run.function.name), case, outcome.value).is_accepted:
                fine = replace(case, args=[*case.args[:at], case.sweep.x, *case.args[at + 1 :]])
                [[swept]] = call_cases(session, [(task, run)], {task.id: [fine]})
                outcome.swept = swept.value if isinstance(swept, Returned) else None
                break


def _without_text(outcome: Outcome) -> Outcome:
    """Strip all text from a hidden call's outcome, since text could give its input away."""
    doubt = outcome.doubt and Hold.in_general(outcome.doubt.cause)
    match outcome:
        case Returned():
            return Returned(outcome.value, doubt=doubt)
        case Raised():
            return Raised("", forbidden=outcome.forbidden, doubt=doubt)
    return outcome
