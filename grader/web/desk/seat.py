"""One person at the desk: whose class, under which name, and how pages reach them."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from grader.course.marking import Marking
from grader.course.papers import short_name
from grader.model.similarity import Author
from grader.reports import wording
from grader.reports.pages import render
from grader.reports.similarity import name_of

HIDING_COOKIE = "hide-names"
_SHORTEST_MASKED = 3


class Attempt(NamedTuple):
    id: str
    time: datetime
    files: str
    outcome: str
    is_shown: bool
    is_finished: bool


@dataclass
class Seat:
    request: Request
    marking: Marking
    marker: str
    #: A cookie's attributes, for what a person chooses.
    cookie: str
    #: Who may frame the desk, as a Content-Security-Policy says it.
    framing: str = "frame-ancestors 'none'"
    #: A student's attempts. Only LTI has them.
    attempts: Callable[[str], Sequence[Attempt]] | None = None

    @property
    def hides_names(self) -> bool:
        return self.request.cookies.get(HIDING_COOKIE) == "1"

    @property
    def zone(self) -> tzinfo:
        return self.marking.terms.scheme.policy.zone or UTC

    def name_of(self, student: str) -> str:
        if self.hides_names:
            return f"Student {short_name(student)[:6]}"
        paper = self.marking.papers.get(student)
        return wording.who(paper.plain) if paper else student

    def name_of_author(self, author: Author) -> str:
        return f"Student {short_name(author.id)[:6]}" if self.hides_names else name_of(author)

    def when(self, time: datetime) -> str:
        return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    def mask(self, names: Sequence[str], files: Sequence[str]) -> Callable[[str], str]:
        """If names are hidden, it takes these names, ids and file names out of a text."""
        if not self.hides_names:
            return str
        plain = " ".join(name.partition("@")[0] for name in names)
        words = {*names, *re.findall(r"[^\W\d_]+", plain)}
        others = {
            name.lower(): f"file{number}{PurePosixPath(name).suffix}"
            for number, name in enumerate(files, 1)
        }
        others |= {word.lower(): "***" for word in words if len(word) >= _SHORTEST_MASKED}
        if not others:
            return str
        any_of = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![^\W_])(?:{any_of})(?![^\W_])", re.IGNORECASE)
        return lambda text: pattern.sub(lambda found: others.get(found[0].lower(), "***"), text)

    def page(self, template: str, status: int = 200, **context: object) -> HTMLResponse:
        url = self.request.url
        html = render(
            template,
            seat=self,
            title=self.marking.terms.scheme.title,
            since=len(self.marking.marks.log),
            can_undo=self.marking.marks.last_by(self.marker) is not None,
            here=f"{url.path.rpartition('/')[2] or './'}?{url.query}",
            said=self.request.query_params.get("said", ""),
            script_nonce=secrets.token_hex(16),
            work_url=work_url,
            wording=wording,
            **context,
        )
        return HTMLResponse(html, status, {"Content-Security-Policy": self.framing})


def work_url(student: str, item: str | None = None, pile: str = "", scope: str = "") -> str:
    query = {"student": short_name(student), "pile": pile, "scope": scope}
    chosen = {name: value for name, value in query.items() if value}
    return "work?" + urlencode(chosen | ({} if item is None else {"item": item}))
