"""Edits to a source text. They may be nested in each other, and every line keeps its number."""

import bisect
from typing import NamedTuple

from tree_sitter import Node

_CLOSING, _OPENING, _REPLACING = range(3)


class _Edit(NamedTuple):
    start: int
    #: Orders the edits at one position: first what closes, from the inside out, and then what
    #: opens, from the outside in.
    order: tuple[int, int, int]
    end: int
    text: str


class Edits:
    def __init__(self, text: str) -> None:
        self._text = text
        self._edits: list[_Edit] = []

    def replace(self, start: int, end: int, text: str) -> None:
        """Replace a span of the text. Any other edits inside that span are dropped."""
        text += "\n" * self._text.count("\n", start, end)
        bisect.insort(self._edits, _Edit(start, (_REPLACING, -end, len(self._edits)), end, text))

    def swap(self, node: Node, text: str) -> None:
        """Replace a node's text."""
        self.replace(node.start_byte, node.end_byte, text)

    def wrap(self, node: Node, before: str, after: str = "") -> None:
        """Put texts before and after a node, keeping the edits inside it."""
        start, end, number = node.start_byte, node.end_byte, len(self._edits)
        bisect.insort(self._edits, _Edit(start, (_OPENING, -end, number), start, before))
        bisect.insort(self._edits, _Edit(end, (_CLOSING, -start, -number), end, after))

    def applied(self, start: int, end: int) -> str:
        """A span of the text, with the edits in it applied."""
        texts, opened = [], set()
        first = bisect.bisect_left(self._edits, (start, (_OPENING,)))
        last = bisect.bisect_left(self._edits, (end, (_OPENING,)))
        for edit in self._edits[first:last]:
            kind, _, number = edit.order
            if edit.start >= start and (kind != _CLOSING or -number in opened):
                opened.add(number)
                texts += [self._text[start : edit.start], edit.text]
                start = edit.end
        return "".join([*texts, self._text[start:end]])


def quoted(text: str) -> str:
    """The text as a MATLAB literal in single quotes, on one line."""
    return "'" + " ".join(text.replace("'", "''").splitlines()) + "'"
