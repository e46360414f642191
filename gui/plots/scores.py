"""Each point at its score: a picture on which the boundary is exact in any number of features."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import SIGNS, Dataset

from .axis import Axis
from .canvas import dot_size
from .layer_style import class_style
from .lines import Line
from .plot import DragHandles, Plot
from .shapes import Dots

_GOLDEN = (5**0.5 - 1) / 2  # multiples of it spread evenly, and each point keeps its height


class ScorePlot(Plot):
    """Has a row for each class, with its test points in a row of their own, drawn hollow."""

    def __init__(
        self,
        label: str,
        select: Callable[[int], object],
        *,
        boundary: float = 0,
        has_margins: bool = False,
    ) -> None:
        super().__init__("Each point's score", label, Axis(ticks={0: "data"}))
        self._label, self._lines_at = label, [boundary, *((-1, 1) if has_margins else ())]
        self.boundary = Line(self, "boundary", role="ink", width=2.2)
        self._margins = [
            Line(self, name, role="ink", width=1.2, dash="dash") for name in ("margins", "")
        ]
        self.training = [Dots(self, **class_style(index)) for index in (0, 1)]
        self.test = [Dots(self, hollow=True, width=1.2, **class_style(index)) for index in (0, 1)]
        self._probe = Line(self, "probe", role="probe", width=1.4, dash="dot")
        self._ring = Dots(self, role="gold", hollow=True, size=21, width=2.5)
        self.picks = DragHandles(self, pick=select, reach=7)

    def reveal(self, revealed: bool) -> None:
        if not revealed:
            self.picks.set([])
        super().reveal(revealed)

    def draw(
        self,
        data: Dataset,
        scores: Array,
        test_scores: Array,
        selected: int | None,
        probe: float | None = None,
    ) -> None:
        """Draw the training points at `scores` (n,), and any test points at `test_scores` (m,)."""
        spacing, ticks = 2 if len(test_scores) else 1, dict[float, str]()
        for index, name in enumerate(data.classes or ("data",)):
            ticks[spacing * index] = f"y = {name}" if name in SIGNS else name[:12]
            if len(test_scores):
                ticks[spacing * index - 1] = "test"
        self.set_axes(self._label, Axis(ticks=ticks))
        places = self._draw_rows(self.training, data, scores, spacing, 0)
        self._draw_rows(self.test, data.test or data.taken([]), test_scores, spacing, -1)
        self.picks.set(places)
        self._ring.at([] if selected is None else places[selected : selected + 1])
        for line, score in zip((self.boundary, *self._margins), self._lines_at, strict=False):
            line.vertical(score)
        if probe is None:
            self._probe.hide()
        else:
            self._probe.vertical(probe)
        across = np.concatenate([scores, test_scores, self._lines_at])
        self.fit(across, [min(ticks) - 0.5, max(ticks) + 0.5], padding=(0.05, 0))

    def _draw_rows(
        self, layers: list[Dots], data: Dataset, scores: Array, spacing: int, shift: int
    ) -> Array:
        """Draw each class in its row, and return the points' places (n, 2)."""
        rows = np.zeros(len(scores)) if data.target is None else data.target[: len(scores)]
        heights = spacing * rows + shift + 0.7 * (_GOLDEN * np.arange(len(scores)) % 1 - 0.5)
        places, groups = np.column_stack([scores, heights]), rows + (data.target is None)
        for index, dots in enumerate(layers):
            dots.update_style(size=min(8, dot_size(len(scores))))
            dots.at(places[groups == index])
        return places
