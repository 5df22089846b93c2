"""How much each pair of submissions has in common that the rest of the class has not.

docs/similarity.md explains the score, and gives the measurements behind these constants.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from grader.course.similarity.profile import Profile

#: A part that more students than this share is common knowledge, however large the class is.
MOST_SHARING = 30
#: A part that a third student has too counts 2 ** -0.75 of one that only two have, and so on.
_FALL = 0.75
#: In a class smaller than this, a part may look rare by chance, so it counts for less.
_TELLING_CLASS = 20
#: Honest students converge on a task with fewer parts than this, so it counts for less.
_TELLING_PARTS = 60
#: A part that nobody else has may be a disguise, so it counts only this much against a match.
_UNMATCHED = 0.3
#: What a comment or a wrong answer adds to the score if only two students have it.
_ODDITY = 1
#: A pair is listed from this score on, and only if it is well above what chance gives in the
#: class. That is measured as the median score of a student with their fourth nearest classmate.
LEAST_SCORE = 7
_CHANCE_RANK, _TIMES_CHANCE = 4, 4
#: A listed pair needs the first amount from its best task, or the second from its other tasks.
_ENOUGH_ALONE, _FROM_OTHER_TASKS = 12, 2
_ROWS_AT_ONCE = 256

Rows = NDArray[np.intp]
Numbers = NDArray[np.int64]
Amounts = NDArray[np.float32]


class Scored(NamedTuple):
    """The score of two submissions, which are given by their rows."""

    first: int
    second: int
    score: float
    #: What each task adds to the score.
    by_task: dict[str, float]


class _Sharing:
    """Who has which numbers. Each number has a weight, which falls as more students have it."""

    def __init__(self, held: dict[int, tuple[Numbers, Amounts]], voices: Amounts) -> None:
        """Weigh the numbers. `held` gives each row's numbers, and how much each counts for it.

        `voices` says how much of a student each row counts as. The members of a team add up to 1.
        """
        sizes = np.zeros(len(voices), np.intp)
        sizes[list(held)] = [len(numbers) for numbers, _ in held.values()]
        rows = np.repeat(np.arange(len(voices), dtype=np.int32), sizes)
        numbers, shares = map(np.concatenate, zip(*held.values(), strict=True))
        distinct, columns, counts = np.unique(numbers, return_inverse=True, return_counts=True)
        having, students = np.bincount(columns, voices[rows]), voices[list(held)].sum()
        weights, is_shared = shares * _rarity(having, students)[columns], counts[columns] > 1
        self.sizes = sizes
        self.totals = np.bincount(rows, weights * np.where(is_shared, 1, _UNMATCHED), len(voices))
        kept = is_shared & (weights > 0)
        entries = np.sqrt(weights[kept]), (rows[kept], columns[kept].astype(np.int32))
        self.matrix = csr_array(entries, shape=(len(voices), len(distinct)))
        self._transposed = self.matrix.T.tocsr()
        is_rare = np.bincount(columns[kept], minlength=len(distinct)) > 0
        self._rare, self._counts = distinct[is_rare], counts[is_rare]

    def with_everyone(self, rows: Rows) -> tuple[Rows, Rows, Amounts]:
        """Find the pairs of one of `rows` and any submission that share a number.

        The three arrays give the index into `rows`, the other's row, and the weight that they
        share.
        """
        shared = (self.matrix[rows] @ self._transposed).tocoo()
        return shared.row, shared.col, shared.data

    def between(self, firsts: Rows, seconds: Rows) -> Amounts:
        return np.asarray((self.matrix[firsts] * self.matrix[seconds]).sum(axis=1))

    def evidence(self, firsts: Rows, seconds: Rows, shared: Amounts) -> Amounts:
        """What a task adds to these pairs' scores."""
        match = shared / np.sqrt(self.totals[firsts] * self.totals[seconds] + 1e-12)
        closeness = 0.4 * match + 0.6 * match**10  # A nearly complete match counts far more.
        length = np.minimum(self.sizes[firsts], self.sizes[seconds]) / _TELLING_PARTS
        # The square root makes matches in several tasks count more than as much in one task.
        return np.asarray(np.sqrt(shared) * closeness * np.minimum(length, 1), np.float32)

    def others_with(self, numbers: set[int]) -> dict[int, int]:
        """For those of a pair's shared numbers that are rare, how many others have them too."""
        found = np.isin(self._rare, list(numbers))
        return dict(
            zip(self._rare[found].tolist(), (self._counts[found] - 2).tolist(), strict=True)
        )


class Scores:
    """A submission is known by its row, which is its place among the profiles."""

    def __init__(self, profiles: Sequence[Profile], teams: Sequence[str]) -> None:
        """Submissions of the same team count as one, and are never a pair."""
        self._profiles, sizes = profiles, Counter(teams)
        self._teams = np.unique(teams, return_inverse=True)[1]
        voices = np.array([1 / sizes[team] for team in teams], np.float32)
        by_task: dict[tuple[str, str], dict[int, tuple[Numbers, Amounts]]] = defaultdict(dict)
        oddities = {}
        for row, profile in enumerate(profiles):
            for task, numbers, shares in _parts_in(profile):
                by_task[profile.language, task][row] = numbers, shares
            numbers = np.unique(np.array(profile.oddities, np.int64))
            oddities[row] = numbers, np.full(len(numbers), _ODDITY, np.float32)
        self._tasks = {key: _Sharing(held, voices) for key, held in by_task.items()}
        self._oddities = _Sharing(oddities, voices)

    def with_everyone(self, rows: Rows) -> Amounts:
        """Score these rows against all rows. Oddities can at most double what the code gives."""
        code, oddities = np.zeros((2, len(rows), len(self._profiles)), np.float32)
        for task in self._tasks.values():
            at, others, shared = task.with_everyone(rows)
            code[at, others] += task.evidence(rows[at], others, shared)
        at, others, shared = self._oddities.with_everyone(rows)
        oddities[at, others] = shared
        code[self._teams[rows, None] == self._teams] = 0
        return np.asarray(code + np.minimum(code, oddities))

    def standing_out(self, present: int) -> list[Scored]:
        """The pairs to list, with the most alike first.

        The rows from `present` on are from earlier years, and are not compared with each other.
        """
        found, by_chance = [], []
        for start in range(0, present, _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, present))
            scores = self.with_everyone(rows)
            by_chance += np.sort(scores)[:, -_CHANCE_RANK:][:, 0].tolist()
            at, others = np.nonzero(np.triu(scores, start + 1) >= LEAST_SCORE)
            found.append((rows[at], others, scores[at, others]))
        if not by_chance:
            return []
        least = max(LEAST_SCORE, _TIMES_CHANCE * np.median(by_chance))
        firsts, seconds, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= least)]
        return list(filter(_is_broad, self._itemised(firsts[order], seconds[order], scores[order])))

    def others_with_parts(self, row: int, task: str, parts: set[int]) -> dict[int, int]:
        return self._tasks[self._profiles[row].language, task].others_with(parts)

    def others_with_oddities(self, numbers: set[int]) -> dict[int, int]:
        return self._oddities.others_with(numbers)

    def _itemised(self, firsts: Rows, seconds: Rows, scores: Amounts) -> list[Scored]:
        listed = zip(firsts.tolist(), seconds.tolist(), scores.tolist(), strict=True)
        pairs = [Scored(first, second, score, {}) for first, second, score in listed]
        for (_, id), task in self._tasks.items():
            added = task.evidence(firsts, seconds, task.between(firsts, seconds))
            for at in np.flatnonzero(added):
                pairs[at].by_task[id] = float(added[at])
        return pairs


def _rarity(having: NDArray[Any], students: float) -> Amounts:
    """Weigh each part by how few students have it.

    The weight is 1 for a part that only two have, in a class that is large enough to tell.
    """
    others = np.maximum(having - 2, 0)
    lacking = 1 - others / (students + 2)
    weights = lacking**2 / (others + 1) ** _FALL * min(students / _TELLING_CLASS, 1)
    return np.asarray(weights * (having <= MOST_SHARING), np.float32)


def _parts_in(profile: Profile) -> Iterator[tuple[str, Numbers, Amounts]]:
    """Yield each task with its parts and their shares.

    A part that is in several tasks, as a habit or a helper is, is split so that it counts once.
    """
    tasks = {task: np.frombuffer(parts, np.int64) for task, parts in profile.parts.items()}
    everything = np.sort(np.concatenate([np.empty(0, np.int64), *tasks.values()]))
    for task, numbers in tasks.items():
        repeats = everything.searchsorted(numbers, "right") - everything.searchsorted(numbers)
        yield task, numbers, np.divide(1, repeats, dtype=np.float32)


def _is_broad(pair: Scored) -> bool:
    """Whether a pair matches in several tasks, or very strongly in one.

    A single match is not enough, since honest students now and then write one function alike.
    """
    *others, best = sorted(pair.by_task.values())
    return best >= _ENOUGH_ALONE or sum(others) >= _FROM_OTHER_TASKS
