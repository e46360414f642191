"""The rectangles into which trees cut the plane that is drawn."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.plane import Plane

from .features import branches, category_names, coded
from .nodes import Trees

WHOLE_PLANE = np.array([-np.inf, np.inf, -np.inf, np.inf])


class Rectangles(NamedTuple):
    """Rectangles, each predicting one class. Those of one tree fill the plane without overlap."""

    edges: Array  # (r, 4): left, right, bottom and top, which may be infinite
    label: Array  # (r,)
    tree: Array  # (r,)

    def taken(self, is_kept: Array) -> "Rectangles":
        return Rectangles(*(field[is_kept] for field in self))

    @classmethod
    def joined(cls, parts: "list[Rectangles]") -> "Rectangles":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def node_rectangles(trees: Trees, plane: Plane) -> tuple[Array, Rectangles]:
    """The nodes (r,) that the plane passes through, and the rectangle of each.

    A category that no training example took at a node is listed too, as node −1.
    """
    data = plane.data
    anchor = coded(data, np.array(plane.anchor))
    axis_of = np.full(data.d, -1)
    axis_of[list(plane.columns)] = range(len(plane.columns))
    has_categories = any(category_names(data, j) for j in plane.columns)
    nodes = tree = np.arange(trees.count)
    edges, label = np.tile(WHOLE_PLANE, (trees.count, 1)), trees.label[nodes]
    found = [(nodes, edges, label, tree)]
    while len(kept := np.flatnonzero((nodes >= 0) & (trees.feature[nodes] >= 0))):
        feature = trees.feature[nodes[kept]]
        fan = np.where(axis_of[feature] >= 0, 2, 1)
        for j in plane.columns if has_categories else ():
            fan[feature == j] = len(data.categories[j]) or 2
        kept, feature = kept.repeat(fan), feature.repeat(fan)
        above, edges, tree = nodes[kept], edges[kept], tree[kept]
        threshold, axis = trees.threshold[above], axis_of[feature]
        branch = np.arange(len(kept)) - (fan.cumsum() - fan).repeat(fan)
        if plane.is_slice:
            taken = branches(anchor[feature], trees.left_limit[above])
            branch = np.where(axis < 0, taken, branch)
        cut = np.flatnonzero((axis >= 0) & ~np.isnan(threshold))
        edges[cut, 2 * axis[cut] + 1 - branch[cut]] = threshold[cut]
        if has_categories:
            # Each value has a strip one unit wide, and the outer strips go on for ever.
            cut = np.flatnonzero((axis >= 0) & np.isnan(threshold))
            value, is_last = branch[cut], (branch + 1 == fan.repeat(fan))[cut]
            edges[cut, 2 * axis[cut]] = np.where(value > 0, value - 0.5, -np.inf)
            edges[cut, 2 * axis[cut] + 1] = np.where(is_last, np.inf, value + 0.5)
        nodes = trees.child(above, branch)
        found.append((nodes, edges, trees.label[np.where(nodes < 0, above, nodes)], tree))
    nodes, *fields = map(np.concatenate, zip(*found, strict=True))
    return nodes, Rectangles(*fields)


def leaf_rectangles(trees: Trees, plane: Plane) -> Rectangles:
    nodes, rectangles = node_rectangles(trees, plane)
    return rectangles.taken((nodes < 0) | (trees.feature[nodes] < 0))
