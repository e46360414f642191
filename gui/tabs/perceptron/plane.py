"""One perceptron at one step, drawn over the points."""

from functools import partial

import numpy as np

from mlchalk.engine.topics.perceptron.narration import figures
from mlchalk.engine.topics.perceptron.result import Guarantee, Run
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.crowds import lift_over_crowd
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.notes import Arrows
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.shapes import Dots

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 97))


class Plane:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.shading = Shading(canvas, opacity=0.22)
        self.boundary = Contours(canvas, width=2.2)
        self.erred = Dots(canvas, "erred", role="bad", hollow=True, size=18)
        self.margins = Contours(canvas, "best ±γ", role="good", width=1.4, dash="dash")
        self.circle = Curve(canvas, "D", role="muted", width=1.2, dash="dot")
        self.arrow = Arrows(canvas, "w", role="model", width=2.2)
        self.met = Dots(canvas, role="model", opacity=0.3, size=30)
        self.met.set_depth(Dots.depth - 1)
        self.numbers = Numbering(canvas, given=True)
        self._drawn: tuple[Run, int] | None = None

    def draw(self, run: Run, guarantee: Guarantee, step: int, *, is_last: bool) -> None:
        counts = run.counts(step)
        lift_over_crowd((self.boundary, self.margins), len(run.X))
        if self._drawn != (run, run.so_far(step)):
            self._drawn = run, run.so_far(step)
            scores = partial(run.kernel.weighted_grid, counts * run.y, run.X)
            size = guarantee.radius**2 or 1
            self.shading.set(scores, -size, size)
            self.boundary.set(scores)
        self.erred.change(size=self.canvas.dots[1].style.size * 1.7)
        self.erred.at(run.X[counts > 0])
        self.met.at([] if is_last or not step else run.X[(step - 1) % len(run.X)])
        self.canvas.set_note(figures(guarantee))
        if guarantee.bound:
            self.margins.set(guarantee.best.score_grid, [-1, 1])
        else:
            self.margins.hide()
        if run.kernel.name == "linear":
            self.circle.set(guarantee.radius * _CIRCLE.real, guarantee.radius * _CIRCLE.imag)
            self.arrow.set((0, 0), run.w(step))
        else:
            self.circle.hide()
            self.arrow.hide()
