import pytest

from grader.model.paths import file_stem
from grader.reports.feedback import feedback_page
from grader.reports.overview import class_page
from tests.browser import PHONE, scrolls_sideways
from tests.grader.reports.records import MARKUP, diagnosed, graded, not_graded, saying, task


def listed(page):
    return page.locator("#students tbody th a").all_inner_texts()


def groups(page, section):
    return [
        group.locator("a").all_text_contents() for group in page.locator(f"{section} .group").all()
    ]


def scoring(student, score, **fields):
    return graded(student, task(score=score, max_score=10), **fields)


def test_students_sort_by_name_and_by_score_as_numbers(show):
    page = show(class_page([scoring("s10", 9), scoring("s9", 10), scoring("s2", 9.5)]))
    assert listed(page) == ["s2", "s9", "s10"]
    page.get_by_role("button", name="Score").click()
    assert listed(page) == ["s10", "s2", "s9"]
    page.get_by_role("button", name="Score").click()
    assert listed(page) == ["s9", "s2", "s10"]


def test_the_filter_agrees_with_the_tables_which_say_what_bonus_and_lateness_did(show):
    results = [
        graded("a", diagnosed("density"), task("extra", bonus=True), name="Łukasz " + "x" * 60),
        graded("b", task("density_2d", "wrong", title="In the plane"), late_penalty=1.5),
    ]
    page = show(class_page(results))
    page.set_viewport_size({"width": PHONE, "height": 800})
    assert page.locator("#students small").all_inner_texts() == ["with 2 bonus", "\u22121.5 late"]
    assert page.locator("#students").bounding_box()["width"] < PHONE
    assert "Nothing needs a look" in page.inner_text("main")
    for text, found in {"lukasz": "a", "density": "a", "variance": "a", "plane": "b"}.items():
        page.fill("#filter", text)
        assert listed(page) == [found]
    page.evaluate("location = 'about:blank'")
    page.wait_for_url("about:blank")
    page.go_back()
    page.get_by_text("Showing 1 of 2").wait_for()


def test_the_filter_finds_names_without_their_accents_and_failed_tasks(show):
    page = show(class_page([scoring("s1", 9, name="Žluťoučký"), graded("s2", diagnosed())]))
    page.fill("#filter", "zlut")
    assert listed(page) == ["s1"]
    page.fill("#filter", "density")
    assert listed(page) == ["s2"]


def test_a_student_without_a_grade_is_flagged_and_counts_in_no_statistic(show):
    results = [graded("s1", task()), graded("s2", diagnosed()), not_graded("s3")]
    page = show(class_page(results))
    assert groups(page, "#held") == [["s3"]]
    assert page.locator(".figures dd").all_inner_texts() == [
        "2 / 3",
        "1 / 2",
        "1 / 2",
        "0 / 2",
        "2 / 2",
    ]
    assert "50%" in page.inner_text("#tasks tbody")


def test_a_score_on_a_boundary_belongs_to_the_band_above(show):
    page = show(class_page(scoring(f"s{score}", score) for score in (0, 2.99, 3, 9.99, 10, 13)))
    assert "".join(page.locator(".histogram div").all_inner_texts()).split() == ["10110000012"]


def test_mistakes_and_shared_unrecognised_answers_list_their_students(show):
    def odd(student, fingerprint):
        return graded(student, *(task(id, "wrong", fingerprint=fingerprint) for id in "ab"))

    known = diagnosed("b")
    results = [graded("s1", diagnosed("a")), graded("s2", known), graded("s3", known)]
    page = show(class_page([*results, odd("s4", "x"), odd("s5", "y"), odd("s6", "x")]))
    assert groups(page, "#mistakes") == [["s2", "s3"], ["s1"]]
    assert groups(page, "#shared") == [["s4", "s6"]]
    assert page.locator("#shared code").all_inner_texts() == ["a", "b"]


@pytest.mark.parametrize("student", ["50% #1?", "č a/b", "javascript:alert(1)"])
def test_a_row_leads_to_that_students_feedback(show, tmp_path, student):
    result = scoring(student, 7)
    (tmp_path / "feedback").mkdir()
    (tmp_path / f"feedback/{file_stem(student)}.html").write_text(feedback_page(result), "utf-8")
    page = show(class_page([result]))
    page.click("#students tbody th a")
    assert page.inner_text(".score") == "7 / 10"


def test_markup_from_a_student_stays_text(show):
    page = show(class_page([saying(MARKUP), not_graded("s2", MARKUP)]))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert MARKUP in listed(page)


def test_a_large_class_is_searched_and_printed_whole_but_shown_in_part(show):
    page = show(class_page(graded(f"s{number}", diagnosed()) for number in range(5000)))
    rows = page.locator("#students tbody tr")
    assert rows.count() == 200
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert rows.count() == 5000
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.fill("#filter", "s4999")
    assert listed(page) == ["s4999"]
    page.fill("#filter", "s4")
    page.click("#show-all")
    assert rows.count() == 1111


@pytest.mark.parametrize("results", [[], [not_graded("s1")], [saying("W" * 300, "w" * 60)]])
def test_any_class_fits_a_phone(show, results):
    assert not scrolls_sideways(show(class_page(results), width=PHONE))
