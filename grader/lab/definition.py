"""Labs, tasks and cases, as their authors declare them."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from grader.errors import GraderError
from grader.model.annotations import type_of
from grader.model.types import FigureResult, FileArgument, Type
from grader.model.values import File

Function = Callable[..., Any]
_F = TypeVar("_F", bound=Function)


class Case:
    """The arguments of one call.

    Students see `about` even for a hidden case, so it should name only the sort of case, such as
    "long samples".
    """

    def __init__(self, *args: Any, about: str = "", **keywords: Any) -> None:
        self.args, self.keywords = args, keywords
        self.about = about


#: A list of cases, or a function of `rng` (and of `data`, if it wants the lab's) that yields them.
Cases = Sequence[Case] | Callable[..., Iterable[Case]]


@dataclass(eq=False)
class Task:
    """A function or a class that students write. Calling the task calls its reference."""

    reference: Function
    points: float
    public: Cases
    hidden: Cases
    builds_on: Sequence[Task]
    bonus: bool
    tolerance: float
    cpu_seconds: float
    also_named: Sequence[str]
    forbids: Sequence[str]
    check: Function | None
    driver: Function | None
    mistakes: list[Function] = field(default_factory=list)
    variants: list[Task] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.id: str = self.reference.__name__
        self.title, _, self.description = _own_doc(self.reference).partition("\n\n")
        self._require(self.title, "needs a docstring, whose first line is its title")
        self._require(self.driver or not inspect.isclass(self.reference), "a class needs a driver")
        #: The signature that cases must fit. A driver's first parameter is left out, since it takes
        #: the student's work.
        self.signature = inspect.signature(self.driver or self.reference, eval_str=True)
        listed = list(self.signature.parameters.values())[bool(self.driver) :]
        self.signature = self.signature.replace(parameters=listed)
        self._require(
            not any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in listed),
            "each argument needs a name of its own, with no * or **",
        )
        self.parameters = {
            p.name: self._type(f"the argument {p.name}", p.annotation) for p in listed
        }
        self.result = self._type("the result", self.signature.return_annotation)
        self.mistaken_results: dict[str, Type] = {}
        self.draws = isinstance(self.result, FigureResult)
        self._require(
            not any(isinstance(type, FigureResult) for type in self.parameters.values()),
            "a Drawing can only be a task's one result",
        )
        self._require(not (self.draws and self.check), "a Drawing takes no check")
        self._require(self.points > 0, "points must be above 0")
        self._require(0 < self.tolerance < 1, "tolerance is relative: between 0 and 1")
        self._require(self.cpu_seconds > 0, "cpu_seconds must be above 0")
        for option in ("also_named", "forbids"):
            self._require(not isinstance(getattr(self, option), str), f"{option} takes a list")
        self._require(
            isinstance(self.builds_on, Sequence)
            and all(isinstance(helper, Task) for helper in self.builds_on),
            "builds_on takes a list of the tasks themselves, not their names",
        )

    @property
    def names(self) -> list[str]:
        """Every name under which a student's function counts for this task."""
        return [name for form in (self, *self.variants) for name in (form.id, *form.also_named)]

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.reference(*args, **keywords)

    def __mro_entries__(self, bases: object) -> tuple[Function]:
        """Lets a known mistake derive from a task that is a class."""
        return (self.reference,)

    def runner_of(self, work: Function) -> Function:
        """What to call with a case's arguments: `work` itself, or the driver applied to it."""
        return partial(self.driver, work) if self.driver else work

    def mistake(self, function: _F) -> _F:
        """Declare a known mistake: a wrong version, whose docstring is what the student is told."""
        name = function.__name__
        self._require(_own_doc(function), f"the mistake {name} needs a docstring")
        self._require(
            all(name != other.__name__ for other in self.mistakes), f"two mistakes are named {name}"
        )
        self._require_same_arguments(function)
        self.mistakes.append(function)
        with contextlib.suppress(TypeError):  # A mistake needs no types.
            result = type_of(inspect.get_annotations(function, eval_str=True).get("return"))
            if result != self.result and not self.driver:
                self.mistaken_results[name] = result
        return function

    def variant(self, reference: Function) -> Task:
        """Declare a function that counts for this task too: same arguments, other results."""
        self._require_same_arguments(reference)
        self.variants.append(
            replace(self, reference=reference, also_named=(), mistakes=[], variants=[])
        )
        return self.variants[-1]

    def error(self, problem: str) -> GraderError:
        return GraderError(f"Task {self.id}: {problem}.")

    def _require(self, condition: object, problem: str) -> None:
        if not condition:
            raise self.error(problem)

    def _require_same_arguments(self, function: Function) -> None:
        listed = self.signature.parameters.values()
        by_name = {each.name: None for each in listed if each.kind is each.KEYWORD_ONLY}
        try:
            called = inspect.signature(self.runner_of(function))
            called.bind(*[None] * (len(listed) - len(by_name)), **by_name)
        except TypeError:
            arguments = ", ".join(self.parameters)
            raise self.error(f"{function.__name__} must take ({arguments})") from None

    def _type(self, what: str, annotation: Any) -> Type:
        try:
            return type_of(annotation)
        except TypeError as error:
            raise self.error(f"{what} {error}") from None


def _own_doc(work: Function) -> str:
    """The function's or class's own docstring. `inspect.getdoc` would take a base class's too."""
    return inspect.cleandoc(work.__doc__ or "")


def task(
    *,
    points: float,
    public: Cases,
    hidden: Cases,
    builds_on: Sequence[Task] = (),
    bonus: bool = False,
    tolerance: float = 1e-5,
    cpu_seconds: float = 2,
    also_named: Sequence[str] = (),
    forbids: Sequence[str] = (),
    check: Function | None = None,
    driver: Function | None = None,
) -> Callable[[Function], Task]:
    """Declare a task. The decorated function is its reference, name, signature and description."""
    return lambda reference: Task(
        reference,
        points=points,
        public=public,
        hidden=hidden,
        builds_on=builds_on,
        bonus=bonus,
        tolerance=tolerance,
        cpu_seconds=cpu_seconds,
        also_named=also_named,
        forbids=forbids,
        check=check,
        driver=driver,
    )


@dataclass
class Lab:
    """What a lab's `lab.py` defines, under the name `lab`."""

    title: str
    tasks: Sequence[Task]
    #: Turns `--data` (None if not given) into the `data` that case generators receive.
    load_data: Callable[[Path | None], Any] | None = None
    #: Turns that data into the file that students get.
    data_file: Callable[[Any], File] | None = None
    #: The time for all that one submission does. See `budget` for the default.
    budget_seconds: float | None = None
    #: What its code and its solutions need beside NumPy, SciPy and Matplotlib, as pip names them.
    packages: Sequence[str] = ()
    folder: Path = field(init=False)

    def __post_init__(self) -> None:
        if not self.tasks:
            raise GraderError(f"The lab {self.title!r} has no tasks.")
        if isinstance(self.packages, str):
            raise GraderError(f"The lab {self.title!r} needs a list for its packages.")
        if self.budget <= 0:
            raise GraderError(f"The lab {self.title!r} needs a budget_seconds above 0.")
        earlier: list[Task] = []
        for listed in self.tasks:
            if not isinstance(listed, Task):
                raise GraderError(f"{getattr(listed, '__name__', listed)} lacks the @task line.")
            if any(listed.id == other.id for other in earlier):
                raise listed.error("is listed twice")
            for helper in listed.builds_on:
                if helper not in earlier:
                    raise listed.error(f"builds on {helper.id}, which must be listed before it")
                if any(isinstance(type, FileArgument) for type in helper.parameters.values()):
                    raise listed.error(f"cannot build on {helper.id}, which takes a file")
                if helper.driver:
                    raise listed.error(f"cannot build on {helper.id}, which has a driver")
                if helper.draws:
                    raise listed.error(f"cannot build on {helper.id}, which draws a figure")
            earlier.append(listed)

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks if not task.bonus)

    @property
    def budget(self) -> float:
        """The seconds for one submission.

        The default is a minute, or three times the slowest task's limit if that is more.
        """
        if self.budget_seconds is not None:
            return self.budget_seconds
        return max(60, 3 * max(task.cpu_seconds for task in self.tasks))

    @property
    def name(self) -> str:
        return self.folder.name
