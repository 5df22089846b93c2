"""The web application: which part answers which address, and who needs the API's token."""

import hmac
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from grader.web.lti.app import lti_app
from grader.web.service.api import SCHEMAS, job_routes
from grader.web.service.core import Service
from grader.web.service.gate import Gate
from grader.web.service.jobs import Declined


def web_app(service: Service, token: str) -> ASGIApp:
    api = _api_app(service)
    routes = [
        Route("/health", api),
        Mount("/lti", lti_app(service)),  # Its routes check credentials of their own.
        Mount("", _TokenRequired(api, token)),
    ]
    return Gate(Router(routes, redirect_slashes=False), service.settings.largest_upload_mb)


def _api_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="parzen-grader", version=version("parzen-grader"), docs_url=None, redoc_url=None
    )
    app.include_router(job_routes(service))

    @app.get("/health", openapi_extra={"security": []})
    def health() -> dict[str, str]:
        """Answers 503 with the reason if a disk is full or the database is down."""
        service.require_health()
        return {"status": "ok"}

    @app.exception_handler(Declined)
    def declined(_: Request, error: Declined) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, error.status)

    schema = app.openapi()  # FastAPI keeps this very dictionary.
    schema["components"]["schemas"] |= SCHEMAS
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]
    return app


class _TokenRequired:
    """Not a FastAPI dependency, since those run only after a stranger's upload has been read."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token):
            await self._app(scope, receive, send)
        else:
            refusal = {"detail": "Send the API token as `Authorization: Bearer TOKEN`."}
            await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
