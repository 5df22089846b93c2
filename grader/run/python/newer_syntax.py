"""Syntax that only a later Python has, found by a grammar that knows them all."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader.model.holds import Hold

if TYPE_CHECKING:
    from tree_sitter import Node

Version = tuple[int, int]


def newer_than(python: Version, text: str, origin: str) -> dict[int, Hold]:
    """A hold for each line whose syntax needs a later version than `python`.

    Text that no version accepts gets none, since that is an ordinary syntax error.
    """
    import tree_sitter
    import tree_sitter_python

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    root = parser.parse(text.encode(errors="replace")).root_node
    found = {}
    for node in () if root.has_error else _nodes(root):
        if (feature := _feature(node)) and (needed := feature[0]) > python:
            reason = (
                f"{feature[1]} needs Python {needed[0]}.{needed[1]}, "
                f"and grading uses {python[0]}.{python[1]}."
            )
            for line in range(node.start_point.row + 1, _last_row(node) + 2):
                found[line] = Hold("version", reason, f"{origin}, line {line}")
    return found


def _last_row(node: "Node") -> int:
    """The last row that a feature covers: all of a string, but only the header of a block."""
    return node.end_point.row if node.type == "string" else node.start_point.row


def _nodes(root: "Node") -> Iterator["Node"]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.named_children


def _feature(node: "Node") -> tuple[Version, str] | None:
    if node.type == "type_alias_statement" and re.match(r"type\s+\w", _text(node)):
        return (3, 12), "A `type` statement"
    if node.child_by_field_name("type_parameters"):
        return (3, 12), "A list of type parameters"
    if node.type == "string" and _is_free_form(node):
        return (3, 12), "An f-string with its own quotes, a backslash or a line break inside `{}`"
    if node.type == "string_start" and "t" in _text(node).lower():
        return (3, 14), "A t-string"
    if node.type == "except_clause" and len(node.children_by_field_name("value")) > 1:
        return (3, 14), "`except` with several types and no brackets"
    return None


def _is_free_form(string: "Node") -> bool:
    """Whether an f-string's fields hold something that Python allows only from 3.12 on."""
    quote = _text(string.children[-1])
    barred = [quote, "\\", *["\n"] * (len(quote) == 1)]
    fields = (part for part in string.children if part.type == "interpolation")
    return any(each in _text(field) for field in fields for each in barred)


def _text(node: "Node") -> str:
    return (node.text or b"").decode()
