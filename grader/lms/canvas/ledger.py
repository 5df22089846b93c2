"""`canvas.json`: the assignment that an output folder belongs to, and what was posted there."""

from datetime import datetime
from pathlib import Path

import msgspec

from grader.course.store import read_versioned, write_whole
from grader.model.results import FORMAT

_NAME = "canvas.json"


class Posted(msgspec.Struct, omit_defaults=True):
    """What we have posted for one student."""

    #: Our grade, as last seen in Canvas. Any other grade there was given by a person.
    grade: float | None = None
    #: A grade that is about to be sent. It is saved first, so that we know it as ours even if the
    #: push is killed.
    sending: float | None = None
    #: The digest of the last feedback page.
    page: str = ""
    #: Whether we asked Canvas to drop its late penalty. After that, it no longer says how late the
    #: work is.
    is_waived: bool = False
    #: The attempt for which Canvas has dropped its penalty.
    waived_for: str = ""
    #: The student's own due time, as Canvas gave it before its penalty was dropped.
    due: datetime | None = None


class Ledger(msgspec.Struct):
    format: int
    address: str
    students: dict[str, Posted] = {}

    @classmethod
    def new(cls, address: str) -> "Ledger":
        return cls(FORMAT, address)

    @classmethod
    def read(cls, folder: Path) -> "Ledger | None":
        return read_versioned(folder / _NAME, cls) if (folder / _NAME).exists() else None

    def of(self, student: str) -> Posted:
        """A student's record, which is added if they have none yet."""
        return self.students.setdefault(student, Posted())

    def save(self, folder: Path) -> None:
        write_whole(folder / _NAME, msgspec.json.encode(self))
