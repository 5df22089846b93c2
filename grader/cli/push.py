"""`grader push`, and what it prints."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Abort, Exit, Option, confirm

from grader.cli.options import GradedFolder
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.lms.canvas.changes import Change
    from grader.lms.canvas.pushing import Push


def push(
    folder: GradedFolder,
    yes: Annotated[bool, Option("--yes", help="Post without asking.")] = False,
    replace: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Overwrite this student's grade, though someone changed it."),
    ] = None,
) -> None:
    """Post the grades and the feedback pages to Canvas.

    DIR must have been graded from the assignment's address, and CANVAS_TOKEN must hold your token.
    It shows what would change and asks first. Running it again posts only what is missing. Exits
    with 0 if all is posted, 1 if something is left for you, and 2 on a wrong call.
    """
    from grader.cli.progress import print_lists
    from grader.course.store import locked
    from grader.lms.canvas.address import Address, take_token
    from grader.lms.canvas.api import Canvas
    from grader.lms.canvas.ledger import Ledger
    from grader.lms.canvas.pushing import Push
    from grader.lms.returning import FLAGGED, flags, results_to_return
    from grader.reports.terminal import visible

    lock = locked(folder)
    if not (ledger := Ledger.read(folder)):
        raise GraderError(
            f"{folder} was not graded from Canvas. Run `grader grade LAB URL --out {folder}` with "
            "the address of the assignment's page, or fill in a gradebook with `grader export`."
        )
    results = results_to_return(folder)
    with closing(Canvas(Address.of(ledger.address), take_token())) as canvas:
        run = Push(canvas, folder, ledger, results, replace or ())
        assignment, own, found = canvas.assignment, results[0].max_score, run.look()
        most = assignment.points_possible or own
        scaled = f" (scaled from {own:g})" if most != own else ""
        print(f"{visible(assignment.name or 'Canvas')}, out of {most:g}{scaled}: {canvas.address}")
        print_lists({"To post": [_described(change) for change in found.due.values()]})
        print_lists({FLAGGED: list(flags(results))} | {r.value: s for r, s in found.left.items()})
        if found.due:
            hidden = "Students see nothing until you post the grades in Canvas."
            print(f"\n{hidden if assignment.post_manually else 'Students will see it at once.'}")
            _ask(len(found.due), yes)
            _post(run)
        else:
            print(f"\nNothing to post. Up to date in Canvas: {len(found.up_to_date)}.")
    lock.release()
    raise Exit(1 if run.now.due or run.now.needs_a_person else 0)


def _described(change: "Change") -> str:
    """One line of the list of what would be posted."""
    from grader.reports.wording import points, who

    row, grade = change.hand_in.row, points(change.grade)
    if row.entered == change.grade:
        grade += " stays"
    elif row.entered is not None:
        grade = f"{points(row.entered)} -> {grade}"
    late = ", and Canvas's late penalty turned off" if change.waives else ""
    return f"{who(row)}: {grade}{', with feedback' if change.page else ''}{late}"


def _ask(students: int, yes: bool) -> None:
    """Exit unless the instructor agrees to post."""
    from grader.reports.wording import count

    try:
        agreed = yes or confirm(f"Post for {count(students, 'student')}?")
    except Abort:
        agreed = False
        print()
    if not agreed:
        print("Nothing was posted. To post without being asked, give --yes.")
        raise Exit(1)


def _post(run: "Push") -> None:
    """Post what is due, and list what did not go as planned."""
    from grader.cli.progress import print_lists, with_bar
    from grader.reports.wording import points, who

    before = run.now
    try:
        for _ in with_bar(run.post(before.due), len(before.due), "Posting"):
            pass
    except (KeyboardInterrupt, GraderError):
        print("Stopped partway. Run it again to post the rest: nothing is posted twice.")
        raise
    done = [row for row in run.now.up_to_date if row.student in before.due]
    since = {
        reason.value: [line for line in lines if line not in before.left[reason]]
        for reason, lines in run.now.left.items()
    }
    deducted = [
        f"{who(row)}: {points(row.entered or 0)} -> {points(row.score or 0)}"
        for row in done
        if row.points_deducted
    ]
    print_lists(since)
    print_lists(
        {"Canvas took its own late penalty, and the policy's is not in the grade": deducted}
    )
    print_lists({"Not posted. Run it again to try these": list(run.failures(before.due))})
    print(f"\nPosted and read back: {len(done)} of {len(before.due)}.")
