"""Scores for the gradebook, through Assignment and Grade Services."""

import json
import re
import secrets
import threading
import time
from collections import defaultdict
from datetime import UTC, datetime
from urllib.parse import urlsplit

import httpx

from grader.web.lti.claims import SCORE_SCOPE
from grader.web.lti.keys import OwnKeys
from grader.web.lti.platforms import Platform, registered
from grader.web.lti.sessions import Session
from grader.web.service.core import Service
from grader.web.service.database import Job
from grader.web.service.jobs import result_of
from grader.web.service.outbox import Destination, Undeliverable, raise_unless_accepted

#: How Canvas and Open edX word a 400 for a stale timestamp. A malformed one is another matter.
_STALE = re.compile("before last updated timestamp|later point in time|already exists for the")
#: Seconds by which a score is dated after the probe that a retry sends first.
_MOMENT = 0.01


def gradebook_cell(session: Session) -> Destination | None:
    if not session.line_item:
        return None
    details = {name: getattr(session, name) for name in ("issuer", "client_id", "line_item")}
    return Destination("score", json.dumps([*details.values(), session.user]), details=details)


class ScoreSender:
    def __init__(self, service: Service) -> None:
        self._service, self._keys = service, OwnKeys(service.database)
        #: By issuer and client id: an access token, and when to stop using it.
        self._tokens: dict[tuple[str, str], tuple[str, float]] = {}
        self._locks: dict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def __call__(self, job: Job, destination: Destination, stamp: float) -> None:
        details = dict(destination.details)
        column = urlsplit(details.pop("line_item"))
        url = column._replace(path=column.path.rstrip("/") + "/scores").geturl()
        if not (found := registered(self._service.database, **details)):
            raise Undeliverable("The platform is no longer registered.")
        [platform] = found

        def send(at: float, *, is_submission: bool) -> bool:
            """False if the gradebook has something later."""
            response = self._post(platform, url, _score(job, at, is_submission))
            if response.status_code == 422 and "attempts" in response.text:
                # Canvas's own limit is used up, so it has a submission already.
                response = self._post(platform, url, _score(job, at))
            if not (is_superseded := _is_superseded(response)):
                raise_unless_accepted(response)
            return not is_superseded

        if destination.is_update:
            send(stamp + _MOMENT, is_submission=False)
        # Canvas counts each new submission, and refuses an older timestamp. So a retry first probes
        # with a slightly older score that is no submission. A refusal shows that a try has arrived.
        elif not destination.is_retry or send(stamp, is_submission=False):
            send(stamp + _MOMENT, is_submission=True)

    def _post(self, platform: Platform, url: str, score: dict[str, object]) -> httpx.Response:
        def post(token: str) -> httpx.Response:
            headers = {
                "Authorization": f"Bearer {token}",
                "Content-Type": "application/vnd.ims.lis.v1.score+json",
            }
            return self._service.http.post(url, json=score, headers=headers)

        response = post(token := self._token(platform))
        if response.status_code == 401:
            response = post(self._token(platform, refused=token))
        return response

    def _token(self, platform: Platform, refused: str = "") -> str:
        key = platform.issuer, platform.client_id
        with self._locks[key]:
            token, good_until = self._tokens.get(key, ("", 0))
            if token == refused or good_until < time.time():
                token, _ = self._tokens[key] = self._new_token(platform)
            return token

    def _new_token(self, platform: Platform) -> tuple[str, float]:
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "jti": secrets.token_hex(16),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._keys.sign(assertion, 300),
            "scope": SCORE_SCOPE,
        }
        response = self._service.http.post(platform.token_url, data=form)
        if not response.is_success:  # Always worth a retry: an administrator can put it right.
            raise ConnectionError(f"No token: {response.status_code} {response.text[:200]!r}")
        granted = response.json()
        return granted["access_token"], time.time() + 0.9 * float(granted.get("expires_in", 3600))


def _score(job: Job, stamp: float, is_submission: bool = False) -> dict[str, object]:
    """The message has no comment, since Canvas would add another copy with each one."""
    result = result_of(job)
    assert result
    # Work with our late penalty is reported as on time, or the platform might add its own.
    handed_in = (
        result.due_at.timestamp() if result.due_at and result.late_penalty else job.created_at
    )
    return {
        "userId": job.student,
        # A bonus may take it above the maximum. The platform then keeps or caps it.
        "scoreGiven": result.points_so_far,
        "scoreMaximum": result.max_score,
        # With any other progress, Canvas would clear the grade.
        "activityProgress": "Completed",
        "gradingProgress": "PendingManual" if result.holds else "FullyGraded",
        "timestamp": _iso(stamp),
        "submission": {"submittedAt": _iso(handed_in)},
        # Only a new submission meets a Canvas module's requirement to hand something in.
        "https://canvas.instructure.com/lti/submission": {"new_submission": is_submission},
    }


def _is_superseded(response: httpx.Response) -> bool:
    """The gradebook already has this score, or something later."""
    status = response.status_code
    return status == 409 or (status == 400 and bool(_STALE.search(response.text)))


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
