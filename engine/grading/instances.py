"""The seeded instances that formulas are compared on, and when two values are the same."""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from mlchalk.engine.formula import shapes
from mlchalk.engine.formula.evaluation import Instance, evaluate
from mlchalk.engine.formula.parser import parse
from mlchalk.engine.formula.shapes import Value
from mlchalk.engine.formula.spelling import Source
from mlchalk.engine.formula.tree import Node

from .symbols import Draw, Symbols

SIZES = ((3, 2), (3, 4), (4, 2), (4, 3)) * 2  # (n, d), never equal, for the verdict
WIDE_COUNT = 16  # after one ordinary instance of each size
_SMALL_SIZES = ((1, 1), (2, 1), (1, 2), (2, 2), (3, 2))  # for a counterexample
_TOLERANCE = 1e-8
Case = tuple[Instance, Mapping[str, object]]  # with the values to quote
Reading = Callable[[Instance], Instance]


class Expression(NamedTuple):
    tree: Node
    source: Source

    def at(self, instance: Instance) -> Value:
        return evaluate(self.tree, self.source, instance)


@cache
def cases(draw: Callable[[Draw], Case], small: bool) -> list[Case]:
    rng = np.random.default_rng(7)
    if small:
        return [draw(Draw(rng, n, d, small)) for n, d in _SMALL_SIZES for _ in range(4)]
    wide = [*[0] * len(SIZES), *range(1, WIDE_COUNT + 1)]
    return [draw(Draw(rng, n, d, wide=k)) for k, (n, d) in zip(wide, cycle(SIZES))]


def instances(symbols: Symbols) -> list[Instance]:
    return [instance for instance, _ in cases(symbols.draw, False)]


def expression(symbols: Symbols, source: Source, denominator_factors: int = 0) -> Expression:
    vocabulary = symbols.vocabulary(instances(symbols)[0])
    return Expression(parse(source, vocabulary, denominator_factors=denominator_factors), source)


def same(a: Value, b: Value) -> bool:
    """Whether two values agree but for rounding. An undefined value agrees with nothing."""
    if (
        isinstance(a, shapes.Identity)
        or isinstance(b, shapes.Identity)
        or np.shape(a) != np.shape(b)
    ):
        return False
    size = max(np.max(np.abs(a)), np.max(np.abs(b)), 1e-4)
    return bool(np.isfinite(size) and np.all(np.abs(a - b) <= _TOLERANCE * size))
