"""The desk for one output folder, behind a key in its address."""

import hmac
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from grader.course.marked_folder import MarkedFolder
from grader.course.marking import Marking
from grader.errors import GraderError
from grader.reports.pages import render
from grader.web.desk.exchange import Posted, back
from grader.web.desk.routes import desk_routes
from grader.web.desk.seat import Seat
from grader.web.service.gate import Gate

_LONGEST_NAME = 60
_POLL_SECONDS = 0.05
_NO_FRAMING = {"Content-Security-Policy": "frame-ancestors 'none'"}

_log = logging.getLogger("grader")


class _Nameless(Exception):
    """The marker has not given a name yet, and each decision must say who made it."""


@contextmanager
def open_desk(path: Path, key: str) -> Iterator[ASGIApp]:
    """The desk's app. While it is open, a thread keeps the folder's pages and grades current."""
    folder = MarkedFolder(path)
    marking, stopping = Marking(folder), threading.Event()
    with marking.current():
        marking.queue()

    def keep_publishing() -> None:
        while not stopping.wait(_POLL_SECONDS):
            try:
                folder.publish(marking)
            except (GraderError, OSError) as error:  # As when a spreadsheet has grades.csv open.
                _log.warning("The decisions are saved, but the pages wait: %s", error)
                stopping.wait(5)

    publisher = threading.Thread(target=keep_publishing, daemon=True)
    publisher.start()
    try:
        yield Gate(_behind(key, _app(marking, key)), largest_upload_mb=0)
    finally:
        stopping.set()
        publisher.join()
        folder.publish(marking)


def _app(marking: Marking, key: str) -> FastAPI:
    app, cookie = FastAPI(openapi_url=None), f"Path=/{key}/; HttpOnly; SameSite=Lax"

    def take_seat(request: Request) -> Seat:
        if not (marker := _name(unquote(request.cookies.get("marker", "")))):
            raise _Nameless
        return Seat(request, marking, marker, cookie)

    app.include_router(desk_routes(take_seat), prefix=f"/{key}")

    @app.get(f"/{key}/marker")
    def ask_name() -> Response:
        page = render("desk/marker.html", title=marking.terms.scheme.title, longest=_LONGEST_NAME)
        return HTMLResponse(page, headers=_NO_FRAMING)

    @app.post(f"/{key}/marker")
    def take_name(fields: Posted) -> Response:
        response, name = back(fields), quote(_name(fields.get("name", "")), safe="")
        response.headers.append("Set-Cookie", f"marker={name}; {cookie}")
        return response

    @app.exception_handler(_Nameless)
    def nameless(request: Request, _: Exception) -> Response:
        if request.method == "GET":
            return ask_name()
        return problem(request, HTTPException(403, "Not saved: open the queue and give your name."))

    @app.exception_handler(HTTPException)
    def problem(_: Request, error: HTTPException) -> Response:
        page = render("desk/problem.html", reason=error.detail, home=f"/{key}/")
        return HTMLResponse(page, error.status_code, _NO_FRAMING)

    return app


def _name(given: str) -> str:
    return " ".join("".join(filter(str.isprintable, given)).split())[:_LONGEST_NAME]


def _behind(key: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        given = scope["path"].removeprefix("/").partition("/")[0]
        is_open = hmac.compare_digest(given.encode(errors="replace"), key.encode())
        refusal = PlainTextResponse("Open the whole address that `grader mark` printed.", 403)
        await (app if is_open else refusal)(scope, receive, send)

    return guarded
