"""Right answers for stand-ins, worked out here so that no solution enters the sandbox."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from grader.lab.answers import packed, reference_value
from grader.lab.definition import Lab, Task
from grader.model.comparison import matches
from grader.model.conversion import to_python
from grader.model.languages import LANGUAGES
from grader.model.protocol import Answer, Ask
from grader.model.results import LanguageName
from grader.model.types import Misfit, Numeric, TupleOf, Type
from grader.model.values import Array, Value, size_of

#: The most numbers in a list or a record. An array's type has a limit of its own.
MOST_IN_AN_ARGUMENT = 20_000


class _TooLarge(ValueError):
    pass


class Oracle:
    """Answers a stand-in's question by calling the lab's reference solution."""

    def __init__(self, lab: Lab, language: LanguageName = "python") -> None:
        self._first_index = LANGUAGES[language].first_index
        self._tasks = {
            name: form
            for task in lab.tasks
            for form in (task, *task.variants)
            for name in (form.id, *form.also_named)
        }

    def __call__(self, question: Ask) -> Answer:
        task = self._tasks[question.name]
        try:
            with np.errstate(all="ignore"):
                value = self._answer(task, question)
        except Misfit as misfit:
            return Answer(refusal=f"an argument must be {misfit.wanted}")
        except ValueError as error:
            return Answer(refusal=str(error), is_past_limit=isinstance(error, _TooLarge))
        except Exception:  # The reference was not written for whatever students send.
            return Answer(refusal="it cannot work with these arguments")
        value = task.result.renumbered(value, self._first_index)
        return Answer(value, is_several=isinstance(task.result, TupleOf))

    def _answer(self, task: Task, question: Ask) -> Value:
        given = dict(zip(task.parameters, question.args, strict=False)) | question.keywords
        if len(question.args) > len(task.parameters) or given.keys() - task.parameters.keys():
            raise ValueError(f"it takes ({', '.join(task.parameters)})")
        args, shapes = [], {}
        for index, (name, type) in enumerate(task.parameters.items()):
            parameter = task.signature.parameters[name]
            if name not in given and parameter.default is not parameter.empty:
                args.append(packed(type, parameter.default, name))
            elif value := given.get(name) or question.defaults.get(name):
                if isinstance(type, Numeric) and isinstance(value, Array) and type.axes:
                    shapes[index] = value.shape
                args.append(type.renumbered(_read(type, value), -self._first_index))
            else:
                raise ValueError(f"it needs the argument {name}")
        return _in_the_callers_shape(task, args, shapes)


def _read(type: Type, value: Value) -> Value:
    limit = type.limit if isinstance(type, Numeric) else MOST_IN_AN_ARGUMENT
    if size_of(value) > limit:
        raise _TooLarge(f"an argument may hold {limit} numbers at most")
    if isinstance(type, Numeric) and type.axes == 1 and isinstance(value, Array):
        value = replace(value, shape=(value.size,))
    return type.read(value)


def _in_the_callers_shape(
    task: Task, args: list[Value], shapes: dict[int, tuple[int, ...]]
) -> Value:
    """Call the reference, and give its answer the shape in which the argument came.

    A caller that passes a number, a column or a grid expects one value for each entry, in that
    shape.
    """
    value, types = reference_value(task, args, Path()), list(task.parameters.values())
    size = value.size if isinstance(value, Array) and len(value.shape) == 1 else None
    fitting: list[tuple[int, ...]] = []
    for index, shape in shapes.items():
        type = types[index]
        assert isinstance(type, Numeric)
        if type.axes == 2:
            fitting += [()] if type.pointwise and len(shape) == size == 1 else []
            continue
        is_answered = size == size_of(args[index])
        is_grid = sum(length > 1 for length in shape) > 1
        if is_grid and not (is_answered and _is_entry_by_entry(task, args, index, value)):
            raise ValueError("an argument must be a vector")
        fitting += [shape] if is_answered else []
    return replace(value, shape=fitting[0]) if fitting and isinstance(value, Array) else value


def _is_entry_by_entry(task: Task, args: list[Value], index: int, value: Value) -> bool:
    """Whether the first entry's answer stays the same without the other entries."""
    alone, expected = (Array.like(to_python(each)[:1]) for each in (args[index], value))
    answer = reference_value(task, [*args[:index], alone, *args[index + 1 :]], Path())
    return matches(answer, expected, task.tolerance)
