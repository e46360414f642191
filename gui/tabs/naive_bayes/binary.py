"""The two-valued table: the probabilities, the predictions, and what copies do to them."""

import math

from PySide6.QtWidgets import QSizePolicy

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.binary.prediction_table import prediction_table
from mlchalk.engine.topics.naive_bayes.inputs.distribution import MAX_COPIES
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State
from mlchalk.gui.tabs.view import TABLES, View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .editor import Editor
from .picture import Picture
from .plots import ErrorPlot, EvidencePlot, WeightPlot
from .table_plot import TablePlot
from .table_view import PredictionTable, blank_table


class BinaryPicture(Picture):
    def __init__(self, view: View[State, Result]) -> None:
        super().__init__(view)
        self.editor = Editor()
        self.editor.edited.connect(view.edited)
        self.editor.gesture.connect(view.gesture)
        self.editor.open_wanted.connect(view.open_wanted)
        view.tools.append(self.editor.tools)
        self.predictions = PredictionTable()
        self.predictions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.predictions.row_chosen.connect(view.selected.emit)
        self.printed = view.add("table", TablePlot())
        self.evidence = view.add("evidence", EvidencePlot(view.selected.emit))
        self.weights = view.add("weights", WeightPlot(lambda i: view.edit(copied=i + 1)))
        self.error = view.add("error", ErrorPlot(self._set_copies))
        self._plots = widget_of(row((self.evidence, 29), (self.weights, 21), (self.error, 25)))
        self._drawn: tuple[Result, int] | None = None
        self.is_concealed = False
        self.setLayout(column(self.editor, self.predictions, self.printed, (self._plots, 1)))

    def _set_copies(self, count: int) -> None:
        copies = list(self.view.state.copies)
        copies[self.view.state.copied - 1] = count
        self.view.edit(copies=copies)

    def show_state(self, state: State) -> None:
        self.editor.show_state(state, 4 if state.show == "both" else 2)
        self.error.show_state(state)
        is_printed = not self.printed.is_left_out and (
            self.printed.is_exporting or self.view.leaves_out(TABLES)
        )
        self.predictions.setVisible(state.show != "plots" and not is_printed)
        self.printed.setVisible(state.show != "plots" and is_printed)
        plots = self.evidence, self.weights, self.error
        self._plots.setVisible(not all(plot.is_left_out for plot in plots))
        self.evidence.setVisible(state.show != "predictions")
        self.weights.setVisible(state.show == "plots")

    def draw(self, result: Result, focus: Focus) -> None:
        # The row that is chosen by default is one that flips, which is part of the answer.
        chosen = result.chosen_row((focus.selected or 0) if self.is_concealed else focus.selected)
        self._drawn = result, chosen
        self.evidence.show_row(result, chosen)
        if result.state.show == "plots":
            self.weights.show_weights(result)
        self.error.show_errors(result)
        if self.is_concealed:
            self.error.fit([0, MAX_COPIES], [0, 1])
            self.weights.fit(self.weights.ends, [-5, 5], padding=0)
            self.evidence.fit([-5, 5], self.evidence.ends, padding=0)

    def reveal(self, revealed: bool) -> None:
        """Show or blank the predictions. The probabilities are the question, so they stay."""
        drawn, lines = self._drawn if revealed else None, _lines_per_row(self.view.state)
        table = prediction_table(drawn[0]) if drawn else blank_table(len(self.view.state.copies))
        room = 14 if self.view.state.show == "predictions" else 6  # in lines
        self.predictions.show_rows(table, room // lines, lines)
        if self.printed.isVisibleTo(self):
            self.printed.show_rows(table, drawn[1] if drawn else 0, fills=self._plots.isHidden())
        # The tables' heights decide the plots', which must be known before they are drawn.
        for widget in (self.editor, self.view, self, self._plots):
            if layout := widget.layout():
                layout.activate()
        self.predictions.follow(drawn[1] if drawn else None)


def _lines_per_row(state: State) -> int:
    """Return the lines of text that a row needs. Estimates from data are long fractions."""
    factors = 1 + len(state.copies)
    if factors <= 3 and state.data is None:
        return 1
    return 1 + math.ceil(factors / (3 if state.data else 5)) if state.show == "predictions" else 2
