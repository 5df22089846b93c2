"""Reading a notebook's cells.

Its outputs prove nothing and may be huge, so they are skipped without being decoded.
"""

import codecs
import itertools
import json
import re
from collections.abc import Iterator
from contextvars import ContextVar

import msgspec
from msgspec import Raw, Struct

#: The files that hold Python.
PYTHON = (".py", ".ipynb")
MOST_CELLS = 10_000
MOST_CODE = 8 * 2**20
#: A cell of prose that is longer than this holds a pasted picture, and is read as empty.
_LONGEST_PROSE = 20_000
#: Jupyter writes with Python's `json`, whose NaN and lone surrogates are not JSON.
_NOT_A_NUMBER = re.compile(rb'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+(NaN|Infinity)')
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]\w\w")
_NO_TEXT = Raw(b'""')

_cells_seen: ContextVar[Iterator[int]] = ContextVar("cells_seen")


class Cell(Struct):
    cell_type: str
    source: str

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"


class Notebook(Struct):
    cells: list[Cell]
    #: The language of its kernel, in lower case. It is empty if the notebook does not say.
    language: str = ""

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.is_code)

    def code_cells(self, name: str) -> Iterator[tuple[str, str]]:
        """Each one's source, under the name that messages call it, such as "lab.ipynb, cell 3"."""
        for number, cell in enumerate(self.cells, 1):
            if cell.is_code:
                yield f"{name}, cell {number}", cell.source

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


class _SavedCell(Struct):
    cell_type: str = ""
    source: Raw = _NO_TEXT
    #: Format 3's name for `source`.
    input: Raw = _NO_TEXT

    def __post_init__(self) -> None:
        if next(_cells_seen.get()) > MOST_CELLS:  # Counted here, before they fill the memory.
            raise ValueError(f"it has more than {MOST_CELLS:,} cells")


class _Worksheet(Struct):
    cells: list[_SavedCell]


class _Kernel(Struct):
    language: str | None = None


class _Metadata(Struct):
    kernelspec: _Kernel | None = None


class _Saved(Struct):
    cells: list[_SavedCell] | None = None
    #: Where format 3 keeps its cells.
    worksheets: tuple[_Worksheet] | None = None
    metadata: _Metadata | None = None


def read_notebook(content: bytes) -> Notebook:
    """Read a saved notebook, or raise a ValueError that says why it cannot be read."""
    json_text = memoryview(content)[len(codecs.BOM_UTF8) * content.startswith(codecs.BOM_UTF8) :]
    try:
        try:
            saved = _decode(json_text)
        except msgspec.DecodeError:
            saved = _decode(_as_strict_json(json_text))
        cells = saved.worksheets[0].cells if saved.worksheets else saved.cells
        if cells is None:
            raise ValueError("it has no cells")
        kernel = saved.metadata.kernelspec if saved.metadata else None
        return Notebook(list(_read_cells(cells)), ((kernel and kernel.language) or "").lower())
    except (msgspec.DecodeError, RecursionError, TypeError) as error:
        raise ValueError(str(error)) from error


def _decode(json_text: memoryview | bytearray) -> _Saved:
    _cells_seen.set(itertools.count(1))
    return msgspec.json.decode(json_text, type=_Saved)


def _as_strict_json(json_text: memoryview) -> bytearray:
    """A copy that is valid JSON, with NaN, Infinity and escaped surrogates replaced."""
    strict, at = bytearray(json_text), 0
    while found := _NOT_A_NUMBER.match(json_text, at):
        strict[found.start(1) : (at := found.end())] = b"0".ljust(len(found[1]))
    for found in _SURROGATE.finditer(json_text):
        strict[found.start() : found.end()] = rb"\ufffd"
    return strict


def _read_cells(cells: list[_SavedCell]) -> Iterator[Cell]:
    room = MOST_CODE
    for cell in cells:
        source = max(cell.source, cell.input, key=len)
        if cell.cell_type != "code" and len(source) > _LONGEST_PROSE:
            source = _NO_TEXT
        if (room := room - len(source)) < 0:
            raise ValueError(f"its cells hold more than {MOST_CODE >> 20} MB")
        lines = json.loads(bytes(source).decode(errors="replace")) or ""
        text = "".join(lines).encode(errors="replace").decode()
        yield Cell(cell.cell_type[:20], re.sub(r"\r\n?", "\n", text))
