"""The tree itself: its nodes as boxes where there is room for text, and as dots elsewhere."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.nodes import Trees
from mlchalk.engine.numerics.trees.words import branch_name, question, short
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.pyqtgraph_adapter import polygon
from mlchalk.gui.plots.regions import shading_role

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_MAX_BOXES = 48


def layout(tree: Trees) -> Array:
    """Each node's place (nodes, 2), with x from 0 to 1 and y as minus its depth.

    A node's width is shared among its children by the square root of their numbers of leaves. That
    leaves room for text near the root of a large tree.
    """
    leaves = np.zeros(len(tree))
    leaves[tree.leaves] = 1
    levels = tree.levels()
    for level in levels[:0:-1]:
        np.add.at(leaves, tree.parent[level], leaves[level])
    claims = leaves ** (1 if len(tree.leaves) <= 8 else 0.5)
    so_far = claims.cumsum() - claims
    before = so_far - so_far[tree.first_child[tree.parent].clip(max=len(tree) - 1)]
    totals = np.maximum(np.bincount(tree.parent + 1, claims)[tree.parent + 1], 1)
    left, width = np.zeros(len(tree)), np.ones(len(tree))
    for level in levels[1:]:
        unit = width[tree.parent[level]] / totals[level]
        left[level] = left[tree.parent[level]] + unit * before[level]
        width[level] = unit * claims[level]
    return np.column_stack([left + width / 2, -tree.depth])


class _Edges(Layer):
    depth = 15

    def set(self, tree: Trees, places: Array) -> None:
        below = np.flatnonzero(tree.is_present)[1:]
        self.store(np.hstack([places[tree.parent[below]], places[below]]))

    def paint(self, painter: QPainter, *data: Any) -> None:
        ends = self.plot.pixels(data[0][:, ::2], data[0][:, 1::2]).reshape(-1, 4)
        painter.setPen(self.pen)
        painter.drawLines([QLineF(*each) for each in ends.tolist()])


class _Nodes(Layer):
    depth = 30

    def set(self, tree: Trees, places: Array, data: Dataset, chosen: int) -> None:
        self.store(places, tree, data, chosen)

    def paint(self, painter: QPainter, *data: Any) -> None:
        places, tree, points, chosen = data
        theme, area = self.plot.theme, self.plot.area
        pixels = self.plot.pixels(*places.T)
        nodes = np.flatnonzero(tree.is_present)
        # A box may be as wide as the gap to its nearest neighbour on the same level.
        gaps = np.where(np.diff(tree.depth[nodes]), np.inf, np.diff(pixels[nodes, 0]))
        room = np.minimum(np.append(np.inf, gaps), np.append(gaps, np.inf))
        offsets = np.abs(pixels[nodes] - (area.center().x(), area.center().y()))
        is_dot = (offsets / (area.width(), area.height())).max(axis=1) < 0.5
        row = area.height() / np.ptp(self.plot.extent[1])
        painter.setFont(theme.font(12 if row > theme.px(30) else 10))
        line = painter.fontMetrics().height()
        has_two_lines = row > 2 * line + theme.px(8)
        self._occupied: list[QRectF] = []
        for i in np.flatnonzero(is_dot & (room > theme.px(22)) & (row > line + 3))[:_MAX_BOXES]:
            node = int(nodes[i])
            for text in _texts(points, tree, node):
                padding = theme.px(8), theme.px(6 if has_two_lines else 1)
                if box := self._claim(painter, text, pixels[node], padding, room[i] - 2):
                    self._draw_box(painter, tree, node, box, text, node == chosen)
                    is_dot[i] = False
                    break
            if node and has_two_lines:
                self._name_branch(painter, points, tree, node, pixels)
        size = float(np.clip(row / 2.2, theme.px(3), theme.px(8)))
        self._draw_dots(painter, tree, nodes[is_dot], pixels, size)
        if chosen in nodes[is_dot]:
            painter.setPen(theme.pen("gold", 2.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*pixels[chosen]), size, size)

    def _claim(
        self, painter: QPainter, text: str, centre: Array, padding: Pair, room: float
    ) -> QRectF | None:
        """A box for this text inside the plot, unless it is too wide or would cover another."""
        metrics, area = painter.fontMetrics(), self.plot.area
        box = QRectF(
            0, 0, metrics.horizontalAdvance(text) + padding[0], metrics.height() + padding[1]
        )
        box.moveCenter(QPointF(*centre))
        box.moveLeft(max(area.left() + 1, min(box.left(), area.right() - box.width() - 1)))
        if box.width() > room or any(map(box.intersects, self._occupied)):
            return None
        self._occupied.append(box)
        return box

    def _draw_dots(
        self, painter: QPainter, tree: Trees, nodes: Array, pixels: Array, size: float
    ) -> None:
        kinds = np.where(tree.feature[nodes] < 0, tree.label[nodes], -1)
        for kind in np.unique(kinds).tolist():
            pen = self.plot.theme.pen(class_style(kind)["role"] if kind >= 0 else "muted")
            pen.setWidthF(size if kind >= 0 else 0.6 * size)
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setPen(pen)
            painter.drawPoints(polygon(*pixels[nodes[kinds == kind]].T))

    def _draw_box(
        self, painter: QPainter, tree: Trees, node: int, box: QRectF, text: str, is_chosen: bool
    ) -> None:
        """A leaf has its class's colour. Along the foot of each box, a bar shows its classes."""
        theme = self.plot.theme
        painter.fillRect(box, theme.colour("panel"))
        if tree.feature[node] < 0:
            painter.fillRect(box, theme.colour(shading_role(tree.label[node]), 0.25))
        counts, left, height = tree.counts[node].tolist(), box.left(), box.height() / 6
        for index, count in enumerate(counts):
            width = box.width() * count / sum(counts)
            bar = QRectF(left, box.bottom() - height, width, height)
            painter.fillRect(bar, theme.colour(class_style(index)["role"]))
            left += width
        if is_chosen:
            painter.setPen(theme.pen("gold", 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), 2, 2)
        painter.setPen(theme.colour("ink"))
        painter.drawText(box.adjusted(0, 0, 0, -height), _CENTRED, text)

    def _name_branch(
        self, painter: QPainter, data: Dataset, tree: Trees, node: int, pixels: Array
    ) -> None:
        """Write the answer on the edge above a node. Yes and no are written only at the root."""
        above, theme = tree.parent[node], self.plot.theme
        if above and not np.isnan(tree.threshold[above]):
            return
        start, end = pixels[above], pixels[node]
        name, centre = branch_name(data, tree, node), start + (end - start) * (0.7, 0.5)
        for text in (name, f"{name[:3]}…"):
            if box := self._claim(painter, text, centre, (3, -2), np.inf):
                painter.fillRect(box, theme.colour("paper"))
                painter.setPen(theme.colour("muted"))
                painter.drawText(box, _CENTRED, text)
                return


def _texts(data: Dataset, tree: Trees, node: int) -> list[str]:
    """What a node's box may say, from the longest to the shortest."""
    if tree.feature[node] >= 0:
        name = short(data.feature_names[tree.feature[node]])
        return [question(data, tree, node), name, f"{name[:7]}…"]
    counts, name = tree.counts[node], short(data.classes[tree.label[node]])
    share = f"{counts.max()}/{counts.sum()}"
    return [f"{name}: {share}", name, share]


class Diagram(Plot):
    """A click on a node calls `pick` with its index. Zooming in brings out more of the text."""

    def __init__(self, pick: Callable[[int], object]) -> None:
        super().__init__("The tree", axes=False)
        self.edges = _Edges(self, role="muted", width=1, opacity=0.7)
        self.route = Curve(self, role="probe", width=2.5)
        self.selected_route = Curve(self, role="gold", width=2.5, dash="dash")
        self.nodes = _Nodes(self)
        self._shown = np.empty(0, int)
        self.picks = DragHandles(self, pick=lambda i: pick(int(self._shown[i])), reach=22)
        self._laid_out: tuple[Trees, Array] | None = None

    def draw(
        self, whole: Trees, tree: Trees, data: Dataset, chosen: int, ends: tuple[int, int]
    ) -> None:
        """Draw `tree`, which is `whole` so far.

        ends: the last nodes in `whole` of the probe, and of the selected point or else −1.
        """
        if self._laid_out is None or self._laid_out[0] is not whole:
            self._laid_out = whole, layout(whole)
        places, self._shown = self._laid_out[1], np.flatnonzero(tree.is_present)
        self.edges.set(tree, places)
        self.nodes.set(tree, places, data, chosen)
        self.picks.set(places[self._shown])
        for line, end in zip((self.route, self.selected_route), ends, strict=True):
            line.set(*places[[node for node in whole.path(end) if tree.is_present[node]]].T)
        depth = max(1, whole.depth[whole.leaves[-1]])
        self.fit([0, 1], [-depth - 0.2, 0.2], padding=(0.02, 0.05))
