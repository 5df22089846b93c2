"""A MATLAB submission as a program to run: its files, its command, and its requests in Octave."""

from collections.abc import Mapping

from grader.model.observations import Retry, TaskRun
from grader.model.plans import Plan, PlannedTask
from grader.model.protocol import (
    CASE_FOLDER,
    Answer,
    Call,
    Calls,
    Loaded,
    Raised,
    Request,
    Returned,
)
from grader.model.types import OrNone, TupleOf
from grader.model.values import Array, Fields, File, Items, Text, Value, Whole, inner_values
from grader.run.octave.doubts import loaded
from grader.run.octave.edits import quoted
from grader.run.octave.failures import Failures
from grader.run.octave.folder import Folder
from grader.run.octave.installation import find_octave, octave_command
from grader.run.octave.layout import Layout
from grader.run.octave.rewriting import SET_ASIDE

_STAND_IN = """function varargout = {name}(varargin)
own = @(varargin) {own}(varargin{{:}});  % A plain handle would parse it, and it may not parse.
varargout = __stand_in__('{name}', own, varargin, {arguments}, nargout, {columns});
end
"""


class OctaveProgram:
    def __init__(self, plan: Plan, layout: Layout, retry: Retry | None = None) -> None:
        self.plan, self._layout = plan, layout
        self._tasks = {task.id: task for task in plan.tasks}
        self.loaded: Loaded | None = loaded(plan, layout)
        helpers = {name for names in retry.helpers.values() for name in names} if retry else set()
        stand_ins = {
            self._name(helper): _STAND_IN.format(
                name=self._name(helper),
                own=SET_ASIDE + self._name(helper),
                arguments=len(self._tasks[helper].parameters),
                columns=int(bool(retry and _gave_columns(retry.first.runs[helper]))),
            )
            for helper in helpers
        }
        folder = Folder(plan, layout, stand_ins)
        self.files: Mapping[str, bytes] = folder.files
        self._failures = Failures(plan, layout, folder)

    def command(self) -> list[str]:
        return octave_command(find_octave())

    def for_retry(self, retry: Retry) -> "OctaveProgram":
        return OctaveProgram(self.plan, self._layout, retry)

    def encode(self, request: Request) -> bytes:
        """A request as `grader_receive.m` reads it: a length, an expression, and any raw bytes."""
        raw = bytearray()
        if isinstance(request, Calls):
            text = f"{{{','.join(self._call(call, raw) for call in request.calls)}}}"
        else:
            assert isinstance(request, Answer)  # There is nothing to load.
            if (value := request.value) is None:
                text = quoted(request.refusal)
            else:
                text = _literal(value if request.is_several else Items([value]), raw)
        return b"%010d%s%s" % (len(text.encode()), text.encode(), raw)

    def restate(self, raised: Raised) -> Raised:
        return self._failures.restate(raised)

    def _name(self, task: str) -> str:
        """The name under which the student wrote this task's function."""
        return self._layout.names.get(task, task)

    def _call(self, call: Call, raw: bytearray) -> str:
        name = self._name(call.task)
        outputs = _outputs(self._tasks[call.task].as_named(name))
        args = _literal(Items(call.args), raw)
        files = [arg for arg in call.args if isinstance(arg, File)]
        written = ",".join(f"{{{quoted(case_path(f))},{_bytes(f.content, raw)}}}" for f in files)
        stand_ins = ",".join(quoted(self._name(helper)) for helper in call.stand_ins)
        return f"{{'{name}',{args},{outputs},{{{written}}},{{{stand_ins}}}}}"


def _outputs(task: PlannedTask) -> int:
    """How many outputs to ask for.

    A negative count asks for that many if the function has them, and otherwise for one cell array.
    """
    match task.result:
        case OrNone(TupleOf(items)):
            return -len(items)
    return 0 if task.draws else len(task.outputs)


def _gave_columns(run: TaskRun) -> bool:
    """Whether the student's function returned column vectors, so that its stand-in should too."""
    values = [outcome.value for outcome in run.outcomes if isinstance(outcome, Returned)]
    arrays = [part for value in values for part in inner_values(value) or [value]]
    return any(isinstance(a, Array) and a.size > 1 and a.shape == (a.size, 1) for a in arrays)


def _literal(value: Value, raw: bytearray) -> str:
    """An exact Octave expression for plain data. Vectors are rows."""
    match value:
        case Items(items):
            return f"{{{','.join(_literal(item, raw) for item in items)}}}"
        case Fields(fields, is_map):
            keys = _literal(Items([Text(key) for key in fields]), raw)
            values = _literal(Items(list(fields.values())), raw)
            if not fields:
                return "containers.Map()" if is_map else "struct()"
            if is_map:
                return f"containers.Map({keys},{values},'UniformValues',false)"
            return f"cell2struct({values},{keys},2)"
        case Text(text):
            return f"char({_bytes(text.encode(), raw)})" if text else "''"
        case File():
            return quoted(case_path(value))
        case Whole(digits):
            return digits
        case Array():
            return _array(value, raw)
    return "[]"


def _array(value: Array, raw: bytearray) -> str:
    in_order = value.numbers.ravel(order="F")
    shape = ",".join(map(str, value.shape))
    if value.dtype == "uint8":
        text = _bytes(in_order.tobytes(), raw)
    else:
        text = repr(in_order.tolist()).replace(" ", "").lower()
    return f"reshape({text},{shape})" if len(value.shape) > 1 else text


def _bytes(content: bytes, raw: bytearray) -> str:
    """Append bytes to `raw`, and return the expression that reads them.

    Pictures and files would be slow to parse as literals.
    """
    raw += content
    return f"fread(stdin,[1,{len(content)}],'*uint8')"


def case_path(file: File) -> str:
    return f"{CASE_FOLDER}/{file.name}"
