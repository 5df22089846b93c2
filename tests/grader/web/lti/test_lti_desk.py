"""The desk as LTI staff have it, and what an operator can remove."""

import re
import signal
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser import chromium  # noqa: F401
from tests.commands import RIGHT_TOY, ROOT, grader, write
from tests.grader.course.similarity.classmates import ROUNDABOUT, disguised
from tests.grader.web.desk.desks import QUESTION, SUMS, dead_links, decide, group_on, work
from tests.grader.web.lti.platform import CLIENT_ID, Platform
from tests.grader.web.running import TOY_ONLY, free_port, serve, until

WITH_POLICY = TOY_ONLY + "policy = 'policy.toml'\n"


def test_marks_reach_the_platform_and_survive_a_kill_and_a_regrade(tmp_path, chromium):  # noqa: F811
    port = free_port()
    write(tmp_path, {"policy.toml": QUESTION})
    with Platform(port, "canvas") as lms, chromium.new_context() as context:
        with serve(tmp_path, lms.settings + WITH_POLICY, port=port) as service:
            lms.register(tmp_path)
            for user in ("ann", "bob"):
                lms.launch(user).upload(f"{SUMS}# Answer: why\n# To make it fair.")
            until(lambda: lms.gradebook() == {"ann": 4, "bob": 4})
            assert lms.scores[-1]["gradingProgress"] == "PendingManual"
            page = context.new_page()
            page.goto(lms.course_page("teacher", "instructor"))
            tool = page.frame_locator("iframe")
            tool.get_by_role("link", name="Marking desk").click()
            tool.get_by_role("link", name="mean: sum_for_mean").click()
            expect(tool.get_by_text("a.py Open attempt 1")).to_be_visible()
            for pile, button in (None, "Add and apply to all 2"), ("Why divide?", "Add and apply"):
                if pile:
                    tool.get_by_role("link", name="Queue").click()
                    tool.get_by_role("link", name=pile).click()
                    expect(tool.get_by_text("To make it fair.").first).to_be_visible()
                tool.get_by_label("New comment").fill("Nearly.")
                tool.get_by_label("Points", exact=True).fill("1")
                tool.get_by_role("button", name=button).click()
                expect(tool.get_by_text("Saved.")).to_be_visible()
            page.keyboard.type("n1n")
            expect(tool.get_by_text("2 of 2 students")).to_be_visible()
            service.stop(signal.SIGKILL)

        write(tmp_path, {"policy.toml": f"bonus_at_most = 0.5\n{QUESTION}"})
        with serve(tmp_path, f"lease_seconds = 1\n{lms.settings}{WITH_POLICY}", port=port):
            tool.get_by_role("link", name="Gradebook").click()
            tool.get_by_role("button", name="Regrade all attempts").click()
            expect(tool.get_by_text("The regrade has begun.")).to_be_visible()
            until(lambda: lms.gradebook() == {"ann": 5.5, "bob": 5.5})
            last = lms.scores[-1]
            assert (last["gradingProgress"], last["scoreMaximum"]) == ("FullyGraded", 8)
            canvas = "https://canvas.instructure.com/lti/submission"
            assert sum(score[canvas]["new_submission"] for score in lms.scores) == 2
            ann = lms.launch("ann")
            feedback = ann.get(ann.reports()[0]).text
            assert ("Nearly." in feedback, "Back to the assignment" in feedback) == (True, True)


def test_only_the_courses_staff_reach_it_and_they_can_resend_a_refused_score(lms):
    ann, own = lms.launch("ann", course="desk"), lms.launch("teacher", "staff", "desk")
    lms.refusals["desk"] = [(422, "The assignment is unpublished")]
    ann.upload(SUMS)
    until(lambda: "unpublished" in own.get("desk/gradebook").text)
    for path in ("", "students", "history", "gradebook", "grades.csv", "work", "file", "feedback"):
        assert ann.get(f"desk/{path}").status_code == 403
    for path in ("decide", "undo", "regrade", "resend"):
        assert ann.post(f"desk/{path}").status_code == 403
    assert ann.get(own.url + "desk/").status_code == 401
    other = lms.launch("teacher", "staff", "another")
    decide(other, "ann", "grade", 404, at="desk/", points="1")
    attempt = re.search(r"class/review/attempt-\w+", work(own, "ann", "mean", "desk/"))[0]
    assert [each.get(attempt).status_code for each in (own, other, ann)] == [200, 404, 403]

    own.post("desk/resend")
    until(lambda: lms.gradebook("desk") == {"ann": 4})

    def read(url):
        answer = own.get(url)
        return "" if url.endswith("kit.zip") else answer.text if answer.is_success else None

    assert dead_links(own.url, read) == []


def test_the_best_attempt_an_extension_and_an_upload_that_is_not_graded(tmp_path):
    port = free_port()
    policy = "attempt_that_counts = 'best'\ndue = 2020-01-01\ntimezone = 'UTC'\n"
    write(tmp_path, {"policy.toml": f"{policy}late_percent_per_day = 5\nlate_percent_at_most = 50"})
    with Platform(port, "canvas") as lms, serve(tmp_path, lms.settings + WITH_POLICY, port=port):
        lms.register(tmp_path)
        ann, teacher = lms.launch("ann"), lms.launch("teacher", "staff")
        assert "handed in now loses 50%" in ann.get().text
        for name, source in ("a.py", RIGHT_TOY), ("b.py", SUMS), ("c.ipynb", '{"cells": ['):
            ann.upload(source, name)
        until(lambda: len(ann.reports()) == 3 and lms.gradebook() == {"ann": 3})
        page = ann.get().text
        assert all(t in page for t in ("latest upload was not graded", "It is damaged", "b.py"))
        assert "has reached the gradebook" not in page
        decide(teacher, "ann", "due", at="desk/", time="2099-01-01")
        until(lambda: lms.gradebook() == {"ann": 6})
        assert "handed in now loses" not in ann.get().text


def test_an_earlier_releases_database_opens_whole_and_a_course_can_be_forgotten(tmp_path):
    port, dump = free_port(), (ROOT / "tests/released/88f0413/service.sql").read_text()
    with Platform(port, "canvas") as lms:
        lms.issuer = "https://lms.example"
        with closing(sqlite3.connect(tmp_path / "service.db")) as database:
            database.executescript(re.sub(r"http://localhost:\d+", lms.url, dump))
        with serve(tmp_path, lms.settings + TOY_ONLY, port=port):
            teacher = lms.launch("teacher", "staff")
            assert "2 of 2 students" in teacher.get("desk/").text
            decide(teacher, "ann", "score", at="desk/", item="mean", points="1")
            teacher.post("desk/regrade")
            until(lambda: "Being graded" not in teacher.get("desk/gradebook").text and lms.scores)
            assert lms.gradebook() == {
                "ann": 5
            }  # The other score has not changed, and is not sent.

            lms.launch("cyd", course="kept").upload(RIGHT_TOY + "# Another course")
            listed = grader("forget", "--home", tmp_path).stdout
            [course] = re.findall(r"(\w+) .*course-1.* 2 uploads", listed)
            grader("forget", "--home", tmp_path, course, "--yes")
            assert "0 of 0 students" in teacher.get("desk/").text
            content = b"".join(path.read_bytes() for path in tmp_path.glob("service.db*"))
            assert (b"Another course" in content, b"sum_for_mean" in content) == (True, False)
            grader("register", "--home", tmp_path, "--remove", "--client-id", CLIENT_ID)
            assert teacher.get("desk/").status_code == 403


def test_staff_see_which_work_is_alike_in_their_own_course(lms):
    sources = {"ann": ROUNDABOUT, "bob": disguised(ROUNDABOUT)} | dict.fromkeys("cdef", RIGHT_TOY)
    for user, source in sources.items():
        lms.launch(user, course="alike").upload(source)
    lms.launch("gil", course="apart").upload(ROUNDABOUT)
    until(lambda: len(lms.gradebook("alike")) == len(sources) and lms.gradebook("apart"))
    own, other = (lms.launch("teacher", "staff", course) for course in ("alike", "apart"))
    [pair] = re.findall(r"desk/pair\?pair=\w+", own.get("class/index.html").text)
    assert "np.einsum" in re.sub("<[^>]*>", "", own.get(pair).text)
    assert other.get(pair).status_code == 404
    assert "Nothing stands out" in other.get("desk/alike").text
    ann = lms.launch("ann", course="alike")
    assert {ann.get(path).status_code for path in (pair, "desk/alike", "desk/similarity.csv")} == {
        403
    }

    group = {"group": group_on(own.get("desk/alike").text)}
    assert [each.post("desk/dismiss", data=group).status_code for each in (ann, own)] == [403, 303]
    assert pair not in own.get("class/index.html").text
