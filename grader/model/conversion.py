"""Plain data to Python objects, and back."""

import numbers
import random
import reprlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from grader.model.values import (
    DEEPEST,
    LONGEST_TEXT,
    MOST_ITEMS,
    MOST_NUMBERS,
    Array,
    Fields,
    File,
    Items,
    Nothing,
    Other,
    Text,
    Value,
    Whole,
)

_LARGEST_WHOLE = 10**4000
_drawing_at_random = threading.RLock()


def to_python(value: Value, folder: Path = Path()) -> Any:
    """Make a new Python object, which the callee may change. Files are written into `folder`."""
    match value:
        case Array():
            return value.numbers.copy() if value.shape else value.numbers.item()
        case Whole(digits):
            return int(digits)
        case Text(text):
            return text
        case Items(items, is_tuple):
            return (tuple if is_tuple else list)(to_python(item, folder) for item in items)
        case Fields(fields):
            return {key: to_python(item, folder) for key, item in fields.items()}
        case File(name, content):
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            return str(path)
    return None


def from_python(thing: Any, most_numbers: float = MOST_NUMBERS, depth: int = 0) -> Value:
    """Convert an object to plain data. One that is too large or has no such form is an `Other`."""
    if thing is None:
        return Nothing()
    if isinstance(thing, str):
        return Text(str(thing)) if len(thing) <= LONGEST_TEXT else Other("a very long text")
    if isinstance(thing, int) and not _fits_an_array(thing):
        return Whole(str(thing)) if abs(thing) < _LARGEST_WHOLE else Other("a huge number")
    if isinstance(thing, numbers.Number) or hasattr(thing, "__array__"):
        return _from_array(np.asarray(thing), most_numbers, depth)
    is_record = isinstance(thing, Mapping) and all(isinstance(key, str) for key in thing)
    if not (is_record or isinstance(thing, list | tuple | range)):
        kind = type(thing).__name__
        # Other objects show their address, which tells nothing and differs between runs.
        is_shown = isinstance(thing, dict | set)
        return Other(f"{kind}: {reprlib.repr(thing)}" if is_shown else f"<{kind}>")
    is_several = is_record or (isinstance(thing, tuple) and len(thing) <= MOST_ITEMS)
    if not is_several and len(thing) <= most_numbers and all(map(_fits_an_array, thing)):
        return Array.like(thing)
    if len(thing) > MOST_ITEMS or depth >= DEEPEST:
        return Other(f"a {type(thing).__name__} of {len(thing)} items")
    if is_record:
        return Fields({str(k): from_python(v, most_numbers, depth + 1) for k, v in thing.items()})
    items = [from_python(item, most_numbers, depth + 1) for item in thing]
    return Items(items, isinstance(thing, tuple))


@contextmanager
def seeded(seed: int = 0) -> Iterator[None]:
    """Seed Python's and NumPy's random numbers for a block, and restore them afterwards.

    A lab's own code may draw at random, and must still give the same answer each time.
    """
    unseeded = vars(np.random.bit_generator)  # Where `default_rng()` gets its entropy.
    with _drawing_at_random:
        before = random.getstate(), np.random.get_state(), unseeded["randbits"]
        random.seed(seed)
        np.random.seed(seed)
        unseeded["randbits"] = random.getrandbits
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])
            unseeded["randbits"] = before[2]


def _from_array(array: Any, most_numbers: float, depth: int) -> Value:
    if array.size > most_numbers or array.ndim > 8:
        return Other(f"an array of shape {array.shape}")
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.dtype.kind in "biuf" or all(map(_fits_an_array, array.flat)):
        return Array.like(array)
    if array.dtype.kind == "U" or (array.dtype.kind == "O" and array.ndim):
        return from_python(array.tolist(), most_numbers, depth)
    return Other(f"{array.dtype}: {reprlib.repr(array.tolist())}")


def _fits_an_array(thing: Any) -> bool:
    if isinstance(thing, int):
        return -(2**63) <= thing < 2**63
    # Decimal is a Number but not a Real.
    return isinstance(thing, float | np.bool_ | numbers.Real) or (
        isinstance(thing, numbers.Number) and not isinstance(thing, numbers.Complex)
    )
