"""What `grader grade` shows while it works, and at the end."""

import shlex
import statistics
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from grader.reports.terminal import visible
from grader.reports.wording import Score, count, so_far, who

if TYPE_CHECKING:
    from grader.course.batch import Batch, StudentUpdate
    from grader.intake.submission import Roster
    from grader.lms.canvas.api import Canvas

_T = TypeVar("_T")


def with_bar(items: Iterable[_T], total: int, label: str) -> Iterator[_T]:
    if not sys.stdout.isatty():
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns()[:2], MofNCompleteColumn(), transient=True) as bar:
        yield from bar.track(items, total=total, description=label)


def print_lists(lists: Mapping[str, list[str]]) -> None:
    """Each that is not empty, under its heading."""
    for heading, lines in lists.items():
        if lines:
            print(f"\n{heading} ({len(lines)}):")
            for line in lines:
                print(f"  {visible(' '.join(line.split()))}")


def fetched(canvas: "Canvas", out: Path, names: Collection[str]) -> "Roster":
    from grader.lms.canvas.fetching import Fetch

    print(f"Reading {visible(canvas.assignment.name or 'the assignment')} from Canvas.", flush=True)
    fetch = Fetch(canvas, out)
    print(
        f"Students with work to grade: {len(fetch.hand_ins)} of {len(fetch.rows)}. "
        f"New files to fetch: {len(fetch.new)} of {len(fetch.files)}.",
        flush=True,
    )
    for _ in with_bar(fetch.download(), len(fetch.new), "Fetching"):
        pass
    return fetch.roster(names)


def follow(batch: "Batch", jobs: int) -> list["StudentUpdate"]:
    started, total, out = time.monotonic(), len(batch.students), batch.store.folder
    updates: list[StudentUpdate] = []
    try:
        with closing(batch.run(jobs)) as running:
            updates += with_bar(running, total, "Grading")
    except KeyboardInterrupt:
        print(f"Stopped. {len(updates)} of {total} results are saved in {out}. Run again to go on.")
        raise
    updates.sort(key=lambda update: update.result.student)
    graded = sum(update.result.score is not None for update in updates)
    seconds = time.monotonic() - started
    print(f"Graded {graded} of {total} from the {batch.roster.source} in {seconds:.1f} s.")
    for line in _summary(updates, batch):
        print(visible(line))
    print(f"Class report: {out / 'index.html'}\nGrades:       {out / 'grades.csv'}")
    print(f"To mark:      grader mark {shlex.quote(str(out))}")
    return updates


def _summary(updates: list["StudentUpdate"], batch: "Batch") -> Iterator[str]:
    results = [update.result for update in updates]
    if unchanged := sum(update.is_present and not update.was_run for update in updates):
        yield f"Unchanged, and so not run again: {unchanged}."
    if absent := sum(not update.is_present for update in updates):
        yield f"Kept from earlier runs, though not handed in here: {absent}."
    if scores := [result.score for result in results if result.score is not None]:
        totals = min(scores), statistics.median(scores), max(scores)
        shown = (Score.of(total, results[0].max_score) for total in totals)
        yield "Scores: lowest {}, median {}, highest {}.".format(*shown)
    for result, _, _, because, earlier in updates:
        if because:
            before, after = ("no grade" if s is None else f"{s:g}" for s in (earlier, result.score))
            yield f"Moved: {who(result)} from {before} to {after}: {because}."
    for result in results:
        if any(hold.cause != "question" for hold in result.holds):
            yield f"NOT GRADED: {who(result)}. {result.reason} {so_far(result)}".strip()
    if unmarked := sum(any(h.cause == "question" for h in result.holds) for result in results):
        yield f"Waiting for a question to be marked: {count(unmarked, 'submission')}."
    if held := sum(result.score is None for result in results):
        yield (
            f"Held for you, and not exported until you settle it: {count(held, 'submission')}. "
            "The class report says how."
        )
    if batch.roster.excused:
        yield f"Excused, and so not graded: {'; '.join(batch.roster.excused)}."
    if batch.awaited:
        yield f"Extensions kept for ids that have no submission yet: {', '.join(batch.awaited)}."
    yield from (f"Belongs to nobody: {stray}" for stray in batch.roster.strays)
    if to_review := sum(any(note.needs_review for note in result.notes) for result in results):
        yield f"{count(to_review, 'submission')} to look at: see the class report."
    if (alike := batch.alike()) and alike.groups:
        groups = count(len(alike.groups), "group")
        yield f"Unusually alike: {groups} of submissions. The class report shows them."
    untimed = sum(not result.submitted_at and result.score is not None for result in results)
    if batch.policy.late_percent_per_day and untimed:
        is_moodle = any(result.origin == "Moodle" for result in results)
        yield (
            f"No late penalty for {count(untimed, 'student')} whose time of handing in is not "
            f"known. Give it {'with --worksheet, or ' * is_moodle}in the overrides, as `submitted`."
        )
