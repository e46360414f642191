"""The plots of distances between random points in a cube, as its dimension grows."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.neighbours.crowding import CUBE_POINTS, MAX_DIMENSION, Crowding
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Band, Dots

_RELATIVE = "distance ÷ mean distance"
_EDGES = np.linspace(0, 3, 76)
_DIMENSIONS = np.unique(np.geomspace(1, MAX_DIMENSION, 120).round().astype(int))


def _outline(cube: Crowding, d: int) -> tuple[Array, Array]:
    """The corners of the histogram of the relative distances in d dimensions."""
    counts = np.histogram(cube.distances[d - 1] / cube.mean[d - 1], _EDGES)[0]
    return _EDGES.repeat(2), np.concatenate([[0], counts.repeat(2), [0]])


class HistogramPlot(Plot):
    def __init__(self) -> None:
        super().__init__(
            f"Distances to {CUBE_POINTS} points", _RELATIVE, Axis("points", whole=True)
        )
        self.plane = Band(self, "d = 2", role="muted", opacity=0.3)
        self.bars = Band(self, role="model", opacity=0.7)

    def draw(self, cube: Crowding, d: int) -> None:
        x, flat = _outline(cube, 2)
        self.plane.set(x, 0, flat)
        counts = _outline(cube, d)[1] if d else 0 * flat
        self.bars.update_style(f"d = {d:,}")
        self.bars.set(x, 0, counts)
        self.fit(
            [0, x[flat + counts > 0].max()], [0, 1.08 * max(flat.max(), counts.max())], padding=0
        )


class SpreadPlot(Plot):
    def __init__(self, choose: Callable[[int], None]) -> None:
        """`choose` is called with each dimension that the handle is dragged to."""
        super().__init__(
            "Nearest and farthest", Axis("dimension d", log=True), _RELATIVE, zoomable=False
        )
        self.band = Band(self, role="model", opacity=0.12)
        self.farthest = Curve(self, "farthest", role="negative", dash="dash")
        self.nearest = Curve(self, "nearest", role="positive")
        self.now = Dots(self, role="model")
        self.handle = Handle(
            self, "", lambda to: choose(min(max(1, round(to[0])), MAX_DIMENSION)), along="x"
        )

    def draw(self, cube: Crowding, d: int) -> None:
        low, high = cube.nearest / cube.mean, cube.farthest / cube.mean
        self.band.set(_DIMENSIONS, low[_DIMENSIONS - 1], high[_DIMENSIONS - 1])
        self.nearest.set(_DIMENSIONS, low[_DIMENSIONS - 1])
        self.farthest.set(_DIMENSIONS, high[_DIMENSIONS - 1])
        self.now.at([(d, low[d - 1]), (d, high[d - 1])] if d else [])
        self.set_note(f"ratio {show(cube.ratio(d), 3)}" if d else "")
        self.fit([1, MAX_DIMENSION], [0, high.max()], padding=0.04)
