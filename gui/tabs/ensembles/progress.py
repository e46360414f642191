"""Plots against the number of trees: the errors of the vote, and each round's ε and α."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.ensembles.algorithm import error_bound
from mlchalk.engine.topics.ensembles.ensemble import History
from mlchalk.engine.topics.ensembles.narration import mean_so_far
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.theme.style import Dash


class _ByRound(Plot):
    """Dragging the line at the present round calls `go` with a round."""

    def __init__(self, title: str, y: str, go: Callable[[int], object]) -> None:
        super().__init__(title, Axis("round", whole=True), y)
        self.now = Line(self, role="muted", width=1, dash="dot")
        self.cursor_handle = DragHandles(
            self, move=lambda _, to: go(max(0, round(to[0]))), along="x", reach=8
        )

    def mark(self, count: int) -> None:
        self.now.vertical(count)
        self.cursor_handle.set((count, 0))


class _Series:
    """A curve up to the present round, with a dot at its end."""

    def __init__(self, plot: Plot, name: str, role: str, dash: Dash = "solid") -> None:
        self.curve = Curve(plot, name, role=role, width=1.7, dash=dash)
        self.end = Dots(plot, role=role, size=7)

    def set(self, values: Array | None, count: int) -> None:
        if values is None or not np.isfinite(values[:count]).any():
            self.curve.hide()
            self.end.hide()
        else:
            self.curve.set(np.arange(1, count + 1), values[:count])
            self.end.set(count, values[count - 1])


class ErrorsPlot(_ByRound):
    def __init__(self, go: Callable[[int], object]) -> None:
        super().__init__("Error of the vote", "error, %", go)
        self.series = {
            "alone": _Series(self, "one tree", "bad", "dot"),
            "bound": _Series(self, "bound", "gold", "dash"),
            "training": _Series(self, "training", "muted"),
            "out_of_bag": _Series(self, "out of bag", "good", "dash"),
            "test": _Series(self, "test", "model"),
        }

    def draw(self, history: History, count: int, last: int, k: int, *, is_boosted: bool) -> None:
        shares = {
            "alone": None if is_boosted else mean_so_far(history.alone),
            "bound": error_bound(history.epsilon, k) if is_boosted else None,
            "training": history.training,
            "out_of_bag": history.out_of_bag,
            "test": history.test,
        }
        top = 0.01
        for name, values in shares.items():
            self.series[name].set(None if values is None else 100 * values, count)
            if values is not None:
                top = min(1, max(top, np.fmax.reduce(values[:last], initial=0)))
        self.mark(count)
        self.set_axes(Axis("round" if is_boosted else "trees", whole=True))
        self.fit([1, max(2, last)], [0, 100 * top], padding=(0.04, 0.07))


class RoundsPlot(_ByRound):
    def __init__(self, go: Callable[[int], object]) -> None:
        super().__init__("Each stump", "ε and α", go)
        self.chance = Line(self, "chance", role="muted", width=1, dash="dash")
        self.epsilon = _Series(self, "weighted error ε", "bad")
        self.alpha = _Series(self, "vote α", "model")

    def draw(self, history: History, count: int, last: int, k: int) -> None:
        self.chance.horizontal(1 - 1 / k)
        self.epsilon.set(history.epsilon, count)
        self.alpha.set(history.say, count)
        self.mark(count)
        self.fit([1, max(2, last)], [0, 1 - 1 / k, *history.say[:last]], padding=(0.06, 0.1))
