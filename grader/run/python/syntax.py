"""What a top-level statement is for, read from its syntax tree."""

import ast
import copy

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)


def defined_names(node: ast.AST) -> list[str]:
    """The names that a statement defines. An import counts only as `from ... import ... as`."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Assign(targets=targets) | ast.Tuple(elts=targets) | ast.List(elts=targets):
            return [name for target in targets for name in defined_names(target)]
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Name(id=name):
            return [name]
        case ast.ImportFrom(names=aliases):
            return [alias.asname for alias in aliases if alias.asname]
    return [name for child in _blocks(node) for name in defined_names(child)]


def is_assignment(node: ast.AST | None) -> bool:
    """Whether it assigns something other than a lambda, and so may only store a result.

    Scripts often give a variable the name of a task.
    """
    if isinstance(node, _ASSIGNMENTS):
        return not isinstance(node.value, ast.Lambda)
    naming = [child for child in _blocks(node) if defined_names(child)] if node else []
    return bool(naming) and not isinstance(node, DEFINITIONS) and all(map(is_assignment, naming))


def is_instant(node: ast.AST | None) -> bool:
    """Whether it is a plain function definition, which cannot hang when it is run."""
    return (
        isinstance(node, ast.FunctionDef)
        and not node.decorator_list
        and all(isinstance(default, ast.Constant) for default in node.args.defaults)
    )


def is_main_guard(node: ast.AST) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return not node.orelse
    return False


def one_by_one(node: ast.stmt) -> list[ast.stmt]:
    """Split a statement into the smallest parts that can run alone, so that one can fail alone."""
    if isinstance(node, IMPORTS) and len(node.names) > 1:
        singles = [copy.copy(node) for _ in node.names]
        for single, alias in zip(singles, node.names, strict=True):
            single.names = [alias]
        return [*singles]
    if isinstance(node, ast.FunctionDef) and _is_marimo(node.decorator_list, "function"):
        node.decorator_list.pop(0)
    if (
        (isinstance(node, ast.If) and is_main_guard(node))
        or (isinstance(node, ast.FunctionDef) and _is_marimo(node.decorator_list, "cell"))
        or (isinstance(node, ast.With) and _is_marimo([node.items[0].context_expr], "setup"))
    ):
        inner = (part for part in node.body if not isinstance(part, ast.Return))
        return [single for part in inner for single in one_by_one(part)]
    return [node]


def shows_figure(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="show"))):
            return True
    return False


def is_stub(node: ast.stmt | None) -> bool:
    """Whether it is a function that does nothing, or gives up at once as a starter's does."""
    if isinstance(node, ast.ClassDef):
        return not node.bases and all(_does_nothing(part) or is_stub(part) for part in node.body)
    if not isinstance(node, ast.FunctionDef):
        return False
    match next((part for part in node.body if not _does_nothing(part)), None):
        case ast.Raise(exc=ast.expr() as raised):
            return ast.unparse(raised).startswith("NotImplementedError")
        case first:
            return first is None


def has_dead_code(stub: ast.stmt | None) -> bool:
    """Whether a stub computes something after its `raise`, which means that work was begun.

    A starter may return a placeholder there, but it computes nothing.
    """
    body = stub.body if isinstance(stub, ast.FunctionDef) else []
    parts = (part for each in body if not isinstance(each, ast.Raise) for part in ast.walk(each))
    return any(isinstance(part, ast.Call | ast.BinOp | ast.Compare) for part in parts)


def _is_marimo(marks: list[ast.expr], kind: str) -> bool:
    """Whether the first decorator or context is marimo's `app.<kind>`, as in `@app.cell`."""
    return bool(marks) and ast.unparse(marks[0]).partition("(")[0] == f"app.{kind}"


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(None)) | ast.Assign(value=ast.Constant(None)):
            return True
    return False


def _blocks(node: ast.AST) -> list[ast.AST]:
    return [
        child
        for child in ast.iter_child_nodes(node)
        if isinstance(child, ast.stmt | ast.ExceptHandler)
    ]
