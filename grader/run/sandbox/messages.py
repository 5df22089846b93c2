"""What the grader tells the warm interpreter: paths and process ids, never code or cases."""

from msgspec import Struct

from grader.run.sandbox.limits import Limits

LONGEST_MESSAGE = 2**17
#: Its first message, unless that says why it cannot serve.
READY = b"ready"


class Setup(Struct):
    scratch_root: str
    secrets: list[str]
    limits: Limits
    #: The path of octave-cli, if there is one.
    octave: str | None
    #: The user and group that runners become. With one, Landlock may be missing.
    user: int | None
    #: Whether to leave SciPy and Matplotlib out.
    lean: bool


class Fork(Struct, tag=True):
    scratch: str
    #: The program to become. If empty, the Python runner.
    command: list[str]


class ExitCode(Struct, tag=True):
    """Of a runner that has ended. Only its parent can learn it on every kernel."""

    pid: int


class Release(Struct, tag=True):
    """Kill it. Until now it was left unreaped, so that its id could not pass to another."""

    pid: int
