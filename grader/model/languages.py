"""The languages that students write in: their conventions, and how they spell calls and values."""

import hashlib
import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from grader.model.notebooks import PYTHON
from grader.model.results import LanguageName
from grader.model.types import Path
from grader.model.values import (
    Array,
    Drawn,
    Fields,
    File,
    Items,
    Nothing,
    Requirements,
    Text,
    Value,
    Whole,
)

MOST_SHOWN = 40
LONGEST_SHOWN = 600


class Language(ABC):
    title: ClassVar[str]
    #: The name of the program that runs it.
    interpreter: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    #: The number from which classes and indices count.
    first_index: ClassVar[int]
    #: Whether calls can name their arguments. If not, a call passes all in order, defaults too.
    has_keywords: ClassVar[bool]
    #: Whether it tells a row from a column.
    has_columns: ClassVar[bool]
    runs_drivers: ClassVar[bool]
    nothing: ClassVar[str]
    #: The suffix of the file that `saved` makes.
    data_suffix: ClassVar[str]

    def show_call(
        self,
        name: str,
        args: Sequence[Value | str],
        keywords: Mapping[str, Value] = {},
        *,
        in_kit: bool = False,
    ) -> str:
        """A call as a student can paste it.

        For a case that is `in_kit`, large arrays are loaded from the kit's files.
        """
        show = partial(self.show, exactly=True, in_kit=in_kit)
        parts = [arg if isinstance(arg, str) else show(arg) for arg in args]
        parts += (f"{key}={show(arg)}" for key, arg in keywords.items())
        return f"{name}({', '.join(parts)})"

    def show(
        self, value: Value, *, exactly: bool = False, as_outputs: bool = False, in_kit: bool = False
    ) -> str:
        """A value as this language spells it.

        `exactly` keeps every digit, and `as_outputs` is for the several results of one call.
        """

        def inner(item: Value) -> str:
            return self.show(item, exactly=exactly, in_kit=in_kit)

        match value:
            case Array() if value.size > MOST_SHOWN and in_kit:
                return self._loading(value)
            case Array() if value.size > MOST_SHOWN and value.numbers.squeeze().ndim > 1:
                return f"<{value.dtype} array, {' x '.join(map(str, value.shape))}>"
            case Array():
                return self._array(value, exactly=exactly and value.size <= MOST_SHOWN)
            case Items(items, is_tuple):
                parts = [*map(inner, items[:MOST_SHOWN]), *_ellipsis(len(items))]
                text = f"({', '.join(parts)})" if as_outputs else self._list(parts, is_tuple)
            case Fields(fields, is_map):
                text = self._fields(
                    {key: inner(fields[key]) for key in [*fields][:MOST_SHOWN]}, is_map
                )
            case Text(text) | File(text):
                text = self._string(text)
            case Whole(text):
                pass
            case Requirements(items):
                text = f"a figure with {', '.join(part.name for part in items)}"
            case Drawn():
                text = ""  # It is redrawn, not described.
            case Nothing():
                text = self.nothing
            case _:
                text = value.description
        return text if exactly or len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]} ..."

    def file_for(self, array: Array) -> str:
        """The path of the kit's file for a large array, which is named after its content.

        A vector has the same file as a row and as a column.
        """
        shape = (
            [length for length in array.shape if length > 1] if self.has_columns else array.shape
        )
        digest = hashlib.sha256(f"{shape}{array.dtype}".encode() + array.data).hexdigest()
        return f"examples/array_{digest[:8]}{self.data_suffix}"

    @abstractmethod
    def saved(self, array: Array) -> bytes: ...

    @abstractmethod
    def _loading(self, array: Array) -> str: ...

    @abstractmethod
    def show_path(self, path: Path) -> str: ...

    @abstractmethod
    def _array(self, array: Array, *, exactly: bool) -> str: ...

    @abstractmethod
    def _list(self, parts: list[str], is_tuple: bool) -> str: ...

    @abstractmethod
    def _fields(self, parts: dict[str, str], is_map: bool) -> str: ...

    @abstractmethod
    def _string(self, text: str) -> str: ...


class Python(Language):
    title, interpreter, suffixes, nothing = "Python", "Python", PYTHON, "None"
    first_index, has_keywords, has_columns, runs_drivers = 0, True, False, True
    data_suffix = ".npy"

    def saved(self, array: Array) -> bytes:
        np.save(file := io.BytesIO(), array.numbers)
        return file.getvalue()

    def _loading(self, array: Array) -> str:
        return f"np.load({self.file_for(array)!r})"

    def show_path(self, path: Path) -> str:
        return "result" + "".join(f"[{step!r:.60}]" for step in path)

    def _array(self, array: Array, *, exactly: bool) -> str:
        if exactly:
            literal = repr(array.numbers.tolist())
            literal += ", dtype=np.uint8" * (array.dtype == "uint8" and bool(array.shape))
            return f"np.array({literal})" if array.shape else literal
        if not array.shape:
            return _number(array.numbers.item())
        numbers = array.numbers.ravel() if array.size > MOST_SHOWN else array.numbers
        rows = [
            self._array(Array.like(row), exactly=False) if row.ndim else _number(row.item())
            for row in numbers[:MOST_SHOWN]
        ]
        return f"[{', '.join(rows + _ellipsis(array.size))}]"

    def _list(self, parts: list[str], is_tuple: bool) -> str:
        listed = ", ".join(parts)
        return f"({listed}{',' * (len(parts) == 1)})" if is_tuple else f"[{listed}]"

    def _fields(self, parts: dict[str, str], is_map: bool) -> str:
        return "{" + ", ".join(f"{key!r}: {part}" for key, part in parts.items()) + "}"

    def _string(self, text: str) -> str:
        return repr(text)


class Matlab(Language):
    title, interpreter, suffixes, nothing = "MATLAB", "Octave", (".m",), "[]"
    first_index, has_keywords, has_columns, runs_drivers = 1, False, True, False
    data_suffix = ".mat"

    def saved(self, array: Array) -> bytes:
        from scipy.io import savemat

        numbers = array.numbers.astype(float) if array.dtype == "int64" else array.numbers
        file: Any = io.BytesIO()
        savemat(file, {"value": numbers.ravel() if _is_column(array) else numbers})
        header = b"MATLAB 5.0 MAT-file".ljust(116)  # Without the date, so that kits are equal.
        return header + bytes(file.getvalue())[len(header) :]

    def _loading(self, array: Array) -> str:
        return f"getfield(load('{self.file_for(array)}'), 'value')" + "'" * _is_column(array)

    def show_path(self, path: Path) -> str:
        return "result" + "".join(
            f".{s:.60}" if isinstance(s, str) else f"{{{s + 1}}}" for s in path
        )

    def _array(self, array: Array, *, exactly: bool) -> str:
        spell: Callable[[float], str] = (
            (lambda n: repr(n).removesuffix(".0")) if exactly else _number
        )
        if not array.size:
            return "[]"
        rows = array.numbers.reshape(len(array.numbers) if len(array.shape) > 1 else 1, -1)
        shown = [" ".join(map(spell, row)) for row in rows[:MOST_SHOWN, :MOST_SHOWN].tolist()]
        text = " ".join(["; ".join(shown), *_ellipsis(array.size)])
        text = text.lower() if array.dtype == "bool" else text
        return text if array.size == 1 else f"[{text}]"

    def _list(self, parts: list[str], is_tuple: bool) -> str:
        return "{" + ", ".join(parts) + "}"

    def _fields(self, parts: dict[str, str], is_map: bool) -> str:
        keys = list(map(self._string, parts))
        if is_map:
            lists = f"{self._list(keys, False)}, {self._list([*parts.values()], False)}"
            return (
                f"containers.Map({lists}, 'UniformValues', false)" if keys else "containers.Map()"
            )
        # `struct` would spread a cell array over an array of structs.
        values = (f"{{{part}}}" if part.startswith("{") else part for part in parts.values())
        return f"struct({', '.join(map('{}, {}'.format, keys, values))})"

    def _string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"


LANGUAGES: dict[LanguageName, Language] = {"python": Python(), "matlab": Matlab()}


def _is_column(array: Array) -> bool:
    return array.shape == (array.size, 1)


def _ellipsis(count: int) -> list[str]:
    return [f"... {count} in all"] if count > MOST_SHOWN else []


def _number(number: float) -> str:
    return f"{number + 0.0:.7g}" if isinstance(number, float) else str(number)
