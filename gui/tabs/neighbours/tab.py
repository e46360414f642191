"""k-nearest neighbours: the probe's neighbours, their vote and the error against k."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.neighbours.result import Result
from mlchalk.engine.topics.neighbours.state import State, shows_cube, shows_vote
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.fields import Regions
from mlchalk.gui.plots.lines import Curve, Segments
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .cube import HistogramPlot, SpreadPlot
from .errors import ErrorsPlot
from .vote import VotePlot

_MAX_SPOKES = 50


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self._shaded: tuple[Callable[..., Array], int] | None = None  # and the number of classes
        self.canvas = plane = self.add_canvas("plane", "Neighbours of the probe", probe="probe")
        self.regions, self.numbers = Regions(plane), Numbering(plane, given=True)
        self.disc = Polygon(plane, role="probe", opacity=0.07)
        self.rim = Curve(plane, role="probe", width=1.6)
        self.spokes = Segments(plane, role="ink", width=1, opacity=0.6)
        self.halos = Dots(plane, "neighbour", role="probe", opacity=0.3)
        self.halos.set_depth(Dots.depth - 1)
        self.vote = self.add("vote", VotePlot())
        self.errors = self.add("errors", ErrorsPlot(lambda k: self._set(k=k)))
        self.histogram = self.add("distances", HistogramPlot())
        self.spread = self.add("spread", SpreadPlot(lambda d: self._set(dimension=d)))
        self._classifier = widget_of(row((plane, 8), (column((self.vote, 2), (self.errors, 3)), 5)))
        self._cube = widget_of(row((self.histogram, 1), (self.spread, 1)))
        return column(self._classifier, self._cube)

    def _set(self, **changes: int) -> None:
        self.stepped.emit(None)
        self.edit(**changes)

    def _shade(self) -> None:
        if self._shaded:
            classes_on, class_count = self._shaded
            self.regions.set(
                lambda xs, ys: classes_on(xs, ys, in_full=not self.canvas.steady), class_count
            )

    def set_steady(self, steady: bool) -> None:
        """When a drag ends, there is time to shade in full."""
        super().set_steady(steady)
        if not steady:
            self._shade()

    def has_errors(self, state: State) -> bool:
        return shows_vote(state)

    def show_state(self, state: State) -> None:
        self._classifier.setVisible(shows_vote(state))
        self._cube.setVisible(shows_cube(state))
        self.numbers.set(self.canvas.xy)
        self.errors.handle.set(state.k)
        self.spread.handle.set(state.dimension)

    def reveal(self, revealed: bool) -> None:
        """With its handle gone, the plot of errors hides its ticks, which hint at the answer."""
        if not revealed:
            self.errors.handle.hide()

    def draw(self, result: Result, focus: Focus) -> None:
        if shows_cube(result.state):
            self.histogram.draw(result.cube, focus.step)
            self.spread.draw(result.cube, focus.step)
            return
        plane, step = result.state.plane, focus.step
        probe = plane.project(result.state.probe)[0]
        places = plane.places(result.points)[result.probe_rows[:step]]
        if not self._shaded or self._shaded[0] is not result.regions:
            self._shaded = result.regions, result.points.k
            self._shade()
        self.halos.update_style(size=dot_size(result.rows_used) + 10)
        self.halos.at(places)
        self.spokes.join(probe, places if step <= _MAX_SPOKES and not plane.is_line else places[:0])
        # Off the plane, a point inside the outline need not be a neighbour.
        if step and not plane.is_slice:
            reach = result.probe_distances[step - 1] * result.scales[list(plane.columns)]
            x, y = (probe + _outline(result.power(), reach, result.points.k)).T
            self.disc.set(x, y)
            self.rim.set(x, y)
        else:
            self.disc.hide()
            self.rim.hide()
        self.canvas.mark_wrong(result.training_score.is_wrong if result.training_score else None)
        self.vote.draw(result, step)
        self.errors.draw(result)


def _outline(p: float, reach: Array, classes: int) -> Array:
    """The offsets (m, 2) at one distance, which is `reach` along each axis. A line has a box."""
    if len(reach) == 1:
        p, reach = np.inf, np.append(reach, classes / 2 - 0.42)
    angles = np.linspace(0, 2 * np.pi, 161 if p == 2 else 9)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(reach * directions / np.linalg.norm(directions, p, axis=1, keepdims=True))
