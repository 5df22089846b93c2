"""Zip and tar archives.

They are recognised by their content, and listed without touching the disk.
"""

import bz2
import gzip
import io
import itertools
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from grader.intake.entries import ARCHIVE_ENDING, CODE, NOT_A_FILE, Entry, own_entries

#: What the libraries raise on an archive that is damaged, encrypted or of an unknown sort.
DAMAGED = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)
#: The most entries that an archive may list. It is high because a virtual environment has tens of
#: thousands, which are skipped later.
MOST_MEMBERS = 60_000

_CHUNK = 2**15
_UTF8_FLAG = 0x800
_ZIP, _ZIP_MEMBER, _TAR = b"PK", b"PK\x01\x02", b"ustar"
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}

#: A zip's members, each with its path.
Members = list[tuple[str, zipfile.ZipInfo]]


class TooLarge(Exception):
    """The archive unpacks to more bytes than allowed, before it is even fully listed."""


class TooMany(Exception):
    """The archive lists more than MOST_MEMBERS entries."""


def entries_within(name: str, content: bytes, most_bytes: int) -> list[Entry] | None:
    """The student's files in this archive, or None if it is to be kept as an ordinary file.

    That is so if it does not open, or if it has neither code nor an archive's name: `.docx` and
    `.npz` files are zips too.
    """
    try:
        members = _members(content, most_bytes)
    except DAMAGED:
        return None
    if members is None:
        return None
    entries = list(own_entries(members))
    holds_code = any(entry.name.lower().endswith(CODE) for entry in entries)
    return entries if holds_code or ARCHIVE_ENDING.search(name) else None


def members_of(archive: zipfile.ZipFile) -> Members:
    """A zip's members with their paths.

    The paths are read as UTF-8 even if the zip does not declare that, because macOS does not.
    """
    members = []
    for member in archive.infolist():
        raw = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")
        name = raw.partition(b"\0")[0].decode(errors="surrogateescape")
        members.append((name.replace("\\", "/"), member))
    return members


def zip_entries(archive: zipfile.ZipFile, members: Members) -> list[Entry]:
    """An entry for each member, with a flaw if the member is not safe to read."""
    entries = []
    for name, member in members:
        flaw = ""
        if stat.S_ISLNK(member.external_attr >> 16):
            flaw = "is a link"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            flaw = "uses a compression whose expansion cannot be limited"
        entries.append(Entry(name, member.file_size, partial(_read, archive.open, member), flaw))
    return entries


def _members(content: bytes, most_bytes: int) -> list[Entry] | None:
    """Every entry of a zip or a tar, or None if the content is neither."""
    file = io.BytesIO(content)
    if content.startswith(_ZIP):
        if content.count(_ZIP_MEMBER) > MOST_MEMBERS:
            raise TooMany
        archive = zipfile.ZipFile(file)
        return zip_entries(archive, members_of(archive))
    for signature, decompressed in _COMPRESSIONS.items():
        if content.startswith(signature):
            return _tar_entries(_Bounded(decompressed(file), most_bytes))
    return _tar_entries(_Bounded(file, most_bytes)) if content.startswith(_TAR, 257) else None


def _tar_entries(stream: Any) -> list[Entry]:
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
    members = list(itertools.islice(archive, MOST_MEMBERS + 1))
    if len(members) > MOST_MEMBERS:
        raise TooMany
    return [
        Entry(
            member.name,
            member.size,
            partial(_read, archive.extractfile, member),
            "" if member.isreg() else NOT_A_FILE,
        )
        for member in members
        if not member.isdir()
    ]


def _read(open_member: Callable[[Any], Any], member: object) -> bytes:
    """Read one member in chunks, since reading it at once would need twice the memory.

    Both libraries stop at the size that the archive declares.
    """
    content = io.BytesIO()
    with open_member(member) as file:
        while chunk := file.read(_CHUNK):
            content.write(chunk)
    return content.getvalue()


class _Bounded:
    """A stream that refuses to be read past a limit.

    A tar has no index, so just listing it unpacks all of it, and its headers may claim any length.
    """

    def __init__(self, stream: IO[bytes], most_bytes: int) -> None:
        self._stream, self._most_bytes = stream, most_bytes
        self.tell, self.seekable = stream.tell, stream.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= max(_CHUNK, io.DEFAULT_BUFFER_SIZE):
            raise tarfile.ReadError("a header is too long")
        self._require_within(self.tell() + size)
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        self._require_within(position)
        return self._stream.seek(position)

    def _require_within(self, position: int) -> None:
        if position > self._most_bytes:
            raise TooLarge
