"""The assignment's page: the kit, handing in, and one's own attempts."""

import asyncio
import logging
import secrets
import tempfile
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from grader import Assignment
from grader.course.lateness import days_late
from grader.course.policy import Policy
from grader.errors import GraderError
from grader.reports.feedback import feedback_page
from grader.web.desk.exchange import Posted, download
from grader.web.lti.courses import TRIAL
from grader.web.lti.scores import gradebook_cell
from grader.web.lti.sessions import Session
from grader.web.lti.tool import Tool, with_way_back
from grader.web.service.database import Job, deliveries
from grader.web.service.jobs import (
    Declined,
    NewJob,
    attempt_that_counts,
    attempts_left,
    reason_to_wait,
    result_of,
)
from grader.web.service.uploads import as_one_file

_log = logging.getLogger("grader")


def student_routes(tool: Tool) -> APIRouter:
    routes, kits = APIRouter(), _Kits(tool.service.labs)
    Launched = Annotated[Session, Depends(tool.session)]

    @routes.get("/")
    def assignment(request: Request, session: Launched) -> Response:
        offered = tool.offered(session.lab)
        lab, policy, zone = offered.lab, offered.policy, offered.policy.zone or UTC
        listed = tool.service.jobs.attempts(_assignment(session), session.user)
        own = [job for job, _ in listed]
        most = tool.service.settings.most_attempts
        cell = gradebook_cell(session)
        return tool.page(
            request,
            "assignment.html",
            session=session,
            title=lab.title,
            due=policy.due_time,
            settings=tool.service.settings,
            attempts=[
                (job, result_of(job), datetime.fromtimestamp(job.created_at, zone), files)
                for job, files in listed
            ],
            counted=attempt_that_counts(job for job in own if not job.is_passed_over),
            sealed=tool.cookies.sealed_session(request),
            left=attempts_left(own, most),
            wait=reason_to_wait(own, most),
            counts_best=policy.attempt_that_counts == "best",
            late_percent=_late_percent_now(policy, own),
            is_kit_ready=kits.is_built(session.lab),
            delivery=cell and tool.database.row(deliveries.select().filter_by(key=cell.key)),
            form_id=secrets.token_hex(8),
        )

    @routes.post("/tab")
    def new_tab(request: Request, fields: Posted) -> Response:
        """A new tab does not get the frame's cookie, so a form brings the session along."""
        sealed = fields.get("sealed", "")
        session = tool.cookies.session(request, sealed)
        response = RedirectResponse(tool.cookies.home(session) + fields.get("to", ""), 303)
        tool.cookies.begin_session(response, session, sealed)
        return response

    @routes.get("/kit.zip")
    async def kit(session: Launched) -> Response:
        return download(await kits.zip(session.lab), f"{session.lab}.zip", "application/zip")

    @routes.post("/attempts")
    def hand_in(
        session: Launched,
        form_id: Annotated[str, Form(pattern=r"^\w{1,64}$")],
        file: Annotated[list[UploadFile], File()],
    ) -> Response:
        file_name, content = as_one_file(file)
        new = NewJob(
            lab=session.lab,
            name=session.name,
            file_name=file_name,
            content=content,
            destination=gradebook_cell(session),
            assignment=_assignment(session),
            student=session.user,
        )
        # The same files from the same form are a double click.
        new.idempotency_key = f"lti:{form_id}:{new.digest()}"
        tool.service.jobs.submit(new)
        return RedirectResponse(tool.cookies.home(session), 303)

    @routes.get("/attempts/{id}")
    def feedback(request: Request, session: Launched, id: str) -> Response:
        job = tool.service.jobs.find(id)
        is_own = job and (job.assignment, job.student) == (_assignment(session), session.user)
        if not (job and is_own and (result := result_of(job))):
            raise Declined(404, "You have no such report.")
        return tool.report(request, with_way_back(feedback_page(result), "../", "the assignment"))

    return routes


class _Kits:
    """Each lab's student kit, built when it is first asked for.

    They are kept only in memory, so after a restart with another policy none is out of date.
    """

    def __init__(self, labs: dict[str, Assignment]) -> None:
        self._labs = labs
        self._built: dict[str, bytes] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def is_built(self, lab: str) -> bool:
        return lab in self._built

    async def zip(self, lab: str) -> bytes:
        async with self._locks[lab]:  # A whole class can wait here without holding a thread.
            if lab not in self._built:
                self._built[lab] = await asyncio.to_thread(self._build, lab)
            return self._built[lab]

    def _build(self, name: str) -> bytes:
        from grader.kit.release import release

        try:
            with tempfile.TemporaryDirectory() as folder:
                return release(self._labs[name], Path(folder, "kit")).read_bytes()
        except GraderError as error:  # Its text may quote a solution.
            _log.error("The kit of %s cannot be built: %s", name, error)
            raise Declined(500, "The kit cannot be built. Please tell your instructor.") from error


def _late_percent_now(policy: Policy, own: list[Job]) -> float:
    """What handing in at this moment would cost, with any extension."""
    results = (result for job in reversed(own) if (result := result_of(job)))
    due = next((result.due_at for result in results if result.due_at), policy.due_time)
    days = (
        days_late(datetime.now(UTC), due.astimezone(policy.zone), policy.grace_minutes)
        if due
        else 0
    )
    return min(days * policy.late_percent_per_day, policy.late_percent_at_most)


def _assignment(session: Session) -> str:
    """What staff hand in is a trial, and is kept apart from the class."""
    return session.assignment + TRIAL if session.is_staff else session.assignment
