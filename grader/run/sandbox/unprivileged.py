"""The sandbox for root in a container that grades one submission, where Landlock may be missing."""

import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.errors import GraderError
from grader.locations import SOLUTION_PACKAGES
from grader.run.process import Process
from grader.run.sandbox import Sandbox
from grader.run.sandbox.limits import Limits

#: Debian reserves this id and gives it to no account, so it owns nothing. `nobody` might.
USER = 65_533
_TRESPASS = """
import os
for secret in {secrets!r}:
    ways = [os.chdir, os.listdir] if os.path.isdir(secret) else [open, lambda p: open(p, "r+")]
    for way in ways:
        try:
            way(secret)
        except PermissionError:
            continue
        raise RuntimeError(secret + " is open to student code")
def trial(): return 1
"""


class UnprivilegedSandbox(Sandbox):
    """A sandbox whose runners become another user, so that file modes keep the secrets from them.

    It changes those modes for good, and without Landlock it leaves open whatever any user may use.
    So it is not for anybody's own machine.
    """

    _user = USER

    def __init__(self, secrets: Iterable[Path], limits: Limits) -> None:
        if os.geteuid() != 0:
            raise GraderError("The autograder must start as root, as it does on Gradescope.")
        self._secrets = [path.resolve() for path in (*secrets, *SOLUTION_PACKAGES)]
        for secret in self._secrets:
            secret.chmod(secret.stat().st_mode & stat.S_IRWXU)
        super().__init__(self._secrets, limits)
        self._scratch_root.chmod(0o711)

    def check(self) -> None:
        """Also check that a runner really cannot open the secrets.

        Setting modes is no proof: a secret may have another owner, or a file system may ignore
        them.
        """
        super().check()
        self._try(_TRESPASS.format(secrets=list(map(str, self._secrets))).encode())

    def start(self, files: Mapping[str, bytes], command: list[str], lean: bool = False) -> Process:
        """Always use the full interpreter, since a second would not pay for one submission."""
        return super().start(files, command, lean=False)

    def _scratch_with(self, files: Mapping[str, bytes]) -> Path:
        folder = super()._scratch_with(files)
        for path in (*folder.rglob("*"), folder):
            os.chown(path, USER, USER)
        return folder
