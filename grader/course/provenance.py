"""What a result depends on, boiled down so that the next run can tell what changed."""

import hashlib
import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from grader.intake.files import Files
from grader.model.plans import Plan
from grader.run.octave.installation import find_octave


class Provenance(msgspec.Struct, frozen=True):
    """Digests of what a result was made from.

    A change is blamed on the first field that differs. `data` comes before `lab` because new data
    changes the plan too.
    """

    submission: str
    data: str
    lab: str
    environment: str
    #: The instructor's choice among competing files.
    choice: str = ""

    @classmethod
    def of_run(cls, plan: Plan, data: Path | None, *, confined: bool) -> "Provenance":
        return cls(
            submission="",
            data=_digest([data.read_bytes()]) if data else "",
            lab=_digest([msgspec.json.encode(plan)]),
            environment=_digest([repr((_installed(), confined)).encode(), *_own_code()]),
        )

    def with_submission(self, files: Files, choice: str) -> "Provenance":
        parts = (part for name in sorted(files) for part in (name.encode(), files[name]))
        return replace(self, submission=_digest(parts), choice=choice)

    def change_since(self, earlier: "Provenance") -> str:
        """The name of the first field that differs, if any."""
        before = asdict(earlier)
        return next((name for name, value in asdict(self).items() if value != before[name]), "")


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8))
        digest.update(part)
    return digest.hexdigest()[:32]


def _installed() -> list[object]:
    """Python, Octave, and each package that students could import, with its version."""
    folders = filter(os.path.isdir, [*site.getsitepackages(), site.getusersitepackages()])
    packages = sorted(name for folder in folders for name in os.listdir(folder) if "-info" in name)
    octave = find_octave()
    return [sys.version, packages, octave and octave.stat().st_mtime]


def _own_code() -> Iterable[bytes]:
    files = sorted(Path(__file__).parents[1].rglob("*"))
    return (path.read_bytes() for path in files if path.suffix in (".py", ".m", ".txt"))
