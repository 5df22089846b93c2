import json

import pytest

from grader.gradescope.report import results_json
from grader.model.results import Chart, Figure, Listing, Slip, Stroke
from grader.reports.feedback import feedback_page
from grader.reports.terminal import terminal_report
from tests.browser import PHONE, scrolls_sideways
from tests.grader.reports.records import MARKUP, diagnosed, graded, not_graded, saying, task


def test_a_failed_task_shows_its_diagnosis_once_with_the_failing_call(show):
    page = show(feedback_page(graded("s1", diagnosed(), task("prior"))))
    assert page.inner_text(".score") == "2 / 4"
    assert page.inner_text("#task-density .callout code") == "sigma"
    assert page.inner_text("#task-density").count("The window's width is") == 1
    assert "Start with density. The window's width is" in page.inner_text(".next")
    assert page.locator("dt").all_inner_texts() == ["Call", "Expected", "Returned"]
    assert page.locator("dd").all_inner_texts() == ["density([0], [1], 2)", "0.176", "0.0967"]


def test_a_task_whose_helper_failed_is_carried_forward_or_points_to_it(show):
    carried = task("width", carried_forward=True, failed_helpers=["density"])
    failed = task("rule", "wrong", failed_helpers=["density"])
    page = show(feedback_page(graded("s1", diagnosed(), carried, failed)))
    assert page.inner_text("#task-width .outcome") == "Carried forward"
    assert "It builds on density, which did not pass" in page.inner_text("#task-rule")


def test_only_a_required_task_fails_by_being_left_out(show):
    result = graded("s1", task("prior", "missing"), task("extra", "missing", bonus=True))
    page = show(feedback_page(result))
    assert page.locator(".outcome").all_inner_texts() == ["Missing", "Not attempted"]
    assert "0 of 1 task passed" in page.inner_text("body")


def test_the_summary_counts_the_instructors_marks_and_not_the_verdicts_that_they_replace():
    marked = task("prior", score=0.5, overridden_from=2)
    page = feedback_page(graded("s1", marked, task("extra", bonus=True)))
    assert "0 of 1 task passed." in page
    assert "<b>0.5</b> / 2 + 2 bonus" in page


@pytest.mark.parametrize(
    ("required", "total", "shown"),
    [
        (20, 24, "20 / 20 + 4 bonus"),
        (15, 19, "15 / 20 + 4 bonus"),
        (20, 22, "20 / 20 + 2 bonus"),  # The policy caps the bonus.
        (20, 19.2, "19.2 / 20"),  # It is late.
        (10, 15, "11 / 20 + 4 bonus"),  # The instructor has added a point.
        (20, 25, "20 / 20 + 5 bonus"),
    ],
)
def test_a_score_adds_up_to_the_grade_and_only_its_bonus_passes_the_maximum(required, total, shown):
    tasks = task(score=required, max_score=20), task("extra", score=4, max_score=6, bonus=True)
    result = graded("s1", *tasks, score=total)
    assert "<b>{}</b> {}</p>".format(*shown.split(" ", 1)) in feedback_page(result)
    assert f"Score: {shown}\n" in terminal_report(result, colour=False, width=80)
    assert json.loads(results_json(result))["output"].startswith(f"Score: {shown}\n")


def test_no_grade_is_not_shown_as_zero(show):
    page = show(feedback_page(not_graded("s1")))
    assert page.inner_text(".score") == "Not graded"
    assert "The archive is damaged." in page.inner_text(".callout")


def test_markup_from_a_student_stays_text(show):
    page = show(feedback_page(saying(MARKUP)))
    assert page.locator("img, script").count() == 0
    assert page.title().endswith(MARKUP)
    assert page.locator("dd").all_inner_texts() == [MARKUP] * 5


@pytest.mark.parametrize("result", [saying("W" * 300), not_graded("s1", "W" * 300)])
def test_long_words_fit_a_phone(show, result):
    assert not scrolls_sideways(show(feedback_page(result), width=PHONE))


def test_curves_in_one_chart_are_told_apart(show):
    strokes = [Stroke("right", b"", "right: a"), Stroke("right", b"", "right: b")]
    strokes += [Stroke("line", b""), Stroke("line", b"")]
    figure = Figure("", [Chart("", "", "", (0, 1), (0, 1), strokes)])
    page = show(feedback_page(graded("s1", task("plot", "wrong", figure=figure))))
    names = ["right: a", "right: b", "yours: curve 1", "yours: curve 2"]
    assert page.locator(".key span").all_inner_texts() == names
    dashes = "paths => paths.map(path => path.getAttribute('stroke-dasharray'))"
    right_a, right_b, first, second = page.locator(".key path").evaluate_all(dashes)
    assert right_a != right_b
    assert first != second


def test_failures_come_first_and_a_listing_stays_text(show):
    listings = [Listing("a.py", 1, [MARKUP])]
    failed = task("rule", "wrong", listings=listings, slips=[Slip("a.py, line 1", "name", 1, 4)])
    page = show(feedback_page(graded("s1", task("prior"), failed)))
    assert page.locator("h2").all_inner_texts() == ["To fix", "Passed"]
    assert page.text_content(".listing").strip() == MARKUP
    assert page.inner_text("mark") == MARKUP[1:4]
