"""The handout: the lab's introduction, then each task's statement, points and an example."""

import inspect
import re
import textwrap
from typing import NamedTuple

from grader.course.assignment import Assignment
from grader.judge.charts import charts_of_figure
from grader.kit.starters import outline
from grader.lab.definition import Task
from grader.model.figures.meeting import example_figure
from grader.model.plans import Plan, PlannedTask
from grader.model.results import Chart
from grader.model.values import Requirements
from grader.reports.charts import chart_html
from grader.reports.markup import markdown
from grader.reports.pages import render
from grader.reports.wording import worth


class _Example(NamedTuple):
    call: str
    about: str
    expected: str
    charts: list[Chart]
    #: The source of the driver that makes the call, if one does.
    driver: str


def handout_page(assignment: Assignment, plan: Plan) -> str:
    lab = assignment.counted
    path = lab.folder / "handout.md"
    introduction = path.read_text(encoding="utf-8") if path.exists() else ""
    return render(
        "handout.html",
        lab=lab,
        plan=plan,
        introduction=introduction,
        tasks=[(t, _example(t, planned)) for t, planned in zip(lab.tasks, plan.tasks, strict=True)],
        background=_referred_to(assignment, introduction),
        bonus_at_most=assignment.policy.bonus_at_most,
        questions=assignment.policy.questions,
        max_score=assignment.scheme.max_score,
        outline=outline,
        worth=worth,
        markdown=markdown,
        chart_html=chart_html,
    )


def _referred_to(assignment: Assignment, introduction: str) -> list[Task]:
    """The tasks that do not count in this course, but that the handout's texts refer to.

    Those texts would make no sense without their statements.
    """
    counted = {task.id for task in assignment.counted.tasks}
    shown = set(counted)
    texts = [introduction, *(task.description for task in assignment.counted.tasks)]
    for text in texts:  # The loop also reaches the texts that it appends.
        for task in assignment.lab.tasks:
            if task.id not in shown and re.search(rf"`{task.id}\b", text):
                shown.add(task.id)
                texts.append(task.description)
    return [task for task in assignment.lab.tasks if task.id in shown - counted]


def _example(task: Task, planned: PlannedTask) -> _Example:
    case, charts = planned.cases[0], []
    if isinstance(wanted := case.expected, Requirements):
        charts = charts_of_figure(example_figure(wanted), wanted, passed=True)
    driver = textwrap.dedent(inspect.getsource(task.driver)).strip() if task.driver else ""
    return _Example(
        planned.show_call(task.id, case), case.about, planned.show_result(wanted), charts, driver
    )
