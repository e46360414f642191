"""The GLM's log-likelihood over θ, and its log-partition function."""

from collections.abc import Callable
from typing import Any

import contourpy
import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.glm.families import Exponential, Family
from mlchalk.engine.topics.glm.result import Result
from mlchalk.engine.topics.glm.state import State
from mlchalk.engine.topics.glm.surface import Surface
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.contour_plot import ContourPlot
from mlchalk.gui.plots.coordinates import GridFunction
from mlchalk.gui.plots.fields import Contours
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots, Polygon

_REMARKS = {"gaussian": "a″ = 1 everywhere", "poisson": "all three are exp(η)"}
_OFF_CENTRE = "x is far from 0, so the contours are narrow.\nStandardise widens them."


class _PositiveRegion(Polygon):
    """Shades the region in which a function on the grid is above zero."""

    def above_zero(self, function: GridFunction) -> None:
        self.store(function)

    def place(self, *data: Any) -> None:
        values = self.plot.grid(data[0])
        xs, ys = (np.linspace(*self.plot.extent[axis], values.shape[1 - axis]) for axis in (0, 1))
        tracer = contourpy.contour_generator(xs, ys, values, fill_type="ChunkCombinedOffset")
        traced: Any = tracer.filled(0, np.inf)
        (corners,), (starts,) = traced
        rings = [] if corners is None else np.split(corners, starts[1:-1])
        padded = np.full((len(rings), max(map(len, rings), default=0), 2), np.nan)
        for row, ring in zip(padded, rings, strict=True):
            row[: len(ring)] = ring
        self.fill(padded[..., 0], padded[..., 1], smooth=False)


class _InfeasibleRegion(Polygon):
    """Shades the θ with η ≥ 0 at some point of the data, across the range on show."""

    def beyond(self, surface: Surface) -> None:
        self.store(surface)

    def place(self, *data: Any) -> None:
        (_, right), (bottom, top) = self.plot.extent
        slopes = np.sort([*np.linspace(bottom, top, 41), np.clip(0, bottom, top)])
        edge = data[0].highest_intercepts(slopes)
        self.fill([right, *edge, right], [bottom, *slopes, top])


class LikelihoodPlot(ContourPlot):
    def __init__(self, move: Callable[[Pair], object]) -> None:
        super().__init__("Log-likelihood ℓ(θ)", "intercept θ₀", "slope θ₁")
        self.upwards = _PositiveRegion(self, "not concave", role="bad", opacity=0.15)
        self.upwards_edge = Contours(self, role="bad", width=1.2)
        self.forbidden = _InfeasibleRegion(self, "some η ≥ 0", role="muted", opacity=0.35)
        self.ridge = Line(self, "ridge of maxima", role="good", width=2.4, dash="dash")
        self.path = Arrows(self, "Newton", width=2.2)
        self.maximum = Dots(self, role="good", symbol="star", size=12)
        self.maximum.set_depth(Arrows.depth + 1)
        self.curvature = Labels(self, size=13)
        self.advice = Labels(self, role="muted")
        self.start = Handle(self, "your θ", move)
        self.start.set_depth(Labels.depth + 1)
        self._framed_for: tuple[str, int] | None = None

    def show_state(self, state: State) -> None:
        j = state.shown[0]
        self.start.set((state.start[0], state.start[j]))
        self.set_axes(y=Axis(f"slope θ{lowered(j)}"))

    def draw(self, result: Result, step: int) -> None:
        surface = result.surface
        self.set_heights(surface.heights)
        if result.concave is False:
            self.upwards.above_zero(surface.upward_curvature)
            self.upwards_edge.set(surface.upward_curvature)
        else:
            self.upwards.hide()
            self.upwards_edge.hide()
        if isinstance(result.family, Exponential):
            self.forbidden.beyond(surface)
        else:
            self.forbidden.hide()
        self._draw_maximum(result)
        self.set_caption(_caption(result))
        thetas = result.path[: step + 1]
        self.path.set(thetas[:-1], thetas[1:])
        self._draw_curvature(result, step)
        points = result.state.points
        is_thin = result.is_off_centre and points.scaling is None and points.is_badly_scaled
        self.advice.pin(1, 1, _OFF_CENTRE if is_thin else "")
        self.keep_in_view(result.thetas_in_view)
        if (result.state.family, result.drawn[1]) != self._framed_for:
            self._framed_for = result.state.family, result.drawn[1]
            self.reset_view()

    def _draw_maximum(self, result: Result) -> None:
        """A ridge lies in the plane that is drawn only if the feature on show is constant."""
        top = result.fit.theta[result.drawn] if result.fit else None
        if top is not None and not np.ptp(result.x):
            self.ridge.set(1, result.x[0], -top[0] - top[1] * result.x[0])
            top = None
        else:
            self.ridge.hide()
        name = "shortest maximum" if result.likelihood.is_ridge else "maximum"
        self.maximum.update_style("local maximum" if result.is_typed else name)
        self.maximum.at([] if top is None else top)

    def _draw_curvature(self, result: Result, step: int) -> None:
        if not result.iterates:
            x, y = np.array(result.state.start)[result.drawn]
            self.curvature.set(x, y, "ℓ has no value", "below")
            self.set_note("")
            return
        k = result.hessian_step(step)
        iterate = result.iterates[k]
        low, high = iterate.eigenvalues[0], iterate.eigenvalues[-1]
        onward = result.path[k : k + 2][-1, 1] - result.path[k, 1]
        between = ", " if len(iterate.eigenvalues) == 2 else " to "
        self.curvature.update_style(role="bad" if high > 0 else "ink")
        self.curvature.set(
            result.path[k, 0],
            result.path[k, 1],
            f"eigenvalues {show(low, 3)}{between}{show(high, 3)}",
            "below" if onward >= 0 else "above",
        )
        highest = "" if result.fit is None else f" here, {show(result.log_likelihood)} at the top"
        self.set_note(f"{show(iterate.value)}{highest}")


def _caption(result: Result) -> str:
    if result.state.points.d == 1:
        return ""
    through = "the fit" if result.fit else "your θ" if result.way_out is None else "its end"
    entries = result.state.points.d + 1
    return f"Path: projected on 2 of {entries:,} entries. ℓ: a slice through {through}."


def _quietly(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    return np.errstate(all="ignore")(function)


class PartitionPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Log-partition function", "η", "value")
        Line(self, role="line", width=1.2).horizontal(0)
        self.graphs = (
            Graph(self, "a", given=True, role="muted", width=1.6),
            Graph(self, "a′, mean", given=True, role="model", width=2, dash="dash"),
            Graph(self, "a″, variance", given=True, role="negative", width=2.4),
        )
        self.graphs[1].set_depth(Graph.depth + 1)
        self.used = Curve(self, "η of the data", role="probe", width=8, opacity=0.3)
        self.used_ends = Dots(self, role="probe", size=7)
        self.chosen = Dots(self, role="gold", hollow=True, size=15, width=2.5)
        self.negative = Band(self, role="bad", opacity=0.16)
        self._drawn: object = None

    def clear(self) -> None:
        """Hide the graphs, which otherwise stay on show even when there is no result."""
        self._drawn = None
        for graph in self.graphs:
            graph.hide()

    def draw(self, result: Result, focus: Focus) -> None:
        family = result.family
        if (family, result.eta_range) != self._drawn:
            self._drawn = (family, result.eta_range)
            self._draw_family(family, result.eta_range)
        self.graphs[1].update_style("a′" if result.is_typed else "a′, mean")
        self.graphs[2].update_style("a″" if result.is_typed else "a″, variance")
        self.negative.update_style("a″ < 0" if result.concave is False else "")
        self.set_note(_REMARKS.get(result.state.family, ""))
        if not result.iterates:
            for layer in (self.used, self.used_ends, self.chosen):
                layer.hide()
            return
        iterate = result.iterates[result.hessian_step(focus.step)]
        eta = np.linspace(iterate.eta.min(), iterate.eta.max(), 40)
        second = _quietly(family.variance)(eta)
        self.used.set(eta, second)
        self.used_ends.set(eta[[0, -1]], second[[0, -1]])
        chosen = slice(0) if focus.selected is None else slice(focus.selected, focus.selected + 1)
        self.chosen.set(iterate.eta[chosen], iterate.terms.weight[chosen])

    def _draw_family(self, family: Family, ends: Pair) -> None:
        functions = [_quietly(each) for each in (family.a, family.mean, family.variance)]
        for graph, function in zip(self.graphs, functions, strict=True):
            graph.set(function)

        def strip(eta: Array) -> tuple[Array, Array]:
            bottom, top = self.extent[1]
            return np.full(len(eta), bottom), np.where(functions[2](eta) < 0, top, bottom)

        self.negative.follow(strip)
        values = np.array([function(np.linspace(*ends, 60)) for function in functions])
        values = values[np.isfinite(values)]
        # The extremes are left out, since a pole would flatten the rest.
        heights = np.quantile(values, [0.02, 0.96]) if len(values) else values
        edge = [0] if isinstance(family, Exponential) else []
        self.fit([*ends, *edge], [0, *heights], padding=(0.04, 0.1))
