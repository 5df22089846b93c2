"""The product as users get it: installed from a wheel or a git URL, away from the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.assignments.deserved import DESERVED, deserved, given
from tests.commands import ROOT, results_in, write

SHIPPED = ("assignments", "grader", "reference", "templates")
UV = (sys.executable, "-m", "uv")  # It installs in a second what takes pip twenty.
BORROWS_THE_REFERENCE = """
import sys
del sys.modules["reference"]

def my_parzen(x, X, sigma):
    import reference
    return reference.my_parzen(x, X, sigma)
"""


def run(*command, cwd, expect=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == expect, done.stdout + done.stderr


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A git repository of the source as it is now, and an environment with its dependencies."""
    home = tmp_path_factory.mktemp("installed")
    source = home / "source"
    for package in SHIPPED:
        shutil.copytree(ROOT / package, source / package)
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, source)
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m.", cwd=source)
    run(*UV, "venv", "--seed", "--python", sys.executable, "venv", cwd=home)
    run(*UV, "pip", "install", "--python", "venv", "-r", "source/pyproject.toml", cwd=home)
    return home


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_grades_the_example_class_on_course_data(
    home, origin, course_data, tmp_path
):
    pip, source = home / "venv/bin/pip", home / "source"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source, cwd=home)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{source.as_uri()}"
    run(pip, "uninstall", "--yes", "parzen-grader", cwd=home)
    run(pip, "install", "--no-compile", package, cwd=home)
    submissions = shutil.copytree(ROOT / "assignments/parzen/examples", tmp_path / "class")
    write(submissions, {"borrower.py": BORROWS_THE_REFERENCE})

    options = ("--data", course_data / "data_33rpz_cv04.mat", "--out", "out")
    run(home / "venv/bin/grader", "grade", "parzen", "class", *options, cwd=tmp_path, expect=1)

    results = results_in(tmp_path / "out")
    borrower = results.pop("borrower")
    assert (borrower["score"], borrower["score_so_far"]) == (None, 0)
    assert "PermissionError" in borrower["tasks"]["my_parzen"]["failed_call"]["traceback"]
    assert results.keys() == DESERVED["parzen"].keys()
    for result in results.values():
        assert given(result) == deserved("parzen", result), result["student"]
