"""Running student files statement by statement, so that one failure costs only itself."""

import __future__

import ast
import builtins
import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

from grader.model.holds import Hold
from grader.model.notebooks import PYTHON
from grader.model.protocol import At, Broken, Load, Remark
from grader.run.python import magics, sources, syntax
from grader.run.python.errors import Failure
from grader.run.python.imports import OwnModules
from grader.run.python.needs import Needs, bound_by
from grader.run.python.postponed import PostponedDrawing
from grader.run.python.sources import Statement

Namespace = dict[str, Any]

MOST_REMARKS = 12
#: A larger file holds data, and is read only if something imports it.
_LARGEST_FOLLOWED = 2**20
_NO_WINDOW = "`show()` opens no window when grading."
_STUCK = "It needs a top-level statement that could not be run within the limits."


class LeftOut(NamedTuple):
    """Why a statement did not run to its end. The cause may be an earlier statement."""

    remark: Remark | None
    doubt: Hold | None


class Loader:
    def __init__(self, request: Load, announce: Callable[[At], None]) -> None:
        self.root = Path.cwd()
        self.remarks: list[Remark] = []
        #: Every namespace that holds student code.
        self.namespaces: list[Namespace] = []
        #: By its id, each function that had a task's name, with the statement that defined it.
        #: A library's has none. Holding the function keeps its id from passing to another.
        self._definitions: dict[int, tuple[object, Statement | None]] = {}
        #: Task functions whose last definition failed, by the id of their namespace and by name.
        self.broken: dict[tuple[int, str], Broken] = {}
        self.drawing = PostponedDrawing()
        self._statements: dict[Path, list[Statement]] = {}
        #: Called before each statement that could hang.
        self.announce = announce
        #: The doubt about the last error that student code caught itself.
        self.caught: Hold | None = None
        vars(builtins)[sources.ON_CATCH] = self._note_caught
        self._request = request
        self._task_names = {name for names in request.functions.values() for name in names}
        self._left_out: dict[Statement, LeftOut] = {}
        self._own_modules = OwnModules(self.root, self.run_file, request.first)
        self._own_modules.install()

    def load(self, name: str) -> Namespace:
        """Run one of the submission's files from its own folder, unless it ran as an import."""
        path = self.root / name
        for namespace in self.namespaces:
            if namespace.get("__file__") == str(path):
                return namespace
        os.chdir(path.parent)
        self._own_modules.enter(path)
        module = ModuleType("__main__" if path.suffix.lower() == ".ipynb" else path.stem)
        module.__file__ = str(path)
        if module.__name__ == "__main__":
            sys.modules["__main__"] = module
        else:
            # A package around the folder lets `from .helpers import ...` work too.
            package = sys.modules["submission_folder"] = ModuleType("submission_folder")
            package.__path__ = [str(path.parent)]
            module.__package__ = package.__name__
            sys.modules.setdefault(path.stem, module)
        self.run_file(path, vars(module))
        return vars(module)

    def run_file(self, path: Path, namespace: Namespace) -> None:
        if not any(namespace is known for known in self.namespaces):
            self.namespaces.append(namespace)
            self._add_notebook_builtins(namespace)
        functions: Namespace = {}
        for statement in self.statements(path):
            if self._is_wanted(statement, namespace):
                self._run(statement, namespace)
                self._note_functions(statement, namespace, functions)
        # Restore a function that a script replaced with its result, as in `error = error(...)`.
        for name, function in functions.items():
            if name in namespace and not callable(namespace[name]):
                namespace[name] = function

    def statements(self, path: Path) -> list[Statement]:
        if path not in self._statements:
            self._statements[path] = self._read(path)
        return self._statements[path]

    def definition_of(self, function: object) -> Statement | None:
        return self._definitions.get(id(function), (None, None))[1]

    def cause_of(self, failure: Failure) -> LeftOut:
        """Blame a failure on the left-out statement that should have defined the missing name.

        If there is no such statement, return only the failure's own doubt.
        """
        if name := failure.undefined:
            for statement, left_out in reversed(self._left_out.items()):
                if name in bound_by(statement):
                    return left_out
            for statement, left_out in self._left_out.items():
                if _imports_all(statement.node):
                    return left_out
        return LeftOut(None, failure.doubt())

    def doubt_behind(self, name: str) -> Hold | None:
        """The doubt about a left-out statement that sets a value which this function needs.

        Without that value, the function may give a wrong result and raise no error.
        """
        for statement, (remark, doubt) in self._left_out.items():
            # A missing import or function raises an error, which `cause_of` traces more exactly.
            is_loud = isinstance(statement.node, syntax.IMPORTS + syntax.DEFINITIONS)
            is_quiet = statement.node and remark and not is_loud
            if doubt and is_quiet and self._needs.is_behind(statement, name):
                return doubt
        return None

    @cached_property
    def _needs(self) -> Needs:
        names = [name for name in self._request.files if name.lower().endswith(PYTHON)]
        paths = [self.root / name for name in names]
        small = (path for path in paths if path.stat().st_size <= _LARGEST_FOLLOWED)
        statements = [statement for path in small for statement in self.statements(path)]
        modules = {PurePosixPath(name).stem for name in names}
        return Needs(statements, self._request.functions.values(), modules)

    def _read(self, path: Path) -> list[Statement]:
        grading = self._request.grading
        python = grading.python if grading else sources.THIS_PYTHON
        statements = sources.read_statements(path, path.relative_to(self.root).as_posix(), python)
        for statement in statements if path.suffix.lower() == ".ipynb" else ():
            statement.is_for_main = False
        return statements

    def _is_wanted(self, statement: Statement, namespace: Namespace) -> bool:
        if statement.is_for_main and namespace["__name__"] != "__main__":
            return self._needs.includes(statement)
        if not self._request.only_needed or statement.node is None:
            return True
        if syntax.is_instant(statement.node) or self._needs.includes(statement):
            return True
        # Only code that reaches its globals in a roundabout way could still miss it.
        text = "It needs a value from the top level, which was passed over as an experiment."
        self._left_out[statement] = LeftOut(None, Hold("loading", text, statement.place))
        return False

    def _run(self, statement: Statement, namespace: Namespace) -> None:
        node, place = statement.node, statement.place
        if node is None:
            headline = statement.error.rpartition("\n")[2]
            left_out = LeftOut(_left_out(headline, place), statement.doubt)
            self._fail(statement, namespace, statement.error, left_out)
            return
        if place in self._request.stuck:
            left_out = LeftOut(
                _left_out("it passes the limits", place), Hold("loading", _STUCK, place)
            )
            self._fail(statement, namespace, _STUCK, left_out)
            return
        if not syntax.is_instant(node):
            is_sure = not self._request.only_needed or isinstance(node, syntax.IMPORTS)
            self.announce(
                At(place, may_be_experiment=not (is_sure or self._needs.is_sure_of(statement)))
            )
        if syntax.shows_figure(node) and all(said.text != _NO_WINDOW for said in self.remarks):
            self._remark(Remark(_NO_WINDOW, place))
        # Annotations are not evaluated, as in Python 3.14.
        flags = __future__.annotations.compiler_flag
        self.caught = None
        try:
            module = ast.Module([self.drawing.rewritten(node, namespace)], [])
            exec(compile(module, statement.origin, "exec", flags, True), namespace)
        except MemoryError:
            raise
        except BaseException as error:
            failure = Failure(error, self.root)
            earlier, doubt = self.cause_of(failure)
            remark = earlier or _left_out(failure.text.partition("\n")[0], place)
            self._fail(statement, namespace, failure.traceback, LeftOut(remark, doubt))
        else:
            if self.caught and not isinstance(node, syntax.IMPORTS):
                self._left_out[statement] = LeftOut(None, self.caught)

    def _note_caught(self) -> None:
        if error := sys.exception():
            self.caught = self.cause_of(Failure(error, self.root)).doubt or self.caught

    def _note_functions(self, statement: Statement, namespace: Namespace, last: Namespace) -> None:
        """Record which statement defined each task's function, now that `statement` has run.

        `last` has the function that each task's name had before, and is updated.
        """
        is_import = isinstance(statement.node, syntax.IMPORTS)
        for name in self._task_names:
            function = namespace.get(name)
            if not callable(function) or function is last.get(name):
                continue
            defined = statement if name in statement.names else None
            if not (is_import or isinstance(statement.node, syntax.DEFINITIONS)):
                # An assignment at most wraps the earlier function, so that keeps its place.
                defined = self.definition_of(last.get(name)) or defined
            if self._definitions.setdefault(id(function), (function, defined))[1]:
                self.broken.pop((id(namespace), name), None)
                last[name] = function

    def _fail(
        self, statement: Statement, namespace: Namespace, error: str, left_out: LeftOut
    ) -> None:
        node = statement.node
        for name in statement.names:
            if node is None or isinstance(node, syntax.DEFINITIONS):
                namespace.pop(name, None)  # An earlier definition is not what was handed in.
            # A failed assignment may have been meant to store a result, or to make the function.
            is_definition = not syntax.is_assignment(node) or left_out.doubt
            if name in self._task_names and name not in namespace and is_definition:
                broken = Broken(error, statement.place, left_out.doubt, left_out.remark)
                self.broken.setdefault((id(namespace), name), broken)
        self._left_out[statement] = left_out
        if left_out.remark:
            self._remark(left_out.remark)

    def _remark(self, remark: Remark) -> None:
        if len(self.remarks) < MOST_REMARKS and remark not in self.remarks:
            self.remarks.append(remark)

    def _add_notebook_builtins(self, namespace: Namespace) -> None:
        """Add `get_ipython` and `display`. Modules get them too, as many are exported notebooks."""

        def run_file(name: str) -> None:
            self.run_file(self._own_modules.file_for(name), namespace)

        shell = magics.Shell(namespace, run_file)
        namespace.update(get_ipython=lambda: shell, display=lambda *things, **options: None)


def _left_out(headline: str, place: str) -> Remark:
    return Remark(f"This was left out: {headline:.300}", place, is_failure=True)


def _imports_all(node: ast.AST | None) -> bool:
    """Whether it is `import *` or `%run`, either of which could define any name."""
    magic = magics.magic_call(node)
    is_star = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    return is_star or (magic is not None and magic[0] == "run")
