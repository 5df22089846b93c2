"""A job's life: queued, running under a lease, then done, held or failed. Each step is atomic."""

import hashlib
import io
import logging
import secrets
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sql

from grader.errors import GraderError
from grader.intake.archives import DAMAGED
from grader.intake.entries import Entry
from grader.intake.files import Files, read_entries
from grader.model.results import Result
from grader.web.service.database import Database, Job, deliveries, jobs, summary_of, uploads
from grader.web.service.gate import NOT_STORED
from grader.web.service.outbox import Destination, schedule
from grader.web.service.settings import Settings

UNFINISHED = ("queued", "running")
#: The name under which several files of one upload are stored.
SEVERAL_FILES = "files.zip"

_log = logging.getLogger("grader")


class Declined(GraderError):
    """A request that the service turns down, with its HTTP status."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass
class NewJob:
    lab: str
    student: str
    file_name: str
    content: bytes
    assignment: str = ""
    name: str = ""
    idempotency_key: str | None = None
    destination: Destination | None = None

    def file_names(self) -> str:
        if self.file_name == SEVERAL_FILES:
            with suppress(*DAMAGED):  # A student's own file may have that name.
                return ", ".join(zipfile.ZipFile(io.BytesIO(self.content)).namelist())[:300]
        return self.file_name

    def digest(self) -> str:
        request = (self.lab, self.assignment, self.student, self.file_name)
        return hashlib.sha256(msgspec.json.encode(request) + self.content).hexdigest()


class Jobs:
    def __init__(
        self, database: Database, settings: Settings, enqueue: Callable[[str], None]
    ) -> None:
        self._database, self._settings, self._enqueue = database, settings, enqueue

    def submit(self, new: NewJob) -> Job:
        """Once this returns, the job is on disk and will be graded."""
        if new.lab not in self._settings.labs:
            raise Declined(
                422, f"There is no such lab. Give one of: {', '.join(self._settings.labs)}."
            )
        try:
            job = self._store(new)
        except sql.exc.OperationalError as error:  # The disk is full, or the database is down.
            _log.error("An upload could not be stored: %s", error.orig)
            raise Declined(503, NOT_STORED) from error
        if job.id in self._first_in_line(jobs.c.student == new.student):
            self._enqueue(job.id)
        return job

    def _store(self, new: NewJob) -> Job:
        digest = new.digest()
        with self._database.writing() as connection:
            keyed = jobs.select().filter_by(idempotency_key=new.idempotency_key)
            if new.idempotency_key and (earlier := connection.execute(keyed).first()):
                if earlier.request_digest != digest:
                    raise Declined(409, "This idempotency key was used for another request.")
                return earlier
            self._require_room(connection, new)
            values = {
                "id": secrets.token_hex(16),
                "lab": new.lab,
                "assignment": new.assignment,
                "student": new.student,
                "name": new.name,
                "file_names": new.file_names(),
                "created_at": time.time(),
                "idempotency_key": new.idempotency_key or None,
                "request_digest": digest,
                "destination": msgspec.to_builtins(new.destination),
                "state": "queued",
                "held_until": self._lease_end(),
            }
            job: Job = connection.execute(jobs.insert().values(values).returning(jobs)).one()
            upload = {"job": job.number, "name": new.file_name, "content": new.content}
            connection.execute(uploads.insert().values(upload))
        return job

    def find(self, id: str) -> Job | None:
        return self._database.row(jobs.select().filter_by(id=id)) if id.isalnum() else None

    def files(self, job: Job) -> Files:
        """Raises `Refused` if the upload cannot be unpacked."""
        upload = self._database.row(uploads.select().filter_by(job=job.number))
        return read_entries([Entry(upload.name, len(upload.content), lambda: upload.content)])

    def claim(self, id: str) -> Job | None:
        """None if it is finished or another worker has it, so queueing it twice does no harm."""
        free = (jobs.c.state == "queued") | (
            (jobs.c.state == "running") & (jobs.c.held_until < time.time())
        )
        taken = {"state": "running", "tries": jobs.c.tries + 1, "held_until": self._lease_end()}
        with self._database.writing() as connection:
            claiming = jobs.update().where(jobs.c.id == id, free).values(taken)
            return connection.execute(claiming.returning(jobs)).first()

    def lease(self, job: Job) -> AbstractContextManager[None]:
        """Keeps a claimed job from other workers."""
        return self._database.leasing(_while_leased(job), self._settings.lease_seconds)

    def give_back(self, job: Job) -> None:
        self._requeue(_while_leased(job))

    def finish(
        self,
        job: Job,
        result: Result,
        found: Result | None = None,
        settle: Callable[[sql.Connection, Job], None] | None = None,
    ) -> bool:
        """Stores the result. False if the lease was lost, so that another worker's result counts.

        For LTI, `found` is the result before the policy, and `settle` applies staff decisions.
        """
        finished = outcome_of(result) | {"found": found and msgspec.json.encode(found)}
        with self._database.writing() as connection:
            ending = _while_leased(job).values(graded_at=time.time(), **finished)
            if not connection.execute(ending).rowcount:
                return False
            if settle:
                settle(connection, job)
            destination = msgspec.convert(job.destination, Destination | None)
            if destination and destination.wants_failures:
                schedule(connection, destination.key or job.id, job.number)
            else:
                post_counted(connection, job)
        for id in self._first_in_line(jobs.c.student == job.student):
            self._enqueue(id)
        return True

    def regrade(self, assignment: str) -> None:
        """Each attempt keeps its result until it has a new one."""
        finished = jobs.update().where(
            jobs.c.assignment == assignment, jobs.c.state.not_in(UNFINISHED)
        )
        self._requeue(finished.values(tries=0))

    def attempts(self, assignment: str, student: str) -> list[tuple[Job, str]]:
        """In order, each with the names of its files."""
        own = jobs.select().filter_by(assignment=assignment, student=student)
        return [(job, job.file_names) for job in self._database.rows(own.order_by(jobs.c.number))]

    def sweep(self, *, queue_is_empty: bool) -> None:
        """Queues again the jobs of dead workers, and those whose message the queue has lost."""
        states = UNFINISHED if queue_is_empty else ("running",)
        lapsed = jobs.update().where(jobs.c.state.in_(states), jobs.c.held_until < time.time())
        self._requeue(lapsed)

    def _requeue(self, update: sql.Update) -> None:
        with self._database.writing() as connection:
            queued = update.values(state="queued", held_until=self._lease_end())
            ids = set(connection.scalars(queued.returning(jobs.c.id)))
        for id in self._first_in_line():
            if id in ids:
                self._enqueue(id)

    def _first_in_line(self, *conditions: sql.ColumnElement[bool]) -> list[str]:
        """Each student's oldest unfinished job. Only these are queued, so students take turns."""
        oldest = sql.select(sql.func.min(jobs.c.number)).group_by(jobs.c.student)
        oldest = oldest.where(jobs.c.state.in_(UNFINISHED), *conditions)
        first = sql.select(jobs.c.id).where(jobs.c.number.in_(oldest)).order_by(jobs.c.number)
        return [row.id for row in self._database.rows(first)]

    def _lease_end(self) -> float:
        return time.time() + self._settings.lease_seconds

    def _require_room(self, connection: sql.Connection, new: NewJob) -> None:
        def count(*conditions: Any) -> int:
            return connection.scalar(sql.select(sql.func.count()).where(*conditions)) or 0

        if count(jobs.c.state.in_(UNFINISHED)) >= self._settings.most_waiting_jobs:
            raise Declined(503, "Too many jobs are waiting. Try again in a few minutes.")
        if new.assignment:
            own = sql.select(jobs.c.state, jobs.c.created_at).filter_by(
                assignment=new.assignment, student=new.student
            )
            attempts, most = connection.execute(own).all(), self._settings.most_attempts
            if not attempts_left(attempts, most):
                raise Declined(429, f"You have used all {most} attempts.")
            if reason := reason_to_wait(attempts, most):
                raise Declined(429, reason)


def attempts_left(attempts: Sequence[Any], most: int) -> int:
    """An upload that could not be graded uses none."""
    return max(most - sum(job.state != "failed" for job in attempts), 0)


def reason_to_wait(attempts: Sequence[Any], most: int) -> str:
    """Uploads that cannot be graded are limited by the hour. Empty if there is no need to wait."""
    most_failures, an_hour_ago = 2 * most + 10, time.time() - 3600
    failures = sorted(job.created_at for job in attempts if job.state == "failed")
    if len(failures) < most_failures or failures[-most_failures] <= an_hour_ago:
        return ""
    minutes = int((failures[-most_failures] - an_hour_ago) // 60) + 1
    return (
        f"{most_failures} uploads within an hour could not be graded. "
        f"You can hand in again in {minutes} min."
    )


def outcome_of(result: Result) -> dict[str, Any]:
    """A finished job's columns."""
    state = "done" if result.status == "graded" else "held" if result.has_work else "failed"
    score = result.score_so_far if state == "held" else result.score
    return {"state": state, "score": score, "result": msgspec.json.encode(result)}


def post_counted(connection: sql.Connection, job: Job) -> None:
    """Sends the score of whichever of this student's attempts counts, if that has changed."""
    own = jobs.select().filter_by(assignment=job.assignment, student=job.student)
    attempts = connection.execute(own.order_by(jobs.c.number)).all()
    # Halfway through a regrade, an earlier attempt would seem to count.
    if any(each.result and each.state in UNFINISHED for each in attempts):
        return
    counted = attempt_that_counts(each for each in attempts if not each.is_passed_over)
    if not counted:  # Staff took back their grade for an upload without work, so resend that.
        sent = sql.select(deliveries.c.job).where(deliveries.c.job.in_(e.number for e in attempts))
        number = connection.scalar(sent)
        counted = next((each for each in attempts if each.number == number), None)
    if counted and counted.result and counted.destination:
        key = msgspec.convert(counted.destination, Destination).key or counted.id
        schedule(connection, key, counted.number, summary_of(counted.result))


def attempt_that_counts(attempts: Iterable[Job]) -> Job | None:
    """The attempt for the gradebook: the latest, but a held one never replaces a higher score."""
    counted = None
    for job in attempts:
        if job.state == "done" or (
            job.state == "held" and (not counted or (job.score or 0) >= (counted.score or 0))
        ):
            counted = job
    return counted


def result_of(job: Job) -> Result | None:
    return msgspec.json.decode(job.result, type=Result) if job.result else None


def _while_leased(job: Job) -> sql.Update:
    """Changes nothing once another worker has claimed the job, since that raises `tries`."""
    return jobs.update().filter_by(number=job.number, state="running", tries=job.tries)
