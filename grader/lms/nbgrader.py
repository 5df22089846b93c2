"""nbgrader: `submitted/<student>/<assignment>/`, with `timestamp.txt` beside the files."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from grader.errors import GraderError
from grader.intake.entries import is_clutter
from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload
from grader.model.results import Receipt

_STAMP = "timestamp.txt"
_TIME = re.compile(r"(?P<clock>\S+[ T][\d:.]+)\s*(?:(?:UTC|GMT)(?=[+-]))?(?P<zone>.{0,60})")


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    """The uploads in an nbgrader tree, for the one assignment in it that is this lab."""
    folder = folder.child("submitted") or folder
    students = [c for c in folder.children if c.may_be_work and not is_clutter(c.name)]
    handed_in = [(student, work) for student in students for work in _folders(student)]
    if not _is_tree(folder, students):
        return []
    assignment = _choose([work for _, work in handed_in], names)
    return [
        Upload(student.name, work, receipt=_receipt(work))
        for student, work in handed_in
        if work.name == assignment
    ]


def _folders(student: Node) -> list[Node]:
    return [child for child in student.children if child.is_folder and not is_clutter(child.name)]


def _is_tree(folder: Node, students: list[Node]) -> bool:
    """Whether each student's folder has a folder for each assignment, as in nbgrader."""
    nested = [s for s in students if _folders(s) and _holds_no_loose_work(s)]
    # A tree that was filled by hand has no timestamps.
    if folder.name == "submitted" and nested and nested == students:
        return True
    stamped = [s for s in nested if any(work.child(_STAMP) for work in _folders(s))]
    return bool(stamped) and 2 * len(stamped) >= len(students) + (folder.name != "submitted")


def _holds_no_loose_work(student: Node) -> bool:
    return not any(child.may_be_work and not child.is_folder for child in student.children)


def _choose(folders: list[Node], names: Collection[str]) -> str:
    """The name of the assignment to grade.

    It is the only one, or else the one that is named after the lab, or else the one whose files
    are.
    """
    every = {work.name for work in folders}
    by_file = {work.name for work in folders if any(c.stem in names for c in work.children)}
    for candidates in (every, every.intersection(names), by_file):
        if len(candidates) == 1:
            return candidates.pop()
    raise GraderError(
        f"This nbgrader tree holds several assignments ({', '.join(sorted(every)[:10])}), and "
        "their names do not say which is this lab. Grade a copy that holds only that one."
    )


def _receipt(work: Node) -> Receipt:
    """A receipt with the time in the work's timestamp.txt, or with why that cannot be read."""
    receipt = Receipt(origin="folder")
    if not (stamp := work.child(_STAMP)):
        return receipt
    try:
        if not (match := _TIME.fullmatch(stamp.text().strip())):
            raise ValueError
        time, name = datetime.fromisoformat(match["clock"]), match["zone"]
        zone = _zone(name, time) if name else None
        receipt.submitted_at, receipt.zone_name = time.replace(tzinfo=zone), "" if zone else name
    except ValueError:
        receipt.why_untimed = f"Its `{_STAMP}` cannot be read as a time."
    return receipt


def _zone(name: str, time: datetime) -> tzinfo | None:
    """The zone that an offset, a full name or an abbreviation stands for.

    It is None for an abbreviation such as CST, which has several meanings at that time.
    """
    with suppress(ValueError):
        return datetime.fromisoformat(f"2000-01-01 00:00{name}").tzinfo
    if name == "UTC":  # The usual one, which needs no search.
        return UTC
    zones = _every_zone()
    readings = (time.replace(tzinfo=zone, fold=fold) for zone in zones.values() for fold in (0, 1))
    offsets = {reading.utcoffset() for reading in readings if reading.tzname() == name}
    if len(offsets) == 1 and (offset := offsets.pop()) is not None:
        return timezone(offset)
    return zones.get(name)


@cache
def _every_zone() -> dict[str, ZoneInfo]:
    return {name: ZoneInfo(name) for name in available_timezones()}
