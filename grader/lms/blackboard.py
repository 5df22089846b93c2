"""Blackboard: `Lab 3_aquill_attempt_2026-03-05-11-49-07_parzen.py`, and a receipt per attempt."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from grader.intake.entries import composed
from grader.lms.downloads.plain_folder import shared_start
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
    r"(?P<who>[^_]*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
# A receipt's labels are translated, so only its shape is relied on.
_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<username>[^()\n]+)\)")
_FILE = re.compile(r"^\t[^:\n]*: (?P<true>.+)\n\t[^:\n]*: (?P<stored>.+)", re.MULTILINE)
# A column such as `Lab 3 [Total Pts: 20 Score] |330145`. "Total Pts" is translated, so any label
# fits. Calculated columns say "up to" before the number, and so do not match.
_COLUMN = re.compile(
    r"(?P<title>.+?)\s*\[[^\[:]+:\s*(?P<maximum>\d[\d.,]*)\s*(?P<display>[^\]]*)\]\s*\|\d+", re.S
)


class _Person(NamedTuple):
    username: str
    name: str


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    """The uploads in a Blackboard download. Receipts give the names of students and of files."""
    matches = [(match, node) for node in folder.children if (match := _ENTRY.fullmatch(node.name))]
    people: dict[str, _Person] = {}
    true_names: dict[tuple[str, str], str] = {}
    for match, node in matches:
        if not match["file"]:
            who, receipt = match["who"], composed(node.text()).replace("\r", "")
            if (line := _NAME.match(receipt)) and who.endswith(f"_{line['username']}"):
                people[who] = _Person(line["username"], line["name"])
            # Students write part of a receipt, so it may rename only their own files.
            true_names |= {(who, stored): true for true, stored in _FILE.findall(receipt)}
    titles = (who.removesuffix(person.username) for who, person in people.items())
    title = next(titles, "") or shared_start((match["who"] for match, _ in matches), "_")
    uploads = []
    for match, node in matches:
        who, file = match["who"], match["file"]
        person = people.get(who, _Person(who.removeprefix(title), ""))
        with suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            uploads.append(
                Upload(
                    person.username,
                    node if file else None,
                    true_names.get((who, node.name), file or ""),
                    Receipt(name=person.name, origin="Blackboard", submitted_at=time),
                    attempt=match["time"],
                    record=None if file else node,
                )
            )
    return uploads


def is_gradebook_header(header: list[str]) -> bool:
    return len(header) > 1 and bool(headers_matching(header, _COLUMN))


def layout_of(table: Table) -> Layout:
    header = table.header.cells
    columns = [
        Column(at, match["title"], match["maximum"], _unless_points(match["display"]))
        for at, match in headers_matching(header, _COLUMN).items()
    ]
    names, ids = (
        positions_of(header, "First Name", "Last Name"),
        positions_of(header, "Username", "Student ID"),
    )
    # The labels are translated, so go by the usual order: last name, first name, username.
    if not ids and columns[0].position > 2:
        names, ids = [1, 0], [2]
    return Layout("Blackboard", columns, students_in(table, names, ids))


def _unless_points(display: str) -> str:
    """How a column shows its grades, or an empty text if it shows points."""
    other = {"percentage", "letter", "text", "complete/incomplete"}
    return display if display.casefold() in other else ""
