"""The files that students fill in. Signatures and statements come from the lab's tasks."""

import inspect
import textwrap
from collections.abc import Mapping
from typing import Any

from nbformat import v4

from grader.course.answers import PLACEHOLDER, answer_heading
from grader.course.policy import Question
from grader.lab.definition import Function, Lab, Task
from grader.model.conversion import from_python
from grader.model.languages import LANGUAGES
from grader.model.types import DictOf, ListOf, OrNone, Record, TupleOf
from grader.model.values import Other
from grader.reports.wording import worth

_HOW = 'Fill in each function and run its cell. `check("name")` then checks it.'
_MATLAB_CONVENTIONS = "Vectors are rows. Classes and indices count from 1."
_MATLAB_NOTIONS = {
    ListOf: "Lists are cell arrays.",
    Record: "A record is a struct.",
    DictOf: "A dictionary is a containers.Map.",
    OrNone: "None is [].",
}
_HAND_IN = "When you are done, save, and run `python check.py --pack` in a terminal."


def python_module(lab: Lab, questions: Mapping[str, Question]) -> str:
    header = f'"""{lab.title}. Fill in the functions, then run `python check.py`."""\n\n'
    asked = [
        _commented("\n\n".join(_question_and_answer(*each)), "#") for each in questions.items()
    ]
    return header + "\n\n\n".join([_preamble(lab), *map(_python_stub, lab.tasks), *asked]) + "\n"


def answers(questions: Mapping[str, Question]) -> str:
    """The text of answers.md, for those who use MATLAB or want to answer outside their code."""
    return (
        "\n\n".join(part for each in questions.items() for part in _question_and_answer(*each))
        + "\n"
    )


def _question_and_answer(id: str, question: Question) -> tuple[str, str]:
    """The Markdown that asks a question, and the Markdown in which to answer it."""
    return (
        f"## Question: {question.title} ({worth(question.points)})\n\n{question.prompt.strip()}",
        f"### {answer_heading(id)}\n\n{PLACEHOLDER}",
    )


def notebook(lab: Lab, questions: Mapping[str, Question]) -> str:
    cells = [
        ("markdown", f"# {lab.title}\n\nThe whole story is in `handout.html`. {_HOW}"),
        ("code", f"{_preamble(lab)}\n\n\nfrom selfcheck import check"),
    ]
    for task in lab.tasks:
        cells += [
            (
                "markdown",
                f"## {task.title} ({worth(task.points, task.bonus)})\n\n{task.description}",
            ),
            ("code", _python_stub(task, documented=False)),
        ]
    cells += [
        ("markdown", part) for each in questions.items() for part in _question_and_answer(*each)
    ]
    cells += [("markdown", f"## Check your work\n\n{_HAND_IN}"), ("code", "check()")]
    new_cell: dict[str, Any] = {"markdown": v4.new_markdown_cell, "code": v4.new_code_cell}
    book = v4.new_notebook(  # type: ignore[no-untyped-call]
        cells=[new_cell[kind](text, id=f"cell-{i}") for i, (kind, text) in enumerate(cells)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    return str(v4.writes(book))  # type: ignore[no-untyped-call]


def matlab_stub(task: Task) -> str:
    count = 0 if task.draws else len(task.result.items) if isinstance(task.result, TupleOf) else 1
    outputs = (
        f"[{', '.join(f'result{i + 1}' for i in range(count))}] = "
        if count > 1
        else "result = " * count
    )
    types = [inner for each in (*task.parameters.values(), task.result) for inner in each.walk()]
    notions = (_MATLAB_NOTIONS[kind] for kind in _MATLAB_NOTIONS if kind in map(type, types))
    text = f"{task.title}\n\n{task.description}\n\n{' '.join([_MATLAB_CONVENTIONS, *notions])}"
    header = f"function {outputs}{task.id}({', '.join(task.parameters)})"
    return f"{header}\n{_commented(text, '%')}\n\nerror('Not written yet.');\nend\n"


def _commented(text: str, sign: str) -> str:
    return "\n".join(f"{sign} {line}".rstrip() for line in text.splitlines())


def signature(function: Function) -> str:
    """A function's name and parameters, with their defaults.

    The lab's types are left out, because students do not have them.
    """
    bare = [
        each.replace(annotation=each.empty, default=_as_default(each.default))
        for each in inspect.signature(function).parameters.values()
    ]
    return f"{function.__name__}{inspect.Signature(bare)}"


def outline(task: Task) -> str:
    """What the handout shows of a task: a function's signature, or a class with its methods."""
    is_class = inspect.isclass(task.reference)
    return _python_stub(task, documented=False) if is_class else signature(task.reference)


class _Source(str):
    """Source code that a signature prints as it is, without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _as_default(default: Any) -> Any:
    """A default value as a starter can spell it. One that students do not have becomes None."""
    if default is inspect.Parameter.empty:
        return default
    if isinstance(value := from_python(default), Other):  # Such as a function of the lab's.
        return None
    is_array = hasattr(default, "__array__")
    return _Source(LANGUAGES["python"].show(value, exactly=True)) if is_array else default


def _preamble(lab: Lab) -> str:
    """The imports and helpers that the lab supplies."""
    path = lab.folder / "starter.py"
    return path.read_text(encoding="utf-8").strip() if path.exists() else "import numpy as np"


def _python_stub(task: Task, documented: bool = True) -> str:
    text = f"{task.title}\n\n{task.description}" if documented else ""
    if not inspect.isclass(task.reference):
        return _function_stub(task.reference, text)
    methods = [
        ("" if inspect.isfunction(member) else f"@{type(member).__name__}\n")
        + _function_stub(function, inspect.getdoc(function) or "")
        for name, member in vars(task.reference).items()
        if inspect.isfunction(
            function := getattr(member, "fget", getattr(member, "__func__", member))
        )
        # Skips the methods that `dataclass` generates.
        and function.__code__.co_filename != "<string>"
        and (name.endswith("__") or not name.startswith("_"))
    ]
    body = _docstring(text) + "\n" * bool(text) + ("\n\n".join(methods) or "pass")
    return f"class {task.id}:\n{textwrap.indent(body, '    ')}"


def _function_stub(function: Function, text: str) -> str:
    body = f"{_docstring(text)}raise NotImplementedError"
    return f"def {signature(function)}:\n{textwrap.indent(body, '    ')}"


def _docstring(text: str) -> str:
    text = text.strip().replace('"""', "'''")
    return f'r"""{text}\n"""\n' if text else ""
