"""Making student code see what it will see when graded: the lab's data, and nothing extra."""

import builtins
import contextlib
import errno
import functools
import io
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from grader.model.protocol import Platform, Remark
from grader.run.python import sources

_REFUSED_EVENTS = {"os.fork", "os.system", "socket.__new__", "subprocess.Popen"}


def supply_data(file: Path) -> None:
    """Redirect any path with the name of the lab's data file to this copy of it.

    The student may have kept theirs anywhere. A file that exists inside the submission is left
    alone.
    """
    real_stat = os.stat

    def is_elsewhere(path: Any) -> bool:
        if not isinstance(path, str | os.PathLike) or _last_part(path) != file.name:
            return False
        with contextlib.suppress(OSError):
            return not (real_stat(path) and _lies_in(file.parent, path))
        return True

    def redirected(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def with_data(*args: Any, **options: Any) -> Any:
            if args and is_elsewhere(args[0]):
                args = (file, *args[1:])
            return function(*args, **options)

        return with_data

    vars(builtins)["open"] = vars(io)["open"] = redirected(open)
    vars(os)["stat"] = redirected(real_stat)


class Rehearsal:
    """Makes a self-check fail where grading would, by withholding what grading lacks.

    That covers packages, files outside the submission, other processes and the network.
    """

    def __init__(self, grading: Platform, root: Path) -> None:
        self._grading, self._root = grading, root
        self._modules = {*grading.modules, *(path.stem for path in root.rglob("*"))}

    def begin(self) -> None:
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._audit)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Refuse an import by student code of a module that grading does not have."""
        if "." in name or name in self._modules:
            return
        importer = next(file for file in _callers() if not file.startswith(("<frozen", __file__)))
        # The last finder is OwnModules, which knows more ways to the student's own files.
        if importer in sources.origins and not sys.meta_path[-1].find_spec(name, None):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def remarks(self) -> Iterator[Remark]:
        for library, version in self._grading.libraries.items():
            own = getattr(sys.modules.get(library), "__version__", version)
            if own.split(".")[:2] != version.split(".")[:2]:
                yield Remark(
                    f"You have {library} {own}, and grading uses {version}. To be sure of this "
                    "check, run `pip install -r requirements.txt`."
                )

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(path := args[0], str | os.PathLike):
            if _is_students_call() and not _lies_in(self._root, path) and _is_spelled_out(path):
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        elif event in _REFUSED_EVENTS and _is_students_call():
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _callers() -> Iterator[str]:
    frame = sys._getframe(1)
    while frame:
        yield frame.f_code.co_filename
        frame = frame.f_back  # type: ignore[assignment]


def _is_students_call() -> bool:
    """Whether student code caused this call, and not a library that is being imported."""
    callers = (file for file in _callers() if file in sources.origins or "importlib" in file)
    return next(callers, "") in sources.origins


def _is_spelled_out(path: Any) -> bool:
    """Whether the student's code names this file, unlike one that a library opens for itself."""
    stem = _last_part(path).partition(".")[0]
    lines = (line for origin in sources.origins for line in linecache.cache[origin][2])  # type: ignore[misc]
    is_installed = any(Path(path).is_relative_to(each) for each in (sys.prefix, sys.base_prefix))
    return bool(stem) and not is_installed and any(stem in line for line in lines)


def _lies_in(folder: Path, path: Any) -> bool:
    return Path(os.path.abspath(path)).is_relative_to(folder)


def _last_part(path: Any) -> str:
    return re.split(r"[/\\]", os.fsdecode(path))[-1]
