"""Newton's method: both paths on the plane, their errors, and why each behaves as it does."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.newton.ellipse import Ellipse, b_for_centre
from mlchalk.engine.topics.newton.result import Result
from mlchalk.engine.topics.newton.state import State
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.contour_plot import ContourPlot
from mlchalk.gui.plots.fields import Contours
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line, Segments
from mlchalk.gui.plots.plot import DragHandles
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .plots import DESCENT, NEWTON, ErrorPlot, FactorPlot, SectionPlot

_STATIONARY_POINT_NAMES = {"bowl": "minimum", "saddle": "saddle", "dome": "maximum"}


class Tab(View[State, Result]):
    """Shows both paths on the contours of f, where the start, x* and the ellipse can be dragged."""

    def build(self) -> QLayout:
        plane = self.plane = self.add(
            "plane", ContourPlot("Contours of f", "x₁", "x₂", square=True)
        )
        self.ellipse_axes = Segments(plane, role="probe", width=1, opacity=0.55)
        self.outline = Curve(plane, role="probe", width=1.4)
        self.stationary_line = Line(plane, role="good", width=2.4, dash="dash")
        self.newton = Arrows(plane, "Newton", role=NEWTON, width=2.6)
        self.descent = Curve(plane, "descent", role=DESCENT, width=1.6)
        self.descent_dots = Dots(plane, role=DESCENT, size=6)
        self.model = Contours(plane, "model", role="ink", width=1.6, dash="dash")
        self.tips = Dots(plane, "axis ends", role="probe", symbol="d", size=10)
        self.centre = Dots(plane, role="good", symbol="star", size=12)
        self.centre.set_depth(Arrows.depth + 1)
        self.tip_labels = Labels(plane, role="probe")
        self.tip_handles = DragHandles(plane, move=self._move_tip)
        self.centre_handle = DragHandles(plane, move=self._move_centre)
        self.start = Handle(plane, "start", lambda to: self.edit(start=to))
        self._ellipse: Ellipse | None = None
        self._tip_shift = 0  # handle i is on the ellipse's tip i − shift

        self.errors = self.add("errors", ErrorPlot())
        self.factors = self.add("factors", FactorPlot(lambda eta: self.edit(eta=eta)))
        self.section = self.add("section", SectionPlot())
        return row(
            (plane, 7),
            (column(*((plot, 1) for plot in (self.errors, self.factors, self.section))), 5),
        )

    def _move_tip(self, index: int, to: Pair) -> None:
        if self._ellipse:
            self.edit(**self._ellipse.settings_with_tip_at(index - self._tip_shift, to))

    def _move_centre(self, _: int, to: Pair) -> None:
        self.edit(**b_for_centre(self.state.A, to))

    def show_state(self, state: State) -> None:
        self.start.set(np.array(state.start, dtype=float))
        self.factors.eta.set(state.eta)
        self.factors.setVisible(state.is_quadratic)
        self.section.setVisible(not state.is_quadratic)

    def reveal(self, revealed: bool) -> None:
        """Remove the handles while answers are concealed, or the cursor would show where x* is."""
        if not revealed:
            self.tip_handles.set([])
            self.centre_handle.set([])

    def draw(self, result: Result, focus: Focus) -> None:
        self.plane.set_heights(result.float_f.grid)
        newton, descent = (p[: focus.step + 1] for p in (result.drawn_path, result.descent_path))
        self.newton.set(newton[:-1], newton[1:])
        self.descent.set(*descent.T)
        self.descent_dots.at(descent[1:200])
        self._draw_centre(result)
        self._draw_ellipse(result.ellipse)
        self.errors.draw(result, focus.step)
        if result.state.is_quadratic:
            self.model.hide()
            self.factors.draw(result)
        else:
            k = result.explained_step(focus.step)
            self.model.set(result.model_at(k).grid)
            self.section.draw(result, k)
        self.plane.keep_in_view(result.points_in_view)

    def _draw_centre(self, result: Result) -> None:
        centre = np.empty(0) if result.stationary_point is None else result.stationary_point
        self.centre.update_style(_STATIONARY_POINT_NAMES.get(result.shape, ""))
        self.centre.at(centre)
        self.centre_handle.set(centre if result.state.is_quadratic else [])
        if result.stationary_line:
            self.stationary_line.update_style(
                "line of minima" if result.shape == "valley" else "line of maxima"
            )
            self.stationary_line.set(*result.stationary_line)
        else:
            self.stationary_line.hide()
        kappa = result.condition_number if result.state.is_quadratic else None
        self.plane.set_note(f"condition number κ = {show(kappa, 3)}" if kappa else "")

    def _draw_ellipse(self, ellipse: Ellipse | None) -> None:
        self._ellipse = ellipse
        if ellipse is None:
            self.tip_handles.set([])
            for layer in (self.outline, self.ellipse_axes, self.tips, self.tip_labels):
                layer.hide()
            return
        tips, before = ellipse.tips, self.tip_handles.xy
        if len(before):
            # A held handle must keep its tip when the axes swap lengths or an eigenvector flips.
            moves = [np.square(np.roll(tips, turn, axis=0) - before).sum() for turn in range(4)]
            self._tip_shift = int(np.argmin(moves))
        self.tip_handles.set(np.roll(tips, self._tip_shift, axis=0))
        self.tips.at(tips)
        self.outline.set(*ellipse.outline.T)
        self.ellipse_axes.join(tips[:2], tips[2:])
        labelled = np.array([max(tips[i::2], key=lambda tip: tip @ (1, -0.3)) for i in (0, 1)])
        low, high = (show(value, 3) for value in ellipse.eigenvalues)
        self.tip_labels.set(
            labelled[:, 0], labelled[:, 1], [f"λ₁ = {low}", f"λ₂ = {high}"], "right"
        )
