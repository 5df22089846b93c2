"""Finding each task's function in a submission, by what its files hold and not by their names."""

import ast
import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from grader.model.notebooks import PYTHON, read_notebook
from grader.model.paths import is_leftover, is_within
from grader.model.protocol import Absent, Broken, Found, Load, Remark
from grader.run.python import sources, syntax
from grader.run.python.imports import original_of
from grader.run.python.loader import Loader, Namespace

_MOST_NAMED = 8
_DEAD_CODE = "The code after `raise NotImplementedError` never runs. Delete that line."


@dataclass
class _Candidate:
    """A file that may be graded, with its last definition of each task that is more than a stub."""

    name: str
    definitions: dict[str, sources.Statement]


class Discovery:
    """Loads a submission's files, and records each task's function or why there is none."""

    def __init__(self, request: Load, loader: Loader) -> None:
        self._request, self._loader = request, loader
        self._task_named = {name: task for task, ns in request.functions.items() for name in ns}
        self._files = [name for name in request.files if name.lower().endswith(PYTHON)]
        self._stubs: dict[str, list[sources.Statement]] = {}
        self.functions: dict[str, Callable[..., Any]] = {}
        self.states: dict[str, Found | Broken | Absent] = {}
        #: The files that hold other versions of what was loaded.
        self.rivals: list[str] = []

    def run(self) -> None:
        """Load the best-ranked file, and others only if they have tasks that are still missing."""
        candidates = [self._scan(name) for name in self._files]
        candidates.sort(key=lambda candidate: list(self._ranking(candidate).values()))
        for candidate in candidates:
            if candidate.definitions.keys() - self.states.keys():
                self._collect(self._loader.load(candidate.name))
        self._report_rivals(candidates)
        self._find_copies_of_helpers()
        for task, names in self._request.functions.items():
            if task not in self.states:
                self.states[task] = self._absent(task, names)

    def _scan(self, name: str) -> _Candidate:
        """Find the tasks that a file defines, without running it."""
        path = self._loader.root / name
        definitions: dict[str, sources.Statement] = {}
        content = path.read_bytes()
        if any(function.encode() in content for function in self._task_named):
            last = {
                defined: statement
                # A `def` outranks a variable of the same name, wherever the two stand.
                for statement in sorted(self._loader.statements(path), key=_is_function)
                for defined in statement.names
                if defined in self._task_named
            }
            for defined, statement in last.items():
                if syntax.is_stub(statement.node):
                    self._stubs.setdefault(defined, []).append(statement)
                else:
                    definitions[self._task_named[defined]] = statement
        return _Candidate(name, definitions)

    def _ranking(self, candidate: _Candidate) -> dict[str, Any]:
        """What decides between files, in order. The lower value wins, for the reason in its key."""
        path = PurePosixPath(candidate.name)
        functions = sum(map(_is_function, candidate.definitions.values()))
        return {
            "it was chosen": not is_within(candidate.name, self._request.first),
            "the other is named like a backup": is_leftover(candidate.name),
            "it defines more of the tasks": -functions,
            "it is named after the lab": path.stem != self._request.lab,
            "it is nearer the top folder": len(path.parts),
            "a module goes before a notebook": path.suffix != ".py",
            "its name sorts first": candidate.name,
        }

    def _collect(self, namespace: Namespace) -> None:
        """Take the function of each task that is still missing from a file that was loaded."""
        loader = self._loader
        for task, names in self._request.functions.items():
            for name in names if task not in self.states else ():
                function = namespace.get(name)
                defined = loader.definition_of(function)
                if broken := loader.broken.get((id(namespace), name)):
                    self.states[task] = broken
                    break
                # A library's function of the same name has no definition here.
                if callable(function) and defined and not syntax.is_stub(defined.node):
                    self.functions[task] = function
                    self.states[task] = Found(name, defined.place, loader.doubt_behind(name))
                    break

    def _report_rivals(self, candidates: list[_Candidate]) -> None:
        """Note each file that has other versions of what was graded, and why it lost."""
        graded = {
            task: candidate
            for candidate in candidates
            for task, statement in candidate.definitions.items()
            if getattr(self.states.get(task), "place", "").startswith(f"{candidate.name}, ")
        }
        for rival in candidates:
            shared = (t for t, s in rival.definitions.items() if t in graded and _is_function(s))
            chosen = next((graded[task] for task in shared if graded[task] is not rival), None)
            if chosen and (contested := self._differences(chosen, rival)):
                self.rivals.append(rival.name)
                text = (
                    f"`{rival.name}` has other versions of "
                    f"{', '.join(f'`{name}`' for name in contested[:_MOST_NAMED])}. "
                    f"`{chosen.name}` was graded, because {self._why(chosen, rival)}."
                )
                self._loader.remarks.append(Remark(text, rival.name, not self._request.first))

    def _find_copies_of_helpers(self) -> None:
        """Count `helpers (1).py` as a rival of an imported `helpers.py`: it may be the newer."""
        loaded = {namespace.get("__file__") for namespace in self._loader.namespaces}
        for name in self._files:
            is_copy = original_of(name) != name and name not in self.rivals
            if is_copy and str(self._loader.root / original_of(name)) in loaded:
                self.rivals.append(name)

    def _differences(self, one: _Candidate, other: _Candidate) -> list[str]:
        """The tasks, helpers and constants that both files define, but differently."""
        ours, theirs = (
            {
                name: statement
                for statement in sorted(statements, key=_is_function)
                for name in statement.names
                if not syntax.is_stub(statement.node)
            }
            for statements in (
                self._loader.statements(self._loader.root / c.name) for c in (one, other)
            )
        )
        return [name for name in theirs if name in ours and _differ(ours[name], theirs[name])]

    def _why(self, chosen: _Candidate, rival: _Candidate) -> str:
        """Why one file was graded and not its rival, to complete "because ..."."""
        ours, theirs = self._ranking(chosen), self._ranking(rival)
        reason = next(reason for reason in ours if ours[reason] != theirs[reason])
        return reason if ours[reason] < theirs[reason] else "your main file imports from it"

    def _absent(self, task: str, names: list[str]) -> Absent:
        stubs = [stub for name in names for stub in self._stubs.get(name, [])]
        if not stubs:
            return Absent(self._hint(task, names))
        is_begun = any(syntax.has_dead_code(stub.node) for stub in stubs)
        return Absent(_DEAD_CODE if is_begun else "", is_stub=True)

    def _hint(self, task: str, names: list[str]) -> str:
        """A guess at why a task was not found, such as a misspelt name. It may be empty."""
        for name in names:
            if name in self._mentioned:
                return self._why_not_loaded(self._mentioned[name], name)
        others = {name.lower(): name for name in self._mentioned if name not in self._task_named}
        close = difflib.get_close_matches(task.lower(), others, n=1, cutoff=0.85)
        return f"There is `{others[close[0]]}`: check the spelling." if close else ""

    @cached_property
    def _mentioned(self) -> dict[str, str]:
        """The file of each name that follows `def` or `class`, even in a comment or in prose."""
        return {
            name: file
            for file in reversed(self._files)
            for name in re.findall(
                r"(?:def|class)\s+(\w+)", sources.read_text(self._loader.root / file)
            )
        }

    def _why_not_loaded(self, file: str, name: str) -> str:
        if file.lower().endswith(".ipynb"):
            cells = read_notebook((self._loader.root / file).read_bytes()).cells
            for number, cell in enumerate(cells, 1):
                if not cell.is_code and f"def {name}" in cell.source:
                    return f"It is in cell {number} of `{file}`, which is not a code cell."
        return (
            f"`{file}` has it, but it is commented out, nested in other code, "
            "or replaced by a later import."
        )


def _is_function(statement: sources.Statement) -> bool:
    return not syntax.is_assignment(statement.node)


def _differ(one: sources.Statement, other: sources.Statement) -> bool:
    return not (one.node and other.node) or ast.dump(one.node) != ast.dump(other.node)
