"""The value of a formula with sums, vectors and matrices, on one instance of its symbols."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import product as every_combination
from typing import Any

import numpy as np

from mlchalk.engine.core.errors import quoted

from . import shapes
from .shapes import Identity, ShapeError, Value
from .spelling import FormulaError, Source
from .tree import Node

MAX_WORK = 30_000  # operations in one evaluation
CONSTANTS = {"e": np.e, "pi": np.pi, "inf": np.inf}
_ENTRYWISE: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "tanh": np.tanh,
    "ceil": np.ceil,
    "sign": np.sign,
    "sgn": np.sign,
}
_OF_ARRAYS: dict[str, Callable[..., Value]] = {
    "inv": shapes.inverse,
    "norm": shapes.norm,
    "transpose": shapes.transposed,
    "eye": lambda size: Identity(),
    "sum": lambda v: shapes.applied(np.sum, v),
    "mean": lambda v: shapes.applied(np.mean, v),
    "diag": lambda v: shapes.applied(
        lambda a: np.diagflat(a) if np.size(a) == max(np.shape(a), default=1) else np.diag(a), v
    ),
    "dot": lambda a, b: shapes.product(a, b, "@"),
    "outer": lambda a, b: shapes.product(a, shapes.transposed(b)),
    "solve": lambda a, b: shapes.product(shapes.inverse(a), b),
    "max": lambda a, *rest: (
        reduce(lambda p, q: shapes.entrywise(np.maximum, p, q, "compared"), rest, a)
        if rest
        else shapes.applied(np.max, a)
    ),
    "min": lambda a, *rest: (
        reduce(lambda p, q: shapes.entrywise(np.minimum, p, q, "compared"), rest, a)
        if rest
        else shapes.applied(np.min, a)
    ),
}
FUNCTIONS = (*_ENTRYWISE, *_OF_ARRAYS)
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "≠": int.__ne__,
    "<": int.__lt__,
    ">": int.__gt__,
    "≤": int.__le__,
    "≥": int.__ge__,
}
Bound = Mapping[str, int]  # the value, from 0, of each index letter


@dataclass(frozen=True)
class Instance:
    """A value for each of a question's symbols.

    values: numbers, 1D arrays (vectors) and 2D arrays. An index picks an entry or a row.
    functions: such as `phi`, `a` and `a'`. Each takes and returns values (see `shapes`).
    n: the number of examples, which a sum runs over.
    indices: the index letters that the question gives, such as the s of a support vector.
    listed: the symbols that have one value for each example, such as x and y.
    """

    values: Mapping[str, Any]
    functions: Mapping[str, Callable[..., Value]] = field(default_factory=dict)
    n: int = 0
    indices: Bound = field(default_factory=dict)
    listed: frozenset[str] = frozenset()
    stepped: frozenset[str] = frozenset()  # the symbols that may carry an iteration mark
    implies_index: bool = False  # inside a sum, a listed symbol with no index takes the sum's


def evaluate(tree: Node, source: Source, instance: Instance) -> Value:
    """Raises ShapeError if shapes do not fit, and FormulaError if the formula has no meaning."""
    with np.errstate(all="ignore"):
        return _Evaluator(source, instance).value(tree, instance.indices)


class _Evaluator:
    def __init__(self, source: Source, instance: Instance) -> None:
        self.source, self.instance = source, instance
        self.work = 0

    def error(self, problem: str, node: Node) -> FormulaError:
        return self.source.error(problem, *node.span)

    def value(self, node: Node, bound: Bound) -> Value:
        self.work += 1
        if self.work > MAX_WORK:
            raise self.error("This takes too much work to check: use fewer nested sums.", node)
        match node.op:
            case "number":
                return np.float64(node.literal)
            case "name":
                return self.named(node, bound)
            case "index":
                return self.indexed(node, bound)
            case "sum":
                return self.summed(node, bound)
            case "beside" | "*" | ".*" | "·" | "@":
                return self.multiplied(node, bound)
            case "step":
                return self.value(node.args[0], bound)
        args = [self.value(arg, bound) for arg in node.args]
        match node.op:
            case "+" | "-":
                is_sum = node.op == "+"
                return shapes.entrywise(
                    np.add if is_sum else np.subtract, *args, "added" if is_sum else "subtracted"
                )  # type: ignore[call-arg]
            case "neg":
                return shapes.product(np.float64(-1), args[0])
            case "/":
                return shapes.quotient(*args)
            case "^":
                return shapes.power(*args)
            case "transpose":
                return shapes.transposed(args[0])
            case "abs" | "norm":
                return shapes.norm(args[0], int(node.name or 2))
            case "call":
                return self.called(node, args)
        raise self.error("A list or a percentage has no meaning in this formula.", node)

    def named(self, node: Node, bound: Bound) -> Value:
        if node.name == "I" and "I" not in self.instance.values:
            return Identity()
        if node.name not in self.instance.values:
            return np.float64(CONSTANTS[node.name])
        values, own = (
            self.instance.values[node.name],
            [i for i in bound if i not in self.instance.indices],
        )
        if node.name in self.instance.listed:
            if self.instance.implies_index and own:
                return shapes.as_value(values[bound[own[-1]]])
            if np.ndim(values) == 2:
                name = node.name
                raise self.error(f"{name} needs an index, as in {name}_i: it is one example.", node)
        return shapes.as_value(values)

    def indexed(self, node: Node, bound: Bound) -> Value:
        base, letters = node.args[0], node.name.split(",")
        while base.op == "index":  # as in x_j^(i), whose example comes first
            base, letters = base.args[0], [*letters, *base.name.split(",")]
        if base.name in self.instance.stepped:
            letters = [i for i in letters if i in bound or i not in ("t", "k")]
        elif "t" in letters and "t" not in bound:  # a mark on α, say, which does not change
            letters.remove("t")
        is_stored = base.op == "name" and base.name in self.instance.values
        values = (
            self.instance.values[base.name] if is_stored else np.squeeze(self.value(base, bound))
        )
        for letter in letters:
            if letter not in bound:
                problem = (
                    f"The index {quoted(letter)} is neither summed over nor given by the question."
                )
                raise self.error(problem, node)
        if len(letters) > np.ndim(values):
            if np.ndim(values) == 0 and not is_stored and self.instance.n == 1:
                return shapes.as_value(values)
            raise self.error(
                f"{quoted(self.source.typed(*base.span))} does not take this index.", node
            )
        try:
            return shapes.as_value(np.asarray(values)[tuple(bound[letter] for letter in letters)])
        except IndexError:
            what = shapes.describe(shapes.as_value(values))
            raise ShapeError(f"the index {letters[-1]} runs past the end of {what}") from None

    def multiplied(self, node: Node, bound: Bound) -> Value:
        left, right = node.args
        a, b = self.value(left, bound), self.value(right, bound)
        if any(each.op == "number" and not each.number for each in node.args):
            return np.float64(0)  # 0 has the size that fits
        try:
            return shapes.product(a, b, node.op)
        except ShapeError:
            # A superscript t is an iteration mark, unless only a transpose fits.
            if _ends_in_t(left):
                return shapes.product(shapes.transposed(a), b, node.op)
            if _ends_in_t(right):
                return shapes.product(a, shapes.transposed(b), node.op)
            raise

    def called(self, node: Node, args: list[Value]) -> Value:
        function = self.instance.functions.get(node.name) or _OF_ARRAYS.get(node.name)
        if function is None and node.name not in _ENTRYWISE:
            raise self.error(f"The derivative {node.name} is not known here.", node)
        try:
            if function is None:
                return shapes.applied(_ENTRYWISE[node.name], *args)
            return function(*args)
        except TypeError:
            raise self.error(
                f"{node.name} does not take {len(args)} of these arguments.", node
            ) from None

    def summed(self, node: Node, bound: Bound) -> Value:
        total: Value = None
        for indices in self.terms_of(node, bound):
            term = self.value(node.args[0], indices)
            total = term if total is None else shapes.entrywise(np.add, total, term, "added")
        return np.float64(0) if total is None else total

    def terms_of(self, node: Node, bound: Bound) -> Iterator[Bound]:
        """The values of the indices for each term of a sum."""
        term, *limits = node.args
        ranges: dict[str, range] = {}
        conditions = []
        tops = [self.value(each.args[0], {}) for each in limits if each.op == "up to"]
        for limit in (each for each in limits if each.op == "limit"):
            letter, relation, other = limit.name[0], limit.name[1:2], limit.name[2:]
            if relation in _RELATIONS:
                conditions.append((letter, _RELATIONS[relation], other, limit))
            elif relation == "∈" and other.upper() not in ("S", "SV"):
                raise self.error(f"The set {quoted(other)} is not known here.", limit)
            else:
                ranges[letter] = self.range_of(
                    letter, term, other if relation == "=" else "", tops, limit
                )
        for letter, _, other, limit in conditions:
            # In a sum over i ≠ j, the index that is not yet known is the one summed over.
            unknown = [i for i in (letter, other) if i not in bound and i not in ranges]
            if not (other.isalpha() and len(other) == 1):
                raise self.error("A sum's condition compares two indices, as in j ≠ i.", limit)
            for new in unknown or ([] if ranges else [letter]):
                ranges[new] = self.range_of(new, term, "", tops, limit)
        if not ranges:  # a bare Σ runs over the indices that are free in its term
            for letter in _free_indices(term) - bound.keys() - {"t"}:
                ranges[letter] = self.range_of(letter, term, "", tops, node)
        if not ranges:
            raise self.error("Say which index this sum runs over, as in sum_i.", node)
        outer = {letter: value for letter, value in bound.items() if letter not in ranges}
        for values in every_combination(*ranges.values()):
            indices = outer | dict(zip(ranges, values, strict=True))
            self.work += 1
            if all(holds(indices[i], indices[j]) for i, holds, j, _ in conditions):
                yield indices

    def range_of(self, letter: str, term: Node, start: str, tops: list[Value], at: Node) -> range:
        """From 1 to n unless the limits say otherwise. From 0, the indices count from 0."""
        if start and not (start.isdigit() and len(start) < 4):
            raise self.error("A sum starts from a number, as in i = 1.", at)
        first, length = int(start or 1), self.length_along(letter, term)
        if not tops:
            return range(max(first - 1, 0), length)
        if not (shapes.is_number(tops[0]) and abs(tops[0]) < 1000 and tops[0] == round(tops[0])):
            raise self.error("A sum runs up to a whole number, such as n.", at)
        return range(int(tops[0]) + 1) if first == 0 else range(first - 1, int(tops[0]))

    def length_along(self, letter: str, term: Node) -> int:
        """An index runs over the examples, unless it is used on an axis of features."""
        for node in term.walk():
            if node.op == "index" and node.args[0].op == "name":
                shape, letters = (
                    np.shape(self.instance.values.get(node.args[0].name, 0)),
                    node.name.split(","),
                )
                if letter in letters[: len(shape)]:
                    return int(shape[letters.index(letter)])
        return self.instance.n


def _ends_in_t(node: Node) -> bool:
    while node.op in ("beside", "*", "neg"):
        node = node.args[-1]
    return node.op == "step" and node.name == "t"


def _free_indices(node: Node) -> set[str]:
    own = set(node.name.split(",")) if node.op == "index" else set()
    inside = own.union(*map(_free_indices, node.args))
    return inside - {arg.name[0] for arg in node.args if arg.op == "limit"}
