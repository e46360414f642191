"""The layers that show each class's scores as a histogram, cut in two by the threshold."""

from collections.abc import Sequence

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.evaluation.result import Counts, Histogram
from mlchalk.engine.topics.evaluation.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.plots.shapes import Band

_BASE, _HEIGHT = 0.07, 0.68  # of the bars, where the rows of the two classes are 1 apart
_MAX_FULL_DOTS = 60


class ScoresCanvas(Canvas):
    """Draws many scores as small rings, since full dots on one line would hide each other."""

    def colour_by(self, groups: Array, names: Sequence[str]) -> None:
        is_crowded = len(groups) > _MAX_FULL_DOTS
        for index, dots in self.dots.items():
            dots.update_style(
                names[index], hollow=is_crowded, width=1, size=4 if is_crowded else 10
            )
            dots.at(self.xy[groups == index])


class Distributions:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.right = [Band(canvas, role=class_style(c)["role"], opacity=0.4) for c in (0, 1)]
        self.wrong = [Band(canvas, name, role="bad", opacity=0.62) for name in ("mistakes", "")]
        self.sweep = Line(canvas, "sweep", role="model")
        self.left_counts, self.right_counts = Labels(canvas, size=13), Labels(canvas, size=13)

    def make_room(self, state: State) -> None:
        self.canvas.include((state.threshold, 1 + _BASE + _HEIGHT))

    def draw(self, bars: Histogram, counts: Counts, threshold: float, *, is_sweeping: bool) -> None:
        x = (bars.centres[:, None] + bars.width / 2 * np.array([-1, -1, 1, 1])).ravel()
        is_above = (bars.centres >= threshold).repeat(4)
        for c, heights in enumerate(_HEIGHT * bars.heights):
            base = c + _BASE
            top = base + (heights[:, None] * (0, 1, 1, 0)).ravel()
            below, above = (self.wrong[c], self.right[c]) if c else (self.right[c], self.wrong[c])
            if bars.is_binned:
                below.set(np.minimum(x, threshold), base, top)
                above.set(np.maximum(x, threshold), base, top)
            else:
                below.set(x, base, np.where(is_above, base, top))
                above.set(x, base, np.where(is_above, top, base))
        at, rows = [threshold] * 2, [0.8, 1.8]
        self.left_counts.set(at, rows, [f"TN {counts.TN:,}", f"FN {counts.FN:,}"], "left")
        self.right_counts.set(at, rows, [f"FP {counts.FP:,}", f"TP {counts.TP:,}"], "right")
        if is_sweeping:
            self.sweep.vertical(threshold)
        else:
            self.sweep.hide()
