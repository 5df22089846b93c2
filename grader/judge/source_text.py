"""A student's code as text: the function at a place, and the names that it leads to.

Nothing is parsed, as this runs outside the sandbox and on code that may be broken.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from grader.model.notebooks import read_notebook
from grader.model.results import Listing

MOST_LINES, LONGEST_LINE = 80, 300
_MOST_CODE = 2**20
_PLACE = re.compile(r"(.+), line (\d{1,9})")
_PYTHON_PROSE = re.compile(
    r'""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|#[^\n]*'
    r"""|^[ \t]++(?:"[^"\n]*+"|'[^'\n]*+')[ \t]*$"""
    r"""|(?P<string>"[^"\n]{0,200}"|'[^'\n]{0,200}')""",
    re.DOTALL | re.MULTILINE,
)
_MATLAB_PROSE = re.compile(r"^[ \t]*%[^\n]*", re.MULTILINE)
_PYTHON_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s)\]}]")
_MATLAB_START = re.compile(r"\s*function\b")
_DEFINED = re.compile(r"\s*(?:def|class|function(?:[^=(]{0,200}=)?)\s*(\w+)")
_WORD = re.compile(r"\w+")


class _Piece(NamedTuple):
    """A top-level statement, or a MATLAB function."""

    first_line: int
    lines: list[str]
    #: Without comments and docstrings.
    code: str


class Sources:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def listing(self, origin: str, line: int) -> Listing | None:
        """The function that holds this line, or as much around it as a page can take."""
        if not (piece := self._piece(origin, line)):
            return None
        skipped = max(
            0, min(line - piece.first_line - MOST_LINES // 2, len(piece.lines) - MOST_LINES)
        )
        lines = [text[:LONGEST_LINE] for text in piece.lines[skipped:][:MOST_LINES]]
        return Listing(origin, piece.first_line + skipped, lines)

    def listing_at(self, place: str) -> Listing | None:
        found = _PLACE.fullmatch(place)
        return self.listing(found[1], int(found[2])) if found else None

    def may_call(self, place: str, names: list[str]) -> bool:
        """Whether the function at `place` may reach one of these names, directly or not.

        The answer is True if the function cannot be found.
        """
        found = _PLACE.fullmatch(place)
        if not (start := found and self._piece(found[1], int(found[2]))):
            return True
        reached = set(_WORD.findall(start.code))
        waiting, followed = list(reached), set()
        while waiting:
            for words in self._meanings.get(waiting.pop(), ()):
                if id(words) not in followed:
                    followed.add(id(words))
                    waiting += words - reached
                    reached |= words
        return not reached.isdisjoint(names)

    def _piece(self, origin: str, line: int) -> _Piece | None:
        pieces = self._pieces.get(origin, ())
        return next((p for p in pieces if 0 <= line - p.first_line < len(p.lines)), None)

    @cached_property
    def _meanings(self) -> dict[str, list[set[str]]]:
        """For each name, the words in each piece of code that may define it."""
        meanings: dict[str, list[set[str]]] = {}
        for piece in (piece for pieces in self._pieces.values() for piece in pieces):
            words = set(_WORD.findall(piece.code))
            if defined := _DEFINED.match(piece.code):
                names = {defined[1]}
            elif piece.code.startswith(("import ", "from ")):
                names = set(re.findall(r"\bas +(\w+)", piece.code))
            else:
                names = set(_WORD.findall(piece.code.partition("=")[0]))
                names = words if piece.code.partition("\n")[0].rstrip().endswith(":") else names
            for name in names:
                meanings.setdefault(name, []).append(words)
        return meanings

    @cached_property
    def _pieces(self) -> dict[str, list[_Piece]]:
        return {origin: list(_split(text, is_matlab)) for origin, text, is_matlab in self._texts()}

    def _texts(self) -> Iterator[tuple[str, str, bool]]:
        room = _MOST_CODE
        for name, content in sorted(self._files.items(), key=lambda file: len(file[1])):
            suffix = name.lower().rpartition(".")[2]
            if suffix not in ("py", "m", "ipynb") or (room := room - len(content)) < 0:
                continue
            if suffix == "ipynb":
                yield from ((*cell, False) for cell in read_notebook(content).code_cells(name))
            else:
                yield name, content.decode("utf-8-sig", "replace"), suffix == "m"


def _blanked(prose: re.Match[str]) -> str:
    """Blank out a comment or a docstring, keeping its line breaks.

    A short string stays, since it may name a function. It is matched only so that a `#` inside it
    is not taken for a comment.
    """
    return prose[0] if prose.lastgroup else " " + "\n " * prose[0].count("\n")


def _split(text: str, is_matlab: bool) -> Iterator[_Piece]:
    text = re.sub(r"\r\n?", "\n", text)
    prose, start = (_MATLAB_PROSE, _MATLAB_START) if is_matlab else (_PYTHON_PROSE, _PYTHON_START)
    code = prose.sub(_blanked, text).split("\n")
    lines = text.split("\n")
    starts = [number for number, line in enumerate(code) if start.match(line)]
    for first, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        while end > first + 1 and not code[end - 1].strip():
            end -= 1
        yield _Piece(first + 1, lines[first:end], "\n".join(code[first:end]))
