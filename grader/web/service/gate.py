"""What every request passes: a limit on its size, and on how many large ones are in memory."""

import asyncio
import logging
from contextlib import AsyncExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi import HTTPException
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NOT_STORED = "The grader cannot store uploads just now. Try again in a few minutes."
#: The most that a request may send, not attempt_that_counts an upload's files.
_SMALL_BYTES = 2**17
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_log = logging.getLogger("grader")


class Gate:
    """A large body waits in a temporary file, and the application gets one at a time.

    It takes its turn only once it has arrived whole, so a slow sender holds nobody up. All this
    happens when the application asks for the body. So a refusal is worded by the application (the
    API in JSON, LTI as a page), and a request without the API's token is never read.
    """

    def __init__(self, app: ASGIApp, largest_upload_mb: int) -> None:
        self._app, self._largest_mb = app, largest_upload_mb
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size: int | None = None

        async def receive_in_turn() -> Message:
            nonlocal size
            if size is None:
                size = await self._spool(Request(scope, receive), body)
                if size > _SMALL_BYTES:
                    await stack.enter_async_context(self._turn)
            elif body.tell() == size:  # All that can still come is word of a disconnection.
                return await receive()
            chunk = body.read(2**20)
            return {"type": "http.request", "body": chunk, "more_body": body.tell() < size}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        with SpooledTemporaryFile(_SMALL_BYTES) as body:
            async with AsyncExitStack() as stack:
                await self._app(scope, receive_in_turn, send_with_headers)

    async def _spool(self, request: Request, body: IO[bytes]) -> int:
        """Copies the request's body, rewinds the copy, and returns its size."""
        is_upload = request.headers.get("content-type", "").lower().startswith("multipart/")
        most = _SMALL_BYTES + is_upload * self._largest_mb * 2**20
        too_large = HTTPException(
            413, f"The request is too large. An upload may have {self._largest_mb} MB at most."
        )
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        size = 0
        try:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > most:
                    raise too_large
                body.write(chunk)
            body.seek(0)
        except OSError as error:
            _log.error("An upload could not be stored: %s", error)
            raise HTTPException(503, NOT_STORED) from error
        return size
