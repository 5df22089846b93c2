"""From the files that were handed in to code that can be run, and a list of what could not be.

All who read a student's code get it from here: modules as UTF-8, and notebooks without outputs.
"""

import codecs
import io
import itertools
import re
import tokenize
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from grader.intake.archives import DAMAGED
from grader.intake.entries import ARCHIVE_ENDING, CODE, CODE_ENDING, stem_of
from grader.intake.files import Files
from grader.model.holds import Hold, Unread
from grader.model.notebooks import MOST_CODE, PYTHON, Notebook, read_notebook

#: Files in which work may be typed or pictured, even if we find no code in them.
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")
_MOST_DEFINITIONS = 5_000

_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{\s*+"')
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+[{<]")
_FOREIGN_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a")
_COMPRESSED_DATA = re.compile(r"\.(?:csv|dat|json|mat|np[yz]|pkl|txt)\.\w+$")
#: The member that holds the text, in the zip of a live script, a Word file or a LibreOffice file.
_DOCUMENT_TEXTS = ("matlab/document.xml", "word/document.xml", "content.xml")
#: A function's header in either language, also when a page has put tags between its words.
_GAP = rb"(?:[ \t]|<[^<>]{0,200}+>|&nbsp;){0,12}+"
_HEADER = re.compile(rb"(?:def|function(?:[^=\n(]{0,200}+=)?)%s(\w{1,80}+)%s\(" % (_GAP, _GAP))
_STARTERS_BODY = re.compile(rb"NotImplementedError|Not written yet")
#: Decoding these takes time with the square of the length, and no editor saves in them.
_SLOW_CODECS = ("idna", "punycode")


@dataclass
class Work:
    files: Files = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)

    @property
    def code(self) -> Files:
        return {name: text for name, text in self.files.items() if name.lower().endswith(CODE)}

    @property
    def has_documents(self) -> bool:
        return any(name.lower().endswith(DOCUMENTS + _PICTURES) for name in self.files)


def read_work(files: Files, names: Collection[str] = ()) -> Work:
    """Sort the files into those that can be used and those that may hold work but cannot be run.

    `names` are the lab's functions, which are looked for in the second kind.
    """
    work, wanted, room = Work(), frozenset(names), 2 * MOST_CODE
    others = []
    for name, content in sorted(files.items(), key=lambda file: len(file[1])):
        try:
            suffix, content = _as_code(name, content)
            if suffix in PYTHON and (room := room - len(content)) < 0:
                raise ValueError(f"With it, there is more than {2 * MOST_CODE >> 20} MB of code.")
        except ValueError as error:
            # It may hold any function, since its end may be lost. Zeros are dropped before the
            # search, because UTF-16 puts one beside each letter.
            seen = wanted & defined_in(content[:MOST_CODE].replace(b"\0", b""))
            work.unread.append(Unread(Hold("unread", str(error), name), wanted, seen))
            continue
        if not suffix:
            others.append(name)
        elif not name.lower().endswith(suffix):
            renamed = stem_of(name) + suffix
            name = name + suffix if renamed in files or renamed in work.files else renamed
        work.files[name] = content
    for name in others:
        # A page that was exported from a notebook adds nothing to it.
        sources = (text for path, text in work.code.items() if stem_of(path) == stem_of(name))
        is_export = name.endswith(".html") and any(wanted & defined_in(text) for text in sources)
        work.unread += () if is_export else _unread(name, files[name], wanted)
    return work


def defined_in(text: bytes) -> set[str]:
    """The names of the functions that a text seems to define, in either language.

    Those that are still as the starter has them are left out.
    """
    headers = list(itertools.islice(_HEADER.finditer(text), _MOST_DEFINITIONS))
    ends = [*(header.start() for header in headers[1:]), len(text)]
    return {
        header[1].decode()
        for header, end in zip(headers, ends, strict=False)
        if not _STARTERS_BODY.search(text, header.end(), end)
    }


def _as_code(name: str, content: bytes) -> tuple[str, bytes]:
    """The suffix that fits a file's content, and the content to run.

    The suffix is empty if the file is not code. A ValueError says why code cannot be read.
    """
    ending = CODE_ENDING.search(name)
    suffix = ending[1].lower() if ending else ""
    if _JSON_OBJECT.match(content) or (suffix == ".ipynb" and _MARKUP.match(content)):
        try:
            return _from_notebook(read_notebook(content))
        except ValueError as error:
            if suffix:
                raise ValueError(
                    f"It is damaged, and cannot be read as a notebook: {error}."
                ) from None
    if not suffix:
        return "", content
    if b"\0" in content[:1_000]:
        raise ValueError("It is not plain text. It may have been saved as UTF-16, and not UTF-8.")
    return (".m", content) if suffix == ".m" else (".py", _as_utf8(content))


def _from_notebook(notebook: Notebook) -> tuple[str, bytes]:
    """The suffix and the content to run. A MATLAB notebook becomes a script."""
    code = notebook.code
    if notebook.language in ("octave", "matlab") and not re.search(r"^def ", code, re.MULTILINE):
        return ".m", f"1; % A script, made of the notebook's cells.\n{code}\n".encode()
    return ".ipynb", notebook.encode()


def _as_utf8(module: bytes) -> bytes:
    if len(module) > MOST_CODE:
        raise ValueError(f"It holds more than {MOST_CODE >> 20} MB of code.")
    # A stray byte in a comment must not hide the coding line.
    start = io.BytesIO(module[:1_000].decode("ascii", errors="ignore").encode())
    try:
        encoding, _ = tokenize.detect_encoding(start.readline)
        if codecs.lookup(encoding).name in _SLOW_CODECS:
            raise LookupError(encoding)
        text = module.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")
    except (SyntaxError, LookupError, UnicodeError):
        raise ValueError("Its coding line names an encoding that cannot be read.") from None
    return text.encode(errors="replace")


def _unread(name: str, content: bytes, wanted: frozenset[str]) -> Iterator[Unread]:
    """A hold for a file that is not code, if it may contain the student's work all the same."""
    is_archive = ARCHIVE_ENDING.search(name) and not _COMPRESSED_DATA.search(name)
    if is_archive or content.startswith(_FOREIGN_ARCHIVES):
        text = "This archive cannot be opened. It is damaged, or neither a zip nor a tar."
        yield Unread(Hold("unread", text, name), wanted, wanted)
    elif name.lower().endswith(".mlx"):
        text = "Only MATLAB can read a live script. Its functions are needed as .m files."
        seen = wanted & defined_in(script) if (script := _text_within(content)) else wanted
        yield Unread(Hold("unread", text, name), seen, frozenset())
    elif wanted and (seen := wanted & defined_in(_text_within(content) or content)):
        text = "It holds functions of this lab, but is not a module, a notebook or a .m file."
        yield Unread(Hold("unread", text, name), seen, frozenset())


def _text_within(document: bytes) -> bytes:
    """The XML text of a live script or an office document. It is empty for any other file."""
    if not document.startswith(b"PK"):
        return b""
    with suppress(*DAMAGED), zipfile.ZipFile(io.BytesIO(document)) as archive:
        for member in archive.infolist():
            if member.filename in _DOCUMENT_TEXTS and member.compress_type <= zipfile.ZIP_DEFLATED:
                with archive.open(member) as file:
                    return file.read(MOST_CODE)
    return b""
