"""A confined process. Its limits are enforced from outside, so its code cannot evade them."""

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.run.process import GraderFault, PastALimit, Process, ProcessStopped, died, require_room
from grader.run.sandbox import scratch
from grader.run.sandbox.interpreter import Interpreter, InterpreterGone
from grader.run.sandbox.limits import MB, Limits

TICK_SECONDS = 0.02
#: However busy the machine, a call ends after this many times its CPU limit.
WALL_BACKSTOP = 60
#: A call that runs out of time while it has grown this much was running out of memory.
RUNAWAY_GROWTH = 64 * MB
#: The states that are not idle: running or waiting for a core, waiting for the disk, and suspended
#: from outside.
_NOT_IDLE = frozenset("RDT")


class _Status(NamedTuple):
    state: str
    threads: int
    resident: int


class ConfinedProcess(Process):
    def __init__(
        self,
        pid: int,
        channel: socket.socket,
        folder: Path,
        files: Mapping[str, bytes],
        limits: Limits,
        parent: Interpreter,
    ) -> None:
        super().__init__()
        self._pid, self._channel, self._folder = pid, channel, folder
        self._limits, self._parent = limits, parent
        self._most_bytes = limits.disk + sum(map(len, files.values()))
        self._most_entries = limits.files + sum(name.count("/") + 1 for name in files)
        self._unsent = memoryview(b"")
        self._hung_up = False
        #: The seconds that it has spent asleep or waiting for a stand-in's answers.
        self._beside_cpu = 0.0
        self._next_look = time.monotonic() + TICK_SECONDS
        channel.setblocking(False)

    def send(self, line: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + line)
        self._flush()

    def allow(self, seconds: float) -> None:
        self._allowed = seconds
        self._cpu_deadline = self._cpu_seconds() + seconds
        self._waited = self._watched = 0.0
        self._first_resident: int | None = None

    def charge(self, seconds: float) -> None:
        self._cpu_deadline -= seconds
        self._beside_cpu += seconds
        self._check_cpu()

    def spent(self) -> float:
        return self._cpu_seconds() + self._beside_cpu

    def require_room(self) -> None:
        require_room(self._folder.parent.parent)

    def close(self) -> None:
        self._parent.release(self._pid)
        self._channel.close()
        scratch.remove(self._folder)

    def _read(self) -> bytes:
        while True:
            if time.monotonic() >= self._next_look:
                self._look()
                self._next_look = time.monotonic() + TICK_SECONDS
            events = select.poll()
            if not self._hung_up:
                events.register(
                    self._channel, select.POLLIN | (select.POLLOUT * bool(self._unsent))
                )
            if not events.poll(max(self._next_look - time.monotonic(), 0) * 1000):
                continue
            self._flush()
            with contextlib.suppress(BlockingIOError, ConnectionError):
                if chunk := self._channel.recv(2**16):
                    return chunk
                self._hung_up = True

    def _flush(self) -> None:
        if self._unsent:
            with contextlib.suppress(BlockingIOError, ConnectionError):
                self._unsent = self._unsent[self._channel.send(self._unsent) :]

    def _look(self) -> None:
        """Check the process once, and raise if it has ended or has passed a limit."""
        status = self._status()
        # A process also shows as a zombie when its first thread has ended and others still run.
        if status.state == "Z" and status.threads <= 1 and self._hung_up:
            exit_code = self._parent.exit_code(self._pid)
            if exit_code == -signal.SIGKILL:  # Student code can send no signal.
                raise GraderFault(
                    "The runner was killed from outside. Is the machine out of memory?"
                )
            raise died(exit_code)
        if self._limits.resident and status.resident > self._limits.resident:
            raise ProcessStopped("memory", "ran out of memory")
        if status.threads > self._limits.threads:
            raise PastALimit(f"started more than {self._limits.threads} threads")
        if self._written() > self._limits.disk or scratch.exceeds(
            self._folder, self._most_bytes, self._most_entries
        ):
            raise PastALimit(
                f"wrote more than {self._limits.disk // MB} MB or {self._limits.files} files",
            )
        self._first_resident = self._first_resident or status.resident
        self._check_cpu(grown=status.resident - self._first_resident)
        # Time is counted in checks, so that a busy or suspended grader costs the student nothing.
        self._watched += TICK_SECONDS
        if self._is_idle(status):
            self._waited += TICK_SECONDS
            self._beside_cpu += TICK_SECONDS
        if self._waited > self._allowed:
            raise ProcessStopped("timeout", f"slept or waited for more than {self._allowed:g} s")
        if self._watched > self._allowed * WALL_BACKSTOP:
            raise GraderFault("The machine is too busy: a runner got almost no CPU time.")

    def _check_cpu(self, grown: int = 0) -> None:
        if self._cpu_seconds() > self._cpu_deadline:
            if grown > RUNAWAY_GROWTH:
                raise ProcessStopped("memory", "kept taking more memory")
            raise ProcessStopped("timeout", f"used more than {self._allowed:g} s of CPU time")

    def _is_idle(self, status: _Status) -> bool:
        """Whether all its threads sleep. Waiting for a core or the disk is not the code's fault."""
        if status.threads == 1:
            return status.state not in _NOT_IDLE
        states = []
        for thread in os.listdir(f"/proc/{self._pid}/task"):
            with contextlib.suppress(OSError):
                states.append(_stat_fields(f"{self._pid}/task/{thread}")[0])
        return _NOT_IDLE.isdisjoint(states)

    def _cpu_seconds(self) -> float:
        try:
            return time.clock_gettime((~self._pid << 3) | 2)  # As clock_getcpuclockid(3) makes it.
        except OSError as error:
            raise InterpreterGone from error

    def _status(self) -> _Status:
        try:
            fields = _stat_fields(str(self._pid))
        except OSError as error:
            raise InterpreterGone from error
        resident = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        return _Status(fields[0], int(fields[17]), resident)

    def _written(self) -> int:
        """The bytes written so far, even to deleted files, or 0 if the kernel keeps no count."""
        with contextlib.suppress(OSError):
            words = _read_proc(f"{self._pid}/io").decode().split()
            counts = dict(zip(words[::2], map(int, words[1::2]), strict=True))
            # The first misses file systems in memory, and the second the rest of each page.
            return max(counts["write_bytes:"], counts["wchar:"] - self.received)
        return 0


def _stat_fields(task: str) -> list[str]:
    """The fields of proc_pid_stat(5) after the command's name."""
    return _read_proc(f"{task}/stat").rpartition(b")")[2].decode().split()


def _read_proc(name: str) -> bytes:
    with open(f"/proc/{name}", "rb", buffering=0) as file:
        return file.read(1024)
