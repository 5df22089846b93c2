"""Doubts that come from reading a submission's files as a whole, and that no call can show."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from grader.intake.work import Work, defined_in
from grader.judge.tasks import LONGEST_REMARK
from grader.lab.definition import Lab
from grader.locations import shipped_labs
from grader.model.holds import Hold
from grader.model.notebooks import read_notebook
from grader.model.observations import Observations
from grader.model.protocol import Absent
from grader.model.results import Note, Result

_MOST_NAMED = 5
#: Files of the kit, which some students hand in with their work.
_KIT_FILES = ("check.py", "test_check.py")
_COMMENT = re.compile(r"^[ \t]*[#%].*", re.MULTILINE)
_FUNCTION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_TASK = re.compile(r"^@task\b.*?^(?:def|class) (\w+)", re.MULTILINE | re.DOTALL)


def wrong_submission(lab: Lab, work: Work, result: Result, seen: Observations) -> Hold | None:
    """A hold if most tasks are missing because the wrong files may have been handed in.

    They may be another lab's, or have no function of this lab. The untouched starter is not held.
    """
    written = sum(bool(task.place) for task in result.tasks)
    required = [task for task in result.tasks if not task.bonus]
    if 2 * sum(task.verdict == "missing" for task in required) < len(required):
        return None
    own = {name for task in lab.tasks for name in task.names} | supplied_by(lab.folder)
    code = {name: text for name, text in work.code.items() if not name.endswith(_KIT_FILES)}
    foreign = {name: defined_in(text) - own for name, text in code.items()}
    for other, tasks in _tasks_of_other_labs(lab.folder).items():
        if len(theirs := tasks.intersection(set().union(*foreign.values()))) > written:
            text = (
                f"It has {len(theirs)} functions of the lab `{other}`, and {written} of this one."
            )
            return Hold(
                "other_lab", text, max(foreign, key=lambda name: len(foreign[name] & theirs))
            )
    absent = [run.function for run in seen.runs.values() if isinstance(run.function, Absent)]
    hint = next((each.hint[:LONGEST_REMARK] for each in absent if each.hint), "")
    is_starter = any(each.is_stub for each in absent) and not (
        any(foreign.values()) or work.has_documents or hint
    )
    if written or is_starter:
        return None
    names = sorted(work.files)
    listed = ", ".join(names[:_MOST_NAMED]) + " and more" * bool(names[_MOST_NAMED:])
    found = "No function of this lab is written in it." if names else "It holds no files."
    return Hold("nothing", f"Nothing to grade was found. {hint or found}", listed)


def unseen_forbidden(lab: Lab, work: Work, result: Result) -> Iterator[Note]:
    """Flag each forbidden name that is in the source, although no call was seen to use it.

    Calls are watched inside the student's own process, where code can get around the watch.
    """
    earning = {task.id for task in result.tasks if task.score}
    if any("forbidden" in task.mistakes for task in result.tasks):
        return
    forbidden = {name for task in lab.tasks if task.id in earning for name in task.forbids}
    for word in sorted({name.rpartition(".")[2] for name in forbidden}):
        for name, content in work.code.items():
            if word.encode() in content and _uses(word, name, content):
                text = (
                    f"The source names `{word}`, which a task forbids. No call was seen to use it."
                )
                yield Note(text, name, needs_review=True)


def _uses(word: str, name: str, content: bytes) -> bool:
    if name.lower().endswith(".ipynb"):
        code = read_notebook(content).code
    else:
        code = content.decode(errors="replace")
    # A starter's docstring names it between backticks, which is no use of it.
    return bool(re.search(rf"\b{re.escape(word)}\b(?!`)", _COMMENT.sub("", code)))


@cache
def supplied_by(lab: Path) -> set[str]:
    """The names of the helpers that a lab's starters come with, found without running the lab."""
    starter = lab / "starter.py"
    in_python = _FUNCTION.findall(starter.read_text(encoding="utf-8")) if starter.exists() else []
    return {*in_python, *(path.stem for path in lab.glob("matlab/*.m"))}


@cache
def _tasks_of_other_labs(lab: Path) -> dict[str, set[str]]:
    """The task names of each lab that we ship or that lies beside this one, by the lab's name."""
    beside = (file.parent for file in sorted(lab.parent.glob("*/lab.py")))
    return {
        other.name: {
            name
            for module in other.glob("*.py")
            for name in _TASK.findall(module.read_text(encoding="utf-8", errors="replace"))
        }
        for other in (*shipped_labs().values(), *beside)
        if other != lab
    }
