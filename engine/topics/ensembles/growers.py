"""How bagging and AdaBoost each add a batch of trees to those that they have."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.trees.features import Features
from mlchalk.engine.numerics.trees.growth import Rules, grow
from mlchalk.engine.numerics.trees.nodes import Trees

from . import algorithm
from .stumps import TIE, Stump, StumpSearch, as_trees

_LEAST_WEIGHT = 1e-300


@dataclass(frozen=True, eq=False)
class Batch:
    """Some trees that were grown in one go. Each array has a row for each of them."""

    start: int  # the number of trees before these
    trees: Trees
    says: Array  # each tree's weight in the vote: 1 in bagging, and α in AdaBoost
    weights: Array  # (trees, n): how often each example was drawn, or its weight after the round
    epsilons: Array  # in AdaBoost, the weighted errors

    @property
    def stop(self) -> int:
        return self.start + self.trees.count


class Grower(Protocol):
    @property
    def cost(self) -> float:
        """About how many microseconds one tree takes, which sets the size of a batch."""

    def after(self, last: Batch | None, count: int) -> Batch | None:
        """The next `count` trees. There are fewer, or None, if the method can go no further."""


@dataclass(frozen=True, eq=False)
class Bagger:
    """A tree depends only on the seed and on its number, whichever batch it is grown in."""

    features: Features
    rules: Rules
    seed: int

    @property
    def cost(self) -> float:
        return 20 + len(self.features.y) * (self.rules.features_tried or 1) * self.features.k / 9

    def after(self, last: Batch | None, count: int) -> Batch:
        start = last.stop if last else 0
        rngs = [np.random.default_rng([self.seed, t]) for t in range(start, start + count)]
        draws = np.array([algorithm.bootstrap(len(self.features.y), rng) for rng in rngs], np.uint8)
        seeds = np.array([rng.bit_generator.random_raw() for rng in rngs], np.uint64)
        trees = grow(self.features, self.rules, draws, seeds)
        return Batch(start, trees, np.ones(count), draws, np.zeros(count))


@dataclass(frozen=True, eq=False)
class Booster:
    """It stops after a stump with ε = 0, and before one that is no better than chance."""

    search: StumpSearch
    alpha: Callable[[float, int], float]
    reweigh: Callable[[Array, Array, float], Array]

    @property
    def cost(self) -> float:
        return 40 + self.search.features.ranks.size * self.search.features.k / 100

    def after(self, last: Batch | None, count: int) -> Batch | None:
        n, k = len(self.search.features.y), self.search.features.k
        if last and not last.epsilons[-1]:
            return None
        D = last.weights[-1] if last else np.full(n, 1 / n)
        rounds: list[tuple[Stump, float, Array, float]] = []
        while len(rounds) < count and (stump := self.search.best(D)):
            epsilon = float(D @ stump.is_wrong)
            if epsilon >= (1 - 1 / k - TIE) * D.sum():
                break
            if not epsilon:
                rounds.append((stump, np.inf, D, epsilon))
                break
            alpha = self.alpha(epsilon, k)
            D = np.maximum(self.reweigh(D, stump.is_wrong, alpha), _LEAST_WEIGHT)
            rounds.append((stump, alpha, D, epsilon))
        if not rounds:
            return None
        stumps, *columns = zip(*rounds, strict=True)
        return Batch(last.stop if last else 0, as_trees(stumps, k), *map(np.array, columns))
