"""Grading a class into an output folder. Only what changed since the last run is run again."""

import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.marked_folder import MarkedFolder
from grader.course.overrides import Decisions, read_overrides
from grader.course.papers import Paper
from grader.course.policy import policy_in
from grader.course.provenance import Provenance
from grader.course.similarity.folder import FolderComparison
from grader.course.store import CourseFiles, Record, Store, Terms
from grader.errors import GraderError
from grader.intake.files import Refused
from grader.intake.submission import Roster, Submission
from grader.intake.work import Work
from grader.judge.submission import without_grade
from grader.lab.definition import Lab
from grader.model.holds import Hold
from grader.model.results import Receipt, Result
from grader.model.similarity import ShortList
from grader.reports import pages
from grader.run.process import Launcher
from grader.tables import TextFile

#: Adds what an LMS's worksheet says to the receipts.
WorksheetReader = Callable[[dict[str, Receipt], TextFile], dict[str, Receipt]]
#: Of submissions that are larger than this, only one is in memory at a time.
_LARGE = 16 * 2**20


class StudentUpdate(NamedTuple):
    """What this run did for one student."""

    result: Result
    was_run: bool
    #: False for a student who is known only from earlier runs.
    is_present: bool
    #: Why the grade differs from the last run's, and what it was. Empty if it is the same, or new.
    moved_because: str
    earlier_score: float | None


class Batch:
    """One run over a class. Creating it checks the inputs, before any result changes."""

    def __init__(
        self,
        lab: Lab,
        roster: Roster,
        store: Store,
        given: CourseFiles,
        launcher: Launcher,
        with_worksheet: WorksheetReader,
        *,
        confined: bool,
        earlier: Sequence[Path] = (),
    ) -> None:
        self.roster, self.store = roster, store
        self.students = _everyone(roster, store)
        self._files = files = store.course_files(given)
        policy, overrides, worksheet = (TextFile.read(path) if path else None for path in files[1:])
        self._contents = [file for file in (policy, overrides) if file]
        self.policy = policy_in(policy, lab)
        self._assignment = Assignment(lab, self.policy, files.data)
        self._decisions = read_overrides(overrides, self._assignment.scheme, set(self.students))
        #: The students who have an extension and have not handed in yet.
        extended = {student for student, each in self._decisions.items() if each.times}
        self.awaited = sorted(extended - set(self.students))
        self._receipts = self._gather_receipts(worksheet, with_worksheet)
        # The next line waits for the sandbox to warm up, and a core is free until then.
        pages.prepare("base.html", "feedback.html", "evidence.html", "review.html", "class.html")
        self._grader = self._assignment.grader(launcher, store.seed)
        self._provenance = Provenance.of_run(self._grader.plan, files.data, confined=confined)
        self._folder = MarkedFolder(store.folder)
        self._comparison = FolderComparison(store.folder, lab, repr(self._provenance), earlier)
        self._terms = Terms(
            scheme=self._assignment.scheme,
            overrides=self._decisions,
            lab_digest=self._provenance.lab,
            has_worksheet=bool(files.worksheet),
            students=self.students,
            strays=roster.strays,
            shared=self._folder.shared_so_far(),
        )
        #: Set when the run ends. Runners are then being killed, so no later result is saved.
        self._stopped = False
        self._reading = threading.Lock()
        #: Limits how many submissions are graded at once.
        self._running = threading.Semaphore(0)

    def run(self, jobs: int) -> Generator[StudentUpdate, None, None]:
        """Grade the class, and yield each student's update once it is saved.

        Threads are enough for this, since student code runs in other processes.
        """
        self.store.begin(self._files, self._contents)
        self._folder.set_terms(self._terms)
        submissions = {submission.student: submission for submission in self.roster.submissions}
        self._running.release(jobs)
        # One more thread can write pages while the others wait for runners.
        pool = ThreadPoolExecutor(jobs + 1)
        try:
            for finished in as_completed(
                pool.submit(self._update, student, submissions.get(student))
                for student in self.students
            ):
                yield finished.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self._stopped = True
        self._folder.note_shared_answers()
        self._comparison.finish()
        self._folder.publish(always=True)
        self.store.finish()

    def alike(self) -> ShortList | None:
        """The submissions that are unusually alike, once the run has ended."""
        return self._folder.short_list()

    def _update(self, student: str, submission: Submission | None) -> StudentUpdate:
        with ExitStack() as turn:
            return self._update_in(turn, student, submission)

    def _update_in(
        self, turn: ExitStack, student: str, submission: Submission | None
    ) -> StudentUpdate:
        earlier, before = self.store.record(student), self.store.result(student)
        decisions = self._decisions.get(student, Decisions())
        if submission:
            record, work, change = self._examine(turn, submission, earlier, decisions.file)
        else:
            record, work = self._keep(student, earlier), self.store.work(student)
            change = "" if earlier else "its stored result is lost"
        if self._files.worksheet:
            _bind_time(record, earlier)
        paper = Paper(self._terms, record)
        _bind_marks(paper, earlier)
        result = paper.plain if self._stopped else self._folder.save(paper, work)
        self._comparison.add(record, work, decisions)
        moved = before is not None and before.score != result.score
        is_retimed = earlier and _timing(earlier.receipt) != _timing(record.receipt)
        cause = "what the LMS says of it" if is_retimed else "the policy or an override"
        because = change or f"{cause} changed"
        return StudentUpdate(
            result.in_brief(),
            was_run=bool(change),
            is_present=submission is not None,
            moved_because=because if moved else "",
            earlier_score=before.score if before else None,
        )

    def _gather_receipts(
        self, worksheet: TextFile | None, with_worksheet: WorksheetReader
    ) -> dict[str, Receipt]:
        present = {each.student: each.receipt for each in self.roster.submissions}
        absent = {id: self._earlier_receipt(id) for id in self.students if id not in present}
        receipts = present | absent
        if worksheet and worksheet.content.strip():
            receipts = with_worksheet(receipts, worksheet)
        # An absent student keeps their stored time: a later one belongs to work that is not here.
        return receipts | {id: receipt for id, receipt in absent.items() if receipt.submitted_at}

    def _earlier_receipt(self, student: str) -> Receipt:
        if record := self.store.record(student):
            return record.receipt
        if result := self.store.result(student):
            return Receipt(name=result.name, other_ids=result.other_ids, origin=result.origin)
        return Receipt()

    def _keep(self, student: str, earlier: Record | None) -> Record:
        """The record of a student who is not in this download."""
        receipt = self._receipts[student]
        if earlier:
            return replace(earlier, receipt=receipt)
        found = without_grade(self._grader.plan, student, Hold.in_general("lost"))
        return Record(provenance=self._provenance, result=found, receipt=receipt)

    def _examine(
        self, turn: ExitStack, submission: Submission, earlier: Record | None, choice: str
    ) -> tuple[Record, Work, str]:
        """Return the student's record, their work, and why it was graded (empty if it was not)."""
        student, refusal = submission.student, None
        try:
            provenance, work = self._read(turn, submission, choice)
        except Refused as error:
            provenance, work, refusal = self._provenance.with_submission({}, choice), Work(), error
        if earlier is None or earlier.result.may_pass:
            change = "it had not been graded"
        else:
            change = (what := provenance.change_since(earlier.provenance)) and f"the {what} changed"
        if refusal:
            change, found = "it was refused", self._grader.refused(student, refusal)
        elif change or not earlier:
            with self._running:
                found = self._grader.grade_work(student, work, choice)
        else:
            found = earlier.result
        record = Record(provenance=provenance, result=found, receipt=self._receipts[student])
        return record, work, change

    def _read(
        self, turn: ExitStack, submission: Submission, choice: str
    ) -> tuple[Provenance, Work]:
        """Read a submission while holding the reading lock, since it may fill 100 MB.

        Small work releases the lock here. Large work keeps it until the caller closes `turn`.
        """
        turn.enter_context(self._reading)
        files = submission.read()
        provenance, work = self._provenance.with_submission(files, choice), self._grader.read(files)
        del files
        if sum(map(len, work.files.values())) <= _LARGE:
            turn.close()
        return provenance, work


def _everyone(roster: Roster, store: Store) -> list[str]:
    """The students in this download, and then those who are known only from earlier ones."""
    students: dict[str, str] = {}
    for student in (*(submission.student for submission in roster.submissions), *store.students()):
        # Ids that differ only in case would share files on some disks, and a gradebook row.
        if (other := students.setdefault(student.casefold(), student)) != student:
            raise GraderError(
                f"The ids {other!r} and {student!r} differ only in case. Rename one entry or, if "
                f"one is left from an earlier run, delete its file in {store.folder / 'results'}."
            )
    return list(students.values())


def _timing(receipt: Receipt) -> tuple[object, ...]:
    return receipt.submitted_at, receipt.extension, receipt.is_draft, receipt.marked_late


def _bind_time(record: Record, earlier: Record | None) -> None:
    """Record which submission the worksheet's time belongs to.

    If the time has changed and the work has not, the record is marked as superseded.
    """
    time, submission = record.receipt.submitted_at, record.provenance.submission
    record.timed, record.is_superseded = submission, False
    if not (earlier and time and earlier.receipt.submitted_at):
        return
    is_new = earlier.receipt.submitted_at != time
    if is_new or earlier.is_superseded:
        record.is_superseded = earlier.timed == submission
    else:
        record.timed = earlier.timed or submission


def _bind_marks(paper: Paper, earlier: Record | None) -> None:
    """Record which submission each override was made for, and what its score was then.

    A new row belongs to the submission of the last run, which is the one that the instructor saw.
    """
    record, rows = paper.record, paper.overrides
    last = earlier or record
    made = rows.about_an_attempt()
    record.marked = {key: last.marked.get(key, last.provenance.submission) for key in made}
    scored = {
        key: paper.basis(what if what in rows.marks else "")
        for key, what in made.items()
        if what not in ("file", "submitted")
    }
    record.marked_scores = {
        key: last.marked_scores.get(key, (now.points, now.score)) for key, now in scored.items()
    }
