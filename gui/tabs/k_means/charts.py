"""The small plots beside the clusters."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.numerics.clustering import SEEDINGS
from mlchalk.engine.topics.k_means.restarts import ELBOW_CLUSTERS, RESTARTS
from mlchalk.engine.topics.k_means.result import Result
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots

from .layers import ColouredBars

_MAX_MARKED_STEPS = 60


class InertiaPlot(Plot):
    def __init__(self, go_to: Callable[[int], object]) -> None:
        super().__init__("Inertia", Axis("step", whole=True), "J")
        self.whole = Curve(self, role="line", width=1.6)
        self.so_far = Curve(self, width=2)
        self.assigns = Dots(self, "assign", role="model", size=7)
        self.moves = Dots(self, "move", role="good", symbol="s", size=7)
        self.now = Dots(self, role="gold", hollow=True, size=15, width=2.2)
        self._picks = DragHandles(self, pick=lambda index: go_to(index + 1))

    def draw(self, result: Result, step: int) -> None:
        inertias = result.run.inertias
        xy = np.column_stack([np.arange(1, len(inertias) + 1), inertias])
        self.whole.set(*xy.T)
        self.so_far.set(*xy[:step].T)
        marked = xy[: step if len(xy) <= _MAX_MARKED_STEPS else 0]
        self.assigns.at(marked[::2])
        self.moves.at(marked[1::2])
        self.now.at(xy[step - 1 : step])
        self._picks.set(xy)
        self.set_note(f"J = {show(result.moment(step).inertia)}" if step else "")
        self.fit([1, len(xy)], [0, inertias[0]], padding=(0.06, 0.08))


class SizesPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Cluster sizes", Axis("cluster", whole=True), "points", zoomable=False)
        self.bars = ColouredBars(self)

    def draw(self, result: Result, step: int, colours: Array | None) -> None:
        sizes = result.moment(step).sizes
        self.set_axes(y=Axis("points" if colours is None else "pixels", whole=True))
        self.bars.set(sizes, colours)
        self.fit([0.5, len(sizes) + 0.5], [0, 1.08 * max(*sizes, *result.cluster_sizes)], padding=0)


class RestartsPlot(Plot):
    """The last inertia from each seed. A click takes that start."""

    def __init__(self, take: Callable[[str, int], object]) -> None:
        super().__init__("Restarts", Axis("seed", whole=True), "last J")
        self.yours = Line(self, "yours", role="probe", width=1.4, dash="dash")
        self.dots = (
            Dots(self, "random", role="negative", symbol="t1", size=8),
            Dots(self, "k-means++", role="positive", size=6.5),
        )
        self._picks = DragHandles(self, pick=lambda i: take(list(SEEDINGS)[i % 2], i // 2), reach=7)

    def draw(self, result: Result) -> None:
        tried = result.restarts.so_far
        tried = np.empty((0, 2)) if tried is None else tried
        seeds = np.arange(len(tried))[:, None] + np.array([-0.15, 0.15])
        for dots, x, y in zip(self.dots, seeds.T, tried.T, strict=True):
            dots.set(x, y)
        self._picks.set(np.stack([seeds, tried], axis=-1))
        self.yours.horizontal(result.inertia)
        at_best = (tried <= tried.min(initial=np.inf) * (1 + 1e-9)).sum(axis=0)
        self.set_note(f"best: {at_best[0]} random, {at_best[1]} k-means++" if len(tried) else "")
        self.fit([0, RESTARTS - 1], [0, result.inertia, *tried.ravel()], padding=(0.04, 0.08))


class ElbowPlot(Plot):
    def __init__(self, choose: Callable[[int], object]) -> None:
        super().__init__("The elbow", Axis("clusters k", whole=True), "least J", zoomable=False)
        self.curve, self.dots = Curve(self), Dots(self, "best restart", role="model", size=7)
        self.yours = Dots(self, "yours", role="gold", hollow=True, size=14, width=2.2)
        self.handle = Handle(self, "", lambda to: choose(max(1, round(to[0]))), along="x")

    def draw(self, result: Result) -> None:
        least = result.elbow.so_far
        least = np.empty(0) if least is None else least
        for layer in (self.curve, self.dots):
            layer.set(np.arange(1, len(least) + 1), least)
        self.yours.set(result.state.k, result.inertia)
        top = max(result.inertia, *least[:1], 0)
        self.fit([1, max(ELBOW_CLUSTERS, result.state.k)], [-0.2 * top, top], padding=(0.05, 0.06))
