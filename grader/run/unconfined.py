"""Runners as ordinary subprocesses: for code that its owner runs, on any system. No confinement."""

import contextlib
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Mapping

from grader.run.process import GraderFault, Process, ProcessStopped, died, require_room, write_files
from grader.run.spawn import Spawned, spawn_python

#: Limits are measured by the wall clock, the only portable one. They are stretched by this factor,
#: since that clock also counts imports and other programs' time.
WALL_SECONDS_PER_CPU_SECOND = 3
MOST_MEMORY = 768 * 2**20


class UnconfinedLauncher:
    def __init__(self, spare: Spawned | None = None) -> None:
        """`spare` is a process that was started early. It becomes the first Python runner."""
        self._spare = spare
        self._closed = threading.Event()

    def check(self) -> None:
        """There is nothing to check, since a runner needs only the Python that is running."""

    def start(self, files: Mapping[str, bytes], command: list[str], lean: bool = False) -> Process:
        if command:
            spawned = Spawned(command)
        else:
            spawned, self._spare = self._spare or spawn_python(), None
        write_files(files, spawned.folder)
        return UnconfinedProcess(spawned, self._closed)

    def close(self) -> None:
        """Make every thread that waits for a runner give up, and so end that runner."""
        self._closed.set()


class UnconfinedProcess(Process):
    def __init__(self, spawned: Spawned, cancelled: threading.Event) -> None:
        super().__init__()
        self._spawned, self._child, self._cancelled = spawned, spawned.child, cancelled
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._deadline = self._seconds = float(sys.maxsize)
        self._started = time.monotonic()
        # Windows cannot wait on a pipe with a time limit, so threads do the blocking.
        threading.Thread(target=self._write_pipe, daemon=True).start()
        threading.Thread(target=self._read_pipe, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._outgoing.put(line)

    def allow(self, seconds: float) -> None:
        self._seconds = seconds * WALL_SECONDS_PER_CPU_SECOND
        self._deadline = time.monotonic() + self._seconds

    def charge(self, seconds: float) -> None:
        """Do nothing, since the wall clock has counted this time already."""

    def spent(self) -> float:
        return (time.monotonic() - self._started) / WALL_SECONDS_PER_CPU_SECOND

    def require_room(self) -> None:
        require_room(self._spawned.folder.parent)

    def close(self) -> None:
        self._spawned.close()
        self._outgoing.put(b"")
        with contextlib.suppress(queue.Empty):
            while self._incoming.get(timeout=0.1):
                pass

    def _read(self) -> bytes:
        waited = False
        while time.monotonic() < self._deadline:
            if self._cancelled.is_set():
                raise GraderFault("Grading was stopped.")
            if waited and self._resident() > MOST_MEMORY:
                raise ProcessStopped("memory", "ran out of memory")
            waited = True
            with contextlib.suppress(queue.Empty, subprocess.TimeoutExpired):
                if chunk := self._incoming.get(timeout=0.1):
                    return chunk
                self._incoming.put(b"")
                raise died(self._child.wait(timeout=0.1))
        raise ProcessStopped("timeout", f"did not finish in {self._seconds:g} s")

    def _resident(self) -> int:
        try:
            import psutil
        except ImportError:  # The time limit still ends a list that grows for ever.
            return 0
        # In a virtual environment on Windows, Python is a child of the process that we started.
        with contextlib.suppress(psutil.Error):
            runner = psutil.Process(self._child.pid)
            family = [runner, *runner.children()] if os.name == "nt" else [runner]
            return sum(int(process.memory_info().rss) for process in family)
        return 0

    def _write_pipe(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError), self._child.stdin as pipe:
            for line in iter(self._outgoing.get, b""):
                pipe.write(line)
                pipe.flush()

    def _read_pipe(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 2**16):
                self._incoming.put(chunk)
        self._incoming.put(b"")
