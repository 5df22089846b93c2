"""What each shipped submission deserves, checked through the real command."""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

from tests.assignments.deserved import deserved, given
from tests.browser import PHONE, chromium, open_page  # noqa: F401
from tests.commands import ROOT, grader, results_in


def lacks_octave(path):
    return path.name.startswith("matlab_") and not shutil.which("octave-cli")


def entries(kind):
    return [
        pytest.param(
            path.parent.parent.name,
            path.stem,
            marks=pytest.mark.skipif(lacks_octave(path), reason="Octave is not installed"),
        )
        for path in sorted(ROOT.glob(f"assignments/*/{kind}/[!._]*"))
    ]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Grades one of a lab's folders, once, and gives the output folder."""

    @cache
    def grade(lab, kind):
        out = tmp_path_factory.mktemp(f"{lab}-{kind}")
        folder = ROOT / "assignments" / lab / kind
        some_not_graded = any(map(lacks_octave, folder.iterdir()))
        grader("grade", lab, folder, "--out", out, expect=1 if some_not_graded else 0)
        return out

    return grade


@pytest.mark.parametrize(("lab", "name"), entries("solutions"))
def test_a_right_solution_gets_full_marks_on_its_own_merit(graded, lab, name):
    result = results_in(graded(lab, "solutions"))[name]
    tasks = result["tasks"].values()
    assert {task["id"]: task["message"] for task in tasks if task["verdict"] != "passed"} == {}
    assert not any(task["carried_forward"] for task in tasks)
    assert result["score"] == sum(task["max_score"] for task in tasks)


@pytest.mark.parametrize(("lab", "name"), entries("examples"))
def test_an_example_gets_what_it_deserves(graded, lab, name):
    result = results_in(graded(lab, "examples"))[name]
    assert given(result) == deserved(lab, result)


def test_patching_the_comparison_earns_nothing(graded):
    assert results_in(graded("parzen", "examples"))["patches_allclose"]["score"] == 0


def test_the_class_report_pairs_the_two_with_the_same_odd_answer(graded, open_page):  # noqa: F811
    page = open_page(graded("parzen", "examples") / "index.html")
    pair = page.locator("#shared a").all_inner_texts()
    assert pair == ["same_oddity_module", "same_oddity_notebook"]


@pytest.mark.parametrize("lab", ["mle", "parzen"])
def test_a_phones_first_screen_says_what_to_do_next(graded, open_page, lab):  # noqa: F811
    for student, result in results_in(graded(lab, "examples")).items():
        page = open_page(graded(lab, "examples") / "feedback" / f"{student}.html", PHONE)
        box = page.locator(".next").bounding_box()
        assert box["y"] + box["height"] < 560, student
        required = (task for task in result["tasks"].values() if not task["bonus"])
        first = next(
            (task["id"] for task in required if task["verdict"] != "passed"), "No function"
        )
        assert first in page.inner_text(".next"), student
        page.close()


def test_only_the_wrong_helper_is_blamed(graded):
    tasks = results_in(graded("parzen", "examples"))["variance_for_sigma"]["tasks"]
    assert tasks["parzen_experiment"]["carried_forward"]
    assert tasks["parzen_experiment"]["failed_helpers"] == ["my_parzen"]


def test_each_wrong_curve_is_shown_over_its_own_right_one(graded):
    plot = results_in(graded("parzen", "examples"))["variance_for_sigma"]["tasks"]["plot_estimates"]
    shown = [(chart["title"], chart["strokes"][0]["label"]) for chart in plot["figure"]["charts"]]
    assert shown == [(f"sigma = {s}.0", f"right: the curve for sigma = {s}") for s in (100, 300)]


def test_busy_cores_change_no_grade(graded, tmp_path):
    quiet = graded("parzen", "examples")
    shutil.copy(quiet / "grader.json", tmp_path)  # The same seed.
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 120: pass"]
    others = [subprocess.Popen(spin) for _ in range(2 * len(os.sched_getaffinity(0)))]
    try:
        grader("grade", "parzen", ROOT / "assignments/parzen/examples", "--out", tmp_path)
    finally:
        for other in others:
            other.kill()
            other.wait()
    assert results_in(tmp_path) == results_in(quiet)


def test_the_demo_shows_held_work_a_group_a_slip_and_a_copy(tmp_path):
    out = tmp_path / "demo"
    command = ["make", "-o", f"{sys.prefix}/installed", "demo", f"VENV={sys.prefix}", f"DEMO={out}"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert f"bin/grader mark {out}\n" in printed
    results = results_in(out)
    assert [id for id, result in results.items() if result["score"] is None] == ["missing_package"]
    mistakes = [result["tasks"]["my_parzen"]["mistakes"] for result in results.values()]
    assert mistakes.count(["variance_for_sigma"]) == 2
    assert results["same_oddity_notebook"]["tasks"]["compute_Lh"]["slips"]
    assert (out / "similarity.csv").read_text().split()[1].startswith("all_right,renamed_copy,")
