"""The policy and the overrides, through the real command."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from grader.course.lateness import days_late
from grader.course.times import read_time
from tests.commands import RIGHT_TOY, TOY_LAB, grader, results_in, write

WRONG_CENTRE = RIGHT_TOY.replace("x - mean(x)", "x + 1")
POLICY = """
due = 2027-03-05T23:59:00
timezone = "Europe/Prague"
late_percent_per_day = 10
late_percent_at_most = 50
bonus_at_most = 0.5

[tasks]
centre = 6
scale = 2
"""
HEADER = "student,task,score,comment,due\n"


def handed_in(student, source, utc):
    stamp = f"{utc}.000000 UTC"
    return {f"class/submitted/{student}/toy_lab/{name}": text
            for name, text in (("a.py", source), ("timestamp.txt", stamp))}  # fmt: skip


def run(folder, *options, expect=0):
    done = grader("grade", TOY_LAB, "class", "--out", "out", *options, cwd=folder, expect=expect)
    return done.stderr if expect == 2 else (results_in(folder / "out"), done.stdout)


def scores(results):
    return {student: result["score"] for student, result in results.items()}


def test_a_week_of_lateness_extensions_and_marks(tmp_path):
    write(tmp_path, {"course.toml": POLICY})
    write(tmp_path, handed_in("last_second", RIGHT_TOY, "2027-03-05 22:59:59"))
    write(tmp_path, handed_in("late", RIGHT_TOY, "2027-03-06 23:00:00"))
    write(tmp_path, handed_in("very_late", RIGHT_TOY, "2027-04-01 12:00:00"))
    write(tmp_path, handed_in("wrong", WRONG_CENTRE, "2027-03-01 12:00:00"))
    results, _ = run(tmp_path, "--policy", "course.toml")
    assert scores(results) == {"last_second": 6.5, "late": 5.2, "very_late": 3.25, "wrong": 0.5}
    assert (results["late"]["max_score"], list(results["late"]["tasks"])) == (
        6,
        ["centre", "scale"],
    )
    assert "2 days late costs 20%" in (tmp_path / "out/feedback/late.html").read_text()

    rows = "late,,,,2027-03-07\nwrong,centre,4.5,Nearly <b>right</b>,\nvery_late,centre,0,Copied,\n"
    write(tmp_path, {"mine.csv": HEADER + rows})
    results, printed = run(tmp_path, "--overrides", "mine.csv")
    decided = {"last_second": 6.5, "late": 6.5, "very_late": 0.25, "wrong": 5}
    assert scores(results) == decided
    assert "not run again: 4" in printed
    assert "Moved: late from 5.2 to 6.5: the policy or an override changed" in printed
    assert "Nearly &lt;b&gt;right" in (tmp_path / "out/feedback/wrong.html").read_text()

    write(tmp_path, handed_in("wrong", WRONG_CENTRE + "# again", "2027-03-02 12:00:00"))
    for _ in range(2):
        results, _ = run(tmp_path)
        assert scores(results) == decided
        assert "earlier attempt" in results["wrong"]["notes"][0]["text"]
        assert results["very_late"]["notes"] == []

    write(tmp_path, {"mine.csv": HEADER + rows.replace("Nearly", "Still nearly")})
    assert run(tmp_path)[0]["wrong"]["notes"] == []
    (tmp_path / "mine.csv").unlink()
    assert "mine.csv, which is gone" in run(tmp_path, expect=2)


def test_work_that_cannot_be_run_can_be_marked_by_hand(tmp_path):
    write(tmp_path, {"class/a.zip": "not a zip"})
    assert scores(run(tmp_path, expect=1)[0]) == {"a": None}
    write(
        tmp_path,
        {"out/overrides.csv": 'Marks\n\nStudent;Task;Score\nA;MEAN;"1,5"\n;;\na;centre;3\n'},
    )
    assert scores(run(tmp_path)[0]) == {"a": 4.5}


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        ("overrides.csv", HEADER + "nobody,mean,1,,", "line 2: there is no student 'nobody'"),
        ("overrides.csv", HEADER + "nobody,,1,,2027-03-09T10:00Z", "there is no student"),
        ("overrides.csv", HEADER + "a,median,1,,", "'median' is not one of the tasks"),
        ("overrides.csv", HEADER + "a,mean,20,,", "must be from 0 to 2, not 20"),
        ("overrides.csv", HEADER + "a,mean,1,,\na,mean,2,,", "line 3: a already has a row"),
        ("overrides.csv", HEADER + "a,,,,03/05/2027", "could be read in two ways"),
        ("overrides.csv", "student,task,score\na,mean,1,5", "'5' is in no column"),
        ("overrides.csv", "student,task,points\na,mean,1", "column 'points' is unknown"),
        ("policy.toml", "late_percent = 10", "unknown field `late_percent`"),
        ("policy.toml", "late_percent_per_day = 10", "a late penalty needs `due`"),
        ("policy.toml", "due = 2027-03-05T23:59:00", "has no zone"),
        ("policy.toml", "timezone = 'Prague'", "unknown `timezone`"),
        ("policy.toml", "[tasks]\nmedian = 1", "'median' is not one of the tasks"),
    ],
)
def test_a_faulty_rule_stops_the_run_and_is_named(tmp_path, file, text, told):
    write(tmp_path, {"class/a.py": "", f"out/{file}": text})
    assert told in run(tmp_path, expect=2)
    assert results_in(tmp_path / "out") == {}


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-25 14:30",
        "2027-03-25T15:30:00+01:00",
        "2027-03-25 15:30 UTC+1",
        "25. 3. 2027 14:30",
        "25/03/2027 14:30",
        "3/25/2027 2:30 PM",
        "March 25, 2027 14:30",
    ],
)
def test_a_time_means_the_same_however_it_is_spelt(text):
    assert read_time(text, UTC) == datetime(2027, 3, 25, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["March 25", "1/2/2027", "46471", "2027-03", "2027-03-25 9:00 XYZ"]
)
def test_a_doubtful_time_is_refused(text):
    with pytest.raises(ValueError, match="Write it as in"):
        read_time(text, UTC)


def test_the_kit_follows_the_policy(tmp_path):
    write(tmp_path, {"p.toml": "[tasks]\nmy_parzen = 7\nselect_sigma = 3"})
    grader("release", "parzen", "--policy", "p.toml", "--out", "kit", cwd=tmp_path)
    starter = (tmp_path / "kit/parzen.py").read_text()
    assert [line for line in starter.splitlines() if line.startswith("def ")][1:] == [
        "def my_parzen(x, X, sigma):",
        "def select_sigma(X, sigmas):",
    ]
    assert "7 points" in (tmp_path / "kit/handout.html").read_text()


def test_a_time_of_handing_in_is_flagged_once_the_work_changes(tmp_path):
    write(tmp_path, {"out/overrides.csv": "student,submitted\na,2027-03-05T10:00Z"})
    for source, flagged in ((WRONG_CENTRE, False), (RIGHT_TOY, True)):
        write(tmp_path, {"class/a.py": source})
        assert ("`submitted` was made for" in str(run(tmp_path)[0]["a"]["notes"])) == flagged


@pytest.mark.parametrize(
    ("due", "submitted", "grace", "days"),
    [
        ("2027-10-30 20:00", "2027-10-31 19:30", 0, 1),  # The clocks go back.
        ("2027-10-30 20:00", "2027-10-31 20:01", 0, 2),
        ("2027-03-27 20:00", "2027-03-28 20:30", 0, 2),  # They go forward.
        ("2027-03-05 23:59", "2027-03-06 00:14:59", 15, 0),
        ("2027-03-05 23:59", "2027-03-06 00:15", 15, 1),
        ("2027-03-05 23:59", "2027-03-07 00:14", 15, 1),
    ],
)
def test_late_days_are_the_calendars(due, submitted, grace, days):
    due, submitted = (read_time(text, ZoneInfo("Europe/Prague")) for text in (due, submitted))
    assert days_late(submitted, due, grace) == days


def test_the_zone_of_a_timestamp_counts_and_so_does_grace(tmp_path):
    stamps = {
        "2027-03-06 01:30:00.000001 Asia/Tokyo": 6.5,
        "2027-03-06 01:30:00.000001 JST": 6.5,
        "2027-03-06 01:30:00.000001 +03": 6.5,
        "2027-03-06 00:10:00.000001 CET": 6.5,
        "2027-03-06 00:20:00.000001": 5.85,
        "2027-03-05 20:00:00.000001 America/New_York": 5.85,
        "2027-03-05 20:00:00.000001 -0500": 5.85,
        "2027-03-05 20:00:00.000001 CST": None,  # Chicago, Havana or Shanghai.
        "yesterday": None,
    }
    for number, stamp in enumerate(stamps):
        work = {"a.py": RIGHT_TOY, "timestamp.txt": stamp}
        write(tmp_path / f"class/submitted/s{number}/toy_lab", work)
    write(tmp_path, {"out/policy.toml": f"grace_minutes = 15{POLICY}"})
    given = scores(run(tmp_path, expect=1)[0])
    assert {stamp: given[f"s{number}"] for number, stamp in enumerate(stamps)} == stamps


def test_late_in_canvas_is_held_until_the_time_is_known_and_an_early_extension_waits(tmp_path):
    extension = "student,due,comment,submitted\n4022,2027-03-09,Get well.,\n"
    write(tmp_path, {"out/policy.toml": POLICY, "out/overrides.csv": extension})
    write(tmp_path, {"class/quillada_LATE_4021_880113_a.py": RIGHT_TOY})
    results, printed = run(tmp_path, expect=1)
    assert scores(results) == {"4021": None}
    assert "no submission yet: 4022." in printed

    write(tmp_path, {"out/overrides.csv": f"{extension}4021,,,2027-03-06 09:00"})
    write(tmp_path, {"class/reyjo_LATE_4022_880114_a.py": RIGHT_TOY})
    # The extension does not say whether the work came before or after it.
    assert scores(run(tmp_path, expect=1)[0]) == {"4021": 5.85, "4022": None}

    write(tmp_path, {"out/overrides.csv": f"{extension}4022,,,2027-03-09 09:00"})
    assert scores(run(tmp_path, expect=1)[0]) == {"4021": None, "4022": 6.5}
