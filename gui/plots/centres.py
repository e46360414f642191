"""The starting centres of a clustering, to drag, and the trails that the centres leave."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair

from .canvas import Canvas
from .layer_style import class_style
from .lines import Curve
from .plot import DragHandles
from .shapes import Dots

Start = tuple[tuple[float, ...], ...]


class Centres:
    """Layers on a canvas. A drag calls `edit` with all the starting centres."""

    def __init__(self, canvas: Canvas, name: str, edit: Callable[[Start], object]) -> None:
        self.canvas, self._edit, self._start = canvas, edit, Start()
        self._trails = Curve(canvas, "trail", role="ink", width=1.4)
        self._stops = Dots(canvas, role="ink", size=5)
        self._rims = Dots(canvas, role="ink", size=21)
        self._marks: list[Dots] = []  # each in its cluster's colour
        self._crosses = Dots(canvas, role="paper", symbol="+", size=10)
        self._in_legend = Dots(canvas, name, role="ink", symbol="+")
        self._starts = Dots(
            canvas, "start", given=True, role="probe", symbol="s", hollow=True, size=14, width=2.4
        )
        self._handles = DragHandles(canvas, move=self._move)
        layers = self._trails, self._stops, self._rims, None, self._crosses, self._starts
        for depth, layer in enumerate(layers, Dots.depth + 2):
            if layer:
                layer.set_depth(depth)

    def _move(self, index: int, to: Pair) -> None:
        moved = tuple(self.canvas.plane.lift(to, self._start[index])[0].tolist())
        self._edit((*self._start[:index], moved, *self._start[index + 1 :]))

    def show_start(self, start: Start) -> None:
        """Show the starting centres, or none if they are not points of the canvas's data."""
        self._start = start if start and len(start[0]) == self.canvas.points.d else ()
        xy = self.canvas.plane.project(self._start)
        self._starts.at(xy)
        self._handles.set(xy)

    def show_path(self, path: Array) -> None:
        """Draw the centres (steps, k, d) at each step so far. The last are the present ones."""
        plane, k = self.canvas.plane, path.shape[1]
        xy = plane.project(path).reshape(len(path), k, 2)
        self._trails.set(*xy.T if len(path) > 1 else ([], []))
        self._stops.at(xy[1:-1] if len(path) * k < 200 else [])
        while len(self._marks) < k:
            role = class_style(len(self._marks))["role"]
            self._marks.append(Dots(self.canvas, role=role, size=17))
            self._marks[-1].set_depth(Dots.depth + 5)
        for j, mark in enumerate(self._marks):
            mark.at(xy[-1, j : j + 1])
        self._rims.at(xy[-1])
        self._crosses.at(xy[-1])
        self._in_legend.set(np.nan, np.nan)
