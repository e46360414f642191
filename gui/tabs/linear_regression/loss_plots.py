"""The objective over the intercept and one weight, its fall during descent, and the residuals."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.topics.linear_regression.descent import Trace
from mlchalk.engine.topics.linear_regression.result import Result
from mlchalk.engine.topics.linear_regression.state import State
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.contour_plot import ContourPlot
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.layer_style import LayerStyleOptions
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots

DESCENTS: dict[str, LayerStyleOptions] = {
    "batch": {"role": "negative", "width": 2},
    "stochastic": {"role": "good", "width": 1},
}


def traces(result: Result) -> dict[str, Trace | None]:
    return {"batch": result.batch, "stochastic": result.stochastic.so_far}


class BowlPlot(ContourPlot):
    def __init__(self, move: Callable[[Pair], None]) -> None:
        super().__init__("Contours of J", "intercept b", "slope w")
        self.paths = {name: Curve(self, **style) for name, style in DESCENTS.items()}
        self.steps = Dots(self, role="negative", size=5)
        self.best = Dots(self, "minimum", symbol="star", size=11)
        self.handle = Handle(self, "your line", move)

    def show_state(self, state: State) -> None:
        j, is_descent = state.shown[0], state.show == "descent"
        self.set_axes(y="slope w" if state.points.d == 1 else f"weight w{lowered(j)}")
        others = "the minimum's" if is_descent else "yours"
        self.set_caption(f"The other weights are {others}." if state.points.d > 1 else "")
        self.handle.update_style("start" if is_descent else "your line")
        self.handle.set(np.array(state.start if is_descent else state.line)[[0, j]])

    def draw(self, result: Result, epoch: int) -> None:
        state, pair = result.state, [0, result.state.shown[0]]
        is_descent, best = state.show == "descent", result.solution[pair]
        self.set_heights(result.bowl.heights)
        self.best.at(best)
        own = np.array(state.start if is_descent else state.line)[pair]
        reach = _reach(result)
        in_view = [own, best - reach, best + reach]
        for name, path in self.paths.items():
            if is_descent and (trace := traces(result)[name]):
                path.set(*trace.until(epoch)[:, pair].T)
                places = trace.thetas[:, pair]
                in_view.append(
                    places[(np.abs(places - best) <= 2.5 * (reach + abs(own - best))).all(axis=1)]
                )
            else:
                path.hide()
        self.steps.at(result.batch.until(min(epoch, 12))[:, pair] if is_descent else [])
        self.keep_in_view(np.vstack(in_view))


def _reach(result: Result) -> Array:
    """Changes (2,) to b and to the weight shown that each move the line by about y's spread."""
    x, y = result.state.plane.places(result.state.points).T
    spread = y.std() or 1.0
    slope = spread / (x.std() or 1.0)
    return np.multiply(0.7, [np.hypot(spread, slope * x.mean()), slope])


class GapPlot(Plot):
    def __init__(self) -> None:
        super().__init__(
            "Height above the minimum", Axis("epoch", whole=True), Axis("J − min J", log=True)
        )
        self.curves = {name: Curve(self, **style) for name, style in DESCENTS.items()}
        self.now = Line(self, role="muted", width=1, dash="dot")

    def draw(self, result: Result, epoch: int) -> None:
        heights, least = [], result.objective
        for name, trace in traces(result).items():
            if trace is None:
                self.curves[name].hide()
                continue
            values = result.objectives(trace.thetas)
            # Below this, the difference is only rounding error.
            gaps = np.maximum(values - least, 1e-14 * (least or values[0] or 1))
            self.curves[name].set(np.arange(len(gaps)) / trace.per_epoch, gaps)
            heights.append(gaps)
        self.now.vertical(epoch)
        self.fit([0, result.state.epochs], np.concatenate(heights), (0.02, 0.06))


class ResidualPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Residuals of the fit", "fitted value ŷ", "y − ŷ")
        self.zero = Line(self, width=1.4)
        self.dots = Dots(self, role="positive")

    def draw(self, result: Result) -> None:
        residuals = result.residuals
        fitted, size = result.state.points.y - residuals, np.abs(residuals).max()
        self.zero.horizontal(0)
        self.dots.update_style(size=dot_size(len(fitted)) - 2)
        self.dots.set(fitted, residuals)
        self.set_note("" if result.r_squared is None else f"R² = {show(result.r_squared, 3)}")
        self.fit(fitted, [-size, size], 0.1)
