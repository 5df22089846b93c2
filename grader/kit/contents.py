"""Every file of a kit."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.course.answers import ANSWERS_FILE
from grader.course.assignment import Assignment
from grader.intake.files import Files
from grader.kit import starters
from grader.kit.handout import handout_page
from grader.kit.platform import requirements, this_platform
from grader.kit.selfcheck.kit import MANIFEST, KitContents, digest
from grader.locations import TEMPLATES
from grader.model.languages import LANGUAGES, MOST_SHOWN
from grader.model.plans import Plan
from grader.model.values import Array, File, inner_values

_GRADER = Path(__file__).parents[1]
#: The self-check is these very modules. Nothing that loads or plans a lab is among them.
_SELF_CHECK = """
    __init__.py errors.py locations.py model/**/*.py judge/*.py kit/__init__.py kit/selfcheck/*.py
    intake/__init__.py intake/archives.py intake/entries.py intake/files.py intake/work.py
    run/*.py run/python/*.* run/python/edits/*.py
    run/octave/*.py run/octave/runner/*.m run/octave/library/*.*
    reports/__init__.py reports/charts.py reports/feedback.py reports/pages.py reports/terminal.py
    reports/colouring.py reports/wording.py
"""
_REQUIREMENTS = "requirements.txt"
_SELF_CHECK_TEMPLATES = "base.html charts.css feedback.html marks.html"


def kit_files(assignment: Assignment, plan: Plan) -> Files:
    """`plan` is public."""
    lab, questions = assignment.counted, assignment.policy.questions
    grading, data_file = this_platform(), plan.data_file
    plan = replace(plan, grading=grading)
    to_fill_in = {
        f"{lab.name}.py": starters.python_module(lab, questions).encode(),
        f"{lab.name}.ipynb": starters.notebook(lab, questions).encode(),
        **({ANSWERS_FILE: starters.answers(questions).encode()} if questions else {}),
        **{
            f"matlab/{task.id}.m": starters.matlab_stub(task).encode()
            for task in lab.tasks
            if not task.driver
        },
    }
    examples = [arg for task in plan.tasks for case in task.cases for arg in case.args]
    files = {
        "handout.html": handout_page(assignment, plan).encode(),
        **to_fill_in,
        **{f"matlab/{name}.m": text.encode() for name, text in plan.matlab_helpers.items()},
        **({data_file.name: data_file.content} if data_file else {}),
        **{arg.name: arg.content for arg in examples if isinstance(arg, File)},
        **dict(_large_arguments(plan)),
        **dict(_copies(lab.folder, "checks.py", "selfcheck/")),
        **dict(_copies(TEMPLATES / "kit", "*.* selfcheck/*.py", "")),
        **dict(_copies(_GRADER, _SELF_CHECK, "selfcheck/grader/")),
        **dict(_copies(TEMPLATES, _SELF_CHECK_TEMPLATES, "selfcheck/templates/")),
    }
    files[_REQUIREMENTS] = requirements(
        grading, files[_REQUIREMENTS].decode(), lab.packages
    ).encode()
    digests = {name: digest(content) for name, content in files.items()}
    return files | {MANIFEST: msgspec.json.encode(KitContents(plan, digests, list(to_fill_in)))}


def _large_arguments(plan: Plan) -> Iterator[tuple[str, bytes]]:
    """The files from which a shown call loads what is too large to type."""
    for name, language in LANGUAGES.items():
        forms = (form for task in plan.in_language(name).tasks for form in (task, *task.variants))
        waiting = [arg for form in forms for case in form.cases for arg in case.args]
        for value in waiting:  # It grows meanwhile.
            waiting += inner_values(value)
            if isinstance(value, Array) and value.size > MOST_SHOWN:
                yield language.file_for(value), language.saved(value)


def _copies(folder: Path, patterns: str, prefix: str) -> Iterator[tuple[str, bytes]]:
    for pattern in patterns.split():
        for path in sorted(folder.glob(pattern)):
            yield prefix + path.relative_to(folder).as_posix(), path.read_bytes()
