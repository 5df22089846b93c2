"""What Canvas's rows say of each student's work: whose files count, and when they were due."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.lms.canvas.api import Assignment, Row
from grader.lms.canvas.ledger import Posted

#: Canvas drops the seconds of a time before it counts how late work is.
_ROUNDING = timedelta(seconds=61)


class HandIn(NamedTuple):
    """One student's work in Canvas, which they or their group handed in."""

    row: Row
    #: The row that has the files. In a group, only the uploader's row may have them.
    source: Row

    @property
    def attempt(self) -> str:
        """A text that changes whenever the work is handed in again."""
        source = self.source
        files = sorted(file.id for file in source.attachments or ())
        time = source.submitted_at and source.submitted_at.timestamp()
        return f"{self.row.attempt} {source.attempt} {time} {files}"

    @property
    def timed(self) -> Row:
        """The row that says how late the work is."""
        return self.row if self.row.submitted_at else self.source

    @property
    def due(self) -> datetime | None:
        """This student's own due time, as far as Canvas shows it."""
        row, stated = self.timed, self.row.cached_due_date
        if row.submitted_at and row.seconds_late and stated in (None, row.cached_due_date):
            # A teacher can also set how late it is, which leaves the stated time as it was.
            counted = row.submitted_at - timedelta(seconds=row.seconds_late)
            return stated if stated and abs(stated - counted) < _ROUNDING else counted
        return stated

    def extension(self, assignment: Assignment, posted: Posted) -> datetime | None:
        """The student's due time, if it is later than the class's.

        Once we have waived Canvas's late penalty, Canvas may no longer show that time, so the one
        in the ledger counts too.
        """
        usual, due, handed_in = assignment.due_at, self.due, self.source.submitted_at
        row = self.timed
        if posted.is_waived and not row.is_late:
            due = max(filter(None, (due, posted.due)), default=None)
        elif row.late is False and handed_in and (limit := due or usual) and handed_in > limit:
            return handed_in  # It was given more time, or a teacher has taken the mark off.
        return due if due and (not usual or due - usual > _ROUNDING) else None


def hand_ins(rows: Collection[Row]) -> dict[str, HandIn]:
    """The work of each student who handed something in, alone or through their group, by id."""
    with_work = [row for row in rows if row.attachments or row.body or row.url]
    latest = {row.group_id: row for row in sorted(with_work, key=_time) if row.group_id}
    own = {row.student for row in with_work}
    found = {}
    for row in rows:
        groups = latest.get(row.group_id or 0)
        if groups and (row.student not in own or _time(groups) > _time(row)):
            found[row.student] = HandIn(row, groups)
        elif row.student in own or row.submitted_at:
            found[row.student] = HandIn(row, row)
    return found


def _time(row: Row) -> float:
    return row.submitted_at.timestamp() if row.submitted_at else 0
