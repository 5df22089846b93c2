"""From each LMS's download, through `grader grade`, to its filled-in gradebook."""

import zipfile

from tests import downloads
from tests.commands import RIGHT_TOY, TOY_LAB, grader, write
from tests.downloads import ADA, BO, NAMESAKE, STUDENTS, ZOFIE
from tests.grader.lms.samples import CANVAS

NO_BONUS = RIGHT_TOY.partition("def scale")[0]
ONLY_MEAN = RIGHT_TOY.partition("def centre")[0]
#: Out of 5, these earn 6, 2, 5 and 0. The fifth student hands in nothing.
WORK = {
    ADA: {"toy.py": RIGHT_TOY},
    NAMESAKE: {"toy.py": ONLY_MEAN},
    ZOFIE: {"můj lab-1.py": NO_BONUS},
    BO: {"toy.py": "def mean(x):\n    return -x[0]\n"},
}
BEFORE = ["", "", "11", "", "7"]
AFTER = ["24", "8", "20", "0", "7"]


def gradebook(header, row, grades):
    rows = (row.format(s=s, grade=grade) for s, grade in zip(STUDENTS, grades, strict=True))
    return "\r\n".join([header, *rows, ""])


def upload(folder, download, book, *options):
    write(folder, {"download.zip": downloads.zipped(download(WORK)), "book": book})
    grader("grade", TOY_LAB, "download.zip", "--out", "graded", cwd=folder)
    done = grader("export", "graded", "--gradebook", "book", "--out", "up", *options, cwd=folder)
    assert "Filled in 4 of 5 rows." in done.stdout
    assert ": keeps 7" in done.stdout
    assert "names differ" not in done.stdout
    return (folder / "up").read_bytes()


def test_canvas(tmp_path):
    header = "Student,ID,SIS Login ID,Section,Lab 3 (7701)\r\n    Points Possible,,,,20.00"
    row = '"{s.last}, {s.first}",{s.id},{s.login},A,{grade}'
    filled = upload(tmp_path, downloads.canvas, gradebook(header, row, BEFORE).encode())
    assert filled.decode() == gradebook(header, row, AFTER)


def test_moodle(tmp_path):
    header = '\ufeffIdentifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"'
    row = '"Participant {s.id}","{s.name}",{grade},20.00,-'
    filled = upload(tmp_path, downloads.moodle, gradebook(header, row, BEFORE).encode())
    assert filled.decode() == gradebook(header, row, ["20", *AFTER[1:]])
    with zipfile.ZipFile(tmp_path / "up-feedback.zip") as archive:
        pages = {name.split("_")[1]: archive.read(name) for name in archive.namelist()}
    assert pages == {s.id: (tmp_path / f"graded/feedback/{s.id}.html").read_bytes() for s in WORK}


def test_blackboard(tmp_path):
    header = '"Last Name"\t"First Name"\t"Username"\t"Lab 3 [Total Pts: 20 Score] |330145"'
    row = '"{s.last}"\t"{s.first}"\t"{s.login}"\t"{grade}"'
    filled = upload(tmp_path, downloads.blackboard, gradebook(header, row, BEFORE).encode("utf-16"))
    assert filled == gradebook(header, row, AFTER).encode("utf-16")


def test_brightspace(tmp_path):
    header = "OrgDefinedId,Lab 3 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator"
    row = "#{s.number},{grade},#"
    write(tmp_path, {"ids.csv": "".join(f"{s.id};{s.number}\n" for s in STUDENTS)})
    book = gradebook(header, row, BEFORE).encode()
    filled = upload(tmp_path, downloads.brightspace, book, "--ids", "ids.csv")
    assert filled.decode() == gradebook(header, row, AFTER)


def test_a_canvas_name_that_fits_two_users_is_flagged_up_to_the_export(tmp_path):
    names = ["team_12_4021_880113_toy.py", "team_13_4022_880114_toy.py"]
    write(tmp_path / "class", dict.fromkeys(names, NO_BONUS))
    write(tmp_path / "class", {"reyjo_4023_880119_toy.py": NO_BONUS})
    write(tmp_path / "class", {"reyjo_4023_880120_2027_notes.txt": ""})  # The first file tells.
    write(tmp_path, {"book": CANVAS.format("", "", "")})
    grader("grade", TOY_LAB, "class", "--out", "graded", cwd=tmp_path)
    options = ("--gradebook", "book", "--out", "up", "--column", "Toy lab")
    printed = " ".join(grader("export", "graded", *options, cwd=tmp_path).stdout.split())
    assert "holds no grade back (2): team_12 (4021)" in printed
    assert "Canvas user 4021, but another number in it could also be a user's." in printed
