"""How far a value is from the expected one, and where."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.model.figures.meeting import meets
from grader.model.types import Path
from grader.model.values import (
    Array,
    Fields,
    Items,
    Nothing,
    Requirements,
    Value,
    as_numbers,
    as_parts,
)

#: An entry's error is measured against at least this share of the largest entry, since far smaller
#: entries are mostly rounding.
SMALLEST_SHARE = 1e-2
#: The scale of an expected value that is all zeros.
SCALE_OF_ZERO = 1e-7


class Difference(NamedTuple):
    #: The largest relative error. It is infinite where the two differ in form, or must be equal.
    error: float
    #: The part that has it, with both values there. None stands for a key that one of them lacks.
    path: Path = ()
    actual: Value | None = None
    expected: Value | None = None


def matches(actual: Value, expected: Value, tolerance: float) -> bool:
    return actual == expected or difference(actual, expected).error <= tolerance


def difference(actual: Value | None, expected: Value | None, path: Path = ()) -> Difference:
    def worst(pairs: Iterable[tuple[int | str, Value | None, Value | None]]) -> Difference:
        found = (difference(one, other, (*path, step)) for step, one, other in pairs)
        return max(found, key=lambda each: each.error, default=Difference(0))

    error = 0 if actual == expected else math.inf
    if error and actual and expected:
        if isinstance(expected, Fields) and isinstance(actual, Fields):
            keys = expected.fields | actual.fields
            return worst((key, actual.fields.get(key), expected.fields.get(key)) for key in keys)
        if isinstance(expected, Items) and not _is_vector(expected):
            parts = as_parts(actual)
            if parts is not None and len(parts) == len(expected.items):
                return worst(zip(range(len(parts)), parts, expected.items, strict=True))
        else:
            error = _error(actual, expected)
    return Difference(error, path, actual, expected)


def _is_vector(items: Items) -> bool:
    """Whether it is a list of real numbers, which is compared on one scale as a vector is."""
    are_real = (isinstance(i, Array) and (i.shape, i.dtype) == ((), "float64") for i in items.items)
    return not items.is_tuple and all(are_real)


def _error(actual: Value, expected: Value) -> float:
    if isinstance(expected, Requirements):
        return 0.0 if meets(actual, expected) else math.inf
    if isinstance(expected, Nothing) and isinstance(actual, Nothing):
        return 0.0
    got, wanted = as_numbers(actual), as_numbers(expected)
    is_numeric = isinstance(expected, Array | Items)
    if not is_numeric or got is None or wanted is None or got.shape != wanted.shape:
        return math.inf
    if wanted.dtype != float:  # Whole numbers are exact.
        return 0.0 if (got == wanted).all() else math.inf
    return _relative_error(got.astype(float), wanted)


def _relative_error(got: NDArray[np.float64], wanted: NDArray[np.float64]) -> float:
    differs = (got != wanted) & ~(np.isnan(got) & np.isnan(wanted))
    largest = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    scales = np.maximum(np.abs(wanted[differs]), largest * SMALLEST_SHARE or SCALE_OF_ZERO)
    with np.errstate(all="ignore"):
        worst = float((np.abs(got[differs] - wanted[differs]) / scales).max(initial=0))
    return math.inf if math.isnan(worst) else worst  # One of the two is not a finite number.
