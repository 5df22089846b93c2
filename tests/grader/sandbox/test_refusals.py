"""A machine that cannot confine code is told its own cause, and the way out."""

import errno
import subprocess
import sys

import pytest

from tests.commands import RIGHT_TOY, TOY_LAB, write


def landlock_answers(error):
    """A real filter, which makes the kernel answer as such a machine does."""
    return (
        "from pyseccomp import *; rules = SyscallFilter(ALLOW);"
        f"rules.add_rule(ERRNO({error}), 'landlock_create_ruleset'); rules.load()"
    )


def system(name, *lacking):
    return f"sys.platform = {name!r}; sys.modules.update(dict.fromkeys({lacking!r}))"


#: These look at `sys.platform` when they load, so they come before it is changed.
IMPORTS = "import asyncio, ctypes.util, sys, zoneinfo, psutil; from grader.cli import main"
LINUX_ONLY = ("py_landlock", "pyseccomp")
#: Under /mnt/c, a rule that allows a folder has no effect. Hiding NumPy's folder is much the same.
UNDER_MNT_C = """
import importlib.util, pathlib, types
from grader import api
real, numpy = api.launcher_for, pathlib.Path(importlib.util.find_spec("numpy").origin).parent
api.launcher_for = lambda trust, *secrets, **how: real(trust, numpy, *secrets, **how)
drive = types.SimpleNamespace(mountpoint=str(pathlib.Path(sys.prefix).resolve()), fstype="9p")
psutil.disk_partitions = lambda all: [drive]
"""
MACHINES = {
    "macOS": (system("darwin", *LINUX_ONLY), "on macOS grade in Docker Desktop"),
    "Windows": (system("win32", *LINUX_ONLY, "fcntl", "resource"), "on Windows grade in WSL 2"),
    "Apple's container": (landlock_answers(errno.ENOSYS), "Apple's `container`"),
    "switched off": (landlock_answers(errno.EOPNOTSUPP), "`lsm=` boot option"),
    "an old Docker": (landlock_answers(errno.EPERM), "Update Docker"),
    "/mnt/c": (UNDER_MNT_C, "(9p), and Landlock does not work there. Install the grader under"),
}


@pytest.mark.parametrize("machine", MACHINES)
def test_the_refusal_fits_the_machine(tmp_path, machine):
    setup, advice = MACHINES[machine]
    code = f"{IMPORTS}\n{setup}\nmain()"
    submission = write(tmp_path, {"ada.py": RIGHT_TOY}) / "ada.py"
    command = [sys.executable, "-c", code, "check", TOY_LAB, submission]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2, done.stderr
    assert advice in done.stderr
    assert "--trust-submissions" in done.stderr
