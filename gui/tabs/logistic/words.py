"""The commonest words, and one update taken apart."""

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.logistic.descent import sigmoid
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.sentences import word
from mlchalk.gui.plots.lines import Graph, Line, Segments
from mlchalk.gui.plots.notes import Arrows, Labels
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.widgets.buttons import row

from .panel import Host, Panel, SignedBars, figures, fit_both_ways, fit_rows, name_rows, source_note

_ROWS = 12
_MAX_EMAILS = 600  # drawn on the sigmoid; more would only hide each other
_MAX_ERRORS = 40


class Commonest(Panel):
    def __init__(self, view: Host) -> None:
        super().__init__(view)
        self.counts = view.add(
            "top-words",
            Plot("Commonest words", "occurrences in the training emails", "word", zoomable=False),
        )
        self.ham = Bars(self.counts, "in ham", role="negative")
        self.spam = Bars(self.counts, "in spam", role="positive")
        self.top = Labels(self.counts, size=16, hollow=True)
        self.rest = Labels(self.counts, role="muted", hollow=True)
        self.weights = view.add("their-weights", Plot("Their weights", "weight", zoomable=False))
        self.bars = SignedBars(self.weights)
        self.ranked = [self.counts, self.weights]
        self.setLayout(row((self.counts, 13), (self.weights, 8)))

    def draw(self, result: Result, step: int) -> None:
        shown = result.commonest[:_ROWS]
        names, (ham, spam) = [word(result, j) for j in shown], result.word_counts[:, shown]
        rows, totals = name_rows(self.counts, names), ham + spam
        self.ham.set(rows, ham, sideways=True)
        self.spam.set(rows, totals, ham, sideways=True)
        self.top.set(totals[:3], rows[:3], figures(totals[:3]), "right")
        self.rest.set(totals[3:], rows[3:], figures(totals[3:]), "right")
        fit_rows(self.counts, 1.16 * totals, len(shown), padding=0)
        self.counts.set_note(source_note(result))
        theta = result.theta(step)
        self.bars.set(names, theta[shown])
        fit_both_ways(self.weights, theta[:-1], len(shown))
        self.weights.set_note(f"step {result.finite_step(step):,}")


class OneUpdate(Panel):
    def __init__(self, view: Host) -> None:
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
        self.ranked = [self.moves]
        self.setLayout(row((plot, 1), (self.moves, 1)))

    def _inspect(self, index: int) -> None:
        self.view.edit(show="inspector", email=int(self._drawn[index]) + 1)

    def draw(self, result: Result, step: int) -> None:
        update = result.update_into(step)
        self._draw_errors(result, update.t if update else 0)
        if update is None:
            self.before.hide()
            self.arrows.hide()
            return
        shown = np.append(update.movers(_ROWS - 1), -1)
        rows = name_rows(self.moves, [*(word(result, j) for j in shown[:-1]), "bias b"])
        before, after = update.before[shown], update.after[shown]
        self.before.set(before, rows)
        self.arrows.set(np.column_stack([before, rows]), np.column_stack([after, rows]))
        fit_rows(self.moves, [before, after], len(shown))
        self.moves.set_note(f"update {update.t + 1:,}, η = {show(result.state.eta)}")

    def _draw_errors(self, result: Result, t: int) -> None:
        labels = result.sets[0].y
        self._drawn = np.linspace(0, len(labels) - 1, min(len(labels), _MAX_EMAILS)).astype(int)
        z, y = result.scores(t)[self._drawn], labels[self._drawn]
        emails, on_curve = np.column_stack([z, y]), np.column_stack([z, sigmoid(z)])
        self.spam.at(emails[y > 0])
        self.ham.at(emails[y == 0])
        self.handles.set(emails)
        some = slice(None, None, -(-len(z) // _MAX_ERRORS))
        self.gaps.change("error p − y" + (", for a sample" if len(z) > _MAX_ERRORS else ""))
        self.gaps.join(emails[some], on_curve[some])
        self.errors.fit([*z, -3, 3], [0, 1])
        sample = f"{len(z)} of " if len(z) < len(labels) else ""
        self.errors.set_title(f"Errors before update {t + 1:,}")
        self.errors.set_note(sample + source_note(result))
