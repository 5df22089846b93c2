"""`grader export`, and what it prints."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grader.cli.options import GradedFolder, existing_file


def export(
    folder: GradedFolder,
    gradebook: Annotated[Path, existing_file("As the LMS exported it.")],
    out: Annotated[Path, Option(metavar="FILE", dir_okay=False, help="The copy to upload.")],
    column: Annotated[
        str | None, Option(metavar="TITLE", help="The lab's column. [default: found by name]")
    ] = None,
    out_of: Annotated[
        float | None,
        Option(metavar="POINTS", min=0.01, max=1e6, help="Its maximum. [default: from the file]"),
    ] = None,
    ids: Annotated[
        Path | None,
        existing_file("A CSV with the download's id, then the gradebook's, where they differ."),
    ] = None,
) -> None:
    """Fill in a Canvas, Moodle, Blackboard or Brightspace gradebook."""
    from grader.cli.progress import print_lists
    from grader.lms.gradebooks.export import export_grades

    book, filling, max_score, feedback = export_grades(folder, gradebook, out, column, out_of, ids)
    scaled = f" (scaled from {max_score:g})" if max_score != filling.maximum else ""
    print(
        f"{book.layout.lms} gradebook, column {filling.column.title!r}, "
        f"out of {filling.maximum:g}{scaled}.\n"
        f"Filled in {len(filling.exported)} of {len(book.layout.students)} rows."
    )
    print_lists({notice.value: lines for notice, lines in filling.notices.items()})
    print(f"\nGrades to upload:   {out}")
    if feedback:
        print(
            f"Feedback to upload: {feedback}\n"
            "Upload the grades first. After the feedback, Moodle would skip them as out of date."
        )
