"""A plan: a lab worked out to plain data, so that judging needs none of its secret code."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from grader.model.languages import LANGUAGES
from grader.model.protocol import Platform
from grader.model.results import LanguageName
from grader.model.shared import Shared
from grader.model.types import FigureResult, Numeric, TupleOf, Type
from grader.model.values import Array, File, Value


class Sweep(Struct, frozen=True):
    """A public case again, on a fine grid of points: it shows a wrong function as a curve."""

    x: Array
    y: Array


class PlannedCase(Struct, frozen=True):
    #: One for each parameter, with its default where the case leaves it out.
    args: list[Value]
    expected: Value
    hidden: bool
    about: str
    #: What each known mistake returns, by its id. None where it raises.
    mistaken: dict[str, Value | None]
    sweep: Sweep | None = None
    #: How many arguments it passes in order, if not all, and which of the others by name.
    positional: int | None = None
    keywords: list[str] = []


class PlannedTask(Struct, frozen=True):
    id: str
    #: The names under which a student's function counts.
    names: list[str]
    title: str
    points: float
    bonus: bool
    parameters: dict[str, Type]
    result: Type
    tolerance: float
    cpu_seconds: float
    #: Every task that it builds on, directly or not, in the lab's order.
    builds_on: list[str]
    forbids: list[str]
    #: Public cases come first, the smallest of them first.
    cases: list[PlannedCase]
    #: The explanation of each known mistake, by its id.
    mistakes: dict[str, str]
    #: This task under other names, whose results differ.
    variants: list[PlannedTask]
    #: The results of the mistakes that return another type, such as an index for a value.
    mistaken_results: dict[str, Type] = {}
    check: Shared | None = None
    driver: Shared | None = None
    language: LanguageName = "python"

    @property
    def all_names(self) -> list[str]:
        return [name for form in (self, *self.variants) for name in form.names]

    @property
    def draws(self) -> bool:
        return isinstance(self.result, FigureResult)

    @property
    def outputs(self) -> list[Type]:
        return self.result.items if isinstance(self.result, TupleOf) else [self.result]

    @property
    def pointwise_at(self) -> int | None:
        """The index of the argument that may come one point at a time."""
        types = enumerate(self.parameters.values())
        return next((i for i, type in types if isinstance(type, Numeric) and type.pointwise), None)

    def as_passed(self, case: PlannedCase) -> tuple[list[Value], dict[str, Value]]:
        """The arguments that its call passes in order, and those that it passes by name."""
        by_name = dict(zip(self.parameters, case.args, strict=True))
        return case.args[: case.positional], {name: by_name[name] for name in case.keywords}

    def show_call(self, name: str, case: PlannedCase) -> str:
        args, keywords = self.as_passed(case)
        show = partial(LANGUAGES[self.language].show_call, in_kit=not case.hidden)
        if self.driver:
            return show(self.driver.name, [name, *args], keywords)
        return show(name, args, keywords)

    def show_result(self, value: Value) -> str:
        return LANGUAGES[self.language].show(value, as_outputs=len(self.outputs) > 1)

    def as_named(self, name: str) -> PlannedTask:
        return next((variant for variant in self.variants if name in variant.names), self)

    def public(self) -> PlannedTask:
        return replace(
            self,
            cases=[case for case in self.cases if not case.hidden],
            variants=[variant.public() for variant in self.variants],
        )

    def with_fresh_cases(self, fresh: Mapping[str, list[PlannedCase]]) -> PlannedTask:
        """Add fresh cases after the public ones.

        `fresh` has them for the task and each variant, in Python's conventions.
        """
        cases = self.cases + [self._case_in(self.language, case) for case in fresh[self.id]]
        return replace(
            self,
            cases=sorted(cases, key=lambda case: case.hidden),
            variants=[variant.with_fresh_cases(fresh) for variant in self.variants],
        )

    def with_tolerance(self, tolerance: float) -> PlannedTask:
        variants = [variant.with_tolerance(tolerance) for variant in self.variants]
        return replace(self, tolerance=tolerance, variants=variants)

    def in_language(self, language: LanguageName) -> PlannedTask:
        cases = [self._case_in(language, case) for case in self.cases]
        variants = [variant.in_language(language) for variant in self.variants]
        return replace(self, language=language, cases=cases, variants=variants)

    def _case_in(self, name: LanguageName, case: PlannedCase) -> PlannedCase:
        """Convert a case from Python's conventions, such as counting from 0, to this language's."""
        step, types = LANGUAGES[name].first_index, self.parameters.values()
        if not LANGUAGES[name].has_keywords:
            case = replace(case, positional=None, keywords=[])
        return replace(
            case,
            args=[type.renumbered(arg, step) for type, arg in zip(types, case.args, strict=True)],
            expected=self.result.renumbered(case.expected, step),
            mistaken={
                id: value and self.mistaken_results.get(id, self.result).renumbered(value, step)
                for id, value in case.mistaken.items()
            },
        )


class Plan(Struct, frozen=True, dict=True):
    lab: str
    title: str
    tasks: list[PlannedTask]
    #: The source of each function that the lab supplies to MATLAB students, by its name.
    matlab_helpers: dict[str, str] = {}
    language: LanguageName = "python"
    #: The time for all of one submission's work, counted as the tasks' limits are.
    budget_seconds: float = 60
    #: The file that the kit gives students to experiment with.
    data_file: File | None = None
    #: What the grading machine has. It is set only in a kit.
    grading: Platform | None = None
    #: Whether slips are looked for.
    hints: bool = True

    def in_language(self, language: LanguageName) -> Plan:
        if language not in self._translations:
            tasks = [task.in_language(language) for task in self.tasks]
            self._translations[language] = replace(self, language=language, tasks=tasks)
        return self._translations[language]

    def public(self) -> Plan:
        """The part that students may hold."""
        return replace(self, tasks=[task.public() for task in self.tasks])

    def with_tolerances(self, tolerances: Mapping[str, float]) -> Plan:
        tasks = [
            task.with_tolerance(tolerances.get(task.id, task.tolerance)) for task in self.tasks
        ]
        return replace(self, tasks=tasks)

    @cached_property
    def _translations(self) -> dict[LanguageName, Plan]:
        return {self.language: self}


def with_columns(case: PlannedCase) -> PlannedCase:
    args = [
        replace(arg, shape=(arg.size, 1)) if isinstance(arg, Array) and len(arg.shape) == 1 else arg
        for arg in case.args
    ]
    return replace(case, args=args)
