"""The runner's main loop: load the submission in the current folder, then serve calls."""

import builtins
import contextlib
import functools
import io
import json
import os
import random
import sys
from types import ModuleType
from typing import Any, NoReturn

import msgspec
import numpy as np

from grader.model import protocol
from grader.model.conversion import from_python, to_python
from grader.model.holds import Hold
from grader.model.protocol import Answer, Ask, Call, Calls, Load, Loaded, Raised, Returned
from grader.model.values import Nothing
from grader.run.python import as_graded, stand_ins
from grader.run.python.discovery import Discovery
from grader.run.python.errors import Failure
from grader.run.python.figures import Recorder
from grader.run.python.forbidden import Watch
from grader.run.python.harmless import Harmless
from grader.run.python.hooks import do_nothing, when_imported
from grader.run.python.loader import Loader
from grader.run.python.magics import NotRunHere
from grader.run.python.trials import Trials
from grader.run.python.unrendered import skip_rendering

decode_request = msgspec.json.Decoder(protocol.Request).decode
# Taken now, since students do write `np.random.seed = 42`.
_SEEDERS = (random.seed, np.random.seed)


def main() -> NoReturn:
    """Serve requests on standard input and output, which student code gets as the null device."""
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    try:
        with open(incoming, "rb") as requests, open(outgoing, "wb") as replies:
            _Runner(requests, replies).serve()
    except MemoryError:
        os._exit(protocol.OUT_OF_MEMORY)
    except Exception:
        os._exit(protocol.OWN_FAULT)
    finally:
        os._exit(0)


@functools.cache
def prepare() -> Recorder:
    """Set this interpreter up for student code. A warm interpreter does so before it forks."""
    recorder = Recorder()
    sys.argv = [""]
    sys.dont_write_bytecode = True
    vars(builtins).update(input=_no_input, breakpoint=do_nothing)
    when_imported("matplotlib", lambda module: vars(module).update(use=do_nothing))
    # Styles come and go between versions, and change nothing that is graded.
    when_imported("matplotlib.style", lambda module: vars(module).update(use=do_nothing))
    when_imported("matplotlib.axes", recorder.attach)
    when_imported("matplotlib.figure", skip_rendering)
    when_imported("matplotlib.pyplot", _never_wait)
    # Where `default_rng()` gets its entropy when given no seed.
    vars(np.random.bit_generator)["randbits"] = random.getrandbits
    # A kit's self-check calls may be left in a submission.
    selfcheck = sys.modules["selfcheck"] = ModuleType("selfcheck")
    vars(selfcheck).update(check=do_nothing)
    return recorder


def encode_reply(reply: protocol.Reply) -> bytes:
    try:
        return msgspec.json.encode(reply) + b"\n"
    except UnicodeEncodeError:  # Student text may hold lone surrogates.
        line = json.dumps(msgspec.to_builtins(reply), ensure_ascii=False) + "\n"
        return line.encode(errors="replace")


class _Printed(io.BytesIO):
    """Keeps the start of what a call prints."""

    def write(self, data: Any) -> int:
        super().write(data[: protocol.MOST_PRINTED - self.tell()])
        return len(data)

    def close(self) -> None:
        """Stay open even if student code closes its output, since the text is read afterwards."""


class _Runner:
    def __init__(self, requests: io.BufferedReader, replies: io.BufferedWriter) -> None:
        self._requests, self._replies = requests, replies
        self._printed = _Printed()
        self._send(protocol.Ready())
        self._request: Load = self._receive()
        self._watch = Watch(self._request.watched)
        self._recorder = prepare()
        # Drivers are loaded first, so that no student file can replace a module that they import.
        self._drivers = {task: each.function for task, each in self._request.drivers.items()}
        self._loader = Loader(self._request, self._send)
        self._discovery = Discovery(self._request, self._loader)
        self._harmless = Harmless(self._loader.root)
        self._trials = Trials(self._loader.namespaces, self._discovery.functions)

    def serve(self) -> None:
        self._begin()
        self._send(self._load())
        self._loader.announce = do_nothing  # A function may import a sibling during its call.
        vars(builtins).update(input=_press_enter)
        while True:
            batch: Calls = self._receive()
            for call in batch.calls:
                self._send(self._call(call, batch.parameters))

    def _load(self) -> Loaded:
        request, root = self._request, self._loader.root
        if request.data_file:
            as_graded.supply_data(root / request.data_file)
        rehearsal = as_graded.Rehearsal(request.grading, root) if request.grading else None
        if rehearsal:
            rehearsal.begin()
        self._discovery.run()
        self._loader.drawing.end()
        remarks = [*self._loader.remarks, *(rehearsal.remarks() if rehearsal else ())]
        return Loaded(self._discovery.states, remarks, self._discovery.rivals)

    def _call(self, call: Call, parameters: dict[str, list[str]]) -> Returned | Raised:
        self._begin()
        reply: Returned | Raised
        trace = protocol.Trace() if call.trial else None
        try:
            folder = self._loader.root / protocol.CASE_FOLDER
            args = [to_python(arg, folder) for arg in call.args]
            keywords = {name: to_python(arg, folder) for name, arg in call.keywords.items()}
            function = self._discovery.functions[call.task]
            if call.task in self._drivers:
                function = functools.partial(self._drivers[call.task], function)
            with contextlib.ExitStack() as stack:
                if call.trial and call.trial.change:
                    stack.enter_context(self._harmless.only())
                if call.trial and trace:
                    stack.enter_context(self._trials.running(call.trial, trace))
                for helper in call.stand_ins:
                    self._stand_in(stack, helper, parameters[helper])
                if call.draws:
                    stack.enter_context(self._recorder.recording())
                returned = function(*args, **keywords)
                reply = self._figure() if call.draws else Returned(from_python(returned))
        except MemoryError:
            return Raised("", out_of_memory=True)
        except BaseException as error:
            reply = Raised("") if call.trial else self._raised(error)
        if isinstance(reply, Returned) and (call.draws or reply.value == Nothing()):
            reply.doubt = self._loader.caught
        if used := self._watch.used.intersection(call.forbids):
            reply = Raised("", forbidden=min(used))
        reply.printed = self._printed.getvalue().decode(errors="replace")
        reply.trace = trace
        return reply

    def _raised(self, error: BaseException) -> Raised:
        failure = Failure(error, self._loader.root)
        because, doubt = self._loader.cause_of(failure)
        return Raised(failure.traceback, doubt=doubt, because=because)

    def _figure(self) -> Returned | Raised:
        try:
            return Returned(self._recorder.drawn())
        except MemoryError:
            raise
        except Exception as error:
            return Raised(
                "", doubt=Hold("grader", f"The grader could not read its figure: {error}.")
            )

    def _stand_in(self, stack: contextlib.ExitStack, helper: str, parameters: list[str]) -> None:
        original = self._discovery.functions.get(helper)
        found = self._discovery.states[helper]
        names = self._request.functions[helper]
        for name in [found.name] if isinstance(found, protocol.Found) else names:
            new = stand_ins.stand_in(name, parameters, original, self._ask)
            stack.enter_context(stand_ins.replaced(self._loader.namespaces, name, original, new))
        stack.enter_context(stand_ins.diverted(original, new))

    def _begin(self) -> None:
        """Give each call the same start, whatever ran before it."""
        self._printed = _Printed()
        stream = io.TextIOWrapper(self._printed, "utf-8", "replace", "\n", write_through=True)
        sys.stdout = sys.stderr = stream
        self._watch.used.clear()
        self._loader.caught = None
        for seed in _SEEDERS:
            seed(0)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def _ask(self, question: Ask) -> Answer:
        self._send(question)
        answer: Answer = self._receive()
        return answer

    def _send(self, reply: protocol.Reply) -> None:
        self._replies.write(encode_reply(reply))
        self._replies.flush()

    def _receive(self) -> Any:
        return decode_request(self._requests.readline())


def _never_wait(pyplot: ModuleType) -> None:
    for name in ("show", "pause", "waitforbuttonpress"):
        setattr(pyplot, name, do_nothing)


def _press_enter(prompt: object = "") -> str:
    """Answer `input()` with Enter, since a function may wait for a key to keep a figure open."""
    return ""


def _no_input(prompt: object = "") -> NoReturn:
    raise NotRunHere("nobody is there to answer input() when grading")
