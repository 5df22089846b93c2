import os
from pathlib import Path

import pytest

from tests.commands import TOY_LAB, grader, results_in, write

#: A worker takes a whole file at a time, so these go first, or one core would end up idle.
SLOW_FILES = """
    test_lowest_versions test_durability test_wrong_matlab test_right_python test_kit test_mutation
    test_installed test_right_matlab test_matlab_parity test_labs test_autograder test_bounds
    test_desk test_lti_desk test_strain test_course test_canvas
"""


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES.split())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that a test may need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def course_data():
    if "COURSE_DATA" not in os.environ:
        pytest.skip("COURSE_DATA does not name the folder with the course's data files")
    return Path(os.environ["COURSE_DATA"])


class Graded(dict):
    """A graded class: each student's result by name."""

    def __init__(self, folder, done):
        super().__init__(results_in(folder / "out"))
        self.folder, self.out, self.printed = folder, folder / "out", done.stdout

    def verdicts(self, student):
        return [task["verdict"] for task in self[student]["tasks"].values()]

    def task(self, student, task="mean"):
        return self[student]["tasks"][task]

    def notes(self, student):
        return [f"{note['place']}: {note['text']}" for note in self[student]["notes"]]

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text()


@pytest.fixture(scope="session")
def grade(tmp_path_factory):
    """Grades a class, given as files by path, in one run of the real command."""

    def grade(files, *options, lab=TOY_LAB, **how):
        folder = tmp_path_factory.mktemp("graded")
        write(folder / "class", files)
        done = grader("grade", lab, folder / "class", "--out", folder / "out", *options, **how)
        return Graded(folder, done)

    return grade
