"""The cloud in three dimensions, with the line or plane that it is projected onto."""

import numpy as np

from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.topics.pca.result import FLATTEN_STEPS, Result
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.lines import Curve, Segments
from mlchalk.gui.plots.plot3d import Plot3D
from mlchalk.gui.plots.shapes import Dots, Polygon

from .lines import MAX_SEGMENTS

_MAX_DRAWN = 3000
_CORNERS = np.array([(1, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0), (1, 1, 0)])


class CloudPlot(Plot3D):
    """Up to three features are drawn as they are. More are drawn by their first three scores."""

    def __init__(self) -> None:
        self._shown: tuple[Result, int] | None = None
        super().__init__("The cloud", self._place_layers, reach=(0.92, 0.8))
        self.feature_axes = Arrows(self, role="muted", width=1)
        self.feature_names = Labels(self, role="muted", hollow=True)
        self.sheet = Polygon(self, "plane of u₁ and u₂", opacity=0.13)
        self.rim = Curve(self, width=1.2)
        self.errors = Segments(self, "error", role="bad", width=1, opacity=0.6)
        self.points = Dots(self, "data", given=True, role="positive")
        self.feet = Dots(self, "projection", role="model", symbol="d")
        self.directions = Arrows(self, role="ink", width=2.2)
        self.names = Labels(self, size=14)

    def draw(self, result: Result, step: int) -> None:
        self._shown = result, step
        d, n = result.state.points.d, len(result.X)
        self.set_caption(
            f"A projection of {d:,} features on the first three directions." if d > 3 else ""
        )
        self.set_note(f"the first {_MAX_DRAWN:,} points" if n > _MAX_DRAWN else "")
        self._place_layers()

    def _place_layers(self) -> None:
        if self._shown is None:
            return
        result, step = self._shown
        d, k = result.state.points.d, min(3, result.state.components)
        U = np.eye(3)
        if d <= 3:
            U[:d, :d] = result.spectrum.directions
        scores = result.first_scores[:_MAX_DRAWN]
        scores = scores / (np.linalg.norm(scores, axis=1).max() or 1)
        moved = scores * np.where(np.arange(3) < k, 1, 1 - step / FLATTEN_STEPS)
        points, feet = self.seen(scores @ U), self.seen(moved @ U)
        size = dot_size(len(points))
        self.points.update_style(size=size - 2)
        self.feet.update_style(size=size - 3)
        self.points.at(points)
        self.feet.at(feet if k < min(d, 3) else [])
        self.errors.join(points[:MAX_SEGMENTS], feet[:MAX_SEGMENTS])
        reach = 0.85 * np.abs(scores).max(axis=0) * (np.arange(3) < k)
        outline = self.seen(_CORNERS * reach @ U).T
        self.rim.set(*outline)
        if k > 1:
            self.sheet.set(*outline)
        else:
            self.sheet.hide()
        count = min(d, 3)
        lengths = np.maximum(2 * scores.std(axis=0), 0.25)[:count, None]
        tips = self.seen(lengths * U[:count])
        self.directions.set((0, 0), tips)
        self.names.set(tips[:, 0], tips[:, 1], [f"u{lowered(j + 1)}" for j in range(count)])
        ends = self.seen(0.8 * np.eye(3)[: d if d <= 3 else 0])
        self.feature_axes.set((0, 0), ends)
        self.feature_names.set(
            ends[:, 0], ends[:, 1], result.state.points.axes[: len(ends)], "below"
        )
