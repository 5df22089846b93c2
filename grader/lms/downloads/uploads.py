"""From the uploads of a download to each student's one submission."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.intake.entries import OUTSIDE, Entry, composed, is_clutter, points_outside
from grader.intake.files import Files, Refused, read_entries
from grader.intake.submission import Submission
from grader.lms.downloads.tree import Node
from grader.model.results import Note, Receipt


@dataclass(frozen=True)
class Upload:
    """A file or folder of a download, with what the LMS says of it."""

    student: str
    #: None where the LMS records an attempt but holds no files.
    node: Node | None
    #: The name that the student gave it. It is empty for a folder that the LMS made.
    true_name: str = ""
    receipt: Receipt = field(default_factory=Receipt)
    #: Tells one attempt from another. It is the same for all uploads of an attempt.
    attempt: str = ""
    #: The file in which the LMS describes it, such as a receipt.
    record: Node | None = None
    #: Undoes the LMS's renaming of files, where that takes a look at their contents.
    restore: Callable[[Files], Files] | None = None
    #: Why it cannot be graded, or empty if it can.
    flaw: str = ""


def submissions_of(uploads: Iterable[Upload]) -> list[Submission]:
    """One submission for each student, made of the uploads of their latest attempt."""
    students: dict[str, dict[str, list[Upload]]] = defaultdict(lambda: defaultdict(list))
    for upload in uploads:
        students[upload.student][upload.attempt].append(upload)
    return [_latest(list(attempts.values())) for attempts in students.values()]


def _latest(attempts: list[list[Upload]]) -> Submission:
    """The submission for one student's latest attempt. It is refused if that cannot be told."""
    if undated := [a[0] for a in attempts if len(attempts) > 1 and not a[0].receipt.submitted_at]:
        flaw = f"The latest attempt is not known: `{undated[0].attempt}` cannot be read as a time."
        return Submission(undated[0].student, partial(_refuse, flaw), undated[0].receipt)
    *earlier, uploads = sorted(attempts, key=lambda a: a[0].receipt.submitted_at or datetime.min)
    first = uploads[0]
    receipt = replace(
        first.receipt,
        marked_late=any(upload.receipt.marked_late for upload in uploads),
        other_ids=[id for id in dict.fromkeys(first.receipt.other_ids) if id != first.student],
        notes=list(_notes(uploads, earlier)),
    )
    flaw = next((upload.flaw for upload in uploads if upload.flaw), "")
    read = partial(_refuse, flaw) if flaw else partial(_read, uploads)
    return Submission(first.student, read, receipt)


def _notes(uploads: list[Upload], earlier: list[list[Upload]]) -> Iterator[Note]:
    """What to point out about the attempt that is graded, such as files that an earlier one had."""
    yield from (note for upload in uploads for note in upload.receipt.notes)
    if earlier:
        text = (
            f"Of {len(earlier) + 1} attempts, only the latest was graded: "
            f"that of {uploads[0].receipt.submitted_at:%Y-%m-%d %H:%M}."
        )
        # A student who sends one corrected file may think that the others still count.
        if lacking := sorted(_work_in(earlier[-1]) - _work_in(uploads)):
            text += f" It lacks `{'`, `'.join(lacking[:5])}`, which the one before it had."
        yield Note(text, needs_review=bool(lacking))
    for name, copies in Counter(upload.true_name for upload in uploads if upload.true_name).items():
        if copies > 1:
            text = f"The download holds {copies} files of this name. The last one was used."
            yield Note(text, name, needs_review=True)


def _work_in(uploads: list[Upload]) -> set[str]:
    """The names of the files and folders in an attempt that may be work."""
    names = set()
    for upload in uploads:
        if upload.node and not upload.true_name:
            names |= {child.name for child in upload.node.children if child.may_be_work}
        elif upload.node and upload.node.may_be_work:
            names.add(upload.true_name)
    return names


def _refuse(cause: str) -> Files:
    raise Refused(cause)


def _read(uploads: list[Upload]) -> Files:
    files = read_entries(entry for upload in uploads for entry in _entries(upload))
    files = {composed(name): content for name, content in files.items()}
    return uploads[0].restore(files) if uploads[0].restore else files


def _entries(upload: Upload) -> Iterator[Entry]:
    """An upload's files, under the names that the student gave them."""
    if not upload.node:
        return
    start = upload.true_name.replace("\\", "/")
    for entry in upload.node.entries():
        path = PurePosixPath(start, entry.name if upload.node.is_folder else "")
        if points_outside(str(path)):
            yield entry._replace(name=str(path), flaw=OUTSIDE)
        elif path.name and (entry.flaw or not upload.true_name or not is_clutter(path.name)):
            yield entry._replace(name=str(path))
