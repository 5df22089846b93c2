"""Files that have not been read yet, and which of them are a student's own."""

import os
import re
import stat
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

CODE = (".py", ".ipynb", ".m")
#: The end of a name such as `lab.py`, with what a browser or an editor may have added to it.
CODE_ENDING = re.compile(r"(\.(?:py|ipynb|m))(?: ?\(\d+\))?(?:\.txt|\.json)?$", re.IGNORECASE)
ARCHIVE_ENDING = re.compile(
    r"(?:\.tar)?\.(?:zipx?|tar|t?gz|t?bz2?|t?xz|zst|7z|rar)$", re.IGNORECASE
)
#: Flaws of an entry. Each completes a sentence that starts with its name.
OUTSIDE, NOT_A_FILE = "points outside the submission", "is a link or a special file"

#: What operating systems put into folders and zips.
SYSTEM_FILES = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
_CLUTTER = {*SYSTEM_FILES, "__pycache__", "node_modules", "site-packages"}
#: A virtual environment's own folders, which are full of links.
_OF_AN_ENVIRONMENT = {"bin", "etc", "include", "Include", "lib64", "Scripts", "share"}
#: What a kit puts into its `selfcheck` folder.
_OF_A_KIT = {"kit.json", "__init__.py", "checks.py", "grader", "templates"}


class Entry(NamedTuple):
    """A file that has been listed. Its size is known, and its content is read only on demand."""

    name: str
    size: int
    read: Callable[[], bytes]
    #: Why reading it would not be safe, or empty if it is safe.
    flaw: str = ""


def entries_at(path: Path) -> Iterator[Entry]:
    """The student's own files in a folder, or the one file at this path. Links are not followed."""
    if not path.is_dir():
        yield disk_entry(path, path.name, path.stat())
        return
    waiting = [path]
    while waiting:
        folder = waiting.pop()
        children = sorted(folder.iterdir())
        supplied = _supplied(folder.name, {child.name for child in children})
        for child in children:
            if is_clutter(child.name) or child.name in supplied:
                continue
            status = child.lstat()
            if stat.S_ISDIR(status.st_mode):
                waiting.append(child)
            else:
                yield disk_entry(child, child.relative_to(path).as_posix(), status)


def disk_entry(path: Path, name: str, status: os.stat_result) -> Entry:
    """The entry for a file on disk, with a flaw unless it is a regular file."""
    flaw = "" if stat.S_ISREG(status.st_mode) else NOT_A_FILE
    return Entry(printable(name), status.st_size, path.read_bytes, flaw)


def own_entries(members: Collection[Entry]) -> Iterator[Entry]:
    """An archive's files, without clutter. One that points outside the archive gets a flaw."""
    paths = [PurePosixPath(member.name) for member in members]
    files_in: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in paths:
        files_in[path.parts[:-1]].add(path.name)
    for member, path in zip(members, paths, strict=True):
        if points_outside(member.name):
            yield member._replace(name=printable(str(path)), flaw=OUTSIDE)
        elif member.name.rpartition("/")[2] not in ("", ".") and _is_own(path.parts, files_in):
            yield member._replace(name=printable(str(path)))


def _is_own(parts: tuple[str, ...], files_in: Mapping[tuple[str, ...], set[str]]) -> bool:
    return not any(
        is_clutter(part) or part in _supplied(folder, files_in.get(parts[:depth], ()))
        for depth, (folder, part) in enumerate(zip(("", *parts), parts, strict=False))
    )


def _supplied(folder: str, files: Collection[str]) -> Collection[str]:
    """The names in this folder that a virtual environment or a kit put there.

    The folder is never skipped as a whole, because a student may have saved work in it.
    """
    if folder == "venv" or "pyvenv.cfg" in files:
        return _OF_AN_ENVIRONMENT
    return _OF_A_KIT if folder == "selfcheck" and "kit.json" in files else ()


def is_clutter(name: str) -> bool:
    """Whether an editor, a system or a package manager left it beside a student's work."""
    return name in _CLUTTER or name.startswith(".") or name.endswith(("~", ".asv", ".pyc"))


def points_outside(name: str) -> bool:
    return name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")


def stem_of(name: str) -> str:
    """`bob` for `bob.py`, and also for `bob.tar.gz` and `bob.ipynb.json`."""
    ending = CODE_ENDING.search(name) or ARCHIVE_ENDING.search(name)
    return name[: ending.start()] if ending else os.path.splitext(name)[0]


def composed(name: str) -> str:
    """The name with each accent joined to its letter.

    Names from macOS have the two apart, and would match neither a gradebook's nor an import's.
    """
    return unicodedata.normalize("NFC", printable(name))


def printable(name: str) -> str:
    """The name with a replacement character for each byte that is not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
