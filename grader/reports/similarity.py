"""The pairs that are unusually alike, for staff: as a table, and each side by side."""

import textwrap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from grader.model.results import LanguageName
from grader.model.similarity import Author, Excerpt, Line, Pair, ShortList, SideBySide
from grader.reports import wording
from grader.reports.colouring import coloured_lines
from grader.reports.pages import render
from grader.reports.table import as_text, csv_of


class Row(NamedTuple):
    line: Line
    html: Markup
    #: Lines have been left out above it.
    follows_gap: bool


def similarity_csv(listed: ShortList) -> bytes:
    pairs = sorted(
        (pair for group in listed.groups for pair in group.pairs), key=lambda p: -p.score
    )
    rows = ([*(as_text(author.id) for author in pair.authors), str(pair.score)] for pair in pairs)
    return csv_of([["student", "other", "score"], *rows])


def pair_page(title: str, pair: Pair, both: SideBySide) -> str:
    names = [name_of(author) for author in pair.authors]
    return render(
        "pair.html", title=title, pair=pair, both=both, names=names, rows_of=rows_of, as_it_is=str
    )


def name_of(author: Author) -> str:
    return wording.who(author) + f", {author.year}" * bool(author.year)


def rows_of(
    excerpt: Excerpt, language: LanguageName, edit: Callable[[str], str] = str
) -> Iterator[Row]:
    text = textwrap.dedent("\n".join(line.text.expandtabs(4) for line in excerpt.lines))
    above = excerpt.lines[0].number
    for line, html in zip(
        excerpt.lines, coloured_lines(edit(text), language == "matlab"), strict=False
    ):
        yield Row(line, html, line.number > above + 1)
        above = line.number
