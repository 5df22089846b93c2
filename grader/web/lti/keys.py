"""Our keys, and the platforms' public ones."""

import hashlib
import logging
import math
import secrets
import threading
import time
from functools import cached_property, partial
from typing import Any, TypeVar

import httpx
import jwt
import msgspec
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from grader.web.service.database import Database

#: Seconds between fetches. Anyone can name an unknown key, and must not make us flood the platform.
_REFETCH_PAUSE = 10
#: A key that the platform has withdrawn is trusted this much longer.
_KEY_SET_SECONDS = 3600

_Sealed = TypeVar("_Sealed", bound=msgspec.Struct)
_log = logging.getLogger("grader")


class OwnKeys:
    """Made on first use, and shared by all processes through the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def key_set(self) -> dict[str, Any]:
        public = RSAAlgorithm.to_jwk(self._rsa.key.public_key(), as_dict=True)
        about = {"kid": self._rsa.key_id, "kty": "RSA", "alg": "RS256", "use": "sig"}
        return {"keys": [about | {"n": public["n"], "e": public["e"]}]}

    def sign(self, claims: dict[str, Any], seconds: int) -> str:
        """A token that a platform can verify with our public key."""
        now = int(time.time())
        claims = claims | {"iat": now, "exp": now + seconds}
        return jwt.encode(claims, self._rsa.key, "RS256", {"kid": self._rsa.key_id})

    def seal(self, value: msgspec.Struct, seconds: int) -> str:
        """A token that a browser can read and bring back, but cannot change."""
        claims = {"aud": type(value).__name__, "exp": int(time.time()) + seconds}
        return jwt.encode(msgspec.to_builtins(value) | claims, self._secret, "HS256")

    def unseal(self, token: str, kind: type[_Sealed]) -> _Sealed | None:
        """None if the token is forged, has expired, or holds another kind of value."""
        try:
            claims = jwt.decode(token, self._secret, ["HS256"], audience=kind.__name__)
            return msgspec.convert(claims, kind)
        except (jwt.PyJWTError, msgspec.ValidationError):
            return None

    @cached_property
    def _secret(self) -> str:
        return self._database.fact("lti-secret", partial(secrets.token_hex, 32))

    @cached_property
    def _rsa(self) -> jwt.PyJWK:
        stored = self._database.fact(
            "lti-key", lambda: RSAAlgorithm.to_jwk(rsa.generate_private_key(65537, 2048))
        )
        key = msgspec.json.decode(stored)
        return jwt.PyJWK(key | {"kid": hashlib.sha256(key["n"].encode()).hexdigest()[:16]})


class PlatformKeys:
    """The key set at one registered address."""

    def __init__(self, http: httpx.Client, url: str) -> None:
        self._http, self._url, self._lock = http, url, threading.Lock()
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._tried = self._fetched = -math.inf

    def find(self, kid: str | None) -> jwt.PyJWK | None:
        with self._lock:
            if time.monotonic() - self._fetched > _KEY_SET_SECONDS:
                self._keys = {}
            if kid not in self._keys and time.monotonic() - self._tried > _REFETCH_PAUSE:
                self._fetch()
            return self._keys.get(kid)

    def _fetch(self) -> None:
        try:
            found = jwt.PyJWKSet.from_dict(self._http.get(self._url).raise_for_status().json())
            self._keys = {key.key_id: key for key in found.keys if key.key_type == "RSA"}
            self._fetched = time.monotonic()
        except (httpx.HTTPError, jwt.PyJWTError, ValueError) as error:
            _log.warning("The keys at %s cannot be read: %s", self._url, error)
        self._tried = time.monotonic()
