"""Turning a lab into a plan, by drawing its cases and working out their answers."""

import inspect
import itertools
import tempfile
import warnings
import zlib
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.errors import GraderError
from grader.lab.answers import arguments_of, work_out
from grader.lab.definition import Case, Cases, Function, Lab, Task
from grader.lab.loading import explain, import_from_lab
from grader.model import checks
from grader.model.acceptance import are_alike, assess
from grader.model.conversion import seeded
from grader.model.plans import Plan, PlannedCase, PlannedTask
from grader.model.shared import Shared
from grader.model.values import Value

#: How often a task's hidden cases are drawn before an uncaught mistake counts as the lab's fault.
DRAWS = 30
#: Drawing fresh cases stops after this many draws, cases or bytes, whichever comes first.
FRESH_DRAWS, FRESH_CASES, FRESH_BYTES = 4, 20, 4_000


def make_plan(lab: Lab, seed: int, data_file: Path | None = None) -> Plan:
    """Plan a lab. The same lab, seed and data give the same plan. Public cases ignore the seed."""
    data = load_data(lab, data_file)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        planner = _Planner(lab, seed, data, Path(folder))
        tasks = [planner.plan(task) for task in lab.tasks]
    supplied = {
        path.stem: path.read_text("utf-8") for path in sorted(lab.folder.glob("matlab/*.m"))
    }
    for_students = lab.data_file(data) if lab.data_file else None
    return Plan(
        lab.name, lab.title, tasks, supplied, budget_seconds=lab.budget, data_file=for_students
    )


def fresh_cases(lab: Lab, task: Task) -> dict[str, list[PlannedCase]]:
    """Draw cases like the hidden ones that anyone may see, for the task and each variant.

    The smallest come first. They are drawn from a public seed and the lab's default data, so they
    tell nothing of a hidden case.
    """
    try:
        data = load_data(lab, None)
    except GraderError:  # The lab has only the course's data, which may be secret.
        return {form.id: [] for form in (task, *task.variants)}
    with tempfile.TemporaryDirectory() as folder, seeded(), np.errstate(all="ignore"):
        try:
            return _Planner(lab, 0, data, Path(folder)).fresh(task)
        except GraderError:
            raise
        except Exception as error:
            raise task.error(explain(error, lab.folder)) from error


def load_data(lab: Lab, data_file: Path | None) -> Any:
    if lab.load_data is None:
        if data_file:
            raise GraderError(f"The lab {lab.name} takes no --data.")
        return None
    try:
        return lab.load_data(data_file)
    except (OSError, ValueError) as error:
        raise GraderError(str(error)) from error


class _Planner:
    def __init__(self, lab: Lab, seed: int, data: Any, folder: Path) -> None:
        self.lab, self.seed, self.data, self.folder = lab, seed, data, folder

    def plan(self, task: Task) -> PlannedTask:
        try:
            return self._plan(task)
        except GraderError:
            raise
        except Exception as error:
            raise task.error(explain(error, self.lab.folder)) from error

    def _plan(self, task: Task) -> PlannedTask:
        # Each task has its own stream, so that editing one task leaves the others' cases alone.
        stream = zlib.crc32(task.id.encode())
        forms = [task, *task.variants]
        public = self._public(forms, np.random.default_rng(stream))
        rng = np.random.default_rng([self.seed, stream])
        for _ in range(DRAWS):
            drawn = self._draw(task, "hidden", rng)
            main, *variants = (
                self._describe(form, shown + work_out(form, drawn, self.folder, hidden=True))
                for form, shown in zip(forms, public, strict=True)
            )
            flaw = next(filter(None, map(_flaw, (main, *variants))), None)
            if flaw is None:
                main.variants.extend(variants)
                return main
        raise task.error(f"{flaw}, in {DRAWS} draws of the hidden cases")

    def fresh(self, task: Task) -> dict[str, list[PlannedCase]]:
        stream = np.random.SeedSequence(zlib.crc32(task.id.encode()), spawn_key=[1])
        rng = np.random.default_rng(stream)

        def draw() -> dict[bytes, Case]:
            cases = self._draw(task, "hidden", rng)
            return {msgspec.json.encode(arguments_of(task, case)): case for case in cases}

        first, second = draw(), draw()
        # A case that comes up in both draws ignores the seed, so it is a hidden case itself.
        fixed = first.keys() & second.keys()
        drawn = first
        for more in itertools.chain([second], (draw() for _ in range(FRESH_DRAWS - 2))):
            if len(drawn) >= FRESH_CASES or sum(map(len, drawn)) > FRESH_BYTES or task.draws:
                break
            drawn = drawn | more
        cases = [case for key, case in drawn.items() if key not in fixed]
        return {form.id: self._passable(form, cases) for form in (task, *task.variants)}

    def _passable(self, task: Task, cases: list[Case]) -> list[PlannedCase]:
        """Work out these cases, and drop those on which the task's check refuses the reference.

        Such cases never occur among the hidden ones either, since those would be drawn again.
        """
        form = self._describe(
            task, work_out(task, cases, self.folder, hidden=False, label="fresh_")
        )
        return [case for case in form.cases if assess(form, case, case.expected).is_accepted]

    def _public(self, forms: list[Task], rng: np.random.Generator) -> list[list[PlannedCase]]:
        """Draw the public cases, preferring a draw that tells all the known mistakes apart.

        The self-check has no hidden cases with which to name a mistake.
        """
        task = forms[0]
        for _ in range(DRAWS if callable(task.public) else 1):
            drawn = self._draw(task, "public", rng)
            public = [work_out(form, drawn, self.folder, hidden=False) for form in forms]
            if not any(map(_flaw, map(self._describe, forms, public))):
                break
        return public

    def _draw(self, task: Task, which: str, rng: np.random.Generator) -> list[Case]:
        source: Cases = getattr(task, which)
        if callable(source):
            wants_data = "data" in inspect.signature(source).parameters
            cases = list(source(rng, data=self.data) if wants_data else source(rng))
        else:
            cases = list(source)
        if not cases:
            raise task.error(f"has no {which} cases")
        for case in cases:
            try:
                task.signature.bind(*case.args, **case.keywords)
            except (AttributeError, TypeError):
                form = f"Case({', '.join(task.parameters)})"
                raise task.error(f"each {which} case must be {form}") from None
        return cases

    def _describe(self, task: Task, cases: list[PlannedCase]) -> PlannedTask:
        helpers = _helpers(task)
        return PlannedTask(
            id=task.id,
            names=[task.id, *task.also_named],
            title=task.title,
            points=task.points,
            bonus=task.bonus,
            parameters=task.parameters,
            result=task.result,
            tolerance=task.tolerance,
            cpu_seconds=task.cpu_seconds,
            builds_on=[other.id for other in self.lab.tasks if other in helpers],
            forbids=list(task.forbids),
            cases=cases,
            mistakes={
                wrong.__name__: " ".join(str(wrong.__doc__).split()) for wrong in task.mistakes
            },
            variants=[],
            mistaken_results=task.mistaken_results,
            check=task.check and self._shared(task, task.check),
            driver=task.driver and self._shared(task, task.driver),
        )

    def _shared(self, task: Task, function: Function) -> Shared:
        """Describe a check or a driver so that a kit and a runner can load it.

        They get its source as text, so it must be built in or be in the lab's public checks.py.
        """
        if not isinstance(function, partial) and vars(checks).get(function.__name__) is function:
            return Shared(function.__name__)
        if isinstance(function, partial) and function.func.__module__ == checks.__name__:
            return Shared(function.func.__name__, options=function.keywords)
        path = self.lab.folder / "checks.py"
        public = vars(import_from_lab(self.lab.folder, "checks")) if path.exists() else {}
        name = next((name for name, found in public.items() if found is function), None)
        if name is None:
            raise task.error("a check or a driver must have a name of its own in checks.py")
        shared = Shared(name, path.read_text(encoding="utf-8"))
        try:
            shared.function  # noqa: B018 - it is tried as a kit would run it
        except ImportError as error:
            problem = f"checks.py is public, and can import only libraries ({error})"
            raise task.error(problem) from None
        return shared


def _helpers(task: Task) -> set[Task]:
    return {found for helper in task.builds_on for found in (helper, *_helpers(helper))}


def _flaw(task: PlannedTask) -> str | None:
    """Why these cases would not do: a known mistake passes them, or looks like another."""

    def same(case: PlannedCase, one: Value | None, other: Value | None) -> bool:
        return are_alike(task, case, one, other) if one and other else one is other

    for case in task.cases if task.check else ():
        if not (found := assess(task, case, case.expected)).is_accepted:
            return f"its check does not accept the reference. {found.doubt or found.remark}".rstrip(
                " ."
            )
    for mistake in task.mistakes:
        if all(case.mistaken[mistake] is None for case in task.cases):
            return f"the mistake {mistake} raises on every case"
        if all(
            (v := case.mistaken[mistake]) and assess(task, case, v).is_accepted
            for case in task.cases
        ):
            return f"no case catches the mistake {mistake}"
    # One mistake's figure may meet another's requirements, and not the other way round.
    pairs = itertools.permutations if task.draws else itertools.combinations
    for one, other in pairs(task.mistakes, 2):
        if all(same(case, case.mistaken[one], case.mistaken[other]) for case in task.cases):
            return f"no case tells the mistake {one} from {other}"
    return None
