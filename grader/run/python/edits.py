"""The small changes that could put a function right. No rule knows anything of any lab."""

import ast
import builtins
import itertools
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from grader.model.results import SlipKind
from grader.run.python.sources import ON_CATCH

#: NumPy's name in a change, since the student may not have imported it.
NUMPY = "__numpy__"
#: How soon an edit is tried. Of two that work, the likelier is the better hint.
CERTAIN, LIKELY, PLAUSIBLE, UNLIKELY, REMOTE = range(5)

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
_BLANK = ast.dump(ast.Name("_", ast.Load()))
_FACTORS = ("_ / 2", "2 * _", "-_", "_ ** 2", "1 - _", "1 / _")


class Put(NamedTuple):
    """A node in a field of another, or at an index of a list."""

    holder: Any
    key: str | int
    node: ast.AST

    def swap(self) -> "Put":
        """Makes the change, and returns the one that undoes it."""
        if isinstance(self.key, int):
            old, self.holder[self.key] = self.holder[self.key], self.node
        else:
            old = getattr(self.holder, self.key)
            setattr(self.holder, self.key, self.node)
        return self._replace(node=old)


class Edit(NamedTuple):
    rank: int
    kind: SlipKind
    #: What the student is pointed to.
    marked: ast.expr | ast.stmt
    puts: list[Put]
    #: For staff. Empty where the old and the new expression say it.
    text: str = ""


_Option = tuple[int, SlipKind, ast.expr]


def edits_of(function: ast.FunctionDef, namespace: Collection[str]) -> list[Edit]:
    """Always in the same order. New nodes share their unchanged parts with the function."""
    rules = _Rules(function, namespace)
    return [*rules.undefined_names(), *rules.within(function), *rules.at_the_ends()]


def statements_of(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function, clean=False) is not None :]


class _Rules:
    def __init__(self, function: ast.FunctionDef, namespace: Collection[str]) -> None:
        self._function = function
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self._parameters = [each.arg for each in function.args.args + function.args.kwonlyargs]
        assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        inner = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self._variables = list(dict.fromkeys(self._parameters + assigned + inner))
        named = (
            getattr(node, "asname", None) or getattr(node, "name", None) or "" for node in nodes
        )
        known = {*self._variables, *named, *namespace, *vars(builtins)}
        self._undefined = list(dict.fromkeys(name.id for name in names if name.id not in known))
        self._own_functions = [n for n in namespace if n.isidentifier() and "__" not in n][-30:]
        self._unused = set(self._variables) - {n.id for n in names if isinstance(n.ctx, ast.Load)}
        self._is_numeric = not {"np", "numpy", "math", "sqrt", "log", "exp"}.isdisjoint(namespace)

    def undefined_names(self) -> Iterator[Edit]:
        """A misspelt name is one slip, however often it stands there."""
        slots = [slot for node in ast.walk(self._function) for slot in _children(node)]
        for name in self._undefined:
            uses = [s for s in slots if isinstance(s.node, ast.Name) and s.node.id == name]
            first = min((use.node for use in uses), key=_position)
            assert isinstance(first, ast.Name)
            unused_first = sorted(self._variables, key=lambda each: each not in self._unused)
            for other in (*unused_first, *self._own_functions, f"{NUMPY}.{name}", name.title()):
                puts = [use._replace(node=_fill(other)) for use in uses]
                yield Edit(CERTAIN, "name", first, puts)

    def within(self, parent: ast.AST) -> Iterator[Edit]:
        for slot in _children(parent):
            node = slot.node
            if _is_inert(node) or slot.key in ("annotation", "returns", "args"):
                continue
            if isinstance(node, ast.stmt):
                yield from self._of_statement(node, slot, parent)
            elif isinstance(node, ast.expr) and not _is_target(node):
                for rank, kind, new in self._of_expression(node, slot.key, parent):
                    yield Edit(rank, kind, node, [slot._replace(node=new)])
            yield from self.within(node)

    def at_the_ends(self) -> Iterator[Edit]:
        """A missing last `return`, and a missing first look at an empty argument."""
        body, statements = self._function.body, statements_of(self._function)
        last = next((each for each in reversed(statements) if not _is_inert(each)), None)
        if last is None:
            return
        lengths = [f"len({name})" for name in self._parameters]
        if not isinstance(last, ast.Return):
            values = [*reversed(self._variables), *lengths, "False", "True", "0", "[]"]
            for value in (*values, *(f"{name} + 1" for name in self._variables)):
                put = Put(body, body.index(last), _block(last, ast.Return(_fill(value))))
                yield Edit(PLAUSIBLE, "ending", last, [put], f"add `return {value}` at the end")
        first = statements[0]
        for name in self._parameters:
            for value in ("0", "False", "True", "None", name):
                guard = ast.If(_fill(f"len({name}) == 0"), [ast.Return(_fill(value))], [])
                put = Put(body, body.index(first), _block(guard, first))
                text = f"first return `{value}` if `{name}` is empty"
                yield Edit(UNLIKELY, "special_case", self._function, [put], text)

    def _of_expression(self, node: ast.expr, key: str | int, parent: ast.AST) -> Iterator[_Option]:
        if isinstance(node, ast.Name | ast.Attribute):
            field = "id" if isinstance(node, ast.Name) else "attr"
            name = getattr(node, field)
            for other in sorted({each for group in _CONFUSED if name in group for each in group}):
                if other != name and name not in self._variables:
                    yield LIKELY, "function", _with(node, **{field: other})
        if key == "func" or (isinstance(node, ast.Name) and node.id not in self._variables):
            return
        yield from self._altered(node)
        if not isinstance(node, ast.Slice | ast.Starred | ast.Constant | ast.Lambda):
            yield from self._extended(node, key, parent)

    def _altered(self, node: ast.expr) -> Iterator[_Option]:
        match node:
            case ast.Compare(left, ops, rest):
                for at, op in enumerate(ops):
                    for comparison in _others(op, _OTHER_COMPARISONS, _COMPARISONS):
                        changed = [*ops[:at], comparison, *ops[at + 1 :]]
                        yield LIKELY, "comparison", _with(node, ops=changed)
                if isinstance(rest[0], ast.List | ast.Tuple | ast.Constant) and len(ops) == 1:
                    form = "len(_) > 0" if isinstance(ops[0], ast.NotEq) else "len(_) == 0"
                    yield PLAUSIBLE, "comparison", _fill(form, left)
            case ast.BinOp(left, op, right):
                for operator in _others(op, _OTHER_OPERATORS, _ARITHMETIC):
                    # To multiply by 1 is to drop the 1, and the operator is then not at fault.
                    if getattr(right, "value", 0) != 1 or isinstance(operator, ast.Add | ast.Sub):
                        yield LIKELY, "operator", _with(node, op=operator)
                yield PLAUSIBLE, "order", _with(node, left=right, right=left)
                yield from ((PLAUSIBLE, "stray", part) for part in (left, right))
                yield from ((PLAUSIBLE, "brackets", each) for each in _regrouped(node))
            case ast.BoolOp(op, values):
                opposite = ast.Or() if isinstance(op, ast.And) else ast.And()
                yield LIKELY, "operator", _with(node, op=opposite)
                yield PLAUSIBLE, "order", _with(node, values=[values[-1], *values[:-1]])
                for value in values:
                    kept = [each for each in values if each is not value]
                    yield PLAUSIBLE, "stray", _with(node, values=kept) if kept[1:] else kept[0]
            case ast.UnaryOp(_, operand):
                yield LIKELY, "stray", operand
            case ast.Constant(bool() as truth):
                yield LIKELY, "constant", ast.Constant(not truth)
            case ast.Constant(int() | float() as n):
                for number in dict.fromkeys((n + 1, n - 1, 0, 1, 2, -n, 2 * n, 0.5)):
                    if number != n:
                        yield LIKELY, "constant", ast.Constant(number)
            case ast.Name(name):
                for other in self._variables:
                    if other != name:
                        yield LIKELY if other in self._unused else PLAUSIBLE, "name", _fill(other)
            case ast.Call():
                yield from _of_call(node)
            case ast.Tuple(items) | ast.List(items):
                yield from ((PLAUSIBLE, "order", _with(node, elts=e)) for e in _swapped(items))
                yield from ((UNLIKELY, "stray", item) for item in items[:3])
            case ast.Subscript(value) | ast.Attribute(value):
                yield UNLIKELY, "stray", value
            case ast.Slice(lower, upper):
                yield PLAUSIBLE, "bounds", _with(node, lower=upper, upper=lower)
                for end in ("lower", "upper", "step"):
                    if getattr(node, end):
                        yield PLAUSIBLE, "bounds", _with(node, **{end: None})
            case ast.IfExp(_, body, orelse):
                yield PLAUSIBLE, "order", _with(node, body=orelse, orelse=body)
        if isinstance(node, ast.Constant) and not isinstance(node.value, str):
            for form in (*self._variables, *(f"len({name})" for name in self._parameters)):
                yield REMOTE, "constant", _fill(form)
            if node.value is None:
                yield from ((PLAUSIBLE, "constant", _fill(v)) for v in ("0", "False", "True"))

    def _extended(self, node: ast.expr, key: str | int, parent: ast.AST) -> Iterator[_Option]:
        """What may be missing around an expression."""
        if key == "test":
            yield UNLIKELY, "comparison", _fill("not _", node)
        if key == "test" or isinstance(parent, ast.BoolOp | ast.Expr):
            return
        if isinstance(node, ast.Compare | ast.BoolOp | ast.Tuple | ast.List | ast.JoinedStr):
            return
        is_whole = isinstance(parent, ast.stmt)
        rank = UNLIKELY if is_whole else REMOTE
        if key != "iter" and not isinstance(parent, ast.Attribute):
            yield from ((UNLIKELY, "off_by_one", _fill(f, node)) for f in ("_ + 1", "_ - 1"))
        for form in ("len(_)", "range(_)", "range(len(_))", "enumerate(_)") * (key == "iter"):
            yield PLAUSIBLE, "missing_call", _fill(form, node)
        yield from ((REMOTE, "missing_call", _fill(form, node)) for form in _CALLS.split())
        if key == "iter" or not self._is_numeric:
            return
        yield from ((rank, "factor", _fill(form, node)) for form in _FACTORS)
        for name in _NUMERIC_CALLS.split():
            yield rank, "missing_call", _fill(f"{NUMPY}.{name}(_)", node)
        yield rank, "missing_call", _fill(f"{NUMPY}.asarray(_, float)", node)
        if is_whole or isinstance(node, ast.BinOp):
            for factor in (*self._variables, *(f"len({name})" for name in self._parameters)):
                sooner = PLAUSIBLE if factor in self._unused else rank
                yield from ((sooner, "factor", _fill(f"_ {op} {factor}", node)) for op in "/*")

    def _of_statement(self, node: ast.stmt, slot: Put, parent: ast.AST) -> Iterator[Edit]:
        def becomes(rank: int, kind: SlipKind, new: ast.stmt, text: str) -> Edit:
            return Edit(rank, kind, node, [slot._replace(node=new)], text)

        match node:
            case ast.Expr(value):
                match value:
                    case ast.Call(ast.Name("print"), [printed]):
                        yield becomes(LIKELY, "return", ast.Return(printed), "`print` → `return`")
                yield becomes(PLAUSIBLE, "return", ast.Return(value), "add `return`")
                used = (each.id for each in ast.walk(value) if isinstance(each, ast.Name))
                for name in [name for name in used if name in self._variables][:2]:
                    kept = ast.Assign([ast.Name(name, ast.Store())], value)
                    yield becomes(PLAUSIBLE, "unused", kept, f"assign the value to `{name}`")
            case ast.AugAssign(target, op, value):
                was = _symbol(op)
                for other in _others(op, _OTHER_OPERATORS, _ARITHMETIC):
                    text = f"`{was}=` → `{_symbol(other)}=`"
                    yield becomes(LIKELY, "operator", _with(node, op=other), text)
                yield becomes(PLAUSIBLE, "operator", ast.Assign([target], value), f"`{was}=` → `=`")
            case ast.Assign([ast.Name() | ast.Subscript() as target], value):
                added = ast.AugAssign(target, ast.Add(), value)
                yield becomes(PLAUSIBLE, "operator", added, "`=` → `+=`")
            case ast.Assign([ast.Tuple(items) as targets]):
                for swapped in _swapped(items):
                    turned = _with(node, targets=[_with(targets, elts=swapped)])
                    yield becomes(PLAUSIBLE, "order", turned, "swap two names before the `=`")
            case ast.Return(None):
                for name in self._variables:
                    yield becomes(PLAUSIBLE, "return", ast.Return(_fill(name)), f"return `{name}`")
            case ast.Break():
                yield becomes(LIKELY, "flow", ast.Continue(), "`break` → `continue`")
            case ast.Continue():
                yield becomes(LIKELY, "flow", ast.Break(), "`continue` → `break`")
            case ast.If(test, body):
                yield becomes(UNLIKELY, "flow", ast.While(test, body, []), "`if` → `while`")
                stopped = Put(body, len(body) - 1, _block(body[-1], ast.Break()))
                yield Edit(UNLIKELY, "flow", node, [stopped], "add `break`")
            case ast.While(test, body):
                for name in (each.id for each in ast.walk(test) if isinstance(each, ast.Name)):
                    for op in (ast.Add(), ast.Sub()) * (name in self._variables):
                        step = ast.AugAssign(ast.Name(name, ast.Store()), op, ast.Constant(1))
                        put = Put(body, len(body) - 1, _block(body[-1], step))
                        text = f"add `{name} {_symbol(op)}= 1` to the loop"
                        yield Edit(PLAUSIBLE, "missing_step", node, [put], text)
        if isinstance(parent, ast.FunctionDef) or len(slot.holder) > 1 or _is_else(slot, parent):
            yield becomes(UNLIKELY, "statement", ast.Pass(), "remove the statement")
        yield from _moved(node, slot)


def _of_call(call: ast.Call) -> Iterator[_Option]:
    for args in _swapped(call.args):
        yield PLAUSIBLE, "arguments", _with(call, args=args)
    for keyword in call.keywords:
        kept = [each for each in call.keywords if each is not keyword]
        yield LIKELY, "arguments", _with(call, keywords=kept)
    for arg in call.args if len(call.args) > 1 else ():
        yield UNLIKELY, "arguments", _with(call, args=[a for a in call.args if a is not arg])
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    for option in _OPTIONS.get(name, ()):
        key, _, value = option.partition("=")
        kept = [each for each in call.keywords if each.arg != key]
        yield PLAUSIBLE, "arguments", _with(call, keywords=[*kept, ast.keyword(key, _fill(value))])
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    yield from ((PLAUSIBLE, "stray", part) for part in call.args[:1] or owner)


def _moved(node: ast.stmt, slot: Put) -> Iterator[Edit]:
    """Statements that belong one level further out, one further in, or the other way round."""
    assert isinstance(slot.key, int)
    is_loop = isinstance(node, ast.For | ast.While)
    if isinstance(node, ast.For | ast.While | ast.If):
        for block in filter(None, (node.body, node.orelse)):
            last = block[-1]
            out = [Put(block, len(block) - 1, ast.Pass()), slot._replace(node=_block(node, last))]
            yield Edit(PLAUSIBLE, "indentation", last, out, "move it out of its block")
            while is_loop and isinstance(last, ast.If) and last.orelse:
                block, last = last.orelse, last.orelse[-1]
                after = slot._replace(node=_block(node, last))
                out = [Put(block, len(block) - 1, ast.Pass()), after]
                yield Edit(PLAUSIBLE, "indentation", last, out, "move it after the loop")
        if is_loop and len(node.body) > 1:
            first = node.body[0]
            out = [Put(node.body, 0, ast.Pass()), slot._replace(node=_block(first, node))]
            yield Edit(PLAUSIBLE, "indentation", first, out, "move it before the loop")
    for following in slot.holder[slot.key + 1 : slot.key + 2]:
        gone = Put(slot.holder, slot.key + 1, ast.Pass())
        if isinstance(node, ast.For | ast.While | ast.If):
            inside = Put(node.body, len(node.body) - 1, _block(node.body[-1], following))
            yield Edit(UNLIKELY, "indentation", following, [inside, gone], "move it into the block")
        if isinstance(following, ast.For | ast.While):
            inside = Put(following.body, 0, _block(node, following.body[0]))
            moved = [inside, slot._replace(node=ast.Pass())]
            yield Edit(UNLIKELY, "indentation", node, moved, "move it into the loop")
        turned = [slot._replace(node=_block(following, node)), gone]
        yield Edit(REMOTE, "sequence", node, turned, "swap it with the next statement")


def _regrouped(node: ast.BinOp) -> Iterator[ast.expr]:
    if isinstance(left := node.left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
    if isinstance(right := node.right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)


def _children(node: ast.AST) -> Iterator[Put]:
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield Put(node, field, value)
        elif isinstance(value, list) and field != "decorator_list":
            yield from (Put(value, i, v) for i, v in enumerate(value) if isinstance(v, ast.AST))


def _others(op: ast.AST, special: dict[type, Any], usual: tuple[type, ...]) -> list[Any]:
    return [other() for other in special.get(type(op), usual) if not isinstance(op, other)]


def _swapped(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for one, other in itertools.combinations(range(len(items) if len(items) < 9 else 0), 2):
        swapped = list(items)
        swapped[one], swapped[other] = items[other], items[one]
        yield swapped


def _with(node: Any, **fields: object) -> Any:
    changed = type(node)(**dict(ast.iter_fields(node)) | fields)
    return ast.copy_location(changed, node)


def _block(*statements: ast.stmt) -> ast.stmt:
    """Several statements in the place of one, so that no other edit's index moves."""
    return ast.If(ast.Constant(True), list(statements), [])


def _fill(form: str, node: ast.expr | None = None) -> Any:
    """An expression from its text, with `node` for the `_` in it."""
    return _builder(form)(node or ast.Name("_", ast.Load()))


@cache
def _builder(form: str) -> Callable[[ast.expr], ast.expr]:
    """The dump of a tree is the code that builds it, which is far quicker than a copy."""
    code = ast.dump(ast.parse(form, mode="eval").body).replace(_BLANK, "_")
    builder: Callable[[ast.expr], ast.expr] = eval(f"lambda _: {code}", vars(ast))
    return builder


def _symbol(op: ast.operator) -> str:
    return ast.unparse(ast.BinOp(_fill("a"), op, _fill("b"))).split()[1]


def _position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _is_target(node: ast.expr) -> bool:
    return not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_else(slot: Put, parent: ast.AST) -> bool:
    return slot.holder is getattr(parent, "orelse", None)


def _is_inert(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())) | ast.Pass() | ast.JoinedStr():
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == ON_CATCH
    return False
