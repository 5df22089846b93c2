"""An error in Octave: how the student should read it, and whether it may not be theirs."""

import re
from functools import cache, cached_property
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.model.holds import Cause, Hold
from grader.model.plans import Plan
from grader.model.protocol import Raised
from grader.run.octave import vocabulary
from grader.run.octave.doubts import lacking, unread
from grader.run.octave.folder import Folder
from grader.run.octave.installation import LIBRARY
from grader.run.octave.layout import Layout
from grader.run.octave.rewriting import SET_ASIDE
from grader.run.octave.sources import Body, Call, Definition, parts

MOST_FRAMES = 8
#: Limits on what is read of a failure. The runner sends less, but student code could send its own.
LONGEST_FAILURE, LONGEST_MESSAGE = 20_000, 2_000
_PATH = re.compile(r"(?:[A-Za-z]:)?[/\\]\S{0,300}\.m\b")
#: Octave's messages quote lines and count columns in the code as we rewrote it. These find them.
_ECHO = re.compile(r"(near line (\d{1,9}) of file (.*)\n(?s:.*?)>>> )(?s:.*)")
_POSITION = re.compile(r"(?<=undefined) near line \d+, column \d+")
#: Errors that MATLAB would raise for the same code, so they are the student's own.
_STUDENTS_OWN = (
    "Octave:bad-index",
    "Octave:index-out-of-bounds",
    "Octave:invalid-index",
    "Octave:nonconformant-args",
    "Octave:undefined-function",
)
_RAISING = {"error", "rethrow", "throw"}


class _Frame(Struct):
    file: str
    line: int
    function: str


class _Failure(Struct):
    """What `grader_failure.m` sends in the place of a traceback."""

    message: str
    identifier: str = ""
    #: The stack, with the outermost frame first.
    frames: list[_Frame] = []
    #: The function that the runner called.
    called: str = ""
    #: The name that has no definition, and whether Octave lists it as one that only MATLAB has.
    undefined: str = ""
    is_matlabs: bool = False
    unparsable: list[str] = []
    #: The file that the code last tried to open, if it is not there, and whether that was for
    #: writing.
    file: str = ""
    writes: bool = False
    disk_is_full: bool = False


class Failures:
    def __init__(self, plan: Plan, layout: Layout, folder: Folder) -> None:
        self._plan, self._layout, self._folder = plan, layout, folder
        self._newer_form = cache(self._find_newer_form)

    def restate(self, raised: Raised) -> Raised:
        """Turn the runner's facts into a traceback, and add a doubt if the fault may be Octave's.

        The traceback has only the student's own frames, under the names of the files that they
        handed in.
        """
        try:
            failure = msgspec.json.decode(raised.traceback[:LONGEST_FAILURE], type=_Failure)
        except (msgspec.DecodeError, RecursionError):
            return replace(raised, traceback=raised.traceback[:LONGEST_MESSAGE], doubt=None)
        shown: list[str] = []
        inner: list[PurePosixPath] = []
        where: tuple[Definition, int] | None = None
        for frame in failure.frames:
            own = self._folder.own(file := frame.file.replace("\\", "/"))
            if own and 0 < frame.line <= len(own.source.lines):
                where, inner = (own, frame.line), []
                within = frame.function.replace(SET_ASIDE, "").rpartition(">")[2] or "@"
                text = own.source.lines[frame.line - 1].strip()
                shown.append(f"{own.source.path}, line {frame.line}, in {within}\n    {text:.200}")
            else:
                inner.append(PurePosixPath(file))
        message = _ECHO.sub(self._as_written, failure.message[:LONGEST_MESSAGE])
        message = _POSITION.sub("", _PATH.sub(self._handed_in, message)).strip()
        return replace(
            raised,
            traceback="\n".join([*shown[-MOST_FRAMES:], message.replace(SET_ASIDE, "")]),
            doubt=None if raised.forbidden else self._doubt(failure, where, inner),
        )

    def _as_written(self, echo: re.Match[str]) -> str:
        """A parse error's quotation, with the line as the student wrote it."""
        own, line = self._folder.own(echo[3].replace("\\", "/")), int(echo[2])
        written = "".join(own.source.lines[line - 1 : line]) if own else ""
        return echo[0] if written in echo[0] else f"{echo[1]}{written:.200}"

    def _handed_in(self, path: re.Match[str]) -> str:
        """A path in the scratch folder, as the student knows that file."""
        file = path[0].replace("\\", "/")
        own = self._folder.own(file)
        return own.source.path if own else file.rpartition("/")[2]

    def _doubt(
        self, failure: _Failure, where: tuple[Definition, int] | None, inner: list[PurePosixPath]
    ) -> Hold | None:
        """A hold if the failure may not be the student's.

        `where` is the last of the student's lines in the stack, and `inner` has the files that this
        line called into.
        """
        if hold := unread(self._layout, failure.undefined):
            return hold
        reached = {failure.called} if where is None else self._names_at(*where)
        for file in failure.unparsable:
            own = self._folder.own(file.replace("\\", "/"))
            if own and any(self._layout.definitions.get(name) == own for name in reached):
                text = "Octave cannot parse this code, which seems to be valid MATLAB."
                return Hold("matlab", text, own.place) if own.is_valid else None
        if found := self._cause(failure, where, inner):
            called = self._layout.definitions.get(failure.called)
            place = f"{where[0].source.path}, line {where[1]}" if where else ""
            return Hold(*found, place or (called.place if called else ""))
        return None

    def _cause(
        self, failure: _Failure, where: tuple[Definition, int] | None, inner: list[PurePosixPath]
    ) -> tuple[Cause, str] | None:
        """The cause and text of a hold for an error at run time. None if it is the student's."""
        identifier = failure.identifier
        ours = [file.stem for file in inner if file.parent.parts[-2:] == LIBRARY.parts[-2:]]
        if failure.disk_is_full:
            return "machine", "The disk is full, so a file could not be written."
        if identifier == "grader:runner":
            return "grader", "The grader's runner failed around this call."
        if identifier == "grader:lacking":
            return "matlab", f"{failure.message:.200}"
        if "pkg" in (file.stem for file in inner):
            return "package", f"It needs a package of Octave's: {failure.message:.200}."
        if identifier == "grader:misuse" or "assert" in (file.stem for file in inner):
            return None
        if failure.undefined and where and (text := self._why_undefined(failure, *where)):
            return "matlab", text
        if failure.file and failure.writes:
            return "sandbox", f"It writes `{failure.file:.200}`, which is not possible here."
        if failure.file:
            return "file", f"It needs `{failure.file:.200}`, which is not there when grading."
        if ours and ours[0] not in vocabulary.EXACT and not ours[0].startswith("__"):
            return "matlab", f"The grader's own version of `{ours[0]}` cannot do this call."
        for file in inner:
            is_toolbox = "packages" in file.parts and identifier not in _STUDENTS_OWN
            if is_toolbox or file.parts[-3:-2] == ("plot",) or file.parent.name == "gui":
                return "matlab", f"Octave's `{file.stem}` cannot do this call here."
        if where and identifier not in _STUDENTS_OWN and (text := self._newer_form(*where)):
            return "matlab", text
        return None

    def _why_undefined(self, failure: _Failure, definition: Definition, line: int) -> str:
        """Why the undefined name may exist in MATLAB. It is empty if the name is a student's slip.

        No list has every toolbox's functions. So a call of an unlisted name is a slip only if it
        is shaped like indexing, or if the name is within a letter of one that we know.
        """
        name = failure.undefined
        if name not in self._names_at(definition, line):
            return ""
        if name in vocabulary.LACKING | vocabulary.PACKAGES:
            return lacking(name)
        body, span = _statement(definition, line)
        calls = [call for call in body.calls if call.name == name and call.node.start_byte in span]
        # The lists have words such as `sigma` and `labels`, which are more often variables.
        if not calls or name in self._variables:
            return ""
        if failure.is_matlabs or name in vocabulary.matlab_functions():
            return lacking(name)
        known = {*self._own_names, *vocabulary.matlab_functions(), *vocabulary.library()}
        if not any(map(_is_function_call, calls)) or _is_nearly_in(name, known):
            return ""
        return f"It calls `{name}`, which is neither in Octave nor handed in. MATLAB may have it."

    @cached_property
    def _variables(self) -> set[str]:
        """The tasks' parameters, and the variables of the code that runs."""
        parameters = (name for task in self._plan.tasks for name in task.parameters)
        return set(parameters).union(*(body.variables for body in self._folder.rewriter.strings))

    @cached_property
    def _own_names(self) -> set[str]:
        """Every name that the lab or any of the student's files gives a meaning."""
        tasks = (name for task in self._plan.tasks for name in task.all_names)
        bodies = (body for each in self._layout.sources for body in (each.top, *each.functions))
        return self._variables.union(tasks, *({body.name, *body.variables} for body in bodies))

    def _names_at(self, definition: Definition, line: int) -> set[str]:
        """The names in the statement at that line. A quoted text may name a function too."""
        body, span = _statement(definition, line)
        return {
            *(name for name, node in body.names if node.start_byte in span),
            *(name for name, start, _ in body.dotted if start in span),
            *(body.literal(node) for node in body.all("string") if node.start_byte in span),
        }

    def _find_newer_form(self, definition: Definition, line: int) -> str:
        """A sentence on a feature in this statement that we support only in part, if it has one."""
        body, span = _statement(definition, line)
        if any(call.name in _RAISING and call.node.start_byte in span for call in body.calls):
            return ""
        for arguments in (node for node in body.all("arguments") if node.start_byte in span):
            name = body.base(body.parent(arguments))
            if name not in self._layout.definitions and name not in vocabulary.REDUCTIONS:
                for word in map(body.option, parts(arguments)[1:]):
                    if word.lower() in vocabulary.NEWER_OPTIONS:
                        return f"Octave's `{name}` may lack MATLAB's option `{word}`."
        for name, start, _ in reversed(body.dotted):
            if start in span and name.partition(".")[0] in vocabulary.PACKAGES:
                return lacking(name)
        handles = _handles(body)
        if any(n.start_byte in span and body.text(n) in handles for n in body.all("identifier")):
            return "It uses a graphics handle in a way that the grader's handles do not allow."
        strings = self._folder.rewriter.strings[body].nodes.values()
        if any(node.start_byte in span for node in strings) or body.name in self._given_strings:
            return "It uses strings in a way that Octave, which has none of its own, cannot follow."
        return ""

    @cached_property
    def _given_strings(self) -> set[str]:
        """The names of the functions that are called with a MATLAB string."""
        return {
            call.name
            for body, strings in self._folder.rewriter.strings.items()
            for call in body.calls
            if any(arg in strings for arg in call.args)
        }


def _statement(definition: Definition, line: int) -> tuple[Body, range]:
    """The function that holds this line, and the span of the statement there."""
    span = definition.source.statement_span(line)
    earlier = [body for body in definition.bodies if body.span[0] < span.stop]
    return (earlier or definition.bodies)[-1], span


def _is_function_call(call: Call) -> bool:
    """False for a word without brackets, and for `a(:)` or `a(end)`, which can only be indexing."""
    is_indexing = any(arg.type in ("spread_operator", "end_keyword") for arg in call.args)
    return call.node.type == "function_call" and not is_indexing


def _is_nearly_in(name: str, known: set[str]) -> bool:
    """Whether it is a known name but for its case, or one letter added, lost, changed or moved."""

    def shortened(word: str) -> set[str]:
        return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}

    ours = shortened(name.lower())
    return any(ours & shortened(word.lower()) for word in known if abs(len(word) - len(name)) < 2)


def _handles(body: Body) -> set[str]:
    """The variables that are assigned a graphics handle."""
    giving = vocabulary.GIVING_HANDLES - body.variables
    assignments = (node for node in body.all("assignment") if body.base(parts(node)[-1]) in giving)
    return {body.base(node.children[0]) for node in assignments}
