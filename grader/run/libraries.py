"""Telling from its text whether code is lean: whether NumPy and Python's own modules will do.

The fork of an interpreter that holds no more than these costs about half as much. Code that is
wrongly taken for lean still works, since it can import any library itself.
"""

import contextlib
import itertools
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

_PYTHON = (".py", ".ipynb")
_LIGHT_MODULES = {*sys.stdlib_module_names, "grader", "numpy", "selfcheck"}
#: No word boundary comes first, as a notebook's line may begin after a written `\n`.
_IMPORT = re.compile(rb"(?:from[ \t]++\.*+([\w.]*+)[ \t]++)?import[ \t]++([\w., \t]*+)")
#: Ways to a library without an import statement. The last is a notebook's magic or shell line.
_ROUNDABOUT = re.compile(
    rb"scipy|matplotlib|pylab|__import__|importlib|runpy|pickle|exec\(|eval\(|get_ipython"
    rb'|(?:\n|\\n|")[ \t]*+[%!][%a-z]{3}'
)
#: More code than this is not worth reading.
_MOST_BYTES = 2**18
_MOST_SAMPLED = 30


def is_lean(files: Mapping[str, bytes]) -> bool:
    """Whether the code needs only NumPy and the standard library. If unsure, answer False."""
    texts = [text for name, text in files.items() if name.lower().endswith(_PYTHON)]
    if sum(map(len, texts)) > _MOST_BYTES or any(map(_ROUNDABOUT.search, texts)):
        return False
    own = {part.partition(".")[0] for name in files for part in PurePosixPath(name).parts}
    imported = {
        re.split(rb"[. \t]", module.strip())[0].decode()
        for text in texts
        for package, names in _IMPORT.findall(text)
        for module in ([package] if package else names.split(b","))
    }
    return imported - own <= _LIGHT_MODULES


def looks_lean(path: Path) -> bool:
    """Guess from a few files whether a submission or a class is lean. Archives are not opened."""
    paths = itertools.islice(path.rglob("*"), _MOST_SAMPLED) if path.is_dir() else [path]
    sample = {}
    for each in paths:
        if each.suffix.lower() in (*_PYTHON, ".m") and os.path.isfile(each):
            with contextlib.suppress(OSError), each.open("rb") as file:
                sample[each.name] = file.read(_MOST_BYTES + 1)
    return bool(sample) and is_lean(sample)
