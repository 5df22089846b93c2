"""The small changes that could put a function right. No rule knows anything of any lab."""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from grader.run.python.edits.expressions import options_for
from grader.run.python.edits.scope import Scope
from grader.run.python.edits.statements import edits_at_the_ends, edits_of_statement
from grader.run.python.edits.trees import CERTAIN, NUMPY, Edit, expression, is_inert, slots_in


def edits_of(function: ast.FunctionDef, namespace: Collection[str]) -> list[Edit]:
    """Always in the same order. New nodes share their unchanged parts with the function."""
    scope = Scope(function, namespace)
    return [*_of_undefined_names(scope), *_within(scope, function), *edits_at_the_ends(scope)]


def _of_undefined_names(scope: Scope) -> Iterator[Edit]:
    """A misspelt name is one slip, however often it stands there."""
    slots = [slot for node in ast.walk(scope.function) for slot in slots_in(node)]
    for name in scope.undefined:
        uses = [s for s in slots if isinstance(s.node, ast.Name) and s.node.id == name]
        first = min((use.node for use in uses), key=_position)
        assert isinstance(first, ast.Name)
        unused_first = sorted(scope.variables, key=lambda each: each not in scope.unused)
        for other in (*unused_first, *scope.own_functions, f"{NUMPY}.{name}", name.title()):
            puts = [use._replace(node=expression(other)) for use in uses]
            yield Edit(CERTAIN, "name", first, puts)


def _within(scope: Scope, parent: ast.AST) -> Iterator[Edit]:
    for slot in slots_in(parent):
        node = slot.node
        if is_inert(node) or slot.key in ("annotation", "returns", "args"):
            continue
        if isinstance(node, ast.stmt):
            yield from edits_of_statement(scope, node, slot, parent)
        elif isinstance(node, ast.expr) and not _is_target(node):
            for rank, kind, new in options_for(scope, node, slot.key, parent):
                yield Edit(rank, kind, node, [slot._replace(node=new)])
        yield from _within(scope, node)


def _position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _is_target(node: ast.expr) -> bool:
    return not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
