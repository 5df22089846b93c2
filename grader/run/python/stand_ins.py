"""Putting stand-ins in the place of a student's failed helpers, for the length of one call."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from grader.model.conversion import from_python, to_python
from grader.model.protocol import Answer, Ask
from grader.run.python.loader import Namespace

Function = Callable[..., Any]


def stand_in(
    name: str, parameters: list[str], original: Function | None, ask: Callable[[Ask], Answer]
) -> Function:
    """Make a replacement for a helper. It holds no solution, and asks the grader for each value."""
    own = inspect.unwrap(original) if original else None
    listed = list(inspect.signature(own).parameters.values()) if inspect.isfunction(own) else []
    # Callers use the student's own names for the parameters, and may rely on their own defaults.
    in_order = [each for each in listed if each.kind <= each.POSITIONAL_OR_KEYWORD]
    renamed = {each.name: lab_name for each, lab_name in zip(in_order, parameters, strict=False)}
    defaults = {
        renamed.get(each.name, each.name): from_python(each.default)
        for each in listed
        if each.default is not each.empty
    }

    def asking(*args: Any, **keywords: Any) -> Any:
        given = [from_python(arg) for arg in args[: len(parameters)]]
        named = {renamed.get(key, key): from_python(arg) for key, arg in keywords.items()}
        # The student's names for the parameters are unknown, so pass the keywords in order.
        if not listed and named.keys() - set(parameters):
            given, named = [*given, *named.values()], {}
        named = {key: arg for key, arg in named.items() if key in parameters}
        answer = ask(Ask(name, given, named, defaults))
        if answer.value is None:
            raise ValueError(f"{name}: {answer.refusal}")
        result = to_python(answer.value)
        return tuple(map(_as_numpy_gives, result)) if answer.is_several else _as_numpy_gives(result)

    return asking


def _as_numpy_gives(result: Any) -> Any:
    """Turn a float into a NumPy scalar, since callers may use methods that a float lacks."""
    return np.float64(result) if isinstance(result, float) else result


@contextmanager
def replaced(
    namespaces: list[Namespace], name: str, original: Function | None, new: Function
) -> Iterator[None]:
    """Rebinds `name`, and every other name for `original`, in all of the student's files."""
    before = []
    for namespace in namespaces:
        aliases = [key for key, value in namespace.items() if original and value is original]
        for key in {*aliases, name}:
            if key not in namespace or callable(namespace[key]):
                before.append((namespace, key, namespace.get(key)))
                namespace[key] = new
    try:
        yield
    finally:
        for namespace, key, old in before:
            namespace[key] = old
            if old is None:
                del namespace[key]


@contextmanager
def diverted(original: Function | None, new: Function) -> Iterator[None]:
    """Swap the code inside `original`, so that it forwards each call to `new`.

    This reaches callers that hold the function itself, such as partials, defaults and tables.
    """
    if not inspect.isfunction(original) or original.__closure__:
        yield
        return
    before = original.__code__, original.__kwdefaults__
    original.__code__, original.__kwdefaults__ = _forward.__code__, {"_to": new}
    try:
        yield
    finally:
        original.__code__, original.__kwdefaults__ = before


def _forward(*args: Any, _to: Function, **keywords: Any) -> Any:
    return _to(*args, **keywords)
