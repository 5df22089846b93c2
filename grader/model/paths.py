"""Rules about the names of files: a student's, and those that we write for a student."""

import hashlib
import re

_LEFTOVER = re.compile(r"(?<![a-z])(?:copy|backups?|old|bak)(?![a-z])", re.IGNORECASE)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%]|^\.')
_LONGEST_STEM = 200


def is_leftover(path: str) -> bool:
    """Whether the path is named like a backup, with a word such as `old` or `copy`."""
    return bool(_LEFTOVER.search(path))


def is_within(path: str, file_or_folder: str) -> bool:
    """Whether the path is that file, or lies in that folder."""
    return f"{path}/".startswith(f"{file_or_folder}/")


def file_stem(student: str) -> str:
    """A safe file name for a student's id, without a suffix. No two ids get the same one."""
    stem = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", student)
    if len(stem.encode()) <= _LONGEST_STEM:
        return stem
    return f"{stem[:40]}%%{hashlib.sha256(student.encode()).hexdigest()[:16]}"
