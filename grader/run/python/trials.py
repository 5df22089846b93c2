"""Calling a student's function with small changes made to it, and counting its steps."""

import ast
import builtins
import contextlib
import copy
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from grader.model.protocol import MOST_OPTIONS, Edited, EditId, Trace, Trial
from grader.run.python import sources
from grader.run.python.edits import edits_of
from grader.run.python.edits.trees import NUMPY, Edit, Put, statements_of
from grader.run.python.loader import Namespace

#: The last steps before the limit, among which an endless loop's head is looked for.
_LAST_STEPS = 500
#: Sizes in syntax nodes. Less code than the first is no attempt at the task, and a function that is
#: larger than the second is too slow to search.
_LEAST_CODE, _MOST_CODE = 4, 3_000
#: No rule adds more nodes than this.
_MOST_ADDED = 12


class OutOfSteps(BaseException):
    pass


class _Function:
    """A student's function, with the syntax tree from which it can be compiled again."""

    def __init__(self, live: FunctionType, node: ast.FunctionDef, owner: str) -> None:
        self.live, self.code, self.node, self._owner = live, live.__code__, node, owner
        self.size = sum(map(_size, statements_of(node)))

    @cached_property
    def edits(self) -> list[Edit]:
        return edits_of(self.node, self.live.__globals__) if self.size <= _MOST_CODE else []

    def holds(self, origin: str, line: int) -> bool:
        return origin == self.code.co_filename and line in _lines(self.node)

    def compiled(self, edits: list[Edit]) -> CodeType:
        """Compile the function with these edits, and leave its syntax tree as it was."""
        undo = []
        try:
            for edit in edits:
                for put in edit.puts:
                    _place(put.node, edit.marked)
                    undo.append(put.swap())
            module = ast.parse(f"class {self._owner}: pass" if self._owner else "")
            holder: Any = module.body[0] if self._owner else module
            holder.body = [self.node]
            code = compile(module, self.code.co_filename, "exec", dont_inherit=True)
        finally:
            for put in reversed(undo):
                put.swap()
        for name in filter(None, (self._owner, self.node.name)):
            code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
        return code


class Trials:
    def __init__(self, namespaces: list[Namespace], tasks: dict[str, Callable[..., Any]]) -> None:
        self._namespaces, self._tasks = namespaces, tasks
        self._compiled: tuple[list[EditId], dict[_Function, CodeType]] = [], {}

    @contextlib.contextmanager
    def running(self, trial: Trial, trace: Trace) -> Iterator[None]:
        """Apply the trial's edits within the block, and record in `trace` how it went."""
        # The functions are listed now, before a stand-in replaces the code of any.
        steps, functions = _Steps(trial), self._functions
        vars(builtins)[NUMPY] = np
        try:
            for function, code in self._changed(trial.change).items():
                function.live.__code__ = code
            if trial.most_steps:
                sys.settrace(steps.on_call)
            yield
        finally:
            sys.settrace(None)
            for function in functions:
                function.live.__code__ = function.code
            trace.steps = steps.count
            if trial.surveys:
                trace.stuck_at = steps.stuck_at()
                trace.options = self._options(trial, steps.lines)
            if trial.describes:
                trace.edited = [self._described(each) for each in trial.change]

    def _changed(self, change: list[EditId]) -> dict[_Function, CodeType]:
        if change != self._compiled[0]:
            edits: dict[_Function, list[Edit]] = {}
            for id in change:
                edits.setdefault(self._functions[id[0]], []).append(self._edit(id))
            self._compiled = change, {each: each.compiled(edits[each]) for each in edits}
        return self._compiled[1]

    def _edit(self, id: EditId) -> Edit:
        return self._functions[id[0]].edits[id[1]]

    def _options(self, trial: Trial, lines: dict[tuple[str, int], int]) -> list[EditId]:
        """The edits of the functions that ran: the likeliest first, and then the latest to run."""
        right = [inspect.unwrap(self._tasks[task]) for task in trial.spared if task in self._tasks]
        ran = {
            number: function
            for number, function in enumerate(self._functions)
            if any(function.holds(*line) for line in lines)
        }
        size = sum(function.size for function in ran.values() if function.live not in right)
        made = list(map(self._edit, trial.change))
        taken = {(id(put.holder), put.key) for edit in made for put in edit.puts}
        room = size // 2 - sum(map(_added, made))
        ranked = []
        for number, function in ran.items() if size >= _LEAST_CODE else ():
            last_run = cache(partial(_last_step_in, function.code.co_filename, lines))
            for index, edit in enumerate(function.edits if function.live not in right else ()):
                if not (last_run(edit.marked) or _is_move(edit)):
                    continue
                if taken and not taken.isdisjoint((id(put.holder), put.key) for put in edit.puts):
                    continue
                # A change that writes much of the code itself is more than the mending of a slip.
                if room >= _MOST_ADDED or _added(edit) <= room:
                    ranked.append((edit.rank, -last_run(edit.marked), number, index))
        return [(number, index) for *_, number, index in sorted(ranked)[:MOST_OPTIONS]]

    def _described(self, id: EditId) -> Edited:
        edit = self._edit(id)
        node, line = edit.marked, edit.marked.lineno
        is_on_one_line = node.end_lineno == line and not hasattr(node, "body")
        text = edit.text or _in_general(node, edit.puts[0].node)
        return Edited(
            self._functions[id[0]].code.co_filename,
            line,
            (node.col_offset, node.end_col_offset if is_on_one_line else None),
            edit.kind,
            text.replace(NUMPY, "np"),
        )

    @cached_property
    def _functions(self) -> list[_Function]:
        things = [thing for namespace in self._namespaces for thing in namespace.values()]
        live = {
            (each.__code__.co_filename, each.__code__.co_firstlineno): each
            for each in _functions_among([*things, *self._tasks.values()])
        }
        found = []
        for origin, statements in sources.origins.items():
            for top in (statement.node for statement in statements):
                owner, nodes = (
                    (top.name, top.body) if isinstance(top, ast.ClassDef) else ("", [top])
                )
                for node in (each for each in nodes if isinstance(each, ast.FunctionDef)):
                    first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                    if function := live.get((origin, first)):
                        found.append(_Function(function, node, owner))
        return found


class _Steps:
    """Counts the lines of student code that run, since a time limit would differ between runs."""

    def __init__(self, trial: Trial) -> None:
        self._most, self._surveys = trial.most_steps, trial.surveys
        self.count = 0
        #: The last step at each line.
        self.lines: dict[tuple[str, int], int] = {}

    def on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        return self._on_line if frame.f_code.co_filename in sources.origins else None

    def _on_line(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            self.count += 1
            if self._surveys:
                self.lines[frame.f_code.co_filename, frame.f_lineno] = self.count
            if self.count > self._most:
                raise OutOfSteps
        return self._on_line

    def stuck_at(self) -> tuple[str, int] | None:
        """Of the lines that were still running at the limit, the first to have been reached."""
        running = (line for line, step in self.lines.items() if step > self._most - _LAST_STEPS)
        return next(running, None) if self.count > self._most else None


def _functions_among(things: Iterable[object]) -> Iterator[FunctionType]:
    for thing in things:
        members = vars(thing).values() if isinstance(thing, type) else [thing]
        for member in members:
            inner = member.fget if isinstance(member, property) else member
            if callable(inner) or isinstance(inner, classmethod):
                with contextlib.suppress(Exception):  # Any object may be here, however odd.
                    if isinstance(inner := inspect.unwrap(inner), FunctionType):  # type: ignore[arg-type]
                        yield inner


def _place(node: ast.AST, at: ast.AST) -> None:
    """Gives new nodes a position, without which they do not compile."""
    if node._attributes and not hasattr(node, "lineno"):
        ast.copy_location(node, at)
    elif not isinstance(node, ast.Call):  # An existing call may have a new keyword.
        return
    for child in ast.iter_child_nodes(node):
        _place(child, at)


def _lines(node: ast.expr | ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _last_step_in(origin: str, lines: dict[tuple[str, int], int], node: ast.expr | ast.stmt) -> int:
    return max(lines.get((origin, line), 0) for line in _lines(node))


def _is_move(edit: Edit) -> bool:
    """Whether the edit moves a statement, which can help even if that statement never ran."""
    return edit.kind in ("indentation", "sequence")


@cache
def _size(node: ast.AST) -> int:
    """Count the expressions and statements in a tree, with a dotted name as one.

    The counts are cached, since edits share most of their nodes.
    """
    counts = isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.Attribute)
    return counts + sum(map(_size, ast.iter_child_nodes(node)))


def _added(edit: Edit) -> int:
    def size_now(put: Put) -> int:
        return _size(
            put.holder[put.key] if isinstance(put.key, int) else getattr(put.holder, put.key)
        )

    return max(0, sum(_size(put.node) - size_now(put) for put in edit.puts))


def _in_general(old: ast.AST, new: ast.AST) -> str:
    """Describe an edit with letters for its unchanged parts, so that like edits read the same."""
    kept = set(ast.walk(old)) & set(ast.walk(new))
    letters: dict[ast.AST, str] = {}

    def shortened(node: Any, field: str = "") -> Any:
        if isinstance(node, list):
            return list(map(shortened, node))
        if not isinstance(node, ast.AST):
            return node
        is_module = isinstance(node, ast.Name) and node.id in ("np", "numpy", "math")
        is_telling = field == "func" or is_module or isinstance(node, ast.Constant)
        if node in kept and isinstance(node, ast.expr) and not is_telling:
            return ast.Name(letters.setdefault(node, chr(ord("A") + len(letters) % 26)), ast.Load())
        shorter = copy.copy(node)
        for name, value in ast.iter_fields(node):
            setattr(shorter, name, shortened(value, name))
        return shorter

    return f"`{ast.unparse(shortened(old))}` → `{ast.unparse(shortened(new))}`"
