"""The experiment: which τ does hold-out validation choose as the sample size m grows?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import CURVES

from .algorithm import best_bandwidth
from .holdout import Split, batches, candidates, mean_squared_errors
from .local_lines import Grouped

SIZES = np.array([20, 50, 100, 200, 500, 1000, 2000, 5000])
TAUS = candidates(0.016, 4)


class Growth(NamedTuple):
    """The draws finished so far. Each array has a row for each size, if that has a draw yet."""

    chosen: list[Array]  # τ for each draw
    quartiles: Array  # of the chosen τ: lower, median, upper
    errors: Array  # the median hold-out error at each of TAUS

    @classmethod
    def of(cls, curves: list[list[Array]]) -> "Growth":
        """Summarise the hold-out errors of each draw at each size."""
        begun = [np.array(draws) for draws in curves if draws]
        chosen = [np.array([best_bandwidth(TAUS, errors) for errors in draws]) for draws in begun]
        quartiles = np.array(
            [np.percentile(taus, (25, 50, 75), method="nearest") for taus in chosen]
        )
        return cls(chosen, quartiles, np.array([np.median(draws, axis=0) for draws in begun]))

    @property
    def sizes(self) -> Array:
        return SIZES[: len(self.chosen)]

    @property
    def medians(self) -> Array:
        return self.quartiles[:, 1]

    @property
    def power(self) -> float | None:
        """The p of the best fit of τ ∝ mᵖ to the medians."""
        if len(self.chosen) < len(SIZES):
            return None
        return round(float(np.polyfit(np.log(SIZES), np.log(self.medians), 1)[0]), 12) + 0.0

    @property
    def theory(self) -> Array:
        """The curve τ ∝ m^(−1/5) at each size, scaled to fit the medians."""
        shape = self.sizes**-0.2
        return np.asarray(shape * np.exp(np.log(self.medians / shape).mean()))


def sample(truth: str, size: int, noise: float, seed: int, draw: int = 0) -> Dataset:
    own_seed = int(np.random.default_rng([seed, draw, size]).integers(2**62))
    return CURVES[truth.capitalize()](size, noise, own_seed)


def grow(truth: str, noise: float, draws: int, seed: int) -> Iterator[tuple[float, Growth | None]]:
    """Run the experiment in stages. Each round draws every size, so the trend shows early."""
    curves: list[list[Array]] = [[] for _ in SIZES]
    growth, done = None, 0
    for draw in range(draws):
        for size, found in zip(SIZES.tolist(), curves, strict=True):
            split = Split.of(sample(truth, size, noise, seed, draw).xy, seed)
            training, errors = Grouped.of(split.training), []
            for some in batches(TAUS, size):
                yield done / (draws * SIZES.sum()), growth
                errors.append(mean_squared_errors(training, split.held_out, some))
            found.append(np.concatenate(errors))
            done += size
            if not draw or size == SIZES[-1]:
                growth = Growth.of(curves)
    yield 1.0, growth
