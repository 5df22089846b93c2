"""Syntax trees of .m files. This runs outside the sandbox, so the parser's work is counted."""

import re
import time
from dataclasses import dataclass, field

import tree_sitter_matlab
from tree_sitter import Language, Node, Parser, Range

#: A step is a hundred of the parser's operations, or one chunk read. Dense code takes 20 a KB.
MOST_STEPS, MOST_STEPS_FOR_A_FILE = 3_000, 1_500
#: Recovering from a syntax error takes time with the square of its length, so it is cut short.
_MOST_RECOVERIES, _RECOVERY_STEPS = 3, 50
#: A run of signs and keywords without any name or number is just as slow, so its length is limited.
_LONGEST_RUN = 500
#: A last resort, against a slow input that none of these counts catches.
_MOST_SECONDS = 5
_CHUNK = 512
_MATLAB = Language(tree_sitter_matlab.language())

# Each alternative takes time in proportion to the text that it consumes.
_TOKEN = re.compile(
    r"""
      (?P<comment>[%\#].*)
    | (?P<continuation>\.\.\..*)
    | (?P<escaped>"(?:[^"\n\\]|\\[^"\n])*+\\"(?![ \t]*+(?:[,;)+\]}"]|\.\.\.|$))(?:[^"\n\\]|\\.)*+"?)
    | (?<![\w)\]}.'"])'(?:[^'\n]|'')*+'?
    | "(?:[^"\n]|"")*+"?
    | ^[ \t]*+!.*
    | (?P<word>(?<![\w.])(?:
          end(?:function|if|for|parfor|while|switch|_try_catch|_unwind_protect)\b
        | unwind_protect(?:_cleanup)?\b
        | do(?=[ \t]*+(?:[,%\#]|$)|[ \t]++\w)
        | until\b(?![ \t]*+[=,;)])))
    | (?P<operator>!|\.?\*\*|\.?[-+*/^|&]=(?!=)|(?:\+\+|--)(?=[ \t]*+(?:[;,]|$)))
    """,
    re.MULTILINE | re.VERBOSE,
)
_KEYWORD = re.compile(
    rb"\b(?:case|catch|classdef|else|elseif|end|for|function|global|if|otherwise|parfor|persistent"
    rb"|spmd|switch|try|while)\b"
)
_IN_MATLAB = {"!": "~", "**": "^", ".**": ".^", "until": "_ =", "unwind_protect": "try"}


class TooMuchWork(Exception):
    """Parsing this file would pass a limit."""


@dataclass
class Budget:
    """The parser's allowance for one submission.

    It counts steps and not seconds, so that a busy machine changes no grade.
    """

    steps: int = MOST_STEPS
    deadline: float = field(default_factory=lambda: time.thread_time() + _MOST_SECONDS)


class Syntax:
    """A file's text, made ready for the grammar. Each character keeps its position."""

    def __init__(self, text: str, budget: Budget) -> None:
        self._budget, self._steps = budget, MOST_STEPS_FOR_A_FILE
        self._recoveries = 0
        #: Whether it is written in Octave's own dialect, which the grammar does not know.
        self.is_octave = False
        #: The text without comments, and with MATLAB's words in place of Octave's.
        self.code = _TOKEN.sub(self._translate, _without_block_comments(text))
        self._bytes = self.code.encode("ascii", errors="replace") + b"\n"
        runs = re.findall(rb"\W+", _KEYWORD.sub(b";", self._bytes).translate(None, b"% \t\n"))
        if max(map(len, runs), default=0) > _LONGEST_RUN:
            raise TooMuchWork

    def parse(self, start: int = 0, end: int | None = None) -> Node | None:
        """Parse a span of the text. Return None if it is too broken for the parser to recover."""
        end = len(self._bytes) if end is None else end
        parser = Parser(_MATLAB, included_ranges=[Range((0, 0), (2**30, 0), start, end)])
        self._recoveries = 0
        try:
            root = parser.parse(self._read, progress_callback=self._should_stop).root_node
        except (ValueError, AttributeError):  # It was stopped, and so there is no tree.
            root = None
        if self._is_spent(0):
            raise TooMuchWork
        return root

    def _read(self, at: int, _: object) -> bytes:
        return b"" if self._is_spent(1) else self._bytes[at : at + _CHUNK]

    def _should_stop(self, _: int, is_recovering: bool) -> bool:
        self._recoveries += is_recovering
        if time.thread_time() > self._budget.deadline:
            self._budget.steps = 0
        is_spent = self._is_spent(_RECOVERY_STEPS if is_recovering else 1)
        return is_spent or self._recoveries >= _MOST_RECOVERIES

    def _is_spent(self, steps: int) -> bool:
        """Charge these steps, and say whether the file's or the whole allowance is used up."""
        self._steps -= steps
        self._budget.steps -= steps
        return min(self._steps, self._budget.steps) < 0

    def _translate(self, token: re.Match[str]) -> str:
        """Blank out a comment, or put MATLAB's form in place of Octave's, at the same length."""
        text = token[0]
        match token.lastgroup:
            case None:
                return text
            case "continuation":
                return "...".ljust(len(text))
            case "comment":
                self.is_octave |= text[0] == "#"
                return "%".ljust(len(text))
            case "escaped":
                new = '"' + " " * (len(text) - 2) + '"'
            case "word":
                new = "end" if text.startswith("end") else _IN_MATLAB.get(text, "")
            case _:
                new = "=" if text.endswith("=") else _IN_MATLAB.get(text, "")
        self.is_octave = True
        return new.ljust(len(text))


def _without_block_comments(text: str) -> str:
    lines, depth = text.split("\n"), 0
    for index, line in enumerate(lines):
        depth += (mark := line.strip()) in ("%{", "#{")
        if depth:
            lines[index] = " " * len(line)
            depth -= mark in ("%}", "#}")
    return "\n".join(lines)
