"""Running the three methods with one seed, and counting their successes over many seeds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.confidence import wilson_interval

from .algorithm import Features, Step, backward_search, filter_method, forward_search
from .distribution import Distribution
from .entropy import ConditionalEntropy, conditional_entropy

METHODS = ("Forward search", "Backward search", "Filter")


class Run(NamedTuple):
    start: Features
    steps: list[Step]

    def held(self, step: int | None = None) -> Features:
        """Return the method's set after `step` steps, or at the end."""
        taken = self.steps[:step]
        return taken[-1].S if taken else self.start


def run_methods(distribution: Distribution, H: ConditionalEntropy, seed: int) -> list[Run]:
    """Run each of `METHODS` until it has as many features as are relevant."""
    n, k, H_y = distribution.features, len(distribution.relevant), H([Features()])[0]
    methods = ((forward_search, ()), (backward_search, range(n)), (filter_method, ()))
    runs = []
    for stream, (method, start) in enumerate(methods, 1):
        steps = method(lambda sets: H_y - H(sets), n, k, np.random.default_rng([seed, stream]))
        runs.append(Run(Features(start), steps))
    return runs


class Tally(NamedTuple):
    """Counts the seeds, of 0, 1, 2, …, for which each method's choice determines y."""

    successes: Array  # (3,), in the order of `METHODS`
    seeds: int

    @property
    def rates(self) -> Array:
        return np.asarray(self.successes / self.seeds)

    def interval(self) -> tuple[Array, Array]:
        return wilson_interval(self.successes, self.seeds)


def try_seeds(truth: Distribution, rows: int | None, seeds: int) -> Iterator[tuple[float, Tally]]:
    successes = np.zeros(len(METHODS), dtype=int)
    for seed in range(seeds):
        runs = run_methods(truth, conditional_entropy(truth, rows, seed), seed)
        successes = successes + [truth.determines_y(run.held()) for run in runs]
        yield (seed + 1) / seeds, Tally(successes, seed + 1)
