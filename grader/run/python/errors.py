"""An exception from student code: what to show of it, and whether it may not be their fault."""

import ast
import builtins
import difflib
import errno
import inspect
import locale
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from grader.model.holds import Cause, Hold
from grader.model.shared import CHECKS_FILE
from grader.run.python import magics, sources, syntax
from grader.run.python.needs import bound_by

MOST_FRAMES = 8
LONGEST_ERROR = 1_000
#: The libraries whose versions other_versions.txt compares. A name that any other library lacks may
#: be in another version of it.
_SURVEYED = ("numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "math")
#: What people call parts of these libraries, and then import as if it were a package.
_NICKNAMES = {
    "np": "numpy",
    "plt": "matplotlib.pyplot",
    "pyplot": "matplotlib.pyplot",
    "norm": "scipy.stats.norm",
    "stats": "scipy.stats",
    "loadmat": "scipy.io.loadmat",
}
#: The system errors that are the student's own. Any other is taken for a refusal by the sandbox.
_OWN_FAULTS = (errno.EBADF, errno.EEXIST, errno.EINVAL, errno.EISDIR)
_HERE = Path(__file__).resolve().parent
_STANDING_IN_FOR_MATPLOTLIB = {str(_HERE / name) for name in ("figures.py", "unrendered.py")}
#: The file of a library, as an ImportError gives it.
_LIBRARY_FILE = re.compile(r" \((?:[A-Za-z]:)?[/\\][^()\n]*\)| \(unknown location\)")

_Doubt = tuple[Cause, str]


class Failure:
    """An exception that student code raised, with the student's own frames of its traceback."""

    def __init__(self, error: BaseException, root: Path) -> None:
        """`root` is the submission's folder."""
        self.error, self._root = error, root
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        summaries = traceback.extract_tb(error.__traceback__)
        self._is_ours = bool(summaries) and summaries[-1].filename in _STANDING_IN_FOR_MATPLOTLIB
        self._in_the_driver = [frame for frame in summaries if frame.filename == CHECKS_FILE][-1:]
        self._own: list[tuple[FrameType, traceback.FrameSummary]] = [
            pair
            for pair in zip(frames, summaries, strict=True)
            if pair[1].filename in sources.origins
        ]

    @property
    def traceback(self) -> str:
        """The traceback to show: the line of any driver, the student's own lines, and the error."""
        lines = []
        for frame in [*self._in_the_driver, *(frame for _, frame in self._own[-MOST_FRAMES:])]:
            within = "" if frame.name == "<module>" else f", in {frame.name}"
            lines += [f"{frame.filename}, line {frame.lineno}{within}", f"    {frame.line:.200}"]
        return "\n".join([*lines, self.text])

    @cached_property
    def text(self) -> str:
        """The error's type and message, without any path of this machine."""
        if isinstance(self.error, SystemExit):
            return "It calls exit(), which would end the program."
        if isinstance(self.error, magics.NotRunHere):
            return str(self.error)
        text = "".join(traceback.format_exception_only(self.error)).rstrip()[:LONGEST_ERROR]
        text = text.replace(f"{self._root}{os.sep}", "")
        return _LIBRARY_FILE.sub("", text) if isinstance(self.error, ImportError) else text

    @property
    def undefined(self) -> str:
        """The student's global name that the error found undefined, or an empty text."""
        if isinstance(self.error, NameError):
            return self.error.name or ""
        owner, name = self._missing()
        if self._is_students(owner):
            return name
        # A global that is None counts too, as after `except ImportError: tqdm = None`.
        used = getattr(self._node, "func", None) or getattr(self._node, "value", None)
        if isinstance(used, ast.Name) and self._own[-1][0].f_globals.get(used.id, 0) is None:
            return used.id
        return ""

    def doubt(self) -> Hold | None:
        """A hold if the error may not be the student's fault.

        Code may catch one error and raise another, so the errors that led to this one are examined
        too.
        """
        failure: Failure | None = self
        place = ""
        for _ in range(MOST_FRAMES):
            if failure is None:
                break
            if failure._own:
                place = "{0.filename}, line {0.lineno}".format(failure._own[-1][1])
            if (
                found := failure._machine_doubt()
                or failure._library_doubt()
                or failure._reuse_doubt()
            ):
                return Hold(*found, place)
            earlier = failure.error.__cause__ or failure.error.__context__
            failure = Failure(earlier, self._root) if earlier else None
        return None

    def _machine_doubt(self) -> _Doubt | None:
        """A doubt if the cause is this machine, the sandbox, a missing file or the grader."""
        match self.error:
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                return "machine", "The disk with the temporary folder (TMPDIR) is full."
            case FileNotFoundError(filename=path):
                name = re.split(r"[/\\]", str(path or ""))[-1]
                if self._own and name.partition(".")[0] in self._own[-1][0].f_locals:
                    # As in `open("path")`, the student put a variable's name in quotes.
                    return None
                return "file", f"It needs {f'`{name}`' if name else 'a file'}, which grading lacks."
            case OSError(errno=int(code)) if code not in _OWN_FAULTS:
                text = "It uses another process, the network or a file outside its own folder."
                return "sandbox", f"{text} Grading does not allow that."
            case locale.Error() | KeyError() | AttributeError() if self._is_about_the_system():
                return "sandbox", f"It needs something of its own machine's ({self.text})."
            case magics.NotRunHere():
                return "sandbox", f"It needs a live notebook or a person: {self.error}."
        if self._is_ours:
            return "grader", f"The grader could not follow what it draws ({self.text})."
        return None

    def _is_about_the_system(self) -> bool:
        """Whether it needs a locale, an environment variable, a call in `os` or a window."""
        owner = self._value_of(self._node.value) if isinstance(self._node, ast.Subscript) else None
        owner = owner if isinstance(self.error, KeyError) else self._missing()[0]
        is_window = type(owner).__name__.startswith(("FigureManager", "FigureCanvas"))
        return (
            isinstance(self.error, locale.Error) or owner is os or owner is os.environ or is_window
        )

    def _library_doubt(self) -> _Doubt | None:
        """A doubt if the cause is a missing package, or may be a library's version."""
        owner, name = self._missing()
        if isinstance(self.error, ModuleNotFoundError) and owner is None:
            return _missing_package(self.error.name or "")
        if self._is_students(owner):
            return None
        if isinstance(self.error, ImportError) and not name:
            return "package", f"A package that it imports does not work here ({self.text})."
        if name and (known_as := _in_other_versions(owner, name)):
            return _other_version(f"`{known_as}`", owner)
        if isinstance(self.error, TypeError | AttributeError | ValueError):
            return self._keyword_doubt() or self._array_of_one_doubt()
        return None

    def _reuse_doubt(self) -> _Doubt | None:
        """A function needs a helper whose name the script reuses further down, for a variable.

        At home the function may have run before that line did, as with `total = total(x)`.
        """
        if not self._node or self._own[-1][1].name == "<module>":
            return None
        frame, at = self._own[-1]
        names = {node.id for node in ast.walk(self._node) if isinstance(node, ast.Name)}
        for name in sorted(names.difference(frame.f_locals).intersection(frame.f_globals)):
            value = frame.f_globals[name]
            if f"{type(value).__name__}' object is not callable" in str(self.error):
                place = _place_of_reuse(name, at, syntax.DEFINITIONS + syntax.IMPORTS)
            elif isinstance(self.error, AttributeError) and self._missing()[0] is value:
                place = _place_of_reuse(name, at, (ast.ClassDef, *syntax.IMPORTS))
            else:
                continue
            if place:
                return "reuse", f"It needs `{name}`, which a variable replaces in {place}."
        return None

    def _missing(self) -> tuple[Any, str]:
        """The object that lacks a name, and that name.

        For any other error, None and an empty text.
        """
        match self.error, self._node:
            case AttributeError(obj=owner, name=str(name)), _:
                return owner, name
            case AttributeError(), ast.Attribute(value, name):  # NumPy leaves both blank.
                return self._value_of(value), name
            case ModuleNotFoundError(name=str(dotted)), _:
                package, _, name = dotted.rpartition(".")
                return sys.modules.get(package), name
            case ImportError(name=str(module)), ast.ImportFrom(names=aliases):
                owner = sys.modules.get(module)
                return owner, next((a.name for a in aliases if not hasattr(owner, a.name)), "")
        return None, ""

    def _is_students(self, owner: object) -> bool:
        """Whether it is a module that the student handed in."""
        file = vars(owner).get("__file__") if isinstance(owner, ModuleType) else None
        return bool(file and Path(file).is_relative_to(self._root))

    def _keyword_doubt(self) -> _Doubt | None:
        """A doubt if the failed call has a keyword that another version of its library takes."""
        if not (isinstance(call := self._node, ast.Call) and call.keywords):
            return None
        callee = self._value_of(call.func)
        try:
            taken = inspect.signature(callee).parameters
            name = f"{callee.__module__.partition('.')[0]}.{callee.__name__}"
        except (AttributeError, TypeError, ValueError):
            return None
        takes_any = any(each.kind is each.VAR_KEYWORD for each in taken.values())
        for keyword in (each.arg for each in call.keywords if each.arg not in taken):
            listed = {f"{name}({keyword})", *[f"{name}(**)"] * (not takes_any)}
            if listed & other_versions():
                return _other_version(
                    f"`{callee.__name__}({keyword}=...)`", inspect.getmodule(callee)
                )
        return None

    def _array_of_one_doubt(self) -> _Doubt | None:
        """A doubt if an array of one number is used as a number, as NumPy allowed before 2.4."""
        for operand in map(self._value_of, self._operands()):
            if isinstance(operand, np.ndarray) and operand.size == 1:
                try:
                    float(operand)
                except TypeError as refusal:
                    if refusal.args == (self.error.__cause__ or self.error).args:
                        return _other_version("an array of one number as a number", np)
        return None

    def _operands(self) -> Iterator[ast.expr]:
        """The expressions in the failed operation that may have been needed as plain numbers."""
        match self._node:
            case ast.Call(args=args):
                yield from args
            case ast.BinOp(right=right):
                yield from getattr(right, "elts", [right])
            case ast.AugAssign(value=value):
                yield value
            case ast.Subscript(ctx=ast.Store()) as target:
                for node in self._nodes():
                    if isinstance(node, ast.Assign | ast.AugAssign) and target in ast.walk(node):
                        yield node.value

    def _value_of(self, node: ast.expr) -> Any:
        """Evaluate part of the failed line again, or return None if that raises.

        Side effects do no harm, since the call has failed already.
        """
        frame = self._own[-1][0]
        try:
            code = compile(ast.Expression(node), "<operand>", "eval")
            return eval(code, frame.f_globals | dict(frame.f_locals))
        except Exception:
            return None

    @cached_property
    def _node(self) -> ast.AST | None:
        """The innermost part of the student's code that failed."""
        if not self._own:
            return None
        at = self._own[-1][1]
        found = [
            node
            for node in self._nodes()
            if isinstance(node, ast.expr | ast.stmt)
            and (node.end_lineno, node.end_col_offset) == (at.end_lineno, at.end_colno)
            # A method's call is placed at its name, if the object stands on a line above.
            and (node.lineno, node.col_offset) <= (at.lineno or 0, at.colno or 0)
        ]
        return found[-1] if found else None

    def _nodes(self) -> Iterator[ast.AST]:
        """Every node of the top-level statement in which the student's code failed."""
        at = self._own[-1][1]
        for statement in sources.origins[at.filename]:
            if statement.node and statement.line <= (at.lineno or 0) <= _last_line(statement.node):
                yield from ast.walk(statement.node)


def _place_of_reuse(name: str, use: traceback.FrameSummary, kinds: tuple[type, ...]) -> str:
    """Where top-level code, below this use of a name, first turns that name into a variable.

    It is empty unless the name was Python's own, or was defined by a statement of these kinds.
    """
    was_defined, is_below = name in vars(builtins), False
    for statement in _all_statements():
        if name in bound_by(statement):
            if isinstance(statement.node, kinds):
                was_defined = True
            elif was_defined and not isinstance(statement.node, syntax.DEFINITIONS):
                return statement.place if is_below else ""
        if statement.node and statement.origin == use.filename:
            is_below |= _last_line(statement.node) >= (use.lineno or 0)
    return ""


def _all_statements() -> Iterator[sources.Statement]:
    return (statement for statements in sources.origins.values() for statement in statements)


def _missing_package(name: str) -> _Doubt | None:
    """A doubt about a missing package, or None if its name is a slip for a common library.

    A similar name does not show that, since `maths` may be a helper that was not handed in. The
    library must also have everything that the code takes from the missing module.
    """
    similar = difflib.get_close_matches(name.lower(), _SURVEYED, cutoff=0.74)
    taken = _taken_from(name)
    for library in [_NICKNAMES[name]] if name in _NICKNAMES else similar:
        if taken and all(_exists(library + path.removeprefix(name)) for path in taken):
            return None
    return "package", f"It imports `{name}`, which is neither installed for grading nor handed in."


def _taken_from(package: str) -> set[str]:
    """The full names, such as `maths.sqrt`, that the student's code uses from this package."""
    nodes = [node for each in _all_statements() if each.node for node in ast.walk(each.node)]
    paths: set[str] = set()
    modules: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            paths |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            paths |= {alias.name for alias in node.names}
            modules |= {alias.asname or alias.name: alias.name for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute) and (module := modules.get(ast.unparse(node.value))):
            paths.add(f"{module}.{node.attr}")
    return {path for path in paths if path.partition(".")[0] == package}


def _exists(dotted_name: str) -> bool:
    try:
        pkgutil.resolve_name(dotted_name)
    except (AttributeError, ImportError, ValueError):
        return False
    return True


def _in_other_versions(owner: object, name: str) -> str:
    """The full name of what `owner` lacks, if another version may have it. Otherwise empty."""
    if isinstance(owner, ModuleType):
        library = owner.__name__.partition(".")[0]
        if library not in (*_SURVEYED, *sys.stdlib_module_names):
            is_misspelt = difflib.get_close_matches(name, dir(owner), cutoff=0.85)
            return "" if is_misspelt else f"{owner.__name__}.{name}"
        owners = [owner.__name__, *["numpy", "matplotlib.pyplot"] * (library == "pylab")]
    else:
        owners = [
            kind.__name__ for kind in (owner if isinstance(owner, type) else type(owner)).__mro__
        ]
    return next((f"{each}.{name}" for each in owners if f"{each}.{name}" in other_versions()), "")


def _other_version(what: str, owner: object) -> _Doubt:
    module = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    library = module.partition(".")[0]
    if version := getattr(sys.modules.get(library), "__version__", ""):
        ours = f"{library} {version}"
    else:
        ours = "Python {}.{}".format(*sources.THIS_PYTHON)
    return "version", f"It uses {what}, which {ours} lacks and another version may have."


@cache
def other_versions() -> set[str]:
    """The names and keywords that only some versions have. tests/other_versions.py lists them."""
    return set((_HERE / "other_versions.txt").read_text(encoding="ascii").split())


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
