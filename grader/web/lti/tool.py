"""What all LTI routes share, and the two kinds of page that they answer with."""

import secrets

from fastapi import Request
from fastapi.responses import HTMLResponse

from grader import Assignment
from grader.reports.pages import render
from grader.web.lti.keys import OwnKeys
from grader.web.lti.platforms import Platform, registered
from grader.web.lti.sessions import Cookies, Session
from grader.web.service.core import Service
from grader.web.service.jobs import Declined


class Tool:
    def __init__(self, service: Service) -> None:
        self.service, self.database = service, service.database
        self.keys = OwnKeys(service.database)
        self.cookies = Cookies(self.keys, service.settings.public_url)
        self.launch_url = f"{service.settings.public_url}/lti/launch"

    def platform(self, request: Request, issuer: str, client_id: str) -> Platform:
        """Finds a registered platform, and lets only it frame this request's answer."""
        known = {"issuer": issuer} | ({"client_id": client_id} if client_id else {})
        found = registered(self.database, **known) if (issuer + client_id).isprintable() else []
        if len(found) != 1:
            raise Declined(
                403,
                f"The platform `{issuer}` with the client id `{client_id or '(none)'}` is not "
                "registered. The grader's operator can add it with `grader register`.",
            )
        request.state.platform = found[0]
        return found[0]

    def session(self, request: Request) -> Session:
        session = self.cookies.session(request)
        self.platform(request, session.issuer, session.client_id)
        self.offered(session.lab)
        return session

    def offered(self, lab: str) -> Assignment:
        """The lab with its policy and data. Raises `Declined` if the service does not offer it."""
        if lab not in self.service.labs:
            problem = f"The lab `{lab}` is not offered here." if lab else "No lab is chosen yet."
            raise Declined(
                404,
                f"{problem} An instructor can choose one in this assignment's settings, or set "
                f"its custom parameter `lab` to one of: {', '.join(self.service.labs)}.",
            )
        return self.service.labs[lab]

    def page(
        self, request: Request, template: str, status: int = 200, **context: object
    ) -> HTMLResponse:
        html = render(f"lti/{template}", script_nonce=secrets.token_hex(16), **context)
        return HTMLResponse(html, status, {"Content-Security-Policy": self.framing(request)})

    def report(self, request: Request, html: str, *, has_script: bool = False) -> HTMLResponse:
        """A report quotes students' work, so it is sandboxed away from our cookies and pages."""
        policy = f"{self.framing(request)}; sandbox{' allow-scripts' * has_script}"
        return HTMLResponse(html, headers={"Content-Security-Policy": policy})

    def framing(self, request: Request) -> str:
        known = getattr(request.state, "platform", None)
        platforms = [known] if known else registered(self.database)
        sites = " ".join(site for platform in platforms for site in platform.sites)
        return "frame-ancestors " + (sites or "'none'")


def with_way_back(report: str, address: str, name: str) -> str:
    """Adds a link to a report, since a platform's frame has no Back button."""
    return report.replace("<main>", f'<main><p><a href="{address}">Back to {name}</a></p>', 1)
