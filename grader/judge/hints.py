"""What a failed task's feedback points to: a call, the student's own code, and a place in it."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from grader.judge.source_text import Sources
from grader.judge.tasks import LONGEST_REMARK, failed_call
from grader.model.leads import Leads, Wanted
from grader.model.observations import TaskRun
from grader.model.plans import Plan, PlannedTask
from grader.model.protocol import Edited, Found
from grader.model.results import ForStaff, Listing, Result, Slip, TaskResult

_FAILURES = ("wrong", "error", "timeout", "memory")


def wanted_leads(
    plan: Plan,
    result: Result,
    runs: Mapping[str, TaskRun],
    with_fresh_cases: Callable[[PlannedTask], PlannedTask] = lambda task: task,
) -> list[Wanted]:
    """Choose the failed tasks to run again, to find a failing call or the place of a slip."""
    planned = {task.id: task for task in plan.tasks}
    wanted = []
    for task in result.tasks:
        run = runs[task.id]
        if task.verdict not in _FAILURES or not isinstance(run.function, Found):
            continue
        form = planned[task.id].as_named(run.function.name)
        is_named = not {"forbidden", *form.mistakes}.isdisjoint(task.mistakes)
        is_its_own_fault = set(task.failed_helpers) <= set(run.stand_ins)
        needs_call = not task.failed_call and "forbidden" not in task.mistakes
        needs_place = plan.hints and plan.language == "python" and is_its_own_fault and not is_named
        if needs_call or needs_place:
            form = with_fresh_cases(planned[task.id]).as_named(run.function.name)
            wanted.append(Wanted(replace(form, id=task.id), run, needs_call, needs_place))
    return wanted


def passed_tasks(result: Result) -> list[str]:
    return [task.id for task in result.tasks if task.verdict == "passed"]


def show_code(result: Result, sources: Sources) -> None:
    for task in result.tasks:
        if task.verdict in _FAILURES and (listing := sources.listing_at(task.place)):
            task.listings = [listing]


def add_hints(
    result: Result, wanted: list[Wanted], leads: Mapping[str, Leads], sources: Sources
) -> None:
    tasks = {task.id: task for task in result.tasks}
    for form, run, _, _ in wanted:
        task, found = tasks[form.id], leads[form.id]
        if found.failure:
            assert isinstance(run.function, Found)
            name = run.function.name if run.function.name in form.names else form.id
            task.failed_call = failed_call(form, name, *found.failure, run.columns)
            task.notes.append("The call shown is not a hidden case. It was drawn in the same way.")
        slips = [_slip(task, edited, sources) for edited in found.edited]
        if slips and all(slips):
            task.slips = list(filter(None, slips))
            task.for_staff = task.for_staff or ForStaff()
            task.for_staff.changes = [each.change[:LONGEST_REMARK] for each in found.edited]
        if task.verdict == "timeout" and found.stuck_at and _listed(task, *found.stuck_at, sources):
            task.stuck_at = "{}, line {}".format(*found.stuck_at)


def _slip(task: TaskResult, edited: Edited, sources: Sources) -> Slip | None:
    """Turn an edit into a slip, or return None if the student's files have no such line.

    The edit comes from a runner, which is not trusted.
    """
    if not (listing := _listed(task, edited.origin, edited.line, sources)):
        return None
    line = listing.lines[edited.line - listing.first_line].rstrip().encode()
    # Python counts columns in bytes.
    start, end = (len(line[:at].decode(errors="ignore")) for at in edited.columns)
    return Slip(f"{edited.origin}, line {edited.line}", edited.kind, start, end)


def _listed(task: TaskResult, origin: str, line: int, sources: Sources) -> Listing | None:
    """The task's listing that holds this line. One is added if the task has none yet."""
    for listing in task.listings:
        if listing.origin == origin and 0 <= line - listing.first_line < len(listing.lines):
            return listing
    if new := sources.listing(origin, line):
        task.listings.append(new)
    return new
