"""Which submission belongs in which row of a gradebook.

Only an id makes a match, but a match is dropped if the names disagree.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from grader.errors import GraderError
from grader.lms.gradebooks.layout import Layout, Student
from grader.model.results import Origin
from grader.tables import find_table, read_text

#: From an id in the download to ids in the gradebook.
IdMap = dict[str, list[str]]
#: The downloads of these carry the LMS's internal numbers. One of those equals any other kind of id
#: only by chance.
_OWN_NUMBERS: set[Origin] = {"Brightspace", "Canvas", "Canvas, anonymous", "Moodle"}


class Named(Protocol):
    """What matching needs of a receipt or a result."""

    name: str
    other_ids: list[str]
    origin: Origin


@dataclass
class Matches:
    #: The submissions that claim each row, by `Row.line`. A claim that another outranks is left
    #: out.
    claims: dict[int, list[str]] = field(default_factory=dict)
    #: For each submission whose row is uncertain, the reason.
    unclear: dict[str, str] = field(default_factory=dict)


def read_ids(path: Path, known: Collection[str]) -> IdMap:
    """Read the `--ids` file. Its first row is a header if it holds none of the `known` ids.

    A further column could hold anything, such as a group's number that happens to be somebody's
    id. So it is read only under a header like the second column's, as in
    `member 1,member 2`, or if it can only hold the further members of a few teams.
    """
    table = find_table(read_text(path), lambda cells: sum(map(bool, cells)) > 1)
    if table is None:
        raise GraderError(f"{path} needs two columns: the download's id, then the gradebook's.")
    rows = [list(map(_normal_id, row.cells)) for row in (table.header, *table.rows)]
    header = {} if set(map(_normal_id, known)).intersection(rows[0]) else dict(enumerate(rows[0]))
    used = {at for row in rows for at, text in enumerate(row) if at and text}
    if _has_a_few_teams(header, rows[1:]):
        used = {1}
    labels = {re.sub(r"[\W\d_]", "", header.get(at, "")) for at in used}
    if len(labels) > 1 or "download" in labels or (len(used) > 1 and "" in labels):
        raise GraderError(
            f"{path} has a column that may not hold the gradebook's ids. Keep the download's id "
            "first, and delete the columns that hold anything else. For a team, give each member "
            "a row of their own, or use the header: download,member 1,member 2"
        )
    ids: IdMap = defaultdict(list)
    for first, *others in rows:
        ids[first] += filter(None, others)
    return dict(ids)


def _has_a_few_teams(header: dict[int, str], rows: list[list[str]]) -> bool:
    """Whether only some rows go on past `download,gradebook`, and with ids that are all new."""
    ids = [id for row in rows for id in row[1:] if id]
    is_plain = [*filter(None, header.values())] == ["download", "gradebook"] and bool(header[1])
    return (
        is_plain and len(set(ids)) == len(ids) and any(r[0] and not any(r[2:]) for r in rows if r)
    )


def match(layout: Layout, submissions: Mapping[str, Named], ids: IdMap) -> Matches:
    """Find each submission's rows.

    A submission claims a row by its own id, or by one of its other ids, such as a team member's. A
    claim of the first kind outranks one of the second.
    """
    every = range(len(layout.students[0].ids))
    # For each submission, the ids to look up and the columns to look in.
    own: dict[str, dict[str, range]] = {}
    other: dict[str, dict[str, range]] = {}
    for id, each in submissions.items():
        own[id], other[id] = {}, {}
        for given in (id, *each.other_ids):
            mapped = dict.fromkeys(ids.get(_normal_id(given), ()), every)
            plain = {_normal_id(given): _columns_for(each.origin, layout, is_own=given == id)}
            (own if given == id else other)[id] |= mapped if _normal_id(given) in ids else plain
    index = _Index(layout.students, [*own.values(), *other.values()])
    lines: list[dict[str, set[int]]] = [defaultdict(set), defaultdict(set)]
    matches = Matches()
    for id, each in submissions.items():
        for rank, keys in enumerate((other[id], own[id])):
            for key, columns in keys.items():
                students = index.find(key, columns, prefer_first=not each.origin)
                is_given = key == _normal_id(id) and key not in ids
                if len(students) > 1:
                    matches.unclear[id] = f"{key} fits {' and '.join(map(str, students))}"
                elif (
                    students and is_given and _names_differ(layout, students[0], each, submissions)
                ):
                    matches.unclear[id] = f"its id is that of {students[0]}, but the names differ"
                else:
                    lines[rank][id].update(student.row.line for student in students)
    for by_submission in lines:  # Claims by a submission's own id come last, and so win.
        named = defaultdict(list)
        for id in (id for id in by_submission if id not in matches.unclear):
            for line in by_submission[id]:
                named[line].append(id)
        matches.claims |= named
    return matches


def is_mapped(id: str, ids: IdMap) -> bool:
    return _normal_id(id) in ids


def _columns_for(origin: Origin, layout: Layout, *, is_own: bool) -> range:
    """The gradebook's id columns in which an id from this origin means the same person."""
    if is_own and origin == layout.lms != "Brightspace":
        return range(1)
    if is_own and origin in _OWN_NUMBERS:
        return range(0)
    is_anything = origin in ("", "folder")
    return range(layout.has_own_numbers and not is_anything, len(layout.students[0].ids))


class _Index:
    """Finds students by id.

    One student's LMS id can equal another's student number, so an id is looked up in the column
    that fits the most submissions.
    """

    def __init__(self, students: list[Student], wanted: list[dict[str, range]]) -> None:
        self._columns: list[dict[str, list[Student]]] = [{} for _ in students[0].ids]
        for student in students:
            for column, key in zip(self._columns, student.ids, strict=True):
                if key:
                    column.setdefault(_normal_id(key), []).append(student)
        self._fits = Counter(
            (at, key.isdecimal())
            for keys in wanted
            for key, columns in keys.items()
            for at in columns
            if key in self._columns[at]
        )

    def find(self, key: str, columns: range, *, prefer_first: bool) -> list[Student]:
        """The students who have this id in the best-fitting of these columns.

        A number that the best column lacks is taken for that of somebody who has left, and is
        sought nowhere else.
        """
        is_number = key.isdecimal()
        fits = {
            at: self._fits[at, is_number] for at in columns if is_number or key in self._columns[at]
        }
        best = [at for at in fits if fits[at] == max(fits.values())]
        found = (self._columns[at].get(key, []) for at in (best[:1] if prefer_first else best))
        return list({each.row.line: each for students in found for each in students}.values())


def _names_differ(
    layout: Layout, student: Student, submission: Named, others: Mapping[str, Named]
) -> bool:
    """Whether the names show that an id has matched the wrong student.

    That can happen in Moodle, which numbers teams and participants separately, and in Gradescope,
    where ids are typed in.
    """
    # Downloads run a name's words together, and drop its punctuation.
    words, given = _words_of_name(student.name), "".join(_words_of_name(submission.name))
    if layout.lms != "Moodle" and submission.origin != "Gradescope":
        return False
    if not given or given == "".join(_words_of_name(student.alias)):
        return False
    if student.alias and not student.name:  # Blind marking gives everyone the same name.
        names = [other.name for other in others.values() if other.name]
        return len(names) == 1 or len(set(names)) > 1
    return not (all(w in given for w in words) or any(w in given for w in words if len(w) > 2))


def _words_of_name(name: str) -> list[str]:
    """A name's words, in lower case and without accents."""
    bare = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", "".join(bare).casefold())


def _normal_id(key: str) -> str:
    """An id in the form for comparing: in lower case, and without Brightspace's `#`."""
    return key.strip().casefold().removeprefix("#")
