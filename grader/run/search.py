"""Looking for a small change to a student's function with which it passes every given case."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from grader.model.acceptance import assess
from grader.model.observations import Outcome, Stopped, TaskRun
from grader.model.plans import PlannedCase, PlannedTask
from grader.model.protocol import MOST_OPTIONS, EditId, Raised, Returned, Trace, Trial
from grader.model.values import File, Items, size_of
from grader.run.calling import call_trials
from grader.run.session import Session

#: The most tries for one task. A try is one call, and a heavy call counts as several.
MOST_TRIES = 2_400
#: How many changes that make progress are each tried with a second.
MOST_LEADS = 3
#: The most processes that a search may lose, to changes that crash or that hang outside any step.
MOST_STOPS = 3
#: The step limit for the code as it was handed in. A change gets a few times what that took.
MOST_STEPS = 50_000
_LEAST_STEPS, _STEPS_PER_NUMBER, _TIMES_THE_ORIGINAL = 1_000, 40, 4
_STEPS_PER_TRY, _NUMBERS_PER_TRY, _TRIES_PER_FILE, _TRIES_PER_FIGURE = 300, 1_000, 6, 30
#: Edits are sent in batches. The first are small, as the likeliest edits come first.
_FIRST_BATCHES, _BATCH = (2, 4, 6), 12

Change = list[EditId]


class _Standing(NamedTuple):
    """How a change does on all the cases."""

    change: Change
    outcomes: list[Outcome]
    failing: list[int]

    @property
    def distance(self) -> tuple[int, int]:
        return len(self.failing), sum(not isinstance(each, Returned) for each in self.outcomes)


class _GiveUp(Exception):
    pass


def is_right(task: PlannedTask, case: PlannedCase, outcome: Outcome) -> bool:
    return isinstance(outcome, Returned) and assess(task, case, outcome.value).is_accepted


class Search:
    """Searches for one or two edits with which a task passes all its public cases.

    It is given no hidden case, so what it finds tells nothing of one.
    """

    def __init__(self, session: Session, task: PlannedTask, run: TaskRun, spared: list[str]):
        assert not any(case.hidden for case in task.cases)
        self._session, self._task, self._run, self._spared = session, task, run, spared
        self._tries, self._stops = 0, 0
        self._steps = [
            min(_LEAST_STEPS + _STEPS_PER_NUMBER * size_of(Items(case.args)), MOST_STEPS)
            for case in task.cases
        ]
        #: Where the unchanged code was when it had used up its steps.
        self.stuck_at: tuple[str, int] | None = None

    def find(self) -> tuple[Change, Trace] | None:
        try:
            if not (change := self._find()):
                return None
            [outcome] = self._call([(Trial(change, self._steps[0], describes=True), 0)])
            return change, _trace(outcome)
        except _GiveUp:
            return None

    def _find(self) -> Change:
        start = self._as_handed_in()
        if not start.failing:
            return []
        leads = []
        for standing in self._steps_from(start, until=MOST_TRIES * 0.6):
            if not standing.failing:
                return standing.change
            leads.append(standing)
        leads = _distinct(sorted(leads, key=lambda lead: lead.distance))[:MOST_LEADS]
        for number, lead in enumerate(leads):
            until = self._tries + (MOST_TRIES - self._tries) / min(2, len(leads) - number)
            for standing in self._steps_from(lead, until, must_finish=True):
                return standing.change
        return []

    def _as_handed_in(self) -> _Standing:
        """Run the unchanged code on every case, and set each step limit from what it took."""
        outcomes: list[Outcome] = []
        for at in range(len(self._task.cases)):
            most = self._steps[at] if self.stuck_at else MOST_STEPS
            outcomes += self._call([(Trial([], most), at)])
            if isinstance(outcomes[-1], Stopped):  # Most changes would be stopped as well.
                raise _GiveUp
            if (steps := _trace(outcomes[-1]).steps) <= most:
                self._steps[at] = max(self._steps[at], _TIMES_THE_ORIGINAL * steps)
            elif not self.stuck_at:
                self.stuck_at = self._survey([], at).stuck_at
        return _Standing([], outcomes, self._failing(outcomes))

    def _steps_from(
        self, start: _Standing, until: float, must_finish: bool = False
    ) -> Iterator[_Standing]:
        """Yield each further edit that makes progress, until the count of tries passes `until`.

        Each edit is first tried on one failing case, which rules most out. With `must_finish`, only
        an edit that passes every case is yielded.
        """
        at = start.failing[0]
        before = start.outcomes[at]
        options = self._survey(start.change, at).options[:MOST_OPTIONS]
        # Cases that have ruled out other edits are asked first.
        order = [*start.failing[1:3], *range(len(self._steps))]
        order = [each for each in dict.fromkeys(order) if each != at]
        gets_further = 0
        for batch in _batches(options):
            if self._tries > until:
                return
            changes = [[*start.change, option] for option in batch]
            tried = self._call([(Trial(change, self._steps[at]), at) for change in changes])
            for change, outcome in zip(changes, tried, strict=True):
                if self._tries > until:
                    return
                if not is_right(self._task, self._task.cases[at], outcome):
                    if must_finish or not _gets_further(before, outcome) or gets_further >= 2:
                        continue
                    gets_further += 1
                seen = self._on_the_rest(change, {at: outcome}, order, start, must_finish)
                if seen and not (must_finish and seen.failing):
                    yield seen

    def _on_the_rest(
        self,
        change: Change,
        seen: dict[int, Outcome],
        order: list[int],
        start: _Standing,
        must_finish: bool,
    ) -> _Standing | None:
        """Try a change on the other cases. Return None once it fails one that it must pass.

        That case moves to the front of `order`, so that the next change is tried on it first.
        """
        for cases in (order[:1], order[1:4], order[4:]):
            tried = self._call([(Trial(change, self._steps[at]), at) for at in cases])
            for at, outcome in zip(cases, tried, strict=True):
                seen[at] = outcome
                is_due = must_finish or at not in start.failing
                if is_due and not is_right(self._task, self._task.cases[at], outcome):
                    order.insert(0, order.pop(order.index(at)))
                    return None
        outcomes = [seen[at] for at in sorted(seen)]
        return _Standing(change, outcomes, self._failing(outcomes))

    def _failing(self, outcomes: list[Outcome]) -> list[int]:
        pairs = enumerate(zip(self._task.cases, outcomes, strict=True))
        return [at for at, pair in pairs if not is_right(self._task, *pair)]

    def _survey(self, change: Change, at: int) -> Trace:
        """Run one case with this change, to learn which further edits could alter the call."""
        trial = Trial(change, self._steps[at], surveys=True, spared=self._spared)
        return _trace(self._call([(trial, at)])[0])

    def _call(self, trials: list[tuple[Trial, int]]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        while waiting := trials[len(outcomes) :]:
            calls = [(trial, self._task.cases[at]) for trial, at in waiting]
            if not (answered := call_trials(self._session, self._task, self._run, calls)):
                raise _GiveUp
            outcomes += answered
            if isinstance(outcomes[-1], Stopped):
                self._stops += 1
                if self._stops > MOST_STOPS or outcomes[-1].doubt:
                    raise _GiveUp
        for (_, at), outcome in zip(trials, outcomes, strict=True):
            self._tries += self._weight(self._task.cases[at], _trace(outcome))
        return outcomes

    def _weight(self, case: PlannedCase, trace: Trace) -> int:
        """How many tries a call counts as, by the work that it takes."""
        return (
            (size_of(case.args[self._task.pointwise_at or 0]) if self._run.pointwise else 1)
            + max(trace.steps, 0) // _STEPS_PER_TRY
            + size_of(Items(case.args)) // _NUMBERS_PER_TRY
            + sum(isinstance(arg, File) for arg in case.args) * _TRIES_PER_FILE
            + self._task.draws * _TRIES_PER_FIGURE
        )


def _batches(options: list[EditId]) -> Iterator[list[EditId]]:
    sizes, waiting = itertools.chain(_FIRST_BATCHES, itertools.repeat(_BATCH)), iter(options)
    while batch := list(itertools.islice(waiting, next(sizes))):
        yield batch


def _trace(outcome: Outcome) -> Trace:
    return (None if isinstance(outcome, Stopped) else outcome.trace) or Trace()


def _gets_further(before: Outcome, after: Outcome) -> bool:
    """Whether code that raised before now returns something, or at least runs for longer."""
    if not isinstance(before, Raised) or isinstance(after, Stopped):
        return False
    return isinstance(after, Returned) or _trace(after).steps > _trace(before).steps


def _distinct(leads: list[_Standing]) -> list[_Standing]:
    """Move to the back each change that fails on the same cases as an earlier one.

    Such changes are most likely one change in several spellings.
    """
    first = {tuple(lead.failing): lead for lead in reversed(leads)}
    return sorted(leads, key=lambda lead: first[tuple(lead.failing)] is not lead)
