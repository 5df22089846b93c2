"""Making the zip: two scripts, this installation's own packages, and the course's files."""

import importlib.metadata
import io
import secrets
import stat
import tomllib
import zipfile
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader import Assignment
from grader.course.store import write_whole
from grader.errors import GraderError
from grader.gradescope.autograder import SETTINGS, Settings
from grader.gradescope.report import fallback_json
from grader.intake.entries import entries_at
from grader.intake.files import Files
from grader.locations import SOLUTION_PACKAGES, TEMPLATES

_PACKAGES = (Path(__file__).parents[1], TEMPLATES, *SOLUTION_PACKAGES)
_SCRIPTS = ("setup.sh", "run_autograder")


def write_archive(lab_name: str, out: Path, data: Path | None, policy: Path | None) -> float:
    """Write the autograder's zip, and return the assignment's points without the bonus."""
    assignment = Assignment.load(lab_name, policy, data)
    lab = assignment.lab
    settings = Settings(
        lab=f"lab/{lab.folder.name}",
        data=f"data/{data.name}" if data else None,
        policy="policy.toml" if policy else None,
        seed=_earlier_seed(out) if out.exists() else secrets.token_hex(16),
    )
    assignment.plan(int(settings.seed, 16))  # So that bad data fails here, not on Gradescope.
    files = {name: _script(name) for name in _SCRIPTS}
    files[SETTINGS] = msgspec.json.encode(settings)
    files["requirements.txt"] = _requirements(lab.packages)
    for package in _PACKAGES:
        files |= _copies(package, f"packages/{package.name}", out)
    files |= _copies(lab.folder, settings.lab, out)
    for name, path in (settings.data, data), (settings.policy, policy):
        if name and path:
            files[name] = path.read_bytes()
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, _zipped(files), mode=0o600)
    return assignment.counted.max_score


def _earlier_seed(out: Path) -> str:
    """The seed in the zip that is being replaced.

    Keeping it keeps the hidden cases, so that a regrade moves no score by chance.
    """
    try:
        with zipfile.ZipFile(out) as archive:
            return msgspec.json.decode(archive.read(SETTINGS), type=Settings).seed
    except (zipfile.BadZipFile, KeyError, msgspec.DecodeError):
        raise GraderError(
            f"{out} exists and is not an autograder. Move it, or use another --out."
        ) from None


def _script(name: str) -> bytes:
    text = (TEMPLATES / "gradescope" / name).read_text()
    return text.replace("@FALLBACK@", fallback_json()).encode()


def _requirements(more: Sequence[str]) -> bytes:
    """The requirements.txt for the container: the grader's dependencies, and then the lab's."""
    project = TEMPLATES.with_name("pyproject.toml")
    if project.exists():  # A checkout, whose installed metadata may be out of date.
        declared = tomllib.loads(project.read_text())["project"]["dependencies"]
    else:
        declared = importlib.metadata.requires("parzen-grader") or []
    return "".join(f"{line}\n" for line in (*declared, *more) if "extra ==" not in line).encode()


def _copies(folder: Path, prefix: str, out: Path) -> Files:
    """A folder's files under a new prefix, without the zip that is being written."""
    return {
        f"{prefix}/{entry.name}": entry.read()
        for entry in entries_at(folder)
        if (folder / entry.name).resolve() != out.resolve()
    }


def _zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode would be ignored.
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
