"""What a student may have meant in place of an expression."""

import ast
from collections.abc import Iterator
from typing import Any

from grader.model.results import SlipKind
from grader.run.python.edits.scope import Scope
from grader.run.python.edits.trees import (
    LIKELY,
    NUMPY,
    PLAUSIBLE,
    POSSIBLE,
    REMOTE,
    UNLIKELY,
    altered,
    expression,
    swaps,
)

_COMPARISONS = (ast.LtE, ast.Lt, ast.GtE, ast.Gt, ast.Eq, ast.NotEq)
_OTHER_COMPARISONS: dict[type, tuple[type[ast.cmpop], ...]] = {
    ast.In: (ast.NotIn, ast.Eq),
    ast.NotIn: (ast.In, ast.NotEq),
    ast.Is: (ast.Eq, ast.IsNot),
    ast.IsNot: (ast.NotEq, ast.Is),
    ast.Eq: (*_COMPARISONS, ast.In),
}
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
_OTHER_OPERATORS: dict[type, tuple[type[ast.operator], ...]] = {
    ast.Mult: (*_ARITHMETIC, ast.Pow, ast.MatMult),
    ast.Div: (ast.FloorDiv, *_ARITHMETIC, ast.Mod),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitXor: (ast.Pow,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
#: Functions, methods and attributes that are taken for each other.
_CONFUSABLE = """
    min max, argmin argmax, argmax max, argmin min, minimum maximum, sum mean prod, median mean,
    cumsum sum, len sum, log log10 log2 log1p exp, std var, sqrt square, any all, floor ceil round,
    int float round, append extend, zeros ones, zeros_like ones_like, pdf logpdf cdf, sin cos,
    hstack vstack column_stack, arange linspace, size ndim, list tuple set sorted, pop remove,
    sorted reversed, sort reverse, keys values items, lower upper, index count, range enumerate,
    dot multiply outer, uint8 int8 int16 uint16 uint32 uint64 int64
"""
_CONFUSED = [set(group.split()) for group in _CONFUSABLE.split(",")]
_ALONG_AN_AXIS = "sum mean prod min max argmin argmax std var median any all sort cumsum norm stack"
_OPTIONS = {
    **dict.fromkeys(_ALONG_AN_AXIS.split(), ("axis=0", "axis=1", "axis=-1", "axis=(0, 1)")),
    **dict.fromkeys(("hist", "histogram"), ("density=True",)),
    "sorted": ("reverse=True",),
    "sort": ("reverse=True", "axis=0"),
}
#: In these, `_` is the expression that stands there now.
_CALLS = "len(_) list(_) tuple(_) sorted(_) abs(_) int(_) (_,) [_] _[0] _[1] _[:] _[::-1]"
_NUMERIC_CALLS = "sum mean sqrt log exp transpose"
_FACTORS = ("-_", "_ ** 2", "1 - _", "1 / _")
#: The constant that formulas most often have, and so the one that is most often lost.
_TWOS = ("_ / 2", "2 * _")

Option = tuple[int, SlipKind, ast.expr]


def options_for(scope: Scope, node: ast.expr, key: str | int, parent: ast.AST) -> Iterator[Option]:
    if isinstance(node, ast.Name | ast.Attribute):
        field = "id" if isinstance(node, ast.Name) else "attr"
        name = getattr(node, field)
        for other in sorted({each for group in _CONFUSED if name in group for each in group}):
            if other != name and name not in scope.variables:
                yield LIKELY, "function", altered(node, **{field: other})
    if key == "func" or (isinstance(node, ast.Name) and node.id not in scope.variables):
        return
    yield from _in_its_place(scope, node)
    if not isinstance(node, ast.Slice | ast.Starred | ast.Constant | ast.Lambda):
        yield from _around(scope, node, key, parent)


def _in_its_place(scope: Scope, node: ast.expr) -> Iterator[Option]:
    match node:
        case ast.Compare(left, ops, rest):
            for at, op in enumerate(ops):
                for comparison in _others(op, _OTHER_COMPARISONS, _COMPARISONS):
                    changed = [*ops[:at], comparison, *ops[at + 1 :]]
                    yield LIKELY, "comparison", altered(node, ops=changed)
            if isinstance(rest[0], ast.List | ast.Tuple | ast.Constant) and len(ops) == 1:
                form = "len(_) > 0" if isinstance(ops[0], ast.NotEq) else "len(_) == 0"
                yield PLAUSIBLE, "comparison", expression(form, left)
        case ast.BinOp(left, op, right):
            for operator in other_operators(op):
                # To multiply by 1 is to drop the 1, and the operator is then not at fault.
                if getattr(right, "value", 0) != 1 or isinstance(operator, ast.Add | ast.Sub):
                    yield LIKELY, "operator", altered(node, op=operator)
            yield PLAUSIBLE, "order", altered(node, left=right, right=left)
            yield from ((PLAUSIBLE, "stray", part) for part in (left, right))
            yield from ((PLAUSIBLE, "brackets", each) for each in _regrouped(node))
        case ast.BoolOp(op, values):
            opposite = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield LIKELY, "operator", altered(node, op=opposite)
            yield PLAUSIBLE, "order", altered(node, values=[values[-1], *values[:-1]])
            for value in values:
                kept = [each for each in values if each is not value]
                yield PLAUSIBLE, "stray", altered(node, values=kept) if kept[1:] else kept[0]
        case ast.UnaryOp(_, operand):
            yield LIKELY, "stray", operand
        case ast.Constant(bool() as truth):
            yield LIKELY, "constant", ast.Constant(not truth)
        case ast.Constant(int() | float() as n):
            for number in dict.fromkeys((n + 1, n - 1, 0, 1, 2, -n, 2 * n, 0.5)):
                if number != n:
                    yield LIKELY, "constant", ast.Constant(number)
        case ast.Name(name):
            for other in scope.variables:
                if other != name:
                    yield LIKELY if other in scope.unused else PLAUSIBLE, "name", expression(other)
        case ast.Call():
            yield from _of_call(node)
        case ast.Tuple(items) | ast.List(items):
            yield from ((PLAUSIBLE, "order", altered(node, elts=e)) for e in swaps(items))
            yield from ((UNLIKELY, "stray", item) for item in items[:3])
        case ast.Subscript(value) | ast.Attribute(value):
            yield UNLIKELY, "stray", value
        case ast.Slice(lower, upper):
            yield PLAUSIBLE, "bounds", altered(node, lower=upper, upper=lower)
            for end in ("lower", "upper", "step"):
                if getattr(node, end):
                    yield PLAUSIBLE, "bounds", altered(node, **{end: None})
        case ast.IfExp(_, body, orelse):
            yield PLAUSIBLE, "order", altered(node, body=orelse, orelse=body)
    if isinstance(node, ast.Constant) and not isinstance(node.value, str):
        for form in (*scope.variables, *(f"len({name})" for name in scope.parameters)):
            yield REMOTE, "constant", expression(form)
        if node.value is None:
            yield from ((PLAUSIBLE, "constant", expression(v)) for v in ("0", "False", "True"))


def _around(scope: Scope, node: ast.expr, key: str | int, parent: ast.AST) -> Iterator[Option]:
    """What may be missing around an expression."""
    if key == "test":
        yield UNLIKELY, "comparison", expression("not _", node)
    if key == "test" or isinstance(parent, ast.BoolOp | ast.Expr):
        return
    if isinstance(node, ast.Compare | ast.BoolOp | ast.Tuple | ast.List | ast.JoinedStr):
        return
    is_whole = isinstance(parent, ast.stmt)
    rank = UNLIKELY if is_whole else REMOTE
    if key != "iter" and not isinstance(parent, ast.Attribute):
        yield from ((UNLIKELY, "off_by_one", expression(f, node)) for f in ("_ + 1", "_ - 1"))
    for form in ("len(_)", "range(_)", "range(len(_))", "enumerate(_)") * (key == "iter"):
        yield PLAUSIBLE, "missing_call", expression(form, node)
    yield from ((REMOTE, "missing_call", expression(form, node)) for form in _CALLS.split())
    if key == "iter" or not scope.is_numeric:
        return
    is_term = is_whole or isinstance(node, ast.BinOp)
    yield from ((POSSIBLE if is_term else rank, "factor", expression(f, node)) for f in _TWOS)
    yield from ((rank, "factor", expression(form, node)) for form in _FACTORS)
    for name in _NUMERIC_CALLS.split():
        yield rank, "missing_call", expression(f"{NUMPY}.{name}(_)", node)
    yield rank, "missing_call", expression(f"{NUMPY}.asarray(_, float)", node)
    if is_term:
        for factor in (*scope.variables, *(f"len({name})" for name in scope.parameters)):
            sooner = PLAUSIBLE if factor in scope.unused else rank
            yield from ((sooner, "factor", expression(f"_ {op} {factor}", node)) for op in "/*")


def _of_call(call: ast.Call) -> Iterator[Option]:
    for args in swaps(call.args):
        yield PLAUSIBLE, "arguments", altered(call, args=args)
    for keyword in call.keywords:
        kept = [each for each in call.keywords if each is not keyword]
        yield LIKELY, "arguments", altered(call, keywords=kept)
    for arg in call.args if len(call.args) > 1 else ():
        yield UNLIKELY, "arguments", altered(call, args=[a for a in call.args if a is not arg])
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    for option in _OPTIONS.get(name, ()):
        key, _, value = option.partition("=")
        kept = [each for each in call.keywords if each.arg != key]
        yield (
            PLAUSIBLE,
            "arguments",
            altered(call, keywords=[*kept, ast.keyword(key, expression(value))]),
        )
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    yield from ((PLAUSIBLE, "stray", part) for part in call.args[:1] or owner)


def _regrouped(node: ast.BinOp) -> Iterator[ast.expr]:
    if isinstance(left := node.left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
    if isinstance(right := node.right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)


def other_operators(op: ast.operator) -> list[ast.operator]:
    return _others(op, _OTHER_OPERATORS, _ARITHMETIC)


def _others(op: ast.AST, special: dict[type, Any], usual: tuple[type, ...]) -> list[Any]:
    return [other() for other in special.get(type(op), usual) if not isinstance(op, other)]
