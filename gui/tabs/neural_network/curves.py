"""Plots of training: the losses against the epoch, and the length of each layer's gradient."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.neural_network.training import Epoch, History
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Bars, Dots

_MAX_POINTS = 150  # on a curve, which is about one for every two pixels


def _thinned(numbers: Array, values: Array) -> tuple[Array, Array]:
    """The lowest and the highest value of each stretch of epochs, so that no spike is lost."""
    width = -(-2 * len(values) // _MAX_POINTS)
    if width <= 2:
        return numbers, values
    stretches = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    starts = width * np.arange(len(stretches))
    ends = starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)
    kept = np.unique(np.concatenate([[0, len(values) - 1], *ends]))
    return numbers[kept], values[kept]


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Loss", Axis("epoch", whole=True), "cross-entropy")
        self.cursor_line = Line(self, role="muted", width=1, dash="dash")
        self.test = Curve(self, "test", role="good", width=1.5)
        self.training = Curve(self, "training", role="model", width=1.5)
        self.now, self.test_now = Dots(self, role="model"), Dots(self, role="good", symbol="s")

    def draw(self, history: History, epoch: Epoch) -> None:
        record = history.record
        self.training.set(*_thinned(record.numbers, record.losses))
        self.now.set(epoch.number, epoch.loss)
        note = f"training {show(epoch.loss, 3)}"
        if epoch.test_loss is None:
            self.test.hide()
            self.test_now.hide()
        else:
            self.test.set(*_thinned(record.numbers, record.test_losses))
            self.test_now.set(epoch.number, epoch.test_loss)
            note += f", test {show(epoch.test_loss, 3)}"
        self.set_note(note)
        highest = max(record.losses.max(), record.test_losses.max())
        is_log = bool(highest > 30 * max(1, record.losses[0]))
        self.set_axes(y=Axis("cross-entropy", log=is_log))
        self.cursor_line.vertical(epoch.number)
        lowest = record.losses[record.losses > 0].min(initial=1) if is_log else 0
        self.fit([0, max(1, history.plan.epochs)], [lowest, highest], padding=(0.03, 0.06))


class GradientPlot(Plot):
    """A bar for each layer, on a scale that holds still while the epochs play."""

    def __init__(self) -> None:
        super().__init__(
            "Each layer's gradient", Axis("layer", whole=True), Axis("length", log=True)
        )
        self.bars = Bars(self, "now", role="model", opacity=0.75)
        self.start = Dots(self, "at the start", role="ink", symbol="d", size=7)

    def draw(self, history: History, epoch: Epoch) -> None:
        norms, now = history.record.gradient_norms, epoch.gradient_norms
        layers, positive = np.arange(len(now)) + 1, norms[norms > 0]
        lowest = positive.min(initial=1) / 3
        self.bars.set(layers, np.maximum(now, lowest / 10), lowest / 10)
        self.start.set(layers[norms[0] > 0], norms[0][norms[0] > 0])
        self.set_note("" if now.all() else "no bar: exactly 0")
        self.fit([0.4, len(now) + 0.6], [lowest, 2 * positive.max(initial=lowest)], padding=0)
