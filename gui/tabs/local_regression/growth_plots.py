"""The experiment's picture: the chosen τ against m, and the error curves that explain it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.local_regression.growth import SIZES, TAUS, Growth
from mlchalk.engine.topics.local_regression.result import SAMPLE_SIZE, Result
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots
from mlchalk.gui.theme.style import SERIES
from mlchalk.gui.widgets.buttons import column, row

_COMPARED = {0: SERIES[3], 3: SERIES[1], 7: SERIES[0]}  # by index into SIZES
_SPREAD = 1.17  # how far a draw is drawn from its m, as a factor


class GrowthPlots(QWidget):
    def __init__(self, add: Callable[[str, Plot], Plot]) -> None:
        super().__init__()
        sizes = Axis("sample size m", log=True, ticks={m: f"{m:,}" for m in SIZES.tolist()})
        self.trend = add("growth", Plot("Chosen τ against m", sizes, Axis("chosen τ", log=True)))
        self.draws = Dots(self.trend, "one draw", role="muted", size=5, opacity=0.55)
        self.median = Curve(self.trend, "median", width=2.6)
        self.spread = Band(self.trend, "middle half")
        self.theory = Curve(self.trend, "slope −1/5", role="gold", dash="dash", width=1.8)
        self.ends = Labels(self.trend, role="model", size=14)

        self.sample = add("sample", Plot(f"One draw of {SAMPLE_SIZE} points", "x", "y"))
        self.points = Dots(self.sample, given=True, role="positive", size=5)

        axes = Axis("bandwidth τ", log=True), Axis("median error", log=True)
        self.errors = add("growth-errors", Plot("Hold-out error", *axes))
        self.curves = {
            index: Curve(self.errors, f"m = {SIZES[index]:,}", role=role, dash=dash)
            for index, (role, dash) in _COMPARED.items()
        }
        self.chosen = Dots(self.errors, role="gold", symbol="star", size=10)
        self.setLayout(row((self.trend, 3), (column((self.sample, 4), (self.errors, 5)), 2)))

    def draw(self, result: Result) -> None:
        self.points.at(result.first_draw.xy)
        self.sample.fit(*result.first_draw.xy.T)
        growth = result.experiment.so_far
        # Room for the usual choices from the start, so that the axes seldom move as draws come in.
        taus = [0.03, 1, *(np.concatenate(growth.chosen) if growth else ())]
        self.trend.fit(SIZES, taus, (0.17, 0.07))
        if not growth:
            for layer in (*self.trend.layers, *self.errors.layers):
                layer.hide()
            return
        self._draw_trend(growth, is_curved=result.state.truth != "line")
        self._draw_errors(growth)

    def _draw_trend(self, growth: Growth, *, is_curved: bool) -> None:
        # Draws sit side by side about their m, since many choose the very same τ.
        across = [
            m * _SPREAD ** (2 * ((0.5 + 0.618 * np.arange(len(taus))) % 1) - 1)
            for m, taus in zip(growth.sizes, growth.chosen, strict=True)
        ]
        self.draws.set(np.concatenate(across), np.concatenate(growth.chosen))
        self.median.set(growth.sizes, growth.medians)
        self.spread.set(growth.sizes, growth.quartiles[:, 0], growth.quartiles[:, 2])
        ends = [0, -1]
        texts = [show(tau, 3) for tau in growth.medians[ends]]
        outside = growth.sizes[ends] * [1 / _SPREAD, _SPREAD]  # clear of the draws
        self.ends.set(outside, growth.medians[ends], texts, ("left", "right"))
        if is_curved:
            self.theory.set(growth.sizes, growth.theory)
        else:
            self.theory.hide()

    def _draw_errors(self, growth: Growth) -> None:
        ready = [index for index in self.curves if index < len(growth.errors)]
        for index, curve in self.curves.items():
            if index in ready:
                curve.set(TAUS, growth.errors[index])
            else:
                curve.hide()
        self.errors.set_note("★ median choice")
        shown, chosen = growth.errors[ready], growth.medians[ready]
        self.chosen.set(chosen, growth.errors[ready, np.searchsorted(TAUS, chosen)])
        self.errors.fit(TAUS, [shown.min(), 1.5 * shown[:, -1].max()], padding=(0.02, 0.1))
