"""One perceptron at one step, drawn over the points."""

import numpy as np

from mlchalk.engine.numerics.kernel_slice import sliced
from mlchalk.engine.topics.perceptron.narration import bound_summary
from mlchalk.engine.topics.perceptron.result import MistakeBound, Run
from mlchalk.gui.plots.annotations import Arrows
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.shapes import Dots

_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 97))


class PerceptronLayers:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.shading = Shading(canvas, opacity=0.22)
        self.boundary = Contours(canvas, width=2.2)
        self.mistakes = Dots(canvas, "mistakes", role="bad", hollow=True, size=18)
        self.margins = Contours(canvas, "best ±γ", role="good", width=1.4, dash="dash")
        self.circle = Curve(canvas, "D", role="muted", width=1.2, dash="dot")
        self.arrow = Arrows(canvas, "w", role="model", width=2.2)
        self.current = Dots(canvas, role="model", opacity=0.3, size=30)
        self.current.set_depth(Dots.depth - 1)
        self.numbers = Numbering(canvas, given=True)
        self._drawn: tuple[Run, int, tuple[int, ...]] | None = None
        self._margins_of: tuple[object, tuple[int, ...]] | None = None

    def draw(self, run: Run, guarantee: MistakeBound, step: int, *, is_last: bool) -> None:
        counts, plane, xy = run.counts(step), self.canvas.plane, self.canvas.xy
        raise_above_dense_points((self.boundary, self.margins), len(run.X))
        if self._drawn != (run, run.mistakes_by(step), plane.columns):
            self._drawn = run, run.mistakes_by(step), plane.columns
            scores = sliced(plane, run.kernel, run.X, counts * run.y)
            size = guarantee.radius**2 or 1
            self.shading.set(scores, -size, size)
            self.boundary.set(scores)
        self.mistakes.update_style(size=self.canvas.dots[1].style.size * 1.7)
        self.mistakes.at(xy[counts > 0])
        self.current.at([] if is_last or not step else xy[(step - 1) % len(run.X)])
        self.canvas.set_note(bound_summary(guarantee))
        if not guarantee.bound:
            self.margins.hide()
        elif self._margins_of != (guarantee.best, plane.columns):
            self.margins.set(guarantee.best.on(plane), [-1, 1])
        self._margins_of = guarantee.best, plane.columns
        if run.kernel.name == "linear" and plane.data.d == 2:
            self.circle.set(guarantee.radius * _CIRCLE.real, guarantee.radius * _CIRCLE.imag)
            self.arrow.set((0, 0), run.w(step))
        else:
            self.circle.hide()
            self.arrow.hide()
