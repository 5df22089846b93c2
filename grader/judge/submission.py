"""The result of a whole submission: a pure function of the plan and of what was observed."""

from grader.judge.source_text import Sources
from grader.judge.tasks import LONGEST_REMARK, judge_task, left_out_cause
from grader.model.holds import Hold
from grader.model.observations import Observations
from grader.model.plans import Plan
from grader.model.results import Note, Result, TaskResult

MOST_NOTES = 20


def judge(plan: Plan, student: str, observations: Observations, sources: Sources) -> Result:
    tasks = [
        judge_task(t, observations.runs[t.id]) for t in plan.tasks if t.id in observations.runs
    ]
    failed = {task.id for task in tasks if task.verdict != "passed"}
    planned = {task.id: task for task in plan.tasks}
    for task in tasks:
        if task.verdict not in ("passed", "missing") and task.place:
            task.failed_helpers = [
                helper
                for helper in planned[task.id].builds_on
                if helper in failed and sources.may_call(task.place, planned[helper].all_names)
            ]
        if task.failed_helpers:
            # These values may be the helper's fault, so they are no evidence of a mistake here.
            task.message = task.message.removesuffix(task.diagnosis).rstrip()
            task.mistakes, task.diagnosis, task.fingerprint = [], "", ""
    # What costs points is shown beside its task, and not among the notes, which cost none.
    causes = [left_out_cause(run) for run in observations.runs.values()]
    notes = [
        Note(remark.text[:LONGEST_REMARK], remark.place[:LONGEST_REMARK], remark.needs_review)
        for remark in observations.remarks[:MOST_NOTES]
        if remark not in causes
    ]
    return _result(plan, student, tasks, notes)


def helpers_to_replace(plan: Plan, result: Result) -> dict[str, list[str]]:
    """For each task that fails: its helpers that are wrong, or only nearly right."""
    suspects = {task.id for task in result.tasks if task.verdict != "passed" or task.is_inexact}
    failing = {t.id for t in result.tasks if t.verdict not in ("passed", "missing") and t.place}
    found = {t.id: [h for h in t.builds_on if h in suspects] for t in plan.tasks if t.id in failing}
    return {task: helpers for task, helpers in found.items() if helpers}


def carry_forward(plan: Plan, result: Result, retried: Observations) -> Result:
    """Take in a second try of some tasks, made with right answers from their failed helpers."""
    planned = {task.id: task for task in plan.tasks}
    tasks: dict[str, TaskResult] = {}
    for task in result.tasks:
        if task.id in retried.runs:
            # A helper that failed only through its own helper is not to blame.
            run = retried.runs[task.id]
            to_blame = [name for name in run.stand_ins if tasks[name].verdict != "passed"]
            second = judge_task(planned[task.id], run)
            if task.failed_helpers or second.score > task.score:
                task = _better(task, second, to_blame or run.stand_ins)
        tasks[task.id] = task
    return _result(plan, result.student, list(tasks.values()), result.notes)


def without_grade(plan: Plan, student: str, why: Hold) -> Result:
    result = _result(plan, student, [], [])
    result.conclude(0, [why])
    return result


def add_up(result: Result) -> None:
    total = round(sum(task.score for task in result.tasks), 2)
    result.conclude(total, (task.hold for task in result.tasks if task.hold))


def _result(plan: Plan, student: str, tasks: list[TaskResult], notes: list[Note]) -> Result:
    result = Result(
        student=student,
        lab=plan.lab,
        title=plan.title,
        status="graded",
        score=None,
        max_score=sum(task.points for task in plan.tasks if not task.bonus),
        language=plan.language,
        tasks=tasks,
        notes=notes,
    )
    add_up(result)
    return result


def _better(first: TaskResult, second: TaskResult, to_blame: list[str]) -> TaskResult:
    """Choose between a task's first try and its second, which had stand-ins for its helpers."""
    if second.hold:  # The first try is no evidence, as it used the failed helpers.
        second.score, second.place = max(first.score, second.score), first.place
        second.failed_helpers = to_blame
        return second
    if second.score < first.score or (second.score == first.score and second.verdict == "missing"):
        return first
    helpers = " and ".join(f"`{helper}`" for helper in to_blame)
    second.failed_helpers = to_blame
    second.carried_forward = second.score > first.score
    if second.verdict == "passed":
        second.figure = first.figure or second.figure  # This is the figure that they see at home.
        second.message = (
            f"It passes with right answers in place of your {helpers}, "
            "so it earns its points: a mistake is charged once."
        )
    else:
        second.notes.append(f"This is with right answers in place of your {helpers}.")
    return second
