"""The tests that a kit must pass before it is released. They run on it as a student gets it."""

import ast
import inspect
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
from packaging.utils import canonicalize_name

from grader.errors import GraderError
from grader.intake.files import Files, read_submission
from grader.kit.kernel import execute
from grader.kit.selfcheck.kit import Kit
from grader.kit.selfcheck.packing import IMPLIED_MODULES, imported_by
from grader.kit.trials import right_solutions
from grader.lab.definition import Lab
from grader.model.notebooks import read_notebook
from grader.run.process import write_files

#: Shorter function bodies are not searched for. One such as `return x` may occur anywhere.
_SHORTEST_SECRET = 20


def prove(lab: Lab, files: Files, with_another_seed: Files) -> None:
    """Raise a GraderError if the kit has a flaw.

    `with_another_seed` is the same kit made again: if the two differ, something of the secret seed
    has got into them.
    """
    solutions = right_solutions(lab)
    if not solutions:
        raise GraderError(f"To prove the kit, {lab.folder / 'solutions'} needs a right solution.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(files, folder)
        kit = Kit(folder)
        hidden = any(case.hidden for task in kit.plan.tasks for case in task.cases)
        if hidden or files != with_another_seed:
            raise _flaw("it depends on the secret seed, or on chance")
        _require_no_solution(lab, solutions, folder)
        _require_stated_packages(lab, files)
        _require_blank_starters(kit)
        _require_full_marks(kit, min(solutions, key=lambda path: path.stem != "plain"))


def _flaw(problem: str) -> GraderError:
    return GraderError(f"The kit was not released, because {problem}.")


def _require_no_solution(lab: Lab, solutions: list[Path], folder: Path) -> None:
    """No file of the kit may contain the code of a reference, a known mistake or a solution."""
    secrets = {body: name for name, body in _secret_bodies(lab, solutions)}
    for path in filter(Path.is_file, folder.rglob("*")):
        text = path.read_text(encoding="utf-8", errors="replace")
        if path.suffix == ".ipynb":
            text = "\n".join(cell.source for cell in read_notebook(path.read_bytes()).cells)
        squeezed = "".join(text.split())
        for body, name in secrets.items():
            if len(body) >= _SHORTEST_SECRET and body in squeezed:
                raise _flaw(f"{path.relative_to(folder)} holds the code of {name}")


def _require_stated_packages(lab: Lab, files: Files) -> None:
    """All that the lab's public code imports must be in requirements.txt.

    Running the kit would not show a gap, since this machine may have packages that a student's
    lacks.
    """
    public = (path for name in ("starter.py", "checks.py") if (path := lab.folder / name).exists())
    listed = re.findall(r"^\w[\w.-]*", files["requirements.txt"].decode(), re.MULTILINE)
    stated = set(map(canonicalize_name, listed))
    known = {*sys.stdlib_module_names, *stated, *IMPLIED_MODULES, "grader"}
    for path in public:
        for module in sorted(imported_by(path.read_bytes()) - known):
            makers = packages_distributions().get(module, [module])
            if stated.isdisjoint(map(canonicalize_name, makers)):
                raise _flaw(f'{path.name} imports {module}. Give Lab: packages=["{makers[0]}"]')


def _secret_bodies(lab: Lab, solutions: list[Path]) -> Iterator[tuple[str, str]]:
    forms = [form for task in lab.tasks for form in (task, *task.variants)]
    for function in (each for form in forms for each in (form.reference, *form.mistakes)):
        yield from _bodies(textwrap.dedent(inspect.getsource(function)))
    task_names = {name for task in lab.tasks for name in task.names}
    for solution in solutions:
        for name, content in read_submission(solution).items():
            source = content.decode(errors="replace") if name.endswith(".py") else ""
            yield from (found for found in _bodies(source) if found[0] in task_names)


def _bodies(source: str) -> Iterator[tuple[str, str]]:
    """Each top-level definition's name, and its code without the docstring or white space."""
    try:
        definitions = ast.parse(source).body
    except SyntaxError:
        return
    for function in definitions:
        if isinstance(function, ast.FunctionDef | ast.ClassDef) and (
            body := function.body[bool(ast.get_docstring(function)) :]
        ):
            lines = source.splitlines()[body[0].lineno - 1 : function.end_lineno]
            yield function.name, "".join("".join(lines).split())


def _require_blank_starters(kit: Kit) -> None:
    """The starter notebook must run, and the starters must count as not written."""
    path = kit.folder / f"{kit.plan.lab}.ipynb"
    try:
        execute(nbformat.read(path, as_version=4), kit.folder)  # type: ignore[no-untyped-call]
    except GraderError as error:
        raise _flaw(f"its notebook does not run: {error}") from error
    for task in kit.check(kit.work()).tasks:
        if task.verdict != "missing":
            raise _flaw(f"the starter already has a `{task.id}`")


def _require_full_marks(kit: Kit, solution: Path) -> None:
    """A right solution must pass `python check.py`."""
    write_files(read_submission(solution), kit.folder)
    command = [sys.executable, "check.py", *(task.id for task in kit.plan.tasks)]
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=kit.folder, env=environment, capture_output=True)
    if done.returncode:
        printed = (done.stdout + done.stderr).decode(errors="replace")
        raise _flaw(f"the right solution {solution.name} does not pass its check:\n\n{printed}")
