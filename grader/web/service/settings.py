"""The operator's settings: service.toml in the home folder, and secrets from the environment."""

import os
import re
import secrets
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from grader.course.store import write_whole
from grader.errors import GraderError
from grader.locations import shipped_labs
from grader.tables import read_text

_Count = Annotated[int, Meta(gt=0)]


class LabSettings(Struct, forbid_unknown_fields=True):
    """Paths are relative to the home folder."""

    #: If empty, the shipped lab of the same name is used.
    folder: str = ""
    data: str = ""
    policy: str = ""


class Settings(Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    #: Where browsers and platforms reach the service.
    public_url: str = ""
    #: Each finished API job is posted here. The API's callers cannot choose the address.
    callback_url: str = ""
    #: For one student and one LTI assignment.
    most_attempts: _Count = 20
    largest_upload_mb: _Count = 20
    most_waiting_jobs: _Count = 10_000
    #: A job goes to another worker once its own has been silent for this long.
    lease_seconds: Annotated[float, Meta(ge=1)] = 20
    labs: dict[str, LabSettings] = {}

    def __post_init__(self) -> None:
        for name in ("public_url", "callback_url"):
            if not re.fullmatch(r"(https?://[^\s/]+\S*)?", getattr(self, name)):
                raise ValueError(f"`{name}` must be a whole address, such as https://example.org")


def read_settings(home: Path) -> Settings:
    path = home / "service.toml"
    try:
        settings = msgspec.convert(
            tomllib.loads(read_text(path)) if path.exists() else {}, Settings
        )
    except (ValueError, msgspec.ValidationError) as error:
        raise GraderError(f"{path}: {str(error).replace('$.', '')}.") from error
    if settings.callback_url:
        callback_secret()  # A missing one is reported now, and not at the first callback.
    settings.public_url = settings.public_url.rstrip("/")
    settings.labs = settings.labs or {name: LabSettings() for name in shipped_labs()}
    return settings


def api_token(home: Path) -> str:
    if token := os.environ.get("GRADER_API_TOKEN", "").strip():
        return token
    path = home / "api-token"
    if not (path.exists() and path.read_bytes().strip()):
        write_whole(path, secrets.token_urlsafe(32).encode(), mode=0o600)
    return path.read_text(encoding="utf-8").strip()


def callback_secret() -> bytes:
    if not (secret := os.environ.get("GRADER_CALLBACK_SECRET")):
        raise GraderError("`callback_url` is set, so set GRADER_CALLBACK_SECRET to sign with.")
    return secret.encode()
