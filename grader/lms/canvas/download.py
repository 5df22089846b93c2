"""Canvas: `quillada_LATE_4021_880113_parzen-1.py`, all in one folder."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.intake.entries import CODE, stem_of
from grader.intake.files import Files
from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload
from grader.model.results import Note, Origin, Receipt

_REST = r"_(?:(?P<attachment>[1-9]\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_|late_)?anon_(?P<id>[A-Za-z0-9]+)(?P<name>)" + _REST)
_AFTER_NAME = re.compile(r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)" + _REST)
#: A student's or team's name, as Canvas writes it. Canvas takes `_1_` out of the middle of a name,
#: but the `_1` that ends `team_1` stays.
_NAME = re.compile(r"(?!.*_\d+_)[^A-Z\s.-]*")
_NUMBERED_TEAM = re.compile(r"_\d{1,3}$")
_SUFFIX = re.compile(r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")
_IMPORT = rb"(?:import|from|%run) [\w., ]{0,200}"


class _Reading(NamedTuple):
    """One way to take an entry's name apart."""

    name: str
    id: str
    attachment: int
    file: str
    is_late: bool
    origin: Origin = "Canvas"

    @classmethod
    def of(cls, name: str, match: re.Match[str]) -> "_Reading":
        file = match["file"] or match["page"]
        return cls(name, match["id"], int(match["attachment"] or 0), file, bool(match["late"]))


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    """The uploads in a Canvas download, each student's in the order in which they were uploaded."""
    readings = {node: found for node in folder.children if (found := list(_readings(node.name)))}
    chosen = _choose(readings)
    if not _are_ids(list(chosen.values())):
        return []
    restore = partial(restore_names, names)
    certain = {found[0].id for found in readings.values() if len(found) == 1}
    return [
        Upload(
            each.id,
            node,
            each.file,
            Receipt(
                name=each.name,
                origin=each.origin,
                marked_late=each.is_late,
                # The members of a group share its files, and so their ids.
                team=f"Canvas file {each.attachment}" if each.attachment else "",
                notes=[] if each.id in certain else [_guess_note(node, each)],
            ),
            restore=restore,
        )
        for node, each in sorted(chosen.items(), key=lambda pair: pair[1].attachment)
    ]


def _guess_note(node: Node, chosen: _Reading) -> Note:
    """A flag for the instructor, since a wrong guess would give the grade to another student."""
    text = (
        f"The download's name for this file was read as that of Canvas user {chosen.id}, but "
        "another number in it could also be a user's. Check whose work it is."
    )
    return Note(text, node.name, needs_review=True)


def _readings(entry: str) -> Iterator[_Reading]:
    """Every way to split an entry's name into a name, a user's id, a file's id and a file."""
    if match := _ANONYMOUS.fullmatch(entry):
        yield _Reading.of("", match)._replace(origin="Canvas, anonymous")
        return
    for joint in re.finditer("_", entry):
        name, match = entry[: joint.start()], _AFTER_NAME.fullmatch(entry, joint.start())
        if match and _NAME.fullmatch(name) and not name.endswith("_late"):
            yield _Reading.of(name, match)


def _choose(readings: dict[Node, list[_Reading]]) -> dict[Node, _Reading]:
    """Choose the likeliest reading of each entry.

    `a_1_4021_880113_b.py` is team `a_1`'s, but `a_4021_880113_2027_b.py` is user 4021's. A site's
    ids are all of about one size, so the entries with only one reading show what to expect. Failing
    that, a site has more files than users, and a team's own number is small.
    """
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0].name]
    users = [math.log(int(each.id)) for each in clear]
    files = [math.log(each.attachment) for each in clear if each.attachment]
    people = {(each.id, each.name) for found in readings.values() for each in found}
    names = Counter(id for id, _ in people)

    def oddness(each: _Reading) -> tuple[float, ...]:
        user, file = int(each.id), each.attachment
        return (
            _distance(user, users) + _distance(file, files),
            names[each.id],
            0 < file < user,
            not _NUMBERED_TEAM.search(each.name),
        )

    return {
        node: min(found, key=oddness) if found[1:] else found[0] for node, found in readings.items()
    }


def _distance(number: int, logarithms: list[float]) -> float:
    """How far a number's logarithm is from the nearest of these, or 0 if there are none."""
    return min((abs(math.log(number) - each) for each in logarithms if number), default=0)


def _are_ids(readings: list[_Reading]) -> bool:
    """Unlike the dates in `ann_2026_11_lab.py`, each user has one name and each file one id.

    The members of a group who are graded one by one share a file's id, under their own names.
    """
    users = {(each.id, each.name) for each in readings}
    files = {(each.attachment, stem_of(each.file)) for each in readings if each.attachment}
    return len(dict(users)) == len(users) and len(dict(files)) == len(files)


def restore_names(names: Collection[str], files: Files) -> Files:
    """Take off the `-1` that Canvas adds to a file that is uploaded again.

    That is done only if the plain name is free and the lab or the code needs it, since `lab-1.py`
    may be a real name.
    """
    suffixed = [path for name in files if _SUFFIX.search((path := PurePosixPath(name)).stem)]
    for path in reversed(suffixed):  # The latest upload has the first claim.
        true = path
        while stem := _SUFFIX.sub("", true.stem) if _SUFFIX.search(true.stem) else "":
            true = true.with_stem(stem)
            if stem in names or _is_used(true, files):
                if str(true) not in files:
                    files[str(true)] = files.pop(str(path))
                break
    return files


def _is_used(path: PurePosixPath, files: Files) -> bool:
    """Whether any of the code imports a module of this name, or mentions such a file."""
    word = rb"\b%s\b" % re.escape(path.stem.encode())
    use = re.compile(_IMPORT + word if path.suffix == ".py" else word)
    return any(use.search(text) for name, text in files.items() if name.endswith(CODE))
