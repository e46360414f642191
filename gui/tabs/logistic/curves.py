"""The loss curves, beside either the weights and errors of this run or the five final norms."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, MAX_PINS, State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.theme.style import SERIES, Dash
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .picture import (
    STEPS,
    LogisticView,
    Picture,
    SignedBars,
    fit_about_zero,
    formatted,
    source_note,
)

_PIN_DASHES: tuple[Dash, ...] = ("solid", "dash", "dashdot", "dot")
_WORDS_PER_CLASS = 5
MAX_LOSS_SHOWN = 1e12
MAX_GROWTH = 1e4  # another run counts as diverging once its loss has grown this many times


class Curves(Picture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view)
        self.loss = loss = view.add("loss", Plot("Training loss", STEPS, "loss"))
        self.family = [
            Curve(loss, f"η = {show(eta)}", role=role, dash=dash, width=1.8)
            for eta, (role, dash) in zip(COURSE_ETAS, SERIES, strict=False)
        ]
        self.pinned = [Curve(loss, role="ink", dash=dash, width=1.3) for dash in _PIN_DASHES]
        self.current = Curve(loss, width=3.4)
        self.test = Curve(loss, "its test cross-entropy", width=2.2, dash="dash")
        self.head = Dots(loss, size=11)
        self.overshoot = Dots(loss, role="bad", size=15, hollow=True, width=2)
        self.best = Dots(loss, role="good", size=15, hollow=True, width=2)
        self.best_label = Labels(loss, role="good", size=12.5, hollow=True)
        self.weights, self.errors, self.norms = _Weights(view), _Confusion(view), _Norms(view)
        self.ranked_plots = [self.weights.plot]

        pin = button(
            "pin",
            "Pin",
            f"Keep this run on the plot to compare others with. The last {MAX_PINS} are kept",
            lambda: view.edit(pins=view.state.pins_with_this_run()),
        )
        self.unpin = button("unpin", "Unpin", "Clear the pinned runs", lambda: view.edit(pins=()))
        switches = view.add_form("log_axis", "course_curves", "test_curve", across=3)
        if grid := switches.layout():
            grid.setSpacing(12)
        tools = widget_of(row(switches, None, self.unpin, pin, gap=4))
        view.tools.append(tools)
        beside = column((self.weights.plot, 8), (self.errors.plot, 5), (self.norms.plot, 1), gap=2)
        self.setLayout(row((column((loss, 1), tools, gap=0), 13), (beside, 8)))

    def shows(self, plot: Plot) -> bool:
        if self.view.state.show == "step-sizes":
            return plot in (self.loss, self.norms.plot)
        return plot in (self.loss, self.weights.plot, self.errors.plot)

    def show_state(self, state: State) -> None:
        is_penalised = state.lam or any(lam for _, lam in state.pins)
        label = "cross-entropy + λ‖w‖²" if is_penalised else "cross-entropy"
        self.loss.set_axes(y=Axis(label, log=state.log_axis))
        sets = "Training and test" if state.test_curve else "Training"
        self.loss.set_title(f"{sets} loss, λ = {show(state.lam)}")
        self.unpin.setVisible(bool(state.pins))

    def draw(self, result: Result, step: int) -> None:
        self._draw_curves(result, step)
        self._draw_marks(result, step)
        if self.view.state.show == "step-sizes":
            self.norms.draw(result, step)
        else:
            self.weights.draw(result, step)
            self.errors.draw(result, step)

    def _draw_curves(self, result: Result, step: int) -> None:
        state, wanted = result.state, dict[Curve, Array]()
        if state.course_curves:
            for curve, run in zip(self.family, result.runs_by_eta, strict=True):
                if run.eta != state.eta:
                    wanted[curve] = run.objective
        for curve, run in zip(self.pinned, result.pinned_runs, strict=False):
            curve.update_style(f"pinned: η = {show(run.eta)}, λ = {show(run.lam)}")
            wanted[curve] = run.objective
        wanted[self.current] = result.objective
        self.current.update_style(f"η = {show(state.eta)}, this run")
        if state.test_curve and result.test_curve is not None:
            wanted[self.test] = result.test_curve
        steps = np.arange(step + 1)
        for curve in (*self.family, *self.pinned, self.current, self.test):
            if curve in wanted:
                curve.set(steps, wanted[curve][: step + 1])
            else:
                curve.hide()
        # The axis ignores another run that diverges, which would make this one look flat.
        framed = [y for c, y in wanted.items() if c is self.current or y[-1] < MAX_GROWTH * y[0]]
        losses = np.minimum(np.concatenate([*framed, [0]]), MAX_LOSS_SHOWN)
        self.loss.fit([0, max(state.iterations, 1)], losses, padding=(0.025, 0.06))
        self.loss.set_note(source_note(result))

    def _draw_marks(self, result: Result, step: int) -> None:
        loss, first = result.objective, result.overshoot_step
        self.head.set(step, loss[step])
        for layer in (self.overshoot, self.best, self.best_label):
            layer.hide()
        if first is not None and first <= step:
            self.overshoot.update_style(f"overshoot at step {first:,}")
            self.overshoot.set(first, loss[first])
        best = result.best_step(step) if result.state.test_curve else None
        if best is not None and result.test_curve is not None:
            self.best.set(best, result.test_curve[best])
            self.best_label.set(
                best, result.test_curve[best], f"\nlowest at step {best:,}", "right"
            )


class _Weights:
    """Bars for the words with the largest final weights, whose rows hold still during Play."""

    def __init__(self, view: LogisticView) -> None:
        self.plot = view.add("weights", Plot("Largest weights", "weight", zoomable=False))
        self.bars = SignedBars(self.plot)

    def draw(self, result: Result, step: int) -> None:
        order = result.by_weight[::-1]
        shown = np.delete(order, np.s_[_WORDS_PER_CLASS:-_WORDS_PER_CLASS])
        weights = result.theta(step)[shown]
        self.bars.set([result.short_word(j) for j in shown], weights)
        final = result.theta(result.state.iterations)[shown]
        fit_about_zero(self.plot, [weights, final], len(shown))
        self.plot.set_note(f"step {result.finite_step(step):,}")


class _Confusion:
    def __init__(self, view: LogisticView) -> None:
        called = Axis("called", ticks={0: "ham", 1: "spam"})
        truly = Axis("truly", ticks={1: "ham", 0: "spam"})
        self.plot = view.add("confusion", Plot("Test emails", called, truly, zoomable=False))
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
