"""Posting grades and feedback. What is due is always worked out from what Canvas holds now."""

import hashlib
import time
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from grader.course.store import feedback_in, stored_receipt
from grader.errors import GraderError
from grader.lms.canvas.api import Canvas
from grader.lms.canvas.changes import COMMENT, Change, Changes, Graded, changes
from grader.lms.canvas.connection import Failed, Unconfirmed
from grader.lms.canvas.ledger import Ledger
from grader.model.results import Receipt, Result
from grader.reports.wording import points, who

#: The least and the most seconds for which a reading of Canvas is acted on, since people go on
#: grading and handing in. Between the two, it is four times as long as the reading took.
_FRESH_FOR = (0.5, 20)
#: The seconds to wait before each further try of a post that got no clear answer, since Canvas may
#: still be working on it.
_PAUSES = (1, 2, 4, 8)


class _Stale(Failed):
    """What we know of Canvas is too old to act on."""


class Push:
    def __init__(
        self,
        canvas: Canvas,
        folder: Path,
        ledger: Ledger,
        results: list[Result],
        replacing: Collection[str],
    ) -> None:
        assignment = canvas.assignment
        if assignment.published is False:
            raise GraderError(f"{canvas.address} is not published, so it takes no grades.")
        if (
            assignment.grading_type in ("pass_fail", "not_graded")
            or assignment.points_possible == 0
        ):
            raise GraderError(f"{canvas.address} is not graded in points. Give it points first.")
        self._canvas, self._folder, self._ledger = canvas, folder, ledger
        self._graded = {result.student: _graded(folder, result) for result in results}
        if unknown := set(replacing) - self._graded.keys():
            raise GraderError(f"--replace {min(unknown)}: {folder} has no student with that id.")
        self._replacing, self._uploaded = set(replacing), dict[str, int]()
        self._errors: dict[str, str] = {}
        #: What the last `look` found, and how long it took.
        self.now, self._look_seconds = Changes(), 0.0

    def look(self) -> Changes:
        """Read Canvas, note which of our grades have arrived, and return what is left to post."""
        started = time.monotonic()
        rows = self._canvas.rows("submission_comments")
        self._look_seconds = time.monotonic() - started
        for student, row in rows.items():
            posted = self._ledger.of(student)
            if posted.sending is not None and posted.sending == row.entered:
                posted.grade, posted.sending = posted.sending, None
        found = changes(self._canvas.assignment, rows, self._graded, self._ledger, self._replacing)
        for row in found.up_to_date:
            self._ledger.of(row.student).grade = row.entered
        self._ledger.save(self._folder)
        self.now = found
        return found

    def post(self, agreed: Collection[str]) -> Iterator[str]:
        """Post for the students whom the instructor agreed to, and yield each after the first try.

        It ends with a `look`, which reads the grades back.
        """
        tries: Counter[str] = Counter()
        while due := [
            change
            for student, change in self.look().due.items()
            if student in agreed and tries[student] <= len(_PAUSES)
        ]:
            pause = 0
            for student, error in self._round(due):
                tries[student] += 1
                if tries[student] == 1:
                    yield student
                self._errors[student] = str(error or "")
                if isinstance(error, Unconfirmed):
                    pause = max((pause, *_PAUSES[: tries[student]]))
                elif error:
                    tries[student] += len(_PAUSES)
            time.sleep(pause)

    def failures(self, agreed: Collection[str]) -> Iterator[str]:
        """A line for each student whose change is still due, with the cause."""
        for student, change in self.now.due.items():
            row = change.hand_in.row
            shown = "no grade" if row.entered is None else points(row.entered)
            cause = self._errors.get(student) or f"Canvas shows {shown}, not {points(change.grade)}"
            yield f"{who(row)}: {cause if student in agreed else 'it changed meanwhile'}"

    def _round(self, due: list[Change]) -> Iterator[tuple[str, Exception | None]]:
        """Send changes for as long as the last `look` is fresh.

        Yield each student with any error.
        """
        for change in due:
            posted = self._ledger.of(change.hand_in.row.student)
            posted.sending = change.grade
            if change.waives:
                posted.is_waived, posted.due = True, change.hand_in.due
        self._ledger.save(self._folder)
        least, most = _FRESH_FOR
        stale_at = time.monotonic() + min(max(least, 4 * self._look_seconds), most)
        for change, error in self._canvas.connection.for_each(partial(self._send, stale_at), due):
            if not isinstance(error, _Stale):
                yield change.hand_in.row.student, error

    def _send(self, stale_at: float, change: Change) -> None:
        """Upload one student's page and post their change, unless `stale_at` has passed."""
        row, fields = change.hand_in.row, {}
        if change.page and row.student not in self._uploaded and time.monotonic() < stale_at:
            page = feedback_in(self._folder, row.student)
            id = self._canvas.upload_for_comment(row.student, "feedback.html", page)
            self._uploaded[row.student] = id
        if time.monotonic() >= stale_at:
            raise _Stale("it waits for the next round")
        if change.sets_grade or change.waives:
            fields["submission[posted_grade]"] = points(change.grade)
            fields["prefer_points_over_scheme"] = "true"
        if change.waives:
            fields["submission[late_policy_status]"] = "none"
        if change.page:
            fields["comment[text_comment]"] = COMMENT.format(change.page)
            fields["comment[file_ids][]"] = str(self._uploaded[row.student])
            if row.attempt:
                fields["comment[attempt]"] = str(row.attempt)
        self._canvas.update(row.student, fields)
        self._replacing.discard(row.student)
        posted = self._ledger.of(row.student)
        posted.page = change.page or posted.page
        if change.waives:
            posted.waived_for = change.hand_in.attempt


def _graded(folder: Path, result: Result) -> Graded:
    page = hashlib.sha256(feedback_in(folder, result.student)).hexdigest()[:12]
    return Graded(result, stored_receipt(folder, result.student) or Receipt(), page)
