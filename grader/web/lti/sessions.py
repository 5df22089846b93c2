"""What a browser carries: a login until its launch, then a session. Both are signed cookies."""

from urllib.parse import urlsplit

from fastapi import Request, Response
from msgspec import Struct

from grader.web.lti.keys import OwnKeys
from grader.web.service.jobs import Declined

LOGIN_SECONDS, SESSION_SECONDS = 10 * 60, 4 * 3600
COOKIE_FLAGS = "Secure; HttpOnly; SameSite=None; Partitioned"
_SESSION_COOKIE = "__Secure-session"


class Login(Struct):
    issuer: str
    client_id: str
    #: It is also sent as OpenID Connect's `state`.
    nonce: str


class Session(Struct, kw_only=True):
    #: In the address of each page. Another site cannot guess it, so it cannot forge an upload.
    id: str
    issuer: str
    client_id: str
    user: str
    name: str
    is_staff: bool
    lab: str
    #: A hash of the platform, the course, the link and the lab.
    assignment: str
    #: The address of the gradebook's column. Empty if no score is to be sent.
    line_item: str


class Cookies:
    def __init__(self, keys: OwnKeys, public_url: str) -> None:
        self._keys, self._public_url = keys, public_url

    def home(self, session: Session) -> str:
        return f"{self._public_url}/lti/in/{session.id}/"

    def begin_login(self, response: Response, login: Login) -> None:
        sealed = self._keys.seal(login, LOGIN_SECONDS)
        _set(response, _login_cookie(login.nonce), sealed, "/", LOGIN_SECONDS)

    def login(self, request: Request, state: str) -> Login:
        login = self._keys.unseal(request.cookies.get(_login_cookie(state), ""), Login)
        if not (login and login.nonce == state):
            raise Declined(
                401,
                "This launch is used up, or your browser blocks cookies here. Open the assignment "
                "from your course again. If that fails too, open it in a new window.",
            )
        return login

    def end_login(self, response: Response, login: Login) -> None:
        _set(response, _login_cookie(login.nonce), "", "/", 0)

    def begin_session(self, response: Response, session: Session, sealed: str = "") -> None:
        """Each session's cookie has its own path, so two assignments can be open at once."""
        sealed = sealed or self._keys.seal(session, SESSION_SECONDS)
        _set(response, _SESSION_COOKIE, sealed, urlsplit(self.home(session)).path, SESSION_SECONDS)

    def sealed_session(self, request: Request) -> str:
        """A cookie stays in the platform's frame, so a form must carry it to a new tab."""
        return request.cookies.get(_SESSION_COOKIE, "")

    def session(self, request: Request, sealed: str = "") -> Session:
        session = self._keys.unseal(sealed or self.sealed_session(request), Session)
        if not (session and session.id == request.path_params["session_id"]):
            raise Declined(
                401,
                "This page has expired, or belongs in your course's own tab. Open the assignment "
                "from your course. After “Open in a new tab” there, its links work in any tab.",
            )
        return session


def _login_cookie(state: str) -> str:
    return f"__Host-login-{state}"


def _set(response: Response, name: str, value: str, path: str, seconds: int) -> None:
    # By hand, since Python's cookies know `Partitioned` only from 3.14 on.
    response.headers.append(
        "Set-Cookie", f"{name}={value}; Path={path}; Max-Age={seconds}; {COOKIE_FLAGS}"
    )
