"""Newton's method: both paths on the plane, their errors, and why each behaves as it does."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.newton.ellipse import Ellipse, centred_on
from mlchalk.engine.topics.newton.result import Result
from mlchalk.engine.topics.newton.state import State
from mlchalk.gui.plots.fields import Contours
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.landscape import Landscape
from mlchalk.gui.plots.lines import Curve, Line, Segments
from mlchalk.gui.plots.notes import Arrows, Labels
from mlchalk.gui.plots.plot import DragHandles
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .plots import DESCENT, NEWTON, ErrorPlot, FactorPlot, SectionPlot

_CENTRES = {"bowl": "minimum", "saddle": "saddle", "dome": "peak"}


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.plane = self.add("plane", Landscape("Contours of f", "x₁", "x₂", square=True))
        self.spokes = Segments(plane, role="probe", width=1, opacity=0.55)
        self.outline = Curve(plane, role="probe", width=1.4)
        self.floor = Line(plane, role="good", width=2.4, dash="dash")
        self.newton = Arrows(plane, "Newton", role=NEWTON, width=2.6)
        self.descent = Curve(plane, "descent", role=DESCENT, width=1.6)
        self.descent_dots = Dots(plane, role=DESCENT, size=6)
        self.model = Contours(plane, "model", role="ink", width=1.6, dash="dash")
        self.tips = Dots(plane, "axis ends", role="probe", symbol="d", size=10)
        self.centre = Dots(plane, role="good", symbol="star", size=12)
        self.centre.set_depth(Arrows.depth + 1)
        self.tip_labels = Labels(plane, role="probe")
        self.tip_grips = DragHandles(plane, move=self._stretch)
        self.centre_grip = DragHandles(plane, move=self._move_centre)
        self.start = Handle(plane, "start", lambda to: self.edit(start=to))
        self._ellipse: Ellipse | None = None
        self._turn = 0

        self.errors = self.add("errors", ErrorPlot())
        self.factors = self.add("factors", FactorPlot(lambda eta: self.edit(eta=eta)))
        self.section = self.add("section", SectionPlot())
        return row(
            (plane, 7),
            (column(*((plot, 1) for plot in (self.errors, self.factors, self.section))), 5),
        )

    def _stretch(self, index: int, to: Pair) -> None:
        if self._ellipse:
            self.edit(**self._ellipse.stretched(index - self._turn, to))

    def _move_centre(self, _: int, to: Pair) -> None:
        self.edit(**centred_on(self.state.A, to))

    def show_state(self, state: State) -> None:
        self.start.set(np.array(state.start, dtype=float))
        self.factors.eta.set(state.eta)
        self.factors.setVisible(state.function == "quadratic")
        self.section.setVisible(state.function != "quadratic")

    def reveal(self, revealed: bool) -> None:
        """The cursor must not find what the eye may not."""
        if not revealed:
            self.tip_grips.set([])
            self.centre_grip.set([])

    def draw(self, result: Result, focus: Focus) -> None:
        self.plane.set_heights(result.rounded_f.grid)
        newton, descent = (p[: focus.step + 1] for p in (result.drawn_path, result.descent_path))
        self.newton.set(newton[:-1], newton[1:])
        self.descent.set(*descent.T)
        self.descent_dots.at(descent[1:200])
        self._draw_centre(result)
        self._draw_ellipse(result.ellipse)
        self.errors.draw(result, focus.step)
        if result.is_quadratic:
            self.model.hide()
            self.factors.draw(result)
        else:
            k = result.examined(focus.step)
            self.model.set(result.model_at(k).grid)
            self.section.draw(result, k)
        self.plane.keep_in_view(result.landmarks)

    def _draw_centre(self, result: Result) -> None:
        centre: Array | list[Pair] = (
            [] if result.stationary_point is None else result.stationary_point
        )
        self.centre.change(_CENTRES.get(result.shape, ""))
        self.centre.at(centre)
        self.centre_grip.set(centre if result.is_quadratic else [])
        if result.floor:
            self.floor.change("line of minima" if result.shape == "valley" else "line of maxima")
            self.floor.set(*result.floor)
        else:
            self.floor.hide()
        kappa = result.condition_number if result.is_quadratic else None
        self.plane.set_note(f"condition number κ = {show(kappa, 3)}" if kappa else "")

    def _draw_ellipse(self, ellipse: Ellipse | None) -> None:
        self._ellipse = ellipse
        if ellipse is None:
            self.tip_grips.set([])
            for layer in (self.outline, self.spokes, self.tips, self.tip_labels):
                layer.hide()
            return
        tips, before = ellipse.tips, self.tip_grips.xy
        if len(before):
            # A held grip must stay the same end when the axes swap lengths or an eigenvector flips.
            moves = [np.square(np.roll(tips, turn, axis=0) - before).sum() for turn in range(4)]
            self._turn = int(np.argmin(moves))
        self.tip_grips.set(np.roll(tips, self._turn, axis=0))
        self.tips.at(tips)
        self.outline.set(*ellipse.outline.T)
        self.spokes.join(tips[:2], tips[2:])
        named = np.array([max(tips[i::2], key=lambda tip: tip @ (1, -0.3)) for i in (0, 1)])
        low, high = (show(value, 3) for value in ellipse.eigenvalues)
        self.tip_labels.set(named[:, 0], named[:, 1], [f"λ₁ = {low}", f"λ₂ = {high}"], "right")
