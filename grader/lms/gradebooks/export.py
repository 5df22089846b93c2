"""From a results folder and an exported gradebook to the files that the instructor uploads."""

from pathlib import Path
from typing import NamedTuple

from grader.course.store import feedback_in, stored_receipt, write_whole
from grader.errors import GraderError
from grader.lms.canvas.gradebook import refuse_if_anonymous
from grader.lms.gradebooks.filling import Filling, Notice, fill
from grader.lms.gradebooks.gradebook import Gradebook, read_gradebook
from grader.lms.gradebooks.matching import match, read_ids
from grader.lms.moodle.download import feedback_zip
from grader.lms.moodle.receipts import objection
from grader.lms.moodle.rows import WorksheetRows
from grader.lms.returning import results_to_return
from grader.model.results import Receipt, Result
from grader.tables import TextFile


class Export(NamedTuple):
    gradebook: Gradebook
    filling: Filling
    #: The lab's own maximum.
    max_score: float
    feedback_zip: Path | None


def export_grades(
    folder: Path, source: Path, out: Path, name: str | None, out_of: float | None, ids: Path | None
) -> Export:
    """Fill in a copy of the gradebook `source`, and write it to `out`.

    `name` is the title of the column, and `out_of` its maximum. For Moodle, a zip of feedback pages
    is written too.
    """
    results, book = results_to_return(folder), read_gradebook(TextFile.read(source))
    lab, layout = results[0], book.layout
    column = book.column_named(name) if name else book.column_for(lab.lab, lab.title)
    if layout.lms == "Canvas":
        refuse_if_anonymous(layout, column, results, has_ids=bool(ids))
    by_id = {result.student: result for result in results}
    known = [*by_id, *(id for student in layout.students for id in student.ids if id)]
    id_map = read_ids(ids, known) if ids else {}
    rows = WorksheetRows(book.table, layout, by_id, id_map) if layout.lms == "Moodle" else None
    matches = rows.matches if rows else match(layout, by_id, id_map)
    if not (matches.claims or matches.unclear):
        raise GraderError(_nothing_matches(book, lab))
    maximum = out_of or book.maximum_of(column)
    objections = {
        id: objection(by_id[id], stored_receipt(folder, id) or Receipt(), own)
        for id, own in (rows.statuses_by_submission() if rows else {}).items()
    }
    statuses = rows.statuses if rows else {}
    filling = fill(layout, column, maximum, results, matches, statuses, objections)
    files = {out: book.filled_in(column, filling.grades)}
    zip_path = out.with_name(f"{out.stem}-feedback.zip")
    if rows:
        files[zip_path] = _moodle_feedback(folder, filling, rows)
    for path in files:
        if path.exists() and any(path.samefile(given) for given in (source, ids) if given):
            raise GraderError(f"{path} is also an input. Give --out another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content)
    return Export(book, filling, lab.max_score, zip_path if rows else None)


def _nothing_matches(book: Gradebook, example: Result) -> str:
    cause = "Is it the gradebook of this course and assignment?"
    if book.layout.lms == "Brightspace":
        cause = "Brightspace's downloads carry internal ids that its gradebook does not list."
    return (
        f"No submission's id, such as {example.student!r}, is in {book.path}, whose ids look like "
        f"{next(filter(None, book.layout.students[0].ids))!r}.\n{cause}\n"
        "To map them, give --ids FILE: a CSV with the download's id, then the gradebook's."
    )


def _moodle_feedback(folder: Path, filling: Filling, rows: WorksheetRows) -> bytes:
    """The zip of pages for the exported grades.

    A student who can get none is put in the notices.
    """
    pages = {}
    for student, result in filling.exported:
        if name := rows.feedback_name(result.student, student):
            pages[name] = feedback_in(folder, result.student)
        else:
            filling.notices[Notice.NO_FEEDBACK].append(str(student))
    return feedback_zip(pages)
