"""The list of submissions that are alike, through the real command, report and desk."""

import csv
import random
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, chromium, open_page  # noqa: F401
from tests.commands import RIGHT_TOY, ROOT, TOY_LAB, grader, results_in, write
from tests.grader.course.similarity.classmates import ROUNDABOUT, disguised, honest, in_a_notebook
from tests.grader.web.desk.desks import Desk, dead_links, group_on

COPIES = {
    "ann.py": ROUNDABOUT,
    "=bob.py": ROUNDABOUT,
    "cyd.ipynb": in_a_notebook(disguised(ROUNDABOUT)),
}


def pairs_in(out):
    with (out / "similarity.csv").open() as file:
        rows = list(csv.DictReader(file))
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    return [(row["student"], row["other"]) for row in rows]


def grade(folder, files, *options, expect=0):
    write(folder / "class", files)
    command = "grade", TOY_LAB, folder / "class", "--out", folder / "out"
    return grader(*command, *options, expect=expect)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alike")
    assert "Unusually alike: 1 group" in grade(folder, honest(12) | COPIES).stdout
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "copy")


def test_copies_are_listed_and_nothing_of_it_reaches_a_student(graded):
    out = graded / "out"
    assert pairs_in(out) == [("'=bob", "ann"), ("'=bob", "cyd"), ("ann", "cyd")]
    assert {result["score"] for result in results_in(out).values()} == {6}
    for path in (out / "results/ann.json", out / "feedback/ann.html"):
        assert not re.search("bob|cyd|alike|similar", path.read_text())


def test_a_pair_opens_side_by_side_with_its_counts(graded, open_page):  # noqa: F811
    page = open_page(graded / "out/index.html", PHONE)
    expect(page.locator("#alike")).to_contain_text("1 group stands out among 15 submissions with")
    page.get_by_role("link", name="=bob and ann").click()
    expect(page.get_by_role("listitem")).to_have_text(
        "“Kahan's trick keeps the lost digits apart <b>here</b>” only these two"
    )
    marked = page.locator(".few", has_text="order = np.argsort")
    expect(marked.locator("b")).to_have_text(["1", "1"])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_a_dismissal_outlasts_a_regrade_but_not_a_new_member(folder):
    out = folder / "out"
    with Desk(out) as desk, desk.person("Tutor") as tutor:
        assert dead_links(desk.url + "alike", lambda url: tutor.get(url).text) == []
        group = {"group": group_on(tutor.get("alike").text), "text": "They asked first."}
        assert tutor.post("dismiss", data=group).status_code == 303
        assert tutor.post("dismiss", data=group).status_code == 409
        assert tutor.post("restore", data=group).status_code == 303
        assert "ann,cyd" in tutor.get("similarity.csv").text
        tutor.post("undo")
        assert "They asked first." in tutor.get("alike").text
        assert "dismissed from the list" in tutor.get("history").text
    assert pairs_in(out) == []
    assert "They asked" not in (out / "feedback/ann.html").read_text()

    assert "alike" not in grade(folder, {"ann.py": disguised(ROUNDABOUT, 1)}).stdout
    assert "Nothing else stands out" in (out / "index.html").read_text()
    grade(folder, {"dee.py": ROUNDABOUT})
    assert [other for _, other in pairs_in(out)] == ["dee"] * 3


def test_hidden_names_stay_hidden(graded):
    with Desk(graded / "out") as desk, desk.person("Tutor") as tutor:
        tutor.cookies["hide-names"] = "1"
        listed = tutor.get("alike").text
        pages = [tutor.get(link).text for link in re.findall(r"pair\?pair=\w+", listed)]
    assert len(pages) == 3
    assert not re.search(r"\b(?:ann|bob|cyd)\b", "".join([listed, *pages]))


def test_a_team_is_not_listed_against_itself(folder):
    write(folder, {"out/overrides.csv": "Student;Team\nann;Owls\ncyd; owls\nlater;Owls\n"})
    assert "later" not in grade(folder, {}).stdout
    assert pairs_in(folder / "out") == [("'=bob", "ann"), ("'=bob", "cyd")]
    assert len(list(folder.glob("out/similarity/*.html"))) == 2
    grade(folder / "next", honest(6) | {"ann.py": ROUNDABOUT}, "--earlier", folder / "out")
    assert pairs_in(folder / "next/out") == [("ann", "out/=bob")]


def test_a_canvas_group_is_a_team(tmp_path):
    files = {f"plain{n}_{4100 + n}_{880200 + n}_toy.py": RIGHT_TOY for n in range(12)}
    shared = ("ann_4021_880113_toy.py", "bob_4022_880113_toy.py", "cyd_4023_880114_toy.py")
    grade(tmp_path, files | dict.fromkeys(shared, ROUNDABOUT))
    assert pairs_in(tmp_path / "out") == [("4021", "4023"), ("4022", "4023")]


def test_an_earlier_year_is_compared_and_remembered(graded, tmp_path):
    earlier = shutil.copytree(graded / "out", tmp_path / "2026")
    before = {path: path.stat().st_mtime_ns for path in earlier.rglob("*")}
    grade(tmp_path, honest(3) | {"ann.py": disguised(ROUNDABOUT, 2)}, "--earlier", earlier)
    listed = [("ann", "2026/=bob"), ("ann", "2026/cyd")]  # Ann is taking the course again.
    assert sorted(pairs_in(tmp_path / "out")) == listed
    (page := next(tmp_path.glob("out/similarity/*.html"))).unlink()
    grade(tmp_path, {})
    assert (sorted(pairs_in(tmp_path / "out")), page.exists()) == (listed, True)
    assert before == {path: path.stat().st_mtime_ns for path in earlier.rglob("*")}

    shutil.rmtree(earlier)
    grade(tmp_path, {})
    assert "is gone, so it was not compared" in (tmp_path / "out/index.html").read_text()
    for wrong, cause in ("class", "holds no results"), ("out", "this run's own folder"):
        assert cause in grade(tmp_path, {}, "--earlier", tmp_path / wrong, expect=2).stderr


def test_a_released_folder_can_be_an_earlier_year(tmp_path):
    grade(tmp_path, honest(1), "--earlier", ROOT / "tests/released/88f0413/out")
    assert re.search(r"and \d from out\.", (tmp_path / "out/index.html").read_text())


def test_source_that_cannot_be_read_is_passed_over_with_a_note(tmp_path):
    rng, mean = random.Random(0), "def mean(x):\n    return {}\n"
    doubling = "".join(f"def f{n}(x): return f{n + 1}(x) + f{n + 1}(x + 1)\n" for n in range(60))
    files = {
        "broken.py": ROUNDABOUT.replace("walked = ", "walked = = "),
        "deep.py": mean.format("x" + ".real" * 900),
        "doubling.py": doubling + mean.format("0 if len(x) else f0(x)"),
        "huge.py": RIGHT_TOY + "".join(f"# {rng.random()}\n" for _ in range(20_000)),
    }
    grade(tmp_path, honest(12) | files | {"ann.py": ROUNDABOUT})
    assert pairs_in(tmp_path / "out") == [("ann", "broken")]
    report = re.sub(r"<[^>]*>", "", (tmp_path / "out/index.html").read_text())
    assert "broken: the source of centre could not be parsed." in report
    for name in ("deep", "doubling", "huge"):
        assert re.search(rf"{name}: the source of mean.* is too large or too deeply", report)
