"""Running failed tasks again, to find a failing call and a place for the feedback to show.

This uses processes and a budget of its own. Hidden cases run last, when everything that will be
shown has been gathered. They only confirm or reject the change that was found without them.
"""

from contextlib import closing

from grader.model.leads import Leads, Wanted
from grader.model.observations import Retry, TaskRun
from grader.model.plans import PlannedTask
from grader.model.protocol import Trial
from grader.run.budget import Budget
from grader.run.calling import call_trials
from grader.run.process import Launcher
from grader.run.program import Program
from grader.run.search import Change, Search, is_right
from grader.run.session import Session

#: The count of tries ends a search long before this, unless the code is slow.
SECONDS = 20


def follow_leads(
    program: Program, launcher: Launcher, retry: Retry, wanted: list[Wanted], spared: list[str]
) -> dict[str, Leads]:
    """Find a failing call, or a change that mends the code, for each task that wants one.

    `spared` are the tasks that passed, whose functions are not changed.
    """
    leads = {each.task.id: Leads() for each in wanted}
    changes: list[tuple[Wanted, Change]] = []
    with closing(Session(launcher, program, Budget(SECONDS), retry)) as session:
        for each in (each for each in wanted if each.needs_call):
            leads[each.task.id] = _smallest_failure(session, each.task.public(), each.run)
        for each in (each for each in wanted if each.needs_place):
            search = Search(session, each.task.public(), each.run, spared)
            if found := search.find():
                changes.append((each, found[0]))
                leads[each.task.id].edited = found[1].edited[: len(found[0])]
            leads[each.task.id].stuck_at = search.stuck_at
        session.draw_on(Budget(SECONDS))
        for each, change in changes:
            if not _passes(session, each.task, each.run, change):
                leads[each.task.id].edited = []
    return leads


def _smallest_failure(session: Session, task: PlannedTask, run: TaskRun) -> Leads:
    outcomes = call_trials(session, task, run, [(None, case) for case in task.cases])
    for case, outcome in zip(task.cases, outcomes, strict=False):
        if not (outcome.doubt or is_right(task, case, outcome)):
            return Leads(failure=(case, outcome))
    return Leads()


def _passes(session: Session, task: PlannedTask, run: TaskRun, change: Change) -> bool:
    outcomes = call_trials(session, task, run, [(Trial(change), case) for case in task.cases])
    pairs = zip(task.cases, outcomes, strict=False)
    return sum(is_right(task, case, outcome) for case, outcome in pairs) == len(task.cases)
