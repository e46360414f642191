"""Uniform convergence: coins inside a band, beside the chance that one leaves it."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.uniform_convergence.result import Result
from mlchalk.engine.topics.uniform_convergence.simulation import Coins
from mlchalk.engine.topics.uniform_convergence.state import State
from mlchalk.gui.plots.annotations import Labels, Side
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.fields import Shading
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row

from .bound_plots import ChancePlot, FixedPlot, GrowthPlot, TermsPlot

_MAX_STAYING, _MAX_LEAVING, _MAX_MARKED = 3, 6, 300
_MIN_SHADED = 20
_MAX_DOTTED, _MAX_VERTICES = 100, 3000


class CoinsPlot(Plot):
    """Plots the running means. Many coins are shaded by density, with a few paths on top."""

    def __init__(self, move_start: Callable[[Pair], None]) -> None:
        super().__init__(
            "Running means", Axis("sample size n", whole=True), "share of heads so far"
        )
        self.cloud = Shading(self, role="cool", opacity=0.6)
        self.band = Band(self, "φ ± γ", given=True, role="good", opacity=0.1)
        self.staying = Curve(self, role="positive", width=1)
        # A hairline at any scale: a wider pen takes fifteen times as long over the early swings.
        self.before = Curve(self, role="bad", width=0, opacity=0.35)
        self.leaving = Curve(self, role="bad", width=1)
        self.edges = [Line(self, given=True, role="good", width=1.6) for _ in range(2)]
        self.bias = Line(self, given=True, role="good", width=1, dash="dot")
        self.needed = Line(self, role="gold", width=2)
        self.tosses = Dots(self, role="positive", size=6)
        self.exits = Dots(self, role="ink", symbol="x", size=7)
        self.start = Handle(self, "", move_start, along="x")
        self.start_label = Labels(self, given=True, role="probe")
        self.needed_label = Labels(self, role="gold", size=13)
        self._density = lru_cache(maxsize=1)(_density)

    def show_state(self, state: State) -> None:
        phi, gamma = float(state.phi), float(state.gamma)
        reach = max(1.4 * gamma, 6 / state.horizon**0.5)
        reach = 2 if state.coins == 1 and gamma >= 0.05 else reach
        self._heights = max(phi - reach, -0.02), min(phi + reach, 1.02)
        self.fit((0, state.horizon), self._heights, padding=(0.005, 0))
        self.band.set((0, state.horizon), phi - gamma, phi + gamma)
        for line, height in zip((*self.edges, self.bias), (-gamma, gamma, 0), strict=True):
            line.horizontal(phi + height)
        self.start.set(state.start)
        side: Side = "left" if state.start > 0.7 * state.horizon else "right"
        self.start_label.set(
            state.start, np.dot(self._heights, (0.97, 0.03)), f"start {state.start:,}", side
        )

    def draw(self, result: Result, step: int) -> None:
        state, coins, N = result.state, result.coins, result.tosses_needed
        until = min(step, coins.tossed)
        right = state.horizon
        if coins.count == 1:  # the first tosses get room enough to be told apart
            right = min(right, 25 * 4 ** math.ceil(math.log(max(step, 25) / 25, 4)))
            self.fit((0, right), self._heights, padding=(0.005, 0))
        self.needed.vertical(N)
        self.needed_label.set(
            min(N, right),
            np.dot(self._heights, (0.04, 0.96)),
            f"N = {N:,} →" if right < N else f"N = {N:,}",
            "left" if 0.7 * right < N else "right",
        )
        exits, means = coins.first_exits(state.start)
        left = np.flatnonzero(exits <= until)
        if coins.count >= _MIN_SHADED:
            self.cloud.update_style(f"density of all {coins.count:,}")
            self.cloud.set(self._density(coins, until), 0, 1)
        else:
            self.cloud.hide()
        if coins.count == 1:
            self._draw_one(coins, until)
        else:
            self._draw_some(coins, until, state.start, exits)
        marked = left[:_MAX_MARKED]
        shown = f" ({len(marked)} shown)" if len(marked) < len(left) else ""
        self.exits.update_style(f"first exit{shown}")
        # A mean taken from a nearby kept toss may be just inside the band.
        off = means[marked] - float(state.phi)
        off = np.sign(off) * np.maximum(np.abs(off), float(state.gamma))
        self.exits.set(exits[marked], float(state.phi) + off)

    def _name_axis(self, stride: int) -> None:
        thinned = f" (all tested, 1 in {stride:,} drawn)" if stride > 1 else ""
        self.set_axes(Axis(f"sample size n{thinned}", whole=True))

    def _draw_one(self, coins: Coins, until: int) -> None:
        stride = 1 + until // _MAX_VERTICES
        n = np.arange(1, until + 1, stride)
        latest = np.diff(coins.first_coin[: until + 1][-13:])
        letters = " ".join("TH"[toss] for toss in latest)
        self.set_note(f"… {letters}" if until > len(latest) else letters)
        means = coins.first_coin[n] / n
        self._name_axis(stride)
        self.staying.update_style("one coin", width=2)
        self.staying.set(n, means)
        dotted = slice(None) if until <= _MAX_DOTTED else slice(-1, None)
        self.tosses.set(n[dotted], means[dotted])
        self.leaving.hide()
        self.before.hide()

    def _draw_some(self, coins: Coins, until: int, start: int, exits: Array) -> None:
        stayed, left = np.flatnonzero(exits > until), np.flatnonzero(exits <= until)
        self.set_note(f"{len(left):,} of {coins.count:,} left the band")
        self._name_axis(coins.stride)
        name = f"{len(left)} leaving"
        if coins.count >= _MIN_SHADED:
            name = f"last {_MAX_LEAVING} to leave" if len(left) > _MAX_LEAVING else name
            stayed, left = stayed[:_MAX_STAYING], left[np.argsort(exits[left])[-_MAX_LEAVING:]]
        self.staying.update_style(f"{len(stayed)} staying", width=1)
        self.leaving.update_style(name)
        self.staying.set(*coins.paths(stayed, until))
        n, means = coins.paths(left, until)
        split = int(np.searchsorted(n, start))
        self.before.set(n[: split + 1], means[:, : split + 1])
        self.leaving.set(n[split:], means[:, split:])
        self.tosses.hide()


def _density(coins: Coins, until: int) -> Callable[[Array, Array], Array]:
    """Return the shading. Its square-root scale keeps the few distant paths visible."""
    return lambda tosses, means: np.sqrt(coins.density(tosses, means, until))


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.coins = self.add("coins", CoinsPlot(self._move_start))
        self.bounds: dict[str, ChancePlot | TermsPlot | FixedPlot | GrowthPlot] = {
            "chance": ChancePlot(self._move_start),
            "terms": TermsPlot(self._move_start),
            "fixed": FixedPlot(self._move_start),
            "growth": GrowthPlot(self._move_gamma),
        }
        for name, plot in self.bounds.items():
            self.add(name, plot)
        again = button(
            "again", "Toss again", "Toss new coins, with the next seed", self._toss_again
        )
        seed = self.add_form("seed")
        seed.setMaximumWidth(130)
        self.tools.append(seed)
        bar = row(again, seed, None, (self.add_form("show"), 2))
        plots = row((self.coins, 6), *((plot, 5) for plot in self.bounds.values()))
        return column(bar, (plots, 1), gap=4)

    def _toss_again(self) -> None:
        self.edit(seed=(self.state.seed + 1) % 10**9)

    def _move_start(self, to: Pair) -> None:
        self.edit(start=min(max(round(to[0]), 1), self.state.horizon))

    def _move_gamma(self, to: Pair) -> None:
        self.edit(gamma=f"{min(max(to[0], 0.01), 0.5):.2g}")

    def show_state(self, state: State) -> None:
        self.coins.show_state(state)
        for name, plot in self.bounds.items():
            plot.setVisible(name == state.show)
        self.bounds[state.show].show_state(state)

    def draw(self, result: Result, focus: Focus) -> None:
        self.coins.draw(result, focus.step)
        if result.state.show == self.state.show:
            self.bounds[result.state.show].draw(result)
