"""Keeping changed code from doing harm. A self-check runs it on the student's own machine.

With two names swapped, a line that removes a temporary file could remove any other.
"""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_ONLY_LOOKS = ("os.listdir", "os.scandir", "os.walk", "os.chdir")
_ACTS = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "winreg.", "_winapi.")
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT


class Harmless:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._is_installed = self._is_on = False

    @contextlib.contextmanager
    def only(self) -> Iterator[None]:
        """Within this block, refuse to write outside the scratch folder or to act on the system."""
        # The hook is added on first use, since it slows the process and cannot be removed.
        if not self._is_installed:
            sys.addaudithook(self._refuse)
        self._is_installed = self._is_on = True
        try:
            yield
        finally:
            self._is_on = False

    def _refuse(self, event: str, args: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event in ("open", "os.mkdir"):
            is_safe = (event == "open" and not args[2] & _WRITES) or self._is_inside(args[0])
        else:
            is_safe = event in _ONLY_LOOKS or not event.startswith(_ACTS)
        if not is_safe:
            raise PermissionError(event)

    def _is_inside(self, path: Any) -> bool:
        if isinstance(path, int):
            return False
        return Path(os.fsdecode(path)).resolve().is_relative_to(self._scratch.resolve())
