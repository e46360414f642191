"""The loss curves, beside either the weights and errors of this run or the five final norms."""

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_ETAS
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars
from mlchalk.gui.theme.style import SERIES
from mlchalk.gui.widgets.buttons import column, row

from .loss import LossPicture
from .picture import (
    LogisticView,
    SignedBars,
    fit_about_zero,
    formatted,
    source_note,
)

_WORDS_PER_CLASS = 5


class Curves(LossPicture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view, "loss", "log_axis", "course_curves", "test_curve")
        self.weights, self.errors, self.norms = _Weights(view), _Confusion(view), _Norms(view)
        self.ranked_plots = [self.weights.plot]
        beside = column((self.weights.plot, 8), (self.errors.plot, 5), (self.norms.plot, 1), gap=2)
        self.setLayout(row((column((self.loss, 1), self.tools, gap=0), 13), (beside, 8)))

    def shows(self, plot: Plot) -> bool:
        if self.view.state.show == "step-sizes":
            return plot in (self.loss, self.norms.plot)
        return plot in (self.loss, self.weights.plot, self.errors.plot)

    def draw(self, result: Result, step: int) -> None:
        self.draw_loss(result, step)
        self.loss.set_note(source_note(result))
        if self.view.state.show == "step-sizes":
            self.norms.draw(result, step)
        else:
            self.weights.draw(result, step)
            self.errors.draw(result, step)


class _Weights:
    """Bars for the words with the largest final weights, whose rows hold still during Play."""

    def __init__(self, view: LogisticView) -> None:
        self.plot = view.add("weights", Plot("Largest weights", "weight", zoomable=False))
        self.bars = SignedBars(self.plot)

    def draw(self, result: Result, step: int) -> None:
        order = result.by_weight[::-1]
        shown = np.delete(order, np.s_[_WORDS_PER_CLASS:-_WORDS_PER_CLASS])
        weights = result.theta(step)[shown]
        self.bars.set([result.short_name(j) for j in shown], weights)
        final = result.theta(result.state.iterations)[shown]
        fit_about_zero(self.plot, [weights, final], len(shown))
        self.plot.set_note(f"step {result.finite_step(step):,}")


class _Confusion:
    def __init__(self, view: LogisticView) -> None:
        called = Axis("called", ticks={0: "ham", 1: "spam"})
        truly = Axis("truly", ticks={1: "ham", 0: "spam"})
        self.plot = view.add("confusion", Plot("Test emails", called, truly, zoomable=False))
        self.plot.repeats_table = True
        for role, across in (("good", [0, 1]), ("bad", [1, 0])):
            cells = Bars(self.plot, role=role, opacity=0.14, given=True)
            cells.set(across, [1.48, 0.48], [0.52, -0.48], 0.98)
        self.right = Labels(self.plot, role="good", size=20, hollow=True)
        self.wrong = Labels(self.plot, role="bad", size=20, hollow=True)
        self.plot.fit([-0.5, 1.5], [-0.5, 1.5], padding=0)

    def draw(self, result: Result, step: int) -> None:
        train, test = result.confusions(step)
        counts = test or train
        assert counts is not None
        self.plot.set_title("Test emails" if test else "Training emails")
        last = result.finite_step(step)
        of = f"in {sum(counts):,}" if last == step else f"at step {last:,}"
        self.plot.set_note(f"{counted(counts.errors, 'error')} {of}")
        self.right.set([0, 1], [1, 0], formatted([counts.ham_kept, counts.spam_caught]), "centre")
        self.wrong.set(
            [1, 0], [1, 0], formatted([counts.ham_blocked, counts.spam_missed]), "centre"
        )


class _Norms:
    def __init__(self, view: LogisticView) -> None:
        etas = Axis("step size η", ticks=dict(enumerate(formatted(COURSE_ETAS))))
        self.plot = view.add("norm-by-eta", Plot("Length of w", etas, "‖w‖", zoomable=False))
        self.bars = [Bars(self.plot, role=role) for role, _ in SERIES[: len(COURSE_ETAS)]]
        self.values = Labels(self.plot, size=12, hollow=True)

    def draw(self, result: Result, step: int) -> None:
        norms = np.sqrt([run.norm2[step] for run in result.runs_by_eta])
        heights = np.where(np.isfinite(norms), norms, 0)
        for k, (bar, (role, _)) in enumerate(zip(self.bars, SERIES, strict=False)):
            bar.update_style(role="model" if COURSE_ETAS[k] == result.state.eta else role)
            bar.set(k, heights[k])
        texts = [show(norm) if np.isfinite(norm) else ">10¹⁵⁴" for norm in norms]
        self.values.set(np.arange(len(norms)), heights, texts)
        top = np.nan_to_num([*heights, *result.norm_by_eta], posinf=0).clip(0, 1e300).max()
        self.plot.fit([-0.55, len(norms) - 0.45], [0, 1.1 * top], padding=0)
        self.plot.set_note(f"after {counted(step, 'update')}")
