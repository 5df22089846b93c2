"""The marking desk, through the real commands and a real browser."""

import csv
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from grader.course.answers import answers_to
from grader.intake.work import read_work
from tests.browser import PHONE, chromium, scrolls_sideways  # noqa: F401
from tests.commands import GRADER, RIGHT_TOY, ROOT, TOY_LAB, grader, notebook, results_in, write
from tests.grader.web.desk.desks import QUESTION, SUMS, Desk, dead_links, decide, group_on, work
from tests.grader.web.running import until

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
ODD = RIGHT_TOY.replace("x - mean(x)", "x * x")
SMALL_CLASS = {
    "class/ann.py": SUMS,
    "class/bob.py": SUMS,
    "class/cyd.py": "import not_a_package\n" + RIGHT_TOY.replace("np.sum", "not_a_package.sum"),
    "class/dee.zip": "broken",
    "class/eve/a.py": f"# {SCRIPT}\n{ODD}".replace("x * factor", f"int({SCRIPT!r})"),
    "class/eve/report.pdf": SCRIPT,
    "class/eve/<b>notes.txt": SCRIPT,
    "class/fay.py": ODD,
}


def grade(folder, expect=1):
    return grader("grade", TOY_LAB, "class", "--out", "out", cwd=folder, expect=expect).stdout


def grades(folder):
    with (folder / "out/grades.csv").open() as file:
        return {row["student"]: row["score"] for row in csv.DictReader(file)}


def flags(folder, student):
    notes = results_in(folder / "out")[student]["notes"]
    return " ".join(note["text"] for note in notes if note["needs_review"])


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("small"), SMALL_CLASS)
    grade(folder)
    return folder


@pytest.fixture
def small(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "small")


@pytest.fixture
def page(chromium):  # noqa: F811
    with chromium.new_context() as context:
        yield context.new_page()


def sit_down(page, desk):
    page.goto(desk.url)
    page.get_by_label("Your name").fill("Marker")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Queue")).to_be_visible()


def test_a_group_in_one_action_and_answers_in_two_keys_survive_a_kill_and_a_regrade(tmp_path, page):
    students = [f"s{n:02}" for n in range(30)]
    for n, student in enumerate(students):
        code, answer = SUMS if n < 10 else RIGHT_TOY, "Good words." if n % 3 else "Poor words."
        prose = {"cell_type": "markdown", "source": f"### Answer: why\n\n{answer}"}
        files = [
            {"a.py": f"{code}\n# ### Answer: why\n#\n# {answer}\n"},
            {"a.ipynb": notebook(code, prose)},
            {"a.py": code, "answers.md": f"### Answer: why\n{answer}\n## Question: next"},
        ]
        write(tmp_path / "class" / student, files[n // 10])
    write(tmp_path, {"out/policy.toml": QUESTION})
    assert "Waiting for a question to be marked: 30" in grade(tmp_path)
    assert set(grades(tmp_path).values()) == {""}

    with Desk(tmp_path / "out") as desk:
        sit_down(page, desk)
        page.get_by_role("link", name="mean: sum_for_mean").click()
        page.get_by_label("New comment").fill("Divide by the count.")
        page.get_by_label("Points", exact=True).fill("1")
        page.get_by_role("button", name="Add and apply to all 10").click()
        expect(page.locator("#score")).to_have_text("1 / 2")

        page.keyboard.type("qn")  # From here on, by the keyboard alone.
        expect(page.get_by_text("1 of 30")).to_be_visible()
        for number, (text, points) in enumerate([("Well said.", "3"), ("Too vague.", "1")], 1):
            page.keyboard.type(f"a{text}")
            page.keyboard.press("Tab")
            page.keyboard.type(f"{points}\n")
            expect(page.locator("#score")).to_have_text(f"{points} / 3")
            page.keyboard.press(str(number))
            expect(page.locator("#score")).to_have_text("Not marked")
        for at in range(1, 31):
            expect(page.get_by_text(f"{at} of 30", exact=True)).to_be_visible()
            key = {"Good words.": "1", "Poor words.": "2"}[page.inner_text(".answer")]
            page.keyboard.type(f"{key}n")
        expect(page.get_by_text("30 of 30 students")).to_be_visible()

        page.get_by_role("link", name="Why divide?").click()
        page.get_by_label("Edit comment 2").click()
        page.get_by_label("Worth").last.fill("1.5")
        page.get_by_role("button", name="Change for everyone").last.click()
        expect(page.locator("#comment-2")).to_contain_text("+1.5")
        desk.stop(signal.SIGKILL)

    with (tmp_path / "out/marks.jsonl").open("a") as log:
        log.write('{"marker":"cut short')
    due = {s: f"{(5 if n < 10 else 6) + (3 if n % 3 else 1.5):g}" for n, s in enumerate(students)}
    rows = "".join(f"{student},,#\n" for student in students)
    write(
        tmp_path,
        {"book.csv": f"Username,Toy statistics Points Grade,End-of-Line Indicator\n{rows}"},
    )
    grader(
        "export", "out", "--gradebook", "book.csv", "--out", "up.csv", "--out-of", 8, cwd=tmp_path
    )
    exported = list(csv.reader((tmp_path / "up.csv").read_text().splitlines()))[1:]
    assert {row[0]: row[1] for row in exported} == grades(tmp_path) == due
    shutil.rmtree(tmp_path / "out/stored")
    grade(tmp_path, expect=0)
    assert grades(tmp_path) == due
    feedback = (tmp_path / "out/feedback/s00.html").read_text()
    assert all(text in feedback for text in ("Divide by the count.", "Too vague.", "1.5 / 3"))
    assert "Marker" not in feedback


def test_a_group_takes_later_members_and_decisions_are_flagged_when_their_ground_moves(small):
    with Desk(small / "out") as desk, desk.person("A") as a:
        group = group_on(work(a, "ann", "mean"))
        decide(a, "ann", "score", item="mean", group=group, points="1,5", text="Nearly.")
        decide(a, "bob", "leave", item="mean", group=group)
        decide(a, "fay", "score", item="centre", points="2")
        decide(a, "dee", "grade", points="3")
        assert "too far" in decide(a, "dee", "due", 422, time="9999-12-31 23:59 -1200")
        decide(a, "cyd", "score", item="mean", points="2")
        write(small, {"class/gus.py": SUMS, "class/fay.py": f"{ODD}# again"})
        grade(small, expect=0)
        due = {"ann": "5.5", "bob": "4", "cyd": "6", "dee": "3", "fay": "5", "gus": "5.5"}
        assert grades(small) == due | {"eve": "2"}
        assert (flags(small, "gus"), "earlier attempt" in flags(small, "fay")) == ("", True)
        assert "Decisions that need another look" in a.get("").text
        decide(a, "fay", "confirm:score/centre/")
        until(lambda: not flags(small, "fay"))

        policy = "[tasks]\nmean = 2\ncentre = 4\n[credit]\nmean.sum_for_mean = 0.25"
        write(small, {"out/policy.toml": policy})
        grade(small, expect=0)
        assert "when the grader gave 0, not 0.5" in flags(small, "ann")
        assert "when it was worth 3, not 4" in flags(small, "fay")
        assert (grades(small)["ann"], grades(small)["bob"]) == ("5.5", "4.5")


def test_equal_changes_form_a_group_that_only_staff_see_and_one_slip_earns_its_share(small):
    adds = RIGHT_TOY.replace("x - mean(x)", "x + mean(x)")
    slips = {"class/fay.py": adds, "class/gus.py": adds.replace("+ mean(x)", "+ np.mean(x)")}
    write(small, slips | {"out/policy.toml": "[credit]\none_slip = 0.5"})
    grade(small)
    assert (grades(small)["fay"], grades(small)["ann"]) == ("4.5", "4")
    with Desk(small / "out") as desk, desk.person("A") as a:
        queue = a.get("").text
        assert ("centre: the same slip" in queue, "the same wrong answer" in queue) == (True, False)
        assert all(text in work(a, "fay", "centre") for text in ("A - B", "A small change"))
        assert "The hidden call that fails" in work(a, "ann", "mean")
    for_students = "".join(p.read_text() for p in small.glob("out/[fr]e[es]*/*"))
    assert ("A - B" in for_students, "hidden_call" in for_students) == (False, False)


def test_people_mark_at_once_and_while_grade_runs_and_lose_nothing(small):
    with Desk(small / "out") as first, Desk(small / "out") as second:
        a, b = first.person("A"), second.person("B")
        decide(a, "ann", "score", item="mean", points="1", since="0")
        refused = decide(b, "ann", "score", 409, item="mean", points="2", since="0")
        assert "A has just decided" in refused
        shutil.rmtree(small / "out/stored/work")
        with subprocess.Popen(
            [*GRADER, "grade", TOY_LAB, "class", "--out", "out"], cwd=small
        ) as run:

            def keep_marking(person):
                made = 0
                while run.poll() is None or not made:
                    decide(person, "bob", "change", points="0.01")
                    made += 1
                return made

            with ThreadPoolExecutor() as pool:
                made = sum(pool.map(keep_marking, (a, b)))
        decide(b, "fay", "change", points="-1", text="Copied.")
        assert a.post("undo").status_code == 303
    found = grades(small)
    assert (found["ann"], float(found["bob"]), found["fay"]) == (
        "5",
        round(3.99 + made / 100, 2),
        "2",
    )


def test_lines_extensions_hidden_names_and_bad_input_at_a_phones_width(small, page):
    policy = "due = 2027-03-05\ntimezone = 'UTC'\nlate_percent_per_day = 50"
    rows = (
        "student,submitted,change,comment,marker\nann,2027-03-06 10:00,,,\nbob,,-1,Untidy.,Boss\n"
    )
    write(small, {"out/policy.toml": policy, "out/overrides.csv": rows})
    grade(small)
    assert (grades(small)["ann"], grades(small)["bob"]) == ("2", "3")
    page.set_viewport_size({"width": PHONE, "height": 800})
    with Desk(small / "out") as desk:
        sit_down(page, desk)
        page.get_by_role("link", name="Students").first.click()
        page.get_by_role("link", name="ann").click()
        page.get_by_text("return np.sum(x)").first.click()
        page.keyboard.type("Divide here.\n")
        expect(page.locator(".source em")).to_have_text("Divide here.")
        page.get_by_label("Extension until").fill("03/04/2027")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("two ways")
        page.get_by_label("Extension until").fill("2027-03-07")
        page.keyboard.press("Enter")
        expect(page.locator("#grade")).to_have_text("3 / 5 + 1 bonus")
        page.keyboard.press("u")
        expect(page.locator("#grade")).to_have_text("2 / 5")
        page.keyboard.press("h")
        expect(page.locator("h1")).to_contain_text("Student")
        assert "ann" not in page.inner_text("#desk") + page.url
        assert not scrolls_sideways(page)
    assert "Divide here." in (small / "out/feedback/ann.html").read_text()


def test_students_files_run_no_script_and_strangers_are_kept_out(small, page):
    with Desk(small / "out") as desk, desk.person("A") as a:
        sit_down(page, desk)
        page.get_by_role("link", name="Students").first.click()
        page.get_by_role("link", name="eve").click()
        for item in ("scale", "Whole submission"):
            page.locator(".items").get_by_text(item).click()
            expect(page.locator(".items [aria-current]")).to_contain_text(item)
            assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        pdf = a.get(page.get_attribute("iframe", "src"))
        assert pdf.headers["content-type"] == "application/pdf"
        assert pdf.headers["x-content-type-options"] == "nosniff"
        assert pdf.headers["content-security-policy"].endswith("sandbox")
        assert page.title() != "ran"

        root = desk.url.rsplit("/", 2)[0]
        for path in ("/", "/wrong/", "/wrong/grades.csv"):
            assert httpx.get(root + path, trust_env=False).status_code == 403
        page.goto("about:blank")
        page.set_content(f'<form method="post" action="{desk.url}undo"><button>Go</button></form>')
        with page.expect_response("**/undo") as posted:
            page.click("button")
        assert posted.value.status == 403
        assert a.post("undo", headers={"Origin": "https://other.example"}).status_code == 403
    assert not (small / "out/marks.jsonl").exists()


def test_every_link_on_every_page_has_a_target(small):
    def from_disk(address):
        path = Path(unquote(urlsplit(address).path))
        return path.read_text() if path.exists() else None

    with Desk(small / "out") as desk, desk.person("A") as a:
        decide(a, "ann", "add", item="mean", text="Nearly.", points="1")
        assert (
            dead_links(desk.url, lambda url: r.text if (r := a.get(url)).is_success else None) == []
        )
    assert dead_links((small / "out/index.html").as_uri(), from_disk) == []
    assert "come from 1 other student" in (small / "out/review/fay.html").read_text()


@pytest.mark.parametrize(
    ("release", "after"),
    [("88f0413", {"4021": "8", "4022": "8", "4023": "9", "4024": ""}), ("format_1", None)],
)
def test_an_earlier_releases_folder_opens_whole_without_its_lab(tmp_path, release, after):
    shutil.copytree(ROOT / "tests/released" / release / "out", tmp_path / "out")
    before = grades(tmp_path)
    with Desk(tmp_path / "out") as desk, desk.person("A") as a:
        shown = csv.DictReader(a.get("grades.csv").text.splitlines())
        assert {row["student"]: row["score"] for row in shown} == before
        page = work(a, "4021", "mean")
        assert '<i class="f">centre</i>' in page or not after
        decide(a, "4021", "score", item="mean", group=group_on(page), points="2")
    assert grades(tmp_path) == (after or before | {"4022": "6"})


@pytest.mark.parametrize(
    ("policy", "error"),
    [
        ("[credit]\n'mean.typo' = 0.5", "named mistakes of mean are: sum_for_mean"),
        (QUESTION.replace("why]", "mean]"), "that no task has"),
    ],
)
def test_a_wrong_credit_or_question_is_named(small, policy, error):
    write(small, {"out/policy.toml": policy})
    assert error in grader("grade", TOY_LAB, "class", "--out", "out", cwd=small, expect=2).stderr


def test_the_kit_asks_each_question_and_its_untouched_starters_answer_none(tmp_path):
    write(tmp_path, {"p.toml": QUESTION + QUESTION.replace("why]", "how]")})
    grader(
        "release", ROOT / "templates/new_lab", "--out", "kit", "--policy", "p.toml", cwd=tmp_path
    )
    assert "Say why the sum" in (tmp_path / "kit/handout.html").read_text()
    names = ("answers.md", "new_lab.ipynb", "new_lab.py")
    files = {name: (tmp_path / "kit" / name).read_bytes() for name in names}
    assert list(answers_to("why", read_work(files))) == []
    filled = {n: c.replace(b"Write your answer here.", b"Mine.", 1) for n, c in files.items()}
    assert list(answers_to("why", read_work(filled))) == [(name, "Mine.") for name in names]
    assert list(answers_to("how", read_work(filled))) == []
