"""The plot of the probe's votes, with a bar for each class."""

import numpy as np

from mlchalk.engine.topics.neighbours.result import Result
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars
from mlchalk.gui.plots.tiles import RowLabels

_MAX_BARS, _MAX_LETTERS = 5, 15


class VotePlot(Plot):
    def __init__(self) -> None:
        super().__init__("The vote", Axis("neighbours", whole=True), "class", zoomable=False)
        self.bars = [Bars(self) for _ in range(_MAX_BARS)]
        self.totals = RowLabels(self, hollow=True, size=13)

    def draw(self, result: Result, step: int) -> None:
        """Show the votes of the first `step` neighbours, for the classes that end with most."""
        votes, winner = result.vote_at(step)
        classes = result.points.classes
        ranking = 2 * result.probe_votes + (np.arange(len(classes)) == result.vote_at(result.k)[1])
        shown = np.sort(np.argsort(-ranking, kind="stable")[:_MAX_BARS])
        names = [n if len(n) <= _MAX_LETTERS else f"{n[: _MAX_LETTERS - 1]}…" for n in classes]
        self.set_axes(y=Axis(ticks={place: names[c] for place, c in enumerate(shown)}))
        for place, bar in enumerate(self.bars):
            if place < len(shown):
                bar.update_style(role=class_style(shown[place])["role"])
                bar.set(place, votes[shown[place]], thickness=0.62, sideways=True)
            else:
                bar.hide()
        self.totals.set(votes[shown], range(len(shown)), [f"{n:,}" for n in votes[shown]], "right")
        verb = "wins" if step == result.k else "leads"
        self.set_note(f"{names[winner]} {verb}" if step else "")
        self.set_caption(f"The top {_MAX_BARS} classes." if len(classes) > _MAX_BARS else "")
        self.fit([0, 1.2 * result.k], [-0.55, len(shown) - 0.45], padding=0)
