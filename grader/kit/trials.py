"""`grader validate`: a lab tried across seeds, on its solutions, its starter and its mistakes."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.grading import Grader
from grader.errors import GraderError
from grader.intake.entries import is_clutter
from grader.intake.files import read_submission
from grader.intake.submission import Submission, submission_at
from grader.intake.work import read_work
from grader.judge.tasks import judge_task
from grader.kit.kernel import values_in_kernel
from grader.kit.starters import python_module
from grader.lab import validation
from grader.lab.definition import Lab
from grader.model.comparison import matches
from grader.model.observations import Outcome, TaskRun
from grader.model.plans import Plan, PlannedCase, PlannedTask
from grader.model.protocol import Call, Found, Raised, Returned
from grader.model.results import Result
from grader.run.observe import observe
from grader.run.octave.installation import find_octave
from grader.run.process import Launcher
from grader.run.program import PythonProgram

REFERENCE = "The reference gets full marks within the limits"
SOLUTIONS = "Each right solution gets full marks"
STARTER = "The starter passes no task"
CONSTANTS = "No constant answer passes a task"
MISTAKES = "Each known mistake is caught and named"
FORBIDDEN = "Each forbidden name exists"
NOTEBOOKS = "Notebooks give the same values in a real kernel"


def right_solutions(lab: Lab) -> list[Path]:
    return sorted(path for path in lab.folder.glob("solutions/*") if not is_clutter(path.name))


def shortfalls(result: Result) -> Iterator[str]:
    """Each reason why a right solution's result is not full marks."""
    if result.status != "graded":
        yield f"{result.student}: {result.reason}"
    for task in result.tasks:
        if task.verdict not in ("passed", "held"):
            yield f"{result.student}, {task.id}: {task.message}"


def _mistake_faults(task: PlannedTask) -> Iterator[str]:
    """Judge each known mistake's values, and report those that are not named as that mistake."""
    for mistake in task.mistakes:
        values = (case.mistaken[mistake] for case in task.cases)
        outcomes: list[Outcome] = [Returned(value) if value else Raised("") for value in values]
        named = judge_task(task, TaskRun(Found(task.id, ""), outcomes)).mistakes
        if named != [mistake]:
            yield f"{task.id}: the mistake {mistake} is taken for {', '.join(named) or 'nothing'}"


def _call(task: PlannedTask, name: str, case: PlannedCase) -> Call:
    args, keywords = task.as_passed(case)
    return Call(name, args, keywords=keywords)


def _is_matlab(solution: Path) -> bool:
    return any(name.endswith(".m") for name in read_submission(solution))


class Validator:
    """Tries a lab with one seed after another, and collects its faults, doubts and margins."""

    def __init__(self, lab: Lab, launcher: Launcher, pool: Executor, data: Path | None) -> None:
        self._lab, self._launcher, self._pool, self._data = lab, launcher, pool, data
        self.solutions = right_solutions(lab)
        self._notebooks = [path for path in self.solutions if path.suffix == ".ipynb"]
        #: For each check that was made, its faults, each with the first seed that showed it.
        self.faults: dict[str, dict[str, int]] = {}
        self.doubts = set() if self.solutions else {"There is no right solution in solutions/."}
        for path in [] if find_octave() else list(filter(_is_matlab, self.solutions)):
            self.solutions.remove(path)
            self.doubts.add(f"{path.name} was not tried, because Octave is not installed.")
        self.margins: dict[str, validation.Margin] = {}

    def try_seed(self, seed: int) -> None:
        grader = Assignment(self._lab, data=self._data).grader(self._launcher, seed)
        graded = self._pool.map(grader.grade, map(submission_at, self.solutions))
        for task, planned in zip(self._lab.tasks, grader.plan.tasks, strict=True):
            self.doubts.update(validation.doubts(task, planned))
            if task.forbids:
                self._record(FORBIDDEN, seed, validation.forbidden_faults(task))
            forms = zip((task, *task.variants), (planned, *planned.variants), strict=True)
            for form, plan in forms:
                self._record(REFERENCE, seed, validation.reference_faults(form, plan))
                self._record(CONSTANTS, seed, validation.constant_faults(plan))
                self._record(MISTAKES, seed, _mistake_faults(plan))
                for margin in validation.margins(plan):
                    self.margins[task.id] = min(margin, self.margins.get(task.id, margin))
        self._record(STARTER, seed, self._starter_faults(grader))
        for result in graded:
            self._record(SOLUTIONS, seed, shortfalls(result))
        # Each notebook is compared for one seed only, since a kernel is slow.
        while self._notebooks:
            self._compare_with_kernel(grader.plan, self._notebooks.pop(), seed)

    def _record(self, check: str, seed: int, faults: Iterable[str]) -> None:
        known = self.faults.setdefault(check, {})
        for fault in faults:
            known.setdefault(fault, seed)

    def _starter_faults(self, grader: Grader) -> Iterator[str]:
        files = {f"{self._lab.name}.py": python_module(self._lab, {}).encode()}
        result = grader.grade(Submission("the starter", lambda: files))
        if result.status != "graded":
            yield result.reason
        for task in result.tasks:
            if task.verdict != "missing":
                yield f"{task.id}: the untouched starter gets the verdict {task.verdict}"

    def _compare_with_kernel(self, plan: Plan, path: Path, seed: int) -> None:
        """Check that the runner gets the same values from a notebook as a real kernel does."""
        observations = observe(
            PythonProgram(plan, read_work(read_submission(path)).files), self._launcher
        )
        if any(remark.is_failure for remark in observations.remarks):
            self.doubts.add(f"{path.name} does not run top to bottom, so no kernel ran it.")
        else:
            self._record(NOTEBOOKS, seed, self._kernel_faults(plan, path, observations.runs))

    def _kernel_faults(self, plan: Plan, path: Path, runs: dict[str, TaskRun]) -> Iterator[str]:
        seen = [
            (task, _call(task, run.function.name, case), outcome.value)
            for task in plan.tasks
            if isinstance((run := runs[task.id]).function, Found)
            and not (run.pointwise or task.draws or task.driver)
            for case, outcome in zip(task.cases, run.outcomes, strict=False)
            if isinstance(outcome, Returned)
        ]
        try:
            values = values_in_kernel(path, [call for _, call, _ in seen])
        except GraderError as error:
            yield f"{path.name}: {error}"
            return
        for (task, _, quick), real in zip(seen, values, strict=True):
            if not matches(quick, real, task.tolerance):
                yield f"{path.name}, {task.id}: a real kernel gives another value"
