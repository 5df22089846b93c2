"""Rewriting MATLAB's `arguments` blocks, which Octave rejects or ignores.

Each declaration becomes plain statements on the same line.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.run.octave.edits import Edits, quoted
from grader.run.octave.sources import Body, part, parts

#: The checks of outputs are copied before each `return`, but before no more than this many.
MOST_RETURNS = 20


def rewrite_argument_blocks(body: Body, edits: Edits) -> None:
    """Rewrite the blocks in a body.

    It must come after all other edits, because it copies defaults and validators with those edits
    applied.
    """
    for function in body.all("function_definition"):
        if blocks := [node for node in function.children if node.type == "arguments_statement"]:
            _Function(body, edits, function).rewrite(blocks)


class _Function:
    """One function that has `arguments` blocks."""

    def __init__(self, body: Body, edits: Edits, node: Node) -> None:
        self._body, self._edits, self._node = body, edits, node
        self._header = part(node, "function_arguments")
        names = [body.text(name) for name in parts(self._header)] if self._header else []
        self._places = {name: place for place, name in enumerate(names, 1)}

    def rewrite(self, blocks: list[Node]) -> None:
        inputs: list[Node] = []
        repeating: list[Node] = []
        outputs: list[Node] = []
        for block in blocks:
            attributes = part(block, "attributes")
            kinds = set(map(self._body.text, parts(attributes))) if attributes else set()
            lines = [node for node in parts(block) if node != attributes]
            if "Output" not in kinds:
                (repeating if "Repeating" in kinds else inputs).extend(lines)
            elif "Repeating" not in kinds:
                outputs += lines
            else:
                for line in lines:
                    self._edits.swap(line, "")
            for word in filter(None, (part(block, "arguments"), attributes, part(block, "end"))):
                self._edits.swap(word, "")
        options = [line for line in inputs if self._is_option(line)]
        positional = [line for line in inputs if not self._is_option(line)]
        sorts_itself = bool(options or repeating)
        if sorts_itself:
            self._take_varargin(blocks[0], positional, options, bool(repeating))
        for line in positional:
            self._edits.swap(line, self._positional(line, sorts_itself))
        for place, line in enumerate(repeating, len(positional) + 1):
            name = self._name(line)
            self._edits.swap(
                line,
                f"__all = __given({place}:{len(repeating)}:end); for __i = 1:size(__all, 2), "
                f"{name} = __all{{__i}}; {self._checks(line, name)} __all{{__i}} = {name}; end; "
                f"{name} = __all;",
            )
        for line in options:
            self._edits.swap(line, self._option(line))
        self._check_outputs(outputs)

    def _take_varargin(
        self, block: Node, positional: list[Node], options: list[Node], repeats: bool
    ) -> None:
        """Make the function take `varargin`, and split that up when it is called.

        Only the values show where the positional arguments end and the name-value pairs begin.
        """
        required = sum(not part(line, "default_value") for line in positional)
        known = [self._name(line).partition(".")[2] for line in options]
        structs = dict.fromkeys(self._name(line).partition(".")[0] for line in options)
        most = "Inf" if repeats else len(positional)
        names = ", ".join(map(quoted, known))
        start = (
            f"[__given, __named, nargin] = __sorted__(varargin, {required}, {most}, {{{names}}});"
        )
        if self._header:
            self._edits.swap(self._header, "(varargin)")
        self._edits.wrap(block, start + "".join(f" {name} = struct();" for name in structs))

    def _positional(self, line: Node, sorts_itself: bool) -> str:
        """The statements that give a positional argument its value or default, and check it."""
        name = self._name(line)
        if name not in self._places or name == "~":
            return ""
        place, text = self._places[name], ""
        if sorts_itself:
            text = f"if nargin >= {place}, {name} = __given{{{place}}}; end; "
        if default := self._default(line):
            text += f"if nargin < {place}, {name} = {default}; end; "
        return text + self._checks(line, name)

    def _option(self, line: Node) -> str:
        """The statements that give a name-value option its value or default, and check it."""
        name = self._name(line)
        struct, _, field = name.partition(".")
        if line.type == "class_property":  # As in `options.?Line`, which takes any name.
            return f"{struct} = __named;"
        default, checks = self._default(line), self._checks(line, name)
        given = f"if isfield(__named, '{field}'), {name} = __named.{field};"
        return (
            f"{given} else, {name} = {default}; end; {checks}"
            if default
            else f"{given} {checks} end"
        )

    def _check_outputs(self, lines: list[Node]) -> None:
        checks = ""
        for line in lines:
            name = self._name(line)
            checks += f"if exist('{name}', 'var'), {self._checks(line, name)} end; "
            self._edits.swap(line, "")
        for leaving in list(self._exits())[:MOST_RETURNS] if checks else ():
            self._edits.wrap(leaving, checks)

    def _exits(self) -> Iterator[Node]:
        """The function's `end` and its `return` statements, without those of nested functions."""
        yield from filter(None, [part(self._node, "end")])
        waiting = parts(self._node)
        while waiting:
            if (node := waiting.pop()).type == "return_statement":
                yield node
            elif node.type != "function_definition":
                waiting += parts(node)

    def _checks(self, line: Node, name: str) -> str:
        """The statements that apply a declaration's size, class and validators to `name`."""
        size, kind, validators = "", "", []
        for node in parts(line)[1:]:
            if node.type == "dimensions":
                size = " ".join(map(self._body.text, parts(node))).replace(":", "NaN")
            elif node.type in ("identifier", "property_name"):
                kind = self._body.text(node)
            elif node.type == "validation_functions":
                validators = parts(node)
        text = f"{name} = __argument__({name}, '{name}', [{size}], '{kind}');" * bool(size or kind)
        for node in validators:
            text += f" {self._copy(node)}{f'({name})' * (node.type != 'function_call')};"
        return text

    def _default(self, line: Node) -> str:
        default = part(line, "default_value")
        return self._copy(parts(default)[-1]) if default and parts(default) else ""

    def _copy(self, node: Node) -> str:
        """A node's text with its edits applied, joined into one line."""
        text = self._edits.applied(node.start_byte, node.end_byte)
        return re.sub(r"\.\.\..*\n", " ", text).replace("\n", ";") if "\n" in text else text

    def _name(self, line: Node) -> str:
        is_open = line.type == "class_property"
        name = self._body.text((parts(line) or [line])[0])
        return f"{name}.?" if is_open else name

    def _is_option(self, line: Node) -> bool:
        return "." in self._name(line)
