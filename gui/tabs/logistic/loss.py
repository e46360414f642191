"""The plot of the loss at each step, with its switches and its pins."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import (
    COURSE_ETAS,
    MAX_PINS,
    State,
    has_curves,
    has_numbers,
    shows_etas,
)
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.theme.style import SERIES, Dash
from mlchalk.gui.widgets.buttons import button, row, widget_of

from .picture import (
    STEPS,
    LogisticView,
    Picture,
)

_PIN_DASHES: tuple[Dash, ...] = ("solid", "dash", "dashdot", "dot")
MAX_LOSS_SHOWN = 1e12
MAX_GROWTH = 1e4  # another run counts as diverging once its loss has grown this many times


class LossPicture(Picture):
    """The base of a picture that has the plot `loss`, and under it `tools`."""

    def __init__(self, view: LogisticView, name: str, *switched: str) -> None:
        super().__init__(view)
        self.loss = loss = view.add(name, Plot("Training loss", STEPS, "loss"))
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

        pin = button(
            "pin",
            "Pin",
            f"Keep this run on the plot to compare others with. The last {MAX_PINS} are kept",
            lambda: view.edit(pins=view.state.pins_with_this_run()),
        )
        self.unpin = button("unpin", "Unpin", "Clear the pinned runs", lambda: view.edit(pins=()))
        switches = view.add_form(*switched, across=3)
        if grid := switches.layout():
            grid.setSpacing(12)
        controls = widget_of(row(switches, None, self.unpin, pin, gap=4))
        view.tools.append(controls)
        self.tools = widget_of(row(controls))

    def show_state(self, state: State) -> None:
        is_penalised = state.lam or any(lam for _, lam in state.pins)
        label = "cross-entropy + λ‖w‖²" if is_penalised else "cross-entropy"
        if has_numbers(state) and state.plots != "five-steps":
            label = "loss"  # the plot is half as tall
        self.loss.set_axes(y=Axis(label, log=state.log_axis))
        sets = "Training and test" if state.test_curve else "Training"
        self.loss.set_title(f"{sets} loss, λ = {show(state.lam)}")
        self.tools.setVisible(has_curves(state))
        self.unpin.setVisible(bool(state.pins))

    def draw_loss(self, result: Result, step: int, least: float | None = None) -> None:
        """Draw the curves up to `step`, with room on the axis for the `least` loss."""
        state, wanted = result.state, dict[Curve, Array]()
        if shows_etas(state) and (state.course_curves or has_numbers(state)):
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
        losses = np.minimum(np.concatenate([*framed, [0, least or 0]]), MAX_LOSS_SHOWN)
        self.loss.fit([0, max(state.iterations, 1)], losses, padding=(0.025, 0.06))
        self._draw_marks(result, step)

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
