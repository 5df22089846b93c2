"""The instructor's page for one student: their source beside the verdicts."""

from collections.abc import Mapping
from urllib.parse import quote

from grader.intake.work import Work
from grader.model.paths import file_stem
from grader.model.results import Result
from grader.reports import wording
from grader.reports.listings import Listings, file_names
from grader.reports.pages import render


def review_page(
    result: Result, work: Work, found: Result, shared: Mapping[str, int], page: str = ""
) -> str:
    """Render the page. `found` is the grader's own result, with what only staff may see.

    `shared` says, for each task, how many other students give the same wrong values.
    """
    return render(
        "review.html",
        result=result,
        shared=shared,
        for_staff={task.id: task.for_staff for task in found.tasks},
        listings=Listings(work),
        files=file_names(work),
        feedback="../feedback/" + quote(page or f"{file_stem(result.student)}.html"),
        wording=wording,
        as_it_is=str,
    )
