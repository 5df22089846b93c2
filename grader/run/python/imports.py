"""Imports by student code, which find the student's own files as they did at home."""

import errno
import importlib.machinery
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.run.python import sources

#: The grader's own packages, which a folder of the student's would otherwise lose to.
_OURS = ("assignments", "grader", "reference", "templates")
#: These packages only let Python import notebooks. That works here anyway, so they are left empty.
_NOTEBOOK_IMPORTERS = ("import_ipynb", "nbimporter")
_NOTEBOOK_PACKAGES = ("ipynb", "ipynb.fs", "ipynb.fs.defs", "ipynb.fs.full")
#: What a browser or an LMS adds to a second file of one name.
_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d+)$")


class OwnModules:
    """Import hooks that find the student's other files and load them statement by statement."""

    def __init__(
        self, root: Path, run_file: Callable[[Path, dict[str, Any]], None], first: str
    ) -> None:
        """If `first` is a numbered copy, such as `helpers (1).py`, it is run for the original."""
        self._root = root

        class Loader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                is_replaced = first and Path(self.path) == root / original_of(first)
                run_file(root / first if is_replaced else Path(self.path), vars(module))

        self._loader = Loader

    def install(self) -> None:
        sys.path_hooks.insert(0, self._finder_for)
        sys.meta_path.append(self)
        sys.modules.update({name: ModuleType(name) for name in _NOTEBOOK_IMPORTERS})

    def enter(self, main: Path) -> None:
        """Make imports find the files beside `main` first, even over modules already imported."""
        folders = [main.parent, self._root]
        sys.path[:0] = map(str, folders)
        for path in (path for folder in folders for path in folder.iterdir() if path != main):
            if path.suffix == ".py" or (path / "__init__.py").exists():
                _forget(path.stem, keeping=self._root)
            elif path.name in _OURS and path.is_dir():
                sys.modules[path.name] = package = ModuleType(path.name)
                package.__path__ = [str(path)]

    def file_for(self, path: str) -> Path:
        """Find the file that `%run` names. Its path may hold folders that exist only at home."""
        name = re.split(r"[/\\]", path)[-1]
        named = [file for file in self._files() if name in (file.name, file.stem)]
        if not named:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return min(named, key=lambda file: (file != Path(path).absolute(), file.suffix != ".py"))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Find a student's module by its name in any folder, once all other finders have failed.

        At home, their editor or the layout of their folders may have made it importable.
        """
        parent, _, last = name.rpartition(".")
        is_inside = any(Path(folder).is_relative_to(self._root) for folder in path or ())
        if (parent and not is_inside) or not re.search(rf"\b{re.escape(last)}\b", _all_code()):
            return None
        files = sorted(self._files(), key=lambda file: (file.suffix != ".py", len(file.parts)))
        # Windows and macOS ignore case.
        for file in (f for f in files if _COPY_NUMBER.sub("", f.stem).lower() == last.lower()):
            spec = ModuleSpec(name, self._loader(name, str(file)), origin=str(file))
            spec.has_location = True
            return spec
        if name in _NOTEBOOK_PACKAGES or _leads_to(name, (file.stem for file in files)):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(self._root)]
            return spec
        return None

    def _files(self) -> list[Path]:
        return sorted(path for kind in ("*.py", "*.ipynb") for path in self._root.rglob(kind))

    def _finder_for(self, folder: str) -> importlib.machinery.FileFinder:
        if not Path(folder).absolute().is_relative_to(self._root):
            raise ImportError
        return importlib.machinery.FileFinder(os.path.abspath(folder), (self._loader, [".py"]))


def original_of(name: str) -> str:
    """A file's name without its copy number: `helpers.py` for `helpers (1).py`."""
    stem, suffix = os.path.splitext(name)
    return _COPY_NUMBER.sub("", stem) + suffix


def _forget(name: str, keeping: Path) -> None:
    """Drop an imported module so that the student's file of that name can replace it.

    Modules from the folder `keeping` stay, and so do built-in ones, which win at home too.
    """
    file = getattr(sys.modules.get(name), "__file__", None)
    if name not in (*sys.builtin_module_names, "__main__") and not (
        file and Path(file).is_relative_to(keeping)
    ):
        sys.modules.pop(name, None)


def _all_code() -> str:
    return "".join(line for origin in sources.origins for line in linecache.getlines(origin))


def _leads_to(package: str, modules: Iterable[str]) -> bool:
    """Whether the code imports one of these modules through `package`.

    `from src.helpers import ...` does so in a submission whose folder src/ was unwrapped.
    """
    imports = rf"\b(?:from|import) +{re.escape(package)}(?:\.| +import +)([\w.]+)"
    inside = {part for rest in re.findall(imports, _all_code()) for part in rest.split(".")}
    return not inside.isdisjoint(modules)
