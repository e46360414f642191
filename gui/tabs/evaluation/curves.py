"""The curves over every threshold: ROC, precision against recall, and cost."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.evaluation.result import Result
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots

Choose = Callable[[float], None]  # is called with each threshold that a handle is dragged to
_RESOLUTION = 1000  # places along each axis that a curve can tell apart


def _thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """A path in the unit square, without the vertices that would not show."""
    places = np.round(_RESOLUTION * x) + 1j * np.round(_RESOLUTION * y)
    is_new = np.diff(places, prepend=-1) != 0
    is_new[-1:] = True
    steps = np.diff(places[is_new])
    is_corner = np.ones(is_new.sum(), bool)
    is_corner[1:-1] = np.angle(steps[1:]) != np.angle(steps[:-1])
    return x[is_new][is_corner], y[is_new][is_corner]


class _UnitPlot(Plot):
    """A curve in the unit square, with the area under it and a handle that slides along it."""

    def __init__(self, title: str, x: str, y: str, choose: Choose) -> None:
        super().__init__(title, x, y)
        self._choose = choose
        self._stops: tuple[Array, ...] = ()  # each step's x, y and threshold
        self._drawn: tuple[object, int] = (None, 0)
        self.under = Band(self, role="model", opacity=0.12)
        self.chance = Line(self, "guessing", role="muted", width=1.2, dash="dash")
        self.curve = Curve(self, role="model")
        self.handle = Handle(self, "", self._slide, size=13)
        self.fit([0, 1], [0, 1], padding=0.05)

    def _slide(self, to: Pair) -> None:
        x, y, thresholds = self._stops
        self._choose(float(thresholds[np.nanargmin(np.hypot(x - to[0], y - to[1]))]))

    def path(self, x: Array, y: Array) -> tuple[Array, Array]:
        """The line through these points of the sweep."""
        return x, y

    def show_sweep(self, stops: tuple[Array, ...], step: int, *, is_whole: bool) -> None:
        """Put the handle at `step`, and draw the curve as far as that, or all of it."""
        self._stops, (x, y, _) = stops, stops
        end = len(x) if is_whole else step + 1
        if self._drawn[0] is not y or self._drawn[1] != end:
            self._drawn = y, end
            across, up = _thinned(*self.path(x[:end], y[:end]))
            self.curve.set(across, up)
            self.under.set(across, 0, up)
        if np.isnan(y[step]):
            self.handle.hide()
        else:
            self.handle.set((x[step], y[step]))


class RocPlot(_UnitPlot):
    def __init__(self, choose: Choose) -> None:
        super().__init__("ROC", "false positive rate", "true positive rate", choose)
        self.chance.set(1, -1, 0)
        self.equal_cost = Line(self, "least cost", role="gold", width=1.4)

    def draw(self, result: Result, step: int, *, is_whole: bool) -> None:
        sweep, (c_FP, c_FN) = result.sweep, result.prices()
        self.show_sweep((sweep.fpr, sweep.tpr, sweep.thresholds), step, is_whole=is_whole)
        self.set_note(f"AUC {show(result.auc, 3)}" if is_whole else "")
        if result.state.show_cost and c_FP + c_FN:
            alarms, misses = c_FP * sweep.FP[-1], c_FN * sweep.TP[-1]
            self.equal_cost.set(alarms, -misses, misses - result.best_cost)
        else:
            self.equal_cost.hide()


class PrecisionPlot(_UnitPlot):
    def __init__(self, choose: Choose) -> None:
        super().__init__("Precision–recall", "recall", "precision", choose)

    def path(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Each precision holds over the gain in recall before it, as in average precision."""
        return x.repeat(2)[1:-1], y[1:].repeat(2)

    def draw(self, result: Result, step: int, *, is_whole: bool) -> None:
        sweep = result.sweep
        self.show_sweep((sweep.tpr, sweep.precisions, sweep.thresholds), step, is_whole=is_whole)
        self.chance.horizontal(result.prevalence)
        self.set_note(f"AP {show(result.average_precision, 3)}" if is_whole else "")


class CostPlot(Plot):
    def __init__(self, choose: Choose) -> None:
        super().__init__("Cost", "threshold", "total cost")
        self.curve, self.now = Curve(self, role="model"), Dots(self, role="model")
        self.best = Dots(self, "cheapest", role="gold", symbol="star", size=10)
        self.handle = Handle(self, "", lambda to: choose(to[0]), along="x")

    def draw(self, result: Result, threshold: float, step: int) -> None:
        t, costs = result.sweep.thresholds, result.costs
        # A step's cost holds from its own threshold down to the next score.
        edges = np.append(t, t[-1] - (t[0] - t[1]))
        self.curve.set(edges.repeat(2)[1:-1], costs.repeat(2))
        self.best.at((result.best_threshold, result.best_cost))
        self.now.at((threshold, costs[step]))
        self.set_note(f"{show(costs[step])}, least {show(result.best_cost)}")
        self.fit([t[0], edges[-1], result.state.threshold], [0, costs.max()], padding=(0.02, 0.06))
