"""Small edits that make Octave run a function as MATLAB would. Every line keeps its number.

What they call in our library has a name like `__this__`, which MATLAB allows no student to use.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from grader.run.octave import vocabulary
from grader.run.octave.argument_blocks import rewrite_argument_blocks
from grader.run.octave.edits import Edits, quoted
from grader.run.octave.layout import Layout
from grader.run.octave.sources import Body, Call, Definition, part, parts
from grader.run.octave.strings import Strings

#: The prefix that renames a student's function while a stand-in has its name.
SET_ASIDE = "__own_"


def file_name(name: str) -> str:
    """The name of a function's file.

    Packages are flattened, so `a.f` becomes the plain `__a__f`.
    """
    return f"__{name.replace('.', '__')}" if "." in name else name


class Rewriter:
    def __init__(self, layout: Layout, supplied: Collection[str]) -> None:
        self._own = layout.definitions
        known = [*vocabulary.library(), *vocabulary.OLD_M_FILES, *supplied, *self._own]
        self._spellings: Mapping[str, str] = {name.lower(): name for name in known}
        self._known = set(known)
        definitions = [*self._own.values(), *layout.classes.values()]
        bodies = dict.fromkeys(body for definition in definitions for body in definition.bodies)
        self.strings = {body: Strings(body, self._own) for body in bodies}

    @cached_property
    def has_strings(self) -> bool:
        return any(strings.nodes for strings in self.strings.values())

    def text(self, definition: Definition, set_aside: Collection[str] = ()) -> str:
        """The text of a definition's file.

        The functions in `set_aside` get the prefix SET_ASIDE.
        """
        source, (start, end) = definition.source, definition.span
        edits = Edits(source.text)
        local = {body.name for body in definition.bodies}
        for body in definition.bodies:
            self._rewrite(body, edits, local)
            # A local copy of a failed helper must not shut out its stand-in.
            if body.name in set_aside and body is not source.top:
                edits.replace(body.name_at, body.name_at, SET_ASIDE)
        if definition.body is source.top and source.is_script:
            for function in source.functions:  # Each has a file of its own.
                edits.replace(*function.span, "")
        return "\n" * (source.line_at(start) - 1) + edits.applied(start, end) + "\n"

    def _rewrite(self, body: Body, edits: Edits, local: Collection[str]) -> None:
        for call in body.calls:
            if call.name not in local and call.name not in self._own:
                self._rewrite_call(body, call, edits)
        for name, start, end in body.dotted:
            if name in self._own:
                is_plain = self._own.get(plain := name.rpartition(".")[2]) == self._own[name]
                edits.replace(start, end, plain if is_plain else file_name(name))
        for arguments in body.all("arguments"):
            _rewrite_named_values(body, arguments, edits)
        _rewrite_strings_in_calls(body, self.strings[body], edits)
        _rewrite_literals(body, self.strings[body], edits)
        _rewrite_element_assignments(body, self.strings[body], edits)
        if self.has_strings:
            _rewrite_strings_in_statements(body, edits)
        rewrite_argument_blocks(body, edits)

    def _is_function(self, body: Body, name: str) -> bool:
        return name.removesuffix(".m") in self._own and name not in body.variables

    def _rewrite_call(self, body: Body, call: Call, edits: Edits) -> None:
        """Adapt a call of a built-in function, where Octave's differs from MATLAB's."""
        name, node, args = call
        callee, bracket = node.children[0], part(node, "(")
        first = body.literal(args[0]) if args else ""
        if name == "import":
            edits.swap(node, "")
        elif name.startswith("!"):
            edits.swap(node, f"system({quoted(body.text(node)[1:])})")
        elif name in vocabulary.READING or name in vocabulary.WRITING:
            _watch_file(body, call, edits)
        elif not bracket:
            return
        elif name == "mfilename" and first == "fullpath":
            edits.swap(node, f"__beside__({quoted(body.source.path[:-2])})")
        elif name in ("exist", "which") and self._is_function(body, first):
            edits.swap(args[0], "'__enter__'")  # These two do not see private functions.
        elif name in vocabulary.NEEDING_THE_CALLER and self.has_strings and args and not first:
            edits.wrap(args[0], "__plain__(", ")")
        elif name in vocabulary.REDUCTIONS and _is_newer_reduction(body, call):
            edits.swap(callee, "__reduce__")
            edits.swap(bracket, f"('{name}', ")
        elif name == "validateattributes" or (name == "round" and len(args) > 1):
            edits.swap(callee, f"__{name}__")
        elif name not in self._known and name.lower() in self._spellings:
            edits.swap(callee, self._spellings[name.lower()])  # Early MATLAB ignored case.


def _is_newer_reduction(body: Body, call: Call) -> bool:
    """Whether a call such as `sum` may use options that Octave lacks.

    A dimension that is not a plain number may turn out to be `'all'`, `[1 2]` or `'omitnan'`.
    """
    at = vocabulary.REDUCTIONS[call.name]
    if call.name in ("std", "var") and part(body.parent(call.node), "multioutput_variable"):
        return True
    has_text = any(arg.type == "string" for arg in call.args[1:])
    return has_text or any(arg.type != "number" for arg in call.args[at:])


def _watch_file(body: Body, call: Call, edits: Edits) -> None:
    """Make a call note the file that it opens, so that a failure can be traced to that file."""
    words = list(map(body.literal, call.args))
    at = next((i for i, word in enumerate(words) if not word.startswith("-")), None)
    # `load path` is a slip for `load(path)`.
    if at is None or words[at] in body.variables:
        return
    has_mode = call.name == "fopen" and any(word[:1] in ("w", "a") for word in words[1:2])
    writes = int(call.name in vocabulary.WRITING or has_mode)
    if call.node.type == "command":
        edits.wrap(call.node, f"__file__({quoted(words[at])}, {writes}); ")
    else:
        edits.wrap(call.args[at], "__file__(", f", {writes})")


def _rewrite_named_values(body: Body, arguments: Node, edits: Edits) -> None:
    """Turn `Name=value` into `'Name', value`. Octave would take it for an assignment."""
    children = [child for child in arguments.children if child.type != "line_continuation"]
    for name, sign in pairwise(children):
        if sign.type == "=" and not (body.source.is_octave and body.text(name).islower()):
            edits.swap(name, quoted(body.text(name)))
            edits.swap(sign, ",")


def _rewrite_literals(body: Body, strings: Strings, edits: Edits) -> None:
    """Turn each text in double quotes into characters, or into a string object where it must be."""
    for node in body.all("string"):
        if body.source.code[node.start_byte] == '"' and not node.has_error:
            if node in strings:
                edits.wrap(node, "__string__(", ")")
            if not body.source.is_octave:  # Octave would read `\n` as an escape.
                space = " " * (body.parent(node).type == "case_clause")
                edits.swap(node, space + quoted(body.literal(node)))


def _rewrite_strings_in_calls(body: Body, strings: Strings, edits: Edits) -> None:
    """Pass characters where a string object cannot go, and gather the strings from `arrayfun`."""
    for node in strings.nodes.values():
        if (above := body.parent(node)).type == "arguments":
            call = body.parent(above)
            # A string object cannot be an index or a Map's key, nor go to a call that has no method
            # for it.
            name = body.base(call)
            if name in body.variables or name in vocabulary.TAKING_KEYS or body.is_field(call):
                edits.wrap(node, "__plain__(", ")")
        if node.type == "function_call" and strings.gathers_strings(node):
            edits.wrap(node, "__string__(", ")")
            edits.swap(node.children[-1], ", 'UniformOutput', false)")


def _rewrite_element_assignments(body: Body, strings: Strings, edits: Edits) -> None:
    """Let `a(i) = ...` put a handle or a string into an array of numbers, as MATLAB does."""
    for node in body.all("assignment"):
        target, value = node.children[0], parts(node)[-1]
        if target.type != "function_call" or not part(target, "("):
            continue
        if target.children[0].type != "identifier":
            continue
        name, callee = body.base(target), body.base(value)
        is_handle = callee in vocabulary.GIVING_HANDLES and callee not in body.variables
        if value in strings or (is_handle and value.type != "field_expression"):
            room = f"if ~exist('{name}', 'var'), {name} = []; end; "
            kind = int(value in strings)
            edits.wrap(node, f"{room}{name} = __room__({name}, {kind}); ")
            if is_handle:
                edits.wrap(value, "__stored__(", ")")


def _rewrite_strings_in_statements(body: Body, edits: Edits) -> None:
    """Unwrap string objects in `switch`, `for` and dynamic fields, which no class can overload."""
    for node in body.all("switch_statement", "case_clause", "indirect_access"):
        for subject in parts(node)[:1]:
            edits.wrap(subject, "__plain__(", ")")
    for node in body.all("iterator"):
        name, values = body.base(node.children[0]), parts(node)[-1]
        if values.type != "range":
            edits.wrap(values, "__each__(", ")")
            header = part(body.parent(node), ")") or node
            edits.wrap(header, "", f", {name} = __one__({name});")
