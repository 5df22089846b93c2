"""What all of the desk's addresses share: how a form comes in, and how an answer goes out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from grader.course.marks import Conflict
from grader.errors import GraderError
from grader.web.desk.seat import Seat

_OWN_PAGE = re.compile(r"(\./|work|students|history|alike|gradebook)\?(.*)")


async def _posted(request: Request) -> dict[str, str]:
    """A form's fields. Another site's form is refused, even if that site knows the address."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    own = (None, "null", f"{request.url.scheme}://{request.url.netloc}")
    if site != "same-origin" if site else origin not in own:
        raise HTTPException(403, "Another site cannot post to the desk.")
    return {name: str(value) for name, value in (await request.form(max_files=0)).items()}


Posted = Annotated[dict[str, str], Depends(_posted)]


def back(fields: dict[str, str], said: str = "") -> Response:
    """Sends the browser back to the page that the form was on, with a message to show."""
    found = _OWN_PAGE.fullmatch(fields.get("back", ""))
    page, query = found.groups() if found else ("./", "")
    kept = dict(parse_qsl(query, keep_blank_values=True)) | {"said": said}
    return RedirectResponse(f"{page}?{urlencode(kept)}", 303)


def download(content: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type=media_type)


@contextmanager
def seated(seat: Seat) -> Iterator[None]:
    """Locks the class and brings it up to date. An error becomes a response that says why."""
    try:
        with seat.marking.current():
            yield
    except Conflict as error:
        raise HTTPException(409, str(error)) from error
    except (GraderError, OSError) as error:
        raise HTTPException(422, str(error)) from error
    except (KeyError, IndexError):
        raise
    except LookupError as error:
        raise HTTPException(404, str(error)) from error
