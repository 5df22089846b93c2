import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from grader.cli import app
from grader.errors import GraderError
from grader.tables import find_table, with_cells
from tests.commands import grader, write
from tests.grader.lms.samples import (
    BLACKBOARD,
    BLACKBOARD_XLS,
    BRIGHTSPACE,
    CANVAS,
    GERMAN_MOODLE,
    MOODLE,
    store,
)

EMPTY = ("", "", "")
SCORES = {"4021": 4.375, "4022": 0}


@pytest.fixture
def export(tmp_path):
    def run(text, *options, scores=SCORES, other_ids=None, encoding="utf-8"):
        store(tmp_path, scores, other_ids)
        book, out = tmp_path / "book.csv", tmp_path / "out.csv"
        book.write_bytes(text.encode(encoding))
        arguments = ["export", tmp_path, "--gradebook", book, "--out", out, *options]
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return out.read_bytes().decode(encoding), done.output

    return run


@pytest.mark.parametrize(
    ("form", "encoding", "grade"),
    [
        (CANVAS, "utf-8", "17.5"),
        (CANVAS.replace("\n", "\r"), "utf-8", "17.5"),
        ("Grades, spring\n\n" + CANVAS.replace("\n", "\r\n\r\n").rstrip(), "utf-8", "17.5"),
        (CANVAS.replace(",", ";").replace("1;0", "10").replace(".", ","), "utf-8", "17,5"),
        (MOODLE, "utf-8", "17.5"),
        (MOODLE.replace("Identifier", '"Identifier"'), "utf-8", "17.5"),
        (GERMAN_MOODLE, "utf-8", '"17,5"'),
        (GERMAN_MOODLE.replace("(", "\uff08").replace(")", "\uff09"), "utf-8", '"17,5"'),
        (BLACKBOARD, "utf-8", "17.5"),
        (BLACKBOARD_XLS, "utf-16-le", "17.5"),
        (BLACKBOARD_XLS, "utf-16-be", "17.5"),
        (BRIGHTSPACE, "utf-8", "17.5"),
        (BRIGHTSPACE.replace(",", "\t"), "utf-8", "17.5"),
    ],
    ids=range(13),
)
def test_only_the_labs_cells_change(export, form, encoding, grade):
    text, printed = export(form.format("", "", "12"), encoding=encoding)
    assert text == form.format(grade, "0", "12")
    assert ": keeps 12" in printed


@pytest.mark.parametrize(
    ("form", "grade", "remark"),
    [(CANVAS, 24, "bonus"), (MOODLE, 20, "Cut to the maximum"), (BRIGHTSPACE, 24, "Can Exceed")],
    ids=["Canvas", "Moodle", "Brightspace"],
)
def test_bonus_points_are_dealt_with_openly(export, form, grade, remark):
    text, printed = export(form.format(*EMPTY), scores={"4021": 6})
    assert text == form.format(grade, "", "")
    assert remark in printed
    assert "earned 24" in printed


def test_excused_and_ungraded_rows_stay_and_changes_are_listed(export):
    scores = {"4021": 5, "4022": None, "4023": 1, "77": 5}
    text, printed = export(CANVAS.format("EX", "9.00", "3.00"), scores=scores)
    assert text == CANVAS.format("EX", "9.00", "4")
    assert "not exported (1):\n  4022: The zip is damaged." in printed
    assert "without a row (1):\n  77\n" in printed
    assert "Quill, Ada (4023): 3.00 -> 4" in printed


def test_an_equal_grade_keeps_its_spelling(export):
    assert export(CANVAS.format("17.50", "0.00", ""))[0] == CANVAS.format("17.50", "0.00", "")


def test_a_team_fills_its_members_rows_but_their_own_work_comes_first(export):
    team = {"team": ["AQuill", "zokarro", "aquill2"]}
    text, _ = export(CANVAS.format(*EMPTY), scores={"team": 5, "4023": 1}, other_ids=team)
    assert text == CANVAS.format(20, 20, 4)


def test_a_row_that_two_submissions_name_is_left_alone(export):
    text, printed = export(CANVAS.format(*EMPTY), scores={"4021": 5, "aquill": 1})
    assert text == CANVAS.format(*EMPTY)
    assert "Quill, Ada (4021): 4021, aquill" in printed


def test_a_locked_moodle_grade_is_listed(export):
    form = GERMAN_MOODLE.replace("Ja", "Nein", 1)
    text, printed = export(form.format(*EMPTY))
    assert text == form.format("", 0, "")
    assert "Locked in Moodle" in printed


def test_moodle_gets_each_students_feedback_page(export, tmp_path):
    export(MOODLE.format(*EMPTY), scores={"4021": None, "4022": 1})
    with zipfile.ZipFile(tmp_path / "out-feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    assert pages == {"Zoë O Karro Bo_4022_assignsubmission_file_/feedback.html": b"For 4022"}


def test_an_unclear_column_is_chosen_by_the_instructor(export):
    form = CANVAS.replace("Quiz", "Toy quiz")
    with pytest.raises(GraderError, match=r"--column:\n  Toy quiz \(7700\)\n  Toy lab \(7701\)$"):
        export(form.format(*EMPTY))
    assert export(form.format(*EMPTY), "--column", "toy lab")[0] == form.format(17.5, 0, "")


def test_a_missing_maximum_is_asked_for(export):
    form = BRIGHTSPACE.replace(" <Numeric MaxPoints:20 Weight:10>", "")
    with pytest.raises(GraderError, match="--out-of"):
        export(form.format(*EMPTY))
    assert export(form.format(*EMPTY), "--out-of", 100)[0] == form.format(87.5, 0, "")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (BRIGHTSPACE.replace("#40", "#90"), "internal ids.*\n.*--ids FILE"),
        (BLACKBOARD.replace("20 Score", "20 Letter"), "primary display"),
        (CANVAS.replace('"Quill, Ada"', "Quill, Ada"), "line 4, has more cells"),
        ("name,points\nAda,3\n", "lists no students"),
    ],
    ids=["ids", "letters", "shifted", "unknown"],
)
def test_a_gradebook_that_cannot_be_filled_in_is_refused(export, tmp_path, form, cause):
    with pytest.raises(GraderError, match=cause):
        export(form.format(*EMPTY))
    assert not (tmp_path / "out.csv").exists()


def test_results_of_a_newer_format_are_refused(export, tmp_path):
    write(tmp_path, {"results/new.json": '{"format": 999}'})
    with pytest.raises(GraderError, match="newer version"):
        export(CANVAS.format(*EMPTY))


def test_the_input_is_never_overwritten(tmp_path):
    book = write(store(tmp_path, SCORES), {"book.csv": CANVAS.format(*EMPTY).encode()}) / "book.csv"
    done = grader("export", ".", "--gradebook", book, "--out", "book.csv", cwd=tmp_path, expect=2)
    assert "also an input" in done.stderr
    assert book.read_bytes() == CANVAS.format(*EMPTY).encode()


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.text('a,;"\t\r\né', max_size=4), min_size=2, max_size=2), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_a_cell_is_replaced_whatever_surrounds_it(neighbours, delimiter, quoting):
    def saved(grade):
        text = io.StringIO(newline="")
        rows = [["a", "b", "c"], *([left, grade, right] for left, right in neighbours)]
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
        return text.getvalue()

    table = find_table(saved("1"), lambda cells: cells == ["a", "b", "c"])
    assert with_cells(saved("1"), table, 1, {row.line: "2,5" for row in table.rows}) == saved("2,5")


def test_an_id_that_is_also_anothers_student_number_means_the_lmss_own(export):
    assert export(CANVAS.format(*EMPTY), scores={"4022": 5})[0] == CANVAS.format("", 20, "")


@pytest.mark.parametrize("team", ["Team 7", "Lions", "A"])
def test_a_team_whose_number_is_a_participants_does_not_get_that_row(export, tmp_path, team):
    form = MOODLE.replace('4023","Ada Quill', '4023","Li Wei')
    store(tmp_path, {"4023": 5}, name=team)
    text, printed = export(form.format(*EMPTY))
    assert text == form.format(17.5, 0, "")
    assert f"{team} (4023): its id is that of Li Wei (4023), but the names differ" in printed
    with zipfile.ZipFile(tmp_path / "out-feedback.zip") as archive:
        assert [name.split("_")[1] for name in archive.namelist()] == ["4021", "4022"]

    ids = write(tmp_path, {"ids.csv": "4023,4023"}) / "ids.csv"
    assert export(form.format(*EMPTY), "--ids", ids)[0] == form.format(17.5, 0, 20)


@pytest.mark.parametrize(
    ("form", "name"),
    [
        (MOODLE, "zokarro Zoe OKarro Bo"),
        (MOODLE, "Participant"),
        (MOODLE.replace('"Full name"', "Status"), "Hidden"),
        (GERMAN_MOODLE, "Teilnehmerin"),
        (CANVAS, "okarrozoëbo"),
    ],
    ids=range(5),
)
def test_a_name_as_the_download_spells_or_hides_it_keeps_its_row(export, tmp_path, form, name):
    store(tmp_path, {"4022": 5, "5000": 1}, name=name)
    assert export(form.format(*EMPTY), scores={})[0] == form.format("", 20, "")


@pytest.mark.parametrize("form", [CANVAS, MOODLE[1:], BLACKBOARD], ids=range(3))
@pytest.mark.parametrize("encoding", ["cp1252", "cp1250"])
def test_a_gradebook_in_a_windows_code_page_keeps_its_other_bytes(export, form, encoding):
    assert export(form.format(*EMPTY), encoding=encoding)[0] == form.format(17.5, 0, "")


@pytest.mark.parametrize("start", ["PK\x03\x04", "\xd0\xcf\x11\xe0"], ids=["xlsx", "xls"])
def test_a_workbook_is_named_for_what_it_is(export, start):
    with pytest.raises(GraderError, match=r"Excel workbook.*Save it as CSV"):
        export(start + "\x00\xff", encoding="latin-1")


def test_anonymous_grading_in_canvas_is_named_with_the_way_out(export):
    with pytest.raises(GraderError, match=r"graded anonymously.*grader push"):
        export(CANVAS.format("N/A", "N/A", "N/A"))


@pytest.mark.parametrize(
    "header",
    [
        *("download,gradebook,group", "download,group,gradebook", "gradebook,download"),
        *("download,gradebook", "download,gradebook,", "download,,gradebook"),
        *("", "78,900001,3"),  # No header, and the row of somebody who has left.
    ],
)
def test_a_column_of_other_numbers_is_not_taken_for_ids(export, tmp_path, header):
    ids = write(tmp_path, {"ids.csv": f"{header}\n77,4021,4023"}) / "ids.csv"
    with pytest.raises(GraderError, match="delete the columns"):
        export(CANVAS.format(*EMPTY), "--ids", ids, scores={"77": 5})
    a_few_teams = "download,gradebook\n76,900417\n77,4021,4023"
    for team in "download,member 1,member 2\n77,4021,4023", "77,4021,\n77,4023,", a_few_teams:
        ids.write_text(team)
        assert export(CANVAS.format(*EMPTY), "--ids", ids, scores={})[0] == CANVAS.format(
            20, "", 20
        )


def test_an_id_that_two_rows_share_fills_neither(export):
    form = CANVAS.replace("aquill2", "aquill")
    text, printed = export(form.format(*EMPTY), scores={"aquill": 5})
    assert text == form.format(*EMPTY)
    assert "aquill fits Quill, Ada (4021) and Quill, Ada (4023)" in printed
