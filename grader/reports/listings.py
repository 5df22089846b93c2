"""A student's source, numbered and in colour, as staff read it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.intake.work import Work
from grader.model.notebooks import read_notebook
from grader.reports.colouring import coloured_lines

MOST_CHARACTERS = 200_000
MOST_LINES = 5_000
#: A lexer's time can grow faster than its text, so the rest is shown without colour.
MOST_COLOURED = 30_000


class ShownSource(NamedTuple):
    #: The file or code cell, under the name that verdicts call it.
    origin: str
    lines: list[str]
    is_coloured: bool

    def place(self, number: int) -> str:
        return f"{self.origin}, line {number}"

    def html(self, edit: Callable[[str], str] = str) -> tuple[Markup, ...]:
        """The HTML of each line, after `edit` has been applied to the text."""
        text = edit("\n".join(self.lines))
        if not self.is_coloured:
            return tuple(map(escape, text.split("\n")))
        return coloured_lines(text, self.origin.lower().endswith(".m"))


class Listings:
    def __init__(self, work: Work) -> None:
        self.all: list[ShownSource] = []
        characters, lines = MOST_CHARACTERS, MOST_LINES
        for origin, text in sources_in(work):
            shown = re.split(r"\r\n?|\n", text[:characters].rstrip())[:lines]
            characters, lines = characters - len(text), lines - max(len(shown), 1)
            is_small = MOST_CHARACTERS - characters <= MOST_COLOURED
            self.all.append(ShownSource(origin, shown, is_small))
            if min(characters, lines) <= 0:
                break
        self.is_cut = min(characters, lines) <= 0

    def find(self, place: str) -> tuple[int, int] | None:
        """The listing and line that a place leads to. A file or a cell leads to its first line."""
        origin, number = place, 1
        if found := re.fullmatch(r"(.*), line (\d{1,9})", place):
            origin, number = found[1], int(found[2])
        for index, each in enumerate(self.all):
            if each.origin == origin or (not found and each.origin.startswith(f"{origin}, cell ")):
                return (index, number) if 0 < number <= len(each.lines) else None
        return None

    def anchor(self, place: str) -> str:
        """The id of a place's line on the page, or an empty text if that line is not shown."""
        found = self.find(place)
        return f"at-{found[0]}-{found[1]}" if found else ""

    def places_in(self, traceback: str) -> list[str]:
        """The places in the student's own code that a traceback names, in its order."""
        found = (
            (match.start(), each.place(int(match[1])))
            for each in self.all
            if each.origin in traceback
            for match in re.finditer(rf'{re.escape(each.origin)}"?, line (\d{{1,9}})', traceback)
        )
        return [place for _, place in sorted(found) if self.find(place)]


def file_names(work: Work) -> list[str]:
    return sorted({*work.files, *(file.hold.place for file in work.unread)})


def sources_in(work: Work) -> Iterator[tuple[str, str]]:
    """Each file of code and each notebook's cell, under the name that verdicts call it."""
    for name, content in sorted(work.code.items()):
        if name.lower().endswith(".ipynb"):
            yield from read_notebook(content).code_cells(name)
        else:
            yield name, content[: 4 * MOST_CHARACTERS].decode("utf-8-sig", errors="replace")
