"""Where labs, their solutions and the templates lie on disk, found without importing them."""

from pathlib import Path

from grader.errors import GraderError

_INSTALLED_IN = Path(__file__).resolve().parent.parent
#: Found by its path and not by an import, since a user may have a module named `templates`.
TEMPLATES = _INSTALLED_IN / "templates"
SHIPPED_LABS = _INSTALLED_IN / "assignments"
#: The packages that hold solutions. They are installed beside NumPy, which student code must be
#: able to read, so the sandbox hides them by name.
SOLUTION_PACKAGES = (SHIPPED_LABS, _INSTALLED_IN / "reference")


def shipped_labs() -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(SHIPPED_LABS.glob("*/lab.py"))}


def find_lab(name_or_folder: str | Path) -> Path:
    """The folder of a lab that is given by its path, or by the name of one that we ship."""
    shipped = shipped_labs()
    folder = shipped.get(str(name_or_folder), Path(name_or_folder).resolve())
    if not (folder / "lab.py").is_file():
        raise GraderError(
            f"There is no lab {str(name_or_folder)!r}. "
            f"Give {', '.join(shipped)}, or a folder that holds a lab.py."
        )
    return folder
