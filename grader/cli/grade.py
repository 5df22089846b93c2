"""The commands that run student code."""

import shlex
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from grader import api
from grader.cli.options import Data, LabName, OutFolder, PolicyFile, Trust
from grader.lms.canvas.address import Address, looks_like_an_address, take_token


def grade(
    lab: LabName,
    submissions: Annotated[
        str,
        Argument(
            metavar="SUBMISSIONS",
            help="An LMS download, a folder with an entry for each student, or the address of a "
            "Canvas assignment's page, with your token in CANVAS_TOKEN.",
        ),
    ],
    out: OutFolder,
    data: Data = None,
    policy: PolicyFile = None,
    overrides: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="Extensions and marks of your own, in CSV. [default: DIR/overrides.csv]",
        ),
    ] = None,
    worksheet: Annotated[
        Path | None,
        Option(
            "--worksheet",
            "--gradebook",
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="Moodle's grading worksheet, for times, extensions and drafts.",
        ),
    ] = None,
    earlier: Annotated[
        list[Path] | None,
        Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="An earlier year's output folder, to compare the class with. Can be repeated.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Submissions to run at once. [default: all cores]"),
    ] = None,
    trust: Trust = False,
) -> None:
    """Grade a class: grades, and a feedback page for every student.

    Run it again into the same DIR to grade only what changed. DIR remembers --policy,
    --overrides, --worksheet and --earlier. Exits with 0 if everyone was graded, 1 if some work is
    held, and 2 on a wrong call.
    """
    token, is_address = take_token(), looks_like_an_address(submissions)
    if not (is_address or (submissions and Path(submissions).exists())):
        raise BadParameter(f"Path {submissions!r} does not exist.", param_hint="'SUBMISSIONS'")
    with ExitStack() as stack:
        source = _from_canvas(stack, submissions, token) if is_address else Path(submissions)
        files = (data, policy, overrides, worksheet)
        opened = api.open_batch(lab, source, out, *files, earlier=earlier or (), trust=trust)
        batch = stack.enter_context(opened)
        from grader.cli.progress import follow

        updates = follow(batch, jobs or api.cores())
        if is_address:
            print(f"To post them: grader push {shlex.quote(str(out))}")
    raise Exit(0 if all(update.result.status == "graded" for update in updates) else 1)


def _from_canvas(stack: ExitStack, address: str, token: str) -> api.Fetcher:
    from grader.cli.progress import fetched
    from grader.lms.canvas.api import Canvas

    return partial(fetched, stack.enter_context(closing(Canvas(Address.of(address), token))))


def check(
    lab: LabName,
    submission: Annotated[
        Path,
        Argument(
            metavar="SUBMISSION", exists=True, help="A module, a notebook, a folder or a zip."
        ),
    ],
    data: Data = None,
    trust: Trust = False,
) -> None:
    """Grade one submission, in the terminal."""
    result = api.grade(lab, submission, data=data, trust=trust)
    from grader.reports.terminal import print_report

    print_report(result)
    raise Exit(0 if result.status == "graded" else 1)
