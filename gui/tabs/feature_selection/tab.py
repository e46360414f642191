"""Feature selection: each method's steps, mutual information, and the success rates."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.feature_selection.narration import bits
from mlchalk.engine.topics.feature_selection.result import Result
from mlchalk.engine.topics.feature_selection.state import State
from mlchalk.gui.plots.annotations import Labels, Side
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Line, Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .score_grid import ScoreGrid

_METHODS = Axis("method", ticks={0: "forward", 1: "backward", 2: "filter"})


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.grid = self.add("race", ScoreGrid(self._toggle))

        self.alone = self.add("information", Plot("Mutual information with y", "feature", "bits"))
        self.singles = Bars(self.alone, opacity=0.5)
        self.tips = Dots(self.alone, "each alone", size=8)
        self.together = Line(self.alone, "all relevant", role="positive", dash="dash")
        self.yours = Line(self.alone, role="probe")
        self.members = Dots(self.alone, role="probe", hollow=True, size=13)
        self.your_value = Labels(self.alone, role="probe", size=13)
        self.columns = DragHandles(
            self.alone, pick=lambda i: self._toggle("subset", i + 1), along="x"
        )

        self.success = self.add(
            "success", Plot("Success rate", _METHODS, "% of seeds", zoomable=False)
        )
        self.rates = Bars(self.success, role="good", opacity=0.55)
        self.intervals = Segments(self.success, "95% interval", role="ink", width=1.5)
        self.theory = Dots(self.success, "exact", role="gold", symbol="d", size=8)
        self.percentages = Labels(self.success, size=13, hollow=True)
        self.success.fit([-0.55, 2.55], [0, 119], padding=0)
        return row((self.grid, 15), (column(self.alone, self.success), 8), gap=10)

    def _toggle(self, name: str, feature: int) -> None:
        chosen = set(getattr(self.state, name)) ^ {feature}
        if name == "relevant" and not chosen:
            self.refused.emit("y must depend on at least one feature: choose another one first.")
        else:
            self.edit(**{name: sorted(chosen)})

    def show_state(self, state: State) -> None:
        self.grid.show_state(state)
        self.columns.set([(i + 1, 0) for i in range(state.features)])
        named = range(1, state.features + 1, 1 if state.features < 11 else 2)
        self.alone.set_axes(x=Axis("feature", ticks={i: str(i) for i in named}))
        self.alone.fit([0.4, state.features + 0.6], [-0.06, 1.08], padding=0)

    def draw(self, result: Result, focus: Focus) -> None:
        self.grid.show_runs(result, focus.step)
        self._draw_information(result)
        self._draw_success(result)

    def _draw_information(self, result: Result) -> None:
        singles, yours = result.single_information, result.subset_information
        features, subset = np.arange(len(singles)) + 1, np.array(result.state.subset, dtype=int)
        self.singles.set(features, singles)
        self.tips.set(features, singles)
        self.members.set(subset, singles[subset - 1])
        self.together.horizontal(result.relevant_information)
        self.yours.horizontal(yours)
        side: Side = "below" if yours > max(0.4, 0.8 * result.label_entropy) else "above"
        self.your_value.set(features.mean(), yours, f"your subset: {bits(yours)}", side)

    def _draw_success(self, result: Result) -> None:
        places, tally = np.arange(3), result.trials.so_far
        chances = (result.forward_chance, 1, result.filter_chance)
        if result.has_closed_form:
            self.theory.set(places + 0.2, 100 * np.array(chances, dtype=float))
        else:
            self.theory.hide()
        self.success.set_note(f"over {counted(tally.seeds, 'seed')}" if tally else "trying seeds…")
        if tally is None:
            for layer in (self.rates, self.intervals, self.percentages):
                layer.hide()
            return
        low, high = 100 * np.array(tally.interval())
        self.rates.set(places, 100 * tally.rates)
        self.intervals.join(np.column_stack([places, low]), np.column_stack([places, high]))
        self.percentages.set(places, high, [f"{show(100 * rate, 3)}%" for rate in tally.rates])
