"""The training and the test error against the depth limit, or against the price of a leaf."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.trees.pruning import Sweep
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots


class ErrorsPlot(Plot):
    """Dragging the marker calls `move` with a value of the setting on the x axis."""

    def __init__(self, title: str, x: Axis, move: Callable[[float], object]) -> None:
        super().__init__(title, x, "error, %")
        self.training = Curve(self, "training", role="muted", dash="dash", width=1.6)
        self.test = Curve(self, "test", role="model")
        self.least = Dots(self, "least", role="good", symbol="d", size=7)
        self.marker = Handle(self, "", lambda to: move(max(0, to[0])), along="x", role="gold")

    def draw(self, sweep: Sweep, data: Dataset, now: float, end: float) -> None:
        """Draw up to x = `end`. On an axis that is not whole, each error holds until the next."""
        x = np.append(sweep.values, max(end, sweep.values[-1]))
        picked = np.append(np.arange(len(sweep.values)), -1)
        if not self.axes[0].whole:
            x, picked = x.repeat(2)[1:], picked.repeat(2)[:-1]
        training = 100 * sweep.training / len(data)
        self.training.set(x, training[picked])
        top = training[sweep.values <= end].max()
        if sweep.test is None or data.test is None:
            self.test.hide()
            self.least.hide()
        else:
            test = 100 * sweep.test / len(data.test)
            self.test.set(x, test[picked])
            self.least.set(sweep.values[test == test.min()], test[test == test.min()])
            top = max(top, test[sweep.values <= end].max())
        self.marker.set(min(now, end))
        self.fit([0, end], [0, top or 1], padding=(0.04, 0.1))
