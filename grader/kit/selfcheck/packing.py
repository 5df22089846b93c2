"""Making the zip to hand in, and saying what it lacks."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.intake.files import Files
from grader.kit.selfcheck.kit import LARGEST_EXTRA, Kit
from grader.model.notebooks import PYTHON
from grader.model.results import Result

#: An import at the start of a line, in a module or within a notebook's JSON.
_IMPORT = re.compile(rb'(?:^[ \t]*"?|\\n)[ \t]*(?:from (\w+)[\w.]* import |import (\w+))', re.M)
#: Modules that are installed with the requirements, although none of those has their name.
IMPLIED_MODULES = {"IPython", "PIL", "mpl_toolkits", "pylab", "selfcheck"}


def pack(kit: Kit, work: Files, result: Result) -> Iterator[str]:
    """Writes the zip, and yields the lines to print."""
    with zipfile.ZipFile(kit.folder / kit.zip_name, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in work.items():
            archive.writestr(name, content)
    yield from (f"Warning: {warning}" for warning in _warnings(kit, work, result))
    yield f"Hand in {kit.zip_name}. It holds: {', '.join(work) or 'nothing'}."


def imported_by(code: bytes) -> set[str]:
    """The top-level modules that a module or a notebook imports."""
    return {b"".join(groups).decode() for groups in _IMPORT.findall(code)}


def _warnings(kit: Kit, work: Files, result: Result) -> Iterator[str]:
    if missing := [t.id for t in result.tasks if t.verdict == "missing" and not t.bonus]:
        yield f"not written, or not saved: {', '.join(missing)}."
    if failing := [t.id for t in result.tasks if t.verdict not in ("missing", "passed")]:
        yield f"not passing yet: {', '.join(failing)}."
    yield from (note.text for note in result.notes if note.needs_review)
    for name in kit.left_out():
        yield f"{name} is left out, as are archives, links and data over {LARGEST_EXTRA >> 20} MB."
    own = {part.removesuffix(".py") for name in work for part in PurePosixPath(name).parts}
    available = {*(kit.plan.grading.modules if kit.plan.grading else ()), *IMPLIED_MODULES, *own}
    for name, content in work.items():
        if name.endswith(PYTHON):
            for module in sorted(imported_by(content) - available):
                yield f"{name} imports {module}, which is not in the zip, and which grading lacks."
