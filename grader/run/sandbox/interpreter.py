"""The grader's end of a warm interpreter. server.py is the other end."""

import contextlib
import os
import socket
import subprocess
import threading
from pathlib import Path

import msgspec

from grader.run.process import GraderFault
from grader.run.sandbox.messages import LONGEST_MESSAGE, READY, ExitCode, Fork, Release, Setup
from grader.run.spawn import RUNNER_ENVIRONMENT, python_command

#: What Python and its libraries may need in order to start. Student code does not get them.
_START_UP_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONUSERBASE")


class InterpreterGone(GraderFault):
    def __init__(self) -> None:
        super().__init__("The sandbox's interpreter has gone.")


class Interpreter:
    """Starts a warm interpreter and sends it requests. It is safe to share between threads.

    Runners are killed through it, since only their parent knows that an id has not been reused.
    """

    def __init__(self, setup: Setup) -> None:
        self._lock = threading.Lock()
        self._greeting = b""
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                python_command("grader.run.sandbox.server"),
                cwd="/",
                env=_environment(setup.scratch_root),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._control.send(msgspec.json.encode(setup))

    def why_unavailable(self) -> str:
        """Wait for it to warm up. Return why it cannot serve, or an empty text if it can."""
        with self._lock, contextlib.suppress(OSError):
            self._greeting = self._greeting or self._control.recv(LONGEST_MESSAGE)
        if self._greeting == READY:
            return ""
        return self._greeting.decode() or "its interpreter did not start"

    def fork(self, folder: Path, command: list[str], channel: socket.socket) -> int:
        """Fork a runner that talks over `channel`, and return its process id."""
        return self._ask(Fork(str(folder), command), [channel.fileno()])

    def exit_code(self, pid: int) -> int:
        return self._ask(ExitCode(pid), [])

    def release(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            self._control.send(msgspec.json.encode(Release(pid)))

    def close(self) -> None:
        """End the interpreter and all its runners."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        if not self._greeting:
            self.process.kill()
        self.process.wait()

    def _ask(self, request: Fork | ExitCode, descriptors: list[int]) -> int:
        try:
            with self._lock:
                socket.send_fds(self._control, [msgspec.json.encode(request)], descriptors)
                return int(self._control.recv(LONGEST_MESSAGE))
        except (OSError, ValueError) as error:
            raise InterpreterGone from error


def _environment(scratch_root: str) -> dict[str, str]:
    # A folder of our own keeps the font cache, and keeps the instructor's matplotlibrc out.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return {
        **{name: os.environ[name] for name in _START_UP_VARIABLES if name in os.environ},
        **RUNNER_ENVIRONMENT,
        "MALLOC_ARENA_MAX": "1",  # Otherwise each thread reserves 64 MB of the memory limit.
        # Without these, each temporary array gets new pages from the kernel, one fault at a time.
        "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(16 * 2**20),
        "MPLCONFIGDIR": str(cache / "parzen-grader"),
        "PATH": os.defpath,
        "TMPDIR": scratch_root,
    }
