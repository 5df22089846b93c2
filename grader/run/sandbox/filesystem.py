"""Landlock rules: which files a confined process may read and change."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs

from grader.locations import SOLUTION_PACKAGES
from grader.run.octave.installation import LIBRARY, RUNNER

READ = AccessFs.READ_FILE | AccessFs.READ_DIR
# No links, pipes or devices: the grader looks through the scratch folder and removes it.
WRITE = (
    AccessFs.WRITE_FILE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
    | AccessFs.TRUNCATE
)
_FILE_RIGHTS = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo", "/usr/share/fonts"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
)

Rule = tuple[Path, AccessFs]


def has_landlock() -> bool:
    try:
        landlock.get_abi_version()
    except (landlock.LandlockError, OSError):
        return False
    return True


class Filesystem:
    """Two layers of Landlock rules, which must both allow an access.

    The first allows all the libraries except for the secrets among them. It has hundreds of rules,
    so it is built once. The second has a handful, and allows only the process's own scratch folder.
    """

    def __init__(self, secrets: Iterable[Path], scratch_root: Path, octave: Path | None) -> None:
        # Version 1 knows 13 rights, 2 adds REFER and 3 adds TRUNCATE.
        self._handled = 2 ** (12 + min(int(landlock.get_abi_version()), 3)) - 1
        roots = _library_roots(_octave_folders(octave) if octave else [])
        programs = [octave, *Path("/").glob("lib*/ld-linux*")] if octave else []
        single = [
            (Path(os.devnull), READ | WRITE),
            *((p, READ | AccessFs.EXECUTE) for p in programs),
        ]
        if any(map(scratch_root.is_relative_to, roots)):  # Both layers would allow reading it all.
            raise ValueError("the temporary folder lies among the libraries, so set TMPDIR")
        hidden = {path.resolve() for path in (*secrets, *_solution_copies(roots))}
        self._roots = list(self._opened([*((root, READ) for root in roots), *single]))
        self._scratch_rights = self._handled & int(READ | WRITE)
        self._shared = self._new_ruleset()
        readable = (rule for root in roots for rule in _readable(root, hidden))
        for rule in self._opened([*readable, *single, (scratch_root, READ | WRITE)]):
            landlock.add_rule(self._shared, rule)
            os.close(rule.parent_fd)

    def confine(self, scratch: str) -> None:
        """Confine this process. The caller must close the descriptors that this leaves open."""
        own = landlock.PathBeneathAttr(self._scratch_rights, os.open(scratch, os.O_PATH))
        narrow = self._new_ruleset()
        for rule in (*self._roots, own):
            landlock.add_rule(narrow, rule)
        for ruleset in (self._shared, narrow):
            landlock.restrict_self(ruleset, None)

    def _new_ruleset(self) -> landlock.RulesetFd:
        return landlock.create_ruleset(landlock.RulesetAttr(self._handled, 0, 0))

    def _opened(self, rules: list[Rule]) -> Iterator[landlock.PathBeneathAttr]:
        for path, rights in rules:
            allowed = self._handled & (rights if path.is_dir() else rights & _FILE_RIGHTS)
            yield landlock.PathBeneathAttr(allowed, os.open(path, os.O_PATH))


def _octave_folders(octave: Path) -> list[Path]:
    home = octave.parent.parent
    return [RUNNER, LIBRARY, home / "lib", home / "libexec/octave", home / "share/octave"]


def _library_roots(more: list[Path]) -> list[Path]:
    paths = [*_SYSTEM, *map(str, more), *site.getsitepackages()]
    paths += [f"{home}/{lib}" for home in (sys.prefix, sys.base_prefix) for lib in ("lib", "lib64")]
    if site.getusersitepackages() in sys.path:
        paths.append(site.getusersitepackages())
    found = {Path(path).resolve() for path in paths if os.path.exists(path)}
    return sorted(root for root in found if not found.intersection(root.parents))


def _solution_copies(roots: list[Path]) -> Iterator[Path]:
    """This installation's solutions, and those of any other under the same roots."""
    yield from SOLUTION_PACKAGES
    for root in roots:
        for folder in (root, *root.glob("python*/*-packages")):
            yield from filter(os.path.exists, (folder / each.name for each in SOLUTION_PACKAGES))


def _readable(path: Path, hidden: set[Path]) -> Iterator[Rule]:
    """Yield rules that allow reading `path`, except for the secrets inside it.

    Landlock can only allow, so a folder with a secret inside is allowed entry by entry. The secret
    need not exist yet: the output folder is made later.
    """
    if path in hidden or path.is_symlink():
        return
    inside = {secret for secret in hidden if secret.is_relative_to(path)}
    if not inside:
        yield path, READ
        return
    if any(Path(entry).resolve() == path for entry in sys.path):
        yield path, AccessFs.READ_DIR  # Imports list the folders of sys.path.
    for child in path.iterdir():
        yield from _readable(child, inside)
