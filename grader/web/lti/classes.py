"""An LTI assignment's class in the database: the desk's source, and how decisions reach scores."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any

import msgspec
import sqlalchemy as sql

from grader.course.marking import Marking
from grader.course.marks import Action, Marks
from grader.course.papers import Paper
from grader.course.provenance import Provenance
from grader.course.similarity.comparison import Comparison, Entry
from grader.course.similarity.profile import Starter
from grader.course.store import Record, Terms
from grader.intake.files import Refused
from grader.intake.work import Work, read_work
from grader.model.results import Receipt, Result
from grader.model.similarity import Author, Findings, Pair, SideBySide
from grader.web.service.core import Service
from grader.web.service.database import Database, Job, actions, jobs
from grader.web.service.jobs import UNFINISHED, outcome_of, post_counted


def terms_of(service: Service, lab: str) -> Terms:
    return Terms(scheme=service.labs[lab].scheme, is_work_ordered=True)


def record_of(job: Job) -> Record:
    """A job of the first release kept only its final result. That stands in until a regrade."""
    found = msgspec.json.decode(job.found or job.result or b"", type=Result)
    return Record(
        provenance=Provenance(f"{job.number:012}", "", "", ""),
        result=found,
        receipt=Receipt(name=job.name, submitted_at=datetime.fromtimestamp(job.created_at, UTC)),
    )


def work_of(service: Service, job: Job) -> Work:
    try:
        return read_work(service.jobs.files(job))
    except Refused:  # The result says why.
        return Work()


def shown_attempts(database: Database, assignment: str) -> dict[str, Any]:
    """By student, the attempt that staff mark: the latest that holds work and may count."""
    rows = sql.select(jobs.c.student, jobs.c.id, jobs.c.graded_at).where(
        jobs.c.assignment == assignment, jobs.c.result.is_not(None), ~jobs.c.is_passed_over
    )
    best_last = rows.order_by(jobs.c.student, jobs.c.state != "failed", jobs.c.number)
    return {row.student: row for row in database.rows(best_last)}


def _actions(database: Database, assignment: str, start: int) -> list[Action]:
    rows = actions.select().filter_by(assignment=assignment).where(actions.c.number >= start)
    found = database.rows(rows.order_by(actions.c.number))
    return [msgspec.json.decode(row.action, type=Action) for row in found]


class StoredClass:
    """One assignment's attempts in the database, as a `Source` for marking."""

    def __init__(self, service: Service, assignment: str, lab: str) -> None:
        self._service, self._database, self._assignment = service, service.database, assignment
        self._terms = terms_of(service, lab)
        self._stamp: object = None
        self._shown: dict[str, Any] = {}
        self._starter = Starter.of(service.labs[lab].lab)
        self._comparing = threading.Lock()
        self._entries: dict[object, Entry] = {}
        self._comparison = Comparison([], self._starter)
        self.marking = Marking(self)

    def terms(self) -> Terms:
        return self._terms

    def versions(self) -> Mapping[str, object]:
        changes = sql.select(
            sql.func.count(jobs.c.result),
            sql.func.max(jobs.c.graded_at),
            sql.func.sum(sql.case((jobs.c.is_passed_over, jobs.c.number), else_=0)),
        ).where(jobs.c.assignment == self._assignment)
        if (stamp := self._database.row(changes)) != self._stamp:
            self._stamp, self._shown = stamp, shown_attempts(self._database, self._assignment)
        return self._shown

    def shown_job(self, student: str) -> str:
        return str(self._shown[student].id)

    def record(self, student: str) -> Record | None:
        job = self._service.jobs.find(self.shown_job(student))
        return record_of(job) if job else None

    def work(self, student: str) -> Work:
        job = self._service.jobs.find(self.shown_job(student))
        return work_of(self._service, job) if job else Work()

    def findings(self) -> Findings:
        """Only the attempts that are new since the last time are read."""
        with self._comparing:
            shown = shown_attempts(self._database, self._assignment).values()
            if self._entries.keys() != set(shown):
                self._entries = {row: self._entries.get(row) or self._entry(row) for row in shown}
                self._comparison = Comparison(list(self._entries.values()), self._starter)
            return self._comparison.findings

    def side_by_side(self, pair: Pair) -> SideBySide:
        return self._comparison.side_by_side(pair)

    def _entry(self, row: Any) -> Entry:
        def load() -> tuple[Result, Work]:
            job = self._job(row.id)
            return record_of(job).result, work_of(self._service, job)

        author = Author(row.student, self._job(row.id).name)
        return Entry(author, row.student, self._starter.profile_of(*load()), load)

    def _job(self, id: str) -> Job:
        if not (job := self._service.jobs.find(id)):
            raise LookupError("That attempt has been deleted.")
        return job

    def actions(self, start: int) -> list[Action]:
        return _actions(self._database, self._assignment, start)

    def append(self, make: Callable[[], Action]) -> None:
        """The same transaction marks the affected jobs as stale, so a kill loses no new score."""
        # Read again under the lock, for a student who has joined the group this moment.
        with self._database.writing() as connection, self.marking.current():
            action = make()
            row = {"assignment": self._assignment, "number": len(self.marking.marks.log)}
            connection.execute(actions.insert().values(action=msgspec.json.encode(action), **row))
            affected = jobs.update().where(
                jobs.c.assignment == self._assignment,
                jobs.c.student.in_(self.marking.affected_by([action])),
            )
            connection.execute(affected.values(is_stale=True))


class Settler:
    """Works out a student's attempts again under the decisions, and sends the score that counts."""

    def __init__(self, service: Service) -> None:
        self._service, self._lock = service, threading.Lock()
        self._marks: dict[str, Marks] = defaultdict(Marks)

    def settle_next(self) -> bool:
        """Settles one student who has a new decision. It returns False if there is none."""
        database = self._service.database
        stale = jobs.select().where(jobs.c.is_stale, jobs.c.lab.in_(self._service.labs)).limit(1)
        if not (job := database.row(stale)):
            return False
        with database.writing() as connection:
            self.settle(connection, job)
            post_counted(connection, job)
        return True

    def settle(self, connection: sql.Connection, job: Job) -> None:
        own = (jobs.c.assignment == job.assignment, jobs.c.student == job.student)
        connection.execute(jobs.update().where(*own).values(is_stale=False))
        if job.lab not in self._service.labs:
            return
        finished = jobs.select().where(*own, jobs.c.state.not_in(UNFINISHED))
        terms = terms_of(self._service, job.lab)
        papers = {
            row.number: Paper(terms, record_of(row))
            for row in connection.execute(finished.order_by(jobs.c.number))
        }
        # An upload without work is marked only if there is no other.
        marked = [n for n, paper in papers.items() if paper.plain.has_work] or list(papers)[-1:]
        with self._lock:
            marks = self._marks[job.assignment]
            marks.refresh(partial(_actions, self._service.database, job.assignment))
            results = {
                n: paper.final(marks) if n in marked else _with_times_alone(paper, marks)
                for n, paper in papers.items()
            }
            running = set(marked)
            if marked and terms.scheme.policy.attempt_that_counts == "best":
                running = _best_and_held(marks, {n: papers[n] for n in marked}, results)
        for number, result in results.items():
            changed = outcome_of(result) | {"is_passed_over": number in set(marked) - running}
            found = msgspec.json.encode(papers[number].record.result)
            connection.execute(
                jobs.update().filter_by(number=number).values(found=found, **changed)
            )


def _with_times_alone(paper: Paper, marks: Marks) -> Result:
    return paper.final(marks, [each for each in paper.decisions(marks) if each.time])


def _best_and_held(
    marks: Marks, papers: Mapping[int, Paper], results: Mapping[int, Result]
) -> set[int]:
    """The best attempt, and later ones that are held and so may yet turn out better.

    The best is chosen by the grader's points, so taking points off it cannot make another count.
    """

    def points(number: int) -> tuple[float, int]:
        return _with_times_alone(papers[number], marks).points_so_far, number

    def is_held(result: Result) -> bool:
        return any(hold.cause != "question" for hold in result.holds)

    best = max(papers, key=points)
    rivals = [n for n in papers if n > best and is_held(papers[n].plain)]
    settled = [n for n in rivals if not is_held(results[n])]
    best = max([best, *settled], key=lambda n: (results[n].points_so_far, n))
    return {best, *(n for n in rivals if n not in settled)}
