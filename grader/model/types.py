"""The types of a task's arguments and results: one class for each."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.model.array import DType
from grader.model.conversion import from_python
from grader.model.figures.required import Requirement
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
    as_numbers,
    as_parts,
    inner_values,
)

#: The indices and keys that lead to a part of a value.
Path = tuple[int | str, ...]
_T = TypeVar("_T")
#: How far rounding may have taken a float from the whole number that it stands for.
_ROUNDING = 1e-6


class Misfit(ValueError):
    """A value is not of its type."""

    def __init__(self, wanted: str, found: Value | None) -> None:
        super().__init__(wanted)
        #: What the type wants, in words, and the value that was found. That is None if it is
        #: missing.
        self.wanted, self.found = wanted, found
        self.path: Path = ()


class BaseType(Struct, frozen=True, tag=True):
    def read(self, value: Value, like: Value | None = None) -> Value:
        """Convert a value to this type's standard form, or raise Misfit.

        Where the shape is open, as between a row and a column, it is taken from `like`.
        """
        raise NotImplementedError

    def pack(self, thing: Any) -> Value:
        """Convert a Python value from the lab's own code, keeping its shape, or raise Misfit."""
        value = from_python(thing, most_numbers=math.inf)
        return self.read(value, like=value)

    def inner_types(self) -> list[Type]:
        return []

    def as_numeric(self) -> Numeric | None:
        """The numeric type that this one amounts to, as `list[float]` does to a vector, or None."""
        return None

    def renumbered(self, value: Value, step: int) -> Value:
        """The value with `step` added to each class and index. It need not be of this type."""
        return value

    def walk(self) -> Iterator[BaseType]:
        """Yield this type, and every type inside it."""
        yield self
        for inner in self.inner_types():
            yield from inner.walk()


class Numeric(BaseType, frozen=True):
    #: 0 for a number, 1 for a vector, and 2 for an array with two axes or more.
    axes: Literal[0, 1, 2]
    dtype: DType = "float64"
    #: A class or an index: counted from 0 in Python and from 1 in MATLAB.
    ordinal: bool = False
    #: The function may take one element (or row) at a time instead of them all.
    pointwise: bool = False
    #: The most numbers that a stand-in accepts for this argument.
    limit: int = 2_000

    def read(self, value: Value, like: Value | None = None) -> Value:
        if isinstance(value, Whole) and (self.axes, self.dtype) == (0, "int64"):
            return value
        if (numbers := as_numbers(value)) is None:
            raise Misfit(self._wanted, value)
        model = _unsqueezed(like) if like else None
        if model is not None and model.squeeze().shape == numbers.shape:
            numbers = numbers.reshape(model.shape)
        else:
            numbers = np.array(_unsqueezed(value) if self.axes == 2 else numbers, ndmin=self.axes)
        if min(numbers.ndim, 2) != self.axes and (numbers.size or not self.axes):
            raise Misfit(self._wanted, value)
        if self.dtype != "float64":
            with np.errstate(invalid="ignore"):
                whole = (numbers.round() if numbers.dtype == float else numbers).astype(self.dtype)
                if not ((whole == numbers) | (abs(whole - numbers * 1.0) <= _ROUNDING)).all():
                    raise Misfit(self._wanted, value)
            numbers = whole
        return Array.of(numbers, self.dtype)

    def as_numeric(self) -> Numeric:
        return self

    def renumbered(self, value: Value, step: int) -> Value:
        if self.ordinal and isinstance(value, Items):
            return replace(value, items=[self.renumbered(item, step) for item in value.items])
        if self.ordinal and isinstance(value, Array):
            return Array.like(value.numbers + step)
        return value

    @property
    def _wanted(self) -> str:
        what = {"float64": "number", "bool": "truth value"}.get(self.dtype, "whole number")
        return ("a {}", "a vector of {}s", "a matrix of {}s")[self.axes].format(what)


class String(BaseType, frozen=True):
    def read(self, value: Value, like: Value | None = None) -> Value:
        if not isinstance(value, Text):
            raise Misfit("a string", value)
        return value


class ListOf(BaseType, frozen=True):
    """Any number of items of one type. A list, a tuple and an array are all accepted."""

    item: Type
    #: Whether its values are tuples or lists. With None, each stays as it was given.
    is_tuple: bool | None = False

    def read(self, value: Value, like: Value | None = None) -> Value:
        parts = self._parts(value)
        if parts is None:
            raise Misfit("a list", value)
        models = (self._parts(like) if like else None) or []
        given = like if isinstance(like, Items) else value
        is_tuple = getattr(given, "is_tuple", False) if self.is_tuple is None else self.is_tuple
        return Items(_read_each([self.item] * len(parts), parts, models), is_tuple)

    def inner_types(self) -> list[Type]:
        return [self.item]

    def as_numeric(self) -> Numeric | None:
        inner = self.item.as_numeric()
        return replace(inner, axes=1 if inner.axes == 0 else 2) if inner else None

    def renumbered(self, value: Value, step: int) -> Value:
        if not isinstance(value, Items):
            return self.item.renumbered(value, step)
        return replace(value, items=[self.item.renumbered(item, step) for item in value.items])

    def _parts(self, value: Value) -> list[Value] | None:
        """The list's items.

        An array's first axis counts even if its length is 1, as in `[[1, 2]]`.
        """
        if not (isinstance(value, Array) and value.shape):
            return as_parts(value)
        is_flat = isinstance(self.item, Numeric) and not self.item.axes
        rows = np.atleast_1d(value.numbers.squeeze()) if is_flat else value.numbers
        return [Array.like(row) for row in rows]


class TupleOf(BaseType, frozen=True):
    """A fixed number of items. As a task's whole result, it is several outputs in MATLAB."""

    items: list[Type]

    def read(self, value: Value, like: Value | None = None) -> Value:
        parts = as_parts(value)
        if parts is None or len(parts) != len(self.items):
            raise Misfit(f"a tuple of {len(self.items)}", value)
        return Items(_read_each(self.items, parts, (like and as_parts(like)) or []), is_tuple=True)

    def inner_types(self) -> list[Type]:
        return self.items

    def renumbered(self, value: Value, step: int) -> Value:
        if not isinstance(value, Items):
            return value
        pairs = zip(self.items, value.items, strict=False)
        return replace(value, items=[type.renumbered(item, step) for type, item in pairs])


class DictOf(BaseType, frozen=True):
    """A dictionary with any strings as keys, and with values of one type."""

    item: Type

    def read(self, value: Value, like: Value | None = None) -> Value:
        if not isinstance(value, Fields):
            raise Misfit("a dictionary", value)
        return Fields(
            _read_fields(dict.fromkeys(value.fields, self.item), value, like), is_map=True
        )

    def inner_types(self) -> list[Type]:
        return [self.item]

    def renumbered(self, value: Value, step: int) -> Value:
        return _renumbered_fields(lambda key: self.item, value, step)


class Record(BaseType, frozen=True):
    """A TypedDict. Keys that it does not list are ignored."""

    fields: dict[str, Type]
    optional: list[str] = []

    def read(self, value: Value, like: Value | None = None) -> Value:
        if not isinstance(value, Fields):
            raise Misfit(f"a record with {', '.join(self.fields)}", value)
        given = (key for key in self.fields if key in value.fields or key not in self.optional)
        return Fields(_read_fields({key: self.fields[key] for key in given}, value, like))

    def inner_types(self) -> list[Type]:
        return list(self.fields.values())

    def renumbered(self, value: Value, step: int) -> Value:
        return _renumbered_fields(self.fields.get, value, step)


class OrNone(BaseType, frozen=True):
    inner: Type

    def read(self, value: Value, like: Value | None = None) -> Value:
        parts = inner_values(value) if isinstance(self.inner, TupleOf) else []
        # In MATLAB, None for a tuple is `[]` in each output.
        if parts and all(part == Nothing(is_empty=True) for part in parts):
            return Nothing()
        if not isinstance(value, Nothing):
            return self.inner.read(value, like)
        is_due_empty = value.is_empty and like is not None and as_parts(like) == []
        return self.inner.read(value, like) if is_due_empty else Nothing()

    def inner_types(self) -> list[Type]:
        return [self.inner]

    def renumbered(self, value: Value, step: int) -> Value:
        return self.inner.renumbered(value, step)


class FileArgument(BaseType, frozen=True):
    def read(self, value: Value, like: Value | None = None) -> Value:
        if not isinstance(value, File):
            raise Misfit("a File", value)
        return value

    def pack(self, thing: Any) -> Value:
        return self.read(thing if isinstance(thing, File) else from_python(thing))


class FigureResult(BaseType, frozen=True):
    """The function draws, and its reference says what the figure must show."""

    def read(self, value: Value, like: Value | None = None) -> Value:
        if not isinstance(value, Drawn | Requirements):
            raise Misfit("a figure", value)
        return value

    def pack(self, thing: Any) -> Value:
        if not (
            isinstance(thing, list) and thing and all(isinstance(r, Requirement) for r in thing)
        ):
            raise Misfit("a list of requirements from grader.lab.figures", from_python(thing))
        return Requirements(thing)


Type = Numeric | String | ListOf | TupleOf | DictOf | Record | OrNone | FileArgument | FigureResult


def _unsqueezed(value: Value) -> Any:
    """A value's numbers with all their axes, even those of length 1, or None if it has none."""
    if isinstance(value, Items):
        rows = list(map(_unsqueezed, value.items))
        is_even = all(row is not None and row.shape == rows[0].shape for row in rows)
        return np.array(rows) if is_even and (not rows or rows[0].ndim < 8) else as_numbers(value)
    return value.numbers if isinstance(value, Array) else as_numbers(value)


def _read_at(step: int | str, read: Callable[..., _T], *args: Any) -> _T:
    """Read one part of a value.

    If it does not fit, its index or key is added to the Misfit's path.
    """
    try:
        return read(*args)
    except Misfit as misfit:
        misfit.path = (step, *misfit.path)
        raise


def _read_each(types: list[Type], parts: list[Value], models: list[Value]) -> list[Value]:
    return [
        _read_at(index, type.read, part, models[index] if index < len(models) else None)
        for index, (type, part) in enumerate(zip(types, parts, strict=True))
    ]


def _read_fields(types: dict[str, Type], value: Fields, like: Value | None) -> dict[str, Value]:
    def read(key: str) -> Value:
        if key not in value.fields:
            raise Misfit("a value", None)
        return types[key].read(value.fields[key], models.get(key))

    models = like.fields if isinstance(like, Fields) else {}
    return {key: _read_at(key, read, key) for key in types}


def _renumbered_fields(type_of: Callable[[str], Type | None], value: Value, step: int) -> Value:
    if not isinstance(value, Fields):
        return value
    fields = {
        key: known.renumbered(item, step) if (known := type_of(key)) else item
        for key, item in value.fields.items()
    }
    return replace(value, fields=fields)
