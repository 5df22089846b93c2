"""Applying the policy and people's decisions to what the grader found.

It runs no student code and changes none of its inputs, so it is simply done again on each run.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.course.lateness import Lateness
from grader.course.overrides import Decisions, Mark
from grader.course.policy import ONE_SLIP, Policy, Question
from grader.course.scheme import Scheme, Worth
from grader.model.holds import Hold
from grader.model.results import FORMAT, Adjustment, QuestionResult, Receipt, Result, TaskResult

_DRAFT = Hold("draft", "The LMS has this as a draft, which was never handed in for grading.")
_NEW_TASK = Hold("machine", "A task was added after this work was graded.")
_CHANGED = "Your instructor has changed the grade."


def adjusted(found: Result, receipt: Receipt, scheme: Scheme, decisions: Decisions) -> Result:
    """The final result.

    Tasks and questions are scored first. Then come the cap on bonus points, the late penalty, and
    the instructor's changes to the whole grade.
    """
    policy, marks = scheme.policy, decisions.marks
    result = replace(found, format=FORMAT, notes=receipt.notes + found.notes, adjustments=[])
    result.name, result.other_ids, result.origin = receipt.name, receipt.other_ids, receipt.origin
    result.max_score = scheme.max_score
    lateness = Lateness(receipt, policy, decisions.times)
    result.submitted_at, result.due_at = lateness.submitted, lateness.due
    result.accepted = decisions.grade is not None or "submitted" in decisions.times
    judged = {task.id: task for task in found.tasks}
    result.tasks = [_task(t, judged.get(t.id), marks.get(t.id), policy) for t in scheme.tasks]
    for task in result.tasks:
        if found.has_work and task.id not in judged:
            task.verdict, task.hold = "held", _NEW_TASK
    result.questions = [_question(id, q, marks.get(id)) for id, q in policy.questions.items()]
    result.line_comments = decisions.lines
    unsettled = [task for task in result.tasks if task.overridden_from is None]
    holds = [task.hold for task in unsettled if task.hold]
    # With no work to run, scoring the required tasks by hand is enough to settle it.
    if not found.has_work:
        holds = [] if all(task.bonus for task in unsettled) else holds or list(found.holds)
    if not found.tasks and (holds or decisions.grade is not None):
        result.tasks = [task for task in result.tasks if task.id in decisions.marks]
    if not result.accepted:
        holds += [_DRAFT] if receipt.is_draft else lateness.holds()
        result.notes += lateness.notes()
    holds += (
        Hold("question", f"The question “{question.title}” is not marked yet.")
        for question in result.questions
        if question.score is None
    )

    result.adjustments += _bonus_cap(result, policy)
    in_time = _total(result)
    result.adjustments += lateness.adjustments(in_time)
    result.late_penalty = round(in_time - _total(result), 2)
    if decisions.grade is not None:
        text = f"Your instructor has set the grade to {decisions.grade:g}."
        result.adjustments.append(Adjustment(text, round(decisions.grade - _total(result), 2)))
        holds, result.late_penalty = [], 0
    for change in decisions.changes:
        text = f"From your instructor: {change.text}" if change.text else _CHANGED
        result.adjustments.append(Adjustment(text, max(change.points, -_total(result))))
    result.adjustments += (
        Adjustment(f"From your instructor: {text}") for text in decisions.comments
    )
    result.conclude(_total(result), holds)
    return result


def _task(task: Worth, judged: TaskResult | None, mark: Mark | None, policy: Policy) -> TaskResult:
    """One task's result, scaled to the course's points, with the policy's credit and any mark."""
    if judged:
        score = round(judged.score * task.points / judged.max_score, 2)
        result = replace(judged, score=score, max_score=task.points, for_staff=None)
        share = _credit(judged, policy)
        if (least := round(share * task.points, 2)) > score:
            note = f"In this course, such a mistake earns {share:.0%} of the task's points."
            result.score, result.notes = least, [*result.notes, note]
    else:
        result = TaskResult(
            id=task.id,
            title=task.title,
            score=0,
            max_score=task.points,
            bonus=task.bonus,
            verdict="missing",
            message="The grader did not run it.",
        )
    if mark:
        result.comment = mark.comment
        if mark.has_points:
            result.overridden_from = result.score
            result.score = _marked(mark, result.score, task.points)
    return result


def _credit(task: TaskResult, policy: Policy) -> float:
    """The least share of the task's points that the policy gives for its mistakes."""
    if not policy.credit or task.hold or "forbidden" in task.mistakes:
        return 0
    names = [f"{task.id}.{mistake}" for mistake in task.mistakes]
    names += [ONE_SLIP] * (len(task.slips) == 1)
    return max((policy.credit.get(name, 0) for name in names), default=0)


def _question(id: str, question: Question, mark: Mark | None) -> QuestionResult:
    """A question's result. If it only has deductions, they are taken from its full points."""
    result = QuestionResult(id, question.title, None, question.points, mark.comment if mark else "")
    if mark and mark.has_points:
        only_takes = min(mark.changes, default=0) < 0 and max(mark.changes) <= 0
        result.score = _marked(mark, question.points if only_takes else 0, question.points)
    return result


def _marked(mark: Mark, start: float, most: float) -> float:
    """The mark's score, or else `start`, with the mark's changes and kept between 0 and `most`."""
    score = (start if mark.score is None else mark.score) + sum(mark.changes)
    return round(min(max(score, 0), most), 2)


def _total(result: Result) -> float:
    earned = sum(task.score for task in result.tasks) + sum(q.score or 0 for q in result.questions)
    return round(earned + sum(each.points for each in result.adjustments), 2) + 0.0


def _bonus_cap(result: Result, policy: Policy) -> Iterator[Adjustment]:
    bonus, cap = sum(task.score for task in result.tasks if task.bonus), policy.bonus_at_most
    if cap is not None and bonus > cap:
        yield Adjustment(f"Bonus points count up to {cap:g} in this course.", round(cap - bonus, 2))
