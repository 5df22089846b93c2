"""Starting a runner's process. This module imports little, so that a runner can start early."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RUNNER_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def python_command(module: str) -> list[str]:
    """The command that runs `module.main()` from this copy of the grader, installed or in a kit."""
    home = str(Path(__file__).resolve().parents[2])
    code = (
        f"import sys; sys.path.insert(0, {home!r}); import {module} as m; del sys.path[0]; m.main()"
    )
    return [sys.executable, "-P", "-c", code]


class Spawned:
    """An unconfined runner that waits for its first request, in a scratch folder of its own."""

    def __init__(self, command: list[str]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self.child = subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | RUNNER_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def close(self) -> None:
        self.child.kill()
        self.child.wait()
        self._scratch.cleanup()


def spawn_python() -> Spawned:
    return Spawned(python_command("grader.run.python.runner"))
