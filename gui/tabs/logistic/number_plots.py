"""The plots that go beside the points: the loss surface, the weights, and the optimum against λ."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.topics.logistic.optimum import SWEPT_LAMS
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.contour_plot import ContourPlot
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars, Dots

from .picture import fit_rows, name_rows

MAX_WEIGHTS = 9
_MAX_DOTTED_STEPS = 12  # later steps are too short to tell apart


class SurfacePlot(ContourPlot):
    def __init__(self) -> None:
        super().__init__("Loss surface", "w₁", "w₂")
        self.path = Curve(self, role="model", width=1.8)
        self.steps = Dots(self, role="model", size=4.5)
        self.head = Dots(self, role="model", size=11)
        self.best = Dots(self, role="good", symbol="star", size=13)
        self._drawn: list[int] = []

    def draw(self, result: Result, step: int) -> None:
        drawn, best = result.drawn, result.optimum.theta
        self.set_axes(*(Axis("bias b" if j < 0 else f"w{lowered(j + 1)}") for j in drawn))
        self.set_heights(result.surface.loss)
        path = result.trace[: result.finite_step(step) + 1, drawn]
        self.path.set(*path.T)
        self.steps.at(path[:_MAX_DOTTED_STEPS])
        self.head.at(path[-1])
        self.best.at([] if best is None else best[drawn])
        through = "the last step" if best is None else "the optimum ★"
        self.set_note(f"a slice through {through}" if result.trace.shape[1] > 2 else "")
        # On equal scales a valley looks as narrow as it is, but an extreme one would hide the path.
        spans = np.ptp(result.thetas_in_view, axis=0)
        self.square = bool(spans.max() < 8 * spans.min())
        self.keep_in_view(result.thetas_in_view)
        if drawn != self._drawn:
            self._drawn = drawn
            self.reset_view()


class WeightsPlot(Plot):
    """Bars for the descent's weights, and marks for the optimum's. The rows hold still in Play."""

    def __init__(self) -> None:
        super().__init__("Weights", "weight", zoomable=False)
        Line(self, role="muted", width=1).vertical(0)
        self.bars = Bars(self, role="model", opacity=0.75)
        self.best = Dots(self, role="good", symbol="star", size=12)

    def draw(self, result: Result, step: int) -> None:
        final, best = result.theta(result.state.iterations), result.optimum.theta
        sizes = np.abs(final if best is None else best)[:-1]
        largest = np.sort(np.argsort(-sizes, kind="stable")[: MAX_WEIGHTS - 1])
        shown = np.append(largest, -1)
        rows = name_rows(self, [*map(result.short_name, largest), "bias b"])
        own = result.theta(step)[shown]
        self.bars.set(rows, own, sideways=True)
        self.best.at([] if best is None else np.column_stack([best[shown], rows]))
        fit_rows(self, [own, final[shown], (final if best is None else best)[shown]], len(shown))
        notes = [f"largest {len(largest)} of {len(sizes):,}"] if len(largest) < len(sizes) else []
        self.set_note("; ".join(notes if best is None else [*notes, "★ is the optimum"]))


class PenaltyPlot(Plot):
    def __init__(self, move: Callable[[float], object]) -> None:
        super().__init__("The optimum at each λ", Axis("penalty λ", log=True), "mean cross-entropy")
        self.curves = Curve(self, "training", role="ink", width=2), Curve(self, "test", width=2.6)
        self.here = Dots(self, role="probe", size=9)
        self.handle = Handle(self, "current λ", lambda to: move(float(f"{to[0]:.2g}")), along="x")

    def show_state(self, state: State) -> None:
        self.handle.set(state.lam or SWEPT_LAMS[-1])

    def draw(self, result: Result) -> None:
        so_far, lam = result.losses_by_lam.so_far, result.state.lam
        losses = np.empty((0, 2)) if so_far is None else so_far
        for curve, values in zip(self.curves, losses.T, strict=True):
            if np.isfinite(values).any():
                curve.set(SWEPT_LAMS[: len(values)], values)
            else:
                curve.hide()
        self.here.set([lam or np.nan] * 2, result.losses_at_optimum)
        self.set_note("" if lam else "λ = 0 lies off the left end")
        # A test loss far above that of guessing, log 2, would flatten the part that matters.
        self.fit([*SWEPT_LAMS, lam or 1], [0, 0.7, *np.minimum(losses, 2).ravel()], (0.04, 0.04))
