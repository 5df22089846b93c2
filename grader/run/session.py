"""A conversation with runners: load a submission, make calls, and start over after a crash."""

import time
from collections import deque
from collections.abc import Sequence

import msgspec

from grader.model.holds import Hold
from grader.model.languages import LANGUAGES
from grader.model.notebooks import PYTHON
from grader.model.observations import Loading, Outcome, Retry, Stopped
from grader.model.protocol import (
    LIVE_NOTEBOOK,
    Answer,
    Ask,
    At,
    Call,
    Calls,
    Load,
    Loaded,
    Raised,
    Ready,
    Remark,
    Reply,
    Request,
    Returned,
)
from grader.model.shared import CHECKS_FILE
from grader.model.values import Value, inner_values
from grader.run.budget import Budget, Shares
from grader.run.libraries import is_lean
from grader.run.process import GraderFault, Launcher, Process, ProcessStopped
from grader.run.program import Program

START_SECONDS = 20
#: The limits for loading all top-level code, and for loading only what the tasks need.
LOAD_SECONDS, NEEDED_SECONDS = 5, 15
#: The limit for one statement that the tasks may or may not need.
EXPERIMENT_SECONDS = 2
#: A task whose helper hung most likely hangs too, so it gets only this share of its limit. Its
#: second try, with a stand-in, gets the whole limit.
SHARE_AFTER_A_HUNG_HELPER = 0.1
#: The limit for a changed function, which may hang where no step is counted, as inside a library.
TRIAL_SECONDS = 0.5
#: No runner nests values this deep, and the judge walks them by recursion.
DEEPEST_VALUE = 8

_decode_reply = msgspec.json.Decoder(Reply).decode
_PAST_A_STAND_INS_LIMIT = Hold(
    "grader", "It gives a failed helper more numbers than its stand-in takes."
)
_LOADING = "(loading)"
_LONGEST_PLACE = 600
_GARBLED = "wrote to the grader's own channel"


class Session:
    """Runs calls on one submission, and starts a new runner whenever the last one has stopped.

    A new runner knows nothing of the calls that were made before it.
    """

    def __init__(
        self,
        launcher: Launcher,
        program: Program,
        budget: Budget | None = None,
        retry: Retry | None = None,
    ) -> None:
        self._launcher, self._program = launcher, program
        self.draw_on(budget or Budget(program.plan.budget_seconds))
        self._oracle = retry.oracle if retry else None
        self._tasks = {task.id: task for task in program.plan.tasks}
        self._process: Process | None = None
        #: The seconds and bytes of this process that have been drawn from the budget.
        self._drawn = 0.0, 0
        self._hung: set[str] = set()
        # Skip the experiments if the data is here, since they would then run at full length, and in
        # a live notebook, which has run them already.
        has_experiments = bool(self._data_file) or LIVE_NOTEBOOK in program.files
        self.loading = retry.first.loading if retry else Loading(only_needed=has_experiments)
        #: What the grader has to say about loading.
        self.remarks: list[Remark] = []

    def draw_on(self, budget: Budget) -> None:
        """Charge all later work to this budget, with each task's share starting from zero."""
        self._budget, self._shares = budget, Shares(budget)

    def load(self) -> Loaded | Stopped:
        """Load the submission in a new runner, leaving more out each time that it is stopped."""
        self.close()
        while not (failure := self.loading.failure or self._shares.refusal(_LOADING)):
            process, place = self._start(), ""
            if self._program.loaded:
                return self._program.loaded
            try:
                limit = NEEDED_SECONDS if self.loading.only_needed else LOAD_SECONDS
                process.allow(self._budget.allowance(limit))
                self._send(self._load_request())
                while isinstance(reply := _receive(process), At):
                    place = reply.place
                    if self.loading.only_needed:
                        self._allow_statement(process, reply)
                if not isinstance(reply, Loaded):
                    raise ProcessStopped("error", _GARBLED)
                self._draw(_LOADING)
                process.require_room()
                return reply
            except ProcessStopped as stop:
                self._draw(_LOADING)
                self.close()
                self._learn_from(stop.stopped, place)
        return failure

    def call(self, calls: Sequence[Call]) -> dict[str, list[Outcome]]:
        """Make the calls, and return each task's outcomes in order.

        A call that stops the runner is its task's last. The other tasks go on in a new runner.
        """
        outcomes: dict[str, list[Outcome]] = {call.task: [] for call in calls}
        waiting = deque(calls)
        while waiting:
            if self._process is None and isinstance(failure := self.load(), Stopped):
                for task in dict.fromkeys(call.task for call in waiting):
                    outcomes[task].append(failure)
                break
            self._send(self._calls_request(list(waiting)))
            while waiting and self._process:
                call = waiting.popleft()
                outcome = self._shares.refusal(call.task) or self._outcome(self._process, call)
                outcomes[call.task].append(outcome)
                if isinstance(outcome, Stopped):
                    self.close()
                    if outcome.cause == "timeout":
                        self._hung.add(call.task)
                    waiting = deque(other for other in waiting if other.task != call.task)
        return outcomes

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _start(self) -> Process:
        files, command = self._program.files, self._program.command()
        drivers = "".join({task.driver.source for task in self._tasks.values() if task.driver})
        lean = bool(command) or is_lean({**files, CHECKS_FILE: drivers.encode()})
        self._process = process = self._launcher.start(files, command, lean)
        runner = LANGUAGES[self._program.plan.language].interpreter
        self._drawn = 0.0, 0
        process.allow(START_SECONDS)
        try:
            reply = _receive(process)
        except ProcessStopped as stop:
            raise GraderFault(f"{runner} did not start: it {stop.stopped.reason}.") from None
        if not isinstance(reply, Ready):
            raise GraderFault(f"{runner} did not start: {getattr(reply, 'traceback', reply)}")
        return process

    def _send(self, request: Request) -> None:
        assert self._process
        self._process.send(self._program.encode(request))

    def _draw(self, task: str) -> None:
        """Charge this task for the time and bytes that the runner used since the last draw."""
        assert self._process
        (seconds, received), self._drawn = (
            self._drawn,
            (self._process.spent(), self._process.received),
        )
        self._shares.draw(task, self._drawn[0] - seconds, self._drawn[1] - received)

    def _allow_statement(self, process: Process, at: At) -> None:
        self._draw(_LOADING)
        if self._shares.refusal(_LOADING):
            raise ProcessStopped("timeout", "took too long")
        limit = EXPERIMENT_SECONDS if at.may_be_experiment else NEEDED_SECONDS
        process.allow(self._budget.allowance(limit))

    def _learn_from(self, stop: Stopped, place: str) -> None:
        """Decide what the next attempt at loading leaves out, now that this one was stopped.

        The experiments go first, and then each statement that still gets stuck. If there is nothing
        more to leave out, loading has failed.
        """
        loading = self.loading
        if not loading.only_needed:
            loading.only_needed = True
            text = (
                f"Loading {stop.reason}, so only your definitions and what they need were loaded."
            )
            self.remarks.append(Remark(text, place))
        elif place and place not in loading.stuck:
            loading.stuck.append(place)
        else:
            file = next((name for name in self._program.files if name.endswith(PYTHON)), "")
            doubt = Hold("loading", f"Loading it {stop.reason}.", place[:_LONGEST_PLACE] or file)
            loading.failure = Stopped(stop.cause, "could not be loaded", doubt)

    def _outcome(self, process: Process, call: Call) -> Outcome:
        task = self._tasks[call.task]
        doomed = self._hung.intersection(task.builds_on).difference(call.stand_ins)
        limit = task.cpu_seconds * (SHARE_AFTER_A_HUNG_HELPER if doomed else 1)
        if call.trial and call.trial.most_steps:
            limit = min(task.cpu_seconds, TRIAL_SECONDS)
        process.allow(allowed := self._budget.allowance(limit))
        try:
            outcome: Outcome = self._reply_to(process, call)
        except ProcessStopped as stop:
            is_cut_short = allowed < limit and stop.stopped.cause == "timeout"
            outcome = self._budget.out_of_time() if is_cut_short else stop.stopped
        self._draw(call.task)
        if not isinstance(outcome, Returned):
            process.require_room()
        return outcome

    def _reply_to(self, process: Process, call: Call) -> Returned | Raised:
        """Wait for a call's reply, and answer the questions of its stand-ins meanwhile."""
        doubt = None
        while isinstance(reply := _receive(process), Ask):
            started = time.thread_time()
            if self._oracle and any(reply.name in self._tasks[t].all_names for t in call.stand_ins):
                self._send(answer := self._oracle(reply))
                doubt = _PAST_A_STAND_INS_LIMIT if answer.is_past_limit else doubt
            else:
                self._send(Answer(refusal="it has no stand-in in this call"))
            process.charge(time.thread_time() - started)
        if isinstance(reply, Raised) and reply.out_of_memory:
            raise ProcessStopped("memory", "ran out of memory")
        if not isinstance(reply, Returned | Raised):
            raise ProcessStopped("error", _GARBLED)
        reply = self._program.restate(reply) if isinstance(reply, Raised) else reply
        reply.doubt = reply.doubt or doubt
        return reply

    def _load_request(self) -> Load:
        return Load(
            lab=self._program.plan.lab,
            files=sorted(self._program.files),
            functions={task.id: task.all_names for task in self._program.plan.tasks},
            watched=sorted(
                {name for task in self._tasks.values() for name in task.forbids if "." in name}
            ),
            only_needed=self.loading.only_needed,
            stuck=self.loading.stuck,
            data_file=self._data_file,
            grading=self._program.plan.grading,
            drivers={task.id: task.driver for task in self._tasks.values() if task.driver},
        )

    @property
    def _data_file(self) -> str:
        data = self._program.plan.data_file
        return data.name if data and data.name in self._program.files else ""

    def _calls_request(self, calls: list[Call]) -> Calls:
        helpers = {helper for call in calls for helper in call.stand_ins}
        return Calls(calls, {helper: list(self._tasks[helper].parameters) for helper in helpers})


def _receive(process: Process) -> Reply:
    try:
        reply: Reply = _decode_reply(process.receive().decode(errors="replace"))
    except (msgspec.DecodeError, RecursionError):
        raise ProcessStopped("error", _GARBLED) from None
    values = [reply.value] if isinstance(reply, Returned) else []
    if isinstance(reply, Ask):
        values = [*reply.args, *reply.keywords.values(), *reply.defaults.values()]
    if _nest_deeper(values, DEEPEST_VALUE):
        raise ProcessStopped("error", _GARBLED)
    return reply


def _nest_deeper(values: list[Value], depth: int) -> bool:
    return depth < 0 or any(
        _nest_deeper(inner, depth - 1) for inner in map(inner_values, values) if inner
    )
