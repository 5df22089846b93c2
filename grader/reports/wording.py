"""What the feedback page, the terminal and the class page all say in the same words."""

from typing import Literal, NamedTuple, Protocol

from grader.model.results import Adjustment, FailedCall, Result, SlipKind, TaskResult, Verdict

NOT_GRADED = "This is not a score of zero. It is held until a person has looked at it."
NOTES = "Notes on your submission (these cost no points)"
HELD_IN_A_CHECK = "Grading could not judge this either, so change it before you hand in."


class Person(Protocol):
    """Anything that has a student's id and may have their name, such as a result."""

    @property
    def student(self) -> str: ...

    @property
    def name(self) -> str: ...


class Standing(NamedTuple):
    """How a task is shown: `kind` chooses its colour and its sign, and `label` is its caption."""

    kind: Literal["passed", "partial", "failed", "untried", "held"]
    label: str


class Score(NamedTuple):
    """A total as people read it, such as "20 / 20 + 4 bonus". A page may stress `earned`."""

    earned: str
    out_of: str

    @classmethod
    def of(cls, total: float, maximum: float, bonus: float = 0) -> "Score":
        """`bonus` is part of `total`. Whatever lies above the maximum is shown as bonus too."""
        bonus = round(max(bonus, total - maximum), 2)
        on_top = f" + {points(bonus)} bonus" if bonus > 0 else ""
        return cls(points(total - bonus), f"/ {points(maximum)}{on_top}")

    def __str__(self) -> str:
        return f"{self.earned} {self.out_of}"


_FAILURES: dict[Verdict, str] = {
    "wrong": "Wrong answer",
    "error": "Error",
    "missing": "Missing",
    "timeout": "Out of time",
    "memory": "Out of memory",
}


#: The advice for each kind of slip. It says what to look at, and never what the code should be.
_ADVICE: dict[SlipKind, str] = {
    "": "Check this line.",
    "arguments": "Check the arguments of this call: their order, and options such as an axis.",
    "bounds": "Check where this slice starts and ends.",
    "brackets": "Check the order in which this is worked out.",
    "comparison": "Check this condition, also at its edges.",
    "constant": "Check this value.",
    "ending": "Check what the function returns once this has run.",
    "factor": "Compare this with the formula: a factor, a power or a sign is off.",
    "flow": "Check when this should go on, and when it should stop.",
    "function": "Check that this is the function that you mean.",
    "indentation": "Check which block this statement belongs to.",
    "missing_call": "Check what kind of value this is: it needs one more step.",
    "missing_step": "Check what changes from one round of this loop to the next.",
    "name": "Check that this is the name that you mean.",
    "off_by_one": "Work this value out by hand for a small case, and compare.",
    "operator": "Check the operator.",
    "order": "Check the order of the parts.",
    "return": "Check what the caller gets back.",
    "sequence": "Check the order of this statement and the next.",
    "special_case": "Check what this function does with the smallest input that it can get.",
    "statement": "Check whether this statement should be here.",
    "stray": "Check whether every part of this belongs here.",
    "unused": "Check what becomes of this value.",
}


def outcome(task: TaskResult) -> Standing:
    if task.overridden_from is not None:
        full, some = task.score == task.max_score, task.score > 0
        return Standing("passed" if full else "partial" if some else "failed", "Marked by hand")
    if task.verdict == "passed":
        return Standing("passed", "Carried forward" if task.carried_forward else "Passed")
    if task.verdict == "held":
        return Standing("held", "Not judged")
    if task.verdict == "missing" and task.bonus:
        return Standing("untried", "Not attempted")
    if "forbidden" in task.mistakes:
        return Standing("failed", "Not allowed")
    if task.verdict == "wrong" and task.score > 0:
        return Standing("partial", "Partly right")
    return Standing("partial" if task.score > 0 else "failed", _FAILURES[task.verdict])


def points(amount: float) -> str:
    """A number of points, with at most two decimals and no trailing zeros."""
    return f"{amount:.2f}".rstrip("0").rstrip(".")


def worth(amount: float, bonus: bool = False) -> str:
    """Such as "1 point" or "2.5 bonus points"."""
    return f"{points(amount)} {'bonus ' * bonus}point{'' if amount == 1 else 's'}"


def count(number: int, noun: str) -> str:
    """Such as "1 task" or "1,200 tasks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def who(person: Person) -> str:
    """Such as "Ada Quill (4021)", or the id alone if there is no name."""
    return f"{person.name} ({person.student})" if person.name else person.student


def mark(task: TaskResult, public_only: bool) -> str:
    """A task's points, such as "2 / 3".

    A self-check has no points, so it shows the cases passed.
    """
    if public_only:
        return f"{task.cases_passed} of {task.cases}"
    earned = points(task.score)
    if outcome(task).kind == "held":
        earned = f"{earned}+" if task.score else "?"
    return f"{earned} / {points(task.max_score)}"


def score(result: Result) -> Score:
    """The grade, or the points so far. Its two parts add up to the number that is exported.

    A cap or a penalty comes off the bonus first, so no bonus is shown that does not count.
    """
    required = sum(task.score for task in result.tasks if not task.bonus)
    required += sum(question.score or 0 for question in result.questions)
    bonus = sum(task.score for task in result.tasks if task.bonus)
    total = result.points_so_far
    return Score.of(total, result.max_score, bonus=min(bonus, max(total - required, 0)))


def so_far(result: Result) -> str:
    """A sentence on what held work has earned so far. It is empty if that is nothing."""
    if not result.score_so_far:
        return ""
    return f"Points so far: {points(result.score_so_far)}."


def shown_tasks(result: Result) -> list[TaskResult]:
    """The tasks to list. If no work was found, none is: each would only repeat the reason."""
    is_marked = any(task.overridden_from is not None for task in result.tasks)
    return result.tasks if result.has_work or is_marked or result.score is not None else []


def summary(result: Result) -> str:
    """A sentence or two on how many tasks passed."""
    if result.public_only:
        return _progress(result)
    required = [task for task in result.tasks if not task.bonus]
    passed = sum(outcome(task).kind == "passed" for task in required)
    text = f"{passed} of {count(len(required), 'task')} passed." if required else ""
    if held := sum(outcome(task).kind == "held" for task in result.tasks):
        text += f" The grader could not judge {count(held, 'task')}."
    bonus = sum(task.score for task in result.tasks if task.bonus)
    if bonus and result.adjustments:  # Otherwise the score itself says this.
        earned = sum(task.score for task in required)
        text += f" Required tasks earn {points(earned)}, and bonus tasks {points(bonus)}."
    return text


def to_fix(result: Result) -> list[TaskResult]:
    """The failed tasks, in the order in which to work on them.

    Required tasks come first, and within those the lab's order puts helpers before what builds on
    them.
    """
    failed = (task for task in shown_tasks(result) if outcome(task).kind in ("partial", "failed"))
    return sorted(failed, key=lambda task: (task.overridden_from is not None, task.bonus))


def next_step(result: Result) -> str:
    """Advice on what the student should do next.

    It is empty if the work just waits for a person.
    """
    kinds = {outcome(task).kind for task in shown_tasks(result)}
    if not (failed := to_fix(result)):
        if result.score is None or "held" in kinds or not kinds:
            return ""
        if "untried" in kinds:
            return "No function needs fixing. Only bonus tasks are left, and they are optional."
        return "No function needs fixing. Well done."
    task = failed[0]
    if task.overridden_from is not None:
        advice = "Your instructor has marked it."
    elif task.verdict == "missing":
        return f"Write `{task.id}` next. {task.message.replace(f'`{task.id}`', 'It', 1)}"
    elif task.slips:
        advice = " ".join(where_to_look(task))
    elif task.diagnosis:
        advice = task.diagnosis
    elif task.verdict == "wrong" and task.failed_call:
        right = "a right one" if task.failed_call.has_other_answers else "the expected one"
        advice = f"Run the call that is shown for it, and compare your result with {right}."
    elif task.verdict == "error" and task.failed_call and task.failed_call.traceback:
        advice = f"It fails with `{task.failed_call.traceback.splitlines()[-1]:.200}`."
    else:
        advice = what_happened(task)
    return f"Start with `{task.id}`. {advice}"


def where_to_look(task: TaskResult) -> list[str]:
    """The sentences that point at a task's slips, if it has any."""
    lead = "One small change makes" if len(task.slips) == 1 else "Two small changes make"
    places = [f"Look at {slip.place}. {_ADVICE[slip.kind]}" for slip in task.slips]
    return [f"{lead} it pass every case.", *places] if places else []


def marked_lines(task: TaskResult) -> str:
    """Each line of code that has a slip, as plain text with carets under the place."""
    lines = {place: line for each in task.listings for place, line in each.by_place.items()}
    rows = []
    for slip in task.slips:
        if line := lines.get(slip.place, "").replace("\t", " "):
            indent = len(line) - len(line.lstrip())
            rows += [line.strip(), " " * (slip.start - indent) + "^" * (slip.end - slip.start)]
    return "\n".join(rows)


def adjustment(made: Adjustment) -> str:
    return f"{made.text} Points: {made.points:+g}." if made.points else made.text


def _progress(result: Result) -> str:
    """What a self-check says in place of a score."""
    tallies = [
        f"{sum(task.verdict == 'passed' for task in tasks)} of {count(len(tasks), noun)}"
        for noun, bonus in (("task", False), ("bonus task", True))
        if (tasks := [task for task in result.tasks if task.bonus == bonus])
    ]
    unfinished = [task for task in result.tasks if outcome(task).kind not in ("passed", "untried")]
    if unfinished:
        first = min(unfinished, key=lambda task: task.bonus)
        advice = f"Work on `{(first.failed_helpers or [first.id])[0]}` next."
    elif any(task.verdict != "passed" for task in result.tasks):
        advice = "Only bonus tasks are left, and they are optional."
    else:
        advice = "Well done."
    return (
        f"Passing on the public cases: {' + '.join(tallies)}. {advice} "
        "Your grade also depends on hidden cases."
    )


def what_happened(task: TaskResult) -> str:
    """A task's message with its context. The diagnosis is left out, as it is shown on its own."""
    text = task.message.removesuffix(task.diagnosis).strip()
    if task.verdict == "timeout":
        text += " It may never end, or it is far too slow."
        text += f" It was still running at {task.stuck_at}." if task.stuck_at else ""
    if task.failed_helpers and not (task.carried_forward or task.hold):
        helpers = " and ".join(f"`{helper}`" for helper in task.failed_helpers)
        text += f" It builds on {helpers}, which did not pass either and may be the cause."
    return text


def evidence(failed: FailedCall | None) -> list[tuple[str, str]]:
    """The failing call and what came of it, as pairs of a label and verbatim text."""
    if failed is None:
        return []
    texts = {
        "Call": failed.call,
        "One right answer" if failed.has_other_answers else "Expected": failed.expected,
        "Returned": failed.actual,
        "Traceback": failed.traceback,
        "Printed": failed.printed,
    }
    return [(label, text.rstrip()) for label, text in texts.items() if text.strip()]
