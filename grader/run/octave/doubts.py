"""What reading the code tells of each task before it runs.

That is where its function is, and whether it uses anything that Octave would get wrong without an
error.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath

from tree_sitter import Node

from grader.model.holds import Cause, Hold
from grader.model.languages import LANGUAGES
from grader.model.plans import Plan, PlannedTask
from grader.model.protocol import Absent, Found, Loaded, Remark
from grader.run.octave import vocabulary
from grader.run.octave.layout import MOST_BYTES, MOST_FUNCTIONS, MOST_LINES, Layout
from grader.run.octave.sources import Body, part, parts

_ONLY_IN_PYTHON = "This task can be graded only in Python."
_TOO_MUCH = (
    f"This file was not read: the .m files may hold {MOST_BYTES // 1024} KB, {MOST_LINES:,} lines "
    f"and {MOST_FUNCTIONS} functions in all, and one file about 60 KB of dense code."
)
_RIVAL = (
    "There is another version of `{}` here. The one in `{}` was graded: a file named after the "
    "function comes first, then the one nearest the top folder, and backups come last."
)


def unread(layout: Layout, name: str) -> Hold | None:
    """A hold if this name may be defined in a file that was not read."""
    if path := layout.unread.get(name):
        why = _TOO_MUCH if path in layout.left_out else "Only MATLAB can read this file."
        return Hold("unread", f"{why} It may hold `{name}`.", path)
    return None


def lacking(name: str) -> str:
    return f"It uses `{name}`, which MATLAB has and Octave lacks."


def loaded(plan: Plan, layout: Layout) -> Loaded:
    """What a Python runner reports after loading, made here from the syntax trees alone."""
    inspection = _Inspection(layout)
    remarks = [Remark(_TOO_MUCH, path, needs_review=True) for path in layout.left_out]
    remarks += (
        Remark(_RIVAL.format(name, layout.definitions[name].source.path), other.place)
        for name, other in layout.competing
    )
    functions = {task.id: inspection.function(task) for task in plan.tasks}
    return Loaded(dict(functions), remarks, layout.rivals())


class _Inspection:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._classes = {path.partition("/")[0].lstrip("@") for path in layout.classes}
        self._first_doubt = cache(lambda body, draws: next(self._doubts(body, draws), None))

    def function(self, task: PlannedTask) -> Found | Absent:
        layout = self._layout
        name = layout.names.get(task.id)
        if task.driver and not LANGUAGES[task.language].runs_drivers:
            return Absent(_ONLY_IN_PYTHON, doubt=self._written_all_the_same(task))
        if name and not layout.definitions[name].body.is_stub:
            return Found(name, layout.definitions[name].place, self._doubt(name, task.draws))
        doubts = (unread(layout, name) or self._in_a_class(name) for name in task.all_names)
        doubt = next(filter(None, doubts), None)
        if name:
            return Absent(is_stub=True, doubt=doubt)
        scripts = layout.scripts.get(task.all_names[0])
        hint = f"`{scripts[0].source.path}` is a script, not a function." if scripts else ""
        return Absent(hint, doubt=doubt)

    def _written_all_the_same(self, task: PlannedTask) -> Hold | None:
        """A hold if a task that is only for Python was written in MATLAB anyway."""
        paths = [*self._layout.classes, *(d.source.path for d in self._layout.definitions.values())]
        found = next((path for path in paths if PurePosixPath(path).stem in task.all_names), None)
        return Hold("matlab", _ONLY_IN_PYTHON, found) if found else None

    def _in_a_class(self, name: str) -> Hold | None:
        """A hold if a missing function may have been written as a method of a class."""
        for definition in self._layout.classes.values():
            if name in definition.mentions or name == definition.source.stem:
                text = f"`{name}` may be a method of this class, and only functions are graded."
                return Hold("matlab", text, definition.source.path)
        return None

    def _doubt(self, name: str, draws: bool) -> Hold | None:
        """The first reason to hold this function if it fails, in it or in what it calls."""
        layout = self._layout
        reach = layout.reach([name])
        bodies = [body for each in reach for body in layout.definitions[each].bodies]
        doubts = (
            *(unread(layout, each) for each in reach if self._has_own_file(each)),
            *(self._first_doubt(body, draws) for body in bodies),
            self._unset_global(bodies),
        )
        return next(filter(None, doubts), None)

    def _has_own_file(self, name: str) -> bool:
        """Whether a file named after this function, which would have won, was not read."""
        return self._layout.unread.get(name, "").rpartition("/")[2] == f"{name}.m"

    def _unset_global(self, bodies: list[Body]) -> Hold | None:
        """A hold if they read a global that is set only by code that grading does not run."""
        if not any(body.globals for body in bodies):
            return None
        assigned = set().union(*(body.assigned & body.globals for body in bodies))
        for body in bodies:
            for name in sorted((body.globals - assigned) & self._globals_set):
                text = f"The global `{name}` is set by code that grading does not run."
                return Hold("matlab", text, body.source.place(body.span[0]))
        return None

    @cached_property
    def _globals_set(self) -> set[str]:
        """The globals that any of the student's files assigns."""
        bodies = (body for s in self._layout.sources for body in (s.top, *s.functions))
        return set().union(*(body.assigned & body.globals for body in bodies))

    def _doubts(self, body: Body, draws: bool) -> Iterator[Hold]:
        found = self._in_calls(body)
        for cause, text, node in (*found, *(self._in_figures(body) if draws else ())):
            yield Hold(cause, text, body.source.place(node.start_byte))

    def _in_calls(self, body: Body) -> Iterator[tuple[Cause, str, Node]]:
        """The uses of classes, programs and functions that may not work as in MATLAB."""
        own = self._layout.definitions
        for name, node in body.names:
            # Where a handle or a `catch` is involved, no error would name the function.
            is_quiet = body.all("try_statement") or body.parent(node).type == "handle_operator"
            if name in own:
                continue
            if name in self._classes:
                yield (
                    "matlab",
                    f"It uses the class `{name}`. Octave runs classes only in part.",
                    node,
                )
            elif name in vocabulary.REFUSED or name.startswith("!"):
                yield "sandbox", "It starts a program or uses the network.", node
            elif is_quiet and name in vocabulary.LACKING:
                yield "matlab", lacking(name), node
        for name, node, args in body.calls:
            if name == "evalin" and "base" in map(body.literal, args[:1]):
                yield "matlab", "It reads the base workspace, and grading runs no script.", node
            elif name == "unique" and "stable" in map(body.literal, args):
                if part(body.parent(node), "multioutput_variable"):
                    yield "matlab", "Octave's `unique(x, 'stable')` may give other indices.", node
            elif name == "cov" and len(args) > 1 and args[1].type != "number":
                yield "matlab", "Octave's `cov(x, y)` may give another result than MATLAB's.", node

    def _in_figures(self, body: Body) -> Iterator[tuple[Cause, str, Node]]:
        """The ways of drawing that the grader's recording of figures would miss."""
        for name, node in body.names:
            if name in vocabulary.UNRECORDED and name not in self._layout.definitions:
                yield "matlab", f"It draws with `{name}`, which grading does not record.", node
        words = [
            (body.option(arg), arg, False)
            for call in body.calls
            if call.name in ("set", "get")
            for arg in call.args
        ]
        for node in body.all("field_expression"):
            holder, *fields = parts(node)
            is_stored = holder.type == "function_call" and holder.children[1].type == "("
            words += ((body.base(field), field, is_stored) for field in fields)
        for word, node, is_stored in words:
            is_ignored = word.lower() in vocabulary.DATA_PROPERTIES or (
                is_stored and word.lower() in vocabulary.BIN_PROPERTIES
            )
            if is_ignored:
                yield "matlab", f"It uses a handle's `{word}`, which grading ignores.", node
