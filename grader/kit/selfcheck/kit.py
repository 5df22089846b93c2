"""An unpacked kit: its public plan, the student's work beside it, and the verdicts on that."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.entries import ARCHIVE_ENDING, CODE, Entry, entries_at
from grader.intake.files import Files, read_entries
from grader.intake.work import read_work
from grader.judge.hints import add_hints, passed_tasks, show_code, wanted_leads
from grader.judge.holding import hold_for_unread
from grader.judge.source_text import Sources
from grader.judge.submission import judge
from grader.model.observations import Retry
from grader.model.plans import Plan
from grader.model.results import Result
from grader.reports import wording
from grader.reports.terminal import task_report
from grader.run.budget import Budget
from grader.run.languages import observe_submission
from grader.run.leads import follow_leads
from grader.run.spawn import Spawned
from grader.run.unconfined import UnconfinedLauncher

MANIFEST = "selfcheck/kit.json"
#: Larger files, unless they hold code, are taken for data or output and are not handed in.
LARGEST_EXTRA = 2**20


class KitContents(msgspec.Struct):
    """What a kit's manifest holds."""

    plan: Plan
    #: The SHA-256 of every other file in the kit, as released.
    digests: dict[str, str]
    #: The files that students fill in.
    starters: list[str]


class Kit:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=KitContents)
        self.plan = manifest.plan
        self._digests = manifest.digests
        self._supplied = manifest.digests.keys() - manifest.starters
        self.zip_name = f"{self.plan.lab}-submission.zip"

    def work(self) -> Files:
        """The files to hand in.

        The check runs on exactly these, so it cannot disagree with the zip.
        """
        files = read_entries(entry for entry in self._own_entries() if _is_work(entry))
        return {
            name: content
            for name, content in files.items()
            if not (name.endswith(".m") and digest(content) == self._digests.get(name))
        }

    def left_out(self) -> list[str]:
        """The student's files that are not handed in: archives, links and large data."""
        return [entry.name for entry in self._own_entries() if not _is_work(entry)]

    def check(
        self, files: Files, only: Sequence[str] = (), spare: Spawned | None = None, first: str = ""
    ) -> Result:
        """Judge the files on the public cases.

        `only` names the tasks to report, and their helpers run too, to tell whose fault a failure
        is. `spare` is a runner that was started early, and `first` a file that outranks all others.
        """
        tasks = {name: task for task in self.plan.tasks for name in task.all_names}
        if unknown := [name for name in only if name not in tasks]:
            known = ", ".join(task.id for task in self.plan.tasks)
            raise GraderError(f"There is no task {unknown[0]}. The tasks are: {known}.")
        asked = {tasks[name].id for name in only or tasks}
        needed = asked.union(*(tasks[name].builds_on for name in asked))
        work, budget = read_work(files, tasks), Budget(self.plan.budget_seconds)
        launcher, sources = UnconfinedLauncher(spare), Sources(work.files)
        program, seen = observe_submission(self.plan, work.files, launcher, budget, first, needed)
        result = judge(program.plan, "self-check", seen, sources)
        hold_for_unread(self.plan, result, work.unread)
        show_code(result, sources)
        wanted = [w for w in wanted_leads(program.plan, result, seen.runs) if w.task.id in asked]
        leads = follow_leads(program, launcher, Retry({}, None, seen), wanted, passed_tasks(result))
        add_hints(result, wanted, leads, sources)
        # Only hidden cases can tell whether a wrong answer is partly right.
        result.tasks = [replace(t, score=0, for_staff=None) for t in result.tasks if t.id in asked]
        result.public_only = True
        result.conclude(0, holds=())
        return result

    @staticmethod
    def outcome(result: Result, task_id: str) -> tuple[str, str]:
        """The kind of one task's outcome, such as "passed", and the text that reports it."""
        [task] = (task for task in result.tasks if task.id == task_id)
        return wording.outcome(task).kind, task_report(task)

    def _own_entries(self) -> list[Entry]:
        """The files in the kit's folder that are starters or the student's own."""
        return [
            entry
            for entry in entries_at(self.folder)
            if entry.name not in self._supplied
            and entry.name != self.zip_name
            and not entry.name.endswith(".html")
        ]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_work(entry: Entry) -> bool:
    if entry.flaw or ARCHIVE_ENDING.search(entry.name):
        return False
    return entry.name.endswith(CODE) or entry.size <= LARGEST_EXTRA
