"""Finding a lab's folder and importing its modules, whatever else has the same names."""

import builtins
import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.errors import GraderError
from grader.lab.definition import Lab
from grader.locations import SOLUTION_PACKAGES, find_lab


def load_lab(name_or_folder: str | Path) -> Lab:
    """Load a lab by its name, such as `parzen` or `mle`, or by the path of its folder."""
    folder = find_lab(name_or_folder)
    lab = getattr(import_from_lab(folder, "lab"), "lab", None)
    if not isinstance(lab, Lab):
        raise GraderError(f"{folder / 'lab.py'} must define `lab = Lab(...)`.")
    lab.folder = folder
    for requirement in lab.packages:
        _require_installed(requirement)
    return lab


def import_from_lab(folder: Path, module: str) -> ModuleType:
    """Import a module as part of a package of the lab's own, so that relative imports work."""
    if not (folder / f"{module}.py").is_file():
        raise GraderError(f"The lab {folder.name} has no {module}.py.")
    name = "lab_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if name not in sys.modules:
        sys.modules[name] = package = ModuleType(name)
        package.__path__ = [str(folder)]
    sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (_LabModule, [".py"]))
    try:
        with _own_packages():
            return importlib.import_module(f"{name}.{module}")
    except Exception as error:
        raise GraderError(explain(error, folder)) from error


def explain(error: Exception, folder: Path) -> str:
    """Describe an exception from a lab's code, with the lab's last line in its traceback."""
    text = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(folder):
            return f"{text} ({Path(frame.filename).relative_to(folder)}, line {frame.lineno})"
    return text


class _LabModule(SourceFileLoader):
    """Loads a lab's module so that `import reference` finds a file beside it, as in a script."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        super().exec_module(module)

    def _import(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> Any:
        own, first = Path(self.path), name.partition(".")[0]
        is_beside = (own.parent / f"{first}.py").exists() or (
            own.parent / first / "__init__.py"
        ).exists()
        is_own = is_beside and first not in (own.stem, "grader", *sys.stdlib_module_names)
        return __import__(name, scope, None, names, level or int(is_own and scope is not None))


@contextmanager
def _own_packages() -> Iterator[None]:
    """Put the grader's own solution packages first while a lab is imported.

    The calling program may have a `reference` of its own, which the bundled labs must not get.
    """
    homes = {path.name: path for path in SOLUTION_PACKAGES}
    theirs = {
        name: sys.modules.pop(name)
        for name, home in homes.items()
        if name in sys.modules and list(getattr(sys.modules[name], "__path__", ())) != [str(home)]
    }
    sys.path.insert(0, installed := str(SOLUTION_PACKAGES[0].parent))
    try:
        yield
    finally:
        sys.path.remove(installed)
        sys.modules.update(theirs)


def _require_installed(requirement: str) -> None:
    from importlib.metadata import PackageNotFoundError, version

    from packaging.requirements import InvalidRequirement, Requirement

    try:
        wanted = Requirement(requirement)
        is_there = wanted.specifier.contains(version(wanted.name), prereleases=True)
    except InvalidRequirement:
        raise GraderError(f"The lab's package {requirement!r} is not as pip writes one.") from None
    except PackageNotFoundError:
        is_there = False
    if not is_there:
        raise GraderError(f"The lab needs a package that is not here. Run: pip install '{wanted}'")
