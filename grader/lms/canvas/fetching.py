"""A class straight from Canvas. Each file is fetched once, and kept in the output folder."""

import hashlib
import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from grader.course.store import write_whole
from grader.errors import GraderError
from grader.intake.entries import composed
from grader.intake.files import MOST_BYTES
from grader.intake.submission import Roster
from grader.lms.canvas.api import Attachment, Canvas, Row
from grader.lms.canvas.download import restore_names
from grader.lms.canvas.hand_ins import HandIn, hand_ins
from grader.lms.canvas.ledger import Ledger
from grader.lms.downloads.tree import OnDisk
from grader.lms.downloads.uploads import Upload, submissions_of
from grader.model.results import Receipt
from grader.reports.wording import who

#: The characters that Canvas's own download replaces in a file's name.
_NOT_IN_A_NAME = re.compile(r'[\x00/\\:*?"<>|]+')


class Fetch:
    """Lists an assignment's work, downloads the files that are new, and makes the roster."""

    def __init__(self, canvas: Canvas, out: Path) -> None:
        self._canvas, self._out, self._kept = canvas, out, out / "stored" / "canvas"
        address = str(canvas.address)
        self._ledger = Ledger.read(out) or Ledger.new(address)
        if self._ledger.address != address:
            raise GraderError(f"{out} belongs to {self._ledger.address}. Use another folder.")
        self.rows = canvas.rows().values()
        self.hand_ins = [each for each in hand_ins(self.rows).values() if not each.row.excused]
        if not self.hand_ins:
            raise GraderError(f"Nobody has handed in work to grade at {address}.")
        sources = (each.source for each in self.hand_ins if not _is_too_large(each.source))
        self.files = {file.id: file for row in sources for file in row.attachments or ()}
        self.new = [file for file in self.files.values() if not self._is_kept(file)]
        self._failures: dict[int, str] = {}

    def download(self) -> Iterator[Attachment]:
        """Download the new files, and yield each one when it has arrived or failed."""
        self._ledger.save(self._out)
        self._kept.mkdir(exist_ok=True)

        def keep(file: Attachment) -> None:
            write_whole(self._kept / str(file.id), self._canvas.download(file))

        for file, error in self._canvas.connection.for_each(keep, self.new):
            if error:
                self._failures[file.id] = str(error)
            yield file

    def roster(self, names: Collection[str]) -> Roster:
        uploads = (upload for each in self.hand_ins for upload in self._uploads(each, names))
        excused = tuple(who(row) for row in self.rows if row.excused)
        return Roster(submissions_of(uploads), "Canvas assignment", [], excused)

    def _uploads(self, hand_in: HandIn, names: Collection[str]) -> Iterator[Upload]:
        """One student's files, or the text or link that they typed, or an upload with a flaw."""
        row, source = hand_in
        receipt = Receipt(
            name=composed(row.name),
            origin="Canvas",
            submitted_at=source.submitted_at,
            marked_late=row.is_late,
            extension=hand_in.extension(self._canvas.assignment, self._ledger.of(row.student)),
            attempt=hand_in.attempt,
            team=f"Canvas group {row.group_id}" if row.group_id else "",
        )
        upload = partial(
            Upload, row.student, receipt=receipt, restore=partial(restore_names, names)
        )
        if _is_too_large(source):
            yield upload(None, flaw=f"It is larger than {MOST_BYTES >> 20} MB.")
        elif source.attachments:
            for file in sorted(source.attachments, key=lambda file: file.id):
                name, flaw = _NOT_IN_A_NAME.sub("_", file.display_name), ""
                if cause := self._failures.get(file.id):
                    flaw = f"`{name}` could not be fetched: {cause}. The next run tries again."
                yield upload(self._node(str(file.id)), name, flaw=flaw)
        elif text := (source.body or source.url or "").encode():
            write_whole(self._kept / (digest := hashlib.sha256(text).hexdigest()), text)
            yield upload(self._node(digest), "text.html" if source.body else "link.html")
        else:
            yield upload(None, flaw="Canvas says that it was handed in, but lists no file.")

    def _node(self, name: str) -> OnDisk:
        return OnDisk(self._kept / name, None, False, None)

    def _is_kept(self, file: Attachment) -> bool:
        path = self._kept / str(file.id)
        return path.exists() and file.size in (None, path.stat().st_size)


def _is_too_large(row: Row) -> bool:
    return sum(file.size or 0 for file in row.attachments or ()) > MOST_BYTES
