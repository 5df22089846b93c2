"""A submission in its language: what a session needs in order to run it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import msgspec

from grader.model.observations import Retry
from grader.model.plans import Plan
from grader.model.protocol import Load, Loaded, Raised, Request


class Program(Protocol):
    #: The plan, in the conventions of this language.
    plan: Plan
    #: What the scratch folder holds.
    files: Mapping[str, bytes]
    #: Its functions, if they are known without running anything.
    loaded: Loaded | None

    def command(self) -> list[str]:
        """The command that starts its runner. It is empty for the grader's own Python runner."""

    def for_retry(self, retry: Retry) -> "Program": ...

    def encode(self, request: Request) -> bytes: ...

    def restate(self, raised: Raised) -> Raised:
        """Reword an error as the student should read it."""


@dataclass
class PythonProgram:
    """Python's runner does everything itself, since even parsing is safest inside the sandbox."""

    plan: Plan
    files: Mapping[str, bytes]
    #: The file or folder whose functions outrank the others'.
    first: str = ""
    loaded: Loaded | None = None

    def command(self) -> list[str]:
        return []

    def for_retry(self, retry: Retry) -> "PythonProgram":
        return self

    def encode(self, request: Request) -> bytes:
        if isinstance(request, Load):
            request.first = self.first
        return msgspec.json.encode(request) + b"\n"

    def restate(self, raised: Raised) -> Raised:
        return raised
