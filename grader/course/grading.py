"""Grading one submission. The command line, the service and Gradescope all come through here."""

import logging
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.course.suspicion import unseen_forbidden, wrong_submission
from grader.errors import GraderError
from grader.intake.files import Files, Refused
from grader.intake.submission import Submission
from grader.intake.work import Work, read_work
from grader.judge.hints import add_hints, passed_tasks, show_code, wanted_leads
from grader.judge.holding import hold_for_rivals, hold_for_unread, hold_tasks
from grader.judge.source_text import Sources
from grader.judge.submission import carry_forward, helpers_to_replace, judge, without_grade
from grader.lab.definition import Lab
from grader.lab.oracle import Oracle
from grader.lab.planning import fresh_cases
from grader.model.holds import Hold
from grader.model.observations import Retry, TaskRun
from grader.model.paths import is_leftover, is_within
from grader.model.plans import Plan, PlannedCase, PlannedTask
from grader.model.results import Result
from grader.run.budget import Budget
from grader.run.languages import observe_submission
from grader.run.leads import follow_leads
from grader.run.observe import observe
from grader.run.process import Launcher
from grader.run.program import Program

MOST_RIVALS = 4
_log = logging.getLogger(__name__)


class _Attempt(NamedTuple):
    """How a submission was run, so that its failed tasks can be run in that way again."""

    program: Program
    retry: Retry
    runs: dict[str, TaskRun]


@dataclass
class Grader:
    """Grades submissions against one plan. It is safe to share between threads."""

    plan: Plan
    lab: Lab
    launcher: Launcher
    #: Each task's fresh cases, which are drawn when a submission first needs them.
    _fresh: dict[str, dict[str, list[PlannedCase]]] = field(default_factory=dict, init=False)
    _drawing: threading.Lock = field(default_factory=threading.Lock, init=False)

    def grade(self, submission: Submission) -> Result:
        try:
            work = self.read(submission.read())
        except Refused as error:
            return self.refused(submission.student, error)
        return self.grade_work(submission.student, work)

    def read(self, files: Files) -> Work:
        return read_work(files, [name for task in self.plan.tasks for name in task.all_names])

    def refused(self, student: str, error: Refused) -> Result:
        return without_grade(self.plan, student, Hold("unread", str(error)))

    def grade_work(self, student: str, work: Work, chosen: str = "") -> Result:
        """Grade work that has been read. A failure of the grader holds the work and is not raised.

        `chosen` is the file or folder that the instructor says counts.
        """
        try:
            return self._grade(student, work, chosen)
        except GraderError as error:
            reason = str(error)
        except Exception as error:
            reason = f"The grader failed: {type(error).__name__}: {error}"
        return without_grade(self.plan, student, Hold("machine", reason))

    def _grade(self, student: str, work: Work, chosen: str) -> Result:
        if chosen and not _holds_code(work, chosen):
            text = (
                f"The overrides choose it, but the code is in: {', '.join(work.code) or 'nothing'}."
            )
            return without_grade(self.plan, student, Hold("rivals", text, chosen))
        budget = Budget(self.plan.budget_seconds)
        result, attempt = self._run(student, work, budget, chosen)
        seen = attempt.retry.first
        if not chosen:
            self._weigh_rivals(result, work, budget, seen.rivals)
        # The instructor's choice also stands against a file that could not be read.
        hold_for_unread(self.plan, result, work.unread, may_replace=not chosen)
        if doubt := wrong_submission(self.lab, work, result, seen):
            hold_tasks(result, doubt, lambda task: task.verdict == "missing" and not task.bonus)
        result.notes += unseen_forbidden(self.lab, work, result)
        try:
            self._add_hints(result, attempt, Sources(work.files))
        except Exception as error:  # The grade stands without them.
            _log.warning("%s gets no hints: %r", student, error)
        return result

    def _add_hints(self, result: Result, attempt: _Attempt, sources: Sources) -> None:
        program, retry, runs = attempt
        show_code(result, sources)
        if wanted := wanted_leads(program.plan, result, runs, self._with_fresh_cases):
            leads = follow_leads(program, self.launcher, retry, wanted, passed_tasks(result))
            add_hints(result, wanted, leads, sources)

    def _with_fresh_cases(self, planned: PlannedTask) -> PlannedTask:
        with self._drawing:
            if planned.id not in self._fresh:
                [task] = (task for task in self.lab.tasks if task.id == planned.id)
                self._fresh[planned.id] = fresh_cases(self.lab, task)
        return planned.with_fresh_cases(self._fresh[planned.id])

    def _run(self, student: str, work: Work, budget: Budget, first: str) -> tuple[Result, _Attempt]:
        """Run and judge the work, and try failed tasks again with stand-ins for bad helpers."""
        program, seen = observe_submission(self.plan, work.files, self.launcher, budget, first)
        result = judge(program.plan, student, seen, Sources(work.files))
        retry = Retry(
            helpers_to_replace(self.plan, result), Oracle(self.lab, result.language), seen
        )
        runs = dict(seen.runs)
        if retry.helpers:
            program = program.for_retry(retry)
            retried = observe(program, self.launcher, budget, retry)
            result = carry_forward(program.plan, result, retried)
            runs |= {task.id: retried.runs[task.id] for task in result.tasks if task.failed_helpers}
        return result, _Attempt(program, retry, runs)

    def _weigh_rivals(self, result: Result, work: Work, budget: Budget, rivals: list[str]) -> None:
        """Grade the competing files too, and hold the tasks on which their scores differ."""
        is_full = all(task.verdict == "passed" for task in result.tasks)
        rivals = [n for n in rivals if _holds_code(work, n) and not (is_full and is_leftover(n))]
        rivals.sort(key=is_leftover)
        tried = {name: self._run("", work, budget, name)[0] for name in rivals[:MOST_RIVALS]}
        hold_for_rivals(result, tried, untried=rivals[MOST_RIVALS:])


def _holds_code(work: Work, file_or_folder: str) -> bool:
    return any(is_within(name, file_or_folder) for name in work.code)
