"""Linear regression: the user's line and its squares, descent, and the two penalties."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.linear_regression.result import Result
from mlchalk.engine.topics.linear_regression.state import State
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .loss_plots import DESCENTS, BowlPlot, GapPlot, ResidualPlot, traces
from .penalty_plots import PathPlot, ShapePlot
from .squares import Squares

_MAX_SQUARES, _SOME_SQUARES = 40, 15  # with more points than the first, only the second are drawn
_FIT_NAMES = {"none": "least squares", "ridge": "ridge", "lasso": "lasso"}


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        fit = self.canvas = self.add_canvas("fit", "Data and fit")
        self.own = Line(fit, "your line", given=True, role="probe", width=2.4)
        self.squares = Squares(fit, "its squares", given=True)
        self.best = Line(fit, "least squares", width=2.4, dash="dash")
        self.descents = {
            name: Line(fit, name, role=style["role"]) for name, style in DESCENTS.items()
        }
        self.ends = [Handle(fit, "", partial(self._move_end, end)) for end in (0, 1)]
        self.bowl = self.add("bowl", BowlPlot(self._move_parameters))
        self.gaps, self.residuals = (
            self.add("gaps", GapPlot()),
            self.add("residuals", ResidualPlot()),
        )
        self.shapes, self.paths, self.columns = {}, {}, {}
        for name in ("ridge", "lasso"):
            self.shapes[name] = self.add(f"{name}-shape", ShapePlot(name))
            self.paths[name] = self.add(f"{name}-path", PathPlot(name, self._move_lam))
            self.columns[name] = widget_of(
                column((self.shapes[name], 5), (self.paths[name], 4), gap=2)
            )
        self.side = widget_of(column((self.bowl, 3), (self.gaps, 2), (self.residuals, 2), gap=2))
        return row((fit, 6), (self.side, 5), *((each, 6) for each in self.columns.values()))

    def _end_places(self) -> Array:
        """Where the two handles of the user's line are (2, 2)."""
        state = self.state
        x = state.points.X[:, state.shown[0] - 1]
        low, high = (x.min(), x.max()) if len(x) else (0, 0)
        across = (low + high) / 2 + np.array([-0.45, 0.45]) * ((high - low) or 2)
        (slope, _), level = state.plane.restrict(state.line[1:], state.line[0])
        return np.column_stack([across, level + slope * across])

    def _move_end(self, end: int, to: Pair) -> None:
        """Turn the line about its other handle."""
        places, line = self._end_places(), list(self.state.line)
        places[end, 1] = to[1]
        across, up = places[1] - places[0]
        line[self.state.shown[0]] = slope = float(f"{up / across:.4g}")
        _, level = self.state.plane.restrict(line[1:])
        x, y = places[1 - end]
        digits = 4 - int(np.log10(np.ptp(self.canvas.extent[1])))
        line[0] = round(float(y - slope * x - level), digits)
        self.edit(line=line)

    def _move_parameters(self, to: Pair) -> None:
        name = "start" if self.state.show == "descent" else "line"
        theta = list(getattr(self.state, name))
        theta[0], theta[self.state.shown[0]] = to
        self.edit(**{name: theta})

    def _move_lam(self, to: Pair) -> None:
        self.edit(lam=min(to[0], 1e30))

    def _draw_line(self, line: Line, theta: Array | None) -> None:
        if theta is None:
            line.hide()
        else:
            (slope, _), level = self.state.plane.restrict(theta[1:], theta[0])
            line.set(slope, -1, level)

    def show_state(self, state: State) -> None:
        self.canvas.setVisible(state.show != "both")
        # The contours' axes are centred on the answer.
        self.plots_while_concealed = () if state.shows_paths else ("fit",)
        self.side.setVisible(not state.shows_paths)
        self.gaps.setVisible(state.show == "descent")
        self.residuals.setVisible(state.show == "squares")
        self.bowl.show_state(state)
        for name, widget in self.columns.items():
            widget.setVisible(name in state.drawn_penalties)
            self.shapes[name].setVisible(state.points.d > 1)
            self.paths[name].handle.set(state.lam)
        if state.show == "squares":
            self._show_own_line(state)
        else:
            self.canvas.include([])
            for layer in (self.own, self.squares, *self.ends):
                layer.hide()

    def _show_own_line(self, state: State) -> None:
        points, line, places = state.points, np.array(state.line), self._end_places()
        self._draw_line(self.own, line)
        for handle, place in zip(self.ends, places, strict=True):
            handle.set(place)
        self.canvas.include(places)
        count = len(points) if len(points) <= _MAX_SQUARES else _SOME_SQUARES
        rows = np.linspace(0, len(points) - 1, count).round().astype(int)
        residuals = points.y[rows] - line[0] - points.X[rows] @ line[1:]
        self.squares.update_style(
            "its squares" if len(rows) == len(points) else f"{len(rows)} of its squares",
            opacity=0.14 if len(points) < 15 else 0.07,
        )
        self.squares.set(state.plane.places(points)[rows], residuals, line[state.shown[0]])

    def draw(self, result: Result, focus: Focus) -> None:
        state = result.state
        self.best.update_style(
            _FIT_NAMES[state.penalty], dash="solid" if state.shows_paths else "dash"
        )
        self._draw_line(self.best, result.solution)
        raise_above_dense_points((self.best, self.own, *self.descents.values()), len(state.points))
        for name, line in self.descents.items():
            trace = traces(result)[name] if state.show == "descent" else None
            self._draw_line(line, trace.after(focus.step) if trace else None)
        self.canvas.set_note(
            f"your squares: {show(result.line_rss)}" if state.show == "squares" else ""
        )
        if state.shows_paths:
            self._draw_penalties(result)
            return
        self.bowl.draw(result, focus.step)
        if state.show == "descent":
            self.gaps.draw(result, focus.step)
        else:
            self.residuals.draw(result)

    def _draw_penalties(self, result: Result) -> None:
        state = result.state
        for name, (w, bowl) in result.weight_planes.items():
            path = result.ridge_path if name == "ridge" else result.lasso_path
            self.paths[name].draw(path.so_far, state.lam, w)
            if bowl:
                self.shapes[name].draw(bowl, state.pair, len(w))
