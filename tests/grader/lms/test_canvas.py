"""From an assignment's address to its gradebook, through the real command."""

import os
import random
import re
import subprocess
import time
import warnings
from datetime import timedelta
from itertools import count

import canvasapi
import pytest

from grader.errors import GraderError
from grader.lms.canvas import api, connection
from grader.lms.canvas.address import Address
from tests.commands import GRADER, RIGHT_TOY, TOY_LAB, grader, results_in, write
from tests.grader.lms.stand_in_canvas import API, DUE, TEACHER, TOKEN, Canvas

#: Out of the stand-in's 10 points, these earn 12, 10 and 4.
RIGHT, NO_BONUS, ONLY_MEAN = (
    {"toy.py": RIGHT_TOY.partition(end)[0]} for end in ("\0", "def scale", "def centre")
)
POLICY = "due = 2027-03-05T23:59:00\ntimezone = 'Europe/Prague'\nlate_percent_per_day = 10"
ENVIRONMENT = os.environ | {"CANVAS_TOKEN": TOKEN}


@pytest.fixture
def canvas():
    with Canvas() as stand_in:
        yield stand_in
    assert not stand_in.leaked


@pytest.fixture
def run(tmp_path, canvas):
    def run(command, *options, page=None, env=ENVIRONMENT, **how):
        given = (TOY_LAB, page or canvas.page, "--out", "out") if command == "grade" else ("out",)
        done = grader(command, *given, *options, cwd=tmp_path, env=env, **how)
        assert TOKEN not in done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def enrol(canvas, work, **fields):
    for id in work:
        canvas.enrol(id, **fields)
    for id, files in work.items():
        if files:
            canvas.hand_in(id, files)


def test_300_students_reach_the_gradebook_through_faults_and_a_kill(canvas, run, tmp_path):
    work = {id: (RIGHT, NO_BONUS, ONLY_MEAN)[id % 3] for id in range(1000, 1300)}
    enrol(canvas, work)
    for group in range(10):  # Teams of two, whose second member uploads for both.
        for id in (1000 + group, 1030 + group):
            canvas.students[id]["group"] = 1001 + group
        canvas.hand_in(1030 + group, work[1030 + group], DUE)
    faults = [(403, "before"), (502, "after"), (429, "before"), (0, "after"), (503, "before")]
    counters = {method: count(1) for method in ("GET", "POST", "PUT")}

    def fault(method, path):
        turn, left = divmod(next(counters[method]), 41)
        return None if left else faults[turn % len(faults)]

    canvas.fault = fault
    assert "Graded 300 of 300 from the Canvas assignment" in run("grade")

    def kill(method, path):
        if method == "PUT" and canvas.count("PUT") == 100:
            killed.kill()
            return 0, "after"
        return fault(method, path)

    canvas.fault = kill
    command, quiet = [*GRADER, "push", "out", "--yes"], subprocess.DEVNULL
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stdout=quiet) as killed:
        assert killed.wait(120) == -9
    assert 50 < sum(score is not None for score in canvas.scores().values()) < 200
    assert "Posted and read back" in run("push", "--yes")
    assert canvas.scores() == {id: (12, 10, 4)[id % 3] for id in work}
    for id in work:
        assert len(canvas.students[id]["comments"]) == 1
        assert canvas.pages(id) == [(tmp_path / f"out/feedback/{id}.html").read_bytes()]

    canvas.fault, canvas.requests = lambda *_: None, []
    assert "New files to fetch: 0 of 290" in run("grade")
    assert "Nothing to post. Up to date in Canvas: 300" in run("push")
    assert canvas.count("GET", API) == len(canvas.requests)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)


def test_canvasapi_works_against_the_same_stand_in(canvas, tmp_path):
    enrol(canvas, dict.fromkeys(range(1, 61), RIGHT))
    canvas.upload_endings = canvas.upload_endings[1:2]  # The only ending that it can follow.
    with warnings.catch_warnings(action="ignore"):  # About plain HTTP.
        assignment = canvasapi.Canvas(canvas.site, TOKEN).get_course(12).get_assignment(345)
        with pytest.raises(canvasapi.exceptions.InvalidAccessToken):
            canvasapi.Canvas(canvas.site, "wrong").get_course(12)
    rows = list(assignment.get_submissions(include=["user", "group"]))
    assert [row.user["id"] for row in rows] == list(range(1, 61))
    assert rows[0].attachments[0].get_contents() == RIGHT["toy.py"]
    assert rows[0].edit(submission={"posted_grade": 7.5}).score == 7.5
    assert rows[0].upload_comment(str(write(tmp_path, {"a.html": "Hello"}) / "a.html"))[0]
    assert (canvas.scores()[1], canvas.pages(1)) == (7.5, [b"Hello"])


def test_what_a_person_must_decide_is_left_alone_and_listed(canvas, run, tmp_path):
    enrol(canvas, dict.fromkeys(range(1, 9), RIGHT) | {9: None, 10: {"toy.zip": "broken"}})
    enrol(canvas, {11: RIGHT, 12: None}, group=70)
    canvas.students[2]["excused"] = True
    canvas.students[7] |= {"entered": 0, "matches": False}  # Canvas's own zero for missing work.
    lost = canvas.students[8]["files"][0]
    canvas.fault = lambda _, path: (404, "before") if str(lost) in path else None
    printed = run("grade", expect=1)
    assert "Excused, and so not graded: Student 2 (2)" in printed
    assert "`toy.py` could not be fetched" in printed

    canvas.fault = lambda *_: None
    for id in (3, 12):
        canvas.students[id] |= {"entered": 7, "grader": TEACHER}
    canvas.hand_in(4, {"toy-1.py": ONLY_MEAN["toy.py"]})
    for answer in ("n\n", ""):
        assert "Nothing was posted" in run("push", input=answer, expect=1)
    assert canvas.count("PUT") + canvas.count("POST") == 0
    printed = run("push", input="y\n", expect=1)
    scores = dict.fromkeys(canvas.students) | {1: 12, 3: 7, 5: 12, 6: 12, 7: 12, 12: 7}
    assert canvas.scores() == scores
    assert {id for id in scores if canvas.pages(id)} == {1, 5, 6, 7}
    for line in (
        "Student 3 (3): 7 in Canvas, 12 here",
        "again (1):\n  Student 4 (4)",
        "Student 10 (10): toy.zip",
        "Student 11 (11): Student 12 (12) is left alone",
        "Handed in nothing, so left alone (1):\n  Student 9 (9)",
    ):
        assert line in printed

    canvas.students[5]["entered"], canvas.students[6]["entered"] = 9, None
    write(tmp_path, {"out/overrides.csv": "student,score\n1,4\n5,1\n10,2\n11,3"})
    assert "overrides.csv has changed" in run("push", "--yes", expect=2)
    assert "New files to fetch: 2 of" in run("grade")
    printed = run("push", "--yes", "--replace", 3, "--replace", 12, expect=1)
    assert canvas.scores() == scores | {1: 8, 3: 12, 4: 4, 5: 9, 6: None, 8: 12, 10: 4}
    assert "Student 11 (11): 6 here, but Student 12 (12) has 12" in printed
    assert [len(canvas.pages(id)) for id in (1, 5, 7)] == [2, 1, 1]


@pytest.mark.parametrize("omitted", [(), ("cached_due_date", "entered_score")], ids=["all", "few"])
def test_one_late_penalty_applies_and_extensions_count(canvas, run, tmp_path, omitted):
    canvas.late_percent, canvas.omitted = 25, omitted
    for id, extra, days in ((1, 0, 0), (2, 0, 1.5), (3, 3, 2), (4, 3, 3.5), (5, 0, 2)):
        canvas.enrol(id, due=DUE + timedelta(extra))
        canvas.hand_in(id, NO_BONUS, DUE + timedelta(days))
    canvas.students[5]["status"] = "none"  # A teacher has forgiven it.
    run("grade")
    assert "Student 2 (2): 10 -> 5" in run("push", "--yes")
    assert canvas.scores() == {1: 10, 2: 5, 3: 10, 4: 7.5, 5: 10}

    write(tmp_path, {"out/policy.toml": POLICY})
    run("grade")
    run("push", "--yes")
    assert canvas.scores() == {1: 10, 2: 8, 3: 10, 4: 9, 5: 10}
    assert "Moved" not in run("grade")  # Though Canvas no longer calls them late.
    assert "Nothing to post" in run("push")

    canvas.students[2]["status"] = None  # A teacher brings Canvas's penalty back.
    run("push", "--yes")
    assert canvas.scores()[2] == 5


def test_a_penalty_is_not_posted_once_the_due_time_has_changed(canvas, run, tmp_path):
    for id, extra in ((1, 0), (2, 0), (3, 3), (4, 0)):
        canvas.enrol(id, due=DUE + timedelta(extra))
        canvas.hand_in(id, NO_BONUS, DUE + timedelta(1.5))
    write(tmp_path, {"out/policy.toml": POLICY})
    run("grade")
    canvas.students[1]["due"] = DUE + timedelta(3)
    canvas.students[2]["status"] = "none"
    canvas.students[3]["due"] = DUE
    assert "has changed since grading" in run("push", "--yes", expect=1)
    assert canvas.scores() == {1: None, 2: None, 3: None, 4: 8}
    run("grade")
    run("push", "--yes")
    assert canvas.scores() == {1: 10, 2: 10, 3: 8, 4: 8}


def test_a_member_whose_row_has_no_time_is_as_late_as_the_group(canvas, run, tmp_path):
    canvas.assignment["grade_group_students_individually"] = True
    enrol(canvas, dict.fromkeys((1, 2, 3)), group=70)
    canvas.hand_in(1, NO_BONUS, DUE + timedelta(1.5))
    canvas.students[2]["at"] = None
    canvas.students[3] |= {"at": None, "due": DUE + timedelta(3)}
    write(tmp_path, {"out/policy.toml": POLICY})
    for _ in range(2):
        run("grade")
        run("push", "--yes")
        assert canvas.scores() == {1: 8, 2: 8, 3: 10}


def test_a_post_that_fails_or_does_not_stick_is_reported(canvas, run):
    enrol(canvas, dict.fromkeys((1, 2, 3), RIGHT))
    run("grade")
    faults = {f"{API}/submissions/1": (400, "before"), f"{API}/submissions/2": (200, "before")}
    canvas.fault = lambda _, path: faults.get(path)
    printed = run("push", "--yes", expect=1)
    assert "Student 1 (1): 127.0.0.1 answers 400" in printed
    assert "Student 2 (2): Canvas shows no grade, not 12" in printed
    assert "Posted and read back: 1 of 3" in printed


def test_a_grade_that_is_given_while_the_push_runs_is_left_alone(canvas, run):
    enrol(canvas, dict.fromkeys(range(1, 13), RIGHT))
    run("grade")

    def meanwhile(method, path):
        if method == "PUT" and canvas.count("PUT") == 1:
            canvas.students[12] |= {"entered": 7, "grader": TEACHER}
            time.sleep(1.5)

    canvas.fault = meanwhile
    assert "Student 12 (12): 7 in Canvas, 12 here" in run("push", "--yes", expect=1)
    assert canvas.scores() == dict.fromkeys(range(1, 12), 12) | {12: 7}


def test_student_code_never_sees_the_token(canvas, run, tmp_path):
    source = "import os\ndef mean(x):\n    raise ValueError(os.getenv('CANVAS_TOKEN', 'unset'))"
    enrol(canvas, {1: {"toy.py": source}})
    run("grade", "--trust-submissions")
    assert "ValueError: unset" in str(results_in(tmp_path / "out")["1"])


def test_a_wrong_call_names_its_cause(canvas, run, tmp_path):
    enrol(canvas, {1: RIGHT})
    for token, cause in (("", "Set CANVAS_TOKEN"), ("old", "does not accept the token")):
        assert cause in run("grade", env=os.environ | {"CANVAS_TOKEN": token}, expect=2)
    assert "has no assignment 3456" in run("grade", page=f"{canvas.page}6", expect=2)
    assert not (tmp_path / "out").exists()
    (tmp_path / "out").mkdir()
    assert "was not graded from Canvas" in run("push", expect=2)
    run("grade", page=f"{canvas.page}?module_item_id=8")
    with Canvas() as other:
        assert f"belongs to {canvas.page}" in run("grade", page=other.page, expect=2)
    assert "cannot be reached" in run("grade", page=other.page, expect=2)
    canvas.assignment["published"] = False
    assert "is not published" in run("push", "--yes", expect=2)
    canvas.fault = lambda *_: (401, "before")
    assert "is not allowed to grade" in run("push", "--yes", expect=2)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("http://school.example/courses/1/assignments/2", "must begin with https"),
        ("http://localhost.example/courses/1/assignments/2", "must begin with https"),
        ("school.example/courses/1/assignments/2", "must begin with https"),
        ("https://school.example/courses/1", "not the address"),
        ("https://ann:pw@school.example/courses/1/assignments/2", "not the address"),
        ("https://school.example:x/courses/1/assignments/2", "not the address"),
        ("https://school.example/mod/assign/view.php?id=2", "any other LMS"),
    ],
)
def test_an_unfit_address_is_refused_before_any_request(page, cause):
    with pytest.raises(GraderError, match=cause):
        Address.of(page)


@pytest.mark.parametrize(
    "end",
    ["assignments/2/", "assignments/2/submissions/7#a", "gradebook/speed_grader?assignment_id=2"],
)
def test_any_page_of_the_assignment_will_do(end):
    assert Address.of(f"https://School.example/courses/1/{end}") == (
        "https://school.example",
        "1",
        "2",
    )


def test_a_list_that_goes_on_at_another_host_is_not_followed(canvas):
    enrol(canvas, dict.fromkeys(range(1, 61)))
    client = api.Canvas(Address.of(canvas.page), TOKEN)
    canvas.site = canvas.storage
    with pytest.raises(GraderError, match="leads to another site"):
        client.rows()


def test_a_site_that_stays_down_stops_the_run(canvas, monkeypatch):
    monkeypatch.setattr(connection, "_AFTER_A_FAULT", (0, 0))
    client = api.Canvas(Address.of(canvas.page), TOKEN).connection
    canvas.fault = lambda *_: (503, "before")
    with pytest.raises(GraderError, match=r"answers 503.*Run again later"):
        list(client.for_each(lambda _: client.request("GET", API), range(300)))
    assert canvas.count("GET") < 300


@pytest.mark.parametrize("seed", range(2))
def test_no_grade_or_page_reaches_another_student(canvas, run, seed):
    """Namesakes, and groups whose ids are other students'. Each error names whose work it is."""
    rng, ids, own = random.Random(seed), range(1, 25), {}
    canvas.assignment |= {
        "grade_group_students_individually": seed == 1,
        "anonymize_students": seed == 1,
    }
    for id in ids:
        canvas.enrol(id, "Ada Quill", group=rng.choice([None, None, *range(1, 7)]))
    for id in rng.choices(ids, k=16):
        files, score = rng.choice([(NO_BONUS, 10), (ONLY_MEAN, 4)])
        source = f"{files['toy.py']}\ndef scale(x, factor):\n    raise ValueError('by {id}.')"
        canvas.hand_in(id, {"toy.py": source}, DUE - timedelta(minutes=999 - len(canvas.files)))
        group = canvas.students[id]["group"]
        own |= {
            i: (score, id)
            for i in ids
            if i == id or (group and canvas.students[i]["group"] == group)
        }
    run("grade")
    run("push", "--yes")
    assert canvas.scores() == {id: own[id][0] if id in own else None for id in ids}
    for id in ids:
        authors = [set(re.findall(rb"by (\d+)\.", page)) for page in canvas.pages(id)]
        assert authors == ([{b"%d" % own[id][1]}] if id in own else [])
