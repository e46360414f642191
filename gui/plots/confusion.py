"""A confusion matrix, drawn as tiles."""

from collections.abc import Sequence

import numpy as np

from mlchalk.engine.core.arrays import Array

from .axis import Axis
from .plot import Plot
from .tiles import Tile, Tiles


class ConfusionPlot(Plot):
    repeats_table = True

    def __init__(self, title: str = "Confusion matrix") -> None:
        super().__init__(title, "predicted class", "true class", zoomable=False)
        self._right = Tiles(self, "right", role="good", size=16)
        self._wrong = Tiles(self, "wrong", role="bad", size=16)

    def show_counts(self, counts: Array, classes: Sequence[str]) -> None:
        """Draw counts (k, k), with a row for each true class. A tint is a share of its row."""
        k, shares = len(classes), counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        across, up = ({way * i: name for i, name in enumerate(classes)} for way in (1.0, -1.0))
        self.set_axes(Axis("predicted class", ticks=across), Axis("true class", ticks=up))
        tiles = [
            Tile(j, -i, (f"{count:,}",), 0.1 + 0.55 * shares[i, j] if count else 0)
            for (i, j), count in np.ndenumerate(counts)
        ]
        self._right.set([tile for tile in tiles if tile.x == -tile.y])
        self._wrong.set([tile for tile in tiles if tile.x != -tile.y])
        self.fit([-0.5, k - 0.5], [0.5 - k, 0.5], padding=0)
