"""Brightspace: `70311-2204 - Ada Quill - Mar 5, 2026 1149 AM`, then ` - ` or `/`, then a file."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload
from grader.lms.gradebooks.layout import (
    Column,
    Layout,
    headers_matching,
    positions_of,
    students_in,
)
from grader.model.results import Receipt
from grader.tables import Table

_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<who>.+?) - "
    r"(?P<when>(?P<day>(?:(?! - ).){0,30}?\d{4}(?:(?! - ).){0,30}?)\s(?P<time>\d{3,4})"
    r"(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?)(?: - (?P<file>.+))?"
)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(\s*<.*?(MaxPoints:(?P<maximum>[\d.,]+).*)?>)?", re.S | re.I
)


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    """The uploads in a Brightspace download. A part of a name that has a digit is another id."""
    uploads = []
    for node in folder.children:
        if (match := _ENTRY.fullmatch(node.name)) and (node.is_folder or match["file"]):
            fields = match["who"].split(" - ")
            numbers = [field for field in fields if re.fullmatch(r"\S*\d\S*", field)]
            receipt = Receipt(
                name=" - ".join(field for field in fields if field not in numbers),
                other_ids=numbers,
                origin="Brightspace",
                submitted_at=_time(match),
            )
            uploads.append(Upload(match["id"], node, match["file"] or "", receipt, match["when"]))
    return uploads


def _time(match: re.Match[str]) -> datetime | None:
    """The time in an entry's name, or None if its date is in a form that we do not know."""
    day = re.sub("[.,]", "", match["day"]).replace("Sept ", "Sep ")
    clock, form = match["time"].zfill(4), "%H%M"
    if match["half"]:
        clock, form = f"{clock}{match['half']}M", "%I%M%p"
    for day_form in _DAYS:
        with suppress(ValueError):
            return datetime.strptime(f"{day} {clock}", f"{day_form} {form}")
    return None


def is_gradebook_header(header: list[str]) -> bool:
    ids = positions_of(header, "OrgDefinedId", "Username")
    return bool(
        ids and (headers_matching(header, _COLUMN) or positions_of(header, "EndofLineIndicator"))
    )


def layout_of(table: Table) -> Layout:
    header = table.header.cells
    columns = [
        Column(at, match["title"], match["maximum"] or "")
        for at, match in headers_matching(header, _COLUMN).items()
    ]
    names = positions_of(header, "First Name", "Last Name")
    students = [
        student._replace(ids=[key.removeprefix("#") for key in student.ids])
        for student in students_in(
            table, names, positions_of(header, "OrgDefinedId", "Username", "Email")
        )
    ]
    return Layout("Brightspace", columns, [student for student in students if any(student.ids)])
