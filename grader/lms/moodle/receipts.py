"""Times, extensions and drafts, which are in Moodle's worksheet and not in its download."""

from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.entries import printable
from grader.lms.gradebooks.gradebook import read_gradebook
from grader.lms.moodle.rows import WorksheetRows
from grader.lms.moodle.worksheet import RowStatus
from grader.model.results import Receipt, Result
from grader.tables import TextFile


def with_worksheet(receipts: dict[str, Receipt], file: TextFile) -> dict[str, Receipt]:
    """The receipts, with what the worksheet says of each submission."""
    book = read_gradebook(file)
    if book.layout.lms != "Moodle":
        raise GraderError(
            f"{file.path} is a {book.layout.lms} gradebook, which has no times. "
            "--worksheet takes the grading worksheet of a Moodle assignment."
        )
    rows = WorksheetRows(book.table, book.layout, receipts, {})
    own, teams = rows.statuses_by_submission(), rows.teams_by_submission()
    if not own:
        raise GraderError(f"{file.path} has no row for any submission. Is it this assignment's?")
    return {
        id: _with_statuses(replace(receipt, team=teams.get(id, "")), own.get(id, []))
        for id, receipt in receipts.items()
    }


def objection(result: Result, graded: Receipt, rows: list[RowStatus]) -> str:
    """Why a grade may be out of date, or an empty text if it is not.

    `graded` is the receipt that grading used, and `rows` are what the worksheet says now.
    """
    now, written = _with_statuses(graded, rows), rows[0].written
    if graded.submitted_at and graded.origin == "Moodle":
        if not written:
            return "it is no longer handed in"
        if now.submitted_at not in (None, graded.submitted_at):
            return f"it was changed on {written}, since grading"
        if now.extension != graded.extension and (
            result.late_penalty or (result.due_at and now.marked_late)
        ):
            return "its extension has changed since grading"
    if result.accepted:
        return ""
    if now.is_draft:
        return "it is a draft"
    if result.submitted_at or not (due := result.due_at):
        return ""
    is_late = now.submitted_at > due.replace(tzinfo=None) if now.submitted_at else now.marked_late
    return f"it is late: {written or 'no time is given'}" if is_late else ""


def _with_statuses(receipt: Receipt, rows: list[RowStatus]) -> Receipt:
    """The receipt with what these rows say.

    A team has a row for each member, and the latest of their extensions counts for all.
    """
    if not rows:
        return replace(receipt, why_untimed="The worksheet has no row that is clearly this work's.")
    row, why = rows[0], ""
    is_late = all(each.is_late for each in rows)
    if not row.written:
        why = "The worksheet has no time for this work, and may be older than the download."
    elif is_late and not row.time:
        why = f"It is late, and its time `{printable(row.written[:80])}` cannot be read."
    return replace(
        receipt,
        submitted_at=row.time,
        why_untimed=why,
        marked_late=is_late,
        extension=max((each.extension for each in rows if each.extension), default=None),
        is_draft=row.is_draft,
    )
