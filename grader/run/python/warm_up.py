"""What the warm interpreter does once, so that no submission has to."""

import ast
import importlib
import linecache
import tempfile
from pathlib import Path

import msgspec
import numpy as np

from grader.model.conversion import from_python, to_python
from grader.model.protocol import Call, Calls, Load, Returned
from grader.run.python import errors, runner, sources
from grader.run.python.edits import edits_of

_NUMPY = ("numpy.ma", "numpy.random")
_LIBRARIES = (
    "scipy.io",
    "scipy.special",
    "scipy.stats",
    "matplotlib.pyplot",
    "IPython.core.inputtransformer2",
)
_CODE = """
def spread(x, width=1):
    total = 0
    for each in x:
        total += np.exp(-each / width) if each > 0 else x[0]
    return total / len(x)
"""


def warm_up(lean: bool) -> None:
    for module in _NUMPY if lean else _NUMPY + _LIBRARIES:
        importlib.import_module(module)
    errors.other_versions()  # Read it now, since a confined runner cannot.
    recorder = runner.prepare()
    _read_code()
    _exchange_values()
    if not lean:
        with recorder.recording():
            _draw()
            recorder.drawn()


def _read_code() -> None:
    """Read some sample code, so that Python loads its codecs and compiles its patterns now."""
    notebook = msgspec.json.encode({"cells": [{"cell_type": "code", "source": [_CODE]}]})
    with tempfile.TemporaryDirectory() as folder:
        for name, content in ("lab.py", _CODE.encode()), ("lab.ipynb", notebook):
            Path(folder, name).write_bytes(content)
            [statement] = sources.read_statements(Path(folder, name), name, sources.THIS_PYTHON)
    assert isinstance(statement.node, ast.FunctionDef)
    edits_of(statement.node, ["np"])
    sources.origins.clear()
    linecache.cache.clear()


def _exchange_values() -> None:
    things = [1, 1.5, True, "text", None, [1, 2], (1.5, "text"), {"key": 1}, np.ones((2, 2))]
    values = list(map(from_python, [*things, np.float64(1), np.int64(1), np.bool_(True)]))
    for request in Load("lab", [], {}, []), Calls([Call("task", values)]):
        runner.decode_request(msgspec.json.encode(request))
    for value in values:
        runner.encode_reply(Returned(from_python(to_python(value))))


def _draw() -> None:
    """Draw a sample figure, since Matplotlib imports and caches much of itself on first use."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, 3)
    axes[0].hist([0, 1], bins=10, density=True, label="bars")
    axes[0].plot([0, 1], "o-")
    axes[0].legend()
    axes[1].imshow([[0, 1], [1, 2]])
    figure.colorbar(axes[2].contourf([[0, 1], [1, 2]]))
    plt.close(figure)
