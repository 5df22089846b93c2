"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def existing_file(help: str) -> Any:
    """An option that names a file to read."""
    return Option(metavar="FILE", exists=True, dir_okay=False, help=help)


LabName = Annotated[
    str, Argument(metavar="LAB", help="parzen, mle, or the path of a lab's folder.")
]
GradedFolder = Annotated[
    Path, Argument(metavar="DIR", exists=True, file_okay=False, help="What `grader grade` wrote.")
]
Data = Annotated[
    Path | None, existing_file("The course's own data, in place of what the lab generates.")
]
OutFolder = Annotated[Path, Option("--out", metavar="DIR", file_okay=False, help="Where to write.")]
PolicyFile = Annotated[
    Path | None, existing_file("Which tasks count, the due time and the late penalty, in TOML.")
]
Trust = Annotated[
    bool,
    Option("--trust-submissions", help="Run student code unconfined, with all of your rights."),
]
