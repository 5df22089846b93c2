"""A lab's checks and drivers as plain data, from which any process can make the function again."""

import builtins
import linecache
import sys
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType, SimpleNamespace
from typing import Any

from msgspec import Struct

from grader.model import annotations, checks

#: What tracebacks call the file.
CHECKS_FILE = "the lab's checks.py"


class Shared(Struct, frozen=True):
    """A function from a lab's checks.py, or one of the grader's own checks with its options."""

    name: str
    #: The text of the lab's checks.py. Empty for one of the grader's own checks.
    source: str = ""
    options: dict[str, float] = {}

    @property
    def function(self) -> Callable[..., Any]:
        names = _run(self.source) if self.source else vars(checks)
        return partial(names[self.name], **self.options) if self.options else names[self.name]


@cache
def _run(source: str) -> dict[str, Any]:
    """Run a lab's checks.py once, and return its globals."""
    linecache.cache[CHECKS_FILE] = (len(source), None, source.splitlines(True), CHECKS_FILE)
    # Data classes and type hints look their module up by its name.
    name = f"lab_checks_{len(sys.modules)}"
    module = sys.modules[name] = ModuleType(name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    # Checks are assertions, which `python -O` would otherwise drop.
    exec(compile(source, CHECKS_FILE, "exec", optimize=0), vars(module))
    return vars(module)


def _import(name: str, *args: Any) -> Any:
    """The `__import__` of a checks.py, which makes up `grader.lab` from its types and checks.

    Neither a kit nor a runner has the real module.
    """
    if name not in ("grader", "grader.lab"):
        return __import__(name, *args)
    lab = SimpleNamespace(**vars(annotations) | vars(checks))
    return lab if name == "grader.lab" and args[2] else SimpleNamespace(lab=lab)
