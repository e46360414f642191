"""The commonest words of the training emails, beside their weights."""

from mlchalk.engine.topics.logistic.result import Result
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars
from mlchalk.gui.widgets.buttons import row

from .picture import (
    LogisticView,
    Picture,
    SignedBars,
    fit_about_zero,
    fit_rows,
    formatted,
    name_rows,
    source_note,
)

MAX_ROWS = 12


class Commonest(Picture):
    def __init__(self, view: LogisticView) -> None:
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
        self.ranked_plots = [self.counts, self.weights]
        self.setLayout(row((self.counts, 13), (self.weights, 8)))

    def draw(self, result: Result, step: int) -> None:
        shown = result.commonest[:MAX_ROWS]
        names, (ham, spam) = [result.short_name(j) for j in shown], result.word_counts[:, shown]
        rows, totals = name_rows(self.counts, names), ham + spam
        self.ham.set(rows, ham, sideways=True)
        self.spam.set(rows, totals, ham, sideways=True)
        self.top.set(totals[:3], rows[:3], formatted(totals[:3]), "right")
        self.rest.set(totals[3:], rows[3:], formatted(totals[3:]), "right")
        fit_rows(self.counts, 1.16 * totals, len(shown), padding=0)
        self.counts.set_note(source_note(result))
        theta = result.theta(step)
        self.bars.set(names, theta[shown])
        fit_about_zero(self.weights, theta[:-1], len(shown))
        self.weights.set_note(f"step {result.finite_step(step):,}")
