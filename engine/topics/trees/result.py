"""A decision tree's result: the tree, the gains at any node, and its errors when cut back."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.criteria import branch_costs
from mlchalk.engine.numerics.trees.features import (
    Features,
    branches,
    class_table,
    coded,
    midpoints,
)
from mlchalk.engine.numerics.trees.growth import Rules, grow
from mlchalk.engine.numerics.trees.nodes import MAX_DEPTH, Trees
from mlchalk.engine.numerics.trees.rectangles import Rectangles, node_rectangles
from mlchalk.engine.numerics.trees.search import best_of_each_feature
from mlchalk.engine.numerics.validation import Classifier

from . import algorithm
from .pruning import Sweep, cutting_alphas, subtree_totals, sweep
from .state import State


class Choices(NamedTuple):
    """The best that each feature can do at one node."""

    thresholds: Array  # (d,), NaN for a category, and for a feature that does not vary there
    gains: Array  # (d,), 0 for a feature that does not vary
    varies: Array  # (d,)


class Split(NamedTuple):
    feature: int
    threshold: float  # NaN for a category
    table: Array  # (branches, k), the counts in each branch that has examples
    gain: float


class Curve(NamedTuple):
    """The gain as a step function of the threshold: `gains[i]` holds between values i and i + 1."""

    values: Array
    gains: Array


class NodeWork(NamedTuple):
    """All that is shown about one node."""

    node: int
    choices: Choices
    split: Split | None
    curves: dict[int, Curve]  # by feature: the one that is split first, then those on the plane


class Result(Classifier[State]):
    """The methods that come before the parts are the steps that a slip can override."""

    def criterion(self) -> str:
        return self.state.criterion

    def depth_limit(self) -> int:
        return self.state.max_depth

    def impurity(self, counts: Array) -> Array:
        return (algorithm.entropy if self.criterion() == "entropy" else algorithm.gini)(counts)

    def gain(self, table: Array) -> Array:
        return algorithm.gain(table, self.impurity)

    def link_strength(self, errors_as_leaf: int, errors_below: int, leaves_below: int) -> float:
        return algorithm.link_strength(errors_as_leaf, errors_below, leaves_below)

    def choices(self, rows: Array) -> Choices:
        features, d = self.features, len(self.features.ranks)
        counts = np.bincount(features.y[rows])
        choices = Choices(np.full(d, np.nan), np.zeros(d), np.zeros(d, bool))
        if counts.max() < len(rows):
            best = best_of_each_feature(features, self.criterion(), rows)
            before = branch_costs(self.criterion(), counts[:, None])
            choices.thresholds[best.feature] = midpoints(best.low, best.high)
            choices.gains[best.feature] = zero_roundoff((before - best.cost) / len(rows), 100)
            choices.varies[best.feature] = True
        return choices

    def split(self, rows: Array, feature: int, threshold: float) -> Split:
        branch = branches(self.features.X[rows, feature], threshold)
        table = class_table(branch, self.features.y[rows], self.features.k)
        table = table[table.any(axis=1)]
        return Split(feature, threshold, table, float(zero_roundoff(self.gain(table), 10)))

    def grown_to(self, depth: int) -> Trees:
        given = {int(n) - 1: (int(j) - 1, t) for n, j, t in self.state.own_splits}
        rules = Rules(self.criterion(), depth, self.state.min_split)
        return grow(self.features, rules, given=given)

    def predict(self, data: Dataset) -> Array:
        return np.asarray(self.tree.predict(coded(data))[0])

    def decision_scores(self, data: Dataset) -> Array | None:
        """The share of the positive class in each example's leaf."""
        counts = self.tree.counts[self.tree.reached(coded(data))[0]]
        return counts[:, 1] / counts.sum(axis=1) if data.k == 2 else None

    @part
    def features(self) -> Features:
        return Features.of(self.state.points)

    @part.when(lambda state: state.show == "depth")
    def deepest(self) -> Trees:
        return self.grown_to(MAX_DEPTH)

    @part
    def grown(self) -> Trees:
        """The tree before any pruning."""
        if self.state.show == "depth":  # the deepest tree is needed anyway
            return self.deepest.cut_back(self.deepest.depth < self.depth_limit())
        return self.grown_to(self.depth_limit())

    @part.when(lambda state: state.alpha > 0)
    def cutting_alphas(self) -> Array:
        return cutting_alphas(self.grown)

    @part
    def tree(self) -> Trees:
        alpha = self.state.alpha
        return self.grown.cut_back(self.cutting_alphas > alpha) if alpha else self.grown

    @part
    def rectangles(self) -> tuple[Array, Rectangles]:
        return node_rectangles(self.tree, self.state.plane)

    @part
    def timeline(self) -> Timeline:
        last = len(self.tree.splits)
        return Timeline(last, "Split", max(1, last / 12))

    def tree_at(self, step: int) -> Trees:
        """The tree after its first `step` splits."""
        if step >= len(self.tree.splits):
            return self.tree
        return self.tree.cut_back(np.isin(np.arange(len(self.tree)), self.tree.splits[:step]))

    def node_at(self, step: int) -> int:
        """The node that this step splits. At the last step it is the one that the user chose."""
        if step < len(self.tree.splits):
            return int(self.tree.splits[max(0, step - 1)])
        node = self.state.node - 1
        return node if node < len(self.tree) and self.tree.is_present[node] else 0

    def rows_in(self, node: int) -> Array:
        tree, rows = self.tree, np.arange(self.rows_used)
        for child in tree.path(node)[1:]:
            above = tree.parent[child]
            taken = branches(self.features.X[rows, tree.feature[above]], tree.threshold[above])
            rows = rows[taken == tree.branch[child]]
        return rows

    def work_at(self, step: int) -> NodeWork:
        node = self.node_at(step)
        return self.cached(("node", node), lambda result: result._work(node))

    def _work(self, node: int) -> NodeWork:
        tree, rows, features = self.tree, self.rows_in(node), self.features
        split, wanted, curves = None, list(self.state.shown[: len(features.ranks)]), {}
        if (feature := int(tree.feature[node])) >= 0:
            split = self.split(rows, feature, float(tree.threshold[node]))
            wanted.insert(0, feature + 1)
        for j in dict.fromkeys(number - 1 for number in wanted):
            x = features.X[rows, j]
            if not features.is_category[j] and np.ptp(x):
                tables = algorithm.candidates(x, features.y[rows], features.k)[1]
                curves[j] = Curve(np.unique(x), self.gain(tables))
        return NodeWork(node, self.choices(rows) if node else self.root_choices, split, curves)

    def compute_step(self, step: int) -> None:
        self.work_at(step)

    def is_step_ready(self, step: int) -> bool:
        return self.is_cached(("node", self.node_at(step)))

    @part
    def root_choices(self) -> Choices:
        return self.choices(np.arange(self.rows_used))

    @part
    def root_split(self) -> Split | None:
        feature, threshold = int(self.tree.feature[0]), float(self.tree.threshold[0])
        return self.split(np.arange(self.rows_used), feature, threshold) if feature >= 0 else None

    @part.when(lambda state: state.show == "depth")
    def by_depth(self) -> Sweep:
        """The errors at each depth limit, with no pruning."""
        tree = self.deepest
        depths = np.arange(tree.depth[-1] + 1)
        kept = tree.depth[tree.splits].searchsorted(depths)
        return sweep(tree, self.state.points, depths, tree.splits, kept)

    @part.when(lambda state: state.show == "pruning")
    def by_alpha(self) -> Sweep:
        """The errors from each α up to the next, starting just above 0."""
        alphas = self.cutting_alphas[self.grown.splits]
        order, values = np.argsort(-alphas, kind="stable"), np.unique(np.append(alphas, 0))
        kept = (-alphas[order]).searchsorted(-values)
        return sweep(self.grown, self.state.points, values, self.grown.splits[order], kept)

    @output("Impurity of the root")
    def root_impurity(self) -> float:
        return float(self.impurity(np.bincount(self.features.y, minlength=self.features.k)))

    @output("Best gain of each feature")
    def root_gains(self) -> Array:
        return self.root_choices.gains

    @output("Feature at the root")
    def root_feature(self) -> int | None:
        return self.root_split.feature + 1 if self.root_split else None

    @output("Threshold at the root")
    def root_threshold(self) -> float | None:
        split = self.root_split
        return None if split is None or np.isnan(split.threshold) else split.threshold

    @output("Gain at the root")
    def root_gain(self) -> float | None:
        return self.root_split.gain if self.root_split else None

    @output("Leaves")
    def leaves(self) -> int:
        return len(self.tree.leaves)

    @output("Depth")
    def depth(self) -> int:
        return int(self.tree.depth[self.tree.leaves[-1]])

    @part.when(lambda state: state.show == "pruning")
    def links(self) -> list[tuple[int, int, int, int, float]]:
        """For each split of the grown tree: the node, the terms of its strength, and that."""
        tree = self.grown
        below, leaves = (subtree_totals(tree, v) for v in (tree.errors, np.ones(len(tree), int)))
        terms = np.column_stack([tree.errors, below, leaves])[tree.splits].tolist()
        pairs = zip(tree.splits.tolist(), terms, strict=True)
        return [(node, a, b, c, self.link_strength(a, b, c)) for node, (a, b, c) in pairs]

    @output("α of the weakest link", needed=lambda state: state.show == "pruning")
    def weakest_link(self) -> float | None:
        return min((link[-1] for link in self.links), default=None)

    @part
    def probe_node(self) -> int:
        probe = coded(self.state.points, np.array([self.state.probe]))
        return int(self.tree.reached(probe)[0, 0])

    @output("Class of the probe")
    def probe_class(self) -> str:
        return self.state.points.classes[int(self.tree.label[self.probe_node])]

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.features.y)
