"""The class's grades as a table for spreadsheets and scripts."""

import csv
import io
from collections.abc import Iterable

from grader.model.results import Result
from grader.reports.wording import points

_COLUMNS = ("student", "score", "max_score", "status", "name")
_FORMULA_STARTS = ("=", "+", "-", "@")


def grades_csv(results: Iterable[Result]) -> bytes:
    """A row for each student, in the order given. Scores are blank where there is no grade."""
    task_ids: dict[str, None] = {}
    rows = []
    for result in results:
        # Held work gets no task scores either, so that nobody adds them up to a grade.
        parts = {t.id: t.score for t in result.tasks} | {q.id: q.score for q in result.questions}
        scores = {
            id: "" if result.score is None or score is None else points(score)
            for id, score in parts.items()
        }
        task_ids |= dict.fromkeys(scores)
        score = "" if result.score is None else points(result.score)
        cells = [as_text(result.student), score, points(result.max_score), result.status]
        rows.append(([*cells, as_text(result.name)], scores))

    filled = ([*cells, *(scores.get(id, "") for id in task_ids)] for cells, scores in rows)
    return csv_of([[*_COLUMNS, *map(_heading, task_ids)], *filled])


def csv_of(rows: Iterable[Iterable[str]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    table = file.getvalue()
    # Excel needs a byte-order mark to read accents. A file without accents gets none, since the
    # mark trips up scripts.
    return table.encode("ascii" if table.isascii() else "utf-8-sig", errors="replace")


def _heading(task_id: str) -> str:
    """A task's column name, which must differ from those of the fixed columns."""
    return f"{task_id} (task)" if task_id.casefold() in _COLUMNS else task_id


def as_text(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
