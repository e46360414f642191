"""The kernel lab's plots: a function over the plane, a Gram matrix, and a spectrum."""

import math
from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import raised, show
from mlchalk.engine.topics.kernels.gram import Gram
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.fields import Cells, Contours, Shading
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots

MAX_NUMBERED, MAX_MARKED, MAX_BARS = 6, 8, 60


class FunctionLayers:
    """Shading and contours for a function of a point."""

    def __init__(self, plot: Plot, role: str = "classes", *, zero_line: bool = False) -> None:
        """With `zero_line`, a heavier contour marks where the function changes sign."""
        self.shading = Shading(plot, role=role, opacity=0.55)
        self.contours = Contours(plot, role="muted", width=1, opacity=0.55)
        self.zero = Contours(plot, role="muted", width=2) if zero_line else None
        self._drawn: object = None

    def set(self, function: Callable[[Array], Array], size: float, key: object) -> None:
        """Colours are full at ±`size`. `key` holds what `function` depends on."""
        if self._drawn == (key, size):
            return
        self._drawn = key, size

        def grid(xs: Array, ys: Array) -> Array:
            # Each coordinate is contiguous in memory, which makes sums over the last axis fast.
            values = function(np.moveaxis(np.array(np.meshgrid(xs, ys)), 0, -1))
            return np.asarray(values.clip(-2 * size, 2 * size) / size)

        is_signed = self.shading.style.role == "classes"
        self.shading.set(grid, -1 if is_signed else 0, 1)
        self.contours.set(grid, (-0.9, -0.6, -0.3, 0.3, 0.6, 0.9) if is_signed else (0.3, 0.6, 0.9))
        if self.zero:
            # Just under zero, so that a function that only dies away to 0 gets no line.
            self.zero.set(grid, [-1e-300])

    def hide(self) -> None:
        self._drawn = None
        self.shading.hide()
        self.contours.hide()
        if self.zero:
            self.zero.hide()


class MatrixPlot(Plot):
    """A matrix as coloured cells, with row 1 at the top as on paper."""

    def __init__(self, title: str, pick: Callable[[int], object] | None = None) -> None:
        super().__init__(title, Axis("column j", whole=True), "row i", zoomable=False)
        self.cells = Cells(self, opacity=0.75)
        self.entries = Labels(self, hollow=True)
        self._faults = Curve(self, role="bad", width=2.2)
        self._selection = Curve(self, role="gold", width=2.2)
        self._rows = DragHandles(self, pick=pick, along="y", reach=20) if pick else None

    def show_matrix(self, K: Array, size: float) -> None:
        m = len(K)
        self.cells.set(K, -(size or 1), size or 1, (0.5, -0.5, m, -m))
        ticks = Axis(whole=True).marks(1, m, 6)
        self.set_axes(y=Axis("row i", ticks={-place: text for place, text in ticks}))
        self.fit([0.5, m + 0.5], [-0.5, -m - 0.5], padding=0)
        if self._rows:
            self._rows.set(np.column_stack([np.ones(m), -1 - np.arange(m)]))
        if m > MAX_NUMBERED:
            self.entries.hide()
            return
        rows, columns = np.indices(K.shape).reshape(2, -1) + 1
        texts = [show(value, 2 if m > 3 else 3) for value in K.ravel().round(3 - _digits(size))]
        self.entries.set(
            columns, -rows, [text.replace("undefined", "?") for text in texts], "centre"
        )

    def mark(self, rows: Array, selected: int | None, m: int) -> None:
        """Box the entries among `rows`, and the whole of the `selected` row."""
        across, down = np.array([[0.5, 1.5, 1.5, 0.5, 0.5], [0.5, 0.5, 1.5, 1.5, 0.5]])
        boxed = rows if len(rows) <= MAX_MARKED else rows[:0]
        i, j = (grid.reshape(-1, 1) for grid in np.meshgrid(boxed, boxed))
        self._faults.set(j + across, -i - down)
        if selected is None or selected >= m:
            self._selection.hide()
        else:
            self._selection.set(0.5 + m * (across - 0.5), -selected - down)


def _digits(size: float) -> int:
    return max(-290, math.ceil(math.log10(size or 1)))


class SpectrumPlot(Plot):
    """The eigenvalues as bars. One that is within rounding of zero is drawn at zero."""

    def __init__(self) -> None:
        super().__init__("Eigenvalues", Axis("largest first", whole=True), "λ", zoomable=False)
        Line(self, role="ink", width=1).horizontal(0)
        self.above, self.below = Bars(self, role="positive"), Bars(self, role="bad", opacity=0.4)
        self.curve = Curve(self, role="positive")
        self.zero = Dots(self, "zero", role="muted", hollow=True, size=6)
        self.negative = Dots(self, "negative", role="bad", symbol="t", size=10)
        self.limit = Dots(self, "of exp(K)", role="ink", symbol="d", size=6)
        self._absent = Labels(self, role="muted", size=13)

    def show_spectrum(self, gram: Gram, limit: Gram | None, *, log: bool) -> None:
        known = [each for each in (gram, limit) if each and each.eigenvalues is not None]
        self._absent.pin(
            0.5, 0.75, "" if gram in known else "Some entries have no\nvalue, or overflow."
        )
        floor = math.floor(math.log10(max([1e-290, *(each.noise for each in known)])))
        mine, limiting = (_heights(each, floor if log else None) for each in (gram, limit))
        places, m = np.arange(1, len(mine) + 1), len(gram.K)
        has_bars = m <= MAX_BARS
        for bars, chosen in ((self.above, mine > 0), (self.below, mine < 0)):
            bars.set(places[chosen & has_bars], mine[chosen & has_bars])
        joined = 0 if has_bars else m
        self.curve.set(places[:joined], mine[:joined])
        self.zero.set(places[(mine == 0) & has_bars], mine[(mine == 0) & has_bars])
        self.negative.set(places[mine < 0], mine[mine < 0])
        self.limit.set(np.arange(1, len(limiting) + 1), limiting)
        heights = np.concatenate([[0], mine, limiting])
        self.set_axes(y=Axis("λ, log scale", ticks=_ticks(heights, floor)) if log else "λ")
        self.fit([0.5, m + 0.5], heights, padding=(0.01, 0.09))


def _heights(gram: Gram | None, floor: int | None) -> Array:
    """Return the eigenvalues or, with a `floor`, their signed log₁₀ sizes above 10^floor."""
    values = gram.spectrum if gram else None
    if values is None:
        return np.empty(0)
    if floor is None:
        return values
    return np.asarray(np.sign(values) * (np.log10(np.abs(values).clip(10.0**floor)) - floor))


def _ticks(heights: Array, floor: int) -> dict[float, str]:
    step = max(1, math.ceil(np.ptp(heights) / 4))
    powers = [
        p for p in range(floor, floor + int(np.abs(heights).max()) + 2 * step) if p % step == 0
    ]
    return {0.0: "0"} | {
        sign * (power - floor): prefix + (f"10{raised(power)}" if power else "1")
        for power in powers
        for sign, prefix in ((1, ""), (-1, "−"))
        if power - floor >= 0.6 * step
    }
