"""Grown trees, held as arrays with one entry for each node."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array

from .features import branches

MAX_DEPTH = 100
BRANCHES = 1 << 15  # more than a feature can have values


@dataclass(frozen=True, eq=False)
class Trees:
    """One or more trees. The roots come first, then each level in turn, from left to right."""

    count: int
    parent: Array  # −1 for a root
    branch: Array  # 0 for x ≤ t and 1 for x > t, or the index of a category
    depth: Array
    counts: Array  # (nodes, k), the training examples of each class
    feature: Array  # −1 for a leaf
    threshold: Array  # NaN for a leaf, and for a split on a category
    left_limit: Array  # the threshold, with room for the rounding of a value that is on it
    is_tied: Array  # whether another split of the node is as good

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def label(self) -> Array:
        """The commonest class of each node, or the first of those that tie."""
        return np.asarray(self.counts.argmax(axis=1))

    @cached_property
    def errors(self) -> Array:
        """The training errors that each node would make as a leaf."""
        return np.asarray(self.counts.sum(axis=1, dtype=int) - self.counts.max(axis=1))

    @cached_property
    def splits(self) -> Array:
        """The nodes that are split, in the order of growth."""
        return np.flatnonzero(self.feature >= 0)

    @cached_property
    def is_present(self) -> Array:
        """Whether each node is still in its tree, after any cutting back."""
        return np.asarray((self.parent < 0) | (self.feature[self.parent] >= 0))

    @cached_property
    def leaves(self) -> Array:
        return np.flatnonzero(self.is_present & (self.feature < 0))

    @cached_property
    def first_child(self) -> Array:
        """Node i has the children from entry i up to entry i + 1, which is not included."""
        sizes = np.bincount(self.parent + 1, minlength=len(self) + 1)
        return np.asarray(sizes.cumsum())

    @cached_property
    def _edges(self) -> Array | None:
        """A rising key for each node, where some split is on a category."""
        has_categories = np.isnan(self.threshold[self.splits]).any()
        return self.parent.astype(int) * BRANCHES + self.branch if has_categories else None

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node + 1])

    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        ends = np.bincount(self.depth).cumsum().tolist()
        return list(map(slice, [0, *ends], ends))

    def cut_back(self, is_split: Array) -> Self:
        """With only these splits, which include all above them. The nodes keep their numbers."""
        feature = np.where(is_split, self.feature, -1)
        return replace(self, feature=feature, threshold=np.where(is_split, self.threshold, np.nan))

    def child(self, nodes: Array, branch: Array) -> Array:
        """The child on each branch, or −1 for a category that no training example took there."""
        if self._edges is None:
            return np.asarray(self.first_child[nodes] + branch)
        wanted = nodes * BRANCHES + branch
        found = self._edges.searchsorted(wanted).clip(max=len(self) - 1)
        return np.where(self._edges[found] == wanted, found, -1)

    def descend(self, X: Array) -> Iterator[tuple[Array, Array]]:
        """Send coded examples X (m, d) down every tree, a level at a time.

        Yields those that have moved, each as tree × m + row, and the nodes that they have reached.
        """
        (m, d), values = X.shape, X.ravel()
        moving, nodes = np.arange(self.count * m), np.arange(self.count).repeat(m)
        offsets = np.tile(np.arange(m) * d, self.count)
        while len(kept := np.flatnonzero((feature := self.feature[nodes]) >= 0)):
            if len(kept) < len(nodes):
                moving, nodes, feature = moving[kept], nodes[kept], feature[kept]
            branch = branches(values[offsets[moving] + feature], self.left_limit[nodes])
            nodes = self.child(nodes, branch)
            if self._edges is not None:
                moving, nodes = moving[nodes >= 0], nodes[nodes >= 0]
            yield moving, nodes

    def reached(self, X: Array) -> Array:
        """The last node (trees, m) that each coded example reaches in each tree."""
        last = np.arange(self.count).repeat(len(X))
        for moving, nodes in self.descend(X):
            last[moving] = nodes
        return last.reshape(self.count, len(X))

    def predict(self, X: Array) -> Array:
        """Each tree's class (trees, m) for each coded example."""
        return np.asarray(self.label[self.reached(X)])

    def is_settled(self, X: Array) -> Array:
        """Whether each prediction (trees, m) would be the same however ties were decided."""
        is_open = self.is_tied & (self.feature >= 0)
        for level in self.levels()[1:]:
            is_open[level] |= is_open[self.parent[level]]
        is_open |= (self.counts == self.counts.max(axis=1, keepdims=True)).sum(axis=1) > 1
        return np.asarray(~is_open[self.reached(X)])

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        return [*self.path(int(self.parent[node])), node] if node >= 0 else []
