"""Sending results until they arrive. A newer result for a destination replaces one that waits."""

import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

import httpx
import msgspec
import sqlalchemy as sql

from grader.lms.canvas.connection import is_throttled
from grader.web.service.database import Database, Job, deliveries, jobs

LONGEST_PAUSE = 15 * 60
#: At the longest pause, these take about a week.
MOST_TRIES = 700

_log = logging.getLogger("grader")


class Destination(msgspec.Struct):
    #: Chooses the sender: "callback" or "score".
    kind: str
    #: Jobs with the same key replace one another. If empty, each job stands alone.
    key: str = ""
    #: Whether jobs without a score are sent too.
    wants_failures: bool = False
    #: Whatever the sender needs.
    details: dict[str, str] = {}
    #: Set by the outbox when an earlier try may have arrived.
    is_retry: bool = False
    #: Set by the outbox when an earlier score of the same job has arrived.
    is_update: bool = False


class Undeliverable(Exception):
    """Trying again would not help. Any other exception is tried again."""


#: Takes a job, its destination, and a time stamp. The stamp is the same on each try, and
#: at least a second after the one before it for this destination.
Sender = Callable[[Job, Destination, float], None]


def schedule(connection: sql.Connection, key: str, job_number: int, summary: str = "") -> None:
    """Call it in the transaction that stores the result, so that a crash cannot part the two."""
    now = time.time()
    earlier = connection.execute(deliveries.select().filter_by(key=key)).first()
    if earlier is None:
        first = {"key": key, "job": job_number, "stamp": now, "due_at": now, "summary": summary}
        connection.execute(deliveries.insert().values(first))
    elif (earlier.job, earlier.summary) != (job_number, summary):
        has_arrived = earlier.is_update or (earlier.due_at is None and not earlier.error)
        is_update = earlier.job == job_number and has_arrived
        send_again(connection, key, job=job_number, summary=summary, is_update=is_update)


def send_again(connection: sql.Connection, key: str, **changes: object) -> None:
    earlier = connection.execute(deliveries.select().filter_by(key=key)).one()
    stamp = max(time.time(), earlier.stamp + 1)
    fresh = {"stamp": stamp, "due_at": stamp, "tries": 0, "error": ""}
    connection.execute(deliveries.update().filter_by(key=key).values(fresh | changes))


def raise_unless_accepted(response: httpx.Response) -> None:
    if not response.is_success:
        problem = f"{response.status_code} {response.text[:200]!r}"
        status = response.status_code
        may_pass = status >= 500 or status in (401, 408) or is_throttled(status, response.content)
        raise ConnectionError(problem) if may_pass else Undeliverable(problem)


class Outbox:
    def __init__(self, database: Database, senders: Mapping[str, Sender], lease: float) -> None:
        self._database, self._senders, self._lease = database, senders, lease

    def send_next(self) -> bool:
        """False if nothing is due."""
        delivery = self._claim()
        if delivery is None:
            return False
        row = deliveries.update().filter_by(key=delivery.key)
        with self._database.leasing(row, self._lease):
            due_at, error = self._try(delivery)
        arrived, stamp = time.time(), deliveries.c.stamp
        with self._database.writing() as connection:
            # If a newer score came meanwhile, the stamp has changed and the row stays due.
            tried = {"tries": delivery.tries + 1, "due_at": due_at, "error": error}
            connection.execute(row.where(stamp == delivery.stamp).values(tried))
            connection.execute(row.values(held_until=0))
            # Moodle dates a grade by its arrival, and refuses the next unless that is later still.
            newer = row.where(stamp > delivery.stamp, stamp < arrived + 1)
            connection.execute(newer.values(stamp=arrived + 1, due_at=arrived + 1))
            ended = row.where(deliveries.c.due_at.is_(None))
            connection.execute(ended.values(stamp=max(arrived, delivery.stamp)))
        return True

    def _try(self, delivery: Any) -> tuple[float | None, str]:
        """Returns when to try again, if at all, and what went wrong."""
        try:
            job = self._database.row(jobs.select().filter_by(number=delivery.job))
            destination = msgspec.convert(job.destination, Destination)
            # A lease that was never given back is that of a worker that died while sending.
            destination.is_retry = bool(delivery.tries or delivery.held_until)
            destination.is_update = delivery.is_update
            self._senders[destination.kind](job, destination, delivery.stamp)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            if isinstance(error, Undeliverable) or delivery.tries >= MOST_TRIES:
                _log.error("Gave up delivering %s: %s", delivery.key, problem)
                return None, problem
            _log.warning("Will deliver %s later: %s", delivery.key, problem)
            return time.time() + min(1.5 ** min(delivery.tries, 30), LONGEST_PAUSE), problem
        return None, ""

    def _claim(self) -> Any:
        now = time.time()
        due = deliveries.select().where(deliveries.c.due_at <= now, deliveries.c.held_until < now)
        due = due.order_by(deliveries.c.due_at).limit(1)
        if not self._database.row(due):  # Usually nothing is due, and a read takes no lock.
            return None
        with self._database.writing() as connection:
            if delivery := connection.execute(due).first():
                held = deliveries.update().filter_by(key=delivery.key)
                connection.execute(held.values(held_until=now + self._lease))
            return delivery
