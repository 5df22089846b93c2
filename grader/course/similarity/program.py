"""What a submission defines, as syntax trees. Both grammars are tree-sitter's."""

import bisect
import itertools
import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from grader.course.similarity.graph import TooLarge

#: The CPU time allowed for one submission. A usual one takes a few thousandths of this.
MOST_SECONDS = 1
_STEPS_BETWEEN_CHECKS = 32


@dataclass(eq=False)
class Source:
    """A file, or a notebook's cell."""

    origin: str
    text: str
    #: Whether a function in it was graded. Other files may be drafts.
    is_graded: bool
    #: What the parser read. It has the same lines as the text.
    code: bytes = b""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.code.split(b"\n"))]

    def text_of(self, node: Node | None) -> str:
        return self.code[node.start_byte : node.end_byte].decode(errors="replace") if node else ""


class Syntax(NamedTuple):
    """A function, a class, a constant or a statement."""

    node: Node
    source: Source
    #: The class that it is a member of.
    owner: Node | None = None

    @property
    def line_numbers(self) -> range:
        line_at, node = self.source.line_at, self.node
        return range(line_at(node.start_byte), line_at(node.end_byte - 1) + 1)

    @property
    def lines(self) -> list[str]:
        numbers = self.line_numbers
        return self.source.lines[numbers.start - 1 : numbers.stop - 1]


@dataclass
class Program:
    #: By name, in the order of the files. A class's members have a dot before their names.
    definitions: dict[str, list[Syntax]] = field(default_factory=dict)
    #: For each name that an import gives, what its module calls it.
    imports: dict[str, str] = field(default_factory=dict)
    #: The names under which its own files can be imported.
    modules: set[str] = field(default_factory=set)
    deadline: float = field(default_factory=lambda: time.thread_time() + MOST_SECONDS)
    _soonest: float = field(default_factory=lambda: time.monotonic() + MOST_SECONDS)
    _steps: int = 0

    def define(self, name: str, definition: Syntax) -> None:
        self.definitions.setdefault(name, []).append(definition)

    def find(self, name: str, near: Source | None = None) -> Syntax | None:
        """The last definition of a name, preferring the source `near` and then a graded source."""
        if not (found := self.definitions.get(name)):
            return None
        return max(reversed(found), key=lambda each: (each.source is near, each.source.is_graded))

    def find_imported(self, name: str, importer: Source) -> Syntax | None:
        found = reversed(self.definitions.get(name, ()))
        return next((each for each in found if each.source is not importer), None)

    def is_late(self) -> bool:
        # The CPU clock is slow to read and never ahead of the wall clock, so that is read first.
        return time.monotonic() > self._soonest and time.thread_time() > self.deadline

    def step(self) -> None:
        self._steps += 1
        if not self._steps % _STEPS_BETWEEN_CHECKS and self.is_late():
            raise TooLarge


def children(node: Node | None) -> list[Node]:
    """A node's children, without punctuation and comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []
