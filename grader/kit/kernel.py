"""Running a notebook in a real Jupyter kernel, to check the runner's quicker way against it."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from grader.errors import GraderError
from grader.model.conversion import from_python, seeded, to_python
from grader.model.protocol import Call
from grader.model.values import Value
from grader.run.spawn import RUNNER_ENVIRONMENT

CELL_SECONDS = 300


def execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Run a notebook from top to bottom, without a sandbox.

    Its outputs are stored in `notebook`.
    """
    with tempfile.TemporaryDirectory() as sockets:
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if sys.platform != "win32":
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        client = NotebookClient(notebook, km=manager, timeout=CELL_SECONDS)
        try:
            client.execute(cwd=folder, env=os.environ | RUNNER_ENVIRONMENT, cleanup_kc=True)
        except CellExecutionError as error:
            raise GraderError(
                f"in a real kernel it raises {error.ename}: {error.evalue}"
            ) from error
        except (CellTimeoutError, DeadKernelError) as error:
            raise GraderError(f"in a real kernel it does not finish: {error}") from error


def values_in_kernel(path: Path, calls: list[Call]) -> list[Value]:
    """Run the notebook, and return the values of these calls.

    Each call's `task` must be the name that the notebook gives the function.
    """
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    with tempfile.TemporaryDirectory() as name:
        exchange = Path(name, "calls.json")
        exchange.write_bytes(msgspec.json.encode(calls))
        last = f"from grader.kit.kernel import answer\nanswer(globals(), {str(exchange)!r})"
        notebook.cells.append(nbformat.v4.new_code_cell(last))  # type: ignore[no-untyped-call]
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        execute(notebook, Path(name))
        return msgspec.json.decode(exchange.read_bytes(), type=list[Value])


def answer(namespace: dict[str, Any], exchange: str) -> None:
    """Run as the notebook's last cell: make the calls in a file, and write their values over it."""
    path, values = Path(exchange), []
    for call in msgspec.json.decode(path.read_bytes(), type=list[Call]):
        args = [to_python(arg, path.parent) for arg in call.args]
        keywords = {name: to_python(arg, path.parent) for name, arg in call.keywords.items()}
        with seeded():
            values.append(from_python(namespace[call.task](*args, **keywords)))
    path.write_bytes(msgspec.json.encode(values))
