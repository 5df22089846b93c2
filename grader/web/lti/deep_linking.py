"""Choosing an assignment's lab. Each choice is sealed in the page, so no session is needed."""

import secrets

from fastapi import Request, Response
from msgspec import Struct

from grader.web.lti.claims import DEEP_LINKING, LTI, DeepLinkSettings, Launch
from grader.web.lti.platforms import Platform, is_secure
from grader.web.lti.sessions import SESSION_SECONDS
from grader.web.lti.tool import Tool
from grader.web.service.jobs import Declined

_ANSWER_SECONDS = 5 * 60


class _Choice(Struct):
    issuer: str
    client_id: str
    deployment: str
    settings: DeepLinkSettings
    lab: str


def choice_page(tool: Tool, request: Request, platform: Platform, launch: Launch) -> Response:
    if not launch.may_choose_a_lab:
        raise Declined(403, "Only the course's staff can choose a lab.")
    settings = launch.deep_linking
    if not (settings and is_secure(settings.deep_link_return_url)):
        raise Declined(400, "The platform gave no https:// address to send the choice to.")
    choices = []
    for name, offered in tool.service.labs.items():
        choice = _Choice(platform.issuer, platform.client_id, launch.deployment, settings, name)
        sealed = tool.keys.seal(choice, SESSION_SECONDS)
        choices.append((name, offered.lab.title, offered.scheme.max_score, sealed))
    to = f"{tool.service.settings.public_url}/lti/choose"
    return tool.page(request, "choice.html", choices=choices, to=to)


def answer_page(tool: Tool, request: Request, sealed: str) -> Response:
    """Sends the choice to the platform. It is signed only now, as Canvas refuses an old one."""
    if not (choice := tool.keys.unseal(sealed, _Choice)):
        raise Declined(401, "This page has expired. Choose the tool in your course again.")
    platform = tool.platform(request, choice.issuer, choice.client_id)
    offered, settings = tool.offered(choice.lab), choice.settings
    item = {
        "type": "ltiResourceLink",
        "title": offered.lab.title,
        "url": tool.launch_url,
        "custom": {"lab": choice.lab},
        "lineItem": {"scoreMaximum": offered.scheme.max_score},
    }
    answer = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        LTI + "deployment_id": choice.deployment,
        LTI + "version": "1.3.0",
        LTI + "message_type": "LtiDeepLinkingResponse",
        DEEP_LINKING + "content_items": [item],
    } | ({} if settings.data is None else {DEEP_LINKING + "data": settings.data})
    token, to = tool.keys.sign(answer, _ANSWER_SECONDS), settings.deep_link_return_url
    return tool.page(request, "chosen.html", title=offered.lab.title, token=token, to=to)
