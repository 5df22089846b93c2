"""One submission's tasks, each found in its files, traced, and cut into small parts."""

import itertools
import re
import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.course.similarity.graph import UNORDERED, TooLarge, Value
from grader.course.similarity.matlab import MatlabTracer, read_matlab
from grader.course.similarity.program import Program, Source, Syntax
from grader.course.similarity.python import PythonTracer, read_python
from grader.course.similarity.tracing import Tracer
from grader.intake.work import Work
from grader.model.results import LanguageName
from grader.reports.listings import sources_in

#: A part is a value with what it is made of, from one step back to this many.
DEPTH = 4
MOST_CHARACTERS = 300_000
_READERS = {"python": read_python, "matlab": read_matlab}
_TRACERS: dict[str, type[Tracer]] = {"python": PythonTracer, "matlab": MatlabTracer}
_TOO_LARGE = "is too large or too deeply nested"
_LINE_END = re.compile(r"\r\n?")


class Traced(NamedTuple):
    """One task of one submission."""

    #: By its number, the statement that computes each part.
    parts: dict[int, Syntax]
    #: The task's function, and the helpers that it uses.
    functions: list[Syntax]


class Reading:
    """The traced tasks of one submission.

    `places` says where each task's function is, if that is known. Calls of other tasks, and of the
    functions that the lab has `supplied`, are not followed.
    """

    def __init__(
        self,
        work: Work,
        language: LanguageName,
        places: Mapping[str, str],
        supplied: Iterable[str] = (),
    ) -> None:
        self.language = language
        self.tasks: dict[str, Traced] = {}
        #: By task, or by file where that holds no task, what is wrong with its source.
        self.passed_over: dict[str, str] = {}
        self._program = program = Program()
        origins = {task: place.rpartition(", line ")[0] for task, place in places.items()}
        too_large = self._read(work, set(origins.values()))
        functions = {task: self._function(task, place) for task, place in places.items()}
        closed = {found.node: name for name in supplied if (found := program.find(name))}
        closed |= {function.node: task for task, function in functions.items() if function}
        for task, function in functions.items():
            try:
                if origins[task] in too_large:
                    raise TooLarge
                if function and not function.node.has_error:
                    self.tasks[task] = _traced(_TRACERS[language](program, closed, function))
                elif function or places[task]:
                    self.passed_over[task] = "could not be parsed"
            except (TooLarge, RecursionError):
                self.passed_over[task] = _TOO_LARGE
        self.passed_over |= dict.fromkeys(sorted(too_large - set(origins.values())), _TOO_LARGE)

    def _read(self, work: Work, graded: set[str]) -> set[str]:
        """Parse the sources, the graded ones first, and return those that were too large."""
        room, too_large = MOST_CHARACTERS, set()
        for origin, text in sorted(sources_in(work), key=lambda source: source[0] not in graded):
            if origin.lower().endswith(".m") != (self.language == "matlab"):
                continue
            try:
                if len(text) > room:
                    raise TooLarge
                room -= len(text)
                source = Source(origin, _LINE_END.sub("\n", text), is_graded=origin in graded)
                _READERS[self.language](self._program, source)
            except (TooLarge, RecursionError):
                too_large.add(origin)
        return too_large

    def _function(self, task: str, place: str) -> Syntax | None:
        """The function that was graded, whatever its name, or else one with the task's name."""
        named = self._program.definitions.get(task, ())
        found = next((each for each in named if _place_of(each) == place), None)
        if place and not found:
            found = self._by_place.get(place)
        return found or self._program.find(task) or self._program.find(f".{task}")

    @cached_property
    def _by_place(self) -> dict[str, Syntax]:
        everything = itertools.chain(*self._program.definitions.values())
        return {_place_of(each): each for each in everything}


def _place_of(definition: Syntax) -> str:
    return f"{definition.source.origin}, line {definition.line_numbers.start}"


@lru_cache(4096)
def number_of(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _traced(tracer: Tracer) -> Traced:
    """Trace a task, and hash each value with its operands, from one to DEPTH steps back."""
    results, graph = tracer.results(), tracer.graph
    # For each value: the number of its label alone, then with one more step back each time.
    numbers: dict[Value, tuple[int, ...]] = {}
    parts: dict[int, Syntax] = {}
    for value in graph.reaching(results):
        label = number_of(graph.labels[value])
        below: list[Iterable[int]] = [numbers[part] for part in graph.operands[value]]
        if not below:
            numbers[value] = (label,) * (DEPTH + 1)
            continue
        if graph.labels[value] in UNORDERED:
            below = [map(sum, zip(*below, strict=True))]
        deeper = tuple(map(hash, zip((label,) * DEPTH, *below, strict=False)))
        numbers[value] = label, *deeper
        for number in deeper:
            parts.setdefault(number, graph.places[value])
    return Traced(parts, list(tracer.visited))
