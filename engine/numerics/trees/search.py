"""The best split of each of many nodes, found with one sort.

Each example of each node becomes one integer for each feature that is tried. From its highest bits
down, that holds the segment (the node and the feature), the value's rank, the class, the row, and
how many times the row was drawn. Sorting these integers puts every segment in order at once.

Entropy and Gini impurity are strictly concave, so a best threshold is never inside a run of
examples of one class. Only the ends of such runs are scored.
"""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .criteria import TERMS, branch_costs, costs_from_terms, is_cheaper
from .features import Features, branches, class_table

_ROW, _CLASS, _RANK, _SEGMENT = 8, 23, 28, 43  # the lowest bit of each field
_BLOCK = 400_000  # examples × features × classes, scored at once
_FEW_CLASSES = 5
_ROUNDING = 1e-12  # more than the rounding error in a cost, for each example in its node
# Up to this size, two Gini costs that differ at all differ by far more than rounding error.
_SMALL_NODE = 200


class Members(NamedTuple):
    """The examples in some nodes, in any order."""

    node: Array  # (e,), from 0
    packed: Array  # (e,), the class, the row and the number of draws

    @classmethod
    def of(cls, features: Features, node: Array, rows: Array, draws: Array | int = 1) -> "Members":
        return cls(node, features.y[rows].astype(np.int64) << _CLASS | rows << _ROW | draws)

    @property
    def rows(self) -> Array:
        return _rows(self.packed)

    def counts(self, nodes: int, k: int) -> Array:
        """The size of each class in each node (nodes, k)."""
        cells = self.node * k + (self.packed >> _CLASS)
        return np.bincount(cells, self.packed & 255, nodes * k).astype(int).reshape(nodes, k)

    def within(self, is_kept: Array) -> "Members":
        """The members of the nodes that are kept, with those nodes numbered afresh."""
        kept = np.flatnonzero(is_kept[self.node])
        return Members((is_kept.cumsum() - 1)[self.node[kept]], self.packed[kept])


def _rows(packed: Array) -> Array:
    return packed >> _ROW & 0x7FFF


class Splits(NamedTuple):
    """A split for each of some nodes. For a category, `low` and `high` are NaN."""

    node: Array
    feature: Array
    cost: Array  # the sum over the branches of size × impurity
    low: Array  # the values on either side of the threshold
    high: Array
    is_tied: Array  # whether another split is as good

    def taken(self, indices: Array) -> "Splits":
        return Splits(*(field[indices] for field in self))

    @classmethod
    def joined(cls, parts: "list[Splits]") -> "Splits":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))


def best_splits(
    features: Features, criterion: str, members: Members, counts: Array, tried: Array
) -> Splits:
    """The best split of each node that has one. Ties go to the first feature and lowest threshold.

    counts: (nodes, k), with at least two classes in each node.
    tried: (nodes, m), the features to try in each node, in rising order.
    """
    entries = len(members.node) * (features.k if _tabulates(features) else 2 * _FEW_CLASSES)
    width, sizes = max(1, _BLOCK // entries), counts.sum(axis=1)
    least, found = np.full(len(counts), np.inf), []
    for start in range(0, tried.shape[1], width):
        checkpoint()
        block = tried[:, start : start + width]
        found.append(_near_best(features, criterion, members, counts, block, least))
    near = Splits.joined(found)
    kept = np.flatnonzero(near.cost <= (least + _ROUNDING * sizes)[near.node])
    near = near.taken(kept[np.argsort(near.node[kept], kind="stable")])
    numbers = np.bincount(near.node, minlength=len(counts))
    chosen = numbers.cumsum() - numbers
    is_doubtful = (numbers > 1) & (sizes > _SMALL_NODE)
    if criterion == "entropy":
        is_doubtful[near.node[near.cost != least[near.node]]] = True
    for node in np.flatnonzero(is_doubtful):
        rivals = near.taken(chosen[node] + np.arange(numbers[node]))
        packed = members.packed[members.node == node]
        chosen[node] += _exactly_best(features, criterion, packed, rivals)
    return near.taken(chosen[numbers > 0])._replace(is_tied=numbers[numbers > 0] > 1)


def _near_best(
    features: Features, criterion: str, members: Members, counts: Array, tried: Array, least: Array
) -> Splits:
    """The splits that rounding cannot tell from the best so far, whose costs `least` keeps."""
    (nodes, m), k = tried.shape, features.k
    segment_feature = tried.T.ravel()
    segments = members.node + nodes * np.arange(m)[:, None]
    ranks = features.ranks.take((segment_feature * len(features.y))[segments] + members.rows)
    keys = (segments << _SEGMENT | ranks.astype(np.int64) << _RANK | members.packed).ravel()
    keys.sort()
    values, classes = keys >> _RANK, keys >> _CLASS & 31
    is_category = features.is_category[segment_feature]
    ends = np.tile(np.bincount(members.node), m).cumsum()
    starts = _run_starts(values, classes, ends, is_category)

    segment, totals = keys[starts[:-1]] >> _SEGMENT, np.tile(counts.T, m)
    after = starts.searchsorted(ends)  # the run that follows each segment
    first = np.concatenate([[0], after[:-1]])
    if _tabulates(features):
        runs = len(starts) - 1
        cells = classes * runs + np.arange(runs).repeat(starts[1:] - starts[:-1])
        table = np.bincount(cells, keys & 255, k * runs).astype(int).reshape(k, runs)
        right = totals.cumsum(axis=1).take(segment, axis=1) - table.cumsum(axis=1)
        left = totals.take(segment, axis=1) - right
        cost = branch_costs(criterion, left) + branch_costs(criterion, right)
        if is_category.any():
            cost[is_category[segment]] = np.inf
            whole = np.add.reduceat(branch_costs(criterion, table), first)
            cost[first[is_category]] = whole[is_category]
    else:
        cost = _running_costs(criterion, keys, totals, starts[1:] - 1)
    cost[after - 1] = np.inf  # nothing would go to the right

    np.minimum(least, np.minimum.reduceat(cost, first).reshape(m, nodes).min(axis=0), out=least)
    limit = np.where(least < np.inf, least + _ROUNDING * counts.sum(axis=1), -1)
    near = np.flatnonzero(cost <= np.tile(limit, m)[segment])
    segment, cut = segment[near], starts[near + 1]
    feature = segment_feature[segment]
    sides = features.X[_rows(keys[np.array([cut - 1, cut])]), feature]
    sides[:, is_category[segment]] = np.nan
    low, high = sides
    return Splits(segment % nodes, feature, cost[near], low, high, np.zeros(len(near), bool))


def _tabulates(features: Features) -> bool:
    """Whether splits are scored from a table of counts, whose size grows with the classes."""
    return features.k <= _FEW_CLASSES or bool(features.is_category.any())


def _running_costs(criterion: str, keys: Array, totals: Array, cuts: Array) -> Array:
    """The cost (c,) of cutting after each of the sorted keys at `cuts` (c,), for any k alike.

    An example that moves to the left changes only its own class's term on each side.
    totals: (k, segments), the size of each class in each segment.
    """
    classes, segments, draws = keys >> _CLASS & 31, keys >> _SEGMENT, keys & 255
    by_class, cells = classes.astype(np.uint8).argsort(kind="stable"), classes * totals.shape[1]
    cells += segments
    passed = np.empty_like(draws)
    passed[by_class] = draws[by_class].cumsum()
    right = totals.cumsum().take(cells) - passed  # of the example's class, once it has moved
    left = totals.take(cells) - right
    terms, segment, sizes = TERMS[criterion], segments[cuts], totals.sum(axis=0)
    whole = terms[totals].sum(axis=0)
    # The sums over earlier segments are taken off exactly, even if they have wrapped around.
    earlier = (whole.cumsum() - whole)[segment]
    left_sums = (terms[left] - terms[left - draws]).cumsum()[cuts] - earlier
    lost = (terms[right + draws] - terms[right]).cumsum()[cuts] - earlier
    right_sizes = sizes.cumsum()[segment] - draws.cumsum()[cuts]
    left_costs = costs_from_terms(criterion, sizes[segment] - right_sizes, left_sums)
    return np.asarray(left_costs + costs_from_terms(criterion, right_sizes, whole[segment] - lost))


def _run_starts(values: Array, classes: Array, ends: Array, is_category: Array) -> Array:
    """Where each run starts, then where the last ends. No run parts two equal values."""
    is_start = np.zeros(len(values) + 1, bool)
    is_start[0] = is_start[ends] = True
    changes = np.flatnonzero(classes[1:] != classes[:-1]) + 1
    changed = values[changes]
    is_shared = changed == values[changes - 1]  # by two classes, so it is a run of its own
    is_start[changes[~is_shared]] = True
    shared = changed[is_shared]
    is_start[values.searchsorted(shared)] = is_start[values.searchsorted(shared, "right")] = True
    if is_category.any():
        is_start[1:-1] |= (values[1:] != values[:-1]) & is_category[values[1:] >> _SEGMENT - _RANK]
    return np.flatnonzero(is_start)


def _exactly_best(features: Features, criterion: str, packed: Array, rivals: Splits) -> int:
    """The index of the first of one node's splits that has the least cost in exact arithmetic."""
    rows = _rows(packed).repeat(packed & 255)
    best, best_table = 0, None
    for index, (feature, low) in enumerate(zip(rivals.feature, rivals.low, strict=True)):
        checkpoint()
        table = class_table(branches(features.X[rows, feature], low), features.y[rows], features.k)
        if best_table is None or is_cheaper(criterion, table, best_table):
            best, best_table = index, table
    return best


def best_of_each_feature(features: Features, criterion: str, rows: Array) -> Splits:
    """The best split of one impure node, which holds `rows`, on each feature that varies in it."""
    d, found = len(features.ranks), []
    counts = np.bincount(features.y[rows], minlength=features.k)
    for block in np.array_split(np.arange(d), min(d, 1 + d * len(rows) * features.k // _BLOCK)):
        copies = np.arange(len(block)).repeat(len(rows))
        members = Members.of(features, copies, np.tile(rows, len(block)))
        tiled = np.tile(counts, (len(block), 1))
        found.append(best_splits(features, criterion, members, tiled, block[:, None]))
    return Splits.joined(found)
