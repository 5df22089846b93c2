"""When one student's work was due, when it came, and what the difference costs."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta, tzinfo

from grader.course.policy import Policy
from grader.model.holds import Hold
from grader.model.results import Adjustment, Note, Receipt
from grader.reports.wording import count

_MARKED_LATE = "The LMS marks this as late but gives no time."
_DISPUTED = "The LMS marks this as late, but by the policy's due time and zone it is on time."


class Lateness:
    def __init__(self, receipt: Receipt, policy: Policy, decided: Mapping[str, datetime]) -> None:
        """`decided` has the instructor's `due` and `submitted` times, which outrank the LMS's."""
        self._receipt, self._policy = receipt, policy
        self.submitted = decided.get("submitted") or _in_zone(
            receipt.submitted_at, policy.zone, receipt.zone_name
        )
        granted, usual = _in_zone(receipt.extension, policy.zone), policy.due_time
        is_later = granted and usual and days_late(granted, usual, grace_minutes=0)
        self._extension = decided.get("due") or (granted if is_later else None)
        due = self._extension or usual
        #: This student's due time. It is None unless the policy has a late penalty.
        self.due = due.astimezone(policy.zone) if due and policy.late_percent_per_day else None

    def holds(self) -> Iterator[Hold]:
        """Work that may be late by an unknown time is held. It may have missed an extension too."""
        receipt = self._receipt
        if not self.due or (self.submitted and self.submitted.tzinfo):
            return
        if receipt.zone_name:
            why = f"Its time is in the zone {receipt.zone_name}, which is unknown or ambiguous."
        else:
            why = receipt.why_untimed or (_MARKED_LATE if receipt.marked_late else "")
        if why:
            yield Hold("late", f"{why} So the late penalty is not known.")

    def notes(self) -> Iterator[Note]:
        """Flag work that the LMS calls late and the policy does not.

        The LMS's times may be in another zone than the policy's, which would shift all of them
        unnoticed.
        """
        if self._receipt.marked_late and self.due and self.submitted and not self._extension:
            minute = self.submitted.replace(second=0, microsecond=0)
            if minute.timestamp() < self.due.replace(second=0).timestamp():
                yield Note(_DISPUTED, needs_review=True)

    def adjustments(self, earned: float) -> Iterator[Adjustment]:
        """Tell of any extension, and take the late penalty from the points that were earned."""
        policy, due, submitted = self._policy, self.due, self.submitted
        if self._extension:
            yield Adjustment(f"You have an extension until {self._shown(self._extension)}.")
        if not (due and submitted and submitted.tzinfo):
            return
        if days := days_late(submitted, due, policy.grace_minutes):
            percent = min(days * policy.late_percent_per_day, policy.late_percent_at_most)
            text = (
                f"Handed in on {self._shown(submitted)}, and due on {self._shown(due)}. "
                f"{count(days, 'day')} late costs {percent:g}%."
            )
            yield Adjustment(text, -round(earned * percent / 100, 2))

    def _shown(self, time: datetime) -> str:
        return f"{time.astimezone(self._policy.zone or time.tzinfo):%Y-%m-%d %H:%M %Z}".strip()


def days_late(submitted: datetime, due: datetime, grace_minutes: int) -> int:
    """How many days of lateness have begun.

    A day ends when the clock in `due`'s zone shows the due time again, so it has 23 or 25 hours
    when the clocks change.
    """
    minute = submitted.replace(second=0, microsecond=0)  # "Due at 23:59" includes that minute.
    counted = minute.astimezone(UTC) - timedelta(minutes=grace_minutes)
    if counted <= due.astimezone(UTC):
        return 0
    days = max(1, (counted - due).days)
    while counted > (due + timedelta(days)).astimezone(UTC):
        days += 1
    return days


def _in_zone(time: datetime | None, zone: tzinfo | None, name: str = "") -> datetime | None:
    """Give the policy's zone to a time that has none.

    If the LMS gave an abbreviation such as CST that does not fit the policy's zone, the time stays
    without a zone.
    """
    if not time or time.tzinfo:
        return time
    readings = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    return next((each for each in readings if not name or each.tzname() == name), time)
