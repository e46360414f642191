"""A problem's figure, on which points are picked, a marker is placed or a line is drawn.

The typed answer is the only state. A gesture writes it, and the figure draws what is written.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.problems import Figure
from mlchalk.engine.grading.picture_blanks import LineBlank, PickBlank, PictureBlank, PlaceBlank
from mlchalk.engine.grading.practice import PracticeProblem, letter
from mlchalk.engine.output.worksheets.drawing import grid_step
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.numbering import Numbering
from mlchalk.gui.plots.plot import DragHandles, Plot, pixel_of
from mlchalk.gui.plots.shapes import Dots

Key = Qt.Key
_GRID_LENGTH = 400  # about how long an axis is on the screen, in pixels
_ENTER = (Key.Key_Return, Key.Key_Enter)
_START_KEYS = (*_ENTER, Key.Key_Space, Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down)
_ANSWER_ROLES = (("probe", "good"), ("model", "gold"))  # for one part, and for another of its sort
_TRACE_ROLES = ("ink", "model", "gold", "positive", "negative", "muted")


class _Tool:
    """Draws and edits the answer to one part. `write` is given each new answer, as text."""

    how = ""  # to use it, for the caption
    yours: Layer

    def __init__(
        self,
        plot: Plot,
        blank: Any,
        suffix: str,
        roles: tuple[str, str],
        write: Callable[[str], object],
    ) -> None:
        self.plot, self.blank, self.write = plot, blank, write
        self.names = f"your answer{suffix}", f"right answer{suffix}"
        self.roles = roles  # the colours of the two
        self.handles = DragHandles(plot)
        self.places: Array = np.empty((0, 2))  # of the handles, while this tool is in use
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show(self, text: str) -> None:
        """Draw a typed answer. One that cannot be read is drawn as none."""
        raise NotImplementedError

    def show_right(self) -> None:
        raise NotImplementedError

    def click(self, at: Pair) -> None:
        """Respond to a click away from the handles."""

    def drag(self, start: Pair, end: Pair) -> None:
        """Respond to a drag that began away from the handles."""
        self.click(end)

    def begin(self) -> None:
        """Give the keyboard something to move."""

    def spot(self, across: float, up: float) -> Array:
        """The place (2,) at these shares of the figure's width and height."""
        (left, right), (bottom, top) = self.blank.figure.x_range, self.blank.figure.y_range
        return np.array([left + across * (right - left), bottom + up * (top - bottom)])


class _Pick(_Tool):
    how = "Click points to pick them, or use the arrows and Enter."
    blank: PickBlank
    yours: Dots

    def build(self) -> None:
        self.yours = Dots(
            self.plot, self.names[0], role=self.roles[0], size=19, hollow=True, width=2.4
        )
        self.places, self.handles.pick = self.blank.figure.points, self._toggle
        self._picked: frozenset[int] = frozenset()

    def _at(self, numbers: frozenset[int]) -> Array:
        return self.places[[number - 1 for number in sorted(numbers)]]

    def _toggle(self, index: int) -> None:
        picked = self._picked ^ {index + 1}
        self.write(self.blank.typed(picked) if picked else "")

    def show(self, text: str) -> None:
        self._picked = frozenset()
        with suppress(InputError):
            self._picked = self.blank.read(text)
        self.yours.at(self._at(self._picked))

    def show_right(self) -> None:
        right = Dots(self.plot, self.names[1], role=self.roles[1], size=29, symbol="s", hollow=True)
        right.at(self._at(self.blank.right))


class _Place(_Tool):
    how = "Click to place the marker, or use the arrows (Shift for small steps)."
    blank: PlaceBlank
    yours: Dots

    def build(self) -> None:
        self.yours = Dots(self.plot, self.names[0], role=self.roles[0], size=16, symbol="x")
        self.handles.move = lambda _, to: self.click(to)

    def click(self, at: Pair) -> None:
        self.write(self.blank.typed(at))

    def begin(self) -> None:
        self.write(self.blank.typed(self.spot(0.5, 0.5)))

    def show(self, text: str) -> None:
        self.places = np.empty((0, 2))
        with suppress(InputError):
            self.places = self.blank.read(text)[None]
        self.yours.at(self.places)

    def show_right(self) -> None:
        right = Dots(self.plot, self.names[1], role=self.roles[1], size=26, hollow=True, width=2.4)
        right.at(self.blank.right)


class _Draw(_Tool):
    """Its handles are the two typed points, and one between them that slides the whole line."""

    how = "Drag to draw the line, then move its handles. Keys: Space and the arrows."
    blank: LineBlank
    yours: Line

    def build(self) -> None:
        self.yours = Line(self.plot, self.names[0], role=self.roles[0], width=2.4)
        self._dots = Dots(self.plot, role=self.roles[0], size=13, hollow=True, width=2.2)
        self.handles.move = self._move
        self._first: Pair | None = None  # of two clicks

    def _through(self, ends: Any) -> None:
        text = self.blank.through(np.asarray(ends, dtype=float))
        with suppress(InputError):  # the two points are the same
            self.blank.read(text)
            self.write(text)

    def _move(self, index: int, to: Pair) -> None:
        ends = self.places[:2].copy()
        if index == 2:
            ends += to - self.places[2]
        else:
            ends[index] = to
        self._through(ends)

    def drag(self, start: Pair, end: Pair) -> None:
        self._through([start, end])

    def click(self, at: Pair) -> None:
        if self._first:
            self._through([self._first, at])
        elif not len(self.places):
            self._first = at
            self._dots.at(at)

    def begin(self) -> None:
        self._through([self.spot(0.25, 0.5), self.spot(0.75, 0.5)])

    def show(self, text: str) -> None:
        self._first = None
        try:
            line, ends = self.blank.read(text), self.blank.points(text)
        except InputError:
            self.places = np.empty((0, 2))
            self.yours.hide()
        else:
            self.places = np.vstack([ends, ends.mean(axis=0)])
            self.yours.set(*line)
        self._dots.at(self.places, [13, 13, 8][: len(self.places)])

    def show_right(self) -> None:
        Line(self.plot, self.names[1], role=self.roles[1], width=2.4, dash="dash").set(
            *self.blank.right
        )


_TOOLS: dict[type, type[_Tool]] = {PickBlank: _Pick, PlaceBlank: _Place, LineBlank: _Draw}


class FigurePlot(Plot):
    """The right answer has no layer until `show_right`, and never affects the visible range."""

    written = Signal(int, str)  # a part's index, and its new answer

    def __init__(self, drawn: PracticeProblem) -> None:
        figure = drawn.problem.figure
        assert figure is not None
        super().__init__(
            "Figure", figure.x_label, figure.y_label, square=figure.is_square, zoomable=False
        )
        self.setObjectName("figure")
        self.reveal(True)
        self.fit(figure.x_range, figure.y_range, 0.02)
        self._add_grid(figure)
        for index, (name, xy, is_dashed) in enumerate(figure.traces):
            names = list(dict.fromkeys(trace.name for trace in figure.traces))
            is_first = name not in [trace.name for trace in figure.traces[:index]]
            role = _TRACE_ROLES[names.index(name) % len(_TRACE_ROLES)]
            curve = Curve(
                self, name if is_first else "", role=role, dash="dash" if is_dashed else "solid"
            )
            curve.set(*np.reshape(xy, (-1, 2)).T)
        for name, xy, look in figure.marks:
            dots = Dots(self, name, size=11, role="ink")
            if look is not None:
                dots.update_style(**class_style(look))
            dots.at(xy)
        if figure.is_numbered:
            Numbering(self, size=13, role="ink").store(figure.points)
        on_figure = [(i, b) for i, b in enumerate(drawn.blanks) if isinstance(b, PictureBlank)]
        self.tools = {
            index: _TOOLS[type(blank)](
                self,
                blank,
                f" to ({letter(index)})" if drawn.blanks[1:] else "",
                _ANSWER_ROLES[sum(type(b) is type(blank) for b in drawn.blanks[:index]) % 2],
                partial(self.written.emit, index),
            )
            for index, blank in on_figure
        }
        self.part: int | None = None  # the one that the mouse and the keys answer
        self._pressed_at: Pair = (0, 0)
        self._solved: set[int] = set()

    def _add_grid(self, figure: Figure) -> None:
        """The grid of the printed figure, which is fine enough to read coordinates from."""
        for axis, (low, high) in enumerate((figure.x_range, figure.y_range)):
            step = grid_step(high - low, _GRID_LENGTH)
            places = step * np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1)
            ends = (places[:, None], np.array((figure.y_range, figure.x_range)[axis]))
            lines = Curve(self, role="line", width=1)
            lines.set(*(ends[::-1] if axis else ends))
            lines.set_depth(1)

    @property
    def _tool(self) -> _Tool | None:
        return None if self.part is None else self.tools[self.part]

    def use(self, part: int | None) -> None:
        """Let the mouse and the keys answer this part, or with None no part."""
        if part != self.part:
            self.part, self.hold = part, None
        for tool in self.tools.values():
            tool.handles.set(tool.places if tool is self._tool else [])
        which = f"({letter(part)}) " if part is not None and len(self.tools) > 1 else ""
        self.set_caption(which + self._tool.how if self._tool else "")
        self.setAccessibleDescription(self.description())

    def show_answer(self, part: int, text: str) -> None:
        if part in self.tools:
            self.tools[part].show(text)
            self.use(self.part)

    def show_right(self, part: int) -> None:
        if part in self.tools and part not in self._solved:
            self._solved.add(part)
            self.tools[part].show_right()

    def _inside(self, pixel: Array) -> Pair:
        area = self.area
        return self.values_at(pixel.clip((area.left(), area.top()), (area.right(), area.bottom())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The place is kept, and not its pixel: a first answer can add a row to the legend."""
        self._pressed_at = self._inside(pixel_of(event))
        super().mousePressEvent(event)

    def click_background(self, pixel: Array, event: QMouseEvent) -> None:
        if self._tool:
            self._tool.click(self._inside(pixel))

    def drag_background(self, start: Array, end: Array) -> None:
        if self._tool and self._press_pixel is not None:
            self._tool.drag(self._pressed_at, self._inside(end))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tool, key = self._tool, event.key()
        if tool and key in (Key.Key_Delete, Key.Key_Backspace):
            self.hold = None
            tool.write("")
        elif tool and key in _START_KEYS and self._held_pixel() is None:
            if not len(tool.places):
                tool.begin()
            self.hold, self._shows_focus = (tool.handles, 0), True
            self.viewport().update()
        else:
            super().keyPressEvent(event)
