"""The output folder. Each file appears whole or not at all, so a kill loses no finished result."""

import contextlib
import hashlib
import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

import filelock
import msgspec

from grader.course.kept_work import encoded, work_from, work_on_page
from grader.course.overrides import Decisions
from grader.course.provenance import Provenance
from grader.course.scheme import Scheme
from grader.errors import GraderError
from grader.intake.work import Work
from grader.model.paths import file_stem
from grader.model.results import FORMAT, Receipt, Result
from grader.model.similarity import Findings, Pair, SideBySide
from grader.tables import TextFile

_T = TypeVar("_T")
_STATE, _POLICY, _OVERRIDES = "grader.json", "policy.toml", "overrides.csv"
TERMS, FINDINGS = "terms.json", "similarity/findings.json"
_FOLDERS = ("feedback", "results", "review", "stored", "stored/work")


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a file atomically. One that already has this content is left alone, with its date."""
    with contextlib.suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    partial = path.with_name(f".{path.name}.partial")
    with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
        file.write(content)
    partial.replace(path)


class FolderState(msgspec.Struct):
    format: int
    lab: str
    #: The secret from which hidden cases are drawn, in hexadecimal.
    seed: str
    #: The instructor's files that earlier runs were given, by their usual names.
    remembered: dict[str, str] = {}
    #: The `--data` of earlier runs.
    data: str = ""
    #: The `--worksheet` of earlier runs.
    worksheet: str = ""
    #: The digests of the policy and the overrides that all results follow. None during a run.
    applied: dict[str, str] | None = None


class Record(msgspec.Struct, kw_only=True):
    """What the grader found for one student, before the policy and the overrides."""

    format: int = FORMAT
    provenance: Provenance
    result: Result
    receipt: Receipt
    #: For each of the instructor's marks, the submission for which it was made.
    marked: dict[str, str] = {}
    #: For each of those marks, the points and the grader's own score at that time.
    marked_scores: dict[str, tuple[float, float]] = {}
    #: The submission that was here when a worksheet first gave the receipt's time.
    timed: str = ""
    #: The worksheet has given that same work another time since, so newer work may exist.
    is_superseded: bool = False


class Terms(msgspec.Struct, kw_only=True):
    """What final results need besides the records, so that the folder alone can remake them."""

    format: int = FORMAT
    scheme: Scheme
    overrides: dict[str, Decisions] = {}
    #: The digest of the lab that the latest run graded with.
    lab_digest: str = ""
    has_worksheet: bool = False
    #: In the order of `grades.csv`.
    students: list[str] = []
    strays: list[str] = []
    #: By student and task, how many others give the same wrong values.
    shared: dict[str, dict[str, int]] = {}
    #: Whether later work has a later name, as LTI's attempts have.
    is_work_ordered: bool = False


class CourseFiles(NamedTuple):
    data: Path | None
    policy: Path | None
    overrides: Path | None
    worksheet: Path | None = None


def require_applied(folder: Path) -> FolderState | None:
    """Return the folder's state, if it has one. Raise if its results could be out of date."""
    if not (folder / _STATE).exists():
        return None
    state = read_versioned(folder / _STATE, FolderState)
    if state.applied is None:
        raise GraderError(f"Grading into {folder} has not finished. Run `grader grade` again.")
    for name, digest in _digests(folder, state).items():
        if digest != state.applied.get(name):
            raise GraderError(f"{folder / name} has changed. Run `grader grade` again first.")
    return state


def stored_receipt(folder: Path, student: str) -> Receipt | None:
    record = _read_if_whole(folder / "stored" / f"{file_stem(student)}.json", Record)
    return record.receipt if record else None


def feedback_in(folder: Path, student: str) -> bytes:
    return (folder / "feedback" / f"{file_stem(student)}.html").read_bytes()


def locked(folder: Path) -> filelock.BaseFileLock:
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise GraderError(f"Another run is using {folder}.") from None
    return lock


class Shelves:
    """Each student's files in the folder. Reading them needs no lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def students(self) -> list[str]:
        """Everyone who has a result from an earlier run."""
        return [self._student(p.stem) for p in sorted(self.folder.glob("results/[!.]*.json"))]

    def work(self, student: str) -> Work:
        """As much of an earlier download's work as its review page shows."""
        with contextlib.suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
            return work_from(self._file("stored/work", student, "msgpack").read_bytes())
        with contextlib.suppress(FileNotFoundError):
            return work_on_page(self._file("review", student, "html").read_bytes())
        return Work()

    def record(self, student: str) -> Record | None:
        return _read_if_whole(self._file("stored", student, "json"), Record)

    def result(self, student: str) -> Result | None:
        return _read_if_whole(self._file("results", student, "json"), Result)

    def findings(self) -> Findings | None:
        return _read_if_whole(self.folder / FINDINGS, Findings)

    def side_by_side(self, pair: Pair) -> SideBySide:
        path = (self.folder / FINDINGS).with_name(f"pair-{pair.key}.json")
        try:
            return msgspec.json.decode(path.read_bytes(), type=SideBySide)
        except (OSError, msgspec.DecodeError) as error:
            raise GraderError(f"{path} is gone or damaged. Grade again.") from error

    def save_found(self, record: Record, work: Work) -> None:
        student = record.result.student
        write_whole(self._file("stored/work", student, "msgpack"), encoded(work))
        write_whole(self._file("stored", student, "json"), msgspec.json.encode(record))

    def save_final(self, result: Result, work: Work, feedback: str, review: str) -> None:
        student = result.student
        if not (kept := self._file("stored/work", student, "msgpack")).exists():
            kept.parent.mkdir(exist_ok=True)
            write_whole(kept, encoded(work))
        for part, page in ("feedback", feedback), ("review", review):
            (self.folder / part).mkdir(exist_ok=True)
            write_whole(self._file(part, student, "html"), page.encode())
        final = msgspec.json.format(msgspec.json.encode(result))
        write_whole(self._file("results", student, "json"), final)

    def stamps(self, part: str) -> dict[str, tuple[int, int]]:
        """For each student, a stamp that changes whenever their file in this subfolder does."""
        found = {}
        for entry in os.scandir(self.folder / part):
            if entry.name.endswith(".json") and not entry.name.startswith("."):
                with contextlib.suppress(FileNotFoundError):
                    stamp = entry.stat().st_mtime_ns, entry.inode()
                    found[self._student(entry.name.removesuffix(".json"))] = stamp
        return found

    def _student(self, stem: str) -> str:
        if "%%" in stem:  # The id was too long for a file's name.
            return read_versioned(self.folder / "results" / f"{stem}.json", Result).student
        return unquote(stem)

    def _file(self, part: str, student: str, suffix: str) -> Path:
        return self.folder / part / f"{file_stem(student)}.{suffix}"


class Store(Shelves):
    """An output folder that is open for a run. It is locked until `close` or the process ends."""

    def __init__(self, folder: Path, lab: str) -> None:
        super().__init__(folder)
        self._state_file = path = folder / _STATE
        outputs = (*_FOLDERS, "grades.csv", "index.html", "similarity", "similarity.csv")
        if not path.exists() and any((folder / name).exists() for name in outputs):
            raise GraderError(f"{folder} holds results or pages, but no {_STATE}. Use another.")
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = locked(folder)
        if not path.exists():
            self._save_state(FolderState(FORMAT, lab, secrets.token_hex(16)))
        self._state = read_versioned(path, FolderState)
        if self._state.lab != lab:
            raise GraderError(f"{folder} holds results of the lab {self._state.lab}, not {lab}.")
        if not re.fullmatch("[0-9a-f]+", self._state.seed):
            raise GraderError(f"{path} is damaged. Restore it, or use a new folder.")
        self.seed = int(self._state.seed, 16)
        for part in _FOLDERS:
            (folder / part).mkdir(exist_ok=True)

    def close(self) -> None:
        self._lock.release()

    def course_files(self, given: CourseFiles) -> CourseFiles:
        """Fill in the files that earlier runs used, and refuse a run that leaves out their data.

        Otherwise, forgetting an option would drop a decision or change the data.
        """
        if self._state.data and not given.data:
            raise GraderError(
                f"{self.folder} was graded with --data {self._state.data}. "
                "Give that again, or use a new folder."
            )
        worksheet = given.worksheet
        if not worksheet and self._state.worksheet:
            worksheet = Path(self._state.worksheet)
            if not worksheet.exists():
                raise GraderError(
                    f"Earlier runs used {worksheet}, which is gone. Give --worksheet."
                )
        policy = self._course_file(_POLICY, given.policy)
        overrides = self._course_file(_OVERRIDES, given.overrides)
        return CourseFiles(given.data, policy, overrides, worksheet)

    def begin(self, files: CourseFiles, contents: Iterable[TextFile] = ()) -> None:
        """Mark the folder as unfinished, and remember which files this run uses.

        `contents` are the files as this run read them, since they may have been saved again since.
        """
        digests = {file.path: _digest(file.content) for file in contents}
        self._applying: dict[str, str] = {}
        for name, path in (_POLICY, files.policy), (_OVERRIDES, files.overrides):
            if path:
                is_inside = path.resolve() == (self.folder / name).resolve()
                self._state.remembered[name] = name if is_inside else str(path.resolve())
                self._applying |= dict.fromkeys((name, self._state.remembered[name]), digests[path])
        self._state.data = str(files.data.resolve()) if files.data else ""
        self._state.worksheet = str(files.worksheet.resolve()) if files.worksheet else ""
        self._state.applied, self._state.format = None, FORMAT
        self._save_state(self._state)

    def finish(self) -> None:
        for record in self.folder.glob("stored/*.json"):
            if not (self.folder / "results" / record.name).exists():  # The student was dropped.
                for part in ("feedback", "review"):
                    (self.folder / part / f"{record.stem}.html").unlink(missing_ok=True)
        self._state.applied = self._applying
        self._save_state(self._state)

    def _course_file(self, name: str, given: Path | None) -> Path | None:
        """The file given now, or else the one used before, or else the one in this folder."""
        inside, earlier = self.folder / name, self._state.remembered.get(name)
        path = given or (self.folder / earlier if earlier else inside)
        if not path.exists():
            if earlier:
                option = name.partition(".")[0]
                raise GraderError(f"Earlier runs used {path}, which is gone. Give --{option}.")
            return None
        if inside.exists() and not inside.samefile(path):
            raise GraderError(f"Both {path} and {inside} would apply. Remove one of them.")
        return path

    def _save_state(self, state: FolderState) -> None:
        write_whole(self._state_file, msgspec.json.encode(state), mode=0o600)


def _digests(folder: Path, state: FolderState) -> dict[str, str]:
    """The digest of each policy and overrides file that a run would find now."""
    return {
        name: _digest((folder / name).read_bytes())
        for name in (_POLICY, _OVERRIDES, *state.remembered.values())
        if (folder / name).exists()
    }


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class _Damaged(GraderError):
    pass


class _Versioned(msgspec.Struct):
    format: int


def read_versioned(path: Path, kind: type[_T]) -> _T:
    content = path.read_bytes()
    try:
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            raise GraderError(f"{path} was written by a newer version of the grader.")
        return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        remedy = "Grade again." if kind in (Record, Result) else "Restore it, or use a new folder."
        raise _Damaged(f"{path} is damaged ({error}). {remedy}") from error


def _read_if_whole(path: Path, kind: type[_T]) -> _T | None:
    """Read a file, or return None if it is missing or damaged, so that it is made again."""
    try:
        return read_versioned(path, kind)
    except (FileNotFoundError, _Damaged):
        return None
