"""Grading queued jobs on a warm interpreter, and sending their results on."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial

from grader.course.grading import Grader
from grader.intake.submission import Submission
from grader.judge.submission import without_grade
from grader.model.holds import Hold
from grader.model.results import Receipt, Result
from grader.run.process import Launcher
from grader.web.lti.classes import Settler, record_of
from grader.web.lti.scores import ScoreSender
from grader.web.service.api import send_callback
from grader.web.service.core import Service
from grader.web.service.database import Job
from grader.web.service.outbox import Outbox, Sender

#: How often a job is tried if the grader fails on it, or its worker dies.
MOST_TRIES = 5
SENDING_THREADS = 4
#: A job that has run for this long lets the next one start beside it.
SLOW_SECONDS = 2
#: So many slow jobs may run beside the others. Each takes memory, so there is a limit.
MOST_SET_ASIDE = 4
_POLL_SECONDS, _OUTBOX_POLL_SECONDS = 0.02, 0.25

_STILL_THE_STARTER = Hold("nothing", "Nothing to grade was found: no function is written yet.")

_log = logging.getLogger("grader")


class Worker:
    def __init__(self, service: Service, new_launcher: Callable[[ExitStack], Launcher]) -> None:
        self._service, self._new_launcher = service, new_launcher
        self._stopping, self._replacing = threading.Event(), threading.Lock()
        self._launchers = ExitStack()
        self._launcher = new_launcher(self._launchers)
        seed = int(service.database.fact("seed", partial(secrets.token_hex, 16)), 16)
        self._plans = {name: offered.plan(seed) for name, offered in service.labs.items()}
        self._launcher.check()
        self._settler = Settler(service)
        #: When each thread that is grading took its job.
        self._busy_since: dict[threading.Thread, float] = {}
        self._taking, self._a_job_ended = threading.Lock(), threading.Event()

    @contextmanager
    def running(self, at_once: int, most_set_aside: int) -> Iterator[None]:
        """Grades in threads. A job that is cut short by the end goes back to the queue.

        A job that turns out slow is set aside: it runs on, but no longer counts among `at_once`.
        That changes no score, since the sandbox counts CPU time.
        """
        service = self._service
        senders: dict[str, Sender] = {
            "callback": partial(send_callback, service),
            "score": ScoreSender(service),
        }
        outbox = Outbox(service.database, senders, service.settings.lease_seconds)
        steps: list[Callable[[], None]] = [self._sweep, self._settle]
        steps += [partial(self._grade_next, at_once)] * (at_once + most_set_aside)
        steps += [partial(self._send, outbox)] * SENDING_THREADS
        started = [threading.Thread(target=self._repeat, args=[s], daemon=True) for s in steps]
        for thread in started:
            thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            with self._replacing:
                self._launchers.close()
            for thread in started:
                thread.join(timeout=2)

    def _repeat(self, step: Callable[[], object]) -> None:
        while not self._stopping.is_set():
            try:
                step()
            except Exception as error:  # The database or the queue is down, and may come back.
                _log.warning("%s: %s", type(error).__name__, error)
                self._stopping.wait(1)

    def _send(self, outbox: Outbox) -> None:
        if not outbox.send_next():
            self._stopping.wait(_OUTBOX_POLL_SECONDS)

    def _settle(self) -> None:
        # The pause lets uploads and decisions have their turn at the database.
        self._stopping.wait(0.002 if self._settler.settle_next() else _OUTBOX_POLL_SECONDS)

    def _sweep(self) -> None:
        self._service.jobs.sweep(queue_is_empty=not self._service.queue.queue_size())
        self._stopping.wait(self._service.settings.lease_seconds / 4)

    def _grade_next(self, at_once: int) -> None:
        with self._taking:
            if not (job := self._take_job(at_once)):
                return
            self._busy_since[threading.current_thread()] = time.monotonic()
        try:
            self._work_on(job)
        finally:
            del self._busy_since[threading.current_thread()]
            self._a_job_ended.set()

    def _take_job(self, at_once: int) -> Job | None:
        while not self._stopping.is_set():
            self._a_job_ended.clear()
            ages = [time.monotonic() - since for since in self._busy_since.copy().values()]
            has_room = sum(age < SLOW_SECONDS for age in ages) < at_once
            if has_room and (id := self._service.queue.dequeue()):
                return self._service.jobs.claim(bytes(id).decode())
            self._a_job_ended.wait(_POLL_SECONDS)
        return None

    def _work_on(self, job: Job) -> None:
        jobs, id = self._service.jobs, job.id
        with jobs.lease(job):
            found = self._grade(job)
        if found.may_pass and (job.tries < MOST_TRIES or self._stopping.is_set()):
            _log.warning("Job %s will be tried again: %s", id, found.reason)
            # After a second fault, pause: the job comes back when its lease runs out.
            if job.tries == 1 or self._stopping.is_set():
                jobs.give_back(job)
            return
        if found.may_pass and job.result:  # A regrade that fails loses no result.
            _log.error("Job %s keeps its earlier result: %s", id, found.reason)
            found = record_of(job).result
        result = self._with_policy(job, found)
        # Only an LTI assignment has a marking desk.
        found_for_desk, settle = (found, self._settler.settle) if job.assignment else (None, None)
        if jobs.finish(job, result, found_for_desk, settle):
            _log.info("Job %s: %s", id, result.reason or f"{result.score:g} / {result.max_score:g}")

    def _grade(self, job: Job) -> Result:
        if (plan := self._plans.get(job.lab)) is None:
            return _not_offered(job)
        if job.tries > MOST_TRIES:
            died = Hold("grader", "Every worker that took this job died.")
            return without_grade(plan, job.student, died)
        grader = Grader(plan, self._service.labs[job.lab].lab, self._launcher)
        found = grader.grade(Submission(job.student, partial(self._service.jobs.files, job)))
        if job.assignment and not (found.holds or found.has_work):
            # The untouched starter must neither use up an attempt nor replace a score.
            return without_grade(plan, job.student, _STILL_THE_STARTER)
        if found.may_pass:
            self._replace_if_broken(grader.launcher)
        return found

    def _replace_if_broken(self, launcher: Launcher) -> None:
        with self._replacing:
            if launcher is self._launcher and not self._stopping.is_set():
                try:
                    launcher.check()
                except Exception as error:
                    _log.warning("Starting a new warm interpreter: %s", error)
                    self._launchers.close()
                    self._launcher = self._new_launcher(self._launchers)

    def _with_policy(self, job: Job, found: Result) -> Result:
        if job.lab not in self._service.labs:
            return found
        receipt = Receipt(name=job.name, submitted_at=datetime.fromtimestamp(job.created_at, UTC))
        return self._service.labs[job.lab].final(found, receipt)


def _not_offered(job: Job) -> Result:
    return Result(
        student=job.student,
        lab=job.lab,
        title=job.lab,
        status="not_graded",
        score=None,
        max_score=0,
        reason=f"The lab `{job.lab}` is not in the worker's service.toml.",
    )
