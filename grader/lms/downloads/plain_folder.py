"""A folder with one entry for each student: a file, a folder, a zip or a git clone."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from os.path import commonprefix

from grader.errors import GraderError
from grader.intake.entries import CODE_ENDING, is_clutter
from grader.intake.files import Refused
from grader.intake.work import DOCUMENTS
from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload, submissions_of
from grader.model.results import Receipt

_DEFINITION = re.compile(rb"\b(?:def|function(?:[^=\n(]{0,200}=)?)[ \t]{0,9}(\w+)")
_VERSION = re.compile(
    r"(v|ver|version|attempt|try|draft|final|old|new|copy|backup)[ _.-]*\d{0,2}", re.IGNORECASE
)
#: How many entries are read to tell a class from one student's folder.
_SAMPLE = 12


def read(top: Node, names: Collection[str]) -> tuple[str, list[Upload]]:
    """What kind of folder this is, and an upload for each student in it.

    If it only wraps the class's folder or zip, that one is read.
    """
    folder, work = top, _work_in(top)
    if len(work) == 1 and _is_class(work[0].opened(), names, zipped=top.name.endswith(".zip")):
        folder = work[0].opened()
        work = _work_in(folder)
    _refuse_namesakes(work)
    work += _lone_documents(folder, work)
    clones = [node.name for node in work if node.child(".git")]
    prefix = _slug(folder, clones)
    logins = {name: (name.removeprefix(prefix),) for name in clones}
    uploads = [_upload(node, logins.get(node.name, ())) for node in work]
    return "folder of clones" if 2 * len(clones) > len(work) else "folder", uploads


def is_container(node: Node) -> bool:
    return not is_clutter(node.name) and (node.is_folder or node.name.lower().endswith(".zip"))


def shared_start(names: Iterable[str], separator: str) -> str:
    """The start that all these names share, cut back to its last separator."""
    start = commonprefix(list(names))  # noqa: RUF071 (these are names, not paths)
    return "".join(start.rpartition(separator)[:2])


def _work_in(folder: Node) -> list[Node]:
    """The entries of a folder that may be somebody's work."""
    return [
        node
        for node in folder.children
        if node.may_be_work and not is_clutter(node.name) and node.name != "venv"
    ]


def _lone_documents(folder: Node, work: list[Node]) -> list[Node]:
    """The documents of students who handed in no code, so that they get a row too."""
    students = {node.stem for node in work}
    documents = (node for node in folder.children if node.name.lower().endswith(DOCUMENTS))
    return [node for node in documents if node.stem not in students and not is_clutter(node.name)]


def _upload(node: Node, other_ids: tuple[str, ...] = ()) -> Upload:
    receipt = Receipt(other_ids=[id for id in other_ids if id], origin="folder")
    return Upload(node.stem, node, "" if node.is_folder else node.name, receipt)


def _refuse_namesakes(work: list[Node]) -> None:
    """Refuse entries that would be the same student, unless they are loose code files.

    `ann.py` and `ann.ipynb` make one submission, but `ann/` and `ann.zip` are two versions.
    """
    seen: dict[str, Node] = {}
    for node in work:
        other = seen.setdefault(node.stem, node)
        loose = all(not i.is_folder and CODE_ENDING.search(i.name) for i in (node, other))
        if other is not node and (other.name == node.name or not loose):
            raise GraderError(f"{other.name} and {node.name} would be the same student.")


def _slug(folder: Node, clones: list[str]) -> str:
    """The part of the clones' names that comes before each student's login.

    GitHub Classroom clones `<slug>-<login>` into the folder `<slug>-submissions`.
    """
    slug = folder.name.removesuffix("submissions")
    if slug.endswith("-") and all(name.startswith(slug) for name in clones):
        return slug
    return max(shared_start(clones, "-"), shared_start(clones, "_"), key=len)


def _is_class(folder: Node, names: Collection[str], zipped: bool) -> bool:
    """Whether a lone folder holds a class, and not one student's files.

    It does if it has git clones, or if several of its entries define the same function of the lab.
    """
    work = _work_in(folder)
    if any(node.child(".git") for node in work):
        return not folder.child(".git")
    work = [node for node in work if node.stem not in names and not _VERSION.fullmatch(node.stem)]
    if len(work) < 2 or folder.child(".git"):
        return False
    defined: Counter[str] = Counter()
    for submission in submissions_of(map(_upload, work[:_SAMPLE])):
        with suppress(Refused):
            code = [text for name, text in submission.read().items() if CODE_ENDING.search(name)]
            found = (header[1].decode() for text in code for header in _DEFINITION.finditer(text))
            defined.update({name for name in found if name in names})
    definers = max(defined.values(), default=0)
    if definers == 2 and not zipped:
        raise GraderError(
            f"{folder.name} could be a class of two, or one student's two versions. For a class, "
            "give that folder itself. For one student, leave only the version to grade in it."
        )
    return definers >= 2
