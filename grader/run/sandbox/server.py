"""The warm interpreter. It forks a confined runner on request, and itself sees no submission."""

import gc
import os
import resource
import signal
import socket
import tempfile
import traceback
from pathlib import Path
from typing import NoReturn

import msgspec

from grader.run.sandbox import kernel, scratch
from grader.run.sandbox.huge_pages import use_huge_pages
from grader.run.sandbox.messages import LONGEST_MESSAGE, READY, ExitCode, Fork, Release, Setup
from grader.run.spawn import RUNNER_ENVIRONMENT

#: The grader's watch ends a process long before this. It counts only if the grader is suspended.
CPU_BACKSTOP_SECONDS = 1_800
#: A runner closes the descriptors below this. The server has only a handful open, and without
#: close_range(2) each number costs a system call.
_MOST_DESCRIPTORS = 256
#: Huge pages take a while to set up, which pays only if many more forks follow.
_FORKS_OF_A_CLASS = 10
_OCTAVE_ENVIRONMENT = {"LC_ALL": "C.UTF-8", "MALLOC_ARENA_MAX": "1"}


def main() -> None:
    gc.disable()
    control = socket.socket(fileno=os.dup(0))
    setup = msgspec.json.decode(control.recv(LONGEST_MESSAGE), type=Setup)
    try:
        try:
            server = _Server(setup)
        except Exception as error:
            control.send(f"{error} ({type(error).__name__})".encode())
            # Wait for the grader to close, since the other interpreter may use the scratch root.
            control.recv(LONGEST_MESSAGE)
        else:
            control.send(READY)
            server.serve(control)
    except ConnectionError:
        pass  # The grader has gone.
    finally:
        scratch.remove(Path(setup.scratch_root))
        os._exit(0)


def _exit_code(pid: int) -> int:
    ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert ended
    return ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status


def _mapped_bytes() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as sizes:
        return int(sizes.read(256).split()[0]) * resource.getpagesize()


class _Server:
    def __init__(self, setup: Setup) -> None:
        # Imported here, where a missing libseccomp can be reported as the cause.
        from grader.run.sandbox.filesystem import Filesystem, has_landlock
        from grader.run.sandbox.syscalls import SyscallFilter

        self._limits, self._user = setup.limits, setup.user
        octave = Path(setup.octave) if setup.octave else None
        self._syscalls, self._octave_syscalls = SyscallFilter(), SyscallFilter(may_execute=True)
        self._filesystem = (
            Filesystem(map(Path, setup.secrets), Path(setup.scratch_root), octave)
            if setup.user is None or has_landlock()
            else None
        )
        from grader.run.python import runner, warm_up

        self._run_python = runner.main
        warm_up.warm_up(setup.lean)
        gc.freeze()
        os.environ.clear()
        os.environ.update(RUNNER_ENVIRONMENT)
        self._forks = 0
        self._running: set[int] = set()
        self._released: set[int] = set()

    def serve(self, control: socket.socket) -> None:
        """Answer requests until the grader closes the socket or dies, and then end all runners."""
        decode = msgspec.json.Decoder(Fork | ExitCode | Release).decode
        try:
            while True:
                message, descriptors, _, _ = socket.recv_fds(control, LONGEST_MESSAGE, 1)
                if not message:
                    return
                match decode(message):
                    case Fork() as request:
                        control.send(b"%d" % self._fork(request, descriptors[0]))
                    case ExitCode(pid):
                        control.send(b"%d" % _exit_code(pid))
                    case Release(pid):
                        os.kill(pid, signal.SIGKILL)
                        self._running.remove(pid)
                        self._released.add(pid)
                self._released = {
                    pid for pid in self._released if not os.waitpid(pid, os.WNOHANG)[0]
                }
        finally:
            for pid in self._running | self._released:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)

    def _fork(self, request: Fork, channel: int) -> int:
        self._forks += 1
        if self._forks == _FORKS_OF_A_CLASS:
            use_huge_pages()
        server, pid = os.getpid(), os.fork()
        if pid == 0:
            self._become_runner(request.scratch, request.command, channel, server)
        os.close(channel)
        self._running.add(pid)
        return pid

    def _become_runner(
        self, folder: str, command: list[str], channel: int, server: int
    ) -> NoReturn:
        try:
            os.dup2(channel, 0)
            os.dup2(channel, 1)
            if self._user is not None:
                kernel.become(self._user)
            kernel.die_with(server)
            os.chdir(folder)
            os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
            if command:
                self._confine(folder, self._limits.octave_start)
                self._octave_syscalls.confine()
                home = str(Path(command[0]).parent.parent)
                os.execve(
                    command[0], command, os.environ | _OCTAVE_ENVIRONMENT | {"OCTAVE_HOME": home}
                )
            self._confine(folder, _mapped_bytes())
            self._syscalls.confine()
            gc.enable()
            self._run_python()
        except BaseException:
            report = {"type": "Raised", "traceback": traceback.format_exc(limit=0)}
            os.write(1, msgspec.json.encode(report) + b"\n")
        finally:
            os._exit(1)

    def _confine(self, folder: str, mapped: int) -> None:
        kernel.drop_privileges()
        if self._filesystem:
            self._filesystem.confine(folder)
        os.closerange(2, _MOST_DESCRIPTORS)
        os.set_inheritable(os.open(os.devnull, os.O_WRONLY), True)  # The new standard error.
        for kind, most in (
            (resource.RLIMIT_AS, mapped + self._limits.memory),
            (resource.RLIMIT_FSIZE, self._limits.file_size),
            (resource.RLIMIT_NOFILE, self._limits.open_files),
            (resource.RLIMIT_CPU, CPU_BACKSTOP_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))
