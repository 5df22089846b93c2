"""Which expressions are MATLAB strings.

Octave has none, so our library has a class for them. It is slow and Octave's functions do not know
it, so a literal stays plain characters wherever that makes no difference.
"""

from collections.abc import Container

from tree_sitter import Node

from grader.run.octave.sources import Body, part, parts
from grader.run.octave.vocabulary import INSPECTING, KEEPING_STRINGS, MAKING_STRINGS

_AS_THEIR_PARTS = ("matrix", "row", "parenthesis", "postfix_operator", "binary_operator")
_TAKING_CHARACTERS = ("case_clause", "indirect_access")


class Strings:
    """The nodes of one body whose values must be string objects. Ask with `node in strings`."""

    def __init__(self, body: Body, own: Container[str]) -> None:
        """`own` has the names of the student's functions."""
        self._body, self._own = body, own
        self._variables: set[str] = set()
        self.nodes: dict[int, Node] = {}
        text = body.source.code[slice(*body.span)]
        if '"' in text or not MAKING_STRINGS.isdisjoint(body.mentions):
            self._find()

    def __contains__(self, node: Node) -> bool:
        return node.id in self.nodes

    def gathers_strings(self, call: Node) -> bool:
        """Whether a call collects strings, as `arrayfun(@(h) "h = " + h, widths)` does."""
        body = self._body
        if call.children[0].type != "identifier" or body.base(call) not in ("arrayfun", "cellfun"):
            return False
        action, *rest = parts(part(call, "arguments") or call)
        has_options = any(body.option(arg).lower().startswith("un") for arg in rest)
        return action.type == "lambda" and parts(action)[-1] in self and not has_options

    def _find(self) -> None:
        body = self._body
        for node in body.all("property"):
            if "string" in map(body.text, parts(node)[1:]):
                self._variables.add(body.base(parts(node)[0]))
        for node in body.in_order:
            if self._is_string(node):
                self.nodes[node.id] = node
            elif node.type in ("assignment", "iterator") and parts(node)[-1] in self:
                self._variables.add(body.base(node.children[0]))

    def _is_string(self, node: Node) -> bool:
        body = self._body
        match node.type:
            case "string":
                return body.source.code[node.start_byte] == '"' and self._must_be_string(node)
            case "identifier":
                name = body.text(node)
                is_ours = name in MAKING_STRINGS and name not in self._own
                return name in self._variables or (is_ours and name not in body.variables)
            case "function_call":
                callee, *args = parts(node)
                keeps = callee.type == "identifier" and body.text(callee) in KEEPING_STRINGS
                if self.gathers_strings(node):
                    return True
                return callee in self or (keeps and any(a in self for n in args for a in parts(n)))
        return node.type in _AS_THEIR_PARTS and any(child in self for child in parts(node))

    def _must_be_string(self, literal: Node) -> bool:
        """Whether a text in double quotes stands where characters might behave differently."""
        body = self._body
        above = body.parent(literal)
        if body.source.is_octave:  # There, double quotes make characters.
            return above.type == "binary_operator"
        if above.type == "row":
            return body.parent(above).type == "matrix"
        if above.type == "arguments":
            name = body.base(body.parent(above))
            is_inspected = name in INSPECTING and literal.start_byte == above.start_byte
            return is_inspected or name in self._own or name in KEEPING_STRINGS
        return above.type not in _TAKING_CHARACTERS
