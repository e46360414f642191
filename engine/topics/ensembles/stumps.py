"""The search for the stump with the least weighted error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.numerics.trees.features import (
    Features,
    branches,
    class_table,
    left_limits,
    midpoints,
)
from mlchalk.engine.numerics.trees.nodes import Trees

TIE = 1e-12  # two sums of weights that agree to this share of themselves are equal
_ROUNDING = 1e-11  # more than the error in a running sum over one block
_BLOCK, _MAX_BLOCK_FEATURES = 400_000, 100


class Stump(NamedTuple):
    feature: int
    low: float  # the values on either side of the threshold, or NaN for a category
    high: float
    labels: Array  # the class of each branch
    is_wrong: Array  # (n,)
    is_tied: bool = False  # whether another stump is as good, or all but


class _Block:
    """Some features, each cut into runs of values within which no best threshold can lie.

    Along examples of one class the error changes in one direction, so only the ends of such a
    stretch are tried, with the lowest and the highest threshold.
    """

    def __init__(self, features: Features, columns: Sequence[int]) -> None:
        cells, lows, highs, runs = [], [], [], 0
        for j in columns:
            ranks = features.ranks[j].astype(int)
            values = np.empty(ranks.max() + 1)
            values[ranks] = features.X[:, j]
            present = class_table(ranks, features.y, features.k)[: len(values)] > 0
            label = np.where(present.sum(axis=1) == 1, present.argmax(axis=1), np.nan)
            is_cut = (label[:-1] != label[1:]) | features.is_category[j]
            is_cut[:1] = is_cut[-1:] = True
            cells.append(runs + np.append(0, is_cut.cumsum())[ranks])
            lows.append(values[np.append(is_cut, True)])
            highs.append(np.append(values[1:][is_cut], np.nan))
            runs += len(lows[-1])
        sizes = np.array([len(each) for each in lows])
        self.cells = (np.array(cells) + runs * features.y).astype(np.int32)  # (features, n)
        self.slot, self.first = np.arange(len(sizes)).repeat(sizes), sizes.cumsum() - sizes
        self.feature = np.array(columns)[self.slot]
        self.low, self.high = np.concatenate(lows), np.concatenate(highs)
        is_category = features.is_category[self.feature]
        self.is_unused = np.isnan(self.high) | is_category
        self.low[is_category] = self.high[is_category] = np.nan
        # The features that split into all their values. Each is scored at its first run.
        self.categories = np.flatnonzero(features.is_category[list(columns)] & (sizes > 1))


class StumpSearch:
    """Of two classes, a threshold has one on each side. Any other branch takes its heaviest."""

    def __init__(self, features: Features) -> None:
        self.features, (d, n) = features, features.ranks.shape
        width = min(max(1, _BLOCK // (n * features.k)), _MAX_BLOCK_FEATURES)
        self._blocks = []
        for start in range(0, d, width):
            checkpoint()
            self._blocks.append(_Block(features, range(d)[start : start + width]))

    def merits(self, left: Array, right: Array) -> Array:
        """The weight (m,) that each threshold gets right, from that of each class (k, m)."""
        if len(left) == 2:
            return np.asarray(np.maximum(left[0] + right[1], left[1] + right[0]))
        return np.asarray(left.max(axis=0) + right.max(axis=0))

    def labels(self, table: Array, is_category: bool) -> Array:
        """The class of each branch, from the weights (branches, k)."""
        if table.shape[1] == 2 and not is_category:
            is_rising = table[0, 0] + table[1, 1] >= table[0, 1] + table[1, 0]
            return np.array([0, 1] if is_rising else [1, 0])
        return np.asarray((table >= (1 - TIE) * table.max(axis=1, keepdims=True)).argmax(axis=1))

    def is_better(self, first: Stump, second: Stump, D: Array) -> bool:
        """Compare only where the two differ, so that a weight counts however small it is."""
        gained, lost = (
            D @ (a.is_wrong & ~b.is_wrong) for a, b in ((second, first), (first, second))
        )
        return bool(gained > (1 + TIE) * lost)

    def best(self, D: Array) -> Stump | None:
        """The best under the weights D (n,), or None if no feature varies.

        A tie goes to the first feature, then the lowest threshold.
        """
        totals = np.bincount(self.features.y, D, self.features.k)[:, None]
        scored = [self._score(block, D, totals) for block in self._blocks]
        most, best = max(merits.max() for merits in scored), None
        if most == -np.inf:
            return None
        for block, merits in zip(self._blocks, scored, strict=True):
            for run in np.flatnonzero(merits >= most - _ROUNDING * totals.sum()):
                stump = self._stump(block.feature[run], block.low[run], block.high[run], D)
                if best is None:
                    best = stump
                else:
                    best = (stump if self.is_better(stump, best, D) else best)._replace(
                        is_tied=True
                    )
        return best

    def _score(self, block: _Block, D: Array, totals: Array) -> Array:
        checkpoint()
        weights, k = np.concatenate([D] * len(block.cells)), len(totals)
        table = np.bincount(block.cells.ravel(), weights, k * len(block.slot)).reshape(k, -1)
        left = table.cumsum(axis=1) - totals * block.slot
        merits = self.merits(left, totals - left)
        merits[block.is_unused] = -np.inf
        if len(block.categories):
            whole = np.add.reduceat(table.max(axis=0), block.first)
            merits[block.first[block.categories]] = whole[block.categories]
        return merits

    def _stump(self, feature: int, low: float, high: float, D: Array) -> Stump:
        features = self.features
        branch = branches(features.X[:, feature], low)
        table = class_table(branch, features.y, features.k, D)
        labels = self.labels(table, features.is_category[feature])
        return Stump(feature, low, high, labels, labels[branch] != features.y)


def as_trees(stumps: Sequence[Stump], k: int) -> Trees:
    """The stumps as trees of depth 1. A node counts one example, of the class that it predicts."""
    feature, low, high, labels, _, is_tied = zip(*stumps, strict=True)
    count, sizes = len(stumps), [len(each) for each in labels]

    def padded(of_roots: Array, of_leaves: object) -> Array:
        return np.append(of_roots, np.full(sum(sizes), of_leaves))

    roots = np.zeros(count, int)
    return Trees(
        count,
        parent=np.append(roots - 1, np.arange(count).repeat(sizes)),
        branch=np.concatenate([roots, *map(np.arange, sizes)]),
        depth=padded(roots, 1),
        counts=np.eye(k, dtype=np.uint16)[np.concatenate([roots, *labels])],
        feature=padded(np.array(feature), -1),
        threshold=padded(midpoints(np.array(low), np.array(high)), np.nan),
        left_limit=padded(left_limits(np.array(low), np.array(high)), np.nan),
        is_tied=padded(np.array(is_tied), False),
    )
