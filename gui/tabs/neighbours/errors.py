"""The plot of leave-one-out, training and test error against k."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.topics.neighbours.result import Result
from mlchalk.engine.topics.neighbours.state import SLIDER_K
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots


class ErrorsPlot(Plot):
    def __init__(self, choose: Callable[[int], None]) -> None:
        """`choose` is called with each k that the handle is dragged to."""
        super().__init__("Error against k", Axis("k", whole=True), "% wrong", zoomable=False)
        self.left_out = Curve(self, "leave-one-out", role="model")
        self.training = Curve(self, "training", role="muted", width=1.4, dash="dash")
        self.test = Curve(self, "test", role="good", width=1.4)
        self.best = Dots(self, role="gold", symbol="star", size=10)
        self.now = Dots(self, role="model")
        self.handle = Handle(self, "", lambda to: choose(max(1, round(to[0]))), along="x")

    def draw(self, result: Result) -> None:
        errors, n = result.errors_so_far(), result.rows_used
        left_out, training = 100 * errors.leave_one_out / n, 100 * errors.training / n
        test = (
            np.empty(0)
            if errors.test is None
            else 100 * errors.test / len(result.points.test or ())
        )
        for curve, shares in (
            (self.left_out, left_out),
            (self.training, training),
            (self.test, test),
        ):
            curve.set(np.arange(len(shares)) + 1, shares)
        k = min(result.k, len(left_out))
        best = result.best_of(errors) if result.sweep.done else None
        self.best.at((best, left_out[best - 1]) if best else [])
        self.now.at((k, left_out[k - 1]) if k else [])
        self.set_note(f"★ best k = {best}" if best else "")
        top = max(1, *(shares.max(initial=0) for shares in (left_out, training, test)))
        self.fit(
            [0, 1 + max(min(SLIDER_K, n), result.state.k)], [-0.1 * top, 1.08 * top], padding=0
        )
