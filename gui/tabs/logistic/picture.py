"""The base class of the logistic tab's pictures, and their helpers for bar charts of words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State, has_numbers
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars
from mlchalk.gui.tabs.view import View

STEPS = Axis("updates made", whole=True)
LogisticView = View[State, Result]


class Picture(QWidget):
    """The plots for one choice of the Show setting. Its methods match those of a `View`."""

    def __init__(self, view: LogisticView) -> None:
        super().__init__()
        self.view = view
        self.ranked_plots: list[Plot] = []  # their order of words is an answer, to be concealed
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def shows(self, plot: Plot) -> bool:
        return self.isAncestorOf(plot)

    def show_state(self, state: State) -> None:
        pass

    def draw(self, result: Result, step: int) -> None:
        raise NotImplementedError

    def reveal(self, revealed: bool) -> None:
        if not revealed:
            for plot in self.ranked_plots:
                name_rows(plot, ())


def source_note(result: Result) -> str:
    """Name the data, so that an exported or projected plot still says what its data is."""
    if has_numbers(result.state):
        return counted(len(result.state.dataset), "point")
    emails = result.state.emails
    return "synthetic emails" if emails.seed is not None else emails.name


def formatted(values: ArrayLike, digits: int = 5) -> list[str]:
    return [show(value, digits) for value in np.atleast_1d(values)]


def name_rows(plot: Plot, names: Sequence[str]) -> Array:
    """Name the rows of a plot of sideways bars, from the top down, and give their places."""
    rows = -np.arange(len(names))
    plot.set_axes(y=Axis(plot.axes[1].label, ticks=dict(zip(rows.tolist(), names, strict=True))))
    return rows


def fit_rows(plot: Plot, values: ArrayLike, count: int, padding: float = 0.06) -> None:
    plot.fit(np.append(values, 0), [0.6, 0.4 - max(count, 1)], padding=(padding, 0))


def fit_about_zero(plot: Plot, values: ArrayLike, count: int) -> None:
    """Centre the x axis on zero, with one tick on each side however narrow the plot is."""
    reach = float(np.abs(values).max()) or 1.0
    unit = 10.0 ** np.floor(np.log10(reach))
    tick = float(np.floor(reach / unit) * unit)
    ticks = {place: show(place) for place in (-tick, 0.0, tick)}
    plot.set_axes(x=Axis(plot.axes[0].label, ticks=ticks))
    fit_rows(plot, [-reach, reach], count)


class SignedBars:
    """A bar for each word: rightwards and blue for spam, leftwards and orange for ham."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        Line(plot, role="muted", width=1).vertical(0)
        self.ham = Bars(plot, "towards ham", role="negative")
        self.spam = Bars(plot, "towards spam", role="positive")

    def set(self, names: Sequence[str], values: Array) -> None:
        rows = name_rows(self.plot, names)
        self.ham.set(rows, np.minimum(values, 0), sideways=True)
        self.spam.set(rows, np.maximum(values, 0), sideways=True)
