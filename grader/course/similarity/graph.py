"""What a function computes, as a graph of values in which equal computations look the same.

Variables leave no trace in it, so neither do renaming, temporaries or the order of statements.
The usual ways to spell one operation, such as `x * x` and `np.square(x)`, make the same value.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

#: A value's number in its graph. Its operands have lower numbers.
Value = int
_Place = TypeVar("_Place")

#: The most values that tracing one task may ask for. A task of the parzen lab needs a few hundred.
MOST_STEPS = 20_000
#: A longer sum or product is not merged into the next, or repeated doubling would never end.
_LONGEST_MERGED = 12

UNORDERED = frozenset({"+", "*", "==", "and", "or", "maximum", "minimum"})
#: Each line has an operation's standard name, and then its other names in either language.
_SPELLINGS = """
    + add plus
    - subtract minus negative
    * .* multiply times
    / ./ divide true_divide rdivide
    // floor_divide
    ** ^ .^ power pow
    == is equal eq
    != ~= not_equal ne
    < less lt
    > greater gt
    <= less_equal le
    >= greater_equal ge
    and & && logical_and
    or | || logical_or
    not ~ logical_not
    if where
    dot @ matmul
    transpose T ' .'
    max amax
    min amin
    abs absolute fabs
    mean average
    sum fsum count_nonzero nnz
    len length numel
    range arange xrange
    ravel flatten
    zeros zeros_like empty empty_like nan NaN cell
    % mod rem
    floor fix
"""
_STANDARD = {name: names[0] for names in map(str.split, _SPELLINGS.split("\n")) for name in names}
#: These functions only change a value's type or container, so they are ignored.
_CASTS = frozenset(
    {"array", "asarray", "astype", "copy", "double", "float", "float64", "list", "tolist", "tuple"}
)
_POWERS = {"square": 2.0, "sqrt": 0.5, "reciprocal": -1.0}


class TooLarge(Exception):
    """The code is far larger than a lab's, or nested far deeper."""


@lru_cache(1024)
def _spelled(number: float) -> str:
    return f"{number + 0.0:.6g}"


class Graph(Generic[_Place]):
    def __init__(self, start: _Place) -> None:
        self.labels: list[str] = []
        self.operands: list[tuple[Value, ...]] = []
        #: The statement that first made each value.
        self.places: list[_Place] = []
        #: The statement that is being traced.
        self.here = start
        self.numbers: dict[Value, float] = {}
        self._steps = 0
        self._known: dict[tuple[str, tuple[Value, ...]], Value] = {}

    def make(self, label: str, *operands: Value) -> Value:
        """Find or add the value with exactly this label and these operands."""
        key = label, tuple(sorted(operands)) if label in UNORDERED else operands
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooLarge
        if (value := self._known.get(key)) is None:
            self._known[key] = value = len(self.labels)
            self.labels.append(label)
            self.operands.append(key[1])
            self.places.append(self.here)
        return value

    def number(self, number: float) -> Value:
        self.numbers[value := self.make(_spelled(number))] = number
        return value

    def apply(self, name: str, *args: Value) -> Value:
        """Apply an operator or a library's function, and return the result in its standard form."""
        name = _STANDARD.get(name, name)
        if not args or name == "zeros":  # An empty array's size is spelled in too many ways.
            return self.make(name)
        if name in _CASTS:
            return args[0]
        if name in _POWERS:
            return self._power(args[0], _POWERS[name])
        apply, number = self.apply, self.number
        match name, args:
            case "+", _:
                return self._sum(args)
            case "*", _:
                return self._product(args)
            case "-", (*before, last):
                return self._sum([*before, self._product([number(-1), last])])
            case "/", (above, below):
                return self._product([above, self._power(below, -1)])
            case "**", (base, exponent) if exponent in self.numbers:
                return self._power(base, self.numbers[exponent])
            case ">", (left, right):
                return apply("<", right, left)
            case "<" | "==", (left, right) if left in self.numbers and right in self.numbers:
                difference = self.numbers[right] - self.numbers[left]
                return number(difference > 0 if name == "<" else difference == 0)
            case "not", (only,) if only in self.numbers:
                return number(not self.numbers[only])
            case "norm", (vector, *axis) if len(axis) < 2:
                return apply("sqrt", apply("sum", apply("square", vector), *axis))
            case "clip", (whole, least, most) if self.labels[most] == "None":
                return self.make("maximum", whole, least)
            case "<=" | ">=" | "!=", _:
                return apply("not", apply({"<=": ">", ">=": "<", "!=": "=="}[name], *args))
            case "not" | "transpose", (only,) if self.labels[only] == name and self.operands[only]:
                return self.operands[only][0]
            case "if", (condition, yes, no):
                return self._choice(condition, yes, no)
            case "index", (whole, *indices):
                return self._index(whole, indices)
            case "len" | "size", (only,):
                return self.make("size", only, number(0))
            case "range", (end,):
                return self.make("range", number(0), end)
            case "full", (_, filling) if self.numbers.get(filling) == 0:
                return apply("zeros")
            case "ones_like", (like, *_):
                return apply("ones", apply("shape", like))
            case "reshape" | "ones", (*before, last) if self.labels[last] == "list":
                return apply(name, *before, *self.operands[last])
            case "reshape", (whole, *sizes):
                return self._reshaped(whole, sizes)
            case "expand_dims", (whole, axis):
                return self.make("row" if self.numbers.get(axis) == 0 else "column", whole)
        return self.make(name, *args)

    def stored(self, place: Value, value: Value) -> Value:
        """The value of an array after `value` is stored at `place`.

        A loop that fills a new array gives the same value as a comprehension.
        """
        whole, *indices = self.operands[place] or [place]
        is_new = self.labels[whole] in ("zeros", "matrix")
        labels = {self.labels[index] for index in indices}
        if is_new and "each" in labels and labels <= {"each", ":", "1"}:
            return self.make("each of", value)
        return self.make("store", place, value)

    def reaching(self, results: Iterable[Value]) -> list[Value]:
        """The values that the results depend on, each after its operands. The rest is dead code."""
        reached = set(results)
        for value in reversed(range(len(self.labels))):
            if value in reached:
                reached.update(self.operands[value])
        return sorted(reached)

    def _merged(self, label: str, values: Iterable[Value]) -> list[Value]:
        """Flatten the values that have this label, so that `(a + b) + c` has three operands."""
        merged: list[Value] = []
        for value in values:
            is_alike = self.labels[value] == label and len(self.operands[value]) <= _LONGEST_MERGED
            merged += self.operands[value] if is_alike else (value,)
        return merged

    def _sum(self, values: Iterable[Value]) -> Value:
        merged = self._merged("+", values)
        terms = [term for term in merged if term not in self.numbers]
        constant = sum(self.numbers.get(term, 0) for term in merged)
        if constant or not terms:
            terms.append(self.number(constant))
        return self.make("+", *terms) if terms[1:] else terms[0]

    def _product(self, values: Iterable[Value]) -> Value:
        constant, exponents = 1.0, dict[Value, float]()
        for factor in self._merged("*", values):
            if factor in self.numbers:
                constant *= self.numbers[factor]
            else:
                base, exponent = self._as_power(factor)
                exponents[base] = exponents.get(base, 0) + exponent
        factors = [self._power(*each) for each in exponents.items() if each[1] and constant]
        if constant == -1 and len(factors) == 1 and self.labels[factors[0]] == "+":
            return self._sum(self.apply("-", term) for term in self.operands[factors[0]])
        if constant != 1 or not factors:
            factors.append(self.number(constant))
        return self.make("*", *factors) if factors[1:] else factors[0]

    def _as_power(self, value: Value) -> tuple[Value, float]:
        if self.labels[value] == "to the":
            base, exponent = self.operands[value]
            return base, self.numbers[exponent]
        return value, 1

    def _power(self, value: Value, exponent: float) -> Value:
        if exponent == 1:
            return value
        if self.numbers.get(value, 0) > 0 and abs(math.log(self.numbers[value]) * exponent) < 100:
            return self.number(self.numbers[value] ** exponent)
        if self.labels[value] == "*" and exponent == -1:
            return self._product(self._power(factor, -1) for factor in self.operands[value])
        base, inner = self._as_power(value)
        exponent *= inner
        return base if exponent == 1 else self.make("to the", base, self.number(exponent))

    def _choice(self, condition: Value, yes: Value, no: Value) -> Value:
        if yes == no or condition in self.numbers:
            return yes if self.numbers.get(condition) else no
        if self.labels[condition] == "not" and self.operands[condition]:
            return self.make("if", self.operands[condition][0], no, yes)
        return self.make("if", condition, yes, no)

    def _index(self, whole: Value, indices: list[Value]) -> Value:
        labels = [self.labels[index] for index in indices]
        if labels[-1:] == [":"] and len(labels) > 1:
            return self._index(whole, indices[:-1])
        if labels in ([":", "None"], ["...", "None"]):
            return self.make("column", whole)
        if labels == ["None"]:
            return self.make("row", whole)
        label, operands = self.labels[whole], self.operands[whole]
        position = self.numbers.get(indices[0]) if len(indices) == 1 else None
        if label == "list" and position is not None and position in range(len(operands)):
            return operands[int(position)]
        for entry in operands if label == "dictionary" else ():
            if [*self.operands[entry][:-1]] == indices:
                return self.operands[entry][-1]
        if label == "shape" and position is not None:
            return self.make("size", *operands, *indices)
        return self.make("index", *self._merged("index", [whole]), *indices)

    def _reshaped(self, whole: Value, sizes: list[Value]) -> Value:
        match [self.numbers.get(size) for size in sizes]:
            case [-1]:
                return self.make("ravel", whole)
            case [_, 1]:
                return self.make("column", whole)
            case [1, _]:
                return self.make("row", whole)
        return self.make("reshape", whole, *sizes)
