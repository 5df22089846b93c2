"""Writing a proven kit, as a folder and as a zip beside it."""

import secrets
import shutil
import zipfile
from pathlib import Path

import msgspec

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.intake.entries import is_clutter
from grader.intake.files import Files
from grader.kit.contents import kit_files
from grader.kit.proof import prove
from grader.kit.selfcheck.kit import MANIFEST, digest
from grader.run.process import write_files


class _Released(msgspec.Struct):
    """The part of a kit's manifest that every release has had."""

    digests: dict[str, str]


def release(assignment: Assignment, out: Path) -> Path:
    """Write the kit as a folder and as a zip, and return the zip's path.

    Nothing is written unless the kit passes the tests in `proof`.
    """
    lab, out = assignment.counted, out.resolve()
    archive = out.with_name(f"{out.name}.zip")
    _require_nothing_to_lose(out, archive)
    files, with_another_seed = (
        kit_files(assignment, assignment.public_plan(secrets.randbits(128))) for _ in range(2)
    )
    prove(lab, files, with_another_seed)
    out.mkdir(parents=True, exist_ok=True)
    for name in _released_in(out):
        (out / name).unlink(missing_ok=True)
    shutil.rmtree(out / "selfcheck", ignore_errors=True)
    write_files(files, out)
    _write_zip(files, archive, lab.name)
    return archive


def _require_nothing_to_lose(out: Path, archive: Path) -> None:
    """Refuse to overwrite anything but an earlier kit in which nothing was changed."""
    released = _released_in(out)
    for path in filter(Path.is_file, out.rglob("*")):
        name = path.relative_to(out)
        if released and (name == Path(MANIFEST) or any(map(is_clutter, name.parts))):
            continue
        if released.get(name.as_posix()) != digest(path.read_bytes()):
            raise GraderError(f"{path} is not as a release left it. Move it, or use another --out.")
    if archive.exists():
        names = zipfile.ZipFile(archive).namelist() if zipfile.is_zipfile(archive) else []
        if not any(name.endswith(MANIFEST) for name in names):
            raise GraderError(f"{archive} exists and is not a kit. Move it, or use another --out.")


def _released_in(out: Path) -> dict[str, str]:
    """The digest of each file that an earlier release wrote into this folder, by its name."""
    try:
        digests = msgspec.json.decode((out / MANIFEST).read_bytes(), type=_Released).digests
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    return {
        name: sha for name, sha in digests.items() if (out / name).resolve().is_relative_to(out)
    }


def _write_zip(files: Files, path: Path, folder: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)
