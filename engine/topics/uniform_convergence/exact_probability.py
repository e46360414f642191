"""The exact probability of leaving the band, for every starting toss at once.

This is the recursion of `algorithm.exact_probability`, kept to the counts near the band's edges.
stayₙ(k) is the probability that a coin with k heads in n tosses is inside at every later toss.

A coin leaves from `start` on when its *last* toss outside is `start` or later. Toss n is that
last one with chance Σ P(k heads) stayₙ(k), over the k outside, and only the two next to the band
can step back in. Nothing is subtracted from 1, so tiny probabilities keep their digits: about
twelve at a horizon of 600, and eight at a million, where the log-factorials are large.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .band import Band

_TOSSES_PER_STAGE = 1000


class LeavingProbabilities(NamedTuple):
    """Holds the probability of leaving for each starting toss from `first` to the horizon."""

    first: int
    values: Array

    def at(self, starts: Array | int) -> Array:
        """Return the value for each start, or NaN where the recursion has not yet arrived."""
        index = np.asarray(starts) - self.first
        return np.where(index >= 0, self.values[np.maximum(index, 0)], np.nan)


def leaving_probabilities(band: Band, horizon: int) -> Iterator[tuple[float, LeavingProbabilities]]:
    chances = np.ones(horizon + 1)
    chances[horizon] = band.probability_outside(horizon)[0]
    stay = np.ones(1)
    for last in range(horizon, 0, -_TOSSES_PER_STAGE):
        n = np.arange(last, max(last - _TOSSES_PER_STAGE, 1) - 1, -1)
        fewest, most = band.edges(n)
        width = min(
            most[0] - fewest[0] + 1, 2 * _safe_depth(band) + int(2 * band.gamma * len(n)) + 4
        )
        stay, from_below, from_above = _step_back(
            _resized(stay, width), fewest, most, float(band.phi)
        )
        is_last = (
            band.binomial_pmf(fewest[1:] - 1, n[1:]) * from_below
            + band.binomial_pmf(most[1:] + 1, n[1:]) * from_above
        )
        chances[n[1:]] = np.minimum(chances[last] + np.cumsum(is_last), 1)
        done = min(1, (horizon - last + _TOSSES_PER_STAGE) / horizon)
        yield done, LeavingProbabilities(int(n[-1]), chances[n[-1] :])


def _safe_depth(band: Band) -> int:
    """Return how many heads inside an edge a coin must be for `stay` to round to 1.

    From depth d it ever crosses with probability under e^(−8γd), which is then below e⁻⁴⁰.
    """
    return math.ceil(5 / band.gamma) + 1


def _resized(stay: Array, width: int) -> Array:
    """Resize `stay` by adding or removing ones in its middle, far from both edges."""
    if len(stay) in (0, width):
        return stay
    half = min(len(stay), width) // 2
    return np.concatenate([stay[:half], np.ones(width - 2 * half), stay[len(stay) - half :]])


def _step_back(stay: Array, fewest: Array, most: Array, phi: float) -> tuple[Array, Array, Array]:
    """Run the recursion. Return the last `stay`, and each stayₙ just below and above the band."""
    toss = np.array([1 - phi, phi])
    below, above = np.zeros((2, len(fewest) - 1))
    # A step back reaches one count more. Where an edge does not make room, that count is outside.
    cuts = zip((np.diff(fewest) + 1).tolist(), (-np.diff(most)).tolist(), strict=True)
    for i, (cut_below, cut_above) in enumerate(cuts):
        if not len(stay):  # no count is inside the band, so no coin stays
            break
        stay = np.correlate(stay, toss, "full")
        if cut_below:
            below[i] = stay[0]
        if cut_above:
            above[i] = stay[-1]
        stay = stay[cut_below : len(stay) - cut_above]
    return stay, below, above
