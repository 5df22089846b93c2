"""The scratch folder that Octave runs in.

The student's functions are private to `code/`, where only they can see each other. So none of them
can hide a function that the runner, our library or Octave itself relies on.
"""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from grader.model.plans import Plan
from grader.run.octave import vocabulary
from grader.run.octave.layout import Layout, is_matlab
from grader.run.octave.rewriting import SET_ASIDE, Rewriter, file_name
from grader.run.octave.sources import Definition

_ENTRY = "function own = __enter__(name)\nown = str2func(name);\nend\n"
_FUNCTION = "function varargout = {}({})\n{}\nend\n"
_IDLE = "varargout = repmat({grader_handle()}, 1, nargout);"
_COLOURS = "varargout = {grader_colours(varargin{:})};"
_VALIDATOR = "if ~all(({})(:)), error('grader:misuse', 'The value does not pass {}.'); end"
_FORWARDING = """args = grader_characters('{0}', varargin);
[varargout{{1:nargout}}] = {0}(args{{:}});
"""
_AS_STRING = "varargout = cellfun(@string, varargout, 'UniformOutput', false);"


class Folder:
    def __init__(self, plan: Plan, layout: Layout, stand_ins: Mapping[str, str]) -> None:
        """`stand_ins` has the text of each function that replaces a student's, by name."""
        self.rewriter = Rewriter(layout, plan.matlab_helpers)
        #: The student's code, by the path that it has here.
        self.definitions: dict[str, Definition] = {
            f"code/private/{SET_ASIDE * (name in stand_ins)}{file_name(name)}.m": definition
            for name, definition in layout.definitions.items()
        } | {
            f"code/{path}.m": definition
            for path, definition in layout.classes.items()
            if not path.startswith(("grader_", "_"))
        }
        texts = {
            "code/__enter__.m": _ENTRY,
            **{f"supplied/{name}.m": text for name, text in self._supplied(plan, layout)},
            **{f"code/private/{name}.m": text for name, text in plan.matlab_helpers.items()},
            **{path: self.rewriter.text(own, stand_ins) for path, own in self.definitions.items()},
            **{f"code/private/{name}.m": text for name, text in stand_ins.items()},
        }
        # Octave would take a folder that is named like an m-file for a function.
        self.files = {path: text.encode() for path, text in texts.items()} | {
            f"work/{path}": content
            for path, content in layout.others.items()
            if not is_matlab(path.partition("/")[0])
        }

    def own(self, file: str) -> Definition | None:
        """The student's code in the file at this full path, or None if the file is not theirs."""
        folders = PurePosixPath(file).parts
        found = (self.definitions.get("/".join(folders[-depth:])) for depth in (3, 2))
        return next(filter(None, found), None)

    def _supplied(self, plan: Plan, layout: Layout) -> Iterator[tuple[str, str]]:
        """Yield the name and text of each small function that we generate for this submission.

        Only those that its code mentions are made, since each file takes time to write.
        """
        bodies = self.rewriter.strings
        mentioned = set().union(*(body.mentions for body in bodies)) - layout.definitions.keys()
        forbidden = {name for task in plan.tasks for name in task.forbids if "." not in name}
        for name in sorted(mentioned):
            parameters, statements = "varargin", ""
            if name in forbidden:
                statements = f"error('grader:forbidden', '{name}');"
            elif name in vocabulary.IDLE:
                statements = _IDLE
            elif name in vocabulary.COLOUR_MAPS:
                statements = _COLOURS
            elif name in vocabulary.short_functions():
                parameters, expression = vocabulary.short_functions()[name]
                statements = f"[varargout{{1:max(nargout, 1)}}] = {expression};"
                if name.startswith("mustBe"):
                    statements = _VALIDATOR.format(expression, name)
            if statements:
                yield name, _FUNCTION.format(name, parameters, statements)
        if self.rewriter.has_strings:
            called = {call.name for body in bodies for call in body.calls} & mentioned
            yield from map(_string_method, sorted(filter(_needs_characters, called)))


def _needs_characters(name: str) -> bool:
    """Whether a function must be given characters in place of our string objects."""
    aware = (vocabulary.string_methods(), vocabulary.INSPECTING, vocabulary.NEEDING_THE_CALLER)
    return name.isidentifier() and len(name) < 64 and not any(name in names for names in aware)


def _string_method(name: str) -> tuple[str, str]:
    """The path and text of a method that passes a call on, with characters for its strings.

    Octave chooses the method whenever any argument is a string.
    """
    statements = _FORWARDING.format(name) + _AS_STRING * (name in vocabulary.KEEPING_STRINGS)
    return f"@string/{name}", _FUNCTION.format(name, "varargin", statements)
