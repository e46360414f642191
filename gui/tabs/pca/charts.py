"""The small plots beside PCA's main picture."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.pca.narration import percent
from mlchalk.engine.topics.pca.result import Result
from mlchalk.engine.topics.pca.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots

from .lines import PREPARATION_STYLES

_MIN_BARS, _MAX_LOADINGS = 16, 6


class AnglePlot(Plot):
    def __init__(self, turn: Callable[[Pair], object]) -> None:
        angles = Axis("angle of the direction", ticks={a: f"{a}°" for a in range(0, 181, 45)})
        super().__init__("At every angle", angles, "variance", zoomable=False)
        self.kept = Curve(self, "kept", width=2.4)
        self.left = Curve(self, "error", role="bad", dash="dash")
        self.total = Line(self, "sum", role="ink", width=1.2)
        self.best = Line(self, "λ₁", role="good", width=1.4, dash="dot")
        self.marks = Dots(self, role="model"), Dots(self, role="bad", symbol="s")

        def drag(to: Pair) -> None:
            angle = np.radians(np.clip(round(to[0]), 0, 179))
            turn((round(float(np.cos(angle)), 4), round(float(np.sin(angle)), 4)))

        self.handle = Handle(self, "", drag, along="x")
        self._angle = 0.0

    def show_state(self, state: State) -> None:
        self._angle = np.degrees(np.arctan2(*state.direction[::-1])) % 180
        self.handle.set(self._angle)

    def draw(self, result: Result) -> None:
        degrees, total = np.linspace(0, 180, 91), result.total_variance
        kept = result.kept_by_angle(degrees)
        self.kept.set(degrees, kept)
        self.left.set(degrees, total - kept)
        self.total.horizontal(total)
        for mark, value in zip(self.marks, (result.variance_kept, result.error_left), strict=True):
            mark.set(self._angle, value)
        if result.state.show_best:
            self.best.horizontal(result.variances[0])
        else:
            self.best.hide()
        self.fit([0, 180], [-0.16 * total, 1.05 * total], padding=(0.03, 0))


class SplitPlot(Plot):
    """The total variance as a bar in two parts, for the user's direction and for the best."""

    def __init__(self) -> None:
        super().__init__("The total, split in two", "variance", zoomable=False)
        self.kept = Bars(self, "kept", role="model")
        self.left = Bars(self, "error", role="bad", opacity=0.45)
        self.values = Labels(self)

    def draw(self, result: Result) -> None:
        total, rows = result.total_variance, {"yours": result.variance_kept}
        if result.state.show_best:
            rows["best"] = result.variances[0]
        kept, places = np.array(list(rows.values())), -np.arange(len(rows), dtype=float)
        self.set_axes(y=Axis(ticks=dict(zip(places.tolist(), rows, strict=True))))
        self.kept.set(places, kept, thickness=0.36, sideways=True)
        self.left.set(places, total, kept, thickness=0.36, sideways=True)
        texts = [f"{show(each, 3)} + {show(max(0, total - each), 3)}" for each in kept]
        self.values.set(np.full(len(rows), total / 2), places + 0.2, texts)
        self.fit([0, total], [places[-1] - 0.4, 0.8], padding=0.02)


class ScreePlot(Plot):
    def __init__(self, keep: Callable[[int], object]) -> None:
        super().__init__("Scree plot", Axis("component", whole=True), "% of the variance")
        self.kept = Bars(self, "kept", role="model")
        self.dropped = Bars(self, "dropped", role="muted", opacity=0.45)
        self.so_far = Curve(self, "sum so far", role="ink", width=1.4)
        self._d = 1
        self.handle = Handle(self, "", lambda to: keep(min(max(int(to[0]), 1), self._d)), along="x")

    def show_state(self, state: State) -> None:
        self._d = state.points.d
        self.handle.set(state.components + 0.5)

    def draw(self, result: Result) -> None:
        k, shares = result.state.components, 100 * result.variances / (result.total_variance or 1)
        numbers = np.arange(1, len(shares) + 1)
        # The long tail is off to the right, and the view can be panned to it.
        count = min(len(shares), max(_MIN_BARS, k + 4, 1 + int((shares.cumsum() < 95).sum())))
        shown = slice(0, 3 * count)
        self.kept.set(numbers[:k], shares[:k])
        self.dropped.set(numbers[shown][k:], shares[shown][k:])
        self.so_far.set(numbers, shares.cumsum())
        self.set_note(f"{percent(result.share_kept)} kept" if result.share_kept else "")
        self.fit([0.4, count + 0.8], [-22, 104], padding=0.01)


class ScoresPlot(Plot):
    """Every example along the first two directions. A click chooses the row to rebuild."""

    def __init__(self, choose: Callable[[int], object]) -> None:
        super().__init__("Scores", "z₁", "z₂", square=True)
        self.dots = Dots(self, role="positive")
        self.chosen = Dots(self, "row", role="gold", hollow=True, size=15, width=2.4)
        self._picks = DragHandles(self, pick=choose)

    def draw(self, result: Result) -> None:
        scores, state = result.first_scores[:, :2], result.state
        self.dots.update_style(size=dot_size(len(scores)) - 2)
        self.dots.at(scores)
        self._picks.set(scores if state.show == "rebuild" else [])
        self.chosen.update_style(f"row {state.row:,}")
        self.chosen.at(scores[state.row - 1] if state.show == "rebuild" else [])
        self.fit(scores[:, 0], scores[:, 1], padding=0.08)


class LoadingsPlot(Plot):
    """The entries of the first direction after each way of preparing the data."""

    def __init__(self) -> None:
        super().__init__("The first direction", "entry of u₁", zoomable=False)
        self.bars = [Bars(self, role=role) for role, _ in PREPARATION_STYLES]

    def draw(self, result: Result) -> None:
        loadings = np.array([each.loadings for each in result.preparations])
        largest = np.sort(np.argsort(-np.abs(loadings).max(axis=0), kind="stable")[:_MAX_LOADINGS])
        places, names = -np.arange(len(largest), dtype=float), result.state.points.feature_names
        ticks = {place: names[j] for place, j in zip(places.tolist(), largest, strict=True)}
        self.set_axes(y=Axis(ticks=ticks))
        for index, bars in enumerate(self.bars):
            bars.update_style(result.preparations[index].name)
            at = places + 0.26 * (1 - index)
            bars.set(at, loadings[index, largest], thickness=0.22, sideways=True)
        self.set_note(f"largest {_MAX_LOADINGS}" if len(names) > _MAX_LOADINGS else "")
        self.fit([min(0, loadings.min()), 1], [places[-1] - 0.5, 0.5], padding=0.03)
