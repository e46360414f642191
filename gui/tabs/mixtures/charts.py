"""The two plots of the log-likelihood and its lower bound."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.mixtures.narration import has_risen
from mlchalk.engine.topics.mixtures.result import Result
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve, Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots


class ClimbPlot(Plot):
    """The bound rises in each M step, and then jumps up to the log-likelihood in the E step."""

    def __init__(self, go_to: Callable[[int], object]) -> None:
        super().__init__("The climb", Axis("iteration", whole=True), "log-likelihood")
        self.whole = Curve(self, role="line", width=1.6)
        self.bound = Curve(self, "lower bound", role="gold", width=1.5)
        self.so_far = Curve(self, "log-likelihood", width=2.2)
        self.now = Dots(self, role="model")
        self.collapse = Labels(self, role="bad")
        self._picks = DragHandles(self, pick=lambda iteration: go_to(2 * iteration))

    def draw(self, result: Result, step: int) -> None:
        heights, bounds = result.run.log_likelihoods, result.run.bounds
        iterations, done = np.arange(len(heights)), min(step // 2, len(heights) - 1)
        self.whole.set(iterations, heights)
        self.so_far.set(iterations[: done + 1], heights[: done + 1])
        stairs = np.column_stack([np.append(np.nan, bounds), heights]).ravel()
        self.bound.set(np.repeat(iterations, 2)[1 : step + 1], stairs[1 : step + 1])
        self.now.set(done, heights[done])
        self._picks.set(np.column_stack([iterations, heights]))
        has_collapsed = result.collapsed and step == result.timeline.last
        self.collapse.set(done + 1, heights[done], "↑ no limit" if has_collapsed else "", "below")
        self.set_note("" if has_collapsed else show(heights[done], 5))
        # The first iteration often gains far more than all the others together.
        in_view = heights[1:] if done > 1 and has_risen(heights[1], heights[-1]) else heights
        self.fit([0, max(1, result.iterations_done)], in_view, padding=(0.05, 0.1))


class BoundPlot(Plot):
    """One iteration, seen along the line from the old parameters to the new."""

    def __init__(self) -> None:
        along = Axis("parameters", ticks={0: "old", 1: "new"})
        super().__init__("One iteration", along, "gain", zoomable=False)
        self.likelihood = Curve(self, "log-likelihood", width=2.2)
        self.bound = Curve(self, "lower bound", role="gold", width=2)
        self.gap = Segments(self, role="ink", width=1.2, dash="dot")
        self.marks = Dots(self, role="ink", size=8)
        self.names = Labels(self), Labels(self)
        self.message = Labels(self, role="muted", size=13)

    def draw(self, result: Result, step: int) -> None:
        section, iteration = result.moment(step).section, max(0, step - 1) // 2
        heights = result.run.log_likelihoods[iteration : iteration + 2]
        if section is None or not has_risen(*heights):
            for layer in self.layers:
                layer.hide()
            self.message.pin(0.5, 0.5, _why_no_curves(section is not None, step))
            self.fit([-0.6, 1.8], [-1, 1], padding=0)
            return
        self.message.hide()
        gain, lifted = heights[1] - heights[0], result.run.bounds[iteration] - heights[0]
        self.likelihood.set(section.places, section.log_likelihoods - heights[0])
        self.bound.set(section.places, section.bounds - heights[0])
        is_m_step = step % 2 == 0
        self.marks.at([(0, 0), (1, lifted), (1, gain)] if is_m_step else (0, 0))
        self.gap.join((1, lifted), (1, gain if is_m_step else lifted))
        self.names[0].set(0, 0, "E: they touch", "right")
        self.names[1].set(1, lifted, "M: its top" if is_m_step else "", "below")
        self.fit([-0.6, 1.8], [-0.55 * gain, 1.35 * gain], padding=0)


def _why_no_curves(has_converged: bool, step: int) -> str:
    if not step:
        return "An E step makes\nthe first bound."
    return (
        "Converged: the bound's\ntop is where it touches."
        if has_converged
        else "A variance falls to 0, so\nthe bound has no top."
    )
