"""The Python and the packages that grading has, which a kit tells the students."""

import os
import site
import sys
from collections.abc import Iterable
from importlib.metadata import version

from grader.locations import SOLUTION_PACKAGES
from grader.model.protocol import Platform

_NUMERICAL = ("matplotlib", "numpy", "scipy")


def this_platform() -> Platform:
    folders = filter(os.path.isdir, site.getsitepackages())
    installed = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)}
    modules = installed.union(sys.stdlib_module_names) - {path.name for path in SOLUTION_PACKAGES}
    return Platform(
        python=sys.version_info[:2],
        libraries={name: version(name) for name in _NUMERICAL},
        modules=sorted(filter(str.isidentifier, modules)),
    )


def requirements(platform: Platform, lowest: str, packages: Iterable[str]) -> str:
    """A kit's requirements.txt, made from the lowest versions and the lab's own packages.

    The numerical libraries are capped at grading's version and not pinned to it, so that a Python
    which lacks that very version gets the nearest one.
    """
    lines = ["# Grading uses Python {}.{}.".format(*platform.python), "--prefer-binary"]
    for line in lowest.splitlines():
        if exact := platform.libraries.get(line.partition(">")[0]):
            major, minor = map(int, exact.split(".")[:2])
            line += f",<{major}.{minor + 1}  # Grading uses {exact}."
        lines.append(line)
    return "\n".join([*lines, *packages, ""])
