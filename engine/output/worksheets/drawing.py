"""A problem's figure as paths and labels, for Typst and LaTeX alike.

Lengths are in points, from the bottom left corner.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import Figure, Trace
from mlchalk.engine.grading.blanks import Blank
from mlchalk.engine.grading.picture_blanks import LineBlank, PickBlank, PlaceBlank

# For paper, by the roles that assets/lessons/lib.typ knows.
PALETTE = {
    "ink": "#14181f",
    "muted": "#4d5663",
    "line": "#c2c8d0",
    "accent": "#1f5fbf",
    "tint": "#ecf2fb",
    "answer": "#bb2020",
}
FONT_SIZE = 8
_COLOURS = ("#b34f00", "#0b66b3", "#087554", "#b5177d", "#806400", "#6b3fc4")  # by class
# Each class's polygon: its corners, its radius, and the angle of its first corner in degrees.
_SHAPES = ((3, 4.2, 90), (20, 3.0, 0), (4, 3.8, 45), (4, 3.9, 0), (5, 3.6, 90), (3, 4.2, 270))
_LEFT, _BOTTOM, _TOP, _RIGHT, _LEGEND_ROW = 28, 26, 15, 9, 11
_LETTER_WIDTH = 4.2


class Path(NamedTuple):
    points: list[list[float]]
    colour: str
    width: float  # with 0, it is filled
    is_dashed: bool = False


class Label(NamedTuple):
    x: float
    y: float  # of the middle of its letters
    text: str
    side: Literal["left", "center", "right"] = "center"  # the side that is at x
    colour: str = PALETTE["ink"]


class Drawing(NamedTuple):
    width: float
    height: float
    paths: list[Path]
    labels: list[Label]


def drawing(figure: Figure, answers: Sequence[Blank] = (), side: float = 170) -> Drawing:
    """The figure, about `side` high, with the right answer drawn for each of `answers` on it."""
    return _Drawer(figure, side).draw(answers)


def _path(points: ArrayLike, colour: str, width: float, is_dashed: bool = False) -> Path:
    return Path(np.round(np.asarray(points, float), 2).tolist(), colour, width, is_dashed)


def _polygon(centre: Array, corners: int, radius: float, first: float = 0) -> Array:
    angles = np.radians(first) + np.linspace(0, 2 * np.pi, corners + 1)
    return np.asarray(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def _symbol(centre: Array, look: int | None) -> Path:
    if look is None:
        return _path(_polygon(centre, 20, 2.5), PALETTE["ink"], 0)
    return _path(_polygon(centre, *_SHAPES[look % len(_SHAPES)]), _COLOURS[look % len(_COLOURS)], 0)


def grid_step(span: float, length: float) -> float:
    """The gap between a grid's lines, on an axis `length` points long. A whole one is preferred."""
    steps = [m * 10.0 ** (int(np.log10(span)) + p) for p in range(-3, 2) for m in (1, 2, 5)]
    step = next(s for s in steps if s / span * length >= 6 and span / s <= (25 if s == 1 else 14))
    return max(step, 1) if span >= 5 else step


def _ticks(low: float, high: float, length: float) -> Iterator[tuple[float, str]]:
    """Where the grid's lines go, each with its label or none."""
    span = high - low
    step = grid_step(span, length)
    counts = range(int(np.ceil(low / step - 1e-9)), int(np.floor(high / step + 1e-9)) + 1)
    texts = {count: show(round(count * step, 12) + 0.0, 6) for count in counts}
    needed = _LETTER_WIDTH * max(map(len, texts.values())) + 4
    every = next((n for n in (1, 2, 5) if n * step / span * length >= needed), 10)
    for count, text in texts.items():
        yield count * step, "" if count % every else text


def _clipped(points: Array, low: Array, high: Array) -> Iterator[list[Array]]:
    """The runs of a line through `points` (m, 2) that lie in a box."""
    run: list[Array] = []
    for start, end in pairwise(points):
        along = np.where(np.abs(end - start) < 1e-9, 1e-9, end - start)
        limits = np.sort([(low - 1e-6 - start) / along, (high + 1e-6 - start) / along], axis=0)
        first, last = np.max([0, *limits[0]]), np.min([1, *limits[1]])
        if first <= last:
            run = [*(run or [start + first * along]), start + last * along]
        if run and not (first <= last == 1):
            yield run
            run = []
    if run:
        yield run


class _Drawer:
    def __init__(self, figure: Figure, side: float) -> None:
        self.figure = figure
        self.low, high = np.transpose([figure.x_range, figure.y_range]).astype(float)
        self.span, room = high - self.low, side * np.array([1.2, 1])
        self.size = self.span * min(room / self.span) if figure.is_square else room * (1, 0.85)
        self.width = _LEFT + self.size[0] + _RIGHT
        self.paths: list[Path] = []
        self.labels: list[Label] = []
        self.corner = np.array([_LEFT, _BOTTOM + self._draw_legend()])

    def at(self, xy: ArrayLike) -> Array:
        return np.asarray(self.corner + (np.asarray(xy, float) - self.low) / self.span * self.size)

    def draw(self, answers: Sequence[Blank]) -> Drawing:
        self._draw_axes()
        for index, trace in enumerate(self.figure.traces):
            self._draw_line(trace.xy, self._trace_colour(index), trace.is_dashed)
        for blank in answers:
            self._draw_answer(blank)
        for marks in self.figure.marks:
            self.paths += [_symbol(at, marks.look) for at in self.at(np.reshape(marks.xy, (-1, 2)))]
        if self.figure.is_numbered:
            self._draw_numbers()
        height = self.corner[1] + self.size[1] + _TOP
        return Drawing(
            round(float(self.width), 2), round(float(height), 2), self.paths, self.labels
        )

    def _trace_colour(self, index: int) -> str:
        """Traces of one name share a colour."""
        names = list(dict.fromkeys(trace.name for trace in self.figure.traces))
        colours = (PALETTE["ink"], *reversed(_COLOURS))
        return colours[names.index(self.figure.traces[index].name) % len(colours)]

    def _draw_legend(self) -> float:
        """Draw it in rows along the bottom, and return its height."""
        marks = {each.name: each for each in self.figure.marks if each.name}
        traces = {each.name: i for i, each in enumerate(self.figure.traces) if each.name}
        places, x, row = [], 0.0, 0
        for name in (*marks, *traces):
            width = 28 + _LETTER_WIDTH * len(name)
            if x and x + width > self.width:
                x, row = 0, row + 1
            places.append((name, x, row))
            x, self.width = x + width, max(self.width, width)
        for count, (name, x, own_row) in enumerate(places):
            y = _LEGEND_ROW * (row - own_row + 0.5)
            if count < len(marks):
                self.paths.append(_symbol(np.array([x + 12, y]), marks[name].look))
            else:
                colour, trace = self._trace_colour(traces[name]), self.figure.traces[traces[name]]
                sample = np.add(self._sample(trace), (x + 10, y))
                self.paths.append(_path(sample, colour, 1, trace.is_dashed))
            self.labels.append(Label(round(x + 20, 2), y, name, "left"))
        return _LEGEND_ROW * (row + 1) if places else 0

    def _sample(self, trace: Trace) -> Array:
        """For the legend: a short line, or the trace itself if it is only a small sign."""
        points = np.asarray(trace.xy, float) / self.span * self.size
        if np.ptp(points, axis=0).max() > _LEGEND_ROW:
            return np.array([(-8, 0), (7, 0)])
        return np.asarray(points - (points.min(axis=0) + points.max(axis=0)) / 2)

    def _draw_axes(self) -> None:
        (left, bottom), (right, top) = self.corner.tolist(), (self.corner + self.size).tolist()
        figure, muted = self.figure, PALETTE["muted"]
        for axis, limits in enumerate((figure.x_range, figure.y_range)):
            for value, text in _ticks(*limits, self.size[axis]):
                at = round(float(self.at((value, value))[axis]), 2)
                ends = [(left, at), (right, at)] if axis else [(at, bottom), (at, top)]
                self.paths.append(_path(ends, PALETTE["line"] if value else muted, 0.4))
                if text and axis:
                    self.labels.append(Label(left - 3, at, text, "right", muted))
                elif text:
                    self.labels.append(Label(at, bottom - 7, text, "center", muted))
        frame = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        self.paths.append(_path(frame, muted, 0.6))
        self.labels.append(Label((left + right) / 2, bottom - 18, figure.x_label))
        self.labels.append(Label(left - 10, top + 9, figure.y_label, "left"))

    def _draw_line(self, xy: ArrayLike, colour: str, is_dashed: bool = False) -> None:
        for run in _clipped(self.at(xy), self.corner, self.corner + self.size):
            self.paths.append(_path(run, colour, 1, is_dashed))

    def _draw_answer(self, blank: Blank) -> None:
        colour = PALETTE["answer"]
        if isinstance(blank, LineBlank):
            self._draw_line(blank.ends(blank.right), colour)
        elif isinstance(blank, PickBlank):
            for number in sorted(blank.right):
                ring = _polygon(self.at(self.figure.points[number - 1]), 24, 5.2)
                self.paths.append(_path(ring, colour, 1))
        elif isinstance(blank, PlaceBlank):
            for arm in np.array([(4, 4), (4, -4)]):
                centre = self.at(blank.right)
                self.paths.append(_path([centre - arm, centre + arm], colour, 1.3))

    def _draw_numbers(self) -> None:
        """Each goes on the side of its point that is furthest from other points and numbers."""
        points = self.at(self.figure.points)
        taken = list(points)
        offsets = 6.5 * np.array([(1, 1), (-1, 1), (1, -1), (-1, -1)])
        for index, point in enumerate(points):
            others = np.delete(taken, index, axis=0)
            gaps = np.linalg.norm(point + offsets[:, None] - others, axis=2).min(axis=1, initial=16)
            taken.append(point + offsets[gaps.argmax()])
            x, y = np.round(taken[-1], 2).tolist()
            self.labels.append(Label(x, y, str(index + 1)))
