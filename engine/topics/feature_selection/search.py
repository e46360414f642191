"""The three methods, and how often each succeeds. Each stops at k features.

The most information about y is the least entropy left, so they compare H(y | S).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.confidence import wilson_interval

from .entropy import Entropy, exact, plug_in
from .targets import World, mask_of, members

METHODS = ("Forward search", "Backward search", "Filter")
# Scores that are equal on paper differ by less than this, through the order of their sums.
TIE = 1e-11


class Step(NamedTuple):
    candidates: list[int]
    entropies: Array  # of the set that each candidate would give; for the filter, of it alone
    pick: int
    tied: int  # how many candidates had the best score
    held: int  # the set after this step


class Run(NamedTuple):
    start: int
    steps: list[Step]

    def held(self, step: int | None = None) -> int:
        """The set after so many steps, or at the end."""
        taken = self.steps[:step]
        return taken[-1].held if taken else self.start


def _best(candidates: list[int], entropies: Array, held: int, rng: np.random.Generator) -> Step:
    """Ties go by the seed, since the order of the columns could favour the answer."""
    tied = np.flatnonzero(entropies <= entropies.min() + TIE)
    pick = candidates[tied[rng.integers(len(tied))]]
    return Step(candidates, entropies, pick, len(tied), held ^ 1 << pick)


def forward(H: Entropy, n: int, k: int, rng: np.random.Generator) -> Run:
    """From no features, add the one that gives the most information."""
    S, steps = 0, []
    for _ in range(k):
        candidates = [i for i in range(n) if not S >> i & 1]
        steps.append(_best(candidates, H([S | 1 << i for i in candidates]), S, rng))
        S = steps[-1].held
    return Run(0, steps)


def backward(H: Entropy, n: int, k: int, rng: np.random.Generator) -> Run:
    """From all the features, drop the one that leaves the most information."""
    S, steps = 2**n - 1, []
    for _ in range(n - k):
        candidates = members(S)
        steps.append(_best(candidates, H([S ^ 1 << i for i in candidates]), S, rng))
        S = steps[-1].held
    return Run(2**n - 1, steps)


def filtering(H: Entropy, n: int, k: int, rng: np.random.Generator) -> Run:
    """Score each feature alone, once, and take the best k."""
    alone, S, steps = H([mask_of([i]) for i in range(n)]), 0, []
    for _ in range(k):
        candidates = [i for i in range(n) if not S >> i & 1]
        steps.append(_best(candidates, alone[candidates], S, rng))
        S = steps[-1].held
    return Run(0, steps)


def entropy_of(world: World, rows: int | None, seed: int) -> Entropy:
    """From the seed's sample, or exact where `rows` is None."""
    if rows is None:
        return exact(world)
    return plug_in(*world.sample(rows, np.random.default_rng([seed, 0])))


def race(world: World, H: Entropy, seed: int) -> list[Run]:
    return [
        method(H, world.features, len(world.relevant), np.random.default_rng([seed, stream]))
        for stream, method in enumerate((forward, backward, filtering), 1)
    ]


class Tally(NamedTuple):
    """Of the seeds 0, 1, 2, … tried, on how many each method's choice determines y."""

    successes: Array
    seeds: int

    @property
    def rates(self) -> Array:
        return np.asarray(self.successes / self.seeds)

    def interval(self) -> tuple[Array, Array]:
        """Wilson's 95% interval for each rate."""
        return wilson_interval(self.successes, self.seeds)


def trials(world: World, rows: int | None, seeds: int) -> Iterator[tuple[float, Tally]]:
    successes = np.zeros(len(METHODS), dtype=int)
    for seed in range(seeds):
        runs = race(world, entropy_of(world, rows, seed), seed)
        successes = successes + [world.is_enough(run.held()) for run in runs]
        yield (seed + 1) / seeds, Tally(successes, seed + 1)
