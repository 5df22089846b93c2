"""The command `python check.py`, with which students check and pack their work."""

import argparse
import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from grader.errors import GraderError
from grader.run.spawn import Spawned, spawn_python


def main(folder: Path) -> NoReturn:
    parser = argparse.ArgumentParser(description="Check your work on the public cases.")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="check only this function")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write the result as a page")
    parser.add_argument("--pack", action="store_true", help="make the zip to hand in")
    options = parser.parse_args()
    if options.html and (options.html.suffix != ".html" or options.html.name == "handout.html"):
        parser.error(f"the page cannot be called {options.html}. Try: --html report.html")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    spare = spawn_python()  # Started now, the runner imports NumPy while this process does.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle BLAS threads would take the runner's core.
    gc.disable()  # This process is too brief to need garbage collection, even at its exit.
    try:
        sys.exit(0 if _run(folder, options, spare) else 1)
    except ModuleNotFoundError as error:
        parser.exit(2, f"{error.name} is missing. Run: pip install -r requirements.txt\n")
    except (GraderError, OSError) as error:
        parser.exit(2, f"Error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130)
    finally:
        spare.close()
        gc.freeze()


def _run(folder: Path, options: argparse.Namespace, spare: Spawned) -> bool:
    """Check the work and report on it. Return whether the command should exit with 0."""
    from grader.kit.selfcheck.kit import Kit
    from grader.reports import wording
    from grader.reports.terminal import print_report

    kit = Kit(folder)
    work = kit.work()
    result = kit.check(work, [] if options.pack else options.tasks, spare)
    if options.pack:
        from grader.kit.selfcheck.packing import pack

        print(*pack(kit, work, result), sep="\n")
    else:
        print_report(result)
    if options.html:
        from grader.reports.feedback import feedback_page

        options.html.write_text(feedback_page(result), encoding="utf-8")
        print(f"The page is {options.html}.")
    acceptable = ("passed",) if options.tasks else ("passed", "untried")
    return options.pack or all(wording.outcome(task).kind in acceptable for task in result.tasks)
