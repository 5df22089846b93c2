"""The functions in a .m file and what each of them names, found without running anything."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from grader.run.octave.parsing import Budget, Syntax

#: Where to cut a file that the grammar rejects, so that one error costs one function.
_HEADER = re.compile(
    r"^[ \t]*+(function)\b\s*+(?:(?:\[[^\]]{0,500}\]|\w++)\s*+=\s*+)?([A-Za-z]\w{0,62})\b",
    re.MULTILINE | re.ASCII,
)
_COMMAND = re.compile(r"!|[A-Za-z][\w.]*$")
_NOT_CODE = ("comment", "line_continuation")
_DECLARING = ("function_arguments", "global_operator", "persistent_operator", "catch_clause")


def parts(node: Node) -> list[Node]:
    """A node's named children, without comments and line continuations."""
    return [child for child in node.named_children if child.type not in _NOT_CODE]


def part(node: Node, kind: str) -> Node | None:
    """A node's first child of this kind, if it has one."""
    return next((child for child in node.children if child.type == kind), None)


class Call(NamedTuple):
    """A call of a function.

    Indexing looks the same, so it may also be that of an unknown variable.
    """

    name: str
    node: Node
    args: list[Node]


class Source:
    """One parsed .m file."""

    def __init__(self, path: str, content: bytes, budget: Budget) -> None:
        self.path, self.stem = path, PurePosixPath(path).stem
        self.text = re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))
        syntax = Syntax(self.text, budget)
        self.code, self.is_octave = syntax.code, syntax.is_octave
        root = syntax.parse()
        statements = parts(root) if root else []
        functions = [node for node in statements if node.type == "function_definition"]
        #: Whether the grammar accepts all of it.
        self.is_valid = root is not None and not root.has_error and self._end_alike(functions)
        self.is_class = self.code.lstrip("% \t\n").startswith("classdef")
        self.functions: list[Body] = []
        if self.is_valid:
            self.functions = [self._function(node) for node in functions]
        elif not self.is_class:
            self.functions = list(self._functions_one_by_one(syntax))
        others = [node for node in statements if node.type != "function_definition"]
        #: The lines of a script or of a class.
        self.top = Body(self, self.stem, 0, (0, len(self.text)), others, self.is_valid)
        before = self.code[: self.functions[0].span[0]] if self.functions else "script"
        #: A script is a file that does not begin with a function. Its lines run only if a function
        #: calls it.
        self.is_script = bool(before.strip("% \t\n")) and not self.is_class

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line_at(self, position: int) -> int:
        return bisect.bisect_right(self._line_starts, position)

    def place(self, position: int) -> str:
        return f"{self.path}, line {self.line_at(position)}"

    def statement_span(self, line: int) -> range:
        """The positions of this line, and of those that `...` joins to it."""
        starts, first, last = self._line_starts, line - 1, line

        def goes_on(index: int) -> bool:
            return self.code[starts[index] : starts[index + 1]].rstrip().endswith("...")

        while first > 0 and goes_on(first - 1):
            first -= 1
        while last < len(starts) - 1 and goes_on(last - 1):
            last += 1
        return range(starts[first], starts[last])

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text + "\n"))]

    def _end_alike(self, functions: list[Node]) -> bool:
        """Whether all functions have an `end` or none has.

        MATLAB requires that, but the grammar does not.
        """
        closed = [bool(part(function, "end")) for function in functions]
        return all(closed) or (not any(closed) and len(closed) >= len(_HEADER.findall(self.code)))

    def _function(self, node: Node) -> "Body":
        name = node.child_by_field_name("name") or node
        span = (node.start_byte, min(node.end_byte, len(self.text)))
        text = self.code[name.start_byte : name.end_byte]
        return Body(self, text, name.start_byte, span, [node], True)

    def _functions_one_by_one(self, syntax: Syntax) -> Iterator["Body"]:
        """Parse each function of a broken file on its own, so that an error costs only that one."""
        headers = list(_HEADER.finditer(self.code))
        ends = [*(header.start() for header in headers[1:]), len(self.code) + 1]
        for header, end in zip(headers, ends, strict=False):
            root = syntax.parse(header.start(), end)
            nodes = [] if root is None else [root] if root.is_error else parts(root)
            is_valid = root is not None and not root.has_error
            # Lines of a script may follow it, unless one of them is an `end` that it lost.
            is_closed = nodes and nodes[0].type == "function_definition" and part(nodes[0], "end")
            if is_closed and not any(n.is_error and part(n, "end_keyword") for n in nodes[1:]):
                nodes, is_valid, end = nodes[:1], not nodes[0].has_error, nodes[0].end_byte
            span = (header.start(1), min(end, len(self.text)))
            yield Body(self, header[2], header.start(2), span, nodes, is_valid)


@dataclass(eq=False)
class Body:
    """A function with those nested in it, or the lines of a script."""

    source: Source
    name: str
    name_at: int
    span: tuple[int, int]
    roots: list[Node]
    is_valid: bool

    def text(self, node: Node) -> str:
        return self.source.code[node.start_byte : node.end_byte]

    def literal(self, node: Node) -> str:
        """The text within a node's quotes, or a command's word. It is empty for any other node."""
        if node.type not in ("string", "command_argument"):
            return ""
        text = self.source.text[node.start_byte : node.end_byte]
        return text[1:-1].replace(text[0] * 2, text[0]) if text.startswith(("'", '"')) else text

    def option(self, arg: Node) -> str:
        """The option that an argument names, either in quotes or as the `Name` of `Name=value`."""
        after = self.source.code[arg.end_byte : arg.end_byte + 20].lstrip()
        return self.text(arg) if after.startswith("=") else self.literal(arg)

    def parent(self, node: Node) -> Node:
        """A node's parent, or the node itself for a root.

        The parents are kept in a table, because tree-sitter would search from the top of the tree
        each time.
        """
        return self._walk[1].get(node.id, node)

    def all(self, *kinds: str) -> list[Node]:
        """Every node of these kinds."""
        return [node for kind in kinds for node in self._by_kind.get(kind, ())]

    @property
    def in_order(self) -> list[Node]:
        """Every node from left to right, with each one after its children."""
        return self._walk[0]

    def base(self, node: Node) -> str:
        """The `a` of `a(1).b{2}`."""
        while node.type in ("function_call", "field_expression", "property_name"):
            node = node.children[0]
        return self.text(node) if node.type == "identifier" else ""

    def is_field(self, node: Node) -> bool:
        """Whether a name comes after a dot, as the `b` of `a.b(1)` does."""
        while (above := self.parent(node)).type == "function_call" and above != node:
            node = above
        return above.type == "field_expression" and above.start_byte != node.start_byte

    @cached_property
    def assigned(self) -> set[str]:
        targets = [node.children[0] for node in self.all("assignment", "iterator")]
        targets += [target for node in self.all("multioutput_variable") for target in parts(node)]
        return set(map(self.base, targets)) - {""}

    @cached_property
    def variables(self) -> set[str]:
        lists = self.all(*_DECLARING, "function_output")
        lists += filter(None, (part(node, "arguments") for node in self.all("lambda")))
        return self.assigned | self._identifiers_in(lists)

    @cached_property
    def globals(self) -> set[str]:
        return self._identifiers_in(self.all("global_operator"))

    @cached_property
    def names(self) -> list[tuple[str, Node]]:
        """Each name that is not a variable's or a field's, and so may be a function's."""
        named = ((self.text(node), node) for node in self.all("identifier", "command_name"))
        return [
            (name, node)
            for name, node in named
            if name not in self.variables
            and node.start_byte != self.name_at
            and not self.is_field(node)
        ]

    @cached_property
    def calls(self) -> list[Call]:
        calls = []
        for name, node in self.names:
            above = self.parent(node)
            if above.type == "command":
                calls.append(Call(name, above, parts(above)[1:]))
            elif above.type == "function_call" and part(above, "("):
                args = part(above, "arguments")
                calls.append(Call(name, above, parts(args) if args else []))
        return calls

    @cached_property
    def dotted(self) -> list[tuple[str, int, int]]:
        """Each `a.b` and `a.b.c` that starts at no variable, with its start and its end."""
        found = []
        for node in self.all("field_expression", "handle_operator"):
            first, *rest = parts(node) or [node]
            if first.type == "identifier" and (name := self.text(first)) not in self.variables:
                for field in rest[:4]:
                    name += f".{(word := self.base(field))}"
                    found.append((name, first.start_byte, field.start_byte + len(word)))
        return found

    @cached_property
    def mentions(self) -> set[str]:
        """Every name that it may call. Quoted texts count, since `feval` takes one."""
        quoted = map(self.literal, self.all("string"))
        return {*(name for name, _ in self.names), *(name for name, *_ in self.dotted), *quoted}

    @cached_property
    def is_stub(self) -> bool:
        """Whether it is as a starter leaves it: empty, or a lone `error('...')`."""
        statements = [statement for block in self.all("block") for statement in parts(block)]
        raising = [
            call.node
            for call in self.calls
            if call.name == "error" and [arg.type for arg in call.args] == ["string"]
        ]
        return self.is_valid and len(statements) < 2 and statements == raising

    def _identifiers_in(self, lists: list[Node]) -> set[str]:
        return {self.text(n) for node in lists for n in parts(node) if n.type == "identifier"}

    @cached_property
    def _by_kind(self) -> dict[str, list[Node]]:
        kinds = defaultdict(list)
        for node in self.in_order:
            kinds[node.type].append(node)
        return kinds

    @cached_property
    def _walk(self) -> tuple[list[Node], dict[int, Node]]:
        """All nodes in order, and each one's parent by its id.

        It uses no recursion, since a tree can be as deep as its text is long.
        """
        nodes, parents, waiting = [], {}, list(self.roots)
        while waiting:
            nodes.append(node := waiting.pop())
            for child in node.named_children:
                parents[child.id] = node
                waiting.append(child)
        return nodes[::-1], parents


@dataclass(frozen=True)
class Definition:
    """A function, a script or a class, with as much of its file as it needs in order to run."""

    body: Body
    #: Whether it is its file's main function, to which the rest of the file belongs.
    whole_file: bool = False

    @property
    def source(self) -> Source:
        return self.body.source

    @property
    def bodies(self) -> list[Body]:
        return self.source.functions if self.whole_file else [self.body]

    @property
    def span(self) -> tuple[int, int]:
        return self.source.top.span if self.whole_file else self.body.span

    @property
    def place(self) -> str:
        return self.source.place(self.body.span[0])

    @property
    def is_valid(self) -> bool:
        """Whether MATLAB would parse it, as far as we can tell."""
        is_accepted = self.source.is_valid if self.whole_file else self.body.is_valid
        return is_accepted and not any(map(_breaks_other_rules, self.bodies))

    @cached_property
    def mentions(self) -> set[str]:
        local = {body.name for body in self.bodies}
        return set().union(*(body.mentions for body in self.bodies)) - local

    @cached_property
    def words(self) -> list[str]:
        """Its code as words, which are equal if only comments and spacing differ."""
        return self.source.code[slice(*self.span)].replace("%", " ").split()


def _breaks_other_rules(body: Body) -> bool:
    """Whether it has a slip that MATLAB rejects and the grammar accepts.

    One is a lost `=`, which makes an assignment look like a command.
    """
    for command in body.all("command"):
        name, *words = map(body.text, parts(command))
        is_open = any(word.count("'") % 2 or word.count("(") > word.count(")") for word in words)
        if is_open or (words and name in body.variables) or not _COMMAND.match(name):
            return True
    for names in body.all("multioutput_variable", "function_arguments"):
        texts = [body.text(name) for name in parts(names)]
        named = [text for text in texts if text != "~"]
        commas = sum(child.type == "," for child in names.children)
        lacks_comma = "~" in texts and commas < len(texts) - 1
        if lacks_comma or commas >= max(len(texts), 1) or len(set(named)) < len(named):
            return True
    declarations = body.all("global_operator", "persistent_operator")
    unnamed = (
        node for node in body.all("ignored_argument") if body.parent(node).type == "assignment"
    )
    return any(unnamed) or not all(map(parts, declarations))
