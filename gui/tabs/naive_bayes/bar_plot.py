"""Named bars, each in the colour of a class and with its value beside it."""

from collections.abc import Sequence

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.naive_bayes.estimates import Terms
from mlchalk.engine.topics.naive_bayes.products import clipped
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars

_NAME_LENGTH = 20
_MIN_ROWS = 3  # fewer bars than this would be too thick


class BarPlot(Plot):
    def __init__(self, title: str, x_label: str) -> None:
        super().__init__(title, x_label, zoomable=False)
        self.bars = [Bars(self, role=class_style(y)["role"]) for y in (0, 1)]
        self.total = Bars(self, role="ink", opacity=0.7)
        Line(self, role="ink", width=1).vertical(0)
        self.values = Labels(self, size=11.5, hollow=True)

    def show_bars(self, names: Sequence[str], values: Array, classes: Array) -> None:
        """Draw from the top down. Class −1 marks a total, and ±∞ is drawn longer than the rest."""
        reach = 1.3 * max(1.0, np.abs(values[np.isfinite(values)]).max(initial=0))
        lengths = np.nan_to_num(values, nan=0, posinf=reach, neginf=-reach)
        rows = -np.arange(len(names))
        wanted = range(len(self.bars), classes.max(initial=0) + 1)
        self.bars += [Bars(self, role=class_style(y)["role"]) for y in wanted]
        for y, bars in enumerate([self.total, *self.bars], -1):
            bars.update_style("")
            bars.set(rows[classes == y], lengths[classes == y], sideways=True)
        texts = ["0/0" if np.isnan(value) else show(value, 3) for value in values.tolist()]
        self.values.set(lengths.clip(0), rows, texts, "right")
        ticks = zip(rows.tolist(), names, strict=True)
        self.set_axes(
            y=Axis(ticks={at: clipped(name, _NAME_LENGTH) for at, name in ticks} or {0: ""})
        )
        low, high = lengths.min(initial=0), lengths.max(initial=0)
        span = max(high - low, 0.1)
        ends = [0.6, 0.4 - max(len(names), _MIN_ROWS)]
        self.fit([low - 0.04 * span, high + 0.36 * span], ends, padding=0)

    def name_sides(self, pair: tuple[int, int], classes: Sequence[str]) -> None:
        for y in pair:
            if y < len(self.bars):
                self.bars[y].update_style(f"for {clipped(classes[y], 14)}")

    def show_terms(self, terms: Terms, classes: Sequence[str], most: int) -> None:
        """Draw the prior, the largest terms, the rest together, and the sum of them all."""
        count = most if len(terms.names) <= most else most - 1
        rows = [("prior", terms.prior), *zip(terms.names[:count], terms.values, strict=False)]
        with np.errstate(invalid="ignore"):
            if len(rest := terms.values[count:]):
                rows.append((f"{len(rest):,} others", rest.sum()))
            if terms.absent is not None:
                rows.append(("absent words", terms.absent))
            names, values = zip(*rows, ("total", sum(value for _, value in rows)), strict=True)
        favoured = [terms.pair[bool(value > 0)] for value in values[:-1]]
        self.show_bars(names, np.array(values), np.array([*favoured, -1]))
        self.name_sides(terms.pair, classes)
