"""The few calls of Canvas's REST API that we make, and the fields that we read."""

from datetime import datetime
from typing import Annotated, Any, TypeVar

import httpx
import msgspec
from msgspec import Meta, Struct

from grader.errors import GraderError
from grader.lms.canvas.address import Address
from grader.lms.canvas.connection import Answer, Connection, Failed

_T = TypeVar("_T")
_Time = Annotated[datetime, Meta(tz=True)]


class Assignment(Struct):
    id: int
    name: str | None = None
    points_possible: float | None = None
    grading_type: str | None = None
    due_at: _Time | None = None
    published: bool | None = None
    post_manually: bool | None = None
    anonymize_students: bool | None = None
    grade_group_students_individually: bool | None = None


class Attachment(Struct):
    id: int
    display_name: str = "file"
    size: int | None = None
    url: str | None = None


class _User(Struct):
    name: str | None = None


class _Group(Struct):
    id: int | None = None


class Comment(Struct):
    id: int = 0
    author_id: int | None = None
    comment: str | None = None


class Row(Struct):
    """One student's state in the assignment.

    Canvas calls it a submission, but it also has one for each student who handed in nothing.
    """

    user_id: int
    user: _User | None = None
    group: _Group | None = None
    attempt: int | None = None
    submitted_at: _Time | None = None
    attachments: list[Attachment] | None = None
    body: str | None = None
    url: str | None = None
    excused: bool | None = None
    late: bool | None = None
    seconds_late: float | None = None
    cached_due_date: _Time | None = None
    score: float | None = None
    points_deducted: float | None = None
    grader_id: int | None = None
    grade_matches_current_submission: bool | None = None
    submission_comments: list[Comment] | None = None
    entered_score: float | None = None

    @property
    def student(self) -> str:
        return str(self.user_id)

    @property
    def name(self) -> str:
        return (self.user and self.user.name) or ""

    @property
    def group_id(self) -> int | None:
        return self.group.id if self.group else None

    @property
    def is_late(self) -> bool:
        return bool(self.late or self.seconds_late or self.points_deducted)

    @property
    def entered(self) -> float | None:
        """The grade as it was given, before Canvas's own late penalty."""
        if self.score is None:
            return None
        before = self.score + (self.points_deducted or 0)
        return round(before if self.entered_score is None else self.entered_score, 2)


class _UploadSlot(Struct):
    upload_url: str
    upload_params: dict[str, Any] = {}


class _Uploaded(Struct):
    id: int | None = None
    location: str | None = None


class Canvas:
    """The API of one assignment.

    Making it reads the assignment, which tests the address and token.
    """

    def __init__(self, address: Address, token: str) -> None:
        self.address, self.connection = address, Connection(address.site, token)
        self._path = f"/api/v1/courses/{address.course}/assignments/{address.assignment}"
        # Without this option, `due_at` may be somebody's extension.
        answer = self._read(f"{self._path}?override_assignment_dates=false")
        self.assignment = self._decoded(answer, Assignment)

    def close(self) -> None:
        self.connection.close()

    def rows(self, *include: str) -> dict[str, Row]:
        """Every student's row by their id, from all pages. `include` asks for further fields."""
        query = {"per_page": "100", "include[]": ["user", "group", *include]}
        url: str | None = f"{self._path}/submissions?{httpx.QueryParams(query)}"
        rows: dict[str, Row] = {}
        seen = set()
        while url and url not in seen:
            seen.add(url)
            answer = self._read(url)
            rows |= {row.student: row for row in self._decoded(answer, list[Row])}
            url = answer.response.links.get("next", {}).get("url")
        if self.assignment.anonymize_students:
            for row in rows.values():
                row.user = None
        return rows

    def download(self, file: Attachment) -> bytes:
        if not file.url:
            raise Failed("Canvas gives no address for it")
        content = self.connection.request("GET", file.url).content
        # A login page would also come with the status 200.
        if file.size not in (None, len(content)):
            raise Failed(f"{len(content):,} bytes came, and not {file.size:,}")
        return content

    def upload_for_comment(self, student: str, name: str, page: bytes) -> int:
        """Upload a page and return its file's id. Nobody sees it until a comment names that id."""
        request = self.connection.request
        about = {"name": name, "size": len(page), "content_type": "text/html"}
        answer = request("POST", f"{self._path}/submissions/{student}/comments/files", data=about)
        slot, file = self._decoded(answer, _UploadSlot), {"file": (name, page, "text/html")}
        answer = request("POST", slot.upload_url, token=False, data=slot.upload_params, files=file)
        told = self._decoded(answer, _Uploaded) if answer.content[:1] == b"{" else _Uploaded()
        if told.id is None and (location := answer.response.headers.get("location", told.location)):
            told = self._decoded(request("GET", location), _Uploaded)
        if told.id is None:
            raise Failed("Canvas gave no id for the uploaded page")
        return told.id

    def update(self, student: str, fields: dict[str, str]) -> None:
        """Change a student's grade or add a comment.

        If it raises Unconfirmed, read the row before trying again, because Canvas appends the
        comment each time.
        """
        path = f"{self._path}/submissions/{student}"
        self.connection.request("PUT", path, repeatable=False, data=fields)

    def _read(self, url: str) -> Answer:
        """GET from the site itself, and turn a failure into advice for the instructor."""
        address = self.address
        try:
            return self.connection.request("GET", url, may_leave=False)
        except Failed as error:
            if error.status == 404:
                cause = (
                    f"{address.site} has no assignment {address.assignment} in course "
                    f"{address.course}, or is not Canvas. Copy the address of its page"
                )
            elif error.status in (401, 403):
                cause = f"The owner of the token in CANVAS_TOKEN is not allowed to grade {address}"
            else:
                cause = f"{address} cannot be read"
            raise GraderError(f"{cause}.\nThe cause: {error}.") from None

    def _decoded(self, answer: Answer, kind: type[_T]) -> _T:
        url = answer.response.url
        try:
            return msgspec.json.decode(answer.content, type=kind, strict=False)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Failed(f"{url.host} does not answer as Canvas does ({error})") from None
