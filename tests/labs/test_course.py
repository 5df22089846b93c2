"""Three labs that were written from the authors' guide alone, from validation to grades."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import grader

LABS = Path(__file__).parent
HAS_OCTAVE = shutil.which("octave") is not None

# The right solution that each wrong submission is made from.
RIGHT = {"k_means": "arrays.py", "perceptron": "worst_point.py", "layer": "inherited.py"}

# Each student's edit of that solution, the one task that it breaks, and the mistakes to be named.
WRONG = {
    "k_means": {
        "sums": (" / members.sum(axis=0)[:, None]", "", "cluster_means", ["sums"]),
        "repeats": ("points, k, replace=False", "points[:1], k", "random_start", []),
        "no_limit": ("range(max_steps)", "range(100)", "k_means", ["ignores_the_limit"]),
        "mean": ("min(axis=1).sum()", "min(axis=1).mean()", "k_means", []),
        "no_labels": ('"labels":', '"classes":', "k_means", []),
    },
    "perceptron": {
        "no_bias": ("weights + bias)", "weights)", "classify", ["forgets_the_bias"]),
        "stubborn": ("return None", "return line[:-1], line[-1]", "perceptron", []),
        "origin": ("np.ones(", "np.zeros(", "perceptron", ["through_the_origin"]),
        "not_a_number": ("line[:-1], line[-1]", "line[:-1], np.nan", "perceptron", []),
        "flipped": ("line[:-1], line[-1]", "-line[:-1], -line[-1]", "perceptron", []),
    },
    "layer": {
        "no_bias": (" + self.b", "", "Linear", ["ForgetsTheBias"]),
        "no_attribute": ("self.grad_bias =", "self.db =", "Linear", []),
        "wrong_sign": ("self.x > 0", "grad > 0", "ReLU", ["RectifiesTheGradient"]),
    },
}

each_lab = pytest.mark.parametrize("name", RIGHT)


def right_work(name):
    solutions = LABS / name / "solutions"
    paths = [*solutions.glob("*.py"), *(solutions.glob("*/*.m") if HAS_OCTAVE else [])]
    return {str(path.relative_to(solutions)): path.read_text() for path in paths}


def wrong_work(name):
    right = right_work(name)[RIGHT[name]]
    return {f"{who}.py": right.replace(old, new) for who, (old, new, *_) in WRONG[name].items()}


@each_lab
def test_the_lab_is_valid(name):
    printed = grader("validate", LABS / name, "--seeds", 2).stdout
    assert "[ok] Each known mistake is caught and named" in printed
    assert "[ok] Each right solution gets full marks" in printed


@each_lab
def test_the_kit_fails_the_starter_and_passes_a_solution(name, tmp_path):
    kit = tmp_path / "kit"
    grader("release", LABS / name, "--out", kit)

    def self_check():
        command = [sys.executable, "check.py"]
        return subprocess.run(command, cwd=kit, capture_output=True, text=True, timeout=120)

    has_matlab = name != "layer"  # Its tasks are classes, which only Python can hand in.
    assert ("matlab/" in (kit / "handout.html").read_text()) == has_matlab
    assert (kit / "matlab").exists() == has_matlab
    starter = self_check()
    assert starter.returncode == 1, starter.stdout + starter.stderr
    shutil.copy(LABS / name / "solutions" / RIGHT[name], kit / f"{name}.py")
    solved = self_check()
    assert solved.returncode == 0, solved.stdout + solved.stderr


@each_lab
def test_right_work_passes_and_wrong_work_loses_one_task(name, grade):
    graded = grade(right_work(name) | wrong_work(name), lab=LABS / name)
    if name == "perceptron":  # Any separating line is right, but `classify` has one answer.
        assert re.findall("<dt>(Expected|One.*?)<", graded.page("flipped")) == ["One right answer"]
        assert re.findall("<dt>(Expected|One.*?)<", graded.page("no_bias")) == ["Expected"]
    failed = {
        student: {
            task["id"]: task["mistakes"]
            for task in result["tasks"].values()
            if task["verdict"] != "passed"
        }
        for student, result in graded.items()
    }
    right = {Path(Path(path).parts[0]).stem: {} for path in right_work(name)}
    wrong = {who: {task: mistakes} for who, (*_, task, mistakes) in WRONG[name].items()}
    assert failed == right | wrong
