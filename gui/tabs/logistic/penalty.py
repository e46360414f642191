"""What λ does: to the length of w, and to the loss on the test emails."""

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_LAMS, State
from mlchalk.gui.plots.annotations import Labels, Side
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.theme.style import SERIES, Dash
from mlchalk.gui.widgets.buttons import column, row

from .picture import STEPS, LogisticView, Picture, formatted, source_note

_STEEP = 0.06  # a rise from one λ to the next, as a share of the range


def _clear_sides(values: ArrayLike, below: bool) -> tuple[Side, ...]:
    """Where each label is clear of a curve: where that is steep, the label leans away from it."""
    heights = np.asarray(values, dtype=float)
    with np.errstate(invalid="ignore", over="ignore"):  # a run may have diverged
        rises = np.diff(heights) / (np.ptp(heights) or 1)
    sides: list[Side] = []
    for before, after in zip([rises[0], *rises], [*rises, rises[-1]], strict=True):
        if max(before, after) < 0 and min(before, after) < -_STEEP:
            sides.append("below left" if below else "above right")
        elif min(before, after) > 0 and max(before, after) > _STEEP:
            sides.append("below right" if below or before < _STEEP else "above left")
        else:
            sides.append("below" if below else "above")
    return tuple(sides)


class _ValuesByLambda:
    """A curve through a quantity at the six λ, with each value written beside it."""

    def __init__(self, plot: Plot, name: str = "", role: str = "ink", dash: Dash = "solid") -> None:
        self.line = Curve(plot, name, role=role, dash=dash, width=2)
        self.dots = Dots(plot, role=role, symbol="o" if dash == "solid" else "s", size=8)
        self.labels = Labels(plot, role=role)

    def set(
        self, values: ArrayLike, digits: int = 5, *, below: bool = False, leans: bool = True
    ) -> None:
        self.line.set(COURSE_LAMS, values)
        self.dots.set(COURSE_LAMS, values)
        sides: Side | tuple[Side, ...] = _clear_sides(values, below) if leans else "above"
        self.labels.set(COURSE_LAMS, values, formatted(values, digits), sides)


class _LambdaPicture(Picture):
    """A picture whose main plot has λ on the x axis, where it can be dragged."""

    def add_main(self, name: str, y: str) -> Plot:
        self.main = self.view.add(name, Plot(" ", "penalty λ", y))
        self.here = Dots(self.main, "this run", size=16, hollow=True, width=2.6)
        self.handle = Handle(
            self.main,
            "current λ",
            lambda to: self.view.edit(lam=round(max(to[0], 0), 2)),
            along="x",
        )
        return self.main

    def show_state(self, state: State) -> None:
        self.handle.set(state.lam)

    def mark(self, result: Result, value: float, others: ArrayLike) -> None:
        self.here.set(result.state.lam, value)
        self.main.fit([*COURSE_LAMS, result.state.lam], np.append(others, value), (0.14, 0.14))
        self.main.set_note(source_note(result))


class Shrinkage(_LambdaPicture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view)
        self.norms = _ValuesByLambda(self.add_main("norm-by-lam", "‖w‖"))
        self.growth = view.add("norm-by-step", Plot("How w grows", STEPS, "‖w‖"))
        self.curves = [
            Curve(self.growth, f"λ = {show(lam)}", role=role, dash=dash, width=1.5)
            for lam, (role, dash) in zip(COURSE_LAMS, SERIES, strict=True)
        ]
        self.current = Curve(self.growth, width=3.2)
        self.setLayout(row((self.main, 1), (self.growth, 1)))

    def show_state(self, state: State) -> None:
        super().show_state(state)
        self.main.set_title(f"Length of w, η = {show(state.eta)}")

    def draw(self, result: Result, step: int) -> None:
        norms = np.sqrt([run.norm2 for run in result.runs_by_lam])
        own, steps = np.sqrt(result.run.norm2), np.arange(step + 1)
        self.norms.set(norms[:, step])
        self.mark(result, own[step], norms[:, [step, -1]])
        for lam, curve, norm in zip(COURSE_LAMS, self.curves, norms, strict=True):
            if lam == result.state.lam:
                curve.hide()
            else:
                curve.set(steps, norm[: step + 1])
        self.current.update_style(f"λ = {show(result.state.lam)}, this run")
        self.current.set(steps, own[: step + 1])
        self.growth.fit([0, max(len(own) - 1, 1)], [0, *norms.max(axis=0), *own], (0.02, 0.04))


class TestLoss(_LambdaPicture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view)
        main = self.add_main("test-by-lam", "loss on the test emails")
        self.plain = _ValuesByLambda(main, "cross-entropy")
        self.penalised = _ValuesByLambda(main, "cross-entropy + λ‖w‖²", "gold", "dash")
        self.absent = Labels(main, role="muted", size=13)
        self.fit = view.add("train-by-lam", Plot("Training emails", "penalty λ", "cross-entropy"))
        self.training = _ValuesByLambda(self.fit)
        errors = Axis("emails misclassified", whole=True)
        self.errors = view.add("errors-by-lam", Plot("Test errors", "penalty λ", errors))
        self.mistakes = _ValuesByLambda(self.errors)
        self.setLayout(row((main, 13), (column(self.fit, self.errors), 8)))

    def show_state(self, state: State) -> None:
        super().show_state(state)
        self.main.set_title(f"Test loss, η = {show(state.eta)}")

    def draw(self, result: Result, step: int) -> None:
        plain, penalised, errors = (
            np.broadcast_to(np.array(values, dtype=float), len(COURSE_LAMS))
            for values in (
                result.test_cross_entropy_by_lam,
                result.test_objective_by_lam,
                result.test_errors_by_lam,
            )
        )
        has_test = result.test_cross_entropy is not None
        self.plain.set(plain, below=True)
        self.penalised.set(penalised)
        self.absent.pin(0.5, 0.5, "" if has_test else "These emails have no test set.")
        self.mark(result, np.array(result.test_cross_entropy, float).item(), [plain, penalised])
        training = [run.cross_entropy[-1] for run in result.runs_by_lam]
        self.training.set(training, digits=3)
        unsettled = [show(run.lam) for run in result.runs_by_lam if run.is_unsettled(step)]
        self.fit.set_caption(f"Not yet settled at λ = {', '.join(unsettled)}" if unsettled else "")
        self.mistakes.set(errors, leans=False)
        for plot, values in ((self.fit, training), (self.errors, errors)):
            plot.fit(COURSE_LAMS, np.append(1.2 * np.asarray(values), 0), (0.2, 0.02))
        self.fit.set_note(f"after {counted(step, 'update')}")
