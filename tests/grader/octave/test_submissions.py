"""What MATLAB students really hand in, on the toy lab."""
# ruff: noqa: E501

import os
import re
import shutil
import subprocess

import pytest

from grader.run.octave.layout import Layout
from tests.commands import RIGHT_TOY, write
from tests.grader.sandbox.probes import toy_plan
from tests.octave import needs_octave

MEAN = "function m = mean(x)\nm = sum(x) / numel(x);\nend\n"
CENTRE = "function r = centre(x)\nr = x - mean(x);\nend\n"
SCALE = "function r = scale(x, factor)\nr = x * factor;\nend\n"


def folder(student, **changed):
    files = {"mean": MEAN, "centre": CENTRE, "scale": SCALE} | changed
    return {f"{student}/{name}.m": text for name, text in files.items() if text is not None}


def mean(body):
    return f"function m = mean(x)\n{body}\nend\n"


RIGHT = {
    **folder("plain"),
    "script.m": "clear all\nload('C:\\me\\x.mat')\nexit\n" + MEAN + CENTRE + SCALE,
    "octave_script.m": "1;\n" + MEAN + "error('driver')\n" + CENTRE + SCALE + "x = [1 2\n",
    "main_with_locals.m": "function main\nerror('x')\nend\n" + MEAN + CENTRE + SCALE,
    "no_ends.m": (MEAN + CENTRE + SCALE).replace("end\n", ""),
    **folder("chatty", mean=mean("m = sum(x) / numel(x)\nfprintf(1, '{}\\n'); fprintf(2, 'x')")),
    **folder("legacy", mean=mean("m = sum(x) / numel(x); % průměr").replace("\n", "\r\n").encode("cp1250")),
    **folder("helper", mean=mean("m = total(x) / numel(x);"), total="function t = total(x)\nt = sum(x);"),
    **folder("own_wins", mean=mean("m = normpdf(x) / numel(x);"), normpdf="function t = normpdf(x)\nt = sum(x);"),
    **folder("capitals", mean=mean("m = sum(x) / numel(x) * NORMPDF(0) * sqrt(2 * pi);")),
    **folder("capital_variable", mean=mean("STD = x; m = sum(STD(:)) / numel(x);")),
    **folder("columns", mean=mean("m = sum(x) / size(x, 1);"), centre="function r = centre(x)\nr = x - ones(size(x, 1), 1) * sum(x) / size(x, 1);"),
    **folder("scalar", scale="function r = scale(x, factor)\nr = x(1) * factor;"),
    **folder("tidy", mean=mean("fclose all; close all; clc; pause; cd ..; m = sum(x) / numel(x);")),
    **folder("cleared", mean=mean("m = sum(x) / numel(x); clear functions; clear global")),
    **folder("package", mean=mean("m = nansum(x) / numel(x);")),
    **folder("asks_for_package", mean=mean("pkg load statistics\nm = nansum(x) / numel(x);")),
    **folder("nested", mean="function m = mean(x)\nfunction t = total()\nt = sum(x(1:end));\nend\nm = total() / numel(x);\nend"),
    **folder("wordy", mean="%{\nfunction end\n%}\n" + mean("s = 'end % if'; m = sum(x') / ...if\nnumel(x);")),
    **folder("over_all", mean=mean("m = sum(x, 'all') / numel(x) + max(x, [], \"all\") - max(x);")),
    **folder("over_two", mean=mean("both = sum(cat(3, x, 2 * x), [1 2]); m = both(1, 1, 2) / 2 / numel(x);")),
    **folder("sum_variable", mean=mean("sum = x * ones(numel(x), 1); m = sum(1) / prod(size(x), 'all');")),
    **folder("added_strings", mean=mean('said = "n = " + numel(x) + ", " + num2str(100); disp(said); fprintf(said + "\\n");\nm = sum(x) / numel(x) * strncmp(char(said), "n = ", 4);')),
    **folder("beside_data", data="x = [" + "1 " * 300_000 + "];"),
    **folder("constants", mean=mean("set_up; m = ONE * sum(x) / numel(x);"), set_up="ONE = 1;", numel="exit"),
    **folder("copied_header", scale=SCALE.replace("scale", "centre")),
    **folder("folder_like_a_file", mean=mean("grid on; m = sum(x) / numel(x);")),
    "folder_like_a_file/grid.m/notes.txt": "",
    **folder("renamed", mean=None, **{"mean-1": MEAN}),
    **folder("with_backup", **{"old/mean": mean("m = 0;")}),
    **folder("with_starter"),
    "with_starter/toy_lab.py": "def mean(x):\n    raise NotImplementedError",
    "in_python/toy_lab.py": RIGHT_TOY,
    "in_python/mean.m": mean("error('Not written yet.');"),
}  # fmt: skip
FAULTY = {
    **folder("sum", mean=mean("m = sum(x);")),
    **folder("local_copy", mean=mean("m = sum(x);"), centre=CENTRE + mean("m = sum(x);")),
    **folder("unparsable", mean=mean("m = (1 + ;")),
    **folder("misuse", mean=mean("m = repmat();")),
    **folder("raises", mean=mean("disp(x)\nerror('x');")),
    "raises_in_script.m": "% driver\ngo\n" + mean("m = 1;\nm = x(99);") + SCALE,
    "syntax.m": "go\n" + mean("m = (1 + ;") + SCALE,
    **folder("no_output", mean=mean("n = 1;")),
    **folder("typo", mean=mean("m = summ(x);")),
    **folder("typo_in_a_helper", mean=mean("m = totla(x) / numel(x);"), total="function t = total(x)\nt = sum(x);"),
    **folder("never_set", mean=mean("m = quantities(:) + quantities(end);")),
    **folder("set_in_a_script", mean=mean("m = readings(1);"), run="readings = 1:3;"),
    **folder("asks", mean=mean("m = input('?');")),
    **folder("saves", mean=mean("persistent seen\nseen = [seen x]\nif x(1) > 99, error('%g ', seen); end\nm = 3;")),
}  # fmt: skip
#: Each would be right in MATLAB, unless its name says otherwise.
HELD = {
    **folder("matlab_only", mean=mean("m = fitdist(x, 'Normal').mu;")),
    **folder("only_on_octaves_list", mean=mean("m = movavg(x);")),
    **folder("in_no_gap_list", mean=mean("m = sum(x, underlyingType(x)) / numel(x);")),
    **folder("of_a_toolbox", mean=mean("m = extractdata(dlarray(sum(x))) / numel(x);")),
    **folder("by_handle", mean=mean("f = @normalize; m = x(1) - f(x, 'center')(1);")),
    **folder("caught", mean=mean("try, m = fitdist(x).mu; catch, m = 0; end")),
    **folder("global", mean=mean("global n\nm = sum(x) ./ numel(x) * n;"), run="global n\nn = 1;"),
    **folder("our_library", mean=mean("bar(categorical_like()); m = 0;"), categorical_like="function c = categorical_like\nc = {1};"),
    **folder("no_file", mean=mean("load constants.mat\nm = 0;")),
    **folder("no_package", mean=mean("pkg load fuzzy\nm = sum(x) / numel(x);")),
    **folder("shell", mean=mean("!ls\nm = 0;")),
    **folder("compiled", mean=mean("m = total(x) / numel(x);")),
    "compiled/total.p": b"v01.00",
    **folder("large_helper", mean=mean("m = total(x) / numel(x);"), total="function t = total(x)\nt = sum(x); u = [" + "1 " * 300_000 + "];"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graded(grade):
    return grade(RIGHT | FAULTY | HELD, expect=1)


@needs_octave
class TestWithOctave:
    @pytest.mark.parametrize(
        "student", sorted({name.split("/")[0].split(".")[0] for name in RIGHT})
    )
    def test_right_work_gets_full_marks(self, graded, student):
        assert graded[student]["score"] == 6, graded[student]

    def test_how_a_function_was_called_is_noted(self, graded):
        assert "as columns" in graded.task("columns")["notes"][0]
        assert "point by point" in graded.task("scalar", "scale")["notes"][0]
        assert graded.task("plain")["notes"] == []

    @pytest.mark.parametrize("student", ["sum", "local_copy", "unparsable"])
    def test_a_failed_helper_is_charged_once(self, graded, student):
        assert graded[student]["score"] == 4
        assert graded.task(student, "centre")["carried_forward"]

    def test_a_mistake_is_named_and_shown_in_matlab(self, graded):
        task = graded.task("sum")
        assert (task["mistakes"], task["failed_call"]["call"]) == (
            ["sum_for_mean"],
            "mean([1 2 6])",
        )

    @pytest.mark.parametrize(
        ("student", "shown"),
        [
            ("raises", "mean.m, line 3, in mean\n    error('x');\nx"),
            ("raises_in_script", "raises_in_script.m, line 5, in mean\n    m = x(99);\n"),
            ("syntax", "parse error near line 3 of file syntax.m"),
            ("no_output", "mean.m, line 3, in mean\n    end\n'm' undefined"),
            ("misuse", "mean.m, line 2, in mean\n    m = repmat();\nInvalid call to repmat"),
        ],
    )
    def test_an_error_shows_the_students_file_and_line(self, graded, student, shown):
        assert graded.task(student)["verdict"] == "error"
        assert graded.task(student)["failed_call"]["traceback"].startswith(shown)
        assert graded.task(student, "scale")["verdict"] == "passed"

    @pytest.mark.parametrize(
        ("student", "cause", "said"),
        [
            ("matlab_only", "matlab", "mean.m, line 2: It uses `fitdist`"),
            ("only_on_octaves_list", "matlab", "mean.m, line 2: It uses `movavg`"),
            ("in_no_gap_list", "matlab", "mean.m, line 2: It uses `underlyingType`"),
            ("of_a_toolbox", "matlab", "mean.m, line 2: It calls `dlarray`"),
            ("by_handle", "matlab", "mean.m, line 2: It uses `normalize`"),
            ("caught", "matlab", "mean.m, line 2: It uses `fitdist`"),
            ("global", "matlab", "mean.m, line 1: The global `n`"),
            ("our_library", "matlab", "mean.m, line 2: The grader's own version of `bar`"),
            ("no_file", "file", "mean.m, line 2: It needs `constants.mat`"),
            ("no_package", "package", "mean.m, line 2: It needs a package of Octave's"),
            ("shell", "sandbox", "mean.m, line 2: It starts a program"),
            ("compiled", "unread", "total.p: Only MATLAB can read"),
            ("large_helper", "unread", "total.m: This file was not read"),
        ],
    )
    def test_what_may_not_be_the_students_fault_is_held(self, graded, student, cause, said):
        task = graded.task(student)
        assert (task["verdict"], task["hold"]["cause"], task["diagnosis"]) == ("held", cause, "")
        assert graded[student]["reason"].startswith(said)
        assert graded.task(student, "scale")["verdict"] == "passed"

    def test_no_faulty_work_is_held(self, graded):
        students = {name.split("/")[0].split(".")[0] for name in FAULTY}
        assert {graded[student]["status"] for student in students} == {"graded"}

    def test_asking_for_an_argument_is_the_students_mistake(self, graded):
        task = graded.task("asks")
        assert task["verdict"] == "wrong"
        assert "nobody is there to answer" in task["failed_call"]["printed"]

    def test_what_was_not_graded_is_named(self, graded):
        assert graded.notes("with_backup")[0].startswith("old/mean.m, line 1: There is another")
        assert graded.notes("beside_data")[0].startswith("data.m: This file was not read")

    def test_a_copied_header_is_not_taken_for_a_rival(self, graded):
        assert graded["copied_header"]["notes"] == []

    def test_a_typo_is_not_blamed_on_octave(self, graded):
        assert graded["typo"]["notes"] == []

    def test_nothing_hidden_reaches_the_student(self, graded):
        task = graded.task("saves")
        assert (task["verdict"], task["score"]) == ("error", 0)
        # The call is a fresh one, and the error tells of nothing else.
        shown = task["failed_call"]
        given, told = (set(re.findall(r"\b7\d{3}", shown[part])) for part in ("call", "traceback"))
        assert {int(number) for number in told} <= {int(n) + up for n in given for up in (0, 1)}
        stored = (graded.out / "stored" / "saves.json").read_text()
        assert stored.count(shown["call"]) == 1

    def test_it_runs_unconfined_too(self, grade):
        graded = grade(folder("sum", mean=mean("m = sum(x)")), "--trust-submissions")
        assert graded["sum"]["score"] == 4


def test_without_octave_matlab_is_not_graded_and_python_is(grade):
    files = folder("matlab") | {k: v for k, v in RIGHT.items() if k.startswith("in_python")}
    graded = grade(files, expect=1, env=os.environ | {"PATH": "/nowhere"})
    assert (graded["matlab"]["status"], graded["in_python"]["score"]) == ("not_graded", 6)
    assert "apt-get install octave octave-statistics" in graded.printed


@pytest.mark.parametrize(
    ("others", "rivals"),
    [
        ({"old/mean.m": "m = 0;", "old/total.m": "m = 0;"}, ["old"]),
        ({"old/total.m": "m = 0;"}, ["old/total.m"]),
        ({"mean_v2.m": "m = 0;", "b/mean.m": "m = 1;"}, ["b/mean.m", "mean_v2.m"]),
        ({"old/mean.m": "m = total(x);  % The same.", "old/unused.m": "m = 0;"}, []),
    ],
)
def test_each_competing_version_can_be_chosen(others, rivals):
    def functions(bodies):
        names = {path: path.split("/")[-1][:-2].removesuffix("_v2") for path in bodies}
        return {p: f"function m = {names[p]}(x)\n{bodies[p]}\nend".encode() for p in bodies}

    plan = toy_plan(1).in_language("matlab")
    files = functions({"mean.m": "m = total(x);", "total.m": "m = 1;", "unused.m": "m;"} | others)
    assert Layout(plan, files).rivals() == rivals
    for first in rivals:
        chosen = {each.source.path for each in Layout(plan, files, first).definitions.values()}
        assert {path for path in others if path.startswith(first)} <= chosen


def with_octave_changed(grade, tmp_path, functions, **how):
    """Graded by an Octave in which these functions hide its own."""
    files = {
        f"{name}.m": f"function r = {name}(varargin)\n{body}" for name, body in functions.items()
    }
    files["octave-cli"] = f'#!/bin/sh\nexec {shutil.which("octave-cli")} --path {tmp_path} "$@"'
    (write(tmp_path, files) / "octave-cli").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    students = folder("plain") | folder("typo", mean=mean("m = summ(x);"))
    return grade(students, "--trust-submissions", env=env, **how)


@needs_octave
def test_an_octave_without_json_functions_works(grade, tmp_path):
    lacking = dict.fromkeys(["jsonencode", "jsondecode"], "error('undefined');")
    graded = with_octave_changed(grade, tmp_path, lacking)
    assert (graded["plain"]["score"], graded["typo"]["score"]) == (6, 4)


@needs_octave
@pytest.mark.parametrize(
    "functions", [{"OCTAVE_VERSION": "r = '5.2.0';"}, {"base64_encode": "r = 'AAAA';"}]
)
def test_an_octave_that_cannot_do_the_job_grades_nobody(grade, tmp_path, functions):
    for result in with_octave_changed(grade, tmp_path, functions, expect=1).values():
        assert (result["status"], result["tasks"]) == ("not_graded", {})
        assert "Install Octave 6 or later" in result["reason"]


@needs_octave
@pytest.mark.skipif(os.geteuid() != 0, reason="Mounting a small disk needs root")
def test_a_full_disk_is_the_machines_fault(grade, tmp_path):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "small", tmp_path], check=True)
    try:
        code = (
            "for i = 1:6, a = rand(1, 1e5); save('-binary', num2str(i), 'a'); load(num2str(i)); end"
        )
        files = folder("saves", mean=mean(f"{code}\nm = sum(x) / numel(x);"))
        graded = grade(files, expect=1, env=os.environ | {"TMPDIR": str(tmp_path)})
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
    assert graded["saves"]["holds"][0]["cause"] == "machine"
