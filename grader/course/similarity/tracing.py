"""Following a function's syntax tree into a graph. This is what both languages have in common.

Nothing is run. Both sides of an `if` are followed, and a loop's body is followed once. The
student's own helpers are followed too, so that moving code into one changes nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from grader.course.similarity.graph import Graph, Value
from grader.course.similarity.program import Program, Syntax, children

#: The variable that holds what a function has returned so far.
RESULT = "<result>"
TRUTHS = {"true": "1", "false": "0"}
#: They call a function for each element of their other arguments.
_MAPPING = ("map", "arrayfun", "cellfun")
_ONLY_TALK = ("print", "disp", "display", "fprintf", "assert", "warn", "warning", "info", "debug")

Variables = dict[str, Value]


class Closure(NamedTuple):
    function: Syntax
    #: The variables of the enclosing function, if it is nested in one.
    variables: Variables
    #: The object that a method is called on.
    bound: tuple[Value, ...] = ()


class Branch(NamedTuple):
    #: None for the `else`.
    condition: Node | None
    body: list[Node]


class Exit(Enum):
    """How a run of statements ends."""

    GOES_ON = auto()
    JUMPS = auto()
    RAISES = auto()


class Tracer(ABC):
    """Traces one task into a graph. Calls of `closed` functions are not followed.

    Those are the other tasks, and the functions that the lab supplies.
    """

    def __init__(self, program: Program, closed: Mapping[Node, str], task: Syntax) -> None:
        self.program, self.task, self.graph = program, task, Graph(task)
        self.variables: Variables = {}
        self.source = task.source
        self.closures: dict[Value, Closure] = {}
        #: What it does besides returning, such as drawing.
        self.effects: list[Value] = []
        #: Every function that was followed, the task's own first.
        self.visited: dict[Syntax, None] = {}
        self._closed = closed
        #: The functions that are being followed, the innermost last.
        self.calling: list[Node] = []

    @abstractmethod
    def results(self) -> list[Value]:
        """Traces the task, and gives all that it returns or does."""

    @abstractmethod
    def expression(self, node: Node) -> Value: ...

    @abstractmethod
    def statement(self, node: Node) -> Exit:
        """Trace any statement but an `if`, and say how it ends."""

    @abstractmethod
    def branches(self, node: Node) -> list[Branch]:
        """The branches of an `if` statement, in order."""

    @abstractmethod
    def parameters(self, function: Syntax) -> list[tuple[str, Node | None]]:
        """The name of each parameter, with the expression for its default if it has one."""

    @abstractmethod
    def returned(self, function: Node) -> Value:
        """Traces a function's body, once its parameters are set."""

    def value(self, node: Node | None) -> Value:
        self.program.step()
        return self.expression(node) if node else self.graph.make("None")

    def text_of(self, node: Node | None) -> str:
        return self.source.text_of(node)

    def values(self, nodes: Sequence[Node]) -> list[Value]:
        return [self.value(node) for node in nodes]

    def run(self, statements: Iterable[Node]) -> Exit:
        for node in (rest := iter(statements)):
            self.program.step()
            if node.type == "if_statement":
                exit = self._choose(self.branches(node), rest)
            else:
                self.graph.here = Syntax(node, self.source)
                exit = self.statement(node)
            if exit != Exit.GOES_ON:
                return exit
        return Exit.GOES_ON

    def literal(self, number: str) -> Value:
        try:
            return self.graph.number(float(TRUTHS.get(number, number)))
        except ValueError:  # It is complex, or not decimal.
            return self.graph.make(number)

    def string(self, quoted: str) -> Value:
        """The value of a string.

        A single word may be a key or an option, so it is kept. Longer texts all get the same value,
        since a caption is easy to change.
        """
        word = quoted.strip("'\"")
        return self.graph.make(f"'{word}'" if " " not in word else "text")

    def in_header(self, node: Node | None) -> Value:
        """Trace a condition or a loop's range, so that a match marks its line and not the body."""
        if node:
            self.graph.here = Syntax(node, self.source)
        return self.value(node)

    def give_back(self, value: Value) -> Exit:
        """Trace a `return`, merging its value with any that the function has returned before."""
        earlier = self.variables.get(RESULT)
        self.variables[RESULT] = value if earlier is None else self.graph.make("or", earlier, value)
        return Exit.JUMPS

    def element_of(self, values: Value) -> Value:
        """The value of a loop's variable. A loop over elements looks like one over indices."""
        graph = self.graph
        label, inner = graph.labels[values], graph.operands[values]
        if label == "range" and inner:
            return graph.make("each", *inner)
        if label == "zip":
            return graph.make("list", *map(self.element_of, inner))
        whole = inner[0] if label == "enumerate" and inner else values
        position = self.element_of(graph.apply("range", graph.apply("len", whole)))
        if whole != values:
            return graph.make("list", position, self.element_of(whole))
        return graph.apply("index", values, position)

    def repeat_while(self, condition: Node | None, body: Sequence[Node]) -> None:
        """Trace a `while` loop. One of the form `while i < n` comes out as a `for` loop does."""
        sides = children(condition)
        is_count = condition and len(sides) == 2 and condition.children[1].type in ("<", "<=")
        if is_count and (start := self.variables.get(name := self.text_of(sides[0]))) is not None:
            end = self.in_header(sides[1])
            self.variables[name] = self.graph.make("each", start, end)
        elif (test := self.in_header(condition)) not in self.graph.numbers:
            self.effects.append(test)
        self.run(body)

    def function(self, closure: Closure) -> Value:
        value = self.graph.make("function", self.graph.number(len(self.closures)))
        self.closures[value] = closure
        return value

    def call(self, callee: Value, args: list[Value], keywords: Variables) -> Value:
        graph = self.graph
        if callee in self.closures:
            return self.follow(self.closures[callee], args, keywords)[0]
        if graph.operands[callee]:
            return graph.make("call", callee, *args, *keywords.values())
        return self.call_library(graph.labels[callee], args, keywords)

    def call_library(self, name: str, args: list[Value], keywords: Variables) -> Value:
        graph = self.graph
        args = [*args, *(keywords[key] for key in sorted(keywords))]
        if name in _MAPPING and args:
            return graph.make("each of", self.call(args[0], [*map(self.element_of, args[1:])], {}))
        # A function that is handed to a library, as to an optimiser, counts by what it computes.
        args = [self.on_any_arguments(self.closures[a]) if a in self.closures else a for a in args]
        return graph.apply(name, *args)

    def note_effect(self, value: Value) -> None:
        """Record a call that is made for its effect, such as drawing, unless it only prints.

        Only its data is kept, since colours, sizes and captions are easy to change.
        """
        graph = self.graph
        if (label := graph.labels[value]) not in _ONLY_TALK:
            data = (
                a
                for a in graph.operands[value]
                if graph.operands[a] or "argument" in graph.labels[a]
            )
            self.effects.append(graph.make(label, *data))

    def on_any_arguments(self, closure: Closure) -> Value:
        """Trace a function with placeholders for its arguments, and return its result."""
        count = len(self.parameters(closure.function)) - len(closure.bound)
        return self.follow(closure, [self.graph.make(f"argument {n}") for n in range(count)], {})[0]

    def follow(
        self, closure: Closure, args: list[Value], keywords: Variables
    ) -> tuple[Value, Variables]:
        """What a call returns, and the function's variables at its end."""
        function, graph = closure.function, self.graph
        outside = self.variables, self.source, graph.here
        self.source, given = function.source, iter([*closure.bound, *args])
        own = {}
        for name, default in self.parameters(function):
            value = next(given, keywords.get(name))
            own[name] = self.value(default) if value is None else value
        if function.node in self.calling:
            result = graph.make("itself", *own.values())
        elif self.calling and function.node in self._closed:
            result = graph.make(f"task {self._closed[function.node]}", *own.values())
        else:
            self.visited[function] = None
            self.variables = closure.variables | own
            self.variables.pop(RESULT, None)
            self.calling.append(function.node)
            result, own = self.returned(function.node), self.variables
            self.calling.pop()
        self.variables, self.source, graph.here = outside
        return result, own

    def _choose(self, branches: list[Branch], rest: Iterator[Node]) -> Exit:
        """Traces an `if`. Where only one side goes on, that side takes the `rest` of the block.

        So `if c: return a` and then `return b` is the same as `return a if c else b`.
        """
        if not branches or not branches[0].condition:
            return self.run(branches[0].body if branches else ())
        condition, variables = self.in_header(branches[0].condition), self.variables
        header, yes, no = self.graph.here, dict(variables), dict(variables)
        self.variables = yes
        first = self.run(branches[0].body)
        self.variables = no
        second = self._choose(branches[1:], iter(()) if first == Exit.GOES_ON else rest)
        if first == Exit.GOES_ON != second:
            self.variables = yes
            first = self.run(rest)
        elif second == Exit.GOES_ON != first:
            second = self.run(rest)

        self.graph.here, self.variables = header, variables
        if Exit.RAISES in (first, second):  # A check of the arguments computes nothing.
            variables |= no if first == Exit.RAISES else yes
            return second if first == Exit.RAISES else first
        if RESULT in yes or RESULT in no:
            for side in (yes, no):
                side.setdefault(RESULT, self.graph.make("None"))
        variables |= yes | no
        for name in yes.keys() & no.keys():
            if yes[name] != no[name]:
                variables[name] = self.graph.apply("if", condition, yes[name], no[name])
        return Exit.GOES_ON if Exit.GOES_ON in (first, second) else Exit.JUMPS
