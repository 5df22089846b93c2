"""The platforms that the operator has registered."""

import re
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.web.service.database import Database, platforms

_URL = re.compile(r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d+)?(/[!-~]*)?", re.ASCII)


class Platform(Struct):
    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    jwks_url: str
    #: The origins that may frame our pages.
    sites: list[str]
    deployments: list[str] = []
    #: Whom a token request is addressed to, if not the token URL.
    token_audience: str = ""


def registered(database: Database, **known: str) -> list[Platform]:
    """All of them, or those with a given `issuer` and `client_id`."""
    rows = database.rows(platforms.select().filter_by(**known))
    return [Platform(row.issuer, row.client_id, **row.details) for row in rows]


def store(database: Database, platform: Platform) -> None:
    for url in (platform.auth_url, platform.token_url, platform.jwks_url):
        require_secure(url)
    details = msgspec.to_builtins(platform)
    key = {name: details.pop(name) for name in ("issuer", "client_id")}
    with database.writing() as connection:
        connection.execute(platforms.delete().filter_by(**key))
        connection.execute(platforms.insert().values(details=details, **key))


def remove(database: Database, platform: Platform) -> None:
    database.write(
        platforms.delete().filter_by(issuer=platform.issuer, client_id=platform.client_id)
    )


def is_secure(url: str) -> bool:
    return bool(_URL.fullmatch(url))


def require_secure(url: str) -> str:
    if not is_secure(url):
        raise GraderError(f"{url!r} must be an https:// address. Only loopback may use http://.")
    return url


def origin(url: str) -> str:
    parts = urlsplit(require_secure(url))
    return f"{parts.scheme}://{parts.netloc}"


def canvas(site: str) -> dict[str, str]:
    """Canvas's addresses. Hosted schools share one issuer, which is also the default elsewhere."""
    site = origin(site)
    hosted = re.search(r"(\.beta|\.test)?\.instructure\.com$", site)
    stage = (hosted and hosted[1]) or ""
    sign_on = f"https://sso{stage}.canvaslms.com" if hosted else site
    return {
        "issuer": f"https://canvas{stage}.instructure.com",
        "auth_url": f"{sign_on}/api/lti/authorize_redirect",
        "token_url": f"{site}/login/oauth2/token",
        "jwks_url": f"{site}/api/lti/security/jwks",
    }


def moodle(site: str) -> dict[str, str]:
    site = require_secure(site).rstrip("/")
    return {
        "issuer": site,
        "auth_url": f"{site}/mod/lti/auth.php",
        "token_url": f"{site}/mod/lti/token.php",
        "jwks_url": f"{site}/mod/lti/certs.php",
    }
