"""Running a few lines as a submission, in the real sandbox or in one that lacks some guards."""

import textwrap
import time
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

from msgspec.structs import replace

from grader.lab.loading import load_lab
from grader.lab.planning import make_plan
from grader.model.protocol import Call, Loaded, Raised, Returned
from grader.run.program import PythonProgram
from grader.run.sandbox import Sandbox, interpreter
from grader.run.session import Session
from grader.run.spawn import python_command
from tests.commands import TOY_LAB

#: Code that takes a guard out of the warm interpreter before it starts.
REMOVALS = {
    "landlock": "filesystem.Filesystem.confine = nothing",
    "own scratch": (
        "filesystem.Filesystem.confine = "
        "lambda self, scratch: filesystem.landlock.restrict_self(self._shared, None)"
    ),
    "seccomp": "syscalls.SyscallFilter.confine = nothing",
    "rlimits": "resource.setrlimit = nothing",
    "privileges": "kernel.drop_privileges = nothing",
    "death signal": "kernel.die_with = nothing",
    "closed descriptors": "os.closerange = nothing",
    "cleared environment": "type(os.environ).clear = nothing",
}
_WRAPPER = """
import os, resource
from grader.run.sandbox import filesystem, kernel, syscalls
nothing = lambda *args: None
"""
_IMPORTS = "import ctypes, mmap, os, resource, shutil, signal, socket, sys, threading, time\n"


class _OnlyLean(Sandbox):
    """A second interpreter would start later, with all of its guards."""

    def start(self, files, command, lean=False):
        return super().start(files, command, lean=True)


def sandbox_without(*guards, first="", **options):
    """`first` is more code for the warm interpreter to run at its start."""
    *python, main = python_command("grader.run.sandbox.server")
    imports, _, serve = main.rpartition("; ")
    code = "\n".join([imports, _WRAPPER, *(REMOVALS[guard] for guard in guards), first, serve])
    with mock.patch.object(interpreter, "python_command", return_value=[*python, code]):
        return closing(_OnlyLean(**options, lean=True))


@cache
def toy_plan(seconds):
    plan = make_plan(load_lab(TOY_LAB), 1, None)
    return replace(plan, tasks=[replace(task, cpu_seconds=seconds) for task in plan.tasks])


def submission(code):
    return _IMPORTS + "def mean(x=None):\n" + textwrap.indent(textwrap.dedent(code), "    ")


@contextmanager
def loaded(box, code, seconds=20, files=None, name="answer.py"):
    """A live runner, and with it a function that runs `code` there."""
    files = {name: submission(code).encode(), **(files or {})}
    with closing(Session(box, PythonProgram(toy_plan(seconds), files))) as session:
        assert isinstance(session.load(), Loaded)
        yield session._process, lambda: session.call([Call("mean", [])])["mean"][0]


def run(box, code, **options):
    with loaded(box, code, **options) as (_, call):
        return call()


def printed(box, code, **options):
    outcome = run(box, code, **options)
    assert isinstance(outcome, Returned), outcome
    return outcome.printed.strip()


def refused(box, code, error="PermissionError"):
    outcome = run(box, code)
    assert isinstance(outcome, Raised), outcome
    return error in outcome.traceback.splitlines()[-1]


def lean_interpreter(box):
    return box._interpreters[True].process


def children(pid):
    found = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        found += map(int, (task / "children").read_text().split())
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result
