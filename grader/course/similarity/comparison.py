"""A class, compared: the pairs that stand out, and the code behind each."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.course.papers import short_name
from grader.course.similarity.profile import Profile, Starter, wrong_answers_in
from grader.course.similarity.program import Source, Syntax, children
from grader.course.similarity.reading import Reading, Traced
from grader.course.similarity.scoring import Scored, Scores
from grader.intake.work import Work
from grader.model.results import Result
from grader.model.similarity import (
    Author,
    Excerpt,
    Findings,
    Line,
    Match,
    Pair,
    PassedOver,
    SideBySide,
)

#: A task that adds less than this to a pair's score is not shown: any two students share as much.
_LEAST_SHOWN = 0.25
_MOST_LINES, _LONGEST_LINE, _MOST_COMMENTS = 200, 300, 20


class Entry(NamedTuple):
    author: Author
    #: Submissions of one team may be alike. A student without a team has their own id here.
    team: str
    profile: Profile
    #: Gives what the grader found, and the work. Only the pairs that stand out need them.
    load: Callable[[], tuple[Result, Work]]


class Comparison:
    def __init__(self, entries: Sequence[Entry], starter: Starter) -> None:
        """Score the entries. Those of this year's class must come before those of earlier years."""
        self._entries, self._starter = [each for each in entries if each.profile.parts], starter
        self._read = lru_cache(32)(self._reading_of)
        compared = Counter(each.author.year for each in self._entries)
        self.findings = Findings(compared=dict(compared), passed_over=list(_passed_over(entries)))
        self._scored: dict[str, Scored] = {}
        if len(self._entries) < 2:
            return
        self._scores = Scores(*zip(*((e.profile, e.team) for e in self._entries), strict=True))
        for scored in self._scores.standing_out(compared[""]):
            authors = self._entries[scored.first].author, self._entries[scored.second].author
            key = short_name("\n".join(sorted(author.id for author in authors)))
            tasks = [task for task, added in scored.by_task.items() if added >= _LEAST_SHOWN]
            tasks.sort(key=scored.by_task.__getitem__, reverse=True)
            self._scored[key] = scored
            self.findings.pairs.append(Pair(key, authors, round(scored.score, 1), tasks))

    def side_by_side(self, pair: Pair) -> SideBySide:
        rows = self._scored[pair.key][:2]
        (ours, our_answers), (theirs, their_answers) = map(self._read, rows)
        matches = []
        for task in (task for task in pair.tasks if task in ours.tasks and task in theirs.tasks):
            left, right = ours.tasks[task], theirs.tasks[task]
            others = self._scores.others_with_parts(rows[0], task, left.parts.keys() & right.parts)
            matches.append(Match(task, (_excerpts(left, others), _excerpts(right, others))))

        def shared(our: Mapping[int, str], their: Mapping[int, str]) -> dict[str, int]:
            others = self._scores.others_with_oddities(our.keys() & their)
            rarest = sorted((n for n in our if n in others), key=others.__getitem__)
            return {our[number]: others[number] for number in rarest[:_MOST_COMMENTS]}

        comments = shared(self._starter.own_comments(ours), self._starter.own_comments(theirs))
        return SideBySide(ours.language, matches, comments, shared(our_answers, their_answers))

    def _reading_of(self, row: int) -> tuple[Reading, dict[int, str]]:
        result, work = self._entries[row].load()
        return self._starter.read(result, work), wrong_answers_in(result)


def _passed_over(entries: Sequence[Entry]) -> Iterator[PassedOver]:
    for entry in entries:
        by_reason = defaultdict(list)
        for task, reason in entry.profile.passed_over.items():
            by_reason[reason].append(task)
        yield from (PassedOver(entry.author, tasks, reason) for reason, tasks in by_reason.items())


def _excerpts(task: Traced, others: Mapping[int, int]) -> list[Excerpt]:
    """The task's source, in which each line that computes a shared part is marked.

    The mark is the number of other students who have the rarest such part.
    """
    marks: dict[tuple[Source, int], int] = {}
    for statement, count in {(task.parts[part], count) for part, count in others.items()}:
        for number in statement.line_numbers[:_MOST_LINES]:
            place = statement.source, number
            marks[place] = min(count, marks.get(place, count))
    excerpts: list[Excerpt] = []
    shown: set[tuple[Source, int]] = set()
    for function in task.functions:
        source, docstring = function.source, _docstring_lines(function)
        # A nested function has been shown with the one around it.
        new = (n for n in function.line_numbers if n not in docstring and (source, n) not in shown)
        numbers = list(itertools.islice(new, _MOST_LINES - len(shown)))
        shown.update((source, n) for n in numbers)
        lines = [
            Line(n, source.lines[n - 1][:_LONGEST_LINE], marks.get((source, n))) for n in numbers
        ]
        if lines:
            excerpts.append(Excerpt(source.origin, lines))
    return excerpts


def _docstring_lines(function: Syntax) -> range:
    """The lines of a docstring. It is left out, as it is the starter's and is often long."""
    first = children(function.node.child_by_field_name("body"))[:1]
    if first and first[0].type == "expression_statement":
        first = children(first[0])[:1]
    is_text = first and first[0].type == "string"
    return Syntax(first[0], function.source).line_numbers if is_text else range(0)
