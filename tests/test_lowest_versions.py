"""The lowest version of each library that pyproject.toml allows really works."""

import shutil
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from os import environ

import pytest

from tests import commands
from tests.assignments.deserved import DESERVED, deserved, given
from tests.commands import RIGHT_TOY, ROOT, grader, results_in
from tests.grader.web import running
from tests.grader.web.lti.platform import Platform
from tests.octave import needs_octave

IMPORTS_EVERYTHING = """
import importlib, pkgutil, grader
for module in pkgutil.walk_packages(grader.__path__, "grader."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


@pytest.fixture(scope="module", autouse=True)
def python(tmp_path_factory):
    """It has exactly the lowest versions, and runs every command of this file."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = project["dependencies"] + project["optional-dependencies"]["server"]
    assert [each for each in allowed if ">=" not in each] == []
    lowest = [requirement.replace(">=", "==") for requirement in allowed]
    python = tmp_path_factory.mktemp("lowest") / "bin/python"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, python.parents[1]], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *lowest, ROOT], check=True)
    with pytest.MonkeyPatch.context() as patch:
        for module in (commands, running):
            patch.setattr(module, "GRADER", [python, "-I", "-m", "grader"])
        yield python


def test_every_module_can_be_imported(python):
    subprocess.run([python, "-I", "-c", IMPORTS_EVERYTHING], check=True)


def test_the_example_class_is_graded(tmp_path):
    assert "SUBMISSIONS" in grader("grade", "--help").stdout
    assert "Missing argument" in grader("grade", expect=2).stderr
    grader("grade", "parzen", ROOT / "assignments/parzen/examples", "--out", tmp_path)
    results = results_in(tmp_path)
    assert results.keys() == DESERVED["parzen"].keys()
    for result in results.values():
        assert given(result) == deserved("parzen", result)


@needs_octave
def test_matlab_is_graded(tmp_path):
    shutil.copytree(ROOT / "assignments/parzen/solutions/matlab_plain", tmp_path / "class/ada")
    grader("grade", "parzen", tmp_path / "class", "--out", tmp_path / "out")
    tasks = results_in(tmp_path / "out")["ada"]["tasks"].values()
    assert {task["verdict"] for task in tasks} == {"passed"}


def test_a_kit_is_built_and_proven(tmp_path):
    grader("release", ROOT / "templates/new_lab", "--out", tmp_path / "kit")
    assert (tmp_path / "kit.zip").exists()


@pytest.mark.parametrize(
    "servers", [lambda: nullcontext({}), running.postgres_and_redis], ids=["sqlite", "postgresql"]
)
def test_the_service_grades_through_the_api_and_lti(tmp_path, servers):
    port = running.free_port()
    with (
        servers() as environment,
        Platform(port) as lms,
        running.serve(
            tmp_path, lms.settings + running.TOY_ONLY, port=port, **environment
        ) as service,
        service.client() as client,
    ):
        job = running.submit(client, RIGHT_TOY + "#" * 2**18).json()
        assert running.finished(client, job["id"])["result"]["score"] == 6
        lms.register(tmp_path, env=environ | environment)
        lms.launch("ann").upload(RIGHT_TOY)
        running.until(lambda: lms.gradebook() == {"ann": 6})
