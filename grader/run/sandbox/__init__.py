"""Confined runners, forked from a warm interpreter. docs/security.md has the promises."""

import contextlib
import errno
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from grader.errors import GraderError
from grader.model.protocol import At, Load, Loaded, Raised, Ready, Reply
from grader.run.octave.installation import find_octave
from grader.run.process import (
    DiskFull,
    GraderFault,
    Process,
    ProcessStopped,
    require_room,
    write_files,
)
from grader.run.sandbox import scratch
from grader.run.sandbox.confined import ConfinedProcess
from grader.run.sandbox.limits import Limits
from grader.run.sandbox.messages import LONGEST_MESSAGE, ExitCode, Fork, Release, Setup
from grader.run.spawn import RUNNER_ENVIRONMENT, python_command

TRIAL_SECONDS = 20
#: The least that any submission needs. The first product of matrices maps a large buffer.
_TRIAL = b"""
import numpy
open(numpy.__file__).close()  # Under /mnt/c in WSL, only what is already imported would work.
numpy.save("product", numpy.ones((128, 128)) @ numpy.ones((128, 128)))
def trial(): return 1
"""
#: What Python and its libraries may need in order to start. Student code does not get them.
_START_UP_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONUSERBASE")


class SandboxUnavailable(GraderError):
    def __init__(self, cause: str) -> None:
        from grader.run.sandbox.machine import way_out

        super().__init__(f"Student code cannot be confined on this machine: {cause}.\n{way_out()}")


class Sandbox:
    """Starts warming up at once, so create it before any other slow work. Safe across threads."""

    #: The user that runners become, if they do not stay the grader's own.
    _user: int | None = None

    def __init__(self, secrets: Iterable[Path] = (), limits: Limits | None = None) -> None:
        """Student code can read only libraries, and not `secrets` even if they lie among those."""
        if sys.platform != "linux":
            raise SandboxUnavailable(f"it runs {sys.platform}")
        self._limits = limits or Limits()
        require_room(Path(tempfile.gettempdir()))
        self._scratch_root = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
        self._lock = threading.Lock()
        self._greeting = b""
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._server = subprocess.Popen(
                python_command("grader.run.sandbox.server"),
                cwd="/",
                env=_server_environment(self._scratch_root),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        hidden = [str(path.resolve()) for path in secrets]
        octave = str(found) if (found := find_octave()) else None
        setup = Setup(str(self._scratch_root), hidden, self._limits, octave, self._user)
        self._control.send(msgspec.json.encode(setup))

    def check(self) -> None:
        """Load a submission for real: a container may forbid what the kernel offers."""
        try:
            self._try(_TRIAL)
        except SandboxUnavailable:
            require_room(self._scratch_root.parent)
            raise

    def _try(self, code: bytes) -> None:
        request = Load("trial", ["trial.py"], {"trial": ["trial"]}, watched=[])
        decode = msgspec.json.Decoder(Reply).decode
        with contextlib.closing(self.start({"trial.py": code}, [])) as process:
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

    def _wait_until_warm(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._greeting = self._greeting or self._control.recv(LONGEST_MESSAGE)
        if self._greeting != b"ready":
            raise SandboxUnavailable(self._greeting.decode() or "its interpreter did not start")

    def start(self, files: Mapping[str, bytes], command: list[str]) -> Process:
        self._wait_until_warm()
        require_room(self._scratch_root.parent)
        folder = self._scratch_with(files)
        ours, theirs = socket.socketpair()
        try:
            with self._lock, theirs:
                request = msgspec.json.encode(Fork(str(folder), command))
                socket.send_fds(self._control, [request], [theirs.fileno()])
                pid = int(self._control.recv(LONGEST_MESSAGE))
            return ConfinedProcess(pid, ours, folder, files, self._limits, self)
        except (OSError, ValueError) as error:
            ours.close()
            raise GraderFault("The sandbox's interpreter has gone.") from error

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
        """Ends every runner too."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        if not self._greeting:
            self._server.kill()
        self._server.wait()
        scratch.remove(self._scratch_root)

    def exit_code(self, pid: int) -> int:
        try:
            with self._lock:
                self._control.send(msgspec.json.encode(ExitCode(pid)))
                return int(self._control.recv(LONGEST_MESSAGE))
        except (OSError, ValueError) as error:
            raise GraderFault("The sandbox's interpreter has gone.") from error

    def release(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            self._control.send(msgspec.json.encode(Release(pid)))


def _server_environment(scratch_root: Path) -> dict[str, str]:
    # A folder of our own keeps the font cache, and keeps the instructor's matplotlibrc out.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return {
        **{name: os.environ[name] for name in _START_UP_VARIABLES if name in os.environ},
        **RUNNER_ENVIRONMENT,
        "MALLOC_ARENA_MAX": "1",  # Or each thread would reserve 64 MB of the memory limit.
        "MPLCONFIGDIR": str(cache / "parzen-grader"),
        "PATH": os.defpath,
        "TMPDIR": str(scratch_root),
    }
