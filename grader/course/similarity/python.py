"""Reading and tracing Python."""

import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Range

from grader.course.similarity.graph import TooLarge, Value
from grader.course.similarity.program import Program, Source, Syntax, children
from grader.course.similarity.tracing import RESULT, Branch, Closure, Exit, Tracer, Variables

_PYTHON = Language(tree_sitter_python.language())
_CHUNK = 4096
#: The grammar's own code crashes on blocks that are nested some 500 deep. Python allows 100.
_MOST_INDENTS = 200
_INDENT = re.compile(rb"^(?:[ \t\f]|\\\n)++", re.MULTILINE)
#: The grammar knows no magics, and trips over a comment at the margin inside brackets.
_MAGIC_OR_COMMENT = re.compile(rb"^[ \t]*+(?:%%?[a-z]|![^=]|#).*", re.MULTILINE)
_DEFINITION = re.compile(rb"^(?:def|class) ", re.MULTILINE)
_PUBLIC = re.compile(r"\.(?:__\w+__|[^_]\w*)")
_SEQUENCES = ("tuple", "list", "set", "expression_list")
_PATTERNS = (*_SEQUENCES, "pattern_list", "tuple_pattern", "list_pattern")
_COMPREHENSIONS = ("list_comprehension", "generator_expression", "set_comprehension")
#: Calls that change their first argument, or the object that they are called on.
_CHANGING = frozenset(
    {"add", "append", "at", "extend", "fill", "fill_diagonal", "insert", "pop", "put", "remove"}
    | {"reverse", "setdefault", "shuffle", "sort", "update"}
)


def read_python(program: Program, source: Source) -> None:
    """Adds what a source defines. An error in it costs only the function that it is in."""
    program.modules.add(PurePosixPath(source.origin).stem)
    source.code = code = source.text.encode(errors="replace")
    if len(set(_INDENT.findall(code))) > _MOST_INDENTS:
        raise TooLarge
    roots = [_parsed(program, code, 0, len(code))]
    if roots[0].has_error:
        source.code = code = _MAGIC_OR_COMMENT.sub(b"", code)
        starts = [0, *(found.start() for found in _DEFINITION.finditer(code, 1)), len(code)]
        roots = [_parsed(program, code, *span) for span in itertools.pairwise(starts)]
    for root in roots:
        _read_block(program, root, source)


def _parsed(program: Program, code: bytes, start: int, end: int) -> Node:
    def read(at: int, _: object) -> bytes:
        return code[at : at + _CHUNK]

    parser = Parser(_PYTHON, included_ranges=[Range((0, 0), (2**30, 0), start, end)])
    try:
        return parser.parse(read, progress_callback=lambda *_: program.is_late()).root_node
    except (ValueError, AttributeError):  # It was stopped, and so there is no tree.
        raise TooLarge from None


def _read_block(program: Program, block: Node, source: Source, owner: Node | None = None) -> None:
    """Add a block's definitions and imports to the program.

    `owner` is the class that holds the block. Its members get a dot before their names.
    """
    prefix = "." if owner else ""
    for node in block.named_children:
        kind, get = node.type, node.child_by_field_name
        if kind in ("function_definition", "class_definition"):
            program.define(prefix + source.text_of(get("name")), Syntax(node, source, owner))
            if kind == "class_definition" and (body := get("body")):
                _read_block(program, body, source, node)
        elif kind == "assignment" and get("right"):
            program.define(prefix + source.text_of(get("left")), Syntax(node, source, owner))
        elif kind.startswith("import_"):
            program.imports.update(_imported(node, source))
        elif kind.endswith(("_statement", "_clause", "block", "decorated_definition")):
            _read_block(program, node, source, owner)


def _imported(node: Node, source: Source) -> Iterator[tuple[str, str]]:
    for each in node.children_by_field_name("name"):
        if each.type == "aliased_import":
            name, alias = map(source.text_of, children(each)[:2])
            yield alias, name.rpartition(".")[2]
        else:
            yield (name := source.text_of(each).partition(".")[0]), name


class PythonTracer(Tracer):
    """An object's fields are kept as variables, under their names with a dot in front."""

    def __init__(self, program: Program, closed: Mapping[Node, str], task: Syntax) -> None:
        super().__init__(program, closed, task)
        #: Modules, and what is taken from them.
        self._libraries: set[Value] = set()
        self._meanings: dict[Node, Value] = {}
        #: Each function with the names that it gives a new meaning with `=`.
        self._reassigned: set[tuple[Node, str]] = set()
        #: It stands for the student's own classes, and for any object of one.
        self._own = self.graph.make("self")

    def results(self) -> list[Value]:
        functions = [task := self.task]
        if task.node.type == "class_definition":
            functions = [
                method
                for name, methods in self.program.definitions.items()
                for method in methods
                if method.owner == task.node and _PUBLIC.fullmatch(name)
            ]
        results = []
        for function in functions:
            value = self._defined(function)
            self.variables = {}
            is_function = value in self.closures
            results.append(self.on_any_arguments(self.closures[value]) if is_function else value)
            results += self.variables.values()
        return results + self.effects

    def parameters(self, function: Syntax) -> list[tuple[str, Node | None]]:
        return [
            (
                function.source.text_of((children(each) or [each])[0]),
                each.child_by_field_name("value"),
            )
            for each in children(function.node.child_by_field_name("parameters"))
            if not each.type.endswith("_separator")
        ]

    def returned(self, function: Node) -> Value:
        body = function.child_by_field_name("body")
        if function.type == "lambda":
            return self.in_header(body)
        self.run(children(body))
        return self.variables.get(RESULT, self.graph.make("None"))

    def follow(
        self, closure: Closure, args: list[Value], keywords: Variables
    ) -> tuple[Value, Variables]:
        if self._own not in (*closure.bound, *args):
            return super().follow(closure, args, keywords)
        closure = closure._replace(variables=closure.variables | _fields_in(self.variables))
        result, variables = super().follow(closure, args, keywords)
        self.variables |= _fields_in(variables)
        return result, variables

    def branches(self, node: Node) -> list[Branch]:
        return [
            Branch(get("condition"), children(get("consequence") or get("body")))
            for clause in (node, *node.children_by_field_name("alternative"))
            for get in [clause.child_by_field_name]
        ]

    def statement(self, node: Node) -> Exit:
        get = node.child_by_field_name
        match node.type:
            case "expression_statement" | "block":
                return self.run(children(node))
            case "assignment" if get("right"):
                self.value(node)
            case "augmented_assignment":
                operator = self.text_of(get("operator")).removesuffix("=")
                new = self.graph.apply(operator, self.value(get("left")), self.value(get("right")))
                self._assign(get("left"), new)
            case "call":
                self._call(node, is_statement=True)
            case "return_statement":
                return self.give_back(self.value(next(iter(children(node)), None)))
            case "yield":
                self.give_back(self.graph.make("each of", *self.values(children(node))))
            case "for_statement":
                self._assign(get("left"), self.element_of(self.in_header(get("right"))))
                self.run(children(get("body")))
                self.run(children(get("alternative")))
            case "while_statement":
                self.repeat_while(get("condition"), children(get("body")))
                self.run(children(get("alternative")))
            case "with_statement" | "try_statement" | "else_clause" | "finally_clause":
                return self.run([each for each in children(node) if each.type != "except_clause"])
            case "match_statement" | "case_clause":
                self.run(children(get("body") or get("consequence")))
            case "function_definition":
                self.variables[self.text_of(get("name"))] = self.value(node)
            case "decorated_definition":
                return self.run(children(node)[-1:])
            case "import_statement" | "import_from_statement":
                self.program.imports.update(_imported(node, self.source))
            case "break_statement" | "continue_statement":
                return Exit.JUMPS
            case "raise_statement":
                return Exit.RAISES
        return Exit.GOES_ON

    def expression(self, node: Node) -> Value:
        kind, graph, get = node.type, self.graph, node.child_by_field_name
        match kind:
            case "identifier":
                name = self.text_of(node)
                return self.variables[name] if name in self.variables else self._global(name)
            case "call":
                return self._call(node)
            case "attribute":
                owner, name = self.value(get("object")), self.text_of(get("attribute"))
                member = self._member(owner, name)
                return graph.apply(name, owner) if member is None else member
            case "binary_operator" | "boolean_operator":
                left, right = self.value(get("left")), self.value(get("right"))
                return graph.apply(self.text_of(get("operator")), left, right)
            case "integer" | "float" | "true" | "false":
                return self.literal(self.text_of(node).lower())
            case "subscript":
                return graph.apply("index", *self.values(children(node)))
            case "slice":
                return self._slice(node)
            case "comparison_operator":
                sign = node.children[1].type.replace("is not", "!=")
                return graph.apply(sign, *self.values(children(node)))
            case "unary_operator" | "not_operator":
                return graph.apply(node.children[0].type, self.value(get("argument")))
            case "parenthesized_expression":
                return self.value(children(node)[0])
            case "conditional_expression":
                yes, condition, no = self.values(children(node))
                return graph.apply("if", condition, yes, no)
            case "string" | "concatenated_string":
                return self.string(self.text_of(node).lstrip("rfbuRFBU"))
            case "none" | "ellipsis":
                return graph.make(self.text_of(node))
            case "lambda" | "function_definition":
                return self.function(Closure(Syntax(node, self.source), self.variables))
            case "assignment" | "named_expression":
                value = self.value(get("right") or get("value"))
                self._assign(target := get("left") or get("name"), value)
                self._reassigned.update(
                    (function, self.text_of(target)) for function in self.calling[-1:]
                )
                return value
        if kind in _COMPREHENSIONS:
            return self._comprehension(node)
        return graph.make("list" if kind in _SEQUENCES else kind, *self.values(children(node)))

    def _global(self, name: str) -> Value:
        imported, found = self.program.imports.get(name), self.program.find(name, self.source)
        if imported and not (found and found.source is self.source):
            found = self.program.find_imported(imported, self.source)
        return self._defined(found) if found else self._from_library(imported or name)

    def _from_library(self, name: str) -> Value:
        self._libraries.add(value := self.graph.make("None" if name == "newaxis" else name))
        return value

    def _defined(self, definition: Syntax) -> Value:
        if definition.node not in self._meanings:
            # This placeholder ends the recursion if the definition refers to itself.
            self._meanings[definition.node] = self.graph.make("None")
            self._meanings[definition.node] = self._meaning(definition)
        return self._meanings[definition.node]

    def _meaning(self, definition: Syntax) -> Value:
        node = definition.node
        if node.type == "class_definition":
            return self._own
        if node.type == "function_definition":
            names = self.parameters(definition) if definition.owner else []
            is_bound = [name for name, _ in names[:1]] in (["self"], ["cls"])
            return self.function(Closure(definition, {}, (self._own,) if is_bound else ()))
        outside = self.variables, self.source, self.graph.here
        self.variables, self.source, self.graph.here = {}, definition.source, definition
        constant = self.value(node.child_by_field_name("right"))
        self.variables, self.source, self.graph.here = outside
        self.visited[definition] = None
        return constant

    def _member(self, owner: Value, name: str) -> Value | None:
        """The value of `owner.name`, or None if the owner is a computed value such as an array."""
        if owner == self._own:
            if f".{name}" in self.variables:
                return self.variables[f".{name}"]
            if members := self.program.definitions.get(f".{name}"):
                own_class = self.task.owner or self.task.node
                return self._defined(max(members, key=lambda each: each.owner == own_class))
            return self.graph.make("field")
        if owner not in self._libraries:
            return None
        is_own_module = self.graph.labels[owner] in self.program.modules
        found = self.program.find_imported(name, self.source) if is_own_module else None
        return self._defined(found) if found else self._from_library(name)

    def _call(self, node: Node, is_statement: bool = False) -> Value:
        function, listed = children(node)[0], children(node)[-1]
        given = children(listed) if listed.type == "argument_list" else [listed]
        by_place = [each for each in given if each.type != "keyword_argument"]
        args = self.values(by_place)
        keywords = {
            self.text_of(each.children[0]): self.value(each.child_by_field_name("value"))
            for each in given
            if each.type == "keyword_argument"
        }
        if function.type == "attribute":
            owner_syntax, name = children(function)[0], self.text_of(children(function)[-1])
            owner = self.value(owner_syntax)
            if (callee := self._member(owner, name)) is None:
                callee, args = self.graph.make(name), [owner, *args]
                by_place.insert(0, owner_syntax)
        else:
            callee = self.value(function)
        if callee == self._own:
            name = self.text_of(function)
            if name in self.variables or function.type == "call":  # An object, and not its class.
                return self.call(self._member(callee, "__call__") or callee, args, keywords)
            self.call(self._member(callee, "__init__") or callee, args, keywords)
            return callee
        if callee in self.closures:
            return self._call_own(self.closures[callee], by_place, args, keywords)
        if is_statement and self.graph.labels[callee] in _CHANGING and args:
            self._assign(by_place[0], changed := self._changed(self.graph.labels[callee], args))
            return changed
        keywords.pop("dtype", None)
        keeps_axis = self.graph.numbers.get(keywords.pop("keepdims", self._own))
        result = self.call(callee, args, keywords)
        if is_statement:
            self.note_effect(result)
        return self.graph.make("column", result) if keeps_axis else result

    def _call_own(
        self, closure: Closure, syntax: list[Node], args: list[Value], keywords: Variables
    ) -> Value:
        result, variables = self.follow(closure, args, keywords)
        names = [name for name, _ in self.parameters(closure.function)][len(closure.bound) :]
        for node, name in zip(syntax, names, strict=False):
            # The function may have changed the caller's array in place.
            if node.type == "identifier" and (closure.function.node, name) not in self._reassigned:
                self._assign(node, variables[name])
        return result

    def _changed(self, how: str, args: list[Value]) -> Value:
        """The value of an object after a call changes it in place.

        Appending to an empty list gives the same value as a comprehension.
        """
        if how == "append" and args[0] == self.graph.make("list"):
            return self.graph.make("each of", *args[1:])
        return self.graph.make(how, *args)

    def _assign(self, target: Node | None, value: Value) -> None:
        graph, inner = self.graph, children(target)
        match target and target.type:
            case "identifier":
                self.variables[self.text_of(target)] = value
            case "subscript":
                whole = inner[0]
                while whole.type == "subscript":
                    whole = children(whole)[0]
                self._assign(whole, graph.stored(self.value(target), value))
            case "attribute" if self.value(inner[0]) == self._own:
                self.variables[f".{self.text_of(inner[-1])}"] = value
            case kind if kind in _PATTERNS:
                for position, each in enumerate(inner):
                    self._assign(each, graph.apply("index", value, graph.number(position)))

    def _slice(self, node: Node) -> Value:
        bounds, at = [self.graph.number(0), self.graph.make("end"), self.graph.number(1)], 0
        everything = list(bounds)
        for child in node.children:
            if child.type == ":":
                at += 1
            elif child.type not in ("comment", "none"):
                bounds[at] = self.value(child)
        return self.graph.make(":") if bounds == everything else self.graph.make("slice", *bounds)

    def _comprehension(self, node: Node) -> Value:
        body, *clauses = children(node)
        outside, self.variables, conditions = self.variables, dict(self.variables), []
        for clause in clauses:
            if clause.type == "for_in_clause":
                values = self.value(clause.child_by_field_name("right"))
                self._assign(clause.child_by_field_name("left"), self.element_of(values))
            else:
                conditions += self.values(children(clause))
        result = self.graph.make("each of", self.value(body))
        for condition in reversed(conditions):
            result = self.graph.apply("if", condition, result, self.graph.make("list"))
        self.variables = outside
        return result


def _fields_in(variables: Variables) -> Variables:
    return {name: value for name, value in variables.items() if name.startswith(".")}
