"""Generalised linear models: the data and its fit, the log-likelihood, and a(η)."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.glm.families import family_of
from mlchalk.engine.topics.glm.result import Result
from mlchalk.engine.topics.glm.samples import SAMPLES
from mlchalk.engine.topics.glm.state import State
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row

from .canvas import FamilyCanvas
from .plots import LikelihoodPlot, PartitionPlot


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        canvas = self.add_canvas("data", "Data and mean", probe="probe", make=FamilyCanvas)
        assert isinstance(canvas, FamilyCanvas)
        self.canvas = canvas
        self.likelihood = self.add("likelihood", LikelihoodPlot(self._move_start))
        self.partition = self.add("partition", PartitionPlot())
        self.sample = button(
            "sample",
            "Use sample data for this family",
            "Replace the points with some that this family can produce. Undo brings them back",
            lambda: self.replaced.emit(SAMPLES[self.state.family].points),
        )
        self._left = column((canvas, 8), self.sample, gap=2)
        self._right = column((self.likelihood, 1))
        self._left.addWidget(self.partition, 7)
        return row((self._left, 1), (self._right, 1))

    def _move_start(self, to: Pair) -> None:
        """Change the intercept and the slope on show, and leave the other slopes as they are."""
        start = list(self.state.start)
        start[0], start[self.state.shown[0]] = to
        self.edit(start=start)

    def has_errors(self, state: State) -> bool:
        """The errors belong under a picture of the data."""
        return state.show != "curvature"

    def show_state(self, state: State) -> None:
        family = family_of(state.family, state.a)
        if type(family) is not type(self.canvas.family):
            self.partition.clear()
        self.canvas.set_family(family)
        self.sample.setVisible(self.canvas.unsupported.visible)
        self.likelihood.show_state(state)
        if state.show == "curvature" and self.canvas.hasFocus():
            self.setFocus()  # or Qt passes it on as if by Tab, and rings the next plot
        self.canvas.setVisible(state.show != "curvature" or self.canvas.unsupported.visible)
        self.likelihood.setVisible(state.show != "partition")
        self.partition.setVisible(state.show != "likelihood")
        side = self._right if state.show == "partition" else self._left
        if side.indexOf(self.partition) < 0:
            side.addWidget(self.partition, 7)

    def draw(self, result: Result, focus: Focus) -> None:
        self.canvas.draw(result, focus.step)
        self.likelihood.draw(result, focus.step)
        self.partition.draw(result, focus)
