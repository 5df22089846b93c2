"""A download as a tree that looks the same on disk and in a zip, and is listed only as needed."""

import os
import threading
import zipfile
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

from grader.errors import GraderError
from grader.intake.archives import Members, members_of, zip_entries
from grader.intake.entries import (
    ARCHIVE_ENDING,
    CODE_ENDING,
    OUTSIDE,
    SYSTEM_FILES,
    Entry,
    composed,
    disk_entry,
    entries_at,
    is_clutter,
    own_entries,
    stem_of,
)
from grader.intake.files import Refused, read_entries


class Node(ABC):
    """A file or a folder of a download."""

    def __init__(self, name: str, parent: "Node | None", is_folder: bool) -> None:
        self.name, self.parent, self.is_folder = composed(name), parent, is_folder

    @property
    def path(self) -> str:
        """Its path from the top of the download."""
        return (
            f"{self.parent.path}/{self.name}" if self.parent and self.parent.parent else self.name
        )

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else stem_of(self.name)

    @property
    def may_be_work(self) -> bool:
        """Whether it may be a submission. What cannot be graded counts too, and gets a row."""
        is_known = CODE_ENDING.search(self.name) or ARCHIVE_ENDING.search(self.name)
        return bool(self.is_folder or is_known or self.name.lower().endswith(".mlx"))

    @cached_property
    def children(self) -> list["Node"]:
        found = self._list() if self.is_folder else ()
        kept = (c for c in found if c.name not in SYSTEM_FILES and not c.name.startswith("._"))
        return sorted(kept, key=lambda child: child.name)

    def child(self, name: str) -> "Node | None":
        return next((child for child in self.children if child.name == name), None)

    def text(self) -> str:
        """The text of a file that the LMS wrote, such as a receipt. It is empty if unreadable."""
        try:
            files = {} if self.is_folder else read_entries(self.entries())
        except Refused:
            return ""
        return b"".join(files.values()).decode("utf-8-sig", errors="replace")

    def opened(self) -> "Node":
        """This node as a folder if it is a zip on disk, and otherwise the node itself."""
        return self

    @abstractmethod
    def entries(self) -> Iterator[Entry]:
        """A folder's files, by their paths within it. A file gives one entry, with a dummy name."""

    @abstractmethod
    def _list(self) -> Iterator["Node"]: ...


class OnDisk(Node):
    def __init__(
        self, place: Path, parent: Node | None, is_folder: bool, ignoring: Path | None
    ) -> None:
        super().__init__(place.name, parent, is_folder)
        self._place, self._ignoring = place, ignoring
        self._is_link = not is_folder and place.is_symlink()

    @property
    def may_be_work(self) -> bool:
        return self._is_link or super().may_be_work

    def opened(self) -> Node:
        if self.is_folder or self._is_link or not self._place.is_file():
            return self
        try:
            archive = zipfile.ZipFile(self._place)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            return self
        members = [(name.removeprefix("./"), member) for name, member in members_of(archive)]
        return InZip(self.name, self.parent, True, archive, threading.Lock(), members)

    def entries(self) -> Iterator[Entry]:
        if self.is_folder:
            yield from entries_at(self._place)
        else:
            yield disk_entry(self._place, "file", self._place.lstat())

    def _list(self) -> Iterator[Node]:
        try:
            found = list(os.scandir(self._place))
        except OSError as error:
            if self.parent:
                return  # Only this student is refused, later, when their work is read.
            raise GraderError(f"{self._place} cannot be read: {error.strerror}.") from error
        for child in found:
            if not _is_only_for(place := self._place / child.name, self._ignoring):
                yield OnDisk(place, self, child.is_dir(follow_symlinks=False), self._ignoring)


def _is_only_for(place: Path, out: Path | None) -> bool:
    """Whether `place` is the output folder, or one around it that holds only output folders."""
    if out is None or not out.is_relative_to(place):
        return False
    return place == out or all(
        _is_only_for(child, out) or (child / "grader.json").exists() or is_clutter(child.name)
        for child in place.iterdir()
    )


class InZip(Node):
    def __init__(
        self,
        name: str,
        parent: Node | None,
        is_folder: bool,
        archive: zipfile.ZipFile,
        lock: threading.Lock,
        members: Members,
    ) -> None:
        super().__init__(name, parent, is_folder)
        self._archive, self._lock, self._members = archive, lock, members

    def entries(self) -> Iterator[Entry]:
        for entry in own_entries(zip_entries(self._archive, self._members)):
            yield entry._replace(read=partial(self._with_lock, entry.read))

    def _with_lock(self, read: Callable[[], bytes]) -> bytes:
        with self._lock:  # ZipFile does not promise that threads can share it.
            return read()

    def _list(self) -> Iterator[Node]:
        groups: dict[tuple[str, bool], Members] = defaultdict(list)
        for path, member in self._members:
            first, slash, rest = path.partition("/")
            if first in ("", ".", "..") or first[1:] == ":":
                if path:  # It leads out of this folder, so it is nobody's and cannot be opened.
                    yield Escaping(path, self, False)
            else:
                groups[first, bool(slash)].append((rest if slash else "file", member))
        for (name, is_folder), members in groups.items():
            yield InZip(name, self, is_folder, self._archive, self._lock, members)


class Escaping(Node):
    """A zip's member such as `../x.py`, which belongs to nobody and is never read."""

    @property
    def may_be_work(self) -> bool:
        return False

    def entries(self) -> Iterator[Entry]:
        raise Refused(f"`{self.name}` {OUTSIDE}.")

    def _list(self) -> Iterator[Node]:
        return iter(())


def open_download(path: Path, ignoring: Path | None) -> Node:
    top = OnDisk(path.resolve(), None, path.is_dir(), ignoring and ignoring.resolve()).opened()
    if not top.is_folder:
        raise GraderError(f"{path} is not a folder of submissions, nor a zip that can be opened.")
    return top
