"""Statements that a student may have miswritten, misplaced or left out."""

import ast
from collections.abc import Iterator

from grader.model.results import SlipKind
from grader.run.python.edits.expressions import other_operators
from grader.run.python.edits.scope import Scope
from grader.run.python.edits.trees import (
    LIKELY,
    PLAUSIBLE,
    REMOTE,
    UNLIKELY,
    Edit,
    Put,
    altered,
    block,
    expression,
    is_inert,
    statements_of,
    swaps,
)


def edits_of_statement(scope: Scope, node: ast.stmt, slot: Put, parent: ast.AST) -> Iterator[Edit]:
    def becomes(rank: int, kind: SlipKind, new: ast.stmt, text: str) -> Edit:
        return Edit(rank, kind, node, [slot._replace(node=new)], text)

    match node:
        case ast.Expr(value):
            match value:
                case ast.Call(ast.Name("print"), [printed]):
                    yield becomes(LIKELY, "return", ast.Return(printed), "`print` → `return`")
            yield becomes(PLAUSIBLE, "return", ast.Return(value), "add `return`")
            used = (each.id for each in ast.walk(value) if isinstance(each, ast.Name))
            for name in [name for name in used if name in scope.variables][:2]:
                kept = ast.Assign([ast.Name(name, ast.Store())], value)
                yield becomes(PLAUSIBLE, "unused", kept, f"assign the value to `{name}`")
        case ast.AugAssign(target, op, value):
            was = _symbol(op)
            for other in other_operators(op):
                text = f"`{was}=` → `{_symbol(other)}=`"
                yield becomes(LIKELY, "operator", altered(node, op=other), text)
            yield becomes(PLAUSIBLE, "operator", ast.Assign([target], value), f"`{was}=` → `=`")
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            added = ast.AugAssign(target, ast.Add(), value)
            yield becomes(PLAUSIBLE, "operator", added, "`=` → `+=`")
        case ast.Assign([ast.Tuple(items) as targets]):
            for swapped in swaps(items):
                turned = altered(node, targets=[altered(targets, elts=swapped)])
                yield becomes(PLAUSIBLE, "order", turned, "swap two names before the `=`")
        case ast.Return(None):
            for name in scope.variables:
                yield becomes(PLAUSIBLE, "return", ast.Return(expression(name)), f"return `{name}`")
        case ast.Break():
            yield becomes(LIKELY, "flow", ast.Continue(), "`break` → `continue`")
        case ast.Continue():
            yield becomes(LIKELY, "flow", ast.Break(), "`continue` → `break`")
        case ast.If(test, body):
            yield becomes(UNLIKELY, "flow", ast.While(test, body, []), "`if` → `while`")
            stopped = Put(body, len(body) - 1, block(body[-1], ast.Break()))
            yield Edit(UNLIKELY, "flow", node, [stopped], "add `break`")
        case ast.While(test, body):
            for name in (each.id for each in ast.walk(test) if isinstance(each, ast.Name)):
                for op in (ast.Add(), ast.Sub()) * (name in scope.variables):
                    step = ast.AugAssign(ast.Name(name, ast.Store()), op, ast.Constant(1))
                    put = Put(body, len(body) - 1, block(body[-1], step))
                    text = f"add `{name} {_symbol(op)}= 1` to the loop"
                    yield Edit(PLAUSIBLE, "missing_step", node, [put], text)
    if isinstance(parent, ast.FunctionDef) or len(slot.holder) > 1 or _is_else(slot, parent):
        yield becomes(UNLIKELY, "statement", ast.Pass(), "remove the statement")
    yield from _moved(node, slot)


def edits_at_the_ends(scope: Scope) -> Iterator[Edit]:
    """A missing last `return`, and a missing first look at an empty argument."""
    body, statements = scope.function.body, statements_of(scope.function)
    last = next((each for each in reversed(statements) if not is_inert(each)), None)
    if last is None:
        return
    lengths = [f"len({name})" for name in scope.parameters]
    if not isinstance(last, ast.Return):
        values = [*reversed(scope.variables), *lengths, "False", "True", "0", "[]"]
        for value in (*values, *(f"{name} + 1" for name in scope.variables)):
            put = Put(body, body.index(last), block(last, ast.Return(expression(value))))
            yield Edit(PLAUSIBLE, "ending", last, [put], f"add `return {value}` at the end")
    first = statements[0]
    for name in scope.parameters:
        for value in ("0", "False", "True", "None", name):
            guard = ast.If(expression(f"len({name}) == 0"), [ast.Return(expression(value))], [])
            put = Put(body, body.index(first), block(guard, first))
            text = f"first return `{value}` if `{name}` is empty"
            yield Edit(UNLIKELY, "special_case", scope.function, [put], text)


def _moved(node: ast.stmt, slot: Put) -> Iterator[Edit]:
    """Statements that belong one level further out, one further in, or the other way round."""
    assert isinstance(slot.key, int)
    is_loop = isinstance(node, ast.For | ast.While)
    if isinstance(node, ast.For | ast.While | ast.If):
        for body in filter(None, (node.body, node.orelse)):
            last = body[-1]
            out = [Put(body, len(body) - 1, ast.Pass()), slot._replace(node=block(node, last))]
            yield Edit(PLAUSIBLE, "indentation", last, out, "move it out of its block")
            while is_loop and isinstance(last, ast.If) and last.orelse:
                body, last = last.orelse, last.orelse[-1]
                after = slot._replace(node=block(node, last))
                out = [Put(body, len(body) - 1, ast.Pass()), after]
                yield Edit(PLAUSIBLE, "indentation", last, out, "move it after the loop")
        if is_loop and len(node.body) > 1:
            first = node.body[0]
            out = [Put(node.body, 0, ast.Pass()), slot._replace(node=block(first, node))]
            yield Edit(PLAUSIBLE, "indentation", first, out, "move it before the loop")
    for following in slot.holder[slot.key + 1 : slot.key + 2]:
        gone = Put(slot.holder, slot.key + 1, ast.Pass())
        if isinstance(node, ast.For | ast.While | ast.If):
            inside = Put(node.body, len(node.body) - 1, block(node.body[-1], following))
            yield Edit(UNLIKELY, "indentation", following, [inside, gone], "move it into the block")
        if isinstance(following, ast.For | ast.While):
            inside = Put(following.body, 0, block(node, following.body[0]))
            moved = [inside, slot._replace(node=ast.Pass())]
            yield Edit(UNLIKELY, "indentation", node, moved, "move it into the loop")
        turned = [slot._replace(node=block(following, node)), gone]
        yield Edit(REMOTE, "sequence", node, turned, "swap it with the next statement")


def _symbol(op: ast.operator) -> str:
    return ast.unparse(ast.BinOp(expression("a"), op, expression("b"))).split()[1]


def _is_else(slot: Put, parent: ast.AST) -> bool:
    return slot.holder is getattr(parent, "orelse", None)
