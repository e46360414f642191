"""Bayesian regression's two pictures of θ."""

import math
from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.topics.bayesian_regression.path import Path
from mlchalk.engine.topics.bayesian_regression.plane import Plane
from mlchalk.engine.topics.bayesian_regression.result import MAX_DEGREE, PlotArea, Result
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line
from mlchalk.gui.plots.notes import Labels
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.scale import Axis
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.theme.style import SERIES, Dash

_BELLS: dict[str, tuple[str, Dash]] = {
    "prior": ("good", "dot"),
    "likelihood": ("negative", "dash"),
    "posterior": ("model", "solid"),
}


def _name(k: int) -> str:
    return f"θ{lowered(k)}"


class ParameterSpace(Plot):
    def __init__(self) -> None:
        super().__init__("Parameter space", square=True)
        inks = _BELLS.items()
        self.fills = [Polygon(self, role=role, opacity=0.1) for role, _ in _BELLS.values()]
        self.rings = [Curve(self, name, role=r, dash=d, width=1.6) for name, (r, d) in inks]
        self.bells = [Graph(self, name, role=r, dash=d) for name, (r, d) in inks]
        self.draws = Dots(self, size=6, opacity=0.6)
        self.peaks = [Dots(self, role=role, symbol="+", size=11) for role, _ in _BELLS.values()]

    def name_axes(self, pair: tuple[int, int]) -> None:
        self.square = pair[0] != pair[1]
        self.set_axes(_name(pair[0]), _name(pair[1]) if self.square else "share of the peak")

    def draw(self, result: Result, plot_area: PlotArea) -> None:
        # Framed by the last stage, so that the picture holds still while points are added.
        corners = _frame(result.whole.plane)
        if result.state.degree:
            self.fit(*corners.T)
            self._draw_plane(result, plot_area, 30 * np.ptp(corners))
            return
        self.fit(corners[:, 0], (0, 1), padding=(0.25, 0.05))
        for layer in (*self.fills, *self.rings, *self.peaks, self.draws):
            layer.hide()
        for graph, bell in zip(self.bells, plot_area.plane, strict=True):
            if bell:
                graph.set(bell.height)
            else:
                graph.hide()

    def _draw_plane(self, result: Result, plot_area: PlotArea, reach: float) -> None:
        for graph in self.bells:
            graph.hide()
        for bell, fill, ring, peak in zip(
            plot_area.plane, self.fills, self.rings, self.peaks, strict=True
        ):
            outlines = np.array([bell.outline(level, reach) for level in (1, 2)] if bell else [])
            x, y = outlines.reshape(2, -1, 2).transpose(2, 0, 1)
            fill.set(x[1], y[1])
            ring.set(x, y)
            peak.at(bell.centre if bell and np.isfinite(bell.deviations).all() else [])
        thetas = plot_area.posterior.sampled_thetas(result.normals)
        self.draws.at(thetas[:, list(result.state.shown_pair)])


def _frame(plane: Plane) -> Array:
    """The posterior and the origin, with as much of the prior as leaves the posterior legible."""
    held = [plane.posterior.outline(2.2, 0), np.zeros((1, 2))]
    size = np.abs(held[0]).max()
    if plane.likelihood and np.abs(plane.likelihood.centre).max() < 3 * size:
        held.append(plane.likelihood.centre[None])
    held.append(plane.prior.outline(2, 0).clip(-size, size))
    return np.vstack(held)


class CoefficientPath(Plot):
    def __init__(self, move: Callable[[Pair], object]) -> None:
        super().__init__("The coefficients' path", Axis("λ = σ²/τ²", log=True), "coefficient")
        Line(self, given=True, role="line", width=1).horizontal(0)
        inks = [SERIES[k % len(SERIES)] for k in range(MAX_DEGREE + 1)]
        self.curves = [Curve(self, role=role, dash=dash, width=1.7) for role, dash in inks]
        self.now = Dots(self, size=7)
        self.names = Labels(self)
        self.handle = Handle(self, "", move, along="x")

    def draw(self, path: Path, ratio: float, theta: Array) -> None:
        axis, height = _coefficient_scale(path.thetas)
        heights = height(path.thetas)
        self.set_axes(y=axis)
        for k, curve in enumerate(self.curves):
            if k < len(theta):
                curve.set(path.ratios, heights[:, k])
            else:
                curve.hide()
        self.set_note(f"λ = {show(ratio, 3)}")
        self.now.set(np.full(len(theta), ratio), height(theta))
        # A label that would overlap is left out, so the largest coefficients go first.
        order = np.argsort(-np.abs(heights[0]))
        starts = np.full(len(order), path.ratios[0])
        self.names.set(starts, heights[0, order], [_name(k) for k in order], "centre")
        self.fit(path.ratios, np.append(heights, 0), padding=(0.04, 0.08))


def _coefficient_scale(thetas: Array) -> tuple[Axis, Callable[[Array], Array]]:
    """Linear, unless least squares would flatten the rest: then logarithmic away from zero."""
    sizes = np.abs(thetas).max(axis=1)
    usual, largest = float(np.median(sizes)), float(sizes.max())
    if not 1e-100 < 30 * usual < largest < 1e100:
        return Axis("coefficient"), np.asarray
    first, last = (math.floor(math.log10(size)) for size in (usual, largest))

    def height(values: Array) -> Array:
        return np.asarray(np.arcsinh(3 * values / 10.0**first))

    powers = 10.0 ** np.arange(first, last + 1, 1 + (last - first) // 4)
    values = np.concatenate([-powers, [0], powers])
    ticks = dict(zip(height(values).tolist(), map(show, values.tolist()), strict=True))
    return Axis("coefficient, signed log", ticks=ticks), height
