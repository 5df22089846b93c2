"""One student's submission before it is read, and a whole class's submissions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from grader.intake.entries import printable, stem_of
from grader.intake.files import Files, read_submission
from grader.model.results import Receipt


@dataclass(frozen=True)
class Submission:
    student: str
    #: Reads the files. It raises Refused if that cannot be done safely.
    read: Callable[[], Files]
    receipt: Receipt = field(default_factory=Receipt)


@dataclass(frozen=True)
class Roster:
    """All that a download holds: the submissions, and what is left over."""

    submissions: list[Submission]
    #: What kind of download this was, such as "Canvas download".
    source: str
    #: The paths in the download that belong to no student.
    strays: list[str]
    #: The students whom the LMS has excused. Their work is not among the submissions.
    excused: tuple[str, ...] = ()


def submission_at(path: Path) -> Submission:
    """A file or a folder as a submission, whose name is taken for the student's id."""
    name = path.resolve().name if path.is_dir() else stem_of(path.name)
    return Submission(printable(name or path.name), partial(read_submission, path))
