"""A decision tree, grown greedily: each node takes the split with the largest gain.

X: (n, d) examples.  y: (n,) class indices, below k.  counts: (..., k) class sizes.
A category splits into all its values, and `gain` takes any number of branches.
The tab grows this same tree a level at a time, and decides ties exactly.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Impurity = Callable[[Array], Array]


class Node(NamedTuple):
    label: int  # the commonest class, or the first of those that tie
    feature: int = -1
    threshold: float = 0.0
    children: tuple["Node", ...] = ()  # for x ≤ threshold, then for the rest


def entropy(counts: Array) -> Array:
    """H = Σ p log₂(1/p), in bits. A class with p = 0 adds nothing."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return np.asarray((p * np.log2(1 / np.where(p > 0, p, 1))).sum(axis=-1))


def gini(counts: Array) -> Array:
    """G = 1 − Σ p²."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return np.asarray(1 - (p**2).sum(axis=-1))


def gain(table: Array, impurity: Impurity) -> Array:
    """The fall in impurity, for a table (..., branches, k) of each branch's counts."""
    sizes = table.sum(axis=-1)
    after = (sizes * impurity(table)).sum(axis=-1) / sizes.sum(axis=-1)
    return np.asarray(impurity(table.sum(axis=-2)) - after)


def candidates(x: Array, y: Array, k: int) -> tuple[Array, Array]:
    """The midpoints (m,) between the values of x, and the table (m, 2, k) of each."""
    order = np.argsort(x)
    x, so_far = x[order], np.eye(k, dtype=int)[y[order]].cumsum(axis=0)
    cuts = np.flatnonzero(x[:-1] < x[1:])
    left = so_far[cuts]
    return (x[cuts] + x[cuts + 1]) / 2, np.stack([left, so_far[-1] - left], axis=1)


def grow(X: Array, y: Array, k: int, impurity: Impurity, depth: int) -> Node:
    """Split until a node is pure, cannot be split, or has no depth left."""
    node, best = Node(int(np.bincount(y).argmax())), -1.0
    if depth == 0 or (y == y[0]).all():
        return node
    for j in range(X.shape[1]):
        thresholds, tables = candidates(X[:, j], y, k)
        for t, g in zip(thresholds, gain(tables, impurity), strict=True):
            if g > best + 1e-12:  # a tie goes to the first feature and the lowest t
                node, best = Node(node.label, j, t), g
    if node.feature < 0:
        return node
    is_left = X[:, node.feature] <= node.threshold
    sides = (grow(X[s], y[s], k, impurity, depth - 1) for s in (is_left, ~is_left))
    return node._replace(children=tuple(sides))


def predict(node: Node, x: Array) -> int:
    while node.children:
        node = node.children[0 if x[node.feature] <= node.threshold else 1]
    return node.label


def link_strength(errors_as_leaf: int, errors_below: int, leaves_below: int) -> float:
    """The errors that a subtree saves for each extra leaf. The weakest is cut first."""
    return (errors_as_leaf - errors_below) / (leaves_below - 1)
