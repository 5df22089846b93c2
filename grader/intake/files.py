"""Reading one student's file, folder or archive, within limits. Nothing is unpacked to disk."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from grader.errors import GraderError
from grader.intake.archives import DAMAGED, TooLarge, TooMany, entries_within
from grader.intake.entries import Entry, entries_at, stem_of

MOST_BYTES = 100 * 2**20
MOST_FILES = 2_000
DEEPEST_FOLDER = 16
DEEPEST_ARCHIVE = 2
LONGEST_NAME = 255

_TOO_LARGE = f"It is larger than {MOST_BYTES >> 20} MB when unpacked."
_TOO_MANY = f"It has more than {MOST_FILES:,} files."

Files = dict[str, bytes]


class Refused(GraderError):
    """This submission cannot be read safely, for the reason given. The others are still graded."""


def read_submission(path: Path) -> Files:
    return read_entries(entries_at(path))


def read_entries(entries: Iterable[Entry]) -> Files:
    """Read the files, by their paths.

    Archives are opened, and a folder that only wraps everything else is taken off the paths.
    """
    reader = _Reader()
    try:
        reader.add(entries, "", depth=0)
    except TooLarge:
        raise Refused(_TOO_LARGE) from None
    except TooMany:
        raise Refused(_TOO_MANY) from None
    except OSError as error:
        raise Refused(f"A folder cannot be read: {error.strerror or error}.") from error
    files = reader.files
    for name in files:
        if clash := next((str(p) for p in PurePosixPath(name).parents if str(p) in files), None):
            raise Refused(f"`{clash}` is both a file and a folder.")
    while len({name.partition("/")[0] for name in files}) == 1 and "/" in next(iter(files)):
        files = {name.partition("/")[2]: content for name, content in files.items()}
    return files


class _Reader:
    """Collects one submission's files, and applies the limits across all of its archives."""

    def __init__(self) -> None:
        self.files: Files = {}
        self._count = self._bytes = 0

    def add(self, entries: Iterable[Entry], folder: str, depth: int) -> None:
        # All are counted before any is read, so that a refusal is quick.
        for entry in [self._admit(entry, folder) for entry in entries]:
            name = folder + entry.name
            try:
                content = entry.read()
            except DAMAGED as error:
                cause = getattr(error, "strerror", None) or error
                raise Refused(f"`{name}` cannot be read: {cause}.") from error
            inner = entries_within(name, content, MOST_BYTES)
            if inner is None:
                self.files[name] = content
            elif depth < DEEPEST_ARCHIVE:
                self.add(inner, f"{stem_of(name)}/".lstrip("/"), depth + 1)
            else:
                raise Refused(f"Archives are nested more than {DEEPEST_ARCHIVE} deep, at `{name}`.")

    def _admit(self, entry: Entry, folder: str) -> Entry:
        """Count the entry, and refuse the submission if it has a flaw or passes a limit."""
        name = folder + entry.name
        self._count += 1
        self._bytes += entry.size
        if entry.flaw:
            raise Refused(f"`{name}` {entry.flaw}.")
        if self._count > MOST_FILES:
            raise Refused(_TOO_MANY)
        if self._bytes > MOST_BYTES:
            raise Refused(_TOO_LARGE)
        if name.count("/") > DEEPEST_FOLDER:
            raise Refused(f"Its folders are nested more than {DEEPEST_FOLDER} deep.")
        if any(len(part.encode()) > LONGEST_NAME for part in name.split("/")):
            raise Refused(f"A file's name is longer than {LONGEST_NAME} bytes.")
        return entry
