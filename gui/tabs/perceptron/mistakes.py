"""Each perceptron's mistakes as a staircase under its bound, named on the lines themselves."""

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.perceptron.result import Result, Run
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots

_MAX_STAIRS = 2000


class _Staircase:
    def __init__(self, plot: Plot, name: str, role: str, width: float) -> None:
        self.name = name
        self.stairs = Curve(plot, role=role, width=width)
        self.bound = Curve(plot, role=role, width=1.4, dash="dash")
        self.tip = Dots(plot, role=role, size=8)
        self.total = Labels(plot, role=role, size=13)
        self.bound_name = Labels(plot, role=role, hollow=True)

    def draw_stairs(self, run: Run, step: int, label_height: float) -> None:
        made = run.mistakes_by(step)
        counts = np.unique(np.linspace(1, made, min(made, _MAX_STAIRS)).round()).astype(int)
        steps = [0, *np.repeat(run.steps[counts - 1] + 1, 2), step]
        self.stairs.set(steps, np.repeat([0, *counts], 2))
        self.tip.set(step, made)
        self.total.set(step, label_height, f"{self.name}: {made:,}", "right")

    def draw_bound(self, bound: float | None, last: int, label_step: float) -> None:
        if bound:
            self.bound.set([0, last], bound)
            self.bound_name.set(label_step, bound, f"{self.name} bound: {show(bound, 3)}")
        else:
            self.bound.hide()
            self.bound_name.hide()

    def hide(self) -> None:
        for layer in (self.stairs, self.bound, self.tip, self.total, self.bound_name):
            layer.hide()


class MistakesPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Mistakes so far", Axis("step", whole=True), Axis("mistakes", whole=True))
        self.kernel = _Staircase(self, "kernel", "model", 3)
        self.plain = _Staircase(self, "plain", "ink", 1.8)

    def draw(self, result: Result, step: int) -> None:
        last, highest = result.timeline.last, max(result.mistakes, result.plain_mistakes)
        # A far higher bound would flatten the stairs. It is still given over its plane.
        bounds = [g.bound if g.bound and g.bound <= 6 * highest else None for _, g in result.sides]
        top = 1.2 * max(highest, *(bound or 0 for bound in bounds))
        plain, kernel = (run.mistakes_by(step) for run, _ in result.sides)
        self.plain.draw_bound(bounds[0], last, 0)
        if result.state.kernel == "linear":
            self.plain.draw_stairs(result.plain_run, step, plain)
            self.kernel.hide()
        else:
            apart, lower = 0.16 * top, min(plain, kernel)
            upper = max(plain, kernel, lower + apart)
            heights = (upper, lower) if plain >= kernel else (lower, upper)
            self.plain.draw_stairs(result.plain_run, step, heights[0])
            self.kernel.draw_stairs(result.run, step, heights[1])
            self.kernel.draw_bound(bounds[1], last, 0.7 * last)
        self.fit([0, 1.22 * last], [0, top], padding=(0.01, 0.04))
