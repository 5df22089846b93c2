"""Adjusting a library as soon as student code imports it, without importing it for them."""

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def when_imported(name: str, adjust: Callable[[ModuleType], None]) -> None:
    if name in sys.modules:
        adjust(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, adjust))


def do_nothing(*args: Any, **options: Any) -> None:
    """Takes the place of a function that has no use while grading."""


class _Watcher:
    def __init__(self, name: str, adjust: Callable[[ModuleType], None]) -> None:
        self._name, self._adjust = name, adjust

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        # It stays on the path afterwards, since code may look for a library before importing it.
        sys.meta_path.remove(self)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            sys.meta_path.insert(0, self)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_adjust(module: ModuleType) -> None:
                run(module)
                self._adjust(module)

            spec.loader.exec_module = run_and_adjust  # type: ignore[method-assign]
        return spec
