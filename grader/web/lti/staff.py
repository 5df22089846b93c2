"""What staff have of one assignment: the desk, and reports laid out as `grader grade` does."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import Annotated
from urllib.parse import urlsplit

import sqlalchemy as sql
from fastapi import APIRouter, Depends, Request, Response

from grader.course.papers import short_name
from grader.course.similarity.short_list import short_list
from grader.model.paths import file_stem
from grader.model.results import Result
from grader.reports.feedback import feedback_page
from grader.reports.overview import class_page, shared_answers
from grader.reports.review import review_page
from grader.reports.table import grades_csv
from grader.reports.wording import points
from grader.web.desk.exchange import Posted, back, download, seated
from grader.web.desk.routes import desk_routes
from grader.web.desk.seat import Attempt, Seat
from grader.web.lti.classes import StoredClass, record_of, shown_attempts, work_of
from grader.web.lti.sessions import COOKIE_FLAGS, Session
from grader.web.lti.tool import Tool, with_way_back
from grader.web.service.database import Job, deliveries, jobs
from grader.web.service.jobs import UNFINISHED, Declined, result_of
from grader.web.service.outbox import send_again

#: So many assignments' classes stay in memory.
_OPEN_DESKS = 16
#: Gives the class of an assignment, which is set on a lab.
_Classes = Callable[[str, str], StoredClass]


def staff_routes(tool: Tool) -> APIRouter:
    def of_staff(session: Annotated[Session, Depends(tool.session)]) -> Session:
        if not session.is_staff:
            raise Declined(403, "Only the course's staff can see this.")
        return session

    routes, stored_class = APIRouter(), lru_cache(_OPEN_DESKS)(partial(StoredClass, tool.service))
    routes.include_router(_report_routes(tool, of_staff, stored_class), prefix="/class")
    routes.include_router(_desk_routes(tool, of_staff, stored_class), prefix="/desk")
    return routes


def _desk_routes(tool: Tool, of_staff: Callable[..., Session], stored_class: _Classes) -> APIRouter:
    Staff = Annotated[Session, Depends(of_staff)]

    def attempts(session: Session, student: str) -> list[Attempt]:
        shown = stored_class(session.assignment, session.lab).shown_job(student)
        return [
            Attempt(
                job.id,
                datetime.fromtimestamp(job.created_at, UTC),
                files,
                _outcome(job),
                job.id == shown,
                job.result is not None,
            )
            for job, files in tool.service.jobs.attempts(session.assignment, student)
        ]

    def take_seat(request: Request, session: Staff) -> Seat:
        return Seat(
            request,
            stored_class(session.assignment, session.lab).marking,
            # Two people of one name must not undo each other's decisions.
            f"{session.name or 'Staff'} ({short_name(session.user)[:4]})",
            f"Path={urlsplit(tool.cookies.home(session)).path}; {COOKIE_FLAGS}",
            tool.framing(request),
            partial(attempts, session),
        )

    routes = desk_routes(take_seat)
    Taken = Annotated[Seat, Depends(take_seat)]

    def troubled(session: Session) -> sql.Select[tuple[str, str, str, float, float]]:
        columns = (deliveries.c.key, deliveries.c.error, deliveries.c.due_at, jobs.c.score)
        return (
            sql.select(jobs.c.student, *columns)
            .join_from(deliveries, jobs)
            .where(jobs.c.assignment == session.assignment, deliveries.c.error != "")
        )

    @routes.get("/gradebook")
    def gradebook(seat: Taken, session: Staff) -> Response:
        def count(*conditions: sql.ColumnElement[bool]) -> int:
            own = sql.select(sql.func.count()).where(jobs.c.assignment == session.assignment)
            return int(tool.database.row(own.where(*conditions))[0])

        sent = deliveries.c.job == jobs.c.number, deliveries.c.error == ""
        with seated(seat):
            return seat.page(
                "lti/gradebook.html",
                troubled=tool.database.rows(troubled(session).order_by(jobs.c.student)),
                arrived=count(*sent, deliveries.c.due_at.is_(None)),
                on_the_way=count(*sent, deliveries.c.due_at.is_not(None)),
                grading=count(jobs.c.state.in_(UNFINISHED)),
                short_name=short_name,
            )

    @routes.post("/resend")
    def resend(session: Staff, fields: Posted) -> Response:
        with tool.database.writing() as connection:
            for row in connection.execute(troubled(session)).all():
                if fields.get("student", "") in ("", short_name(row.student)):
                    send_again(connection, row.key)
        return back(fields, "resent")

    @routes.post("/regrade")
    def regrade(session: Staff, fields: Posted) -> Response:
        tool.service.jobs.regrade(session.assignment)
        return back(fields, "regrading")

    return routes


def _outcome(job: Job) -> str:
    if job.state in UNFINISHED:
        return "being graded"
    return (
        "not graded" if job.score is None else points(job.score) + " so far" * (job.state == "held")
    )


def _report_routes(
    tool: Tool, of_staff: Callable[..., Session], stored_class: _Classes
) -> APIRouter:
    routes = APIRouter()
    Staff = Annotated[Session, Depends(of_staff)]

    def pages(session: Session) -> dict[str, str]:
        shown = shown_attempts(tool.database, session.assignment)
        return {f"{file_stem(student)}.html": row.id for student, row in shown.items()}

    def attempt(session: Session, page: str) -> tuple[Job, Result]:
        """`page` names a student, or one attempt."""
        job = tool.service.jobs.find(pages(session).get(page, page.removeprefix("attempt-")))
        if not (job and job.assignment == session.assignment and (result := result_of(job))):
            raise Declined(404, "This assignment has no such student.")
        return job, result

    def results(session: Session) -> Iterator[Result]:
        found = map(tool.service.jobs.find, pages(session).values())
        return (result for job in found if job and (result := result_of(job)))

    @routes.get("/index.html")
    def overview(request: Request, session: Staff) -> Response:
        stored = stored_class(session.assignment, session.lab)
        findings = stored.findings()
        with stored.marking.current():
            alike = short_list(findings, stored.marking.marks)
        page = class_page(results(session), alike, home="../")
        return tool.report(request, page, has_script=True)

    @routes.get("/grades.csv")
    def grades(session: Staff) -> Response:
        return download(grades_csv(results(session)), "grades.csv", "text/csv")

    @routes.get("/feedback/{page}")
    def feedback(request: Request, session: Staff, page: str) -> Response:
        html = feedback_page(attempt(session, page)[1])
        return tool.report(request, with_way_back(html, "../index.html", "the class report"))

    @routes.get("/review/{page}")
    def review(request: Request, session: Staff, page: str) -> Response:
        job, result = attempt(session, page)
        is_wrong = any(task.fingerprint for task in result.tasks) and page.endswith(".html")
        shared = shared_answers(results(session)).get(job.student, {}) if is_wrong else {}
        found, work = record_of(job).result, work_of(tool.service, job)
        return tool.report(request, review_page(result, work, found, shared, page))

    return routes
