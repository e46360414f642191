"""One row beside what its first scores rebuild: as curves, or as images."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.topics.pca.result import Result
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.fields import Cells
from mlchalk.gui.plots.lines import Curve, Segments
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots

_MAX_NAMED, _MAX_DOTS = 8, 60
_ACROSS, _DOWN = 4, 2  # the small images: the mean, and then the first directions


class RowPlot(Plot):
    def __init__(self) -> None:
        super().__init__("One row, rebuilt", "feature", "value")
        self.errors = Segments(self, "error", role="bad", width=1.4)
        self.mean = Curve(self, "mean", role="muted", width=1.2, dash="dot")
        self.original = Curve(self, "the row", given=True, role="positive")
        self.rebuilt = Curve(self, "rebuilt", dash="dash")
        self.dots = Dots(self, given=True, role="positive"), Dots(self, symbol="d")

    def draw(self, result: Result, step: int) -> None:
        points, original = result.state.points, result.X[result.state.row - 1]
        rebuilt, numbers = (
            result.rebuilt_from(result.row_in_full[:step]),
            np.arange(1, points.d + 1),
        )
        ticks = {float(j): name for j, name in enumerate(points.feature_names, 1)}
        self.set_axes(Axis("feature", whole=True, ticks=ticks if points.d <= _MAX_NAMED else None))
        self.set_note(f"from {counted(step, 'component')}")
        self.mean.set(numbers, result.mean)
        self.original.set(numbers, original)
        self.rebuilt.set(numbers, rebuilt)
        few = slice(0, points.d if points.d <= _MAX_DOTS else 0)
        ends = [np.column_stack([numbers, values])[few] for values in (original, rebuilt)]
        self.errors.join(*ends)
        for dots, places in zip(self.dots, ends, strict=True):
            dots.at(places)
        self.fit([0.6, points.d + 0.4], [original, result.mean, rebuilt], padding=(0.01, 0.15))


class ImagePlot(Plot):
    """The row and its rebuilt form, above the images that are added up to rebuild it."""

    def __init__(self) -> None:
        super().__init__("One row, rebuilt", square=True, axes=False, zoomable=False)
        self.original = Cells(self, given=True, role="ink", opacity=1)
        self.rebuilt, self.mean = (Cells(self, role="ink", opacity=1) for _ in range(2))
        self.directions = [Cells(self) for _ in range(_ACROSS * _DOWN - 1)]
        self.directions[0].update_style("negative to positive")
        self.names = Labels(self, hollow=True, size=13)

    def draw(self, result: Result, step: int) -> None:
        state = result.state
        width, height = state.image_width, state.points.d // max(1, state.image_width)
        if not width:
            return
        original, tall = result.X[state.row - 1], min(1.5, height / width)
        low, high = (extreme([original, result.mean]) for extreme in (np.min, np.max))
        names: list[tuple[float, float, str]] = []

        def put(
            cells: Cells,
            row: Array,
            limits: tuple[float, float],
            place: tuple[float, float, float],
            name: str,
        ) -> None:
            x, y, size = place
            image = row.reshape((height, width), order="F" if state.by_columns else "C")
            cells.set(image, *limits, (x + 0.05, y, size - 0.1, (0.1 - size) * tall))
            names.append((x + size / 2, y - 0.04, name))

        rebuilt = result.rebuilt_from(result.row_in_full[:step])
        put(self.original, original, (low, high), (0, 0, 2), f"row {state.row:,}")
        put(self.rebuilt, rebuilt, (low, high), (2, 0, 2), f"from {counted(step, 'component')}")
        places = [
            (i % _ACROSS, -(2 + i // _ACROSS) * tall - 0.25 * (1 + i // _ACROSS), 1)
            for i in range(_ACROSS * _DOWN)
        ]
        put(self.mean, result.mean, (low, high), places[0], "mean")
        for j, cells in enumerate(self.directions):
            if j >= step:
                cells.hide()
                continue
            u, z = result.spectrum.directions[j], result.row_in_full[j]
            name = f"{'−' if z < 0 else '+'} {show(abs(z), 3)} u{lowered(j + 1)}"
            put(cells, u, (-abs(u).max(), abs(u).max()), places[j + 1], name)
        x, y, texts = zip(*names, strict=True)
        self.names.set(x, y, texts)
        more = step - len(self.directions)
        self.set_note(f"{more:,} more are added, and not shown" if more > 0 else "")
        self.fit([0, _ACROSS], [places[-1][1] - tall, 0.3], padding=0)
