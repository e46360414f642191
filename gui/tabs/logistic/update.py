"""One update: each example's error p − y, and the weights that change most."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.logistic.algorithm import sigmoid
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State, has_numbers
from mlchalk.gui.plots.annotations import Arrows
from mlchalk.gui.plots.lines import Graph, Line, Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.widgets.buttons import row

from .picture import (
    LogisticView,
    Picture,
    fit_rows,
    name_rows,
    source_note,
)

MAX_ROWS = 12
MAX_EMAILS = 600  # drawn on the sigmoid; more would only hide each other
MAX_ERRORS = 40


class OneUpdate(Picture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view)
        plot = self.errors = view.add("errors", Plot("Errors", "score b + wᵀx", "y, and p"))
        self.spam = Dots(plot, "spam, y = 1", role="positive", opacity=0.7)
        self.ham = Dots(plot, "ham, y = 0", role="negative", symbol="t1", opacity=0.7)
        self.gaps = Segments(plot, role="bad", width=1, opacity=0.6)
        Graph(plot, "p = σ(score)", given=True, width=2.6).set(sigmoid)
        self._drawn = np.arange(0)
        self.handles = DragHandles(plot, pick=self._inspect)
        self.moves = view.add("moves", Plot("Largest moves", "weight", zoomable=False))
        Line(self.moves, role="muted", width=1).vertical(0)
        self.before = Dots(self.moves, "before", role="muted", hollow=True, size=8)
        self.arrows = Arrows(self.moves, "−η × gradient", width=2.2)
        self.ranked_plots = [self.moves]
        self.setLayout(row((plot, 1), (self.moves, 1)))

    def _inspect(self, index: int) -> None:
        state, row = self.view.state, int(self._drawn[index])
        if not has_numbers(state):
            self.view.edit(show="inspector", email=row + 1)
        elif row < len(state.dataset):
            self.view.edit(plots="surface", probe=state.dataset.X[row])

    def show_state(self, state: State) -> None:
        names = (state.dataset if has_numbers(state) else state.emails).classes
        for dots, label in ((self.ham, 0), (self.spam, 1)):
            is_plain = names[label] == str(label)
            dots.update_style(f"y = {label}" if is_plain else f"{names[label]}, y = {label}")

    def draw(self, result: Result, step: int) -> None:
        update = result.worked_update(step)
        self._draw_errors(result, *((update.t, update.scores) if update else (0, result.scores(0))))
        if update is None:
            self.before.hide()
            self.arrows.hide()
            return
        shown = np.append(update.largest_changes(MAX_ROWS - 1), -1)
        rows = name_rows(self.moves, [*(result.short_name(j) for j in shown[:-1]), "bias b"])
        before, after = update.before[shown], update.after[shown]
        self.before.set(before, rows)
        self.arrows.set(np.column_stack([before, rows]), np.column_stack([after, rows]))
        fit_rows(self.moves, [before, after], len(shown))
        self.moves.set_note(f"update {update.t + 1:,}, η = {show(result.state.eta)}")

    def _draw_errors(self, result: Result, t: int, scores: Array) -> None:
        labels = result.train.y
        self._drawn = np.linspace(0, len(labels) - 1, min(len(labels), MAX_EMAILS)).astype(int)
        z, y = scores[self._drawn], labels[self._drawn]
        emails, on_curve = np.column_stack([z, y]), np.column_stack([z, sigmoid(z)])
        self.spam.at(emails[y > 0])
        self.ham.at(emails[y == 0])
        self.handles.set(emails)
        some = slice(None, None, -(-len(z) // MAX_ERRORS))
        self.gaps.update_style("error p − y" + (", for a sample" if len(z) > MAX_ERRORS else ""))
        self.gaps.join(emails[some], on_curve[some])
        self.errors.fit([*z, -3, 3], [0, 1])
        sample = f"{len(z)} of " if len(z) < len(labels) else ""
        self.errors.set_title(f"Errors before update {t + 1:,}")
        self.errors.set_note(sample + source_note(result))
