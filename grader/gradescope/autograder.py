"""What runs in Gradescope's container.

If it raises, Gradescope gets the fallback result that the script `run_autograder` has written.
"""

import os
import stat
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from grader import Assignment
from grader.course.store import write_whole
from grader.errors import GraderError
from grader.gradescope.report import results_json
from grader.intake.files import Files, Refused, read_submission
from grader.intake.submission import Submission
from grader.model.results import Receipt
from grader.run.sandbox.limits import MB, Limits
from grader.run.sandbox.unprivileged import USER, UnprivilegedSandbox

SETTINGS = "autograder.json"
#: Gradescope gives 768 MB. This is what is left for student code beside the grader's processes.
LIMITS = Limits(memory=320 * MB, resident=420 * MB)
LARGEST_SUBMISSION = 32 * MB
#: The one entry of the root folder that student code needs. setup.sh makes it.
_ENVIRONMENT = "environment"
_METADATA = "submission_metadata.json"
_SHARED_FOLDERS = ("tmp", "var/tmp", "var/crash", "run/lock", "dev/shm", "dev/mqueue")


class Settings(msgspec.Struct, kw_only=True):
    """What the zip tells the autograder. Paths are relative to the zip's root."""

    format: Literal[1] = 1
    lab: str
    data: str | None
    policy: str | None
    #: The secret from which hidden cases are drawn, in hexadecimal.
    seed: str


class _Metadata(msgspec.Struct):
    created_at: Annotated[datetime, msgspec.Meta(tz=True)]


class _Earlier(msgspec.Struct):
    score: float | None = None


class _History(msgspec.Struct):
    previous_submissions: list[_Earlier] = []


class Autograder:
    def __init__(self, root: Path) -> None:
        self._root, source = root, root / "source"
        settings = msgspec.json.decode((source / SETTINGS).read_bytes(), type=Settings)
        self._seed = int(settings.seed, 16)
        policy, data = (
            source / name if name else None for name in (settings.policy, settings.data)
        )
        self._assignment = Assignment.load(source / settings.lab, policy, data)
        # People mark questions with Gradescope's own rubric, which adds to this score.
        self._assignment.policy.questions = {}

    def rehearse(self) -> None:
        """Start the grader once while the image is built.

        That shows faults early, and leaves bytecode and fonts cached for the real runs.
        """
        with closing(self._sandbox()) as sandbox:
            self._assignment.grader(sandbox, self._seed)

    def grade(self) -> None:
        submission = Submission("submission", self._files, Receipt(submitted_at=self._handed_in()))
        with closing(self._sandbox()) as sandbox:
            result = self._assignment.grade(submission, sandbox, self._seed)
        report = results_json(result, self._best_earlier() if result.holds else 0)
        write_whole(self._root / "results/results.json", report.encode())

    def _sandbox(self) -> UnprivilegedSandbox:
        _close_shared_folders(self._root.parent, USER)
        secrets = (path for path in self._root.iterdir() if path.name != _ENVIRONMENT)
        return UnprivilegedSandbox(secrets, LIMITS)

    def _files(self) -> Files:
        files = read_submission(self._root / "submission")
        if sum(map(len, files.values())) > LARGEST_SUBMISSION:
            raise Refused(f"It is larger than {LARGEST_SUBMISSION // MB} MB when unpacked.")
        return files

    def _best_earlier(self) -> float:
        """The highest score of the student's earlier submissions, or 0 if that is not known."""
        try:
            metadata = (self._root / _METADATA).read_bytes()
            history = msgspec.json.decode(metadata, type=_History, strict=False)
        except (OSError, msgspec.DecodeError):
            return 0
        return max((each.score or 0 for each in history.previous_submissions), default=0)

    def _handed_in(self) -> datetime | None:
        """When Gradescope received the work, if the policy has a late penalty.

        The clock cannot tell that, because a regrade runs later.
        """
        if not self._assignment.policy.late_percent_per_day:
            return None
        path = self._root / _METADATA
        try:
            return msgspec.json.decode(path.read_bytes(), type=_Metadata).created_at
        except (OSError, msgspec.DecodeError) as error:
            raise GraderError(f"The late penalty needs `created_at` in {path}: {error}.") from error


def _close_shared_folders(system: Path, group: int) -> None:
    """Stop `group` from writing in folders such as /tmp, where any user may.

    Without Landlock, a runner could leave hidden inputs there for a later runner, whose output is
    shown. A group's rights overrule everyone's, so all other users keep theirs.
    """
    for folder in (system / name for name in _SHARED_FOLDERS if (system / name).is_dir()):
        for path in (folder.resolve(), *folder.rglob("*")):
            try:
                mode = path.lstat().st_mode
                if mode & stat.S_IWOTH and not stat.S_ISLNK(mode):
                    os.chown(path, -1, group)
                    path.chmod(mode & ~(stat.S_IWGRP | stat.S_ISGID))
            except OSError as error:  # No expected value is at stake, so grading goes on.
                print(f"{path} stays open to student code: {error.strerror}.", file=sys.stderr)
