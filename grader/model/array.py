"""Numbers as plain data."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

DType = Literal["float64", "int64", "uint8", "bool"]


class Array(Struct, tag="array", frozen=True):
    """Numbers in row-major order. A single number has the shape ()."""

    shape: tuple[int, ...]
    data: bytes
    dtype: DType = "float64"

    def __post_init__(self) -> None:
        if self.shape and (len(self.shape) > 8 or min(self.shape) < 0 or max(self.shape) >= 2**24):
            raise ValueError("no array has this shape")
        bytes_each = 1 if self.dtype in ("uint8", "bool") else 8
        if self.size * bytes_each != len(self.data) or (not self.data and sum(self.shape) > 128):
            raise ValueError("the data does not fill the shape")

    @classmethod
    def of(cls, numbers: ArrayLike, dtype: DType = "float64") -> Array:
        array = np.asarray(numbers, dtype)
        shape = array.shape if array.size else (0,)
        return cls(shape, array.tobytes(), dtype)

    @classmethod
    def like(cls, numbers: ArrayLike) -> Array:
        """Make an array that keeps truth values and whole numbers, and has floats for the rest."""
        array = np.asarray(numbers)
        is_whole = array.dtype.kind in "iu" and np.can_cast(array.dtype, np.int64)
        return cls.of(array, "bool" if array.dtype == bool else "int64" if is_whole else "float64")

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def numbers(self) -> NDArray[Any]:
        """A read-only NumPy view of the data."""
        return np.frombuffer(self.data, self.dtype).reshape(self.shape)
