"""Comparing the class of one `grader grade`, and keeping what that finds in the output folder."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.course.overrides import Decisions
from grader.course.similarity.comparison import Comparison, Entry
from grader.course.similarity.profile import Profile, Starter
from grader.course.similarity.short_list import groups_of
from grader.course.store import FINDINGS, TERMS, Record, Shelves, Terms, read_versioned, write_whole
from grader.errors import GraderError
from grader.intake.work import Work
from grader.lab.definition import Lab
from grader.model.results import FORMAT, Result
from grader.model.similarity import Author
from grader.reports.similarity import pair_page

#: So many pairs get a page, or one for every ten submissions if that is more.
_MOST_PAGES = 100


class _Earlier(Struct):
    """The folders that an earlier run was given with `--earlier`."""

    format: int
    folders: list[str]


class _Cache(Struct):
    #: A digest of all that the findings were made from.
    basis: str = ""
    profiles: dict[str, Profile] = {}


class FolderComparison:
    """Collects a class's submissions with `add`, and compares them in `finish`.

    `add` is safe to call from several threads. `version` changes with the lab and the grader, and
    so keeps old profiles from being used.
    """

    def __init__(self, out: Path, lab: Lab, version: str, earlier: Sequence[Path]) -> None:
        self._shelves, self._findings = Shelves(out), out / FINDINGS
        self._folder = self._findings.parent
        self._title, self._starter, self._version = lab.title, Starter.of(lab), version
        for folder in earlier:
            _require_comparable(folder, out, lab)
        self._earlier = list(dict.fromkeys(folder.resolve() for folder in earlier))
        if not earlier and (remembered := self._folder / "earlier.json").exists():
            try:
                self._earlier = [*map(Path, read_versioned(remembered, _Earlier).folders)]
            except GraderError as error:
                advice = "Give --earlier again, or delete that file."
                raise GraderError(f"{remembered} cannot be read. {advice}") from error
        self._cache = _Cache()
        with suppress(FileNotFoundError, msgspec.DecodeError):
            content = (self._folder / "profiles.msgpack").read_bytes()
            self._cache = msgspec.msgpack.decode(content, type=_Cache)
        self._entries: dict[str, tuple[str, Entry]] = {}

    def add(self, record: Record, work: Work, overrides: Decisions) -> None:
        author = Author(record.result.student, record.receipt.name)
        self._add(self._shelves, record, author, _team(record, overrides), work)

    def finish(self) -> None:
        self._entries = dict(sorted(self._entries.items()))
        missing = self._add_earlier_years()
        self._folder.mkdir(exist_ok=True)
        if self._earlier:
            remembered = _Earlier(FORMAT, [*map(str, self._earlier)])
            write_whole(self._folder / "earlier.json", msgspec.json.encode(remembered))
        entries = [entry for _, entry in self._entries.values()]
        basis = _digest(missing, [(key, e.author, e.team) for key, e in self._entries.values()])
        if basis == self._cache.basis and self._is_whole():
            return
        # Remove the cache first, so that a run that is killed here is not taken for finished.
        (self._folder / "profiles.msgpack").unlink(missing_ok=True)
        comparison = Comparison(entries, self._starter)
        comparison.findings.missing = missing
        self._write_pages(comparison, max(_MOST_PAGES, len(entries) // 10))
        write_whole(self._findings, msgspec.json.encode(comparison.findings))
        cache = _Cache(basis, {key: entry.profile for key, entry in self._entries.values()})
        write_whole(self._folder / "profiles.msgpack", msgspec.msgpack.encode(cache))

    def _is_whole(self) -> bool:
        """Whether the stored findings, and all the pages that they list, are still there."""
        if not (findings := self._shelves.findings()):
            return False
        pages = [path for path in self._folder.glob("pair-*") if path.stat().st_size]
        return len(pages) == 2 * sum(pair.has_page for pair in findings.pairs)

    def _add(
        self, shelves: Shelves, record: Record, author: Author, team: str, work: Work | None = None
    ) -> None:
        tasks = [(task.place, task.fingerprint) for task in record.result.tasks]
        key = _digest(self._version, record.provenance, tasks)
        if not (profile := self._cache.profiles.get(key)):
            profile = self._starter.profile_of(record.result, work or shelves.work(author.student))
        load = partial(_load, shelves, author.student)
        self._entries[author.id] = key, Entry(author, team, profile, load)

    def _add_earlier_years(self) -> list[str]:
        """Add the submissions of earlier years, and return the folders that no longer exist.

        A returning student's old team counts as their present one, so the two are never paired.
        """
        present = [entry for _, entry in self._entries.values()]
        teams = {
            text.casefold(): entry.team
            for entry in present
            for text in filter(None, (entry.author.student, entry.author.name))
        }
        for year, folder in _named(self._earlier):
            shelves, members = Shelves(folder), defaultdict(list)
            overrides = _overrides_in(folder)
            for record in _records(shelves):
                student = record.result.student
                members[_team(record, overrides.get(student, Decisions()))].append(record)
            for team, records in members.items():
                names = (text for r in records for text in (r.result.student, r.receipt.name))
                own = next(filter(None, map(teams.get, map(str.casefold, names))), f"{year}/{team}")
                for record in records:
                    author = Author(record.result.student, record.receipt.name, year)
                    self._add(shelves, record, author, own)
        return [str(folder) for folder in self._earlier if not (folder / "results").is_dir()]

    def _write_pages(self, comparison: Comparison, most: int) -> None:
        """Write pages for up to `most` pairs, starting with those that link a group together."""
        findings = comparison.findings
        ranked = [
            (at >= len(group.authors) - 1, pair)
            for group in groups_of(findings.pairs)
            for at, pair in enumerate(group.pairs)
        ]
        written = set()
        for number, (_, pair) in enumerate(sorted(ranked, key=lambda each: each[0])):
            pair.has_page = number < most
            if pair.has_page:
                written.add(pair.key)
                both = comparison.side_by_side(pair)
                page = pair_page(self._title, pair, both)
                write_whole(self._folder / f"pair-{pair.key}.json", msgspec.json.encode(both))
                write_whole(self._folder / f"pair-{pair.key}.html", page.encode())
        for path in self._folder.glob("pair-*"):
            if path.stem.removeprefix("pair-") not in written:
                path.unlink()


def _require_comparable(folder: Path, out: Path, lab: Lab) -> None:
    if folder.resolve() == out.resolve():
        raise GraderError(f"--earlier {folder} is this run's own folder. Give an earlier year's.")
    tasks, records = {task.id for task in lab.tasks}, _records(Shelves(folder))
    if not any(task.id in tasks for record in records for task in record.result.tasks):
        raise GraderError(
            f"--earlier {folder} holds no results for any task of the lab {lab.name}. "
            "Give the --out folder of an earlier `grader grade`."
        )


def _team(record: Record, overrides: Decisions) -> str:
    team = overrides.team or record.receipt.team
    return f"team {team}" if team else f"student {record.result.student}"


def _overrides_in(folder: Path) -> dict[str, Decisions]:
    return read_versioned(folder / TERMS, Terms).overrides if (folder / TERMS).exists() else {}


def _records(shelves: Shelves) -> Iterator[Record]:
    return filter(None, map(shelves.record, shelves.students()))


def _load(shelves: Shelves, student: str) -> tuple[Result, Work]:
    if not (record := shelves.record(student)):
        raise GraderError(f"{shelves.folder} has changed during this run. Grade again.")
    return record.result, shelves.work(student)


def _named(folders: list[Path]) -> Iterator[tuple[str, Path]]:
    """Name each folder by as many of its path's last parts as it takes to tell them apart."""
    length = 1
    while len({folder.parts[-length:] for folder in folders}) < len(folders):
        length += 1
    return (("/".join(folder.parts[-length:]), folder) for folder in folders)


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
