"""Holding tasks for what lies outside the code that ran: files that were not read, and rivals."""

from collections.abc import Callable, Iterable, Mapping

from grader.judge.submission import MOST_NOTES, add_up
from grader.judge.tasks import hold
from grader.model.holds import Hold, Unread
from grader.model.paths import is_leftover
from grader.model.plans import Plan
from grader.model.results import Note, Result, TaskResult


def hold_tasks(result: Result, doubt: Hold, which: Callable[[TaskResult], object]) -> None:
    """Hold the tasks that `which` selects. One that is already held keeps its first cause."""
    for task in result.tasks:
        if not task.hold and which(task):
            hold(task, doubt)
    add_up(result)


def hold_for_unread(
    plan: Plan, result: Result, unread: Iterable[Unread], *, may_replace: bool = True
) -> None:
    names = {task.id: task.all_names for task in plan.tasks}
    for file in unread:

        def may_be_there(task: TaskResult, file: Unread = file) -> object:
            if task.verdict == "missing":
                return file.may_hold.intersection(names[task.id])
            failed = task.verdict != "passed"
            return may_replace and failed and file.may_replace.intersection(names[task.id])

        hold_tasks(result, file.hold, may_be_there)
        if file.may_hold and file.hold not in result.holds and len(result.notes) < MOST_NOTES:
            result.notes.append(Note(file.hold.text, file.hold.place))


def hold_for_rivals(result: Result, tried: Mapping[str, Result], untried: Iterable[str]) -> None:
    """Hold the tasks on which a competing file scores differently, for a person to choose.

    A file that is named like a backup matters only if it would score higher.
    """
    own = {task.id: task.score for task in result.tasks}
    text = "It competes with another version of the same code, and the two would score differently."
    for rival, other in tried.items():
        for task, theirs in zip(result.tasks, other.tasks, strict=True):
            # Where both are held, the cause is not their rivalry.
            most = theirs.max_score if theirs.hold and not task.hold else theirs.score
            is_worse = theirs.place and theirs.score < own[task.id] and not is_leftover(rival)
            if most > own[task.id] or is_worse:
                task.score = min(task.score, theirs.score)
                hold(task, Hold("rivals", text, rival))
    for rival in untried:
        doubt = Hold("rivals", "So many files compete that this one was not tried.", rival)
        hold_tasks(result, doubt, lambda task: task.verdict != "passed")
    add_up(result)
