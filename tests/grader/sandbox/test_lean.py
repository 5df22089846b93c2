"""Code that needs only NumPy gets a smaller interpreter, and the same grade."""

import json
from contextlib import closing

import pytest
from msgspec.structs import replace

from grader.model.protocol import Call
from grader.model.shared import Shared
from grader.run.libraries import is_lean, looks_lean
from grader.run.program import PythonProgram
from grader.run.sandbox import Sandbox, SandboxUnavailable, interpreter
from grader.run.session import Session
from tests.commands import notebook, write
from tests.grader.sandbox.probes import children, printed, submission, toy_plan

LEAN = [
    "",
    "import numpy as np, math\nfrom collections.abc import Sequence\nfrom numpy import *",
    "import helpers\nfrom .helpers import f\nfrom . import helpers",
    "from selfcheck import check\nprint('%d' % 5, 1 != 2)",
]
NOT_LEAN = [
    "import math, pandas as pd",
    "import math\nfrom sklearn.neighbors import KernelDensity",
    "def f():\n    import seaborn",
    "import math, \\\n    pandas",
    "stats = __import__(name)",
    "import math\n%pip install pandas",
    "#" * 300_000,
]
HAS_SCIPY = "print(any(name.endswith('py.stats') for name in sys.modules))"


@pytest.mark.parametrize("code", LEAN + NOT_LEAN, ids=lambda code: code[:30])
def test_the_imports_decide_however_the_code_is_saved(code):
    by_lines = json.dumps({"cells": [{"cell_type": "code", "source": code.splitlines(True)}]})
    for name, text in ("a.py", code), ("a.ipynb", notebook(code)), ("b.ipynb", by_lines):
        files = {name: text.encode(), "helpers.py": b"", "notes.txt": b"import pandas"}
        assert is_lean(files) == (code in LEAN)


def test_the_first_interpreter_is_guessed_from_the_files_at_hand(tmp_path):
    files = {"lean/ada/a.py": LEAN[1], "mixed/a.py": "", "mixed/b.py": NOT_LEAN[0]}
    write(tmp_path, files | {"matlab/a.m": "", "packed/a.zip": ""})
    guesses = {path.name for path in tmp_path.iterdir() if looks_lean(path)}
    assert guesses == {"lean", "matlab"}


def test_each_submission_gets_the_interpreter_that_it_needs(box):
    assert printed(box, HAS_SCIPY) == "False"
    assert printed(box, f"import scipy; {HAS_SCIPY}") == "True"


def test_a_drivers_imports_count_too(box):
    driver = Shared("drive", "def drive(mean):\n    import scipy\n    return mean()")
    plan = toy_plan(20)
    plan = replace(plan, tasks=[replace(plan.tasks[0], driver=driver)])
    program = PythonProgram(plan, {"answer.py": submission(HAS_SCIPY).encode()})
    with closing(Session(box, program)) as session:
        assert session.call([Call("mean", [])])["mean"][0].printed == "True\n"


def test_code_that_is_wrongly_taken_for_lean_still_works(box):
    code = f"""
        {HAS_SCIPY}
        load = getattr(sys.modules["builtins"], "__imp" + "ort__")
        print(load("sci" + "py.special").special.expit(0))
    """
    assert printed(box, code).split() == ["False", "0.5"]


def test_the_second_interpreter_starts_on_demand_and_its_failure_spares_the_first(monkeypatch):
    *python, main = interpreter.python_command("grader.run.sandbox.server")
    broken = [*python, f"import sys; sys.modules['scipy'] = None; {main}"]
    before = set(children("self"))
    with closing(Sandbox(lean=True)) as box:
        monkeypatch.setattr(interpreter, "python_command", lambda module: broken)
        assert printed(box, "print(1)") == "1"
        assert len(set(children("self")) - before) == 1
        with pytest.raises(SandboxUnavailable, match="scipy"):
            printed(box, "import scipy")
        assert printed(box, "print(2)") == "2"
    assert set(children("self")) == before
