"""The GLM's data plot, on which a point can be put only within the support of y."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.glm.families import Bernoulli, Family, Gaussian, Poisson
from mlchalk.engine.topics.glm.likelihood import Iterate
from mlchalk.engine.topics.glm.result import Distribution, Result
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.layer_style import LayerStyle
from mlchalk.gui.plots.lines import Graph
from mlchalk.gui.plots.plot import Key
from mlchalk.gui.plots.shapes import Dots, Polygon

_MAX_WIDTH = 0.2  # the distribution's peak, as a share of the plot's width


class _SidewaysDistribution(Polygon):
    """A distribution of y, standing sideways on the probe and facing the middle of the plot."""

    default_style = LayerStyle(opacity=0.3)

    def set_distribution(self, x: float, spread: Distribution, is_discrete: bool) -> None:
        self.store(spread.y, spread.p / spread.p.max(), x, is_discrete)

    def place(self, *data: Any) -> None:
        y, height, x, is_discrete = data
        (left, right), (bottom, top) = self.plot.extent
        tips = x + height * _MAX_WIDTH * (right - left) * (1 if 2 * x < left + right else -1)
        if is_discrete:
            half = min(0.38 * (y[1] - y[0]), 0.055 * (top - bottom))
            across = np.where([False, True, True, False], tips[:, None], x)
            self.fill(across, y[:, None] + [-half, -half, half, half], smooth=False)
        else:
            self.fill([x, *tips, x], [y[0], *y, y[-1]])


class FamilyCanvas(Canvas):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.family: Family = Gaussian()
        self.fitted = Graph(self, role="model", width=2.6)
        self.start_mean = Graph(self, "your θ", role="probe", width=1.6, dash="dot")
        self.distribution = _SidewaysDistribution(self, "p(y)")
        self.at_probe = Dots(self, role="model", symbol="d", size=9)
        self.unsupported = Dots(
            self, "outside the support", given=True, role="bad", hollow=True, size=16
        )

    def set_family(self, family: Family) -> None:
        is_new, self.family = type(family) is not type(self.family), family
        unsupported = self.xy[family.outside(self.points.y)]
        self.unsupported.at(unsupported)
        self.set_axes(y=Axis(self.plane.axes[1], whole=family.is_discrete and not len(unsupported)))
        self.include(self._room())
        if is_new:
            self.reset_view()

    def _room(self) -> list[Pair]:
        """Places to keep in view, to leave room for new values of y and the probe's handle."""
        if not len(self.points):
            return []
        wanted = {Bernoulli: (0, 1), Poisson: (0, 3)}.get(type(self.family), ())
        y = np.append(self.points.y, wanted)
        x, aside = float(self.xy[0, 0]), float(np.ptp(self.xy[:, 0]) == 0)
        return [(x - aside, y.min() - 0.1 * np.ptp(y)), (x + aside, y.max())]

    def values_at(self, pixel: Any) -> Pair:
        x, y = super().values_at(pixel)
        return x, float(self.family.nearest(np.array(y)))

    def _shift(self, index: int, by: float) -> None:
        x, y = self.xy[index]
        self._move(index, (x, float(self.family.nearest(y + by))))

    def flip(self, index: int) -> None:
        if isinstance(self.family, Bernoulli):
            self._shift(index, 1 - 2 * self.points.y[index])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move a count by 1 on Up or Down, since a few pixels would round to the same count."""
        by = {Key.Key_Up: 1, Key.Key_Down: -1}.get(Key(event.key()))
        index = self.hold[1] if self.hold and self.hold[0] is self._handles else len(self.points)
        is_coarse = self.family.is_discrete and np.ptp(self.extent[1]) < self.area.height() / 2
        if by and is_coarse and index < len(self.points):
            self._shift(index, by)
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu, pixel: Array) -> None:
        index = self._point_at(pixel)
        if index is not None and isinstance(self.family, Bernoulli):
            menu.addAction("Flip this point's label", lambda: self.flip(index))
        super().fill_menu(menu, pixel)

    def draw(self, result: Result, step: int) -> None:
        reached, probe = result.model_at(step), result.state.probe[result.drawn[1] - 1]
        self._draw_mean(self.start_mean, result, result.start)
        self._draw_mean(self.fitted, result, reached)
        is_fit = result.fit is not None and step == result.timeline.last
        self.fitted.update_style("fitted mean" if is_fit else f"step {step}")
        mean = float(result.means(reached, result.probe)[0]) if reached else np.nan
        self.at_probe.set(probe, mean)
        self.set_note(f"mean {show(mean, 3)} at the probe" if np.isfinite(mean) else "")
        if reached and (spread := result.distribution(reached)):
            self.distribution.set_distribution(probe, spread, result.family.is_discrete)
        else:
            self.distribution.hide()

    def _draw_mean(self, graph: Graph, result: Result, iterate: Iterate | None) -> None:
        if iterate:
            graph.set(partial(result.mean_on_slice, iterate))
        else:
            graph.hide()
