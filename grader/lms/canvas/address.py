"""Which Canvas assignment is meant, and the token that gives access to it."""

import ipaddress
import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from grader.errors import GraderError

_PAGE = re.compile(
    r"(?:/api/v1)?/courses/(?P<course>[\d~]+)/"
    r"(?:assignments/|gradebook/speed_grader\?(?:.*&)?assignment_id=)(?P<id>[\d~]+)(?:[/?&].*)?"
)
_EXAMPLE = "https://school.instructure.com/courses/12/assignments/345"


class Address(NamedTuple):
    site: str
    course: str
    assignment: str

    @classmethod
    def of(cls, page: str) -> "Address":
        """Read the address of an assignment's page, or of its SpeedGrader."""
        try:
            url = urlsplit(page.strip() if "://" in page else f"//{page.strip()}")
            match = _PAGE.fullmatch(f"{url.path}?{url.query}")
            is_plain = url.hostname and url.port != 0 and "@" not in url.netloc
        except ValueError:
            match = is_plain = None
        # The error does not repeat the address, which may hold a password.
        if not (match and is_plain):
            raise GraderError(
                f"That is not the address of a Canvas assignment's page, such as {_EXAMPLE}. "
                "From any other LMS, give the download."
            )
        if url.scheme != "https" and not (url.scheme == "http" and is_loopback(url.hostname or "")):
            raise GraderError("The address must begin with https://, or the token could be read.")
        return cls(f"{url.scheme}://{url.netloc.lower()}", match["course"], match["id"])

    def __str__(self) -> str:
        return f"{self.site}/courses/{self.course}/assignments/{self.assignment}"


def looks_like_an_address(text: str) -> bool:
    return bool(re.match(r"\s*\w+://|.*/courses/\d+/assignments/", text)) and not os.path.exists(
        text
    )


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def take_token() -> str:
    """Remove the token from the environment and return it, or an empty text if it is not set.

    No process that we start can then inherit it.
    """
    return os.environ.pop("CANVAS_TOKEN", "").strip()
