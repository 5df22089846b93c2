"""The output folder as `grade`, the desk and `export` share it, at the same time if need be.

A decision is safe once it is in `marks.jsonl`. Results and pages follow from there, and whoever
comes next finishes what a kill has left undone.
"""

import html
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import msgspec

from grader.course.marking import Marking
from grader.course.marks import Action, Marks
from grader.course.overrides import read_overrides
from grader.course.papers import NOT_RERUN, Paper
from grader.course.policy import policy_in
from grader.course.scheme import Scheme, Worth
from grader.course.similarity.short_list import short_list
from grader.course.store import TERMS, Shelves, Terms, read_versioned, require_applied, write_whole
from grader.errors import GraderError
from grader.intake.work import Work
from grader.model.results import Result
from grader.model.similarity import ShortList
from grader.reports.feedback import feedback_page
from grader.reports.overview import class_page, shared_answers
from grader.reports.review import review_page
from grader.reports.similarity import similarity_csv
from grader.reports.table import grades_csv
from grader.tables import TextFile

_LOG, _PUBLISHED = "marks.jsonl", ".published"
_COARSEST_TIME_NS = 2 * 10**9


def final_results(folder: Path) -> list[Result]:
    """Every student's result with all decisions in it, unless some could be out of date."""
    if require_applied(folder):
        MarkedFolder(folder).publish()
    return [read_versioned(path, Result) for path in sorted(folder.glob("results/[!.]*.json"))]


class MarkedFolder(Shelves):
    """An output folder as a `Source` for marking. It is safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._log = _Log(folder / _LOG)
        self._marks, self._turn = Marks(), threading.Lock()
        self._pages_lock = filelock.FileLock(folder / ".pages.lock")
        self._terms: tuple[object, Terms] | None = None
        self._versions: tuple[object, Mapping[str, object]] = (None, {})
        self._briefs: dict[str, tuple[object, Result]] = {}

    def terms(self) -> Terms:
        path = self.folder / TERMS
        if not path.exists():
            with filelock.FileLock(self.folder / ".terms.lock"):
                if not path.exists():
                    write_whole(path, msgspec.json.encode(self._terms_of_an_earlier_release()))
        stamp, known = _stamp(path), self._terms
        if not known or known[0] != stamp:
            self._terms = known = stamp, read_versioned(path, Terms)
        return known[1]

    def shared_so_far(self) -> dict[str, dict[str, int]]:
        with suppress(GraderError, FileNotFoundError):
            return read_versioned(self.folder / TERMS, Terms).shared
        return {}

    def set_terms(self, terms: Terms) -> None:
        with self._writing(), filelock.FileLock(self.folder / ".terms.lock"):
            write_whole(self.folder / TERMS, msgspec.json.encode(terms))

    def versions(self) -> Mapping[str, object]:
        # A folder's time changes with each file that is put in it, but only in coarse steps.
        stamp = [_stamp(self.folder / name) for name in ("stored", "grader.json")]
        if stamp != self._versions[0]:
            is_settled = abs(time.time_ns() - max(stamp)[0]) > _COARSEST_TIME_NS
            present, stored = self.stamps("results"), self.stamps("stored")
            # Deleting a student's result drops that student from the class.
            versions = {id: stored[id] for id in stored if id in present}
            self._versions = stamp if is_settled else None, versions
        return self._versions[1]

    def actions(self, start: int) -> list[Action]:
        return self._log.read()[start:]

    def append(self, make: Callable[[], Action]) -> None:
        self._log.append(make)

    def save(self, paper: Paper, work: Work) -> Result:
        """Saves what a run has found, and the pages with people's decisions as they stand now."""
        with self._writing():
            self.save_found(paper.record, work)
            return self._save_pages(paper, work)

    def publish(self, marking: Marking | None = None, *, always: bool = False) -> None:
        """Rewrites the results, pages and tables that new decisions in the log have changed."""
        log, done = self.actions(0), self._published()
        if done == _place_in(log) and not always:
            return
        if done != _place_in(log):
            with self._writing():  # Waits for any save that has not seen the newest decisions.
                pass
            marking = marking or Marking(self)
            start = next((n for n in range(len(log), -1, -1) if _place_in(log, n) == done), None)
            with marking.current():
                students = marking.papers if start is None else marking.affected_by(log[start:])
            self._save_again(marking.between_pages(students))
        paced = marking.between_pages if marking else iter
        with self._writing():
            results = list(paced(self._results_in_brief()))
            write_whole(self.folder / "grades.csv", grades_csv(paced(results)))
            if alike := self._short_list():
                write_whole(self.folder / "similarity.csv", similarity_csv(alike))
            report = class_page(paced(results), alike, self.terms().strays)
            write_whole(self.folder / "index.html", report.encode())
            write_whole(self.folder / _PUBLISHED, _place_in(log).encode())

    def short_list(self) -> ShortList | None:
        with self._writing():
            return self._short_list()

    def _short_list(self) -> ShortList | None:
        self._marks.refresh(self.actions)
        return short_list(findings, self._marks) if (findings := self.findings()) else None

    def note_shared_answers(self) -> None:
        """Tells each review page who gives the same wrong values, which only a whole run shows."""
        with self._writing():
            terms, now = self.terms(), shared_answers(self._results_in_brief())
        self.set_terms(msgspec.structs.replace(terms, shared=now))
        self._save_again(id for id in terms.students if now.get(id) != terms.shared.get(id))

    def _save_again(self, students: Iterable[str]) -> None:
        for student in students:
            with self._writing():
                is_present = self._file("results", student, "json").exists()
                if is_present and (record := self.record(student)):
                    self._save_pages(Paper(self.terms(), record), self.work(student))

    def _save_pages(self, paper: Paper, work: Work) -> Result:
        self._marks.refresh(self.actions)
        result = paper.final(self._marks)
        review = review_page(
            result, work, paper.record.result, paper.terms.shared.get(paper.student, {})
        )
        self.save_final(result, work, feedback_page(result), review)
        return result

    def _results_in_brief(self) -> Iterator[Result]:
        terms, stamps = self.terms(), self.stamps("results")
        for student in filter(stamps.get, dict.fromkeys([*terms.students, *sorted(stamps)])):
            known = self._briefs.get(student)
            if (not known or known[0] != stamps[student]) and (result := self.result(student)):
                known = self._briefs[student] = stamps[student], result.in_brief()
            if known:
                yield known[1]

    def _published(self) -> str:
        with suppress(FileNotFoundError):
            return (self.folder / _PUBLISHED).read_text(errors="replace")
        return _place_in([])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._turn, self._pages_lock.acquire(poll_interval=0.002):
            yield

    def _terms_of_an_earlier_release(self) -> Terms:
        """Format 1 has no `terms.json`, so it is worked out from the results and the policy."""
        state = require_applied(self.folder)
        results = [result for id in self.students() if (result := self.result(id))] if state else []
        if not (state and results):
            raise GraderError(f"{self.folder} holds no results. Give the --out of `grader grade`.")
        files: dict[str, TextFile] = {}
        for name, place in state.remembered.items():
            if not (path := self.folder / place).exists():
                raise GraderError(f"The results follow {path}, which is gone. Grade again first.")
            files[name] = TextFile.read(path)
        fullest = max(results, key=lambda result: len(result.tasks))
        tasks = [Worth(t.id, t.title, t.max_score, t.bonus) for t in fullest.tasks]
        scheme = Scheme(fullest.title, tasks, policy_in(files.get("policy.toml"), None))
        if round(scheme.max_score - fullest.max_score, 6):
            raise GraderError(f"No result in {self.folder} lists every task. Grade again first.")
        students = [result.student for result in results]
        records = (self.record(r.student) for r in results if NOT_RERUN not in r.notes)
        report = self.folder / "index.html"
        page = report.read_text(encoding="utf-8") if report.exists() else ""
        return Terms(
            scheme=scheme,
            overrides=read_overrides(files.get("overrides.csv"), scheme, set(students)),
            lab_digest=next((record.provenance.lab for record in records if record), "unknown"),
            has_worksheet=bool(state.worksheet),
            students=students,
            shared=shared_answers(results),
            strays=list(map(html.unescape, re.findall(r"<div><code>(.*?)</code></div>", page))),
        )


class _Log:
    """One action a line. A line without its end was cut short by a kill, and was never saved."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.RLock()
        self._actions: list[Action] = []
        self._end, self._last = 0, b""

    def read(self) -> list[Action]:
        with self._lock:
            content = self._from(self._end - len(self._last))
            if not content.startswith(self._last):  # Someone has put another file in its place.
                self._actions, self._end, self._last = [], 0, b""
                content = self._from(0)
            for line in content[len(self._last) :].split(b"\n")[:-1]:
                try:
                    self._actions.append(msgspec.json.decode(line, type=Action))
                except (msgspec.DecodeError, UnicodeError) as error:
                    raise GraderError(
                        f"{self._path}, line {len(self._actions) + 1} is damaged ({error}). "
                        "Restore the file, or delete that line and all after it."
                    ) from error
                self._last = line + b"\n"
                self._end += len(self._last)
            return self._actions

    def append(self, make: Callable[[], Action]) -> None:
        with filelock.FileLock(self._path.with_name(".marks.lock")), self._lock:
            self.read()
            line = msgspec.json.encode(make()) + b"\n"
            with self._path.open("ab") as file:
                file.truncate(self._end)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())

    def _from(self, offset: int) -> bytes:
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(offset)
            return file.read()
        return b""


def _place_in(log: list[Action], end: int | None = None) -> str:
    """A bookmark in the log. It has the action's time, so that it fits no other log."""
    end = len(log) if end is None else end
    return f"{end} {log[end - 1].at.isoformat()}" if end else "0"


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_ino
