"""The two plots of θ: prior, likelihood and posterior, and the coefficients against λ."""

import math
from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.topics.bayesian_regression.parameter_plane import Plane
from mlchalk.engine.topics.bayesian_regression.result import Result
from mlchalk.engine.topics.bayesian_regression.ridge_path import Path
from mlchalk.engine.topics.bayesian_regression.state import MAX_DEGREE
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Graph, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.theme.style import SERIES, Dash

_STYLES: dict[str, tuple[str, Dash]] = {
    "prior": ("good", "dot"),
    "likelihood": ("negative", "dash"),
    "posterior": ("model", "solid"),
}


def _name(k: int) -> str:
    return f"θ{lowered(k)}"


class ParameterSpace(Plot):
    def __init__(self) -> None:
        super().__init__("Parameter space", square=True)
        styles = _STYLES.items()
        self.fills = [Polygon(self, role=role, opacity=0.1) for role, _ in _STYLES.values()]
        self.contours = [Curve(self, name, role=r, dash=d, width=1.6) for name, (r, d) in styles]
        self.densities = [Graph(self, name, role=r, dash=d) for name, (r, d) in styles]
        self.sampled = Dots(self, size=6, opacity=0.6)
        self.peaks = [Dots(self, role=role, symbol="+", size=11) for role, _ in _STYLES.values()]

    def name_axes(self, pair: tuple[int, int]) -> None:
        self.square = pair[0] != pair[1]
        self.set_axes(_name(pair[0]), _name(pair[1]) if self.square else "density / its maximum")

    def draw(self, result: Result, fit: Result) -> None:
        # Framed by the last step, so that the picture holds still while points are added.
        corners = _framed_points(result.plane)
        if result.state.degree:
            self.fit(*corners.T)
            self._draw_plane(fit, 30 * np.ptp(corners))
            return
        self.fit(corners[:, 0], (0, 1), padding=(0.25, 0.05))
        for layer in (*self.fills, *self.contours, *self.peaks, self.sampled):
            layer.hide()
        for graph, gaussian in zip(self.densities, fit.plane, strict=True):
            if gaussian:
                graph.set(gaussian.height)
            else:
                graph.hide()

    def _draw_plane(self, fit: Result, reach: float) -> None:
        for graph in self.densities:
            graph.hide()
        for gaussian, fill, contour, peak in zip(
            fit.plane, self.fills, self.contours, self.peaks, strict=True
        ):
            outlines = np.array(
                [gaussian.outline(level, reach) for level in (1, 2)] if gaussian else []
            )
            x, y = outlines.reshape(2, -1, 2).transpose(2, 0, 1)
            fill.set(x[1], y[1])
            contour.set(x, y)
            peak.at(gaussian.centre if gaussian and np.isfinite(gaussian.deviations).all() else [])
        thetas = fit.posterior.sampled_thetas(fit.normals)
        self.sampled.at(thetas[:, list(fit.state.shown_pair)])


def _framed_points(plane: Plane) -> Array:
    """The places (k, 2) to keep in view: the posterior, the origin and some of the prior."""
    places = [plane.posterior.outline(2.2, 0), np.zeros((1, 2))]
    size = np.abs(places[0]).max()
    if plane.likelihood and np.abs(plane.likelihood.centre).max() < 3 * size:
        places.append(plane.likelihood.centre[None])
    places.append(plane.prior.outline(2, 0).clip(-size, size))
    return np.vstack(places)


class CoefficientPath(Plot):
    def __init__(self, move: Callable[[Pair], object]) -> None:
        super().__init__("The coefficients' path", Axis("λ = σ²/τ²", log=True), "coefficient")
        Line(self, given=True, role="line", width=1).horizontal(0)
        styles = [SERIES[k % len(SERIES)] for k in range(MAX_DEGREE + 1)]
        self.curves = [Curve(self, role=role, dash=dash, width=1.7) for role, dash in styles]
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
        self.names.set(starts, heights[0, order], [_name(k) for k in order], "left")
        room = path.ratios[0] * (path.ratios[0] / path.ratios[-1]) ** 0.08  # for the names
        self.fit(np.append(path.ratios, room), np.append(heights, 0), padding=(0.04, 0.08))


def _coefficient_scale(thetas: Array) -> tuple[Axis, Callable[[Array], Array]]:
    """An axis and its transform: linear, or signed log if the coefficients span decades."""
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
