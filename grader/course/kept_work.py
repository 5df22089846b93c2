"""A student's work, kept so that it can be shown and marked without the download."""

import html
import re
from collections import defaultdict

import msgspec

from grader.intake.work import DOCUMENTS, Work
from grader.model.holds import Hold, Unread

_LISTING = re.compile(r"<h3>([^<]*?)(?:, cell (\d+))?</h3>\s*<pre[^>]*>(.*?)</pre>", re.DOTALL)
_LINE = re.compile(r"<span[^>]*>(.*?)</span>")
_TAG = re.compile(r"<[^>]*>")
#: What a person may need to read: answers, reports and pictures of handwriting.
TEXTS = (".md", ".txt")
SHOWN = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}
MOST_DOCUMENT_BYTES = 20 * 2**20


def encoded(work: Work) -> bytes:
    """Pack the code, and as many documents as fit. Other files are kept only by name."""
    names = [*work.files, *(file.hold.place for file in work.unread)]
    code, room = work.code, MOST_DOCUMENT_BYTES
    for name, content in sorted(work.files.items(), key=lambda file: len(file[1])):
        if (
            name.lower().endswith((*TEXTS, *SHOWN, *DOCUMENTS))
            and (room := room - len(content)) >= 0
        ):
            code[name] = content
    return msgspec.msgpack.encode((code, [name for name in names if name not in code]))


def work_from(content: bytes) -> Work:
    code, others = msgspec.msgpack.decode(content, type=tuple[dict[str, bytes], list[str]])
    listed = [Unread(Hold("unread", "", name), frozenset(), frozenset()) for name in others]
    return Work(code, listed)


def work_on_page(page: bytes) -> Work:
    """Recover the code from a review page, which is the only place where format 1 kept it."""
    work = Work()
    notebooks: dict[str, dict[int, str]] = defaultdict(dict)
    for name, number, lines in _LISTING.findall(page.decode(errors="replace")):
        source = html.unescape(_TAG.sub("", "\n".join(_LINE.findall(lines))))
        if number:
            notebooks[html.unescape(name)][int(number)] = source
        else:
            work.files[html.unescape(name)] = source.encode()
    for name, code in notebooks.items():
        cells = [
            {"cell_type": "code" if at in code else "markdown", "source": code.get(at, "")}
            for at in range(1, max(code) + 1)
        ]
        work.files[name] = msgspec.json.encode({"cells": cells})
    return work
