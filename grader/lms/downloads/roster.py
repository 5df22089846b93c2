"""Finding out who handed in what. The download itself shows which LMS it came from."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.errors import GraderError
from grader.intake.submission import Roster
from grader.lms import blackboard, brightspace, gradescope, nbgrader
from grader.lms.canvas import download as canvas
from grader.lms.downloads import plain_folder
from grader.lms.downloads.tree import Node, open_download
from grader.lms.downloads.uploads import Upload, submissions_of
from grader.lms.moodle import download as moodle

#: Canvas comes last, because a student's own file name in another LMS's download can look like one
#: of Canvas's.
_READERS = {
    "Gradescope export": gradescope.uploads_in,
    "Moodle download": moodle.uploads_in,
    "Blackboard download": blackboard.uploads_in,
    "Brightspace download": brightspace.uploads_in,
    "nbgrader tree": nbgrader.uploads_in,
    "Canvas download": canvas.uploads_in,
}
#: How many folders somebody may have put around the LMS's own.
_DEEPEST_WRAPPING = 2


def read_class(path: Path, names: Collection[str], ignoring: Path | None = None) -> Roster:
    """Read a download or a plain folder.

    `names` are those of the lab and its functions, and `ignoring` is the output folder, which may
    lie inside it.
    """
    top = open_download(path, ignoring)
    source, uploads = _from_an_lms(top, names) or plain_folder.read(top, names)
    if not uploads:
        found = f", only such entries as {top.children[0].name}" if top.children else ""
        raise GraderError(f"{path} holds no submissions{found}.")
    return Roster(submissions_of(uploads), source, [node.path for node in _strays(top, uploads)])


def _from_an_lms(top: Node, names: Collection[str]) -> tuple[str, list[Upload]] | None:
    """The kind of download and its uploads, or None if no LMS made it.

    The LMS's names must fit at least half of the entries that could be work, so one odd name is not
    enough.
    """
    for folder in _wrappers(top):
        for source, uploads_in in _READERS.items():
            if not (uploads := uploads_in(folder, names)):
                continue
            foreign = [node for node in _strays(top, uploads) if node.may_be_work]
            if uploads_in in (gradescope.uploads_in, nbgrader.uploads_in):
                return source, uploads  # Their metadata files already prove what they are.
            own = sum(bool(upload.node and upload.node.may_be_work) for upload in uploads)
            if uploads_in is canvas.uploads_in and own == len(foreign) > 0:
                raise GraderError(
                    f"{top.name} is half a Canvas download and half a plain folder. Move out "
                    f"the entries like {foreign[0].path}, or rename the others."
                )
            if own >= len(foreign):
                return source, uploads
    return None


def _wrappers(top: Node) -> Iterator[Node]:
    """Yield `top`, then the only folder or zip in it, then the only one in that, and so on."""
    folder = top
    for _ in range(1 + _DEEPEST_WRAPPING):
        yield folder
        inner = [c for c in folder.children if plain_folder.is_container(c)]
        if len(inner) != 1:
            return
        folder = inner[0].opened()


def _strays(top: Node, uploads: list[Upload]) -> list[Node]:
    """The entries of the download that are part of no upload."""
    owned = {node for upload in uploads for node in (upload.node, upload.record) if node}
    # The folders around the uploads. They are keyed by path, since a zip that was opened is another
    # node than the file that its folder lists.
    around: dict[str, Node] = {}
    for node in owned:
        while (parent := node.parent) and parent is not top and parent.path not in around:
            node = around[parent.path] = parent

    def within(folder: Node) -> Iterator[Node]:
        for child in folder.children:
            if child.path in around:
                yield from within(around[child.path])
            elif child not in owned:
                yield child

    return list(within(top))
