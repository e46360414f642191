"""The training examples where the last hidden layer puts them."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.neural_network.pictures import hidden_space
from mlchalk.engine.topics.neural_network.state import State
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots

from .decision import Decision

_RANGES = {"tanh": (-1, 1), "sigmoid": (0, 1)}


class HiddenSpacePlot(Plot):
    def __init__(self) -> None:
        super().__init__("The last hidden layer", "unit 1", "unit 2")
        self.decision = Decision(self)
        self.grid_lines = Curve(self, "the plane's grid", role="muted", width=0.8, opacity=0.55)
        self.dots: dict[int, Dots] = {}

    def draw(self, state: State, weights: Layers, *, names_classes: bool) -> None:
        space, points = hidden_space(state, weights), state.points
        self.set_title("The last hidden layer" if state.hidden else "The inputs")
        self.set_axes(*space.axes)
        is_sample = len(space.rows) < len(points)
        self.set_note(f"{len(space.rows):,} of {len(points):,} points" if is_sample else "")
        target = np.asarray(points.target)[space.rows]
        for c, name in enumerate(points.classes):
            if c not in self.dots:
                self.dots[c] = Dots(self, **class_style(c))
            self.dots[c].update_style(name if names_classes else "", size=dot_size(2 * len(target)))
        for c, dots in self.dots.items():
            dots.at(space.xy[target == c])
        if space.grid is None:
            self.grid_lines.hide()
        else:
            self.grid_lines.set(space.grid[..., 0], space.grid[..., 1])
        if (readout := space.readout) is None:
            self.decision.hide()
        else:

            def scores(xs: Array, ys: Array) -> Array:
                b, across, up = readout.T[:, :, None, None]
                return np.asarray(b + across * xs + up * ys[:, None])

            self.decision.draw(scores, len(readout))
        if state.hidden[-1:] == (2,) and state.activation in _RANGES:
            self.fit(_RANGES[state.activation], _RANGES[state.activation])
        else:
            self.fit(space.xy[:, 0], space.xy[:, 1], padding=0.1)
