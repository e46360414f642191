"""The starting centres of k-means or a mixture: their settings, and how they are drawn."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.generators import CLOUDS
from mlchalk.engine.data.settings import POINT, DataSettings

MAX_CLUSTERS = 64
SEEDINGS = {"random": "Random points", "k-means++": "k-means++"}
_BLOCK_ENTRIES = 200_000


def squared_distances_to(X: Array, centre: Array) -> Array:
    """The squared distance (n,) from each row of X (n, d) to one centre, or to a centre each."""
    found = np.empty(len(X))
    size = max(1, _BLOCK_ENTRIES // X.shape[1])
    for rows in (slice(first, first + size) for first in range(0, len(X), size)):
        differences = X[rows] - (centre if centre.ndim == 1 else centre[rows])
        found[rows] = np.square(differences, out=differences) @ np.ones(X.shape[1])
    return found


def seeded(X: Array, weights: Array, k: int, seeding: str, seed: int, kept: Array) -> Array:
    """k starting centres (k, d): those `kept` (m, d), and then rows of X.

    A random start draws different points, all equally likely. k-means++ draws each in proportion to
    its squared distance from the nearest centre so far. A row stands for `weights` equal points.
    """
    draws, centres = np.random.default_rng(seed).random(k), list(kept[:k])
    nearest = np.full(len(X), np.inf)
    for index, draw in enumerate(draws):
        checkpoint()
        if index == len(centres):
            chances = weights * (nearest if seeding == "k-means++" and index else nearest > 0)
            totals = np.cumsum(chances if chances.any() else weights)
            centres.append(X[np.searchsorted(totals, draw * totals[-1], side="right")])
        if len(centres) < k:
            nearest = np.minimum(nearest, squared_distances_to(X, centres[index]))
    return np.array(centres)


@dataclass(frozen=True)
class StartSettings(DataSettings):
    """The base of a `State` that starts from k centres.

    `start` is what the algorithm reads. Changing `k`, `seeding` or `seed` rewrites it.
    """

    points: Dataset = setting(
        Dataset.of([]),
        DatasetKind("plain", shapes=CLOUDS, any_features=True),
        "Points",
        "The examples, which have no labels",
        place="view",
    )
    k: int = setting(3, Integer(1, MAX_CLUSTERS, slider=(1, 16)), "Clusters k", "How many clusters")
    seeding: str = setting(
        "k-means++",
        Choice(SEEDINGS),
        "New starts by",
        "How starting centres are drawn from the points when you change k or the seed",
        place="more",
    )
    seed: int = setting(0, SEED, "Seed", "Each seed draws other starting centres", place="more")
    start: tuple[tuple[float, ...], ...] = setting(
        (),
        ListOf(POINT, 0, MAX_CLUSTERS),
        "Start",
        "The starting centres, with a semicolon after each. Their number is k.",
        place="more",
    )

    def weighted_points(self) -> tuple[Array, Array]:
        """The rows X (n, d) to cluster, and how many equal points (n,) each stands for."""
        return self.points.X, np.ones(len(self.points))

    def _seeded(self, *, keep: bool) -> Self:
        X, weights = self.weighted_points()
        if not len(X):
            fits = self.start and len(self.start[0]) == X.shape[1]
            return replace(self, k=len(self.start)) if fits else replace(self, start=())
        kept = np.reshape(self.start if keep else (), (-1, X.shape[1]))
        centres = seeded(X, weights, self.k, self.seeding, self.seed, kept)
        return replace(self, start=tuple(map(tuple, centres.tolist())))

    def on_data_loaded(self) -> Self:
        return super().on_data_loaded()._seeded(keep=False)

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        d = state.weighted_points()[0].shape[1]
        fits = all(len(centre) == d for centre in state.start)
        if "start" in changed and state.start:
            if not fits:
                raise InputError(
                    f"Start (start): each centre needs {counted(d, 'number')}, one for each "
                    "feature. Separate the centres by semicolons."
                )
            if "k" in changed and state.k != len(state.start):
                raise InputError(
                    f"k is {state.k}, and start has {counted(len(state.start), 'centre')}."
                )
            return replace(state, k=len(state.start))
        if changed & {"seeding", "seed"} or not fits:
            return state._seeded(keep=False)
        return state if len(state.start) == state.k else state._seeded(keep=True)
