"""Timing the fit of a linear model beside a library's, with how far apart their answers are."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.baselines import median_ms
from benchmarks.drags import Row
from mlchalk.engine.core.arrays import Array

SIZES = ((200, 2), (2000, 60), (4000, 1000))  # rows, features


def features(n: int, d: int, rng: np.random.Generator) -> Array:
    """Standardised features (n, d) that share a few common factors, as measurements do."""
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 5)) @ rng.normal(0, 0.4, (5, d))
    return np.asarray((X - X.mean(axis=0)) / X.std(axis=0))


def contest(
    title: str,
    ours: Callable[[], Array],
    theirs: Callable[..., Array],
    *,
    repeats: int,
    has_tolerance: bool = True,
) -> Iterator[Row]:
    """A row for the library's defaults, and one for its `tol` set to give about our digits."""

    def timed(fit: Callable[[], Array]) -> tuple[float, Array]:
        found: list[Array] = []
        return median_ms(lambda _: found.append(fit()), range(repeats)), found[0]

    our_time, wanted = timed(ours)
    rivals = {"defaults": theirs}
    if has_tolerance:
        rivals["tol = 1e-10"] = partial(theirs, tol=1e-10)
    for name, fit in rivals.items():
        time, theta = timed(fit)
        gap = np.abs(theta - wanted).max() / np.abs(wanted).max()
        yield f"{title}, {name} (θ differs by {gap:.0e})", time, our_time, time / our_time
