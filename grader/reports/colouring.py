"""Source code as HTML in colour, for students and for staff."""

import builtins
import itertools
import keyword
import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexer import inherit
from pygments.lexers.matlab import OctaveLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Token

from grader.model.results import LanguageName, Listing, Slip

#: The CSS class for each kind of token. The pages have a colour for each class.
_CLASSES = {
    Token.Comment: "c",
    Token.String.Doc: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Builtin: "f",
}
#: What a lexer is slowest on: a very long line, or a long stretch of blank ones.
_SLOW = re.compile(r"^.{400}|\s{400}", re.MULTILINE)

#: A class, and the text that has it.
_Word = tuple[str, str]


_MAY_HAVE_COLOUR = "|".join([*keyword.kwlist, *dir(builtins), "self", "cls", "lazy"])
_PLAIN_NAME = rf"(?:(?<=[a-z]\.)|(?!(?:{_MAY_HAVE_COLOUR})\b))[A-Za-z]\w*+(?!['\"])"
#: Pygments knows a docstring and a `match` statement by the start of their line.
_TELLING_START = r"^\s*(?:\w{0,2}['\"]|match|case)"


class _QuickPythonLexer(PythonLexer):
    """A faster lexer for Python, which takes a stretch of uncoloured words as one token.

    Pygments would otherwise try dozens of patterns on each word.
    """

    tokens = {  # noqa: RUF012
        "root": [
            (rf"(?!{_TELLING_START})(?:[-+*/%=<>,:()\[\] ]|\.(?!\d)|{_PLAIN_NAME})+", Token.Text),
            inherit,
        ]
    }


@lru_cache(256)
def coloured_lines(text: str, is_matlab: bool) -> tuple[Markup, ...]:
    return tuple(map(_html, _lines(text, is_matlab)))


def listing_html(listing: Listing, language: LanguageName, slips: list[Slip]) -> Markup:
    """A student's own function, with its slips marked."""
    rows, lines = [], _lines("\n".join(listing.lines), language == "matlab")
    for at, (place, line) in enumerate(listing.by_place.items()):
        spans = [range(slip.start, slip.end) for slip in slips if slip.place == place]
        # A line that wraps continues further in, so that the indentation stays easy to see.
        hang = min(len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip()), 16) + 2
        rows.append(
            f'<span class="{"line slip" if spans else "line"}" '
            f'data-number="{listing.first_line + at}">'
            f'<span style="padding-left:{hang}ch;text-indent:-{hang}ch">'
            f"{_marked(lines[at], spans) if spans else _html(lines[at])}\n</span></span>"
        )
    return Markup(f'<pre class="listing">{"".join(rows)}</pre>')


def _lines(text: str, is_matlab: bool) -> list[list[_Word]]:
    if _SLOW.search(text):
        return [[("", line)] for line in text.split("\n")]
    lines: list[list[_Word]] = [[]]
    lexer = OctaveLexer() if is_matlab else _QuickPythonLexer()
    for _, token, value in lexer.get_tokens_unprocessed(text + "\n"):
        first, *others = ((_class_of(token), part) for part in value.split("\n"))
        lines[-1].append(first)
        lines += ([word] for word in others)
    return lines[:-1]


@lru_cache
def _class_of(token: tuple[str, ...]) -> str:
    return next((name for kind, name in _CLASSES.items() if token[: len(kind)] == kind), "")


def _marked(words: list[_Word], spans: list[range]) -> str:
    characters = enumerate((name, character) for name, word in words for character in word)
    html = ""
    for is_marked, run in itertools.groupby(characters, lambda c: any(c[0] in s for s in spans)):
        inner = _html(word for _, word in run)
        html += f"<mark>{inner}</mark>" if is_marked else str(inner)
    return html


def _html(words: Iterable[_Word]) -> Markup:
    pieces = []
    for name, run in itertools.groupby(words, lambda word: word[0]):
        text = escape("".join(text for _, text in run))
        pieces.append(f'<i class="{name}">{text}</i>' if name and text else str(text))
    return Markup("".join(pieces))
