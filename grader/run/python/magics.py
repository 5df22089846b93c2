"""Notebooks without a kernel: the few magics that bear on what gets defined, also when exported."""

import ast
import importlib
import re
import shlex
from collections.abc import Callable
from typing import Any

#: Magics that only measure or quieten the code that they are given.
_WRAPPING = ("time", "capture", "prun")
_WRITING = ("writefile", "file")
_WRAPPING_MAGIC = re.compile(rf"\A(?:\s*%%(?:{'|'.join(_WRAPPING)})\b.*)+")
_WRAPPING_LINE_MAGIC = re.compile(r"^([ \t]*(?:[\w, ]+= *)?)%time[ \t]+", re.MULTILINE)
_WRITTEN_MODULE = re.compile(r"\A(\s*)%%(?:writefile|file)[ \t]+(.*\.py)[ \t]*(?=\n)")
#: Colab's export puts this line before a cell with magics, and comments all of a `%%` cell out.
_COLAB_MARK = "# Commented out IPython magic to ensure Python compatibility."
_COLAB_CELL = re.compile(rf"(?<={_COLAB_MARK}\n)(?:#[ \t]*\n)*# %%.*(?:\n#.*)*")
_COLAB_LINE = re.compile(r"^# ([ \t]*%time[ \t].*)", re.MULTILINE)
#: Magics that change nothing about the values that functions return.
_IDLE_MAGICS = {
    *("aimport", "autoreload", "config", "env", "html", "latex", "load_ext", "markdown"),
    *("matplotlib", "pinfo", "pinfo2", "precision", "reload_ext", "timeit", "who", "whos"),
}


def to_python(cell: str) -> str:
    """The cell after IPython's transforms, with its line numbers kept."""
    from IPython.core.inputtransformer2 import TransformerManager

    if written := _WRITTEN_MODULE.match(cell):
        # The module may exist nowhere else, so its definitions count as the notebook's too.
        code = cell[written.end() :]
        write = f"get_ipython().run_cell_magic('writefile', {written[2]!r}, {code[1:]!r})"
        return written[1] + write + code
    cell = _WRAPPING_MAGIC.sub(lambda magic: "\n" * magic[0].count("\n"), cell)
    cell = _WRAPPING_LINE_MAGIC.sub(r"\1", cell)
    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(cell))  # type: ignore[no-untyped-call]
    except (SyntaxError, RuntimeError):
        return cell


def from_colab(module: str) -> str:
    """Restore the cells that Colab's export commented out, keeping all line numbers."""

    def restored(commented: re.Match[str]) -> str:
        cell = re.sub(r"^# ?", "", commented[0], flags=re.MULTILINE)
        code = to_python(cell).rstrip("\n")
        return code + "\n" * (cell.count("\n") - code.count("\n"))

    if _COLAB_MARK not in module:
        return module
    module = _COLAB_CELL.sub(restored, module)
    return _COLAB_LINE.sub(lambda line: _WRAPPING_LINE_MAGIC.sub(r"\1", line[1]), module)


def magic_call(node: ast.AST | None) -> tuple[str, str, str] | None:
    """The name, line and cell of a magic, as IPython and nbconvert write it in Python."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), args)):
            texts = [str(arg.value) for arg in args if isinstance(arg, ast.Constant)]
            name, line, cell = [*texts, "", "", ""][:3]
            return name, line, cell
    return None


def code_within(node: ast.AST | None) -> str:
    """The code that a magic would run or write, which nbconvert's export leaves as a string."""
    name, line, cell = magic_call(node) or ("", "", "")
    if name in _WRITING and line.endswith(".py"):
        return cell
    return (cell or line) if name in _WRAPPING else ""


class NotRunHere(Exception):
    """A shell command, or something that needs a live notebook or a person."""


class Shell:
    """What `get_ipython()` returns to transformed cells."""

    def __init__(self, namespace: dict[str, Any], run_file: Callable[[str], None]) -> None:
        self._namespace, self._run_file = namespace, run_file

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            self._run_file(_file_argument(line))
        elif name == "pylab":
            exec("import numpy, matplotlib; from pylab import *", self._namespace)
        elif name not in (*_IDLE_MAGICS, *_WRAPPING):
            raise NotRunHere(f"%{name} is not run when grading")

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in _WRITING:
            mode = "a" if {"-a", "--append"} & set(line.split()) else "w"
            with open(_file_argument(line), mode, encoding="utf-8") as file:
                file.write(cell)
            importlib.invalidate_caches()
        elif name not in (*_IDLE_MAGICS, *_WRAPPING):
            raise NotRunHere(f"%%{name} is not run when grading")

    def system(self, command: str) -> None:
        raise NotRunHere("shell commands are not run when grading")

    getoutput = system


def _file_argument(line: str) -> str:
    return next(word for word in shlex.split(line) if not word.startswith("-"))
