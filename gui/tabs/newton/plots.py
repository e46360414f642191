"""The three small plots beside the contour plot in the tab on Newton's method."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.newton.result import Result
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots, Polygon

NEWTON, DESCENT = "model", "negative"  # the colour role of each method


class ErrorPlot(Plot):
    """Plots each method's error against the step, on a log scale."""

    def __init__(self) -> None:
        super().__init__("Error at each step", Axis("step", whole=True), Axis(log=True))
        self.newton = Curve(self, "Newton", role=NEWTON, width=2.6)
        self.descent = Curve(self, "gradient descent", role=DESCENT, width=1.6)
        self.newton_dots = Dots(self, role=NEWTON, symbol="s", size=8)
        self.descent_dot = Dots(self, role=DESCENT, size=8)
        self.remark = Labels(self, role=NEWTON)

    def draw(self, result: Result, step: int) -> None:
        measure = "‖∇f‖" if result.stationary_point is None else "‖x − x*‖"
        self.set_axes(y=Axis(measure, log=True))
        first = result.newton_errors[0] or 1.0
        both = np.concatenate([result.newton_errors, result.descent_errors])
        top = np.clip(both.max(), 3 * first, 1e8 * first)
        floor = np.clip(both[both > 0].min(initial=first) / 10, 1e-17 * first, 1e-3 * first)
        self.fit([0, result.timeline.last], [floor, top], padding=(0.04, 0.08))
        # A log axis has no zero, so an error beneath the floor is drawn on it, and labelled.
        newton = result.newton_errors[: step + 1].clip(floor)
        descent = result.descent_errors[: step + 1]
        self.newton.set(np.arange(len(newton)), newton)
        self.newton_dots.set(np.arange(len(newton)), newton)
        self.descent.set(np.arange(len(descent)), descent)
        self.descent_dot.set(len(descent) - 1, descent[-1])
        k = len(newton) - 1
        error = result.newton_errors[k]
        if error < floor:
            zero = "exactly 0" if result.state.is_quadratic else "0, to rounding"
            self.remark.set(k, floor, show(error, 2) if error else zero, "right")
        elif result.newton.ending == "singular" and k == len(result.newton.step_sizes):
            self.remark.set(k, error, "no Newton step", "right")
        else:
            self.remark.hide()


class FactorPlot(Plot):
    """Plots |1 − ηλ| against η for both eigenvalues, with a handle that sets η."""

    def __init__(self, set_eta: Callable[[float], object]) -> None:
        super().__init__("One descent step", "step size η", "factor on the error")
        self.unstable_region = Polygon(self, role="bad", opacity=0.09)
        self.gentle = Curve(self, "|1 − ηλ₁|", role="positive", dash="dash")
        self.steep = Curve(self, "|1 − ηλ₂|", role="good")
        self.current = Dots(self, role="probe", size=8)
        self.marked = {
            "best": Dots(self, "best", role="gold", symbol="star", size=10),
            "limit": Dots(self, "limit", role="bad", symbol="d", size=8),
        }
        self.warning = Labels(self, role="bad")
        self.eta = Handle(self, "", lambda to: to[0] > 0 and set_eta(to[0]), along="x")

    def draw(self, result: Result) -> None:
        eta, steepest = result.state.eta, max(map(abs, result.eigenvalues))
        reach = max(2.6 / steepest if steepest else 1, 1.1 * eta)
        kinks = [1 / value for value in result.eigenvalues if value > 0]
        etas = np.sort([0, 10 * reach, *kinks]).clip(0, 10 * reach)
        for curve, factors in zip(
            (self.gentle, self.steep), result.error_factors(etas), strict=True
        ):
            curve.set(etas, factors)
        self.unstable_region.set(etas[[0, -1, -1, 0]], [1, 1, 1e3, 1e3])
        self.warning.pin(0, 1, "the error grows")
        self.current.set([eta, eta], result.error_factors(eta))
        for name, dots in self.marked.items():
            at = result.marks["eta"].get(name)
            dots.at([(at, result.error_factors(at)[1])] if at else [])
        self.set_note(f"worst factor {show(result.rate, 3)}")
        self.fit([0, reach], [0, 1.4], padding=0)


class SectionPlot(Plot):
    """Plots f and its quadratic model along the line of one Newton step."""

    def __init__(self) -> None:
        super().__init__("Along Newton's step", "fraction of the full step", "height")
        self.function = Curve(self, "f", role="positive", width=2.4)
        self.model = Curve(self, "quadratic model", role="ink", width=1.6, dash="dash")
        self.step_taken = Line(self, role=NEWTON, width=1, dash="dot")
        self.ends = Dots(self, role=NEWTON, symbol="s", size=9)
        self.remark = Labels(self, role="muted", size=13)

    def draw(self, result: Result, k: int) -> None:
        sizes = result.newton.step_sizes
        self.set_note(f"from step {k}")
        self.remark.pin(0.5, 0.5, "" if sizes else "Newton takes no step.")
        model = result.model_at(k)
        if not sizes or model.step is None:
            for layer in (self.function, self.model, self.step_taken, self.ends):
                layer.hide()
            return
        t, ends = np.linspace(-0.5, 2, 101), np.array([0, sizes[k]])
        heights = result.f.at(model.x + ends[:, None] * model.step)
        self.function.set(t, result.f.at(model.x + t[:, None] * model.step))
        self.model.set(t, model.along_step(t))
        self.step_taken.vertical(sizes[k])
        self.ends.set(ends, heights)
        self.fit(t, [*model.along_step(t), *heights], padding=(0, 0.12))
