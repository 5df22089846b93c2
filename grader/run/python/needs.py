"""Which top-level statements a function needs. The rest are experiments, and can be passed over.

Names are followed across all of a submission's files as if they were one.
"""

import ast
import builtins
import re
import symtable
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from grader.run.python import syntax
from grader.run.python.sources import Statement

#: A made-up name for settings, such as `sys.path`, on which code depends without naming them.
_SETTINGS = "<settings>"
_SETTING_CALLS = re.compile(
    r"(sys\.path\.\w+|get_ipython|exec|globals|locals|vars|.*\b(chdir|seterr|setrecursionlimit))"
)
_UNPARSED_TARGET = re.compile(r"^(?:type +)?(\w+) *[=:]", re.MULTILINE)


class _Names(NamedTuple):
    """The global names that a statement reads and binds."""

    read: set[str]
    bound: set[str]
    #: Those that its functions declare global and assign.
    bound_when_called: set[str]


@cache
def _names(statement: Statement) -> _Names:
    names = _Names(set(), set(statement.names), set())
    if statement.node is None:
        names.bound.update(_UNPARSED_TARGET.findall(statement.text))
        return names
    try:
        top = symtable.symtable(ast.unparse(statement.node), statement.origin, "exec")
    except (SyntaxError, RecursionError):
        return names
    scopes = [top]
    while scopes:
        scopes += (scope := scopes.pop()).get_children()
        for symbol in scope.get_symbols():
            if scope is top or symbol.is_global():
                if symbol.is_referenced():
                    names.read.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    (names.bound if scope is top else names.bound_when_called).add(
                        symbol.get_name()
                    )
    return names


def bound_by(statement: Statement) -> set[str]:
    return _names(statement).bound


class Needs:
    """A statement is needed if it sets a name that a task reads, or may change its object."""

    def __init__(
        self, statements: list[Statement], tasks: Collection[list[str]], modules: Collection[str]
    ) -> None:
        """`tasks` has each task's names, and `modules` the names of the student's own files."""
        self._definitions = {
            each.node.name: each for each in statements if isinstance(each.node, syntax.DEFINITIONS)
        }
        self._own_modules, self._libraries = set(modules), set[str]()
        for node in (node for each in statements if each.node for node in _imports(each.node)):
            self._note_import(node, modules)
        # Where one of a task's names is defined, another may be a variable of an experiment.
        roots = {n for names in tasks for n in self._definitions.keys() & names or names}
        self._tasks = roots & self._definitions.keys()
        self._run_by_tasks = self._definitions_behind(roots)
        #: What an import of the module sets for good. Its main block must leave that alone.
        self._settled = set(vars(builtins)).union(
            *(bound_by(s) for s in statements if not (s.is_for_main or _is_placeholder(s.node)))
        )
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in self._changes(statement):
                self._changers[name].append(statement)
        self._needed = self._names_behind({*roots, _SETTINGS})
        self._read = self._names_behind({*roots, _SETTINGS}, surely=True)

    def includes(self, statement: Statement) -> bool:
        """Whether the tasks may need this statement.

        It is judged by its names, since it may be in a file that was not there at the start.
        """
        is_import = isinstance(statement.node, syntax.IMPORTS) and not statement.is_for_main
        return is_import or not self._changes(statement).isdisjoint(self._needed)

    def is_sure_of(self, statement: Statement) -> bool:
        """Whether it sets something that a task reads. An experiment only uses such things."""
        return not self._sets(statement).isdisjoint(self._read)

    def is_behind(self, statement: Statement, name: str) -> bool:
        """Whether the statement sets something that `name` depends on."""
        return not self._sets(statement).isdisjoint(self._names_behind([name]))

    def _names_behind(self, names: Iterable[str], *, surely: bool = False) -> set[str]:
        """These names, and all that the statements which change them depend on in turn.

        With `surely`, a statement is followed only if it plainly sets the name.
        """
        found, waiting = set(names), list(names)
        while waiting:
            for statement in self._changers.get(name := waiting.pop(), ()):
                if name in self._sets(statement):
                    more = self._reads(statement)
                else:  # What it binds may be another name for the same object.
                    more = set() if surely else self._reads(statement) | bound_by(statement)
                waiting += more - found
                found |= more
        return found

    @cache  # noqa: B019 - it lives as long as its process
    def _changes(self, statement: Statement) -> set[str]:
        """The names that a statement sets, and those whose objects it uses and so might change."""
        node, names = statement.node, set(self._sets(statement))
        if isinstance(node, ast.FunctionDef):
            used = {_base(getattr(each, "func", each)) for each in node.decorator_list}
        else:
            used = set() if isinstance(node, ast.ClassDef) else self._reads(statement)
        called = self._definitions_behind(used)
        if called.isdisjoint(self._tasks):  # What calls a task is an experiment.
            used = used.union(*(self._reads(self._definitions[name]) for name in called))
            names |= {name for name in used if self._is_data(name)}
        return names - self._settled if statement.is_for_main else names

    @cache  # noqa: B019
    def _sets(self, statement: Statement) -> set[str]:
        """The names that it binds, or whose objects it plainly changes."""
        node, names = statement.node, set(bound_by(statement))
        if node is None or isinstance(node, syntax.DEFINITIONS):
            return names
        if syntax.is_assignment(node):  # `error = error(...)` is a result, `f = timed(f)` is not.
            calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
            names -= self._tasks - {ast.unparse(arg) for call in calls for arg in call.args}
        for part in ast.walk(node):
            match part:
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                    names.add(_base(part))
                case ast.Call(callee) if _SETTING_CALLS.fullmatch(ast.unparse(callee)):
                    names.add(_SETTINGS)
                case ast.Expr(ast.Call(ast.Attribute() as method)) if self._is_data(_base(method)):
                    names.add(_base(method))
        # What a task's own calls set up, such as a cache, they will set up again.
        for name in self._definitions_behind(self._reads(statement)) - self._run_by_tasks:
            names |= _names(self._definitions[name]).bound_when_called
        return names

    @cache  # noqa: B019
    def _reads(self, statement: Statement) -> set[str]:
        names = set(_names(statement).read)
        for part in ast.walk(statement.node) if statement.node else ():
            if isinstance(part, ast.Attribute) and _base(part) in self._own_modules:
                names.add(part.attr)
            elif isinstance(part, ast.ImportFrom):
                names.update(alias.name for alias in part.names)
        return names

    def _definitions_behind(self, names: Iterable[str]) -> set[str]:
        """The student's functions and classes that these names are, or lead to."""
        reached: set[str] = set()
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) in self._definitions and name not in reached:
                reached.add(name)
                waiting += self._reads(self._definitions[name])
        return reached

    def _is_data(self, name: str) -> bool:
        definition = self._definitions.get(name)
        is_function = definition and not isinstance(definition.node, ast.ClassDef)
        is_module = name in self._libraries or name in self._own_modules
        return not (is_function or is_module or name in vars(builtins))

    def _note_import(self, node: ast.Import | ast.ImportFrom, modules: Collection[str]) -> None:
        source = (getattr(node, "module", "") or "").split(".")
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if alias.name.rpartition(".")[2] in modules:
                self._own_modules.add(name)
            elif source[-1] not in modules:
                self._libraries.add(name)


def _is_placeholder(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Assign) and ast.unparse(node.value) in ("None", "[]", "{}")


def _imports(node: ast.AST) -> list[ast.Import | ast.ImportFrom]:
    parts = () if isinstance(node, syntax.DEFINITIONS) else ast.walk(node)
    return [part for part in parts if isinstance(part, syntax.IMPORTS)]


def _base(node: ast.AST) -> str:
    """The variable that an expression starts from: `table` for `table[0].rows`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
