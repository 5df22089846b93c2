"""The plain data that crosses between a lab, the judge and student code. Never pickles."""

from __future__ import annotations

import math
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from grader.model.array import Array as Array
from grader.model.figures.drawn import Drawn as Drawn
from grader.model.figures.required import Requirements as Requirements

MOST_NUMBERS, MOST_ITEMS, LONGEST_TEXT, DEEPEST = 200_000, 5_000, 100_000, 6


class Whole(Struct, tag="whole", frozen=True):
    """A whole number that does not fit 64 bits."""

    digits: Annotated[str, Meta(pattern=r"^-?[1-9][0-9]{0,3999}$")]


class Text(Struct, tag="text", frozen=True):
    text: str


class Items(Struct, tag="items", frozen=True):
    """A list, a tuple, a cell array, or a function's several results."""

    items: list[Value]
    is_tuple: bool = False


class Fields(Struct, tag="fields", frozen=True):
    """A dictionary, a struct or a map."""

    fields: dict[str, Value]
    #: Whether it is a map, whose keys need not be names that a MATLAB struct could have.
    is_map: bool = False


class Nothing(Struct, tag="nothing", frozen=True):
    """`None`, or no output."""

    #: Whether it is MATLAB's `[]`, which may also stand for an empty vector.
    is_empty: bool = False


class Other(Struct, tag="other", frozen=True):
    """Anything else that a function returned. It equals nothing."""

    description: str


class File(Struct, tag="file", frozen=True):
    """An argument that the function receives as the path of a fresh copy."""

    name: str
    content: bytes


Value = Array | Whole | Text | Items | Fields | Nothing | Other | File | Drawn | Requirements


def as_numbers(value: Value) -> NDArray[Any] | None:
    """The value as an array without axes of length 1, so that rows, columns and lists agree."""
    match value:
        case Array():
            return value.numbers.squeeze()
        case Whole(digits):
            return np.array(float(digits))
        case Nothing(is_empty=True):
            return np.empty(0)
        case Items(items):
            rows = [row for item in items if (row := as_numbers(item)) is not None]
            if len(rows) == len(items) and len({row.shape for row in rows}) <= 1:
                return np.array(rows).squeeze() if not rows or rows[0].ndim < 8 else None
    return None


def as_parts(value: Value) -> list[Value] | None:
    """A value's parts: a list's items, or an array's entries or rows. None if it has no parts."""
    if isinstance(value, Items):
        return value.items
    numbers = as_numbers(value)
    if numbers is None or numbers.ndim == 0 or len(numbers) > MOST_NUMBERS:
        return None
    return [Array.like(part) for part in numbers]


def inner_values(value: Value) -> list[Value]:
    if isinstance(value, Fields):
        return list(value.fields.values())
    return value.items if isinstance(value, Items) else []


def size_of(value: Value) -> int:
    """How many numbers or other single things it holds."""
    if isinstance(value, Items | Fields):
        return sum(map(size_of, inner_values(value)))
    return math.prod(value.shape) if isinstance(value, Array) else 1
