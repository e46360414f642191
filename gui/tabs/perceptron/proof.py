"""The perceptron's bound as a picture: ‖w‖ is caught between two curves that meet."""

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.perceptron.result import Guarantee, Run
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.notes import Labels
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.scale import Axis
from mlchalk.gui.plots.shapes import Band, Dots

_MAX_DOTS = 500


class Proof(Plot):
    def __init__(self) -> None:
        super().__init__("Why the bound holds", Axis("mistakes k", whole=True), "‖w‖")
        self.room = Band(self, role="good", opacity=0.12)
        self.ceiling = Curve(self, "at most √k·D", role="muted", dash="dot")
        self.floor = Curve(self, "at least kγ", role="good", dash="dash")
        self.lengths = Dots(self, "‖w‖")
        self.meeting = Labels(self, size=13, hollow=True)

    def draw(self, run: Run, guarantee: Guarantee, step: int) -> None:
        bound, made = guarantee.bound, len(run.steps)
        is_in_reach = bound is not None and bound <= 12 * made
        end = bound if bound and is_in_reach else 1.5 * made
        k = 1.25 * end * np.linspace(0, 1, 80) ** 2
        self.ceiling.set(k, guarantee.longest(k))
        if bound:
            inside = np.minimum(k, bound)
            self.floor.set(k, guarantee.shortest(k))
            self.room.set(inside, guarantee.shortest(inside), guarantee.longest(inside))
            self.meeting.set(
                bound, guarantee.longest(end), f"(D/γ)² = {show(bound, 3)}  \n", "left"
            )
        else:
            self.floor.hide()
            self.room.hide()
            self.meeting.pin(0.3, 0.9, "No γ, so no floor under ‖w‖")
        lengths, every = run.lengths(step), 1 + made // _MAX_DOTS
        self.lengths.set(np.arange(len(lengths))[::every], lengths[::every])
        self.fit(k, 1.1 * guarantee.longest(k), padding=0.04)
