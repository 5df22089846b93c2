"""Reading and tracing MATLAB."""

from pathlib import PurePosixPath

from tree_sitter import Node

from grader.course.similarity.graph import TooLarge, Value
from grader.course.similarity.program import Program, Source, Syntax, children
from grader.course.similarity.tracing import TRUTHS, Branch, Closure, Exit, Tracer, Variables
from grader.run.octave import sources
from grader.run.octave.parsing import Budget, TooMuchWork
from grader.run.octave.sources import part

_OPERATORS = ("binary_operator", "boolean_operator", "comparison_operator")


def read_matlab(program: Program, source: Source) -> None:
    """Adds the functions of a file. The first also goes by the file's name, as in MATLAB."""
    try:
        file = sources.Source(
            source.origin, source.text.encode(), Budget(deadline=program.deadline)
        )
    except TooMuchWork:
        raise TooLarge from None
    source.code = file.code.encode("ascii", errors="replace")
    for body in file.functions:
        if body.roots and body.roots[0].type == "function_definition":
            definition = Syntax(body.roots[0], source)
            program.define(body.name, definition)
            if body is file.functions[0] and not file.is_script:
                program.define(PurePosixPath(source.origin).stem, definition)


def _body(node: Node) -> list[Node]:
    return children(part(node, "block"))


class MatlabTracer(Tracer):
    def results(self) -> list[Value]:
        return [self.on_any_arguments(Closure(self.task, {})), *self.effects]

    def parameters(self, function: Syntax) -> list[tuple[str, Node | None]]:
        listed = part(function.node, "function_arguments") or part(function.node, "arguments")
        return [(function.source.text_of(each), None) for each in children(listed)]

    def returned(self, function: Node) -> Value:
        if function.type == "lambda":
            return self.in_header(function.child_by_field_name("expression"))
        for nested in children(function):
            if nested.type == "function_definition":
                self.statement(nested)
        self.run(_body(function))
        outputs = children(part(function, "function_output"))
        values = self.values(outputs and (children(outputs[0]) or outputs))
        return values[0] if len(values) == 1 else self.graph.make("outputs", *values)

    def branches(self, node: Node) -> list[Branch]:
        clauses = [node, *(each for each in children(node) if each.type.endswith("_clause"))]
        return [Branch(each.child_by_field_name("condition"), _body(each)) for each in clauses]

    def statement(self, node: Node) -> Exit:
        get = node.child_by_field_name
        match node.type:
            case "assignment":
                self._assign(get("left"), self.expression(get("right") or node))
            case "function_call" if self.text_of(get("name")) == "error":
                return Exit.RAISES
            case "function_call":
                self.note_effect(self.value(node))
            case "for_statement" if len(header := children(part(node, "iterator"))) == 2:
                self._assign(header[0], self.element_of(self.in_header(header[1])))
                self.run(_body(node))
            case "while_statement":
                self.repeat_while(get("condition"), _body(node))
            case "try_statement":
                return self.run(_body(node))
            case "switch_statement":
                for clause in children(node):
                    self.run(_body(clause))
            case "function_definition":
                self.variables[self.text_of(get("name"))] = self.value(node)
            case "break_statement" | "continue_statement" | "return_statement":
                return Exit.JUMPS
        return Exit.GOES_ON

    def value(self, node: Node | None) -> Value:
        """Trace an expression. A call with several outputs gives its first, as in MATLAB."""
        value = super().value(node)
        is_several = self.graph.labels[value] == "outputs" and self.graph.operands[value]
        return self.graph.operands[value][0] if is_several else value

    def expression(self, node: Node) -> Value:
        kind, graph, inner = node.type, self.graph, children(node)
        match kind:
            case "identifier":
                return self._named(self.text_of(node))
            case "number":
                return self.literal(self.text_of(node))
            case "function_call":
                return self._applied(self.value(inner[0]), node, self.text_of(inner[0]))
            case "field_expression":
                value = self.value(inner[0])
                for field in inner[1:]:
                    value = graph.make(f".{self.text_of((children(field) or [field])[0])}", value)
                    value = self._applied(value, field, "") if children(field) else value
                return value
            case "unary_operator" | "not_operator" | "postfix_operator":
                sign = node.children[-1 if kind == "postfix_operator" else 0].type
                return graph.apply(sign, *self.values(inner))
            case "range" if len(inner) > 1:
                first, *step, last = self.values(inner)
                return graph.make("range", first, last, *step)
            case "parenthesis" | "handle_operator" if inner:
                return self.value(inner[-1])
            case "matrix" | "cell" | "row" if len(inner) == 1:
                return self.value(inner[0])
            case "string":
                return self.string(self.text_of(node))
            case "spread_operator" | "end_keyword":
                return graph.make(self.text_of(node))
            case "lambda" | "function_definition":
                return self.function(Closure(Syntax(node, self.source), self.variables))
        if kind in _OPERATORS:
            sign = next(each.type for each in node.children if not each.is_named)
            return graph.apply(sign, *self.values(inner))
        return graph.make(kind, *self.values(inner))

    def element_of(self, values: Value) -> Value:
        graph = self.graph
        if graph.labels[values] == "range":
            return super().element_of(values)
        position = graph.make("each", graph.number(1), graph.apply("len", values))
        return graph.apply("index", values, position)

    def call_library(self, name: str, args: list[Value], keywords: Variables) -> Value:
        if name in ("bsxfun", "feval") and args:
            return self.call(args[0], args[1:], keywords)
        return super().call_library(name, args, keywords)

    def _named(self, name: str) -> Value:
        if name in self.variables:
            return self.variables[name]
        if found := self.program.find(name, self.source):
            return self.function(Closure(found, {}))
        return self.literal(name) if name in TRUTHS else self.graph.make(name)

    def _applied(self, value: Value, call: Node, name: str) -> Value:
        """Trace `value(...)`, which calls a function and indexes anything else."""
        args = self.values(children(part(call, "arguments")))
        if value in self.closures or (name.isidentifier() and name not in self.variables):
            return self.call(value, args, {})
        return self.graph.apply("index", value, *args)

    def _assign(self, target: Node | None, value: Value) -> None:
        graph, inner = self.graph, children(target)
        several = graph.operands[value] if graph.labels[value] == "outputs" else ()
        match target and target.type:
            case "multioutput_variable":
                for at, each in enumerate(inner):
                    other = graph.make("output", value, graph.number(at)) if at else value
                    self._assign(each, several[at] if at < len(several) else other)
            case _ if several:
                self._assign(target, several[0])
            case "identifier":
                self.variables[self.text_of(target)] = value
            case "function_call" | "field_expression" if target:
                # An array need not exist before its first element is set.
                self.variables.setdefault(self.text_of(inner[0]), graph.make("matrix"))
                self._assign(inner[0], graph.stored(self.value(target), value))
