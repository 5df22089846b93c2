"""The kit as students use it."""

import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version

import nbformat
import numpy as np
import pytest

from grader.kit.kernel import execute
from tests.browser import PHONE, chromium, open_page, scrolls_sideways  # noqa: F401
from tests.commands import ROOT, grader, results_in, write
from tests.octave import needs_octave

RIGHT = (ROOT / "assignments/parzen/solutions/plain.py").read_text()
VARIANCE = (ROOT / "assignments/parzen/examples/variance_for_sigma.py").read_text()

#: Makes every Python that starts lack what Windows lacks, and believe in a cp1252 console.
WITHOUT_LINUX = """
import os, select, signal, socket, sys
for name in "resource fcntl termios pwd grp py_landlock pyseccomp".split():
    sys.modules[name] = None
for module, names in (
    (os, "fork forkpty setsid killpg sched_getaffinity"),
    (signal, "alarm setitimer SIGALRM"),
    (select, "poll epoll"),
    (socket, "AF_UNIX send_fds"),
):
    for name in names.split():
        delattr(module, name)
open(os.environ["STARTED"], "a").write("python ")
"""


def run(*command, cwd, expect=0, encoding="utf-8", **environment):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | environment, capture_output=True
    )
    printed = " ".join((done.stdout + done.stderr).decode(encoding).split())
    assert done.returncode == expect, printed
    return printed


def check(kit, *args, **options):
    return run(sys.executable, "check.py", *args, cwd=kit, **options)


def test_a_new_student_gets_from_the_zip_to_a_grade(released, tmp_path):
    zipfile.ZipFile(released.with_suffix(".zip")).extractall(tmp_path)
    kit = tmp_path / "parzen"
    python = kit / ".venv/bin/python"
    run(sys.executable, "-m", "venv", ".venv", cwd=kit)
    assert "pip install -r requirements.txt" in run(python, "check.py", cwd=kit, expect=2)
    run(python, "-m", "pip", "install", "--no-compile", "-r", "requirements.txt", cwd=kit)
    assert "No module named" in run(python, "-c", "import reference", cwd=kit, expect=1)
    assert "Work on `compute_measurement_lr_cont` next" in run(
        python, "check.py", cwd=kit, expect=1
    )

    (kit / "parzen.py").write_text(VARIANCE)
    printed = run(python, "check.py", cwd=kit, expect=1)
    assert "You use the variance where the standard deviation belongs" in printed
    assert "This may follow from `my_parzen`" in printed
    assert "Work on `my_parzen` next. Your grade also depends on hidden cases." in printed
    failing = set(re.findall(r"\[(?:XX|~~)\] (\w+)", printed))
    assert "Warning: not passing yet: my_parzen" in run(python, "check.py", "--pack", cwd=kit)
    write(tmp_path, {"class/first.zip": (kit / "parzen-submission.zip").read_bytes()})

    (kit / "parzen.py").write_text(RIGHT)
    assert "10 of 10 tasks + 8 of 8 bonus tasks" in run(python, "check.py", cwd=kit)
    assert "18 passed" in run(python, "-m", "pytest", cwd=kit)
    assert "Warning" not in run(python, "check.py", "--pack", cwd=kit)
    write(tmp_path, {"class/second.zip": (kit / "parzen-submission.zip").read_bytes()})

    grader("grade", "parzen", tmp_path / "class", "--out", tmp_path / "out")
    first, second = (results_in(tmp_path / "out")[name] for name in ("first", "second"))
    tasks = first["tasks"].values()
    assert {t["id"] for t in tasks if t["verdict"] != "passed" or t["carried_forward"]} == failing
    assert (second["score"], second["notes"]) == (26, [])


def test_it_survives_loops_without_linux_and_prints_on_a_cp1252_console(kit, tmp_path):
    faults = """
def estimate_prior(label, labels):
    while True: pass
def classification_error(predicted, labels):
    raise ValueError("\\u03c3 \\u0159 \\u00e9")
"""
    write(kit, {"parzen.py": RIGHT + faults})
    write(tmp_path, {"site/sitecustomize.py": WITHOUT_LINUX})
    like_windows = {"PYTHONPATH": str(tmp_path / "site"), "STARTED": str(tmp_path / "started")}
    tasks = ("estimate_prior", "classification_error", "plot_estimates")
    printed = check(
        kit, *tasks, expect=1, encoding="cp1252", PYTHONIOENCODING="cp1252", **like_windows
    )
    assert "[XX] estimate_prior Out of time" in printed
    assert r"ValueError: \u03c3 \u0159 é" in printed
    assert "[ok] plot_estimates" in printed
    # The check, two runners, and two that look for slips.
    assert (tmp_path / "started").read_text().count("python") == 5


def test_a_growing_list_is_stopped(kit):
    grows = "def estimate_prior(a, b):\n    kept = []\n    for _ in range(2000):\n"
    grows += "        kept.append(b'x' * 2**20)\n        __import__('time').sleep(.0005)"
    write(kit, {"parzen.py": grows})
    assert "Out of memory" in check(kit, "estimate_prior", expect=1)


def test_one_task_is_shown_in_full_and_blames_its_helper(kit):
    write(kit, {"parzen.py": VARIANCE})
    printed = check(kit, "compute_Lh", expect=1)
    assert "Expected: -5.796358" in printed
    assert "Work on `my_parzen` next" in printed
    assert "select_sigma" not in printed
    assert "There is no task parzn. The tasks are: compute" in check(kit, "parzn", expect=2)


def test_bonus_tasks_are_optional_until_begun(kit):
    write(kit, {"parzen.py": RIGHT.partition("# Bonus")[0]})
    assert "Only bonus tasks are left" in check(kit)
    check(kit, "my_parzen_2d", expect=1)


def test_pytest_has_a_test_for_each_task(kit):
    write(kit, {"parzen.py": VARIANCE})
    printed = run(sys.executable, "-m", "pytest", cwd=kit, expect=1)
    assert "FAILED test_check.py::test_task[my_parzen]" in printed
    assert "You use the variance" in printed
    assert "6 failed, 12 passed" in printed


def test_packing_warns_of_what_is_missing(kit):
    files = {"parzen.py": "import seaborn, os\nimport mine\nfrom gone import x\n", "mine.py": ""}
    write(kit, files | {"big.npy": bytes(2**21)})
    printed = check(kit, "--pack")
    for warning in ("not written", "big.npy is left out", "imports seaborn", "imports gone"):
        assert warning in printed
    assert "imports mine" not in printed
    names = zipfile.ZipFile(kit / "parzen-submission.zip").namelist()
    assert sorted(names) == ["mine.py", "parzen.ipynb", "parzen.py"]


def test_a_notebook_checks_its_functions_as_they_are_now(kit, grade):
    book = nbformat.read(kit / "parzen.ipynb", 4)
    cells = [
        "def estimate_prior(label, labels):\n    return labels[99]",
        "check('estimate_prior')",
        "share = np.mean\ndef estimate_prior(label, labels):\n    return share(labels == label)",
        "check(estimate_prior, 'my_parzen')",
    ]
    book.cells += map(nbformat.v4.new_code_cell, cells)
    execute(book, kit)
    wrong, right = (re.sub(r"\x1b\[\d+m", "", book.cells[i].outputs[0].text) for i in (-3, -1))
    assert re.search(
        r"this notebook.ipynb, cell \d+, line 2, in estimate_prior\s+return labels\[99\]", wrong
    )
    assert re.search(r"\[XX\] my_parzen +Missing.*\[ok\] estimate_prior", right, re.S)

    graded = grade({"left_in.ipynb": nbformat.writes(book)}, lab="parzen")
    assert (graded["left_in"]["score"], graded["left_in"]["notes"]) == (1, [])


@pytest.mark.parametrize("name", ["handout.html", "report.html"])
def test_pages_work_offline_on_a_phone(kit, name, open_page):  # noqa: F811
    write(kit, {"parzen.py": RIGHT})
    check(kit, "--html", "report.html")
    page = open_page(kit / name, PHONE)
    assert page.locator(".chart > svg").count() >= 4
    assert (page.locator("math").count() > 20) == (name == "handout.html")
    assert not scrolls_sideways(page)


def test_the_kit_holds_the_files_that_its_examples_name(kit):
    named = re.findall(r"examples/[\w/.]+", (kit / "handout.html").read_text())
    assert {name[-4:] for name in named} == {".mat", ".npy"}
    assert "array, " not in (kit / "handout.html").read_text()
    assert all((kit / name).is_file() for name in named)


@needs_octave
def test_matlab_starters_are_checked_and_graded_too(kit, grade):
    assert (
        "function [result1, result2] = select_sigma(X, sigmas)"
        in (kit / "matlab/select_sigma.m").read_text()
    )
    starter = kit / "matlab/estimate_prior.m"
    solved = "crossval(4, 2); result = mean(labels == label);"
    starter.write_text(starter.read_text().replace("error('Not written yet.');", solved))
    printed = check(kit, expect=1)
    assert re.findall(r"\[ok\] (\w+)", printed) == ["estimate_prior"]
    assert "Error" not in printed
    check(kit, "--pack")
    graded = grade({"s.zip": (kit / "parzen-submission.zip").read_bytes()}, lab="parzen")
    assert (graded["s"]["language"], graded["s"]["score"], graded["s"]["notes"]) == (
        "matlab",
        1,
        [],
    )


@pytest.mark.parametrize("name", ["parzen.py", "handout.html"])
def test_the_page_never_replaces_work_or_the_handout(kit, name):
    before = (kit / name).read_bytes()
    assert "--html report.html" in check(kit, "--html", name, expect=2)
    assert (kit / name).read_bytes() == before


def test_a_lucky_public_case_promises_no_points(kit):
    (kit / "parzen.py").write_text(VARIANCE)
    assert re.search(
        r"\[XX\] my_parzen Wrong answer [1-9] of \d", check(kit, "my_parzen", expect=1)
    )


def test_the_kit_states_what_grading_has(kit):
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    for name in ("requirements.txt", "handout.html"):
        assert python in (kit / name).read_text()
        assert version("numpy") in (kit / name).read_text()


#: What the student's machine has. Each is the value 1.
AT_HOME = {
    "package": ("from only_here import ONE", "It imports `only_here`"),
    "file": ("ONE = np.loadtxt({home!r} + '/one.txt')", "It needs"),
    "large_file": ("ONE = np.load('large.npy')[0]", "It needs `large.npy`"),
    "process": ("import subprocess; ONE = 1 + subprocess.call('true')", "another process"),
    "kits_data": ("ONE = len(loadmat('letters.mat')['tst'])", None),
    "kits_data_elsewhere": ("ONE = len(loadmat({home!r} + '/letters.mat')['tst'])", None),
    "own_grader": ("from grader import ONE", None),
}


@pytest.mark.parametrize("name", AT_HOME)
def test_the_check_and_a_notebook_give_the_verdict_that_grading_gives(kit, tmp_path, grade, name):
    home = write(tmp_path / "home", {"only_here.py": "ONE = 1", "one.txt": "1"})
    (home / "letters.mat").write_bytes((kit / "letters.mat").read_bytes())
    np.save(kit / "large.npy", np.ones(200_000))
    line, said = AT_HOME[name]
    cells = [
        f"import sys, numpy as np\nfrom scipy.io import loadmat\nsys.path.append({str(home)!r})",
        line.format(home=str(home)),
        "def estimate_prior(label, labels):\n    return ONE * np.mean(labels == label)",
        "assert ONE == 1\nfrom selfcheck import check\ncheck('estimate_prior')",
    ]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    write(kit, {"grader.py": "ONE = 1", "parzen.ipynb": nbformat.writes(book).encode()})
    execute(book, kit)
    live = " ".join(re.sub(r"\x1b\[\d+m", "", book.cells[-1].outputs[0].text).split())
    saved = check(kit, "estimate_prior", expect=int(bool(said)))
    check(kit, "--pack")
    handed_in = {"s.zip": (kit / "parzen-submission.zip").read_bytes()}
    task = grade(handed_in, lab="parzen", expect=int(bool(said))).task("s", "estimate_prior")
    assert task["verdict"] == ("held" if said else "passed")
    for printed in (live, saved):
        assert re.search(rf"\[\?\?\] estimate_prior .*{said}" if said else r"\[ok\] est", printed)
