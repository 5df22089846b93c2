"""A result as Gradescope's results.json: what the feedback page says, as plain text."""

import json
import textwrap
from collections.abc import Iterable

from grader.model.results import Result, TaskResult
from grader.reports import wording
from grader.reports.terminal import visible

_Fields = dict[str, object]
#: Without these, Gradescope would read the top-level output as HTML.
_PRESENTATION: _Fields = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "visibility": "visible",
    "stdout_visibility": "hidden",
}
_WIDTH = 100


def results_json(result: Result, best_earlier: float = 0) -> str:
    """The text of results.json.

    Gradescope insists on a number, so held work gets its points so far, or an earlier submission's
    score if that is higher.
    """
    tasks = sorted(wording.shown_tasks(result), key=lambda task: task.bonus)
    lines = [wording.summary(result)] if tasks else []
    lines += [wording.next_step(result)] if wording.to_fix(result) else []
    lines += map(wording.adjustment, result.adjustments)
    if result.notes:
        lines += ["", f"{wording.NOTES}:", *(f"- {note}" for note in result.notes)]
    tests = [_test(task) for task in tasks]
    if result.score is None:
        score = max(result.score_so_far or 0, best_earlier)
        return _held(result.reason, score, [wording.so_far(result), *lines], tests)
    review = any(note.needs_review for note in result.notes)
    return _json(
        score=result.score,
        output=_text(map(_wrapped, [f"Score: {wording.score(result)}", *lines])),
        tests=tests,
        extra_data={"status": "graded", "needs_review": review},
    )


def fallback_json() -> str:
    """The result that stands if the autograder does not finish."""
    return _held("The autograder did not finish.", 0, [], [])


def _held(reason: str, score: float, lines: list[str], tests: list[_Fields]) -> str:
    """The result for held work.

    It gets a hidden test, because Gradescope then shows the student no total that could be taken
    for a grade.
    """
    advice = (
        f"The {score:g} stands in for a grade: it is the points so far, or an earlier submission's "
        "score if that is higher. See the autograder's output, then rerun or mark by hand."
    )
    waiting = {"name": "Not graded", "status": "failed", "visibility": "hidden", "output": advice}
    return _json(
        score=score,
        output=_text(map(_wrapped, [f"Not graded. {reason}", wording.NOT_GRADED, *lines])),
        tests=[waiting, *tests],
        extra_data={"status": "not_graded", "needs_review": True},
    )


def _test(task: TaskResult) -> _Fields:
    """One task as a Gradescope test.

    A bonus task is out of 0, so it adds nothing to the maximum.
    """
    kind, label = wording.outcome(task)
    prose = [f"{label}. {task.place}", wording.what_happened(task)]
    if task.diagnosis:
        prose.append(f"Likely cause: {task.diagnosis}")
    prose += wording.where_to_look(task)
    prose += (f"Note: {note}" for note in task.notes)
    if task.failed_call and task.failed_call.about:
        prose.append(f"A call that fails: {task.failed_call.about}")
    texts = [("Your code", wording.marked_lines(task)), *wording.evidence(task.failed_call)]
    verbatim = (f"{name}:\n{textwrap.indent(text, '    ')}" for name, text in texts if text)
    bonus = f" (bonus, up to {wording.points(task.max_score)})" if task.bonus else ""
    return {
        "name": f"{task.id}: {task.title}{bonus}",
        "score": task.score,
        "max_score": 0 if task.bonus else task.max_score,
        "status": "passed" if kind == "passed" else "failed",
        "output": _text([*map(_wrapped, prose), *verbatim]),
    }


def _wrapped(prose: str) -> str:
    return textwrap.fill(prose, _WIDTH)


def _text(texts: Iterable[str]) -> str:
    """Join the texts as lines, with any control characters made visible."""
    return "\n".join(map(visible, "\n".join(texts).expandtabs(4).splitlines()))


def _json(**fields: object) -> str:
    return json.dumps(fields | _PRESENTATION, allow_nan=False, indent=2)
