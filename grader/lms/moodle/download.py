"""Moodle's zips: the download of submissions, and the feedback files that go back.

Both name an entry `Ada Quill_5512_assignsubmission_file`, then `/`, `_/` or `_`, then the file's
name.
"""

import io
import re
import zipfile
from collections.abc import Collection

from grader.lms.downloads.tree import Node
from grader.lms.downloads.uploads import Upload
from grader.model.results import Receipt

_ENTRY = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d*))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")


def uploads_in(folder: Node, names: Collection[str]) -> list[Upload]:
    return [
        # The default team has no id.
        Upload(
            match["id"] or match["name"],
            node,
            match["file"] or "",
            Receipt(name=match["name"], origin="Moodle"),
        )
        for node in folder.children
        if (match := _ENTRY.fullmatch(node.name)) and (node.is_folder or match["file"])
    ]


def feedback_zip(pages: dict[tuple[str, str], bytes]) -> bytes:
    """The zip for "Upload multiple feedback files in a zip".

    `pages` are keyed by a name and Moodle's number, of which Moodle uses only the number.
    """
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for (name, number), page in pages.items():
            # Moodle splits at underscores, and skips a name that starts with a dot or a tilde.
            name = re.sub(r"[\W_]+", " ", name).strip() or "Participant"
            archive.writestr(f"{name}_{number}_assignsubmission_file_/feedback.html", page)
    return content.getvalue()
