"""The job API and the health check. web.py puts the token in front of them."""

from importlib.metadata import version
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, FastAPI, File, Form, Header, Request, Response, UploadFile
from fastapi.responses import HTMLResponse, JSONResponse

from grader.reports.feedback import feedback_page
from grader.web.service.core import Service
from grader.web.service.database import Job
from grader.web.service.jobs import Declined, NewJob, result_of
from grader.web.service.outbox import Destination
from grader.web.service.uploads import as_one_file
from grader.web.service.views import JobView, view_of

_ONE_LINE = r"^[^\x00-\x1f\x7f]+$"
[_JOB_SCHEMA], _SCHEMAS = msgspec.json.schema_components(
    [JobView], ref_template="#/components/schemas/{name}"
)
_A_JOB: dict[str, Any] = {"content": {"application/json": {"schema": _JOB_SCHEMA}}}


def api_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="parzen-grader", version=version("parzen-grader"), docs_url=None, redoc_url=None
    )
    app.include_router(_job_routes(service))

    @app.get("/health", openapi_extra={"security": []})
    def health() -> dict[str, str]:
        """Answers 503 with the reason if a disk is full or the database is down."""
        service.require_health()
        return {"status": "ok"}

    @app.exception_handler(Declined)
    def declined(_: Request, error: Declined) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, error.status)

    schema = app.openapi()  # FastAPI keeps this very dictionary.
    schema["components"]["schemas"] |= _SCHEMAS
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]
    return app


def _job_routes(service: Service) -> APIRouter:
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
        return _as_json(job, 202, Location=f"/api/jobs/{job.id}")

    @routes.get("/{id}", responses={200: _A_JOB})
    def job(id: str) -> Response:
        """A job's state and, once it has finished, its result."""
        return _as_json(found(id), 200)

    @routes.get("/{id}/report", response_class=HTMLResponse)
    def report(id: str) -> str:
        """The student's feedback page."""
        if (result := result_of(found(id))) is None:
            raise Declined(409, "The job has not finished.")
        return feedback_page(result)

    return routes


def _as_json(job: Job, status: int, **headers: str) -> Response:
    return Response(msgspec.json.encode(view_of(job)), status, headers, "application/json")
