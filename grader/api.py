"""The Python API, which docs/api.md describes.

Most imports are made inside functions, so that the sandbox can warm up while they load.
"""

import os
import secrets
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.locations import find_lab
from grader.run.libraries import looks_lean

if TYPE_CHECKING:
    from datetime import datetime

    from grader.course.batch import Batch
    from grader.intake.submission import Roster
    from grader.lab.definition import Lab
    from grader.model.results import Result
    from grader.run.process import Launcher

StrPath = str | os.PathLike[str]
#: Gets a class from elsewhere than the disk, given the output folder and the lab's names.
Fetcher = Callable[[Path, Collection[str]], "Roster"]


def grade(
    lab: "Lab | StrPath",
    submission: StrPath,
    *,
    policy: StrPath | None = None,
    data: StrPath | None = None,
    submitted_at: "datetime | None" = None,
    seed: int | None = None,
    trust: bool = False,
) -> "Result":
    """Grade one file, folder or archive. Without a `seed`, the hidden cases are new each time."""
    path, folder = _existing(submission), _folder_of(lab)
    policy_file, data_file = (_existing(each) if each else None for each in (policy, data))
    with launcher_for(trust, folder, path, data_file, lean=looks_lean(path)) as launcher:
        from grader.course.assignment import Assignment
        from grader.intake.submission import submission_at

        work = submission_at(path)
        work.receipt.submitted_at = submitted_at
        assignment = Assignment.load(_loaded(lab), policy_file, data_file)
        return assignment.grade(work, launcher, secrets.randbits(128) if seed is None else seed)


def grade_class(
    lab: "Lab | StrPath",
    submissions: StrPath,
    out: StrPath,
    *,
    policy: StrPath | None = None,
    overrides: StrPath | None = None,
    worksheet: StrPath | None = None,
    data: StrPath | None = None,
    earlier: Sequence[StrPath] = (),
    jobs: int | None = None,
    trust: bool = False,
) -> list["Result"]:
    """Grade a download into an output folder, as `grader grade` does."""
    files = [_existing(each) if each else None for each in (data, policy, overrides, worksheet)]
    source, years = _existing(submissions), [_existing(folder) for folder in earlier]
    with open_batch(lab, source, Path(out), *files, earlier=years, trust=trust) as batch:
        for _ in batch.run(jobs or cores()):
            pass
    return read_results(out)


def read_results(out: StrPath) -> list["Result"]:
    """Read every student's result from an output folder. Raise if some could be out of date."""
    from grader.course.marked_folder import final_results

    return final_results(_existing(out))


@contextmanager
def open_batch(
    lab: "Lab | StrPath",
    source: Path | Fetcher,
    out: Path,
    *files: Path | None,
    earlier: Sequence[Path] = (),
    trust: bool,
) -> Iterator["Batch"]:
    """Start a launcher, lock the output folder, and yield a batch that is ready to run.

    `files` are the data, the policy, the overrides and the worksheet, in that order.
    """
    download = source if isinstance(source, Path) else None
    lean = bool(download and looks_lean(download))
    private = _folder_of(lab), download, out, files[0], *earlier
    with launcher_for(trust, *private, lean=lean) as launcher:
        from grader.course.batch import Batch
        from grader.course.store import CourseFiles, Store
        from grader.lms.downloads.roster import read_class
        from grader.lms.moodle.receipts import with_worksheet

        loaded = _loaded(lab)
        names = [loaded.name, *(name for task in loaded.tasks for name in task.names)]
        # A download that cannot be read leaves no output folder behind.
        roster = read_class(source, names, ignoring=out) if isinstance(source, Path) else source
        with closing(Store(out, loaded.name)) as store:
            roster = roster(out, names) if callable(roster) else roster
            given = CourseFiles(*files)
            yield Batch(
                loaded,
                roster,
                store,
                given,
                launcher,
                with_worksheet,
                confined=not trust,
                earlier=earlier,
            )


@contextmanager
def launcher_for(trust: bool, *private: Path | None, lean: bool = False) -> Iterator["Launcher"]:
    """Yield a sandbox that hides `private`, or an unconfined launcher if the code is trusted.

    `lean` is a guess that the submissions need no library but NumPy.
    """
    if trust:
        from grader.run.unconfined import UnconfinedLauncher

        with closing(UnconfinedLauncher()) as unconfined:
            yield unconfined
    else:
        from grader.run.sandbox import Sandbox

        with closing(Sandbox(filter(None, private), lean=lean)) as sandbox:
            yield sandbox


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _existing(path: StrPath) -> Path:
    if not os.path.exists(path):
        raise GraderError(f"{path} does not exist.")
    return Path(path)


def _folder_of(lab: "Lab | StrPath") -> Path:
    return find_lab(os.fspath(lab)) if isinstance(lab, str | os.PathLike) else lab.folder


def _loaded(lab: "Lab | StrPath") -> "Lab":
    from grader.lab.loading import load_lab

    return load_lab(os.fspath(lab)) if isinstance(lab, str | os.PathLike) else lab
