"""The layers that show what a network predicts over a plane."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.neural_network.pictures import output_probabilities
from mlchalk.gui.plots.fields import Contours, Regions, Shading
from mlchalk.gui.plots.plot import Plot

Scores = Callable[[Array, Array], Array]  # (xs, ys) -> the output's z (outputs, rows, columns)
_MAX_OUTLINED = 6  # classes


class Decision:
    """Two classes are shaded by their probability, and more by the likeliest class."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.shading, self.regions = Shading(plot, opacity=0.42), Regions(plot, opacity=0.2)
        self.outlines = [Contours(plot, width=1.6) for _ in range(_MAX_OUTLINED)]

    def hide(self) -> None:
        for layer in (self.shading, self.regions, *self.outlines):
            layer.hide()

    def show_values(self, values: Scores) -> None:
        """Shade by values (rows, columns) from −1 to 1, with no boundary."""
        self.hide()
        self.shading.set(values)

    def draw(self, scores: Scores, outputs: int) -> None:
        def lead(c: int, xs: Array, ys: Array) -> Array:
            """How far class c is ahead of the best other one."""
            z = self.plot.grid(scores)
            return np.asarray(z[0] if outputs == 1 else z[c] - np.delete(z, c, axis=0).max(axis=0))

        self.hide()
        if outputs == 1:
            self.shading.set(lambda xs, ys: 2 * output_probabilities(self.plot.grid(scores))[0] - 1)
        else:
            self.regions.set(lambda xs, ys: self.plot.grid(scores).argmax(axis=0), outputs)
        for c in range(outputs if outputs <= _MAX_OUTLINED else 0):
            self.outlines[c].set(partial(lead, c))
