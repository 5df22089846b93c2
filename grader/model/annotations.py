"""How a lab's author writes types, and which type each annotation stands for."""

from collections.abc import Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.model import types
from grader.model.figures.required import Requirement
from grader.model.types import Numeric, Type
from grader.model.values import DEEPEST

Number = Annotated[float, Numeric(0)]
Integer = Annotated[int, Numeric(0, "int64")]
Label = Annotated[int, Numeric(0, "int64", ordinal=True)]
Vector = Annotated[NDArray[np.float64], Numeric(1)]
Counts = Annotated[NDArray[np.int64], Numeric(1, "int64")]
Labels = Annotated[NDArray[np.int64], Numeric(1, "int64", ordinal=True)]
Matrix = Annotated[NDArray[np.float64], Numeric(2, limit=4_000)]
Images = Annotated[NDArray[np.uint8], Numeric(2, "uint8", limit=100_000)]
Folds = list[Labels]
DataFile = Annotated[Path, types.FileArgument()]
Drawing = Annotated[list[Requirement], types.FigureResult()]

_T = TypeVar("_T")
Pointwise = Annotated[_T, "pointwise"]

_PLAIN: dict[object, Type] = {
    bool: Numeric(0, "bool"),
    int: Numeric(0, "int64"),
    float: Numeric(0),
    str: types.String(),
}


def type_of(annotation: Any, depth: int = 0) -> Type:
    """The type that an annotation stands for.

    The text of its TypeError completes a sentence that starts with "the argument x" or "the
    result".
    """

    def inner(part: Any) -> Type:
        found = type_of(part, depth + 1)
        if isinstance(found, types.FileArgument | types.FigureResult):
            raise TypeError("cannot have a DataFile or a Drawing inside it")
        return found

    origin, args = get_origin(annotation), get_args(annotation)
    if depth > DEEPEST:
        raise TypeError(f"has types nested more than {DEEPEST} deep")
    if origin is Annotated:
        found = args[1] if isinstance(args[1], Type) else type_of(args[0], depth)
        is_pointwise = "pointwise" in args[1:] and isinstance(found, Numeric)
        return replace(found, pointwise=True, limit=100_000) if is_pointwise else found
    if isinstance(annotation, type) and annotation in _PLAIN:
        return _PLAIN[annotation]
    if is_typeddict(annotation):
        extras = get_type_hints(annotation, include_extras=True)
        fields = {key: inner(_without_qualifier(hint)) for key, hint in extras.items()}
        return types.Record(fields, sorted(annotation.__optional_keys__))
    if origin is list or (origin is tuple and args[1:] == (...,)):
        return types.ListOf(inner(args[0]), is_tuple=origin is tuple)
    if origin is Sequence:
        return types.ListOf(inner(args[0]), is_tuple=None)
    if origin is tuple:
        return types.TupleOf(list(map(inner, args)))
    if origin is dict and args[0] is str:
        return types.DictOf(inner(args[1]))
    if origin in (Union, UnionType) and len(args) == 2 and NoneType in args:
        return types.OrNone(inner(args[args[0] is NoneType]))
    raise TypeError(
        "needs a type that the grader knows: one from grader.lab such as Vector, or bool, int, "
        "float, str, list[T], tuple[...], Sequence[T], dict[str, T], T | None or a TypedDict"
    )


def _without_qualifier(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) in (Required, NotRequired) else hint
