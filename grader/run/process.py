"""A running runner, as a session sees it. The sandbox and plain subprocesses each provide one."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from grader.errors import GraderError
from grader.model.holds import Hold
from grader.model.observations import Ending, Stopped
from grader.model.protocol import OUT_OF_MEMORY, OWN_FAULT
from grader.run.budget import MOST_RECEIVED

LONGEST_LINE = 4 * 2**20
#: With less free disk space than this, a runner may have failed to write a case's file.
_LEAST_ROOM = 2**20


class GraderFault(GraderError):
    """The grader failed, not the student. The submission gets no grade."""


class ProcessStopped(Exception):
    def __init__(self, cause: Ending, reason: str, doubt: Hold | None = None) -> None:
        self.stopped = Stopped(cause, reason, doubt)


class PastALimit(ProcessStopped):
    """The process passed a limit that protects this machine.

    Correct work might do the same at home, so the task is held.
    """

    def __init__(self, reason: str) -> None:
        doubt = Hold("sandbox", f"It {reason}. Grading does not allow that.")
        super().__init__("error", reason, doubt)


class DiskFull(GraderFault):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The disk that holds {folder} is full. Make room, or set TMPDIR.")


class Process(ABC):
    def __init__(self) -> None:
        self._unread = bytearray()
        #: The bytes that it has sent so far.
        self.received = 0

    def receive(self) -> bytes:
        """Return the next line, or raise ProcessStopped if the process breaks a limit or dies."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            chunk = self._read()
            self._unread += chunk
            self.received += len(chunk)
            if searched > LONGEST_LINE or self.received > MOST_RECEIVED:
                raise ProcessStopped("error", "sent back more data than the limit allows")
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    @abstractmethod
    def send(self, line: bytes) -> None:
        """Send a line without blocking, since the runner may have stopped reading."""

    @abstractmethod
    def allow(self, seconds: float) -> None:
        """Start a new time limit."""

    @abstractmethod
    def charge(self, seconds: float) -> None:
        """Take time that the grader spent on the student's behalf out of the limit."""

    @abstractmethod
    def spent(self) -> float:
        """The time that has counted against its limits so far."""

    @abstractmethod
    def require_room(self) -> None:
        """Raise DiskFull if the disk is so full that this may be why something failed."""

    @abstractmethod
    def close(self) -> None:
        """Kill the process and remove its scratch folder."""

    @abstractmethod
    def _read(self) -> bytes: ...


class Launcher(Protocol):
    def check(self) -> None:
        """Raise a GraderError now if no runner could start."""

    def start(self, files: Mapping[str, bytes], command: list[str], lean: bool = False) -> Process:
        """Start a runner in a new scratch folder that holds these files.

        `command` comes from `Program.command`. `lean` says that it will need no library but NumPy.
        """


def require_room(temporary_folder: Path) -> None:
    if shutil.disk_usage(temporary_folder).free < _LEAST_ROOM:
        raise DiskFull(temporary_folder)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        if "/" in name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def died(exit_code: int) -> ProcessStopped:
    if exit_code == OUT_OF_MEMORY:
        return ProcessStopped("memory", "ran out of memory")
    if exit_code == OWN_FAULT:
        return ProcessStopped("error", "upset the grader's own code", Hold.in_general("grader"))
    return ProcessStopped("error", "ended or crashed the interpreter")
