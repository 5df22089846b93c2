"""Modules and notebooks as lists of top-level statements. What does not parse stays in place."""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.model.holds import Hold
from grader.model.notebooks import read_notebook
from grader.run.python import magics, syntax
from grader.run.python.newer_syntax import Version, newer_than

# A line at the margin that can begin a statement.
_STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION_START = re.compile(r"@|(?:async\s+def|def|class)\s")
_DEFINED_NAME = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
#: A definition that is too near the margin to be nested in another.
_STRAY_DEFINITION = re.compile(r" def\s")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError)
#: The most lines at the margin that one statement of a broken file is tried with.
_LONGEST_STATEMENT = 60
#: Each `except` block begins with a call to this, since it may hide what grading lacks.
ON_CATCH = "__caught__"
THIS_PYTHON: Version = sys.version_info[:2]


@dataclass(eq=False)
class Statement:
    #: The name that tracebacks show: a file, or a notebook's cell.
    origin: str
    line: int
    #: The names that it defines.
    names: list[str]
    node: ast.stmt | None = None
    #: It stands under `if __name__ == "__main__":`.
    is_for_main: bool = False
    #: If it did not parse: its text, padded with blank lines to keep its numbers, and the error.
    text: str = ""
    error: str = ""
    #: Why that may be no error on the student's machine.
    doubt: Hold | None = None

    @property
    def place(self) -> str:
        return f"{self.origin}, line {self.line}"


#: All student code that has been read, by its origin.
origins: dict[str, list[Statement]] = {}


def read_statements(path: Path, name: str, python: Version) -> list[Statement]:
    """Read a module or a notebook as a list of top-level statements.

    `name` is what the student calls the file, and `python` is the version that grades it.
    """
    if path.suffix.lower() != ".ipynb":
        return _parse(magics.from_colab(read_text(path)), name, python)
    return [
        statement
        for origin, source in read_notebook(path.read_bytes()).code_cells(name)
        for statement in _parse(source, origin, python, is_cell=True)
    ]


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _parse(text: str, origin: str, python: Version, *, is_cell: bool = False) -> list[Statement]:
    linecache.cache[origin] = (len(text), None, _lines(text), origin)
    try:
        statements = _statements(text, origin)
    except _UNPARSABLE:
        text = magics.to_python(text) if is_cell else text
        try:
            statements = _statements(text, origin)
        except _UNPARSABLE:
            statements = list(_salvage(_lines(text), origin))
    if python < THIS_PYTHON:
        statements = [_as_parsed_by(python, each, _lines(text)) for each in statements]
    origins[origin] = statements
    with_exported = []
    for statement in statements:
        with_exported.append(statement)
        if not is_cell and (code := magics.code_within(statement.node)):
            within = f"{origin}, cell at line {statement.line}"
            with_exported += _parse(code, within, python, is_cell=True)
    return with_exported


def _lines(text: str) -> list[str]:
    return [line + "\n" for line in text.split("\n")]


def _statements(text: str, origin: str) -> list[Statement]:
    module = ast.parse(text, origin)
    for node in ast.walk(module) if "except" in text else ():
        if isinstance(node, ast.ExceptHandler):
            tell = ast.Expr(ast.Call(ast.Name(ON_CATCH, ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(tell, node)))
    return [
        Statement(origin, node.lineno, _names(node), node, syntax.is_main_guard(whole))
        for whole in module.body
        for node in syntax.one_by_one(whole)
    ]


def _names(node: ast.stmt) -> list[str]:
    """The names that a statement defines. For a cell magic that is not run, those in its text."""
    if (magic := magics.magic_call(node)) and not magics.code_within(node):
        return _DEFINED_NAME.findall(magic[2])
    return syntax.defined_names(node)


def _as_parsed_by(python: Version, statement: Statement, lines: list[str]) -> Statement:
    """Mark a statement as unparsed if its syntax is too new for `python`.

    A self-check needs this when it runs on a later Python than the grader's.
    """
    if statement.node is None:
        return statement
    start, end = statement.line - 1, statement.node.end_lineno
    text = "\n" * start + "".join(lines[start:end])
    for doubt in newer_than(python, text, statement.origin).values():
        statement.node, statement.text = None, text
        statement.error, statement.doubt = f"SyntaxError: {doubt.text}", doubt
    return statement


def _salvage(lines: list[str], origin: str) -> Iterator[Statement]:
    """Recover the statements of a file that does not parse as a whole.

    The text is cut at each unindented line, and neighbouring pieces are joined until they parse.
    """
    starts = (_STATEMENT_START.match(line) or _STRAY_DEFINITION.match(line) for line in lines)
    cuts = [0, *(i for i, start in enumerate(starts) if i and start), len(lines)]
    first = 0
    while first < len(cuts) - 1:
        start, failure = cuts[first], None
        for last in range(first + 1, min(first + _LONGEST_STATEMENT, len(cuts))):
            text = "".join(lines[start : cuts[last]])
            try:
                yield from _statements("\n" * start + text, origin)
            except _UNPARSABLE as error:
                if last < len(cuts) - 1 and _is_decorators(text):
                    continue
                failure = failure or (_unparsed(text, start, origin, error), last)
                if "unterminated triple-quoted" in str(error):
                    continue  # Definitions inside a string are commented out.
                if last < len(cuts) - 1 and _DEFINITION_START.match(lines[cuts[last]]):
                    break
            else:
                failure = None
                break
        if failure:
            statement, last = failure
            statement.doubt = _doubt_about(statement)
            yield statement
        first = last


def _is_decorators(text: str) -> bool:
    try:
        return text.startswith("@") and bool(ast.parse(f"{text}def decorated(): pass"))
    except _UNPARSABLE:
        return False


def _unparsed(text: str, start: int, origin: str, error: Exception) -> Statement:
    line = getattr(error, "lineno", None) or start + 1
    message = "".join(traceback.format_exception_only(error)).rstrip()
    names = _DEFINED_NAME.findall(text.lstrip())
    return Statement(origin, line, names, text="\n" * start + text, error=message)


def _doubt_about(unparsed: Statement) -> Hold | None:
    return newer_than(THIS_PYTHON, unparsed.text, unparsed.origin).get(unparsed.line)
