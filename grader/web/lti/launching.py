"""From the platform's login request to a session, or to the choice of a lab."""

import hashlib
import secrets
import time
from functools import cache, partial
from typing import Annotated
from urllib.parse import urlencode

import httpx
import jwt
import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from grader.course.papers import short_name
from grader.web.lti.claims import Launch
from grader.web.lti.courses import remember
from grader.web.lti.deep_linking import answer_page, choice_page
from grader.web.lti.keys import PlatformKeys
from grader.web.lti.platforms import Platform
from grader.web.lti.sessions import LOGIN_SECONDS, Login, Session
from grader.web.lti.tool import Tool
from grader.web.service.database import Database, nonces
from grader.web.service.jobs import Declined

_LEEWAY_SECONDS = 60
_LONGEST_QUERY = 32_000


async def _fields(request: Request) -> dict[str, str]:
    sent = await request.form(max_files=0) if request.method == "POST" else request.query_params
    return {name: str(value) for name, value in sent.items()}


_Fields = Annotated[dict[str, str], Depends(_fields)]


def launch_routes(tool: Tool) -> APIRouter:
    routes = APIRouter()
    keys_at = cache(partial(PlatformKeys, tool.service.http))

    @routes.get("/jwks")
    def jwks() -> dict[str, object]:
        return tool.keys.key_set()

    @routes.api_route("/login", methods=["GET", "POST"])
    def login(request: Request, sent: _Fields) -> Response:
        if not (sent.get("iss") and sent.get("login_hint")):
            raise Declined(400, "Open the assignment from your course.")
        platform = tool.platform(request, sent["iss"], sent.get("client_id", ""))
        begun = Login(platform.issuer, platform.client_id, nonce=secrets.token_hex(16))
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": tool.launch_url,
            "state": begun.nonce,
            "nonce": begun.nonce,
        } | {hint: sent[hint] for hint in ("login_hint", "lti_message_hint") if hint in sent}
        if len(urlencode(query)) > _LONGEST_QUERY:
            raise Declined(400, "The platform's login request is too long.")
        response = RedirectResponse(str(httpx.URL(platform.auth_url).copy_merge_params(query)), 303)
        tool.cookies.begin_login(response, begun)
        return response

    @routes.post("/launch")
    def launch(request: Request, sent: _Fields) -> Response:
        begun = tool.cookies.login(request, sent.get("state", ""))
        platform = tool.platform(request, begun.issuer, begun.client_id)
        if "error" in sent:
            raise _refused(f"the platform answered `{sent['error']}`")
        launch = _validated(sent.get("id_token", ""), platform, keys_at(platform.jwks_url))
        if launch.nonce != begun.nonce:
            raise _refused("its nonce belongs to another login")
        _use_once(tool.database, launch.nonce)
        if launch.type == "LtiDeepLinkingRequest":
            response = choice_page(tool, request, platform, launch)
        else:
            session = _session(platform, launch)
            tool.offered(session.lab)
            _remember_course(tool.database, session, launch)
            response = RedirectResponse(tool.cookies.home(session), 303)
            tool.cookies.begin_session(response, session)
        tool.cookies.end_login(response, begun)
        return response

    @routes.post("/choose")
    def choose(request: Request, sent: _Fields) -> Response:
        return answer_page(tool, request, sent.get("JWT", ""))

    return routes


def _validated(token: str, platform: Platform, keys: PlatformKeys) -> Launch:
    try:
        if (key := keys.find(jwt.get_unverified_header(token).get("kid"))) is None:
            raise _refused("its key is not among the platform's, or those cannot be fetched")
        claims = jwt.decode(
            token,
            key.key,
            ["RS256"],
            {"require": ["exp", "iat"]},
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_LEEWAY_SECONDS,
        )
        launch = msgspec.convert(claims, Launch)
    except (jwt.PyJWTError, msgspec.ValidationError) as error:
        raise _refused(str(error)) from error
    if launch.authorized_party not in (None, platform.client_id):
        raise _refused("it was issued to another tool")
    if launch.deployment not in platform.deployments:
        raise _refused(f"the deployment `{launch.deployment}` is not registered")
    return launch


def _use_once(database: Database, nonce: str) -> None:
    """A nonce is remembered well past its login's end, in case the machines' clocks differ."""
    now = time.time()
    with database.writing() as connection:
        connection.execute(nonces.delete().where(nonces.c.used_at < now - 6 * LOGIN_SECONDS))
        if connection.execute(nonces.select().filter_by(nonce=nonce)).first():
            raise _refused("it has been used before")
        connection.execute(nonces.insert().values(nonce=nonce, used_at=now))


def _session(platform: Platform, launch: Launch) -> Session:
    if launch.link is None:
        raise _refused("it names no resource link")
    lab = str((launch.custom or {}).get("lab", "")).strip()
    course = launch.course and {"id": launch.course.id}
    place = (platform.issuer, platform.client_id, launch.deployment, course, launch.link)
    return Session(
        id=secrets.token_urlsafe(16),
        issuer=platform.issuer,
        client_id=platform.client_id,
        user=launch.user,
        name=_one_line(launch.name),
        is_staff=launch.is_staff,
        lab=lab,
        assignment=hashlib.sha256(msgspec.json.encode((*place, lab))).hexdigest()[:32],
        line_item="" if launch.is_staff else launch.line_item,
    )


def _remember_course(database: Database, session: Session, launch: Launch) -> None:
    id, title = (launch.course.id, launch.course.title) if launch.course else ("no course", "")
    key = short_name(repr((session.issuer, session.client_id, launch.deployment, id)))[:12]
    about = f"{_one_line(title)} ({id}) at {session.issuer}"
    remember(database, session.assignment, key, about.strip())


def _one_line(text: str | None) -> str:
    return " ".join((text or "").replace("\0", "").split())[:100]


def _refused(reason: str) -> Declined:
    return Declined(
        401, f"The launch was refused: {reason}. Open the assignment from your course again."
    )
