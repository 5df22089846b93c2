"""Throughput beside nbgrader, Otter and pytest: whole commands, on the same cores and cases.

python -m tests.benchmarks.peers FOLDER_OF_THE_PEERS_COMMANDS [--otter]
"""

import argparse
import csv
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from grader.lab.loading import load_lab
from grader.lab.planning import make_plan
from grader.model.conversion import to_python
from tests.benchmarks.classes import full_marks, make_class
from tests.benchmarks.timing import (
    CORES,
    ENVIRONMENT,
    compile_everything,
    compile_peers,
    on_all_cores,
    print_comparison,
    seconds,
    time_pytest,
)
from tests.commands import GRADER, results_in, write

LAB = Path(__file__).with_name("five_questions")
RIGHT = (LAB / "right.py").read_text()
OURS, THEIRS, ROUNDS = 200, 12 * CORES, 3
CHECK = """\
import pickle, numpy
for args, expected in pickle.load(open({cases!r}, "rb"))[{task!r}]:
    assert numpy.allclose({task}(*args), expected, rtol=1e-5, atol=0)
"""
OTTER_TEST = """\
from otter.test_files import test_case
OK_FORMAT, name, points = False, {task!r}, 1
@test_case(hidden=True)
def test({task}):
{check}
"""


class Peers:
    """Each method sets a tool up, and returns its time and the students it found all right."""

    def __init__(self, commands, home):
        self.commands, self.home = commands, home
        plan, cases = make_plan(load_lab(LAB), seed=0), home / "cases.pickle"
        as_python = {
            task.id: [
                ([to_python(arg, home) for arg in case.args], to_python(case.expected, home))
                for case in task.cases
            ]
            for task in plan.tasks
        }
        cases.write_bytes(pickle.dumps(as_python))
        self.checks = {task: CHECK.format(cases=str(cases), task=task) for task in as_python}

    def run(self, command, *args, **options):
        environment = ENVIRONMENT | {"PATH": f"{self.commands}:{ENVIRONMENT['PATH']}"}
        return seconds(self.commands / command, *args, env=environment, **options)

    def nbgrader(self, notebooks):
        """It uses one core, so each core gets a course of its own with a share of the class."""
        courses = [Path(tempfile.mkdtemp(dir=self.home)) for _ in range(CORES)]
        for number, course in enumerate(courses):
            write(course, {"nbgrader_config.py": "c.CourseDirectory.course_id = 'c'"})
            write(course, {"source/lab/lab.ipynb": self._for_nbgrader(notebooks[0])})
            self.run("nbgrader", "generate_assignment", "lab", cwd=course)
            for path in notebooks[number::CORES]:
                write(course, {f"submitted/{path.stem}/lab/lab.ipynb": self._for_nbgrader(path)})

        def grade(course):
            for step in ("autograde", "generate_feedback"):
                self.run("nbgrader", step, "lab", cwd=course)

        took, right = on_all_cores(grade, courses), set()
        for course in courses:
            self.run("nbgrader", "export", cwd=course)
            rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
            right |= {row["student_id"] for row in rows if row["score"] == row["max_score"]}
        return took, right

    def _for_nbgrader(self, path):
        def marked(source, id, **role):
            flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
            return new_code_cell(source, metadata={"nbgrader": flags | role | {"grade_id": id}})

        own = nbformat.read(path, 4).cells
        cells = [marked(cell.source, f"c{i}", solution=True) for i, cell in enumerate(own)]
        cells += [marked(text, task, grade=True, points=1) for task, text in self.checks.items()]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))

    def otter(self, notebooks):
        """`otter run`, which is its quickest way: `otter grade` adds Docker."""
        folder = Path(tempfile.mkdtemp(dir=self.home))
        for task, check in self.checks.items():
            body = "".join(f"    {line}\n" for line in check.splitlines())
            write(folder, {f"tests/{task}.py": OTTER_TEST.format(task=task, check=body)})
        self.run("otter", "generate", cwd=folder)

        def grade(path):
            (folder / path.stem).mkdir()
            self.run("otter", "run", "--no-logo", "-o", path.stem, path, cwd=folder)

        def score(path):
            tests = json.loads((folder / path.stem / "results.json").read_text())["tests"]
            return sum(test.get("score", 0) for test in tests)

        took = on_all_cores(grade, notebooks)
        return took, {path.stem for path in notebooks if score(path) == len(self.checks)}

    def pytest(self, modules):
        folder = Path(tempfile.mkdtemp(dir=self.home))
        tests = "from answer import *\n" + "".join(
            f"def test_{task}():\n" + "".join(f"    {line}\n" for line in check.splitlines())
            for task, check in self.checks.items()
        )
        for path in modules:
            write(folder / path.stem, {"answer.py": path.read_text(), "test_lab.py": tests})
        took, passing = time_pytest(self.commands, [folder / path.stem for path in modules])
        return took, {each.name for each in passing}


def ours(submissions, right):
    out = submissions.with_name("out")
    took = seconds(*GRADER, "grade", LAB, submissions, "--out", out)
    assert full_marks(results_in(out)) == right
    shutil.rmtree(out)
    return took / OURS


def main(commands, with_otter):
    compile_everything()
    compile_peers(commands)
    print(f"{CORES} cores. Ours grades {OURS} and each peer {THEIRS}. Medians of {ROUNDS} rounds.")
    with tempfile.TemporaryDirectory() as name:
        peers = Peers(commands, Path(name))
        for kind, tools in (
            ("notebooks", [peers.nbgrader, peers.otter] if with_otter else [peers.nbgrader]),
            ("modules", [peers.pytest]),
        ):
            submissions = Path(name, kind)
            right = make_class(submissions, OURS, right=RIGHT, notebook_every=kind == "notebooks")
            some = sorted(submissions.iterdir())[:THEIRS]
            for tool in tools:
                rounds = []
                for _ in range(ROUNDS):
                    took, found_right = tool(some)
                    assert found_right == right & {path.stem for path in some}, tool.__name__
                    rounds.append((took / THEIRS, ours(submissions, right)))
                print_comparison(kind, tool.__name__, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the grader beside nbgrader and pytest.")
    parser.add_argument("commands", type=Path, help="the folder that holds the peers' commands")
    parser.add_argument("--otter", action="store_true", help="time Otter too, which is slow")
    options = parser.parse_args()
    main(options.commands.absolute(), options.otter)
