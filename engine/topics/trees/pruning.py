"""Cost-complexity pruning, and the errors of every tree that cutting back can give."""

import heapq
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.features import coded
from mlchalk.engine.numerics.trees.nodes import Trees

from .algorithm import link_strength


def subtree_totals(tree: Trees, values: Array) -> Array:
    """For each node, the sum of `values` (nodes,) over the leaves under it."""
    totals = np.zeros(len(tree), int)
    totals[tree.leaves] = values[tree.leaves]
    for level in tree.levels()[:0:-1]:
        np.add.at(totals, tree.parent[level], totals[level])
    return totals


def cutting_alphas(tree: Trees) -> Array:
    """For each node (nodes,), the least α at which pruning removes its split. It is 0 for a leaf.

    Splits that go together form a group. A node's group takes in each stronger group below it,
    since that is still there when the node is cut. Each α is one division of whole numbers, so
    equal ones are equal as floats.
    """
    alphas, errors = np.zeros(len(tree)), tree.errors.tolist()
    below: dict[int, list[tuple[float, int, int]]] = {}  # heaps of (−α, errors saved, leaves added)
    for node in tree.splits[::-1].tolist():
        children = tree.children(node)
        *others, groups = sorted((below.pop(child, []) for child in children), key=len)
        for group in (group for other in others for group in other):
            heapq.heappush(groups, group)
        left, leaves = sum(errors[child] for child in children), len(children)
        while groups and -groups[0][0] > link_strength(errors[node], left, leaves):
            _, saved, added = heapq.heappop(groups)
            left, leaves = left - saved, leaves + added
        alphas[node] = alpha = link_strength(errors[node], left, leaves)
        heapq.heappush(groups, (-alpha, errors[node] - left, leaves - 1))
        below[node] = groups
    for level in tree.levels()[1:]:
        alphas[level] = np.minimum(alphas[level], alphas[tree.parent[level]])
    return alphas


class Sweep(NamedTuple):
    """A tree's size and errors at each of some values of a setting."""

    values: Array
    leaves: Array
    training: Array
    test: Array | None


def sweep(tree: Trees, data: Dataset, values: Array, order: Array, kept: Array) -> Sweep:
    """The trees that keep the first `kept` (len(values),) of the splits in `order`."""

    def running(start: int, changes: Array) -> Array:
        return np.cumsum(np.append(start, changes[order])).astype(int)[kept]

    def errors(part: Dataset) -> Array:
        assert part.target is not None
        changes, y = np.zeros(len(tree)), part.target
        for rows, nodes in tree.descend(coded(part)):
            above = tree.parent[nodes]
            was_right, is_right = (tree.label[each] == y[rows] for each in (above, nodes))
            np.add.at(changes, above, 1.0 * was_right - is_right)
        return running((y != tree.label[0]).sum(), changes)

    leaves = running(1, np.diff(tree.first_child) - 1)
    return Sweep(values, leaves, errors(data), errors(data.test) if data.test else None)
