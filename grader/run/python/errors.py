"""An exception from student code: what to show of it, and whether it may not be their fault."""

import ast
import difflib
import errno
import inspect
import locale
import os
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
from grader.run.python import magics, sources

MOST_FRAMES = 8
LONGEST_ERROR = 1_000
#: other_versions.txt knows these. Of any other library, a missing name may be in another version.
_SURVEYED = ("numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "math")
#: No machine has packages of these names. They are what people call the parts of others.
_NICKNAMES = ("np", "plt", "pyplot", "norm", "stats", "loadmat")
#: Any other error of the system's is taken for the sandbox's refusal.
_OWN_FAULTS = (errno.EBADF, errno.EEXIST, errno.EINVAL, errno.EISDIR)
_HERE = Path(__file__).resolve().parent
_STANDING_IN_FOR_MATPLOTLIB = {str(_HERE / name) for name in ("figures.py", "unrendered.py")}
#: The file of a library, as an ImportError gives it.
_LIBRARY_FILE = re.compile(r" \((?:[A-Za-z]:)?[/\\][^()\n]*\)| \(unknown location\)")

_Doubt = tuple[Cause, str]


class Failure:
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
        """With the student's own lines alone, after that of a driver which called them."""
        lines = []
        for frame in [*self._in_the_driver, *(frame for _, frame in self._own[-MOST_FRAMES:])]:
            within = "" if frame.name == "<module>" else f", in {frame.name}"
            lines += [f"{frame.filename}, line {frame.lineno}{within}", f"    {frame.line:.200}"]
        return "\n".join([*lines, self.text])

    @cached_property
    def text(self) -> str:
        if isinstance(self.error, SystemExit):
            return "It calls exit(), which would end the program."
        if isinstance(self.error, magics.NotRunHere):
            return str(self.error)
        text = "".join(traceback.format_exception_only(self.error)).rstrip()[:LONGEST_ERROR]
        text = text.replace(f"{self._root}{os.sep}", "")
        return _LIBRARY_FILE.sub("", text) if isinstance(self.error, ImportError) else text

    @property
    def undefined(self) -> str:
        """The global of the student's that it missed, if that is what it is about."""
        if isinstance(self.error, NameError):
            return self.error.name or ""
        owner, name = self._missing()
        if self._is_students(owner):
            return name
        # As after `except ImportError: tqdm = None`.
        used = getattr(self._node, "func", None) or getattr(self._node, "value", None)
        if isinstance(used, ast.Name) and self._own[-1][0].f_globals.get(used.id, 0) is None:
            return used.id
        return ""

    def doubt(self) -> Hold | None:
        """Code may answer one error with another, so those that led to this one count too."""
        failure: Failure | None = self
        place = ""
        for _ in range(MOST_FRAMES):
            if failure is None:
                break
            if failure._own:
                place = "{0.filename}, line {0.lineno}".format(failure._own[-1][1])
            if found := failure._of_the_machine() or failure._of_a_library():
                return Hold(*found, place)
            earlier = failure.error.__cause__ or failure.error.__context__
            failure = Failure(earlier, self._root) if earlier else None
        return None

    def _of_the_machine(self) -> _Doubt | None:
        match self.error:
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                return "machine", "The disk with the temporary folder (TMPDIR) is full."
            case FileNotFoundError(filename=path):
                name = re.split(r"[/\\]", str(path or ""))[-1]
                if self._own and name.partition(".")[0] in self._own[-1][0].f_locals:
                    return None  # A variable's name in quotes.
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
        """Its locales, its environment, its system's own calls, or a figure's window."""
        owner = self._value_of(self._node.value) if isinstance(self._node, ast.Subscript) else None
        owner = owner if isinstance(self.error, KeyError) else self._missing()[0]
        is_window = type(owner).__name__.startswith(("FigureManager", "FigureCanvas"))
        return (
            isinstance(self.error, locale.Error) or owner is os or owner is os.environ or is_window
        )

    def _of_a_library(self) -> _Doubt | None:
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
            return self._of_a_keyword() or self._of_an_array_of_one()
        return None

    def _missing(self) -> tuple[Any, str]:
        """The object that lacks a name, and that name."""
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
        file = vars(owner).get("__file__") if isinstance(owner, ModuleType) else None
        return bool(file and Path(file).is_relative_to(self._root))

    def _of_a_keyword(self) -> _Doubt | None:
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

    def _of_an_array_of_one(self) -> _Doubt | None:
        """Until NumPy 2.4, an array of one number could stand wherever a number can."""
        for operand in map(self._value_of, self._operands()):
            if isinstance(operand, np.ndarray) and operand.size == 1:
                try:
                    float(operand)
                except TypeError as refusal:
                    if refusal.args == (self.error.__cause__ or self.error).args:
                        return _other_version("an array of one number as a number", np)
        return None

    def _operands(self) -> Iterator[ast.expr]:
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
        """The call has failed already, so working an operand out again can do it no harm."""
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
        at = self._own[-1][1]
        for statement in sources.origins[at.filename]:
            if statement.node and statement.line <= (at.lineno or 0) <= _last_line(statement.node):
                yield from ast.walk(statement.node)


def _missing_package(name: str) -> _Doubt | None:
    """None for a misspelling of a library that everyone has."""
    for known in difflib.get_close_matches(name.lower(), _SURVEYED, cutoff=0.74):
        if abs(len(known) - len(name)) <= 1:
            return None
    if name in _NICKNAMES:
        return None
    return "package", f"It imports `{name}`, which is neither installed for grading nor handed in."


def _in_other_versions(owner: object, name: str) -> str:
    """Its full name, if another version may have it."""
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
