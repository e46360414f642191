"""The value of a formula with sums, vectors and matrices, on one instance of its symbols."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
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
    "expm1": np.expm1,
    "relu": lambda v: np.maximum(v, 0),
    "sign": np.sign,
    "sgn": np.sign,
}


def _pseudoinverse(value: Any) -> Any:
    return np.linalg.pinv(np.atleast_2d(value)) if np.isfinite(value).all() else np.nan * value


def _ones(size: Value) -> Value:
    if not (shapes.is_number(size) and size in range(1, 100)):
        raise ShapeError("ones takes a length, such as n")
    return shapes.as_value(np.ones(int(size)))


def _binomial(n: Value, k: Value) -> Value:
    if not (shapes.is_number(n) and shapes.is_number(k) and k in range(100)):
        raise ShapeError("binom takes a number and a small whole number")
    return np.prod((n - np.arange(k)) / (1 + np.arange(k)))


def _trace(value: Value) -> Value:
    if isinstance(value, Identity) or len(set(np.atleast_2d(value).shape)) > 1:
        raise ShapeError("tr takes a square matrix")
    return np.float64(np.trace(np.atleast_2d(value)))


_OF_ARRAYS: dict[str, Callable[..., Value]] = {
    "inv": shapes.inverse,
    "pinv": lambda v: shapes.applied(_pseudoinverse, v),
    "pow": lambda a, b: shapes.entrywise(np.power, a, b, "raised one to the other"),
    "binom": _binomial,
    "norm": shapes.norm,
    "transpose": shapes.transposed,
    "eye": lambda size: Identity(),
    "ones": _ones,
    "sum": lambda v: shapes.applied(np.sum, v),
    "prod": lambda v: shapes.applied(np.prod, v),
    "mean": lambda v: shapes.applied(np.mean, v),
    "diag": lambda v: shapes.applied(
        lambda a: np.diagflat(a) if np.size(a) == max(np.shape(a), default=1) else np.diag(a), v
    ),
    "tr": _trace,
    "trace": _trace,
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
    star_is_entrywise: bool = False  # between two matrices too, as in numpy


def evaluate(tree: Node, source: Source, instance: Instance) -> Value:
    """Raises ShapeError if shapes do not fit, and FormulaError if the formula has no meaning."""
    with np.errstate(all="ignore"):
        return _Evaluator(source, instance).value(tree, instance.indices)


def tabulate(tree: Node, source: Source, instance: Instance, letters: Sequence[str]) -> Value:
    """The array whose entry or row at the indices `letters` is `tree`. W_ii fills a diagonal."""
    with np.errstate(all="ignore"):
        return shapes.as_value(_Evaluator(source, instance).table(tree, instance.indices, letters))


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
            case "ones":
                return shapes.as_value(np.ones(self.instance.n))
            case "call" if node.name == "sum" and len(node.args) == 1 and self.unbound(node, bound):
                return self.summed(node, bound)  # sum(alpha_i y_i)
            case "call" if (
                node.name == "diag" and len(node.args) == len(self.unbound(node, bound)) == 1
            ):
                (letter,) = self.unbound(node, bound)  # diag(a''(eta_i))
                return shapes.as_value(self.table(node.args[0], bound, (letter, letter)))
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
                return self.raised(node, *args)
            case "transpose":
                return shapes.transposed(args[0])
            case "abs" | "norm":
                return shapes.norm(args[0], int(node.name or 2))
            case "call":
                return self.called(node, args)
        raise self.error("A list or a percentage has no meaning in this formula.", node)

    def table(self, tree: Node, bound: Bound, letters: Sequence[str]) -> Value:
        axes = list(dict.fromkeys(letters))
        lengths = [self.length_along(letter, tree) for letter in axes]
        entries = [
            self.value(tree, {**bound, **dict(zip(axes, place, strict=True))})
            for place in every_combination(*map(range, lengths))
        ]
        if not entries:
            raise self.error("This question has nothing for an index to run over.", tree)
        is_rows = len(letters) == 1 and all(map(shapes.is_column, entries))
        for entry in entries:
            if not (is_rows or shapes.is_number(entry)):
                raise ShapeError(f"an entry should be a number, and is {shapes.describe(entry)}")
        table = np.array(entries).reshape(*lengths, *np.shape(entries[0])[:1])
        return np.diag(table) if len(axes) < len(letters) else table

    def raised(self, node: Node, base: Value, exponent: Value) -> Value:
        if node.name == ".^":
            return shapes.entrywise(np.power, base, exponent, "raised one to the other")
        if node.name == "**" and shapes.is_square(base) and "@" in self.source.original:
            problem = "In numpy, ** acts on each entry of a matrix. Write inv( ), ^ or .^ here."
            raise self.error(problem, node)
        return shapes.power(base, exponent)

    def unbound(self, node: Node, bound: Bound) -> set[str]:
        return free_indices(node, self.instance.stepped) - bound.keys()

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
        base, letters = _base_and_indices(node)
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
            if np.ndim(values) == 0 and self.instance.n == 1:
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
        if node.op == "*" and self.instance.star_is_entrywise:
            return shapes.product(a, b, ".*")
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
        operation, verb = (np.multiply, "multiplied") if node.name == "prod" else (np.add, "added")
        for indices in self.terms_of(node, bound):
            term = self.value(node.args[0], indices)
            total = term if total is None else shapes.entrywise(operation, total, term, verb)
        return np.float64(operation.identity) if total is None else total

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
            elif relation == "∈" and (
                other.upper() not in ("S", "SV") or "alpha" not in self.instance.values
            ):  # the support vectors, outside which α is 0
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
            for letter in sorted(self.unbound(term, bound)):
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
            if node.op == "index":
                base, letters = _base_and_indices(node)
                shape = np.shape(self.instance.values.get(base.name, 0))
                if base.op == "name" and letter in letters[: len(shape)]:
                    return int(shape[letters.index(letter)])
        return self.instance.n


def _base_and_indices(node: Node) -> tuple[Node, list[str]]:
    """What an index node is on, and all its letters. In x_j^(i) the example comes first."""
    base, letters = node.args[0], node.name.split(",")
    while base.op == "index":
        base, letters = base.args[0], [*letters, *base.name.split(",")]
    return base, letters


def _ends_in_t(node: Node) -> bool:
    while node.op in ("beside", "*", "neg"):
        node = node.args[-1]
    return node.op == "step" and node.name == "t"


def free_indices(node: Node, stepped: Collection[str] = ()) -> set[str]:
    """The indices that no sum binds. A t, or a k on a `stepped` symbol, marks an iteration."""
    own = set()
    if node.op == "index":
        marks = {"t", "k"} if node.args[0].name in stepped else {"t"}
        own = set(filter(str.isalpha, node.name.split(","))) - marks
    inside = own.union(*(free_indices(arg, stepped) for arg in node.args))
    return inside - {arg.name[0] for arg in node.args if arg.op == "limit"}
