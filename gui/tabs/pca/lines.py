"""The lines that PCA draws over the points: the user's direction, and the first eigenvector."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.topics.pca.result import Result
from mlchalk.engine.topics.pca.state import State
from mlchalk.gui.plots.annotations import Arrows
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.lines import Line, Segments
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.theme.style import Dash

MAX_SEGMENTS = 400  # more would be a solid patch
PREPARATION_STYLES: tuple[tuple[str, Dash], ...] = (
    ("model", "solid"),
    ("good", "dash"),
    ("negative", "dashdot"),
)


def _on_plane(canvas: Canvas, vectors: Array) -> Array:
    """The shown entries (m, 2) of points or directions (m, d)."""
    return canvas.plane.project(vectors)


def _draw_line(line: Line, through: Array, along: Array) -> None:
    line.set(along[1], -along[0], along[0] * through[1] - along[1] * through[0])


class DirectionLayers:
    def __init__(self, canvas: Canvas, turn: Callable[[Pair], object]) -> None:
        self.canvas, self._turn = canvas, turn
        self.centre: Array = np.zeros(2)
        self.errors = Segments(canvas, "error", role="bad", width=1, opacity=0.7)
        self.line = Line(canvas, given=True, role="probe", width=2)
        self.feet = Dots(canvas, "projection", role="model", symbol="d", size=7)
        self.best = Line(canvas, "first eigenvector", role="good", width=2.2, dash="dash")
        self.iterate = Arrows(canvas, "power iteration", role="ink", width=2)
        self.handle = Handle(canvas, "your direction", self._drag)
        self._reach = 1.0

    def _drag(self, to: Pair) -> None:
        offset = to - self.centre
        if length := np.hypot(*offset):
            x, y = (float(f"{each:.3g}") for each in offset / length)
            self._turn((x, y))

    def show_state(self, state: State) -> None:
        xy = self.canvas.xy
        if state.show != "turn" or not len(xy) or state.plane.is_line:
            self.line.hide()
            self.handle.hide()
            return
        self.centre = xy.mean(axis=0) if state.centred else np.zeros(2)
        along = np.divide(state.direction, np.hypot(*state.direction))
        # The handle runs round an ellipse that lies within the points' range, in any units.
        half_ranges = np.ptp(np.vstack([xy, self.centre]), axis=0) / 2
        half_ranges = np.where(half_ranges > 0, half_ranges, half_ranges.max() or 1)
        self._reach = 0.9 / np.hypot(*(along / half_ranges))
        _draw_line(self.line, self.centre, along)
        self.handle.set(self.centre + self._reach * along)

    def draw(self, result: Result, step: int) -> None:
        hidden: list[Layer] = [self.best, self.iterate, self.errors, self.feet]
        state, canvas = result.state, self.canvas
        if state.show == "turn":
            centre, u = _on_plane(canvas, np.array([result.mean, result.u]))
            xy = _on_plane(canvas, result.X[:MAX_SEGMENTS])
            feet = centre + np.outer((xy - centre) @ u, u)
            self.errors.join(xy, feet)
            self.feet.at(feet)
            is_cut = len(result.X) > MAX_SEGMENTS
            canvas.set_note(f"the first {MAX_SEGMENTS} are projected" if is_cut else "")
            del hidden[2:]
            if state.show_best:
                pair = np.array([result.spectrum.directions[0], result.power_path[step]])
                best, iterate = _on_plane(canvas, pair)
                _draw_line(self.best, centre, best)
                self.iterate.set(centre, centre + 0.8 * self._reach * iterate)
                hidden.clear()
        else:
            canvas.set_note("")
        for layer in hidden:
            layer.hide()


class PreparationLayers:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.lines = [
            Line(canvas, role=role, dash=dash, width=2.2) for role, dash in PREPARATION_STYLES
        ]
        self.origin = Dots(canvas, "origin", role="ink", symbol="+", size=13)

    def draw(self, result: Result) -> None:
        canvas = self.canvas
        if result.state.show != "preparation":
            for layer in (*self.lines, self.origin):
                layer.hide()
            canvas.include([])
            return
        for line, preparation in zip(self.lines, result.preparations, strict=True):
            line.update_style(preparation.name)
            _draw_line(line, *_on_plane(canvas, np.array([preparation.through, preparation.along])))
        origin, xy = _on_plane(canvas, result.preparations[-1].through), canvas.xy
        is_near = len(xy) and (np.abs(origin - xy.mean(axis=0)) < 1.3 * np.ptp(xy, axis=0)).all()
        self.origin.at(origin if is_near else [])
        canvas.include(origin if is_near else [])
