"""Choosing a submission's language. A kit has starters in both, and students fill in either."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePosixPath

from grader.model.languages import LANGUAGES
from grader.model.observations import Observations
from grader.model.paths import is_within
from grader.model.plans import Plan
from grader.model.protocol import Remark
from grader.model.results import LanguageName
from grader.run.budget import Budget
from grader.run.observe import observe
from grader.run.process import Launcher
from grader.run.program import Program, PythonProgram

Files = Mapping[str, bytes]


def _matlab_program(plan: Plan, files: Files, first: str) -> Program:
    from grader.run.octave.layout import Layout
    from grader.run.octave.program import OctaveProgram

    return OctaveProgram(plan, Layout(plan, files, first))


#: How each language's files become a program. Of two with as many tasks, the first is graded.
PROGRAMS: dict[LanguageName, Callable[[Plan, Files, str], Program]] = {
    "python": PythonProgram,
    "matlab": _matlab_program,
}


def observe_submission(
    plan: Plan,
    files: Files,
    launcher: Launcher,
    budget: Budget,
    first: str = "",
    only: Collection[str] = (),
) -> tuple[Program, Observations]:
    """Run a submission, and return the program that counts with what was seen of it.

    The language of the file or folder `first` counts. Without that, the one with more tasks does.
    """
    files = _with_data(plan, files)
    chosen = [name.lower() for name in files if is_within(name, first or name)]
    present = [n for n in PROGRAMS if any(file.endswith(LANGUAGES[n].suffixes) for file in chosen)]
    programs = [
        PROGRAMS[name](plan.in_language(name), files, first) for name in present or [plan.language]
    ]
    observed = [(program, observe(program, launcher, budget, only=only)) for program in programs]
    (program, seen), *others = sorted(observed, key=lambda pair: -pair[1].written)
    for _, other in others:
        if other.written:
            graded = LANGUAGES[program.plan.language].title
            text = f"There is work in both languages. {graded} was graded: it has no fewer tasks."
            seen.remarks.append(Remark(text, needs_review=True))
            places = [getattr(run.function, "place", "") for run in other.runs.values()]
            seen.rivals += [n for n in files if any(p.startswith(f"{n}, ") for p in places)][:1]
    return program, seen


def _with_data(plan: Plan, files: Files) -> Files:
    """Add the kit's data file if the code names it, so that the code finds it as it did at home."""
    data = plan.data_file
    if data is None or any(is_within(name, data.name) for name in files):
        return files
    name, stem = (re.escape(part.encode()) for part in (data.name, PurePosixPath(data.name).stem))
    mention = re.compile(rb"""%s|load\w*[ ('"\\]{1,4}%s\b""" % (name, stem))
    suffixes = tuple(suffix for each in LANGUAGES.values() for suffix in each.suffixes)
    code = (text for path, text in files.items() if path.lower().endswith(suffixes))
    return {**files, data.name: data.content} if any(map(mention.search, code)) else files
