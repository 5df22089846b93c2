"""What an edit is, and the means to build its syntax trees."""

import ast
import itertools
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from grader.model.results import SlipKind
from grader.run.python.sources import ON_CATCH

#: NumPy's name in a change, since the student may not have imported it.
NUMPY = "__numpy__"
#: How soon an edit is tried. Of two that work, the likelier is the better hint.
CERTAIN, LIKELY, PLAUSIBLE, POSSIBLE, UNLIKELY, REMOTE = range(6)
_BLANK = ast.dump(ast.Name("_", ast.Load()))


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


def statements_of(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function, clean=False) is not None :]


def slots_in(node: ast.AST) -> Iterator[Put]:
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield Put(node, field, value)
        elif isinstance(value, list) and field != "decorator_list":
            yield from (Put(value, i, v) for i, v in enumerate(value) if isinstance(v, ast.AST))


def swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for one, other in itertools.combinations(range(len(items) if len(items) < 9 else 0), 2):
        swapped = list(items)
        swapped[one], swapped[other] = items[other], items[one]
        yield swapped


def altered(node: Any, **fields: object) -> Any:
    changed = type(node)(**dict(ast.iter_fields(node)) | fields)
    return ast.copy_location(changed, node)


def block(*statements: ast.stmt) -> ast.stmt:
    """Several statements in the place of one, so that no other edit's index moves."""
    return ast.If(ast.Constant(True), list(statements), [])


def expression(form: str, node: ast.expr | None = None) -> Any:
    """An expression from its text, with `node` for the `_` in it."""
    return _builder(form)(node or ast.Name("_", ast.Load()))


@cache
def _builder(form: str) -> Callable[[ast.expr], ast.expr]:
    """The dump of a tree is the code that builds it, which is far quicker than a copy."""
    code = ast.dump(ast.parse(form, mode="eval").body).replace(_BLANK, "_")
    builder: Callable[[ast.expr], ast.expr] = eval(f"lambda _: {code}", vars(ast))
    return builder


def is_inert(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())) | ast.Pass() | ast.JoinedStr():
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == ON_CATCH
    return False
