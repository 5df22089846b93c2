"""Checking a running notebook: the cells that it has run are graded as a notebook of their own."""

import json
import sys
from pathlib import Path

from grader.errors import GraderError
from grader.kit.selfcheck.kit import Kit
from grader.model.notebooks import Cell, Notebook
from grader.model.protocol import LIVE_NOTEBOOK
from grader.reports.terminal import terminal_report


def main(folder: Path) -> None:
    """Read the tasks to check and the cells from standard input, and print the report.

    Cell 3 in the report is the notebook's `In [3]`.
    """
    only, cells = json.load(sys.stdin)
    kit = Kit(folder)
    files = kit.work()
    if cells:
        # The saved notebook is older than the cells, and must not compete with them.
        saved = f"{kit.plan.lab}.ipynb"
        files = {name: content for name, content in files.items() if name != saved}
        files[LIVE_NOTEBOOK] = Notebook([Cell("code", cell) for cell in cells]).encode()
    try:
        result = kit.check(files, only, first=LIVE_NOTEBOOK if cells else "")
    except GraderError as error:
        print(error)
        return
    # The cells include failed ones that were mended since, so notes on them would mislead.
    result.notes = [note for note in result.notes if not note.place.startswith(LIVE_NOTEBOOK)]
    print(terminal_report(result, colour=bool(cells), width=88))
