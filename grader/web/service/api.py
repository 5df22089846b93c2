"""The job API: its routes, a job as its callers see it, and the callback that tells of one."""

import hashlib
import hmac
import time
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, File, Form, Header, Response, UploadFile
from fastapi.responses import HTMLResponse
from msgspec import Struct

from grader.model.results import Result
from grader.reports.feedback import feedback_page
from grader.web.service.core import Service
from grader.web.service.database import Job
from grader.web.service.jobs import Declined, NewJob, result_of
from grader.web.service.outbox import Destination, raise_unless_accepted
from grader.web.service.settings import callback_secret
from grader.web.service.uploads import as_one_file


class JobView(Struct, omit_defaults=True):
    id: str
    #: Grows with each job, so of one student's jobs the highest is the latest attempt.
    number: int
    lab: str
    student: str
    state: Literal["queued", "running", "done", "failed"]
    #: Present once it is done or has failed. A failed job's has the status `not_graded`.
    result: Result | None = None


_ONE_LINE = r"^[^\x00-\x1f\x7f]+$"
[_JOB_SCHEMA], SCHEMAS = msgspec.json.schema_components(
    [JobView], ref_template="#/components/schemas/{name}"
)
_A_JOB: dict[str, Any] = {"content": {"application/json": {"schema": _JOB_SCHEMA}}}


def job_routes(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/api/jobs", default_response_class=Response)
    callback = (
        Destination("callback", wants_failures=True) if service.settings.callback_url else None
    )

    def found(id: str) -> Job:
        if (job := service.jobs.find(id)) is None:
            raise Declined(404, "There is no such job.")
        return job

    @routes.post("", status_code=202, responses={202: _A_JOB})
    def submit(
        lab: Annotated[str, Form()],
        student: Annotated[str, Form(max_length=200, pattern=_ONE_LINE)],
        file: Annotated[list[UploadFile], File(description="A module, notebook, .m file or zip.")],
        idempotency_key: Annotated[str | None, Header(max_length=200, pattern=_ONE_LINE)] = None,
    ) -> Response:
        """Queue a submission. A repeat with the same `Idempotency-Key` gives the same job."""
        key = idempotency_key and f"api:{idempotency_key}"
        new = NewJob(lab, student, *as_one_file(file), idempotency_key=key, destination=callback)
        job = service.jobs.submit(new)
        return Response(_as_json(job), 202, {"Location": f"/api/jobs/{job.id}"}, "application/json")

    @routes.get("/{id}", responses={200: _A_JOB})
    def job(id: str) -> Response:
        """A job's state and, once it has finished, its result."""
        return Response(_as_json(found(id)), media_type="application/json")

    @routes.get("/{id}/report", response_class=HTMLResponse)
    def report(id: str) -> str:
        """The student's feedback page."""
        if (result := result_of(found(id))) is None:
            raise Declined(409, "The job has not finished.")
        return feedback_page(result)

    return routes


def send_callback(service: Service, job: Job, _: Destination, stamp: float) -> None:
    body, now = _as_json(job), str(int(time.time()))
    signature = hmac.new(callback_secret(), now.encode() + b"." + body, hashlib.sha256).hexdigest()
    headers = {
        "Content-Type": "application/json",
        "Grader-Timestamp": now,
        "Grader-Signature": f"sha256={signature}",
    }
    raise_unless_accepted(
        service.http.post(service.settings.callback_url, content=body, headers=headers)
    )


def _as_json(job: Job) -> bytes:
    # The API has no state for held work. A caller tells it from a failure by the result.
    state = "failed" if job.state == "held" else job.state
    view = JobView(job.id, job.number, job.lab, job.student, state, result_of(job))
    return msgspec.json.encode(view)
