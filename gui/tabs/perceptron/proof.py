"""The perceptron's bound as a picture: ‖w‖ stays between two curves that cross."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.perceptron.result import MistakeBound, Run
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots

_MAX_DOTS = 500


class ProofPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Why the bound holds", Axis("mistakes k", whole=True), "‖w‖")
        self.allowed = Band(self, role="good", opacity=0.12)
        self.upper = Curve(self, "at most √k·D", role="muted", dash="dot")
        self.lower = Curve(self, "at least kγ", role="good", dash="dash")
        self.norms = Dots(self, "‖w‖")
        self.label = Labels(self, size=13, hollow=True)

    def draw(self, run: Run, guarantee: MistakeBound, norms: Array, step: int) -> None:
        """`norms` holds ‖w‖ at the start and after each mistake of the whole run."""
        bound, made = guarantee.bound, len(run.steps)
        is_in_view = bound is not None and bound <= 12 * made
        end = bound if bound and is_in_view else 1.5 * made
        k = 1.25 * end * np.linspace(0, 1, 80) ** 2
        self.upper.set(k, guarantee.max_norm(k))
        if bound:
            inside = np.minimum(k, bound)
            self.lower.set(k, guarantee.min_norm(k))
            self.allowed.set(inside, guarantee.min_norm(inside), guarantee.max_norm(inside))
            self.label.set(bound, guarantee.max_norm(end), f"(D/γ)² = {show(bound, 3)}  \n", "left")
        else:
            self.lower.hide()
            self.allowed.hide()
            self.label.pin(0.3, 0.9, "No γ, so no lower bound on ‖w‖")
        norms, every = norms[: run.mistakes_by(step) + 1], 1 + made // _MAX_DOTS
        self.norms.set(np.arange(len(norms))[::every], norms[::every])
        self.fit(k, 1.1 * guarantee.max_norm(k), padding=0.04)
