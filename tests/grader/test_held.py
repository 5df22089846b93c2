"""What is held and what is not, how it shows, and how a person settles it."""
# ruff: noqa: E501

import csv
import shutil

import pytest

from tests.browser import PHONE, chromium, open_page, scrolls_sideways  # noqa: F401
from tests.commands import RIGHT_TOY, ROOT, TOY_LAB, grader, notebook, results_in, write
from tests.downloads import zipped
from tests.grader.lms.samples import CANVAS
from tests.octave import needs_octave

MEAN = "np.sum(x) / len(x)"
SUMS = RIGHT_TOY.replace(MEAN, "np.sum(x)")
NEEDS_A_PACKAGE = RIGHT_TOY.replace(MEAN, "absent.mean(x)") + "import absent\n"
STUBS = "".join(f"def {name}(x):\n    raise NotImplementedError\n" for name in ("mean", "centre"))


def mean(expression, before=""):
    return before + RIGHT_TOY.replace(MEAN, expression)


#: In each, only `mean` is wrong, and by the student's own doing.
OWN_FAULT = {
    "typo_in_a_name.py": mean("np.sum(x) / lenn(x)"),
    "typo_in_numpy.py": mean("np.summ(x) / len(x)"),
    "invented_function.py": mean("np.ln(x)"),
    "invented_method.py": mean("x.average()"),
    "typo_in_a_library.py": mean("nunpy.mean(x)", "import nunpy\n"),
    "typo_in_a_module.py": mean("stat.tmean(x)", "import scipy.stat as stat\n"),
    "typo_in_an_import.py": mean("sqr(x)", "from math import sqr\n"),
    "typo_in_a_keyword.py": mean("np.mean(x, axs=0)"),
    "keyword_of_another.py": mean("sum(x, axis=0)"),
    "array_for_a_number.py": mean("float(x)"),
    "syntax_error.py": mean("np.sum(x) / "),
    "syntax_error_in_a_helper.py": mean("total(x) / len(x)", "def total(x)\n    return sum(x)\n"),
    "python_two.py": mean("0; print 'done'"),
    "unclosed_f_string.py": mean("f'{x'"),
    "beside_an_unused_package.py": mean("np.sum(x)", "import absent\n"),
    "beside_an_unused_file.py": mean("np.sum(x)", "data = open('absent.txt')\nx = data\n"),
    "beside_a_slow_experiment.py": mean("np.sum(x)", "import os\nx = os._exit(1)\n"),
    "nickname.py": mean("stats.tmean(x)", "import stats\n"),
    "typo_in_math.py": mean("fsum(x) / len(x)", "from maths import fsum\n"),
    "variable_from_the_start.py": mean("sum(x) / len(x)", "sum = 0\n"),
    "variable_called.py": mean("total(x) / len(x)") + "total = 0\n",
    "beside_a_reused_name.py": mean("sum(x, axis=0)", "def n(): ...\n") + "n = n()\n",
    "quoted_argument.py": mean("open('x')"),
    "with_a_fallback.py": mean(
        "np.sum(tqdm(x))", "try: from absent import tqdm\nexcept ImportError: tqdm = list\n"
    ),
    "endless.py": mean("next(n for n in iter(int, 1) if n)"),
    "asks.py": mean("float(input())"),
    "beside_a_report/work.py": SUMS,
    "beside_a_report/report.pdf": b"%PDF",
    "beside_a_report/work.html": f"<pre>{SUMS}</pre>",
    "beside_a_report/data.csv.gz": b"\x1f\x8b",
    "equal_rivals/a.py": SUMS,
    "equal_rivals/b.py": SUMS.replace("np.sum(x)", "x.sum()"),
}
TOTAL = "def total(x):\n    return np.sum(x)\n"
#: Each may well have worked at home. It is held for this cause.
MAY_BE_RIGHT = {
    "helper_like_math": ("package", mean("maths.total(x) / len(x)", "import maths\n")),
    "helper_like_a_nickname": ("package", mean("average(x)", "from stats import average\n")),
    "package_like_scipy": ("package", mean("sp.Environment(x)", "import simpy as sp\n")),
    "reused_helper": ("reuse", mean("total(x) / len(x)", TOTAL) + "total = total([1, 2])\n"),
    "reused_in_a_loop": ("reuse", mean("next(map(total, [x])) / len(x)", TOTAL) + "for total in [1]: pass\n"),
    "reused_builtin": ("reuse", mean("sum(x) / len(x)") + "sum = np.sum([1, 2])\n"),
    "reused_import": ("reuse", mean("math.fsum(x) / len(x)", "import math\n") + "math = 1.0\n"),
}  # fmt: skip
KIT = {"selfcheck/kit.json": "{}", "selfcheck/grader/sums.py": SUMS, "toy_lab.py": STUBS}
OTHERS = {
    **{f"{student}.py": source for student, (_, source) in MAY_BE_RIGHT.items()},
    "own_selfcheck/toy_lab.py": STUBS,
    "own_selfcheck/selfcheck/checks.py": RIGHT_TOY,
    **{f"within_a_kit/{name}": text for name, text in KIT.items()},
    "within_a_kit/selfcheck/mine.py": RIGHT_TOY,
    "within_a_zipped_kit.zip": zipped(KIT | {"selfcheck/mine.py": RIGHT_TOY}),
    "package.py": NEEDS_A_PACKAGE,
    "package_and_a_slip.py": NEEDS_A_PACKAGE.replace("x - mean(x)", "x + mean(x)"),
    "only_when_hidden.py": mean("np.mean(x) if x[0] < 99 else __import__(f'secret{x[0]:.0f}')"),
    "starter.py": STUBS,
    "starter_and_a_scan/lab.py": STUBS,
    "starter_and_a_scan/solved.pdf": b"%PDF",
    "dead_code.py": RIGHT_TOY.replace("    return x * f", "    raise NotImplementedError\n    return x * f"),
    "rivals/microscopy.py": RIGHT_TOY,
    "rivals/draft.py": SUMS,
    "rival_helpers/a.py": mean("total(x) / len(x)", "total = max\n"),
    "rival_helpers/b.ipynb": notebook(mean("total(x) / len(x)", "total = sum\n")),
    "worse_backup/work.py": RIGHT_TOY.replace("* factor", "+ factor"),
    "worse_backup/work - Copy.py": SUMS.replace("* factor", "+ factor"),
    "better_backup/work.py": SUMS,
    "better_backup/work_old.py": RIGHT_TOY,
    "around_the_watch.py": mean("statistics.fmean.__wrapped__(x)", "import statistics\n"),
    "only_a_comment.py": "# Not with statistics.fmean.\n" + RIGHT_TOY,
    "many_threads.py": mean("[Thread(target=sleep, args=[1]).start() for _ in range(40)], sleep(0.3)", "from threading import Thread\nfrom time import sleep\n"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graded(grade):
    return grade(OWN_FAULT | OTHERS, expect=1)


def causes(result):
    return [hold["cause"] for hold in result["holds"]]


@pytest.mark.parametrize("student", sorted({n.split("/")[0].split(".")[0] for n in OWN_FAULT}))
def test_a_students_own_fault_is_graded(graded, student):
    assert (graded[student]["status"], graded[student]["score"]) == ("graded", 4)


@pytest.mark.parametrize("student", MAY_BE_RIGHT)
def test_what_may_have_worked_at_home_is_held(graded, student):
    assert causes(graded[student]) == [MAY_BE_RIGHT[student][0]]
    assert graded.verdicts(student) == ["held", "passed", "passed"]


def test_a_reused_name_is_shown_where_it_is_reused(graded):
    reason = graded["reused_helper"]["reason"]
    assert reason.endswith("`total`, which a variable replaces in reused_helper.py, line 14.")


@pytest.mark.parametrize("student", ["own_selfcheck", "within_a_kit", "within_a_zipped_kit"])
def test_only_the_kits_own_files_are_skipped_in_a_folder_named_selfcheck(graded, student):
    assert (graded[student]["score"], graded.notes(student)) == (6, [])
    assert "<b>5</b> / 5 + 1 bonus" in graded.page(student)


def test_a_held_task_has_no_grade_and_the_others_are_graded(graded):
    result = graded["package"]
    assert (result["status"], result["score"], result["score_so_far"]) == ("not_graded", None, 4)
    assert graded.verdicts("package") == ["held", "passed", "passed"]
    assert result["reason"].startswith("package.py, line 12: It imports `absent`")
    assert f"NOT GRADED: package. {result['reason']} Points so far: 4." in graded.printed
    assert graded.verdicts("package_and_a_slip") == ["held", "wrong", "passed"]


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("typo_in_an_import", "line 1. This was left out: ImportError: cannot import name 'sqr' from 'math'"),
        ("syntax_error_in_a_helper", "line 1. This was left out: SyntaxError: expected ':'"),
    ],
)  # fmt: skip
def test_what_costs_points_is_shown_with_its_task_and_not_as_a_note(graded, student, cause):
    assert graded.task(student)["message"].endswith(cause)
    assert graded.notes(student) == graded.notes("syntax_error") == graded.notes("package") == []


def test_a_hold_tells_nothing_of_a_hidden_case(graded):
    assert causes(graded["only_when_hidden"]) == ["package"]
    assert "secret7" not in str(graded["only_when_hidden"]) + graded.page("only_when_hidden")


def test_only_the_untouched_starter_gets_a_zero_unseen(graded):
    assert graded["starter"]["score"] == 0
    assert causes(graded["starter_and_a_scan"]) == ["nothing"]
    assert "solved.pdf" in graded["starter_and_a_scan"]["reason"]


def test_code_after_the_starters_raise_is_not_written_yet(graded):
    task = graded.task("dead_code", "scale")
    assert task["verdict"] == "missing"
    assert task["message"].startswith("It is not written yet. The code after `raise")


@pytest.mark.parametrize("student", ["rivals", "rival_helpers", "better_backup"])
def test_files_that_score_differently_are_held(graded, student):
    assert causes(graded[student]) == ["rivals"]
    assert graded.verdicts(student) == ["held", "passed", "passed"]
    assert graded[student]["score_so_far"] == 4


def test_a_backup_is_told_by_whole_words_and_matters_only_if_it_is_better(graded):
    assert "backup" not in str(graded.notes("rivals"))
    assert graded["worse_backup"]["score"] == 5


def test_a_forbidden_name_that_no_call_showed_is_flagged(graded):
    [note] = graded["around_the_watch"]["notes"]
    assert ("`fmean`" in note["text"], note["needs_review"]) == (True, True)
    assert graded.notes("only_a_comment") == []


def test_a_limit_of_the_sandbox_is_held(graded):
    assert "32 threads" in graded["many_threads"]["reason"]


def test_every_page_shows_what_is_held(graded, open_page):  # noqa: F811
    page = open_page(graded.out / "index.html", PHONE)
    assert page.locator("h2").first.inner_text().startswith("Held for you")
    group = page.locator("#held .callout", has_text="Competing files")
    assert set(group.locator("a").all_inner_texts()) == {"rivals", "rival_helpers", "better_backup"}
    assert not scrolls_sideways(page)
    page.locator("#held").get_by_role("link", name="package", exact=True).click()
    page.locator(".callout a").click()
    assert page.inner_text(":target") == "import absent"
    page.get_by_text("Feedback page").click()
    assert "Points so far: 4" in page.inner_text(".callout")
    assert page.locator(".outcome").all_inner_texts() == [
        "Not judged",
        "Carried forward",
        "Passed",
    ]


class TestSettling:
    @pytest.fixture
    def run(self, tmp_path):
        files = {"4021.py": NEEDS_A_PACKAGE, "4022/a.py": SUMS, "4022/b.py": RIGHT_TOY}
        write(tmp_path / "class", files | {"4023.7z": b"7z\xbc\xaf"})

        def run(overrides="", expect=1):
            write(tmp_path, {"out/overrides.csv": "student,task,score,file\n" + overrides})
            done = grader("grade", TOY_LAB, "class", "--out", "out", cwd=tmp_path, expect=expect)
            results = results_in(tmp_path / "out") if expect < 2 else {}
            return [results[id]["score"] for id in sorted(results)], done.stdout + done.stderr

        return run

    def test_nothing_is_exported_until_a_person_decides(self, run, tmp_path):
        def export():
            write(tmp_path, {"book.csv": CANVAS.format("", "", "")})
            files = ("--gradebook", "book.csv", "--out", "up.csv")
            printed = grader("export", "out", *files, "--column", "Toy lab", cwd=tmp_path).stdout
            return (tmp_path / "up.csv").read_text(), printed

        assert run()[0] == [None, None, None]
        text, printed = export()
        assert text == CANVAS.format("", "", "")
        assert "not exported (3):\n  4021: 4021.py, line 12" in printed
        rows = list(csv.reader((tmp_path / "out/grades.csv").read_text().splitlines()))
        assert rows[1] == ["4021", "", "5", "not_graded", "", "", "", ""]

        scores, printed = run("4021,mean,1,\n4022,,,b.py\n4023,,2.5,", expect=0)
        assert scores == [5, 6, 2.5]
        assert "4022 from no grade to 6: the choice changed" in printed
        assert "not run again: 2" in printed
        assert export()[0] == CANVAS.format(20, 24, 10)
        assert run("4021,,3,\n4022,,,a.py\n4023,mean,1,\n4023,centre,1,", expect=0)[0] == [3, 4, 2]

    def test_a_decision_on_something_else_settles_nothing(self, run, tmp_path):
        assert run("4021,centre,1,\n4022,,,c.py\n4023,mean,1,")[0] == [None, None, None]
        assert "the code is in: a.py, b.py" in results_in(tmp_path / "out")["4022"]["reason"]

    def test_a_whole_grade_is_flagged_once_the_work_changes(self, run, tmp_path):
        run("4021,,3,")
        write(tmp_path, {"class/4021.py": RIGHT_TOY})
        assert run("4021,,3,")[0][0] == 3
        assert "earlier attempt" in results_in(tmp_path / "out")["4021"]["notes"][0]["text"]

    @pytest.mark.parametrize(
        ("rows", "said"),
        [("4021,,7,", "from 0 to 6, not 7"), ("4021,,1,\n4021,,2,", "already has a whole grade")],
    )
    def test_an_impossible_grade_is_refused(self, run, rows, said):
        assert said in run(rows, expect=2)[1]

    def test_a_task_that_the_policy_leaves_out_holds_nobody(self, run, tmp_path):
        write(tmp_path, {"out/policy.toml": "[tasks]\ncentre = 3"})
        assert run()[0] == [3, 3, None]


def test_a_folder_of_the_first_format_opens_whole(tmp_path):
    shutil.copytree(ROOT / "tests/released/format_1", tmp_path, dirs_exist_ok=True)
    before = results_in(tmp_path / "out")
    write(tmp_path, {"book.csv": CANVAS.format("", "", "")})
    files = ("--gradebook", "book.csv", "--out", "up.csv", "--column", "Toy lab")
    assert "4023: A zip cannot be opened" in grader("export", "out", *files, cwd=tmp_path).stdout
    assert (tmp_path / "up.csv").read_text() == CANVAS.format(20, 16, "")

    grader("grade", TOY_LAB, "class", "--out", "out", cwd=tmp_path, expect=1)
    after = results_in(tmp_path / "out")
    assert {result["format"] for result in before.values()} == {1}
    assert {id: r["score"] for id, r in after.items()} == {"4021": 5, "4022": 4, "4023": None}
    assert after["4021"]["tasks"]["mean"]["comment"] == "Nearly."
    assert after["4021"]["notes"] == []  # The mark is still for this very notebook.
    assert after["4023"]["reason"] == before["4023"]["reason"]


@needs_octave
def test_matlab_rivals_and_a_second_language_are_held_if_they_differ(grade):
    right, wrong = (f"function m = mean(x)\nm = sum(x){end};\nend" for end in (" / numel(x)", ""))
    files = {"folders/mean.m": wrong, "folders/final/mean.m": right}
    graded = grade(files | {"languages/mean.m": right, "languages/lab.py": SUMS}, expect=1)
    for student in ("folders", "languages"):
        assert (causes(graded[student]), graded.verdicts(student)[0]) == (["rivals"], "held")


def test_neither_calls_point_by_point_nor_a_look_for_a_library_hide_anything(tmp_path):
    by_point = RIGHT_TOY.replace(
        "    return x * factor",
        "    if float(x) > 100:\n        try:\n            import absent\n"
        "        except ImportError:\n            return None\n    return x * factor",
    )
    looks_first = "import importlib.util\nimportlib.util.find_spec('statistics')\n"
    looks_first = mean("statistics.fmean(x)", f"{looks_first}import statistics\n")
    write(tmp_path / "class", {"by_point.py": by_point, "looks_first.py": looks_first})
    grader("grade", TOY_LAB, tmp_path / "class", "--out", tmp_path / "out", expect=1)
    results = results_in(tmp_path / "out")
    assert results["by_point"]["tasks"]["scale"]["verdict"] == "held"
    assert results["looks_first"]["tasks"]["mean"]["mistakes"] == ["forbidden"]
