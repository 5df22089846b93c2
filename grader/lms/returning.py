"""What `export` and `push` both need before any grade leaves the output folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.course.marked_folder import final_results
from grader.errors import GraderError
from grader.model.results import Result
from grader.reports.wording import who

FLAGGED = "Flagged for a look in the class report, which holds no grade back"


def results_to_return(folder: Path) -> list[Result]:
    """The folder's final results, once they are known to share one lab and one maximum."""
    results = final_results(folder)
    if not results:
        raise GraderError(f"{folder} holds no results. Give the --out folder of `grader grade`.")
    if len({(result.lab, result.max_score) for result in results}) > 1:
        raise GraderError(f"The results in {folder} differ in lab or maximum. Grade again first.")
    if results[0].max_score <= 0:
        raise GraderError(f"The results in {folder} are out of 0 points, and cannot be scaled.")
    return results


def flags(results: Iterable[Result]) -> Iterator[str]:
    """A line for each student who has notes that the instructor should look at."""
    for result in results:
        if texts := dict.fromkeys(note.text for note in result.notes if note.needs_review):
            yield f"{who(result)}: {' '.join(texts)}"
