"""The perceptron's bound as a picture: ‖w‖ is caught between two curves that meet."""

import numpy as np

from engine.numerals import show
from engine.topics.perceptron.model import Guarantee, Run

from ..plots.lines import Curve
from ..plots.notes import Labels
from ..plots.plot import Plot
from ..plots.scale import Axis
from ..plots.shapes import Band, Dots

_MOST_DOTS = 500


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
        lengths, every = run.lengths(step), 1 + made // _MOST_DOTS
        self.lengths.set(np.arange(len(lengths))[::every], lengths[::every])
        self.fit(k, 1.1 * guarantee.longest(k), padding=0.04)
