"""Matching submissions to the rows of a Moodle worksheet.

A team is matched by its name, because its number may also be that of an unrelated participant.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from grader.lms.gradebooks.layout import Layout, Student, cell, positions_of
from grader.lms.gradebooks.matching import IdMap, Matches, Named, is_mapped, match
from grader.lms.moodle.worksheet import RowStatus, status_column, statuses
from grader.tables import Table

#: What Moodle leaves out of a file's name.
_DROPPED = re.compile(r"""[\x00-\x1f&<>"`|':\\/?*]""")
#: A byte that was not UTF-8, from a file that Excel saved in a Windows code page.
_UNDECODED = re.compile("[\udc80-\udcff]")


class WorksheetRows:
    def __init__(
        self, table: Table, layout: Layout, submissions: Mapping[str, Named], ids: IdMap
    ) -> None:
        self._layout, self._submissions = layout, submissions
        self._team = _team_column(table, layout, submissions)
        self.statuses = statuses(table, layout, status_column(table, layout, self._team))
        self._members: dict[str, list[Student]] = defaultdict(list)
        for student in layout.students if self._team is not None else ():
            self._members[self._team_of(student)].append(student)
        # In a team assignment, a number from Moodle's download means nothing in the worksheet.
        by_team = {
            id: each
            for id, each in submissions.items()
            if self._members
            and each.name
            and each.origin in ("Moodle", "")
            and not is_mapped(id, ids)
        }
        by_id = {id: each for id, each in submissions.items() if id not in by_team}
        self.matches: Matches = match(layout, by_id, ids)
        for id in by_team:
            self._place(id)

    def statuses_by_submission(self) -> dict[str, list[RowStatus]]:
        """For each submission, the statuses of the rows that no other submission claims."""
        own = defaultdict(list)
        for line, claim in self.matches.claims.items():
            if len(claim) == 1:
                own[claim[0]].append(self.statuses[line])
        return own

    def teams_by_submission(self) -> dict[str, str]:
        """The name of each submission's team, if the assignment has teams."""
        teams = {student.row.line: self._team_of(student) for student in self._layout.students}
        return {id: teams[line] for line, claim in self.matches.claims.items() for id in claim}

    def feedback_name(self, id: str, student: Student) -> tuple[str, str] | None:
        """The name and number that send a feedback file to this student, or None if not known."""
        name = self._submissions[id].name
        if self._team is None or self._is_members_copy(id, student):
            return student.name, student.ids[0]
        # Only the download knows a team's number, and the default team has none.
        return (name, id) if id.isdecimal() and _is_spelling(name, self._team_of(student)) else None

    def _place(self, id: str) -> None:
        """Claim the rows of the team that the submission is named after, or note why that fails."""
        name, unclear = self._submissions[id].name, self.matches.unclear
        teams = [team for team in self._members if _is_spelling(name, team)]
        students = [student for team in teams for student in self._members[team]]
        if len(teams) > 1:
            unclear[id] = f"its name fits the teams {' and '.join(map(repr, teams))}"
        elif len({self.statuses[student.row.line].written for student in students}) > 1:
            unclear[id] = "the rows of that name differ in their time, so two teams may share it"
        else:
            students = students or [
                s for s in self._layout.students if self._is_members_copy(id, s)
            ]
            for student in students:
                self.matches.claims.setdefault(student.row.line, []).append(id)
            if not students:
                unclear[id] = "the worksheet has no team of that name"

    def _is_members_copy(self, id: str, student: Student) -> bool:
        """Whether the submission is this member's copy of the team's work.

        Older releases of Moodle name it `<team>-<member>`, with the member's own number.
        """
        name, team = self._submissions[id].name, self._team_of(student)
        spellings = (student.name, student.alias.rstrip("0123456789"))
        return id == student.ids[0] and any(_is_spelling(name, f"{team}-{s}") for s in spellings)

    def _team_of(self, student: Student) -> str:
        return "" if self._team is None else cell(student.row, self._team)


def _team_column(table: Table, layout: Layout, submissions: Mapping[str, Named]) -> int | None:
    """The position of the column of teams, if there is one.

    Where its label is translated, it is the column that holds at least half of the download's
    names.
    """
    if labelled := positions_of(table.header.cells, "Group"):
        return labelled[0]
    names = {each.name for each in submissions.values() if each.name}
    for at in range(2, layout.columns[0].position):
        teams = {
            _as_file_name(cell(s.row, at)) for s in layout.students if cell(s.row, at) != s.name
        }
        undecoded = list(filter(_UNDECODED.search, teams))
        found = sum(
            _as_file_name(name) in teams or any(_is_spelling(name, team) for team in undecoded)
            for name in names
        )
        if 2 * found >= len(names) > 0:
            return at
    return None


def _is_spelling(name: str, team: str) -> bool:
    """Whether a download would call that team by this name."""
    name, team = _as_file_name(name), _as_file_name(team)
    return len(name) == len(team) > 0 and all(
        ours == theirs or (not ours.isascii() and _UNDECODED.match(theirs))
        for ours, theirs in zip(name, team, strict=True)
    )


@cache
def _as_file_name(name: str) -> str:
    """A name as Moodle would put it into a download's file name."""
    name = unicodedata.normalize("NFC", html.unescape(name))
    return " ".join(_DROPPED.sub("", name).replace("_", " ").split())
