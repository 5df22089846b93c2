"""HTTP with one Canvas site. Failed requests are tried again, and only that site gets the token."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from typing import Any, NamedTuple, TypeVar

import httpx

from grader.errors import GraderError
from grader.intake.files import MOST_BYTES
from grader.lms.canvas.address import is_loopback

#: How many requests run at once. Canvas reserves a twelfth of a token's allowance for each.
AT_ONCE = 4
_TIMEOUT = httpx.Timeout(60, connect=15)
#: Seconds before each further try: half a minute for a fault, and ten minutes for throttling.
_AFTER_A_FAULT = (0.25, 0.5, 1, 2, 4, 8, 16)
_WHEN_THROTTLED = (*_AFTER_A_FAULT, *[30] * 19)
_LONGEST_PAUSE = 120
_MOST_REDIRECTS = 10
_NEW_TOKEN = "Make one in Canvas under Account, Settings, New Access Token."

_T = TypeVar("_T")


class Failed(GraderError):
    """One request failed. Other requests may still succeed."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


class Unavailable(Failed):
    """The request still failed after every try."""


class Unconfirmed(Failed):
    """A request that must not be repeated blindly may or may not have been carried out."""


class Answer(NamedTuple):
    response: httpx.Response
    content: bytes


class Connection:
    def __init__(self, site: str, token: str) -> None:
        if not token:
            raise GraderError(f"Set CANVAS_TOKEN to your personal access token. {_NEW_TOKEN}")
        if not re.fullmatch("[!-~]+", token):
            raise GraderError("CANVAS_TOKEN holds spaces or other characters that no token has.")
        try:
            self._site = httpx.URL(site)
        except httpx.InvalidURL as error:
            raise GraderError(f"{site} is not a site's address: {error}.") from None
        self._token, self._is_local = token, is_loopback(self._site.host)
        # A local site may use plain HTTP, whose token a proxy from the environment would see.
        self._http = httpx.Client(
            timeout=_TIMEOUT, headers={"User-Agent": "parzen-grader"}, trust_env=not self._is_local
        )
        self._closed, self._has_answered = threading.Event(), False
        #: How many requests have been given up on since the last success.
        self._given_up = 0

    def close(self) -> None:
        self._closed.set()
        self._http.close()

    def _is_own(self, url: httpx.URL) -> bool:
        site = self._site
        return (url.scheme, url.host, url.port) == (site.scheme, site.host, site.port)

    def request(
        self,
        method: str,
        url: str,
        *,
        token: bool = True,
        repeatable: bool = True,
        may_leave: bool = True,
        **options: Any,
    ) -> Answer:
        """Make a request, and follow its redirects with GET.

        With `token`, the site itself gets the token, and no other ever does. Unless it is
        `repeatable`, it is not sent again once it may have arrived. Unless it `may_leave`, another
        site's address is an error.
        """
        target = self._join(self._site, url)
        for _ in range(_MOST_REDIRECTS):
            if not (may_leave or self._is_own(target)):
                there = f"{target.scheme}://{target.netloc.decode()}"
                raise Failed(f"it leads to another site, {there}, which does not get the token")
            answer = self._with_retries(method, target, token, repeatable, options)
            if not (answer.response.is_redirect and "location" in answer.response.headers):
                return self._require_success(answer)
            if not repeatable:
                raise Failed(f"{target.host} answered with a redirect")
            target = self._join(target, answer.response.headers["location"])
            method, token, options = "GET", True, {}
        raise Failed(f"{target.host} redirects without end")

    def for_each(
        self, work: Callable[[_T], None], items: Iterable[_T]
    ) -> Iterator[tuple[_T, Failed | None]]:
        """Do the work on a few items at a time, and yield each item with its failure or None.

        A failure stops the others only if Canvas seems to be down.
        """
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            futures = {pool.submit(work, item): item for item in items}
            for future in as_completed(futures):
                error = future.exception()
                self._given_up = self._given_up + isinstance(error, Unavailable) if error else 0
                if error is not None and not isinstance(error, Failed):
                    raise error
                if self._given_up == 2 * AT_ONCE:
                    raise GraderError(f"Stopped, because {error}. Run again later to go on.")
                yield futures[future], error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _join(self, base: httpx.URL, url: str) -> httpx.URL:
        """Resolve an address against `base`. It must use HTTPS, unless the site is local."""
        try:
            target = base.join(url)
        except httpx.InvalidURL:
            raise Failed(f"{base.host} gave an address that cannot be read") from None
        is_local = self._is_local and target.scheme == "http" and is_loopback(target.host)
        if target.scheme != "https" and not is_local:
            raise Failed(f"{base.host} leads to {target.host}, but not over HTTPS")
        return target

    def _with_retries(
        self, method: str, url: httpx.URL, token: bool, repeatable: bool, options: dict[str, Any]
    ) -> Answer:
        """Send one request until it is answered, with growing pauses between the tries."""
        headers = {"Authorization": f"Bearer {self._token}"} if token and self._is_own(url) else {}
        faults, throttles = iter(_AFTER_A_FAULT), iter(_WHEN_THROTTLED)
        while True:
            pauses, asked, may_have_arrived = faults, "", True
            try:
                answer = self._once(method, url, headers, options)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                problem, may_have_arrived = f"{url.host} cannot be reached ({error})", False
                if not self._has_answered:  # Most likely a slip in the address.
                    raise GraderError(f"{problem}. Check the address and your network.") from None
            except httpx.RequestError as error:
                problem = f"the connection to {url.host} failed ({type(error).__name__})"
            else:
                self._has_answered, status = True, answer.response.status_code
                problem = f"{url.host} answers {status} {answer.response.reason_phrase}"
                asked = answer.response.headers.get("retry-after", "")
                if is_throttled(status, answer.content):
                    problem = f"{url.host} keeps limiting the rate of requests"
                    pauses, may_have_arrived = throttles, False
                elif status < 500 and status != 408:
                    return answer
            if may_have_arrived and not repeatable:
                raise Unconfirmed(problem)
            pause = next(pauses, None)
            least = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0
            if pause is None or self._closed.wait(max(pause, least)):
                raise Unavailable(problem)

    def _once(
        self, method: str, url: httpx.URL, headers: dict[str, str], options: dict[str, Any]
    ) -> Answer:
        request = self._http.build_request(method, url, headers=headers, **options)
        content = bytearray()
        with closing(self._http.send(request, stream=True)) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MOST_BYTES:
                    raise Failed(f"{url.host} sends more than {MOST_BYTES >> 20} MB")
        return Answer(response, bytes(content))

    def _require_success(self, answer: Answer) -> Answer:
        """Return a successful answer.

        For any other, raise an error that does not show the token.
        """
        response, status = answer.response, answer.response.status_code
        if response.is_success:
            return answer
        body = answer.content[:2_000].decode(errors="replace").replace(self._token, "(the token)")
        said = re.search(r'"(?:message|error)":\s*"([^"]{1,200})"', body)
        # Canvas also answers 401 where a good token lacks a right or a scope.
        is_token = "www-authenticate" in response.headers or "access token" in body.lower()
        if status == 401 and is_token and "scope" not in body and self._is_own(response.url):
            raise GraderError(
                f"{self._site.host} does not accept the token in CANVAS_TOKEN. It is wrong, has "
                f"expired, or is another site's. {_NEW_TOKEN}"
            )
        detail = f" ({said[1]})" if said and said[1].isprintable() else ""
        raise Failed(
            f"{response.url.host} answers {status} {response.reason_phrase}{detail}", status
        )


def is_throttled(status: int, content: bytes) -> bool:
    return status == 429 or (status == 403 and b"rate limit exceeded" in content[:2_000].lower())
