"""What the grader tells the warm interpreter: paths and process ids, never code or cases."""

from msgspec import Struct

from grader.run.sandbox.limits import Limits

LONGEST_MESSAGE = 2**17
#: The interpreter's first message. If it cannot serve, it sends the reason instead.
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
    """Asks for an ended runner's exit code, which some kernels tell only to its parent."""

    pid: int


class Release(Struct, tag=True):
    """Asks to kill and reap a runner. It stays unreaped until then, so its id is not reused."""

    pid: int
