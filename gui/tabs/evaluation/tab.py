"""Evaluation: a threshold through the scores, linked to the confusion matrix and the curves."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.evaluation.result import Result
from mlchalk.engine.topics.evaluation.state import State
from mlchalk.gui.plots.confusion import ConfusionPlot
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .curves import CostPlot, PrecisionPlot, RocPlot
from .distributions import Distributions, ScoresCanvas


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.canvas = self.add_canvas(
            "scores", "Scores of the two classes", probe="threshold", make=ScoresCanvas
        )
        self.canvas.probe_moved.connect(lambda: self.stepped.emit(None))
        self.distributions = Distributions(self.canvas)
        self.confusion = self.add("confusion", ConfusionPlot())
        self.roc = self.add("roc", RocPlot(self._set_threshold))
        self.precision = self.add("precision-recall", PrecisionPlot(self._set_threshold))
        self.cost = self.add("cost", CostPlot(self._set_threshold))
        top = row((self.canvas, 2), (self.cost, 1))
        bottom = row((self.confusion, 1), (self.roc, 1), (self.precision, 1))
        return column((top, 21), (bottom, 20), gap=2)

    def _set_threshold(self, threshold: float) -> None:
        self.stepped.emit(None)
        self.edit(threshold=threshold)

    def show_state(self, state: State) -> None:
        self.cost.setVisible(state.show_cost)
        self.cost.handle.set(state.threshold)
        self.canvas.set_caption(state.source)
        self.distributions.make_room(state)

    def reveal(self, revealed: bool) -> None:
        """A handle on a curve, and the ticks that show with it, hint at the answers."""
        if not revealed:
            for plot in (self.roc, self.precision, self.cost):
                plot.handle.hide()

    def draw(self, result: Result, focus: Focus) -> None:
        threshold, step = result.at(focus.step)
        counts, is_whole = result.sweep.counts(step), focus.step == result.timeline.last
        self.distributions.draw(result.histogram, counts, threshold, is_sweeping=not is_whole)
        self.confusion.show_counts(counts.matrix, result.state.points.classes)
        self.confusion.set_note(f"{show(100 * counts.accuracy, 3)}% right")
        self.roc.draw(result, step, is_whole=is_whole)
        self.precision.draw(result, step, is_whole=is_whole)
        if result.state.show_cost:
            self.cost.draw(result, threshold, step)
