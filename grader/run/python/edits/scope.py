"""The names that a function knows, from which edits choose."""

import ast
import builtins
from collections.abc import Collection


class Scope:
    def __init__(self, function: ast.FunctionDef, namespace: Collection[str]) -> None:
        self.function = function
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.parameters = [each.arg for each in function.args.args + function.args.kwonlyargs]
        assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        inner = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self.variables = list(dict.fromkeys(self.parameters + assigned + inner))
        named = (
            getattr(node, "asname", None) or getattr(node, "name", None) or "" for node in nodes
        )
        known = {*self.variables, *named, *namespace, *vars(builtins)}
        self.undefined = list(dict.fromkeys(name.id for name in names if name.id not in known))
        self.own_functions = [n for n in namespace if n.isidentifier() and "__" not in n][-30:]
        self.unused = set(self.variables) - {n.id for n in names if isinstance(n.ctx, ast.Load)}
        self.is_numeric = not {"np", "numpy", "math", "sqrt", "log", "exp"}.isdisjoint(namespace)
