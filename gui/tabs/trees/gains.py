"""The gains at one node: against the threshold, and for each feature at its best."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.words import short
from mlchalk.engine.topics.trees.result import Curve as GainCurve
from mlchalk.engine.topics.trees.result import NodeWork
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Band, Bars, Dots

Choose = Callable[[int, float], object]  # called with a feature's index and a threshold
_MAX_BARS, _MAX_STEPS = 5, 300


def _steps(curve: GainCurve) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the step function. Steps too narrow to see are drawn as single points."""
    values, gains = curve
    if len(gains) > _MAX_STEPS:
        kept = np.union1d(np.linspace(0, len(gains) - 1, _MAX_STEPS).astype(int), gains.argmax())
        return (values[kept] + values[kept + 1]) / 2, gains[kept]
    return values.repeat(2)[1:-1], gains.repeat(2)


def _title(work: NodeWork) -> str:
    return f"Gain at node {work.node + 1:,}" if work.node else "Gain at the root"


class GainPlot(Plot):
    """The gain of the node's feature at each threshold, and of a rival on the same scale."""

    def __init__(self, move: Callable[[float], object], choose: Choose) -> None:
        super().__init__("Gain at the root", "threshold t", "gain")
        self.area_under = Band(self, role="model", opacity=0.1)
        self.rival = Curve(self, role="muted", width=1)
        self.curve = Curve(self, role="model", width=1.8)
        self.peaks = Dots(self, role="good", symbol="d", size=7)
        self.names = Labels(self, hollow=True)
        self._peaks: list[tuple[int, float]] = []
        self.picks = DragHandles(self, pick=lambda index: choose(*self._peaks[index]))
        self.threshold = Handle(self, "", lambda to: move(to[0]), role="gold", size=13)

    def draw(self, work: NodeWork, data: Dataset) -> None:
        (feature, curve), *others = work.curves.items()
        low, high = curve.values[[0, -1]]
        rivals = [
            j
            for j, (values, _) in others
            if min(high, values[-1]) - max(low, values[0])
            > 0.3 * (max(high, values[-1]) - min(low, values[0]))
        ][:1]
        x, y = _steps(curve)
        self.curve.set(x, y)
        self.area_under.set(x, 0, y)
        if rivals:
            self.rival.set(*_steps(work.curves[rivals[0]]))
        else:
            self.rival.hide()
        drawn = [feature, *rivals]
        thresholds, gains = work.choices.thresholds[drawn], work.choices.gains[drawn]
        self._peaks = list(zip(drawn, thresholds.tolist(), strict=True))
        self.peaks.set(thresholds, gains)
        self.picks.set(np.column_stack([thresholds, gains]))
        self.names.set(thresholds, gains, [short(data.feature_names[j]) for j in drawn])
        if work.split:
            self.threshold.set((work.split.threshold, work.split.gain))
        else:
            self.threshold.hide()
        self.set_title(_title(work))
        self.set_note(show(work.split.gain, 3) if work.split else "a leaf")
        self.set_axes("threshold t" if rivals else f"threshold on {short(data.axes[feature])}")
        ends = [work.curves[j].values[[0, -1]] for j in drawn]
        self.fit(ends, [0, 1.35 * gains.max() or 0.1], padding=(0.03, 0.08))


class FeaturesPlot(Plot):
    """A bar for each of the features with the most gain. A click splits the node on that one."""

    def __init__(self, choose: Choose) -> None:
        super().__init__("Gain at the root", "best gain", Axis("feature"), zoomable=False)
        self.bars = Bars(self, role="muted", opacity=0.35)
        self.chosen = Bars(self, role="model")
        self.values = Labels(self, hollow=True)
        self._splits: list[tuple[int, float]] = []
        self.picks = DragHandles(self, pick=lambda i: choose(*self._splits[i]), along="y", reach=14)

    def draw(self, work: NodeWork, data: Dataset) -> None:
        thresholds, gains, _ = work.choices
        used = work.split.feature if work.split else -1
        best = np.argsort(-gains, kind="stable")[:_MAX_BARS]
        if used >= 0 and used not in best:
            best[-1] = used
        rows = -np.arange(len(best))
        self._splits = list(zip(best.tolist(), thresholds[best].tolist(), strict=True))
        self.bars.set(rows, gains[best], sideways=True)
        self.chosen.set(rows[best == used], gains[best[best == used]], sideways=True)
        self.values.set(gains[best], rows, [show(gain, 3) for gain in gains[best]], "right")
        self.picks.set(np.column_stack([gains[best], rows]))
        names = [short(data.feature_names[j]) for j in best]
        self.set_axes(y=Axis(ticks=dict(zip(rows.tolist(), names, strict=True))))
        self.set_title(_title(work))
        self.set_note(f"{len(best)} of {data.d:,} features" if len(best) < data.d else "")
        self.fit([0, 1.3 * gains.max() or 1], [0.55, rows[-1] - 0.55], padding=0)
