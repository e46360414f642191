"""The three plots of Naive Bayes: one row's evidence, the weights, and the error."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.naive_bayes.binary.narration import symbol
from mlchalk.engine.topics.naive_bayes.binary.prediction_table import row_name
from mlchalk.engine.topics.naive_bayes.inputs.distribution import MAX_COPIES
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line, Segments
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Bars, Dots

_THICKNESS = 0.62
_MIN_BLOCK = 0.03  # of the longest bar: lines between thinner blocks would hide them


def _drawable(values: Array, reach: float) -> Array:
    """Replace ±∞ by ±`reach` and NaN by 0, so that every bar can be drawn."""
    return np.asarray(np.nan_to_num(values, nan=0, posinf=reach, neginf=-reach))


def _finite_size(values: Array) -> Array:
    return np.abs(_drawable(values, 0))


def _dividers(at: Array, base: Array, each: Array, copies: Array, thickness: float) -> Array:
    """Return the starts and ends (2, m, 2) of the lines between copies in stacked bars."""
    is_roomy = np.abs(each) > _MIN_BLOCK * np.abs(each * (1 + copies)).max()
    bars = np.repeat(np.arange(len(copies)), copies * is_roomy)
    levels = base[bars] + each[bars] * (np.arange(len(bars)) - np.searchsorted(bars, bars) + 1)
    sides = (at[bars] - thickness / 2, at[bars] + thickness / 2)
    return np.array([np.column_stack([side, levels]) for side in sides])


class EvidencePlot(Plot):
    """Plots one row's log-odds as a waterfall: each term starts where the one above it ends."""

    def __init__(self, choose_row: Callable[[int], object]) -> None:
        super().__init__("Evidence", "log-odds of Y = 1", zoomable=False)
        self._row, self._features = 0, 1
        self.ends = (0.0, 1.0)  # of the axis that lists the terms
        self.sides = [
            Bars(self, f"for {y}", role=role) for y, role in ((1, "positive"), (0, "negative"))
        ]
        self.again = [Bars(self, role=side.style.role, opacity=0.4) for side in self.sides]
        self.totals = [Bars(self, role=role) for role in ("model", "good")]
        self.links = Segments(self, role="muted", width=1, dash="dot")
        self.dividers = Segments(self, role="paper", width=1)
        Line(self, given=True, role="ink", width=1.2).vertical(0)
        self.values = Labels(self, size=11.5, hollow=True)
        self.switches = DragHandles(
            self, pick=lambda i: choose_row(self._row ^ 1 << self._features - 1 - i), along="y"
        )

    def show_row(self, result: Result, row: int) -> None:
        x, terms = result.rows[row], result.evidence.terms[row]
        copies = np.array([0, *result.state.copies])
        sums = np.array([result.log_odds[row], result.logistic_scores[row]])
        reach = max(2.0, 1.5 * float(_finite_size(terms) @ (1 + copies)))
        each = _drawable(terms, reach)
        ends = np.cumsum(each * (1 + copies))
        starts, at = ends - each * (1 + copies), -np.arange(len(terms), dtype=float)
        below, totals = at[-1] - np.array([1.25, 2.25]), _drawable(sums, abs(ends[-1]))
        once = starts + each
        for first, again, side in zip(self.sides, self.again, (each >= 0, each < 0), strict=True):
            copied = side & (copies > 0)
            first.set(at[side], once[side], starts[side], _THICKNESS, sideways=True)
            again.set(at[copied], ends[copied], once[copied], _THICKNESS, sideways=True)
        self.again[0].update_style("counted again")
        self.again[1].update_style("" if ((each >= 0) & (copies > 0)).any() else "counted again")
        for bars, place, total in zip(self.totals, below, totals, strict=True):
            bars.set(place, total, 0, _THICKNESS, sideways=True)
        self.dividers.join(*_dividers(at, starts, each, copies, _THICKNESS)[..., ::-1])
        self.links.join(np.column_stack([ends, at]), np.column_stack([ends, [*at[1:], below[0]]]))

        texts = [
            f"{c + 1} × {_number(t)}" if c else _number(t)
            for t, c in zip(terms, copies.tolist(), strict=True)
        ]
        rights = np.concatenate([totals, np.maximum(starts, ends)]).clip(0)
        self.values.set(rights, [*below, *at], [*map(_number, sums), *texts], "right")
        names = [
            "prior",
            *(f"{symbol(i)} = {v}" for i, v in enumerate(x)),
            "Naive Bayes",
            "logistic",
        ]
        self.set_axes(y=Axis("term", ticks=dict(zip([*at, *below], names, strict=True))))
        self.set_title(f"Evidence in row {row_name(x)}")
        low, high = min(0, *ends, *totals), max(0, *ends, *totals)
        span = max(high - low, 0.5)
        self.ends = (below[1] - 0.6, 0.6)
        self.fit([low - 0.06 * span, high + 0.7 * span], self.ends, padding=0)
        self._row, self._features = row, len(x)
        self.switches.set(np.column_stack([np.zeros(len(x)), at[1:]]))


def _number(value: float) -> str:
    return "0/0" if np.isnan(value) else show(value, 3)


class WeightPlot(Plot):
    """Plots the weights as stacked bars: a feature's weight, then that of each copy."""

    def __init__(self, choose_feature: Callable[[int], object]) -> None:
        super().__init__("Weights, copies stacked", "feature", "weight", zoomable=False)
        self.stacks = [Bars(self, "Naive Bayes", role="model"), Bars(self, "logistic", role="good")]
        self.dividers = [Segments(self, role="paper", width=1.5) for _ in self.stacks]
        Line(self, given=True, role="ink", width=1).horizontal(0)
        self.values = Labels(self, role="paper", size=11.5, hollow=True)
        self.infinite = Labels(self, size=13)
        self.ends = (0.0, 1.0)  # of the axis that lists the features
        self.features = DragHandles(self, pick=choose_feature, along="x", reach=30)

    def show_weights(self, result: Result) -> None:
        copies = np.array(result.state.copies)
        places, thickness = np.arange(len(copies)), 0.42
        weights = np.array([result.naive_w, result.weights[: len(copies)]])
        reach = 1.2 * max(1.0, (_finite_size(weights) * (1 + copies)).max())
        each = _drawable(weights, reach) / np.where(np.isinf(weights), 1 + copies, 1)
        at, tops = places + thickness * np.array([[-0.52], [0.52]]), each * (1 + copies)
        for model, (stack, dividers) in enumerate(zip(self.stacks, self.dividers, strict=True)):
            stack.set(at[model], tops[model], 0, thickness)
            dividers.join(
                *_dividers(at[model], np.zeros(len(copies)), each[model], copies, thickness)
            )
        span = np.ptp([0, *tops.ravel()])
        legible = np.isfinite(weights) & (np.abs(each) > 0.11 * span) & (len(copies) <= 2)
        blocks = [(m, i, k) for m, i in np.argwhere(legible) for k in range(copies[i] + 1)]
        self.values.set(
            [at[m, i] for m, i, _ in blocks],
            [each[m, i] * (k + 0.5) for m, i, k in blocks],
            [f"{weights[m, i]:.2f}".replace("-", "−") for m, i, _ in blocks],
            "centre",
        )
        odd = ~np.isfinite(weights)
        marks = ["?" if np.isnan(weight) else show(weight) for weight in weights[odd]]
        self.infinite.set(at[odd], tops[odd] / 2, marks, "centre")
        name = symbol if len(copies) <= 6 else lambda i: str(i + 1)
        self.set_axes(x=Axis("feature", ticks={i: name(i) for i in range(len(copies))}))
        self.ends = (-0.55, len(copies) - 0.45)
        self.fit(self.ends, [0, *tops.ravel()], padding=(0, 0.05))
        self.features.set(np.column_stack([places, 0 * places]))


class ErrorPlot(Plot):
    def __init__(self, set_copies: Callable[[int], object]) -> None:
        super().__init__("Error against copies", y="error rate", zoomable=False)
        self.logistic = Line(self, "logistic", role="good", dash="dash")
        self.curves = [Curve(self, "Naive Bayes"), Curve(self, "on the rows", role="gold")]
        self.steps = [Dots(self, size=5), Dots(self, role="gold", symbol="s", size=5)]
        self.now = Dots(self, role="probe", size=10)
        self.handle = Handle(
            self, "", lambda to: set_copies(min(max(round(to[0]), 0), MAX_COPIES)), along="x"
        )

    def show_state(self, state: State) -> None:
        self.set_axes(x=Axis(f"extra copies of {symbol(state.copied - 1)}", whole=True))
        self.handle.set(state.copies[state.copied - 1])

    def show_errors(self, result: Result) -> None:
        state, least = result.state, float(result.logistic_error)
        both = [np.array(e, dtype=float) for e in (result.sweep.errors, result.sweep.data_errors)]
        for curve, steps, errors in zip(self.curves, self.steps, both, strict=True):
            curve.set(np.arange(len(errors)), errors)
            steps.set(np.arange(len(errors)), errors)
        if state.data:
            self.logistic.hide()
        else:
            self.logistic.horizontal(least)
        self.curves[0].update_style("if independent" if state.data else "Naive Bayes")
        count = state.copies[state.copied - 1]
        error = both[state.data is not None][count]
        values = np.concatenate([*both, [least]])
        low, span = values.min(), max(np.ptp(values), 0.02)
        self.now.set(count, error)
        self.set_note(f"now {show(error)}")
        self.fit([0, MAX_COPIES], [low - 0.3 * span, low + 1.3 * span], padding=(0.06, 0))
