"""Confined runners, forked from a warm interpreter. docs/security.md has the promises."""

import contextlib
import errno
import socket
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.errors import GraderError
from grader.model.protocol import At, Load, Loaded, Raised, Ready, Reply
from grader.run.octave.installation import find_octave
from grader.run.process import (
    DiskFull,
    Process,
    ProcessStopped,
    require_room,
    write_files,
)
from grader.run.sandbox import scratch
from grader.run.sandbox.confined import ConfinedProcess
from grader.run.sandbox.interpreter import Interpreter, InterpreterGone
from grader.run.sandbox.limits import Limits
from grader.run.sandbox.messages import Setup

TRIAL_SECONDS = 20
#: The least that any submission needs. The first product of matrices maps a large buffer.
_TRIAL = b"""
import numpy
open(numpy.__file__).close()  # Under /mnt/c in WSL, only what is already imported would work.
numpy.save("product", numpy.ones((128, 128)) @ numpy.ones((128, 128)))
def trial(): return 1
"""


class SandboxUnavailable(GraderError):
    def __init__(self, cause: str) -> None:
        from grader.run.sandbox.machine import way_out

        super().__init__(f"Student code cannot be confined on this machine: {cause}.\n{way_out()}")


class Sandbox:
    """Starts confined runners. It is safe to share between threads.

    It begins to warm up at once, so create it before any other slow work. It has up to two
    interpreters: a lean one, and one that holds SciPy and Matplotlib too.
    """

    #: The user that runners become, if they do not stay the grader's own.
    _user: int | None = None

    def __init__(
        self, secrets: Iterable[Path] = (), limits: Limits | None = None, *, lean: bool = False
    ) -> None:
        """Student code can read only libraries, and not `secrets` even if they lie among those.

        `lean` says which interpreter starts now. The other starts when a runner first needs it.
        """
        if sys.platform != "linux":
            raise SandboxUnavailable(f"it runs {sys.platform}")
        self._limits = limits or Limits()
        require_room(Path(tempfile.gettempdir()))
        self._scratch_root = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
        hidden = [str(path.resolve()) for path in secrets]
        octave = str(found) if (found := find_octave()) else None
        self._setup = Setup(str(self._scratch_root), hidden, self._limits, octave, self._user, lean)
        self._interpreters = {lean: Interpreter(self._setup)}
        self._lock, self._is_closed = threading.Lock(), False

    def check(self) -> None:
        """Load a trial submission, since a container may forbid what the kernel offers."""
        try:
            self._try(_TRIAL)
        except SandboxUnavailable:
            require_room(self._scratch_root.parent)
            raise

    def _try(self, code: bytes) -> None:
        for lean in list(self._interpreters):
            self._try_in(lean, code)

    def _try_in(self, lean: bool, code: bytes) -> None:
        request = Load("trial", ["trial.py"], {"trial": ["trial"]}, watched=[])
        decode = msgspec.json.Decoder(Reply).decode
        with contextlib.closing(self.start({"trial.py": code}, [], lean)) as process:
            process.allow(TRIAL_SECONDS)
            process.send(msgspec.json.encode(request) + b"\n")
            try:
                while isinstance(reply := decode(process.receive()), Ready | At):
                    pass
            except ProcessStopped as stop:
                raise SandboxUnavailable(f"a trial run {stop.stopped.reason}") from None
        if isinstance(reply, Raised):
            raise SandboxUnavailable(f"a trial run failed ({reply.traceback.strip()})")
        if isinstance(reply, Loaded) and reply.remarks:
            raise SandboxUnavailable(f"a trial run failed ({reply.remarks[0].text})")

    def start(self, files: Mapping[str, bytes], command: list[str], lean: bool = False) -> Process:
        interpreter = self._warm_interpreter(lean)
        require_room(self._scratch_root.parent)
        folder = self._scratch_with(files)
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                pid = interpreter.fork(folder, command, theirs)
        except InterpreterGone:
            ours.close()
            raise
        return ConfinedProcess(pid, ours, folder, files, self._limits, interpreter)

    def _warm_interpreter(self, lean: bool) -> Interpreter:
        with self._lock:
            if self._is_closed:
                raise InterpreterGone
            if lean not in self._interpreters:
                self._interpreters[lean] = Interpreter(replace(self._setup, lean=lean))
        if cause := self._interpreters[lean].why_unavailable():
            raise SandboxUnavailable(cause)
        return self._interpreters[lean]

    def _scratch_with(self, files: Mapping[str, bytes]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch_root))
        try:
            write_files(files, folder)
        except OSError as error:
            scratch.remove(folder)
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise DiskFull(self._scratch_root.parent) from error
            raise
        return folder

    def close(self) -> None:
        """End the interpreters and all their runners, and remove the scratch folders."""
        with self._lock:
            self._is_closed = True
        for interpreter in self._interpreters.values():
            interpreter.close()
        scratch.remove(self._scratch_root)
