"""Decision trees: the regions beside the tree, over a node's gains or the errors of each size."""

import math

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.trees.nodes import MAX_DEPTH, Trees
from mlchalk.engine.numerics.trees.rectangles import node_rectangles
from mlchalk.engine.topics.trees.result import NodeWork, Result
from mlchalk.engine.topics.trees.state import State
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.regions import Leaves, Outlines, StretchedCanvas
from mlchalk.gui.plots.stacks import StackCounts
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row

from .diagram import Diagram
from .errors import ErrorsPlot
from .gains import FeaturesPlot, GainPlot

_MAX_READABLE_LEAVES = 10
_ALPHAS_SHOWN = 2.0, 8.0  # the least and the most that the plot reaches to, unless α is larger


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._work: NodeWork | None = None
        self.canvas = canvas = self.add_canvas(
            "plane", "The regions", probe="probe", make=StretchedCanvas
        )
        self.leaves = Leaves(canvas)
        self.cuts = Outlines(canvas, role="muted")
        self.region = Outlines(canvas, role="gold", width=2.5)
        self.stacks = StackCounts(canvas, given=True)
        self.threshold = Handle(canvas, "threshold", self._drag_cut, role="gold", size=13)
        self.diagram = self.add("tree", Diagram(self._choose_node))
        self.gains = self.add("gain", GainPlot(self._move_threshold, self._split))
        self.features = self.add("features", FeaturesPlot(self._split))
        depths = Axis("depth limit", whole=True)
        self.by_depth = self.add("depth", ErrorsPlot("Error by depth", depths, self._set_depth))
        prices = Axis("pruning α")
        self.by_alpha = self.add("pruning", ErrorsPlot("Error by pruning", prices, self._set_alpha))
        self.restore = button(
            "best-splits",
            "Back to the best splits",
            "Drop the splits that you chose, and let the gain choose them all",
            lambda: self.edit(own_splits=()),
        )
        lower = (self.gains, self.features, self.by_depth, self.by_alpha)
        right = column((self.diagram, 10), *((plot, 9) for plot in lower), gap=0)
        self.plots_while_concealed = ("plane",)
        return row((column((canvas, 1), self.restore, gap=2), 1), (right, 1))

    def _set_depth(self, depth: float) -> None:
        self.edit(max_depth=min(round(depth), MAX_DEPTH))

    def _set_alpha(self, alpha: float) -> None:
        self.edit(alpha=alpha)

    def _choose_node(self, node: int) -> None:
        self.stepped.emit(None)
        self.edit(node=node + 1)

    def _split(self, feature: int, threshold: float) -> None:
        if self._work and self._work.split and self._work.choices.varies[feature]:
            node, at = self._work.node + 1, 0 if math.isnan(threshold) else threshold
            self.edit(node=node, own_splits=self.state.with_split(node, feature + 1, at))

    def _move_threshold(self, to: float) -> None:
        """Keep at least one example on each side."""
        if self._work and (split := self._work.split) and split.feature in self._work.curves:
            values = self._work.curves[split.feature].values
            last = values[-2:].mean()
            self._split(split.feature, max(values[0], to) if to < values[-1] else last)

    def _drag_cut(self, to: Pair) -> None:
        if self._work and (split := self._work.split) and split.feature in self.state.plane.columns:
            self._move_threshold(to[self.state.plane.columns.index(split.feature)])

    def show_state(self, state: State) -> None:
        has_curve = self._work is None or _has_curve(self._work)
        self._show_lower("features" if state.show == "gain" and not has_curve else state.show)
        self.restore.setVisible(bool(state.own_splits) and not self.theme.strong)
        self.stacks.set_plane(state.plane)

    def _show_lower(self, shown: str) -> None:
        for name in ("gain", "features", "depth", "pruning"):
            self.plots[name].setVisible(name == shown)

    def reveal(self, revealed: bool) -> None:
        """A handle shows even while answers are concealed, and a threshold is an answer."""
        if not revealed:
            self.threshold.hide()
            self.gains.threshold.hide()
            self.canvas.mark_wrong(None)

    def draw(self, result: Result, focus: Focus) -> None:
        state, tree = result.state, result.tree_at(focus.step)
        self._work = work = result.work_at(focus.step)
        self._draw_regions(result, tree, work)
        end = -1
        if focus.selected is not None and focus.selected < result.rows_used:
            end = int(result.tree.reached(result.features.X[[focus.selected]])[0, 0])
        self.diagram.draw(result.tree, tree, state.points, work.node, (result.probe_node, end))
        leaves = counted(len(tree.leaves), "leaf", "leaves")
        is_small = result.leaves <= _MAX_READABLE_LEAVES
        self.diagram.set_note(
            leaves + (", shown as class: right/all" if is_small else "; zoom in to read")
        )
        if state.show == "depth":
            end = max(1, result.by_depth.values[-1])
            self.by_depth.draw(result.by_depth, state.points, state.max_depth, end)
            self.by_depth.set_note("before pruning" if state.alpha else "")
        elif state.show == "pruning":
            (least, most), alphas = _ALPHAS_SHOWN, result.by_alpha.values
            reach = max(least, 1.3 * alphas[1.3 * alphas <= most].max(), state.alpha)
            self.by_alpha.draw(result.by_alpha, state.points, state.alpha, reach)
        else:
            plot = self.gains if state.show == "gain" and _has_curve(work) else self.features
            if self.diagram.isVisibleTo(self):  # it is put away, like them, while concealed
                self._show_lower(plot.objectName())
            plot.draw(work, state.points)

    def _draw_regions(self, result: Result, tree: Trees, work: NodeWork) -> None:
        plane, (nodes, rectangles) = result.state.plane, result.rectangles
        if tree is not result.tree:
            nodes, rectangles = node_rectangles(tree, plane)
        leaves = rectangles.taken((nodes < 0) | (tree.feature[nodes] < 0))
        self.leaves.set(leaves)
        self.cuts.set(leaves.edges)
        region = rectangles.edges[nodes == work.node]
        self.region.set(region if work.node else region[:0])
        if plane.is_slice:
            self.canvas.mark_wrong(tree.predict(result.features.X)[0] != result.features.y)
        split = work.split
        is_drawn = split and split.feature in plane.columns and tree.feature[work.node] >= 0
        if not (split and is_drawn and len(region) and _has_curve(work)):
            self.threshold.hide()
            return
        # The handle is on the cut, just outside the points if the cut goes that far.
        xy = plane.places(plane.data)
        low, high = np.fmin.reduce(xy), np.fmax.reduce(xy)
        (starts, ends), margin = region.reshape(2, 2).T, (high - low) / 18
        middle = (starts.clip(low, high) + ends.clip(low, high)) / 2
        place = np.where(
            np.isinf(ends), high + margin, np.where(np.isinf(starts), low - margin, middle)
        )
        place[plane.columns.index(split.feature)] = split.threshold
        self.threshold.set(place)


def _has_curve(work: NodeWork) -> bool:
    """Whether the node has a threshold, or is a leaf that could have one."""
    if work.split:
        return work.split.feature in work.curves
    return bool(work.curves) and bool(work.choices.varies.any())
