"""A search of the plane for points that refute a kernel. Finding none proves nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.formula.tree import Node

from .gram import Gram, Witness

# Scales near 1 come first, so that what is found is likely to be in view and easy to check.
SCALES = (2, 1, 4, 0.5, 10, 0.2, 30, 0.05, 200, 0.005)


class SearchProgress(NamedTuple):
    tried: int  # the number of sets of points
    witness: Witness | None


def _point_sets(rng: np.random.Generator) -> Iterator[Array]:
    for scale in SCALES:
        for count in (6, 12, 24, 48):
            scatter = rng.integers(-20, 21, (count, 2))
            line = np.linspace(-1, 1, count)[:, None] * rng.integers(-20, 21, 2)
            angles = 2 * np.pi * np.arange(count) / count
            ring = rng.integers(5, 21) * np.column_stack([np.cos(angles), np.sin(angles)])
            patch = rng.integers(-15, 16, 2) + rng.integers(-5, 6, (count, 2))
            # The positive quadrant suits formulas with roots and logarithms.
            for shape in (scatter, np.abs(scatter) + 1, line, ring, patch):
                yield (shape.round() * scale / 20).round(6) + 0.0
    # Some failures, such as the tent's, show only on a lattice of the right spacing.
    lattice = np.mgrid[-4:5, -4:5].reshape(2, -1).T
    for spacing in np.geomspace(0.02, 10, 50):
        yield (lattice * float(f"{spacing:.2g}")).round(6)


def search(
    kernel: Node, seed: int, first: Sequence[Array] = ()
) -> Iterator[tuple[float, SearchProgress]]:
    """Yield the stages of an `Experiment` that ends at the first counterexample.

    The sets of points in `first` are tried before the seeded ones.
    """
    sets = [*first, *_point_sets(np.random.default_rng(seed))]
    for tried, points in enumerate(sets, 1):
        witness = Gram.of(kernel, np.unique(points, axis=0)).counterexample()
        if witness or tried % 10 == 0 or tried == len(sets):
            yield tried / len(sets), SearchProgress(tried, witness)
        if witness:
            return
