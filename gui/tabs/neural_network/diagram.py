"""The network as a diagram, in which units are added, inputs switched and weights edited."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.neural_network.result import Trace
from mlchalk.engine.topics.neural_network.state import State
from mlchalk.engine.topics.neural_network.training import Epoch
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.plot import DragHandles, HeldHandle, Plot, pixel_of

from .edges import Biases, Edges, Highlight, Key
from .layout import Layout, Network
from .numbers import EdgeNumbers, Progress, UnitNumbers, labelled_layers
from .units import DeadUnits, Frames, Pictures, unit_pictures
from .weight_field import WeightField

_PIXELS_PER_UNIT = 50  # of a weight that is dragged
_WEIGHT_TIP = "Drag up or down to change this weight, or click to type it"


class Shown(NamedTuple):
    """The trained network on show. It has a trace while an example is followed."""

    state: State
    epoch: Epoch
    trace: Trace | None
    step: int


class _Drag(NamedTuple):
    key: Key
    weights: Layers  # as they were when it began
    y: float
    has_moved: bool = False


class Diagram(Plot):
    edited = Signal(dict)
    weights_edited = Signal(object)
    unit_pointed_at = Signal()

    def __init__(self, state: State) -> None:
        self._state, self._is_stale = state, True
        self.shown: Shown | None = None
        self.arrangement: Layout | None = None
        super().__init__("The network", axes=False, zoomable=False)
        self.wires, self.frames = Edges(self, given=True), Frames(self, given=True)
        self.edges, self.biases = Edges(self, "weight: −, +"), Biases(self, "bias")
        self.pictures, self.dead = Pictures(self), DeadUnits(self, "dead unit")
        self.unit_numbers = UnitNumbers(self, "= ∂loss/∂z = ∂loss/∂b")
        self.edge_numbers, self.highlight = EdgeNumbers(self, "= ∂loss/∂w"), Highlight(self)
        self.given_numbers = EdgeNumbers(self, given=True)
        self.weight_handles = DragHandles(self, move=self._nudge, reach=6)
        self.input_handles = DragHandles(self, pick=self._switch_input, reach=20)
        self.button_handles = DragHandles(self, pick=self._press_button, reach=10)
        self.field = WeightField(self)
        self.has_buttons = True  # for the layers, the units and the inputs that are off
        self.keys: list[Key] = []  # of the weight handles
        self.pointed_unit: tuple[int, int] | None = None  # its layer and row
        self._pointed_weight: Key | None = None
        self._drag: _Drag | None = None

    def show_state(self, state: State) -> None:
        """Show the architecture alone, until `draw` fills it in."""
        self._state, self.shown, self._is_stale = state, None, True

    def draw(self, shown: Shown) -> None:
        self._state, self.shown, self._is_stale = shown.state, shown, True

    def reveal(self, revealed: bool) -> None:
        self._is_stale = True
        super().reveal(revealed)

    def flush(self) -> None:
        """Everything is placed in pixels, so it is set once the plot's area is known."""
        if not self.isVisible():
            return
        network = Network.of(self._state, has_buttons=self.has_buttons and not self.is_exporting)
        for _ in range(3):  # the legend's height depends on the layers, and the area on that
            layout = Layout(network, self.area, self.theme.scale)
            self.set_caption(_caption(self._state, layout))
            if layout != self.arrangement:
                self.arrangement, self._is_stale = layout, True
                self._place_handles(layout)
            if self._is_stale and self.arrangement:
                self._is_stale = False
                self._set_layers(self.arrangement)
            super().flush()
            if self.area == layout.area:
                break

    def _set_layers(self, layout: Layout) -> None:
        self.frames.set(layout)
        self._show_pointed(layout)
        if self.shown is None or not self.revealed:
            self._show_given(layout)
            return
        state, epoch, trace, step = self.shown
        progress = Progress(step, len(epoch.weights))
        self.wires.hide()
        self.given_numbers.hide()
        self.edges.set(layout, epoch.weights, progress.layer if trace else None)
        self.biases.set(layout, epoch.weights)
        if trace:
            self.unit_numbers.set(layout, trace, progress)
            self.edge_numbers.set(
                layout, epoch.weights, trace.gradient, progress, self.pointed_unit
            )
            self.dead.hide()
        else:
            self.unit_numbers.hide()
            self.edge_numbers.hide()
            self.dead.set(layout, epoch.is_dead)
        if trace and not layout.network.is_image:
            self.pictures.hide()
        else:
            columns = unit_pictures(state, epoch.weights, layout.network)
            self.pictures.set(layout, columns[:1] if trace else columns)

    def _show_given(self, layout: Layout) -> None:
        """Chosen weights that are not trained are part of the question."""
        state = self._state
        weights = [] if state.epochs else [np.array(layer) for layer in state.weights]
        self.wires.set(layout, weights)
        if weights and layout.network.has_numbers:
            self.given_numbers.set(layout, weights, weights, Progress(0, len(weights)))
        else:
            self.given_numbers.hide()

    def _place_handles(self, layout: Layout) -> None:
        def values(points: list[QPointF]) -> list[Pair]:
            return [self.position((point.x(), point.y())) for point in points]

        is_weight = (layout.edge_keys[:, 0] > 0) | (not layout.network.is_image)
        self._edge_points = layout.along_edges(np.linspace(0.04, 0.96, 47))[is_weight]
        self.keys = [*map(tuple, layout.edge_keys[is_weight].tolist()), *layout.biases]
        on_edges = [QPointF(*pixel) for pixel in self._edge_points[:, 34].tolist()]
        self.weight_handles.set(values([*on_edges, *layout.biases.values()]))
        is_choice = bool(layout.network.columns[0][0].choice)
        self.input_handles.set(values([box.center() for box in layout.boxes[0] if is_choice]))
        self.button_handles.set(values([button.box.center() for button in layout.buttons]))

    @property
    def _weights(self) -> Layers | None:
        """The weights that can be edited, which is none while they are concealed."""
        return self.shown.epoch.weights if self.shown and self.revealed else None

    def _show_pointed(self, layout: Layout) -> None:
        key, weights, unit = self._pointed_weight, self._weights, self.pointed_unit
        self.highlight.hide()
        self.set_note("")
        if self.shown and weights and key and key in self.keys:
            layer, row, column = key
            note = f"{'w' if column else 'b'} = {show(weights[layer][row, column])}"
            if self.shown.trace:
                note += f", ∂ = {show(self.shown.trace.gradient[layer][row, column])}"
            self.highlight.set(layout, key)
            self.set_note(note)
        elif unit and (box := _box_of(layout, *unit)):
            self.highlight.set(layout, box)

    def _switch_input(self, index: int) -> None:
        assert self.arrangement is not None
        chosen = set(self._state.input_names) ^ {self.arrangement.network.columns[0][index].choice}
        self.edited.emit({"inputs": sorted(chosen)})

    def _press_button(self, index: int) -> None:
        assert self.arrangement is not None
        self.hold = None if self.held else self.hold  # the buttons move when the layers change
        if (hidden := self.arrangement.buttons[index].hidden) is not None:
            self.edited.emit({"hidden": hidden})

    def _set_weight(self, weights: Layers, key: Key, value: float) -> None:
        changed = [W.copy() for W in weights]
        changed[key[0]][key[1:]] = value
        self.weights_edited.emit(changed)

    def _add_to_weight(self, weights: Layers, key: Key, amount: float) -> None:
        self._point_at(key, None)
        self._set_weight(weights, key, round(weights[key[0]][key[1:]] + amount, 2))

    def _nudge(self, index: int, to: Pair) -> None:
        """An arrow key, up or down, changes the held weight."""
        rise = self.pixels(*self.weight_handles.xy[index])[0, 1] - self.pixels(*to)[0, 1]
        if self._weights and abs(rise) > 1:
            self._add_to_weight(self._weights, self.keys[index], round(rise) / 100)

    def _type_weight(self, index: int) -> None:
        if weights := self._weights:
            key, pixel = self.keys[index], self.pixels(*self.weight_handles.xy[index])[0]
            value = float(weights[key[0]][key[1:]])
            self.field.ask(pixel, value, lambda typed: self._set_weight(weights, key, typed))

    def _held_weight(self) -> int | None:
        is_weight = self.hold and self.hold[0] is self.weight_handles and self._weights
        return self.hold[1] if self.hold and is_weight and self.hold[1] < len(self.keys) else None

    def handle_at(self, pixel: Array) -> HeldHandle | None:
        """An edge can be taken anywhere along its length."""
        if (found := super().handle_at(pixel)) or not self.keys or not len(self._edge_points):
            return found
        distances = np.linalg.norm(self._edge_points - pixel, axis=2).min(axis=1)
        is_near = distances.min() <= self.theme.px(6)
        return (self.weight_handles, int(distances.argmin())) if is_near else None

    def _point_at(self, weight: Key | None, unit: tuple[int, int] | None) -> None:
        before = self._pointed_weight, self.pointed_unit
        self._pointed_weight, self.pointed_unit = weight, unit
        if (weight, unit) != before:
            self._is_stale = True
            self.request_redraw()
        if unit != before[1]:
            self.unit_pointed_at.emit()

    def _hover(self, pixel: Array) -> None:
        if (layout := self.arrangement) is None:
            return
        handles, index = self.handle_at(pixel) or (None, 0)
        weight, tip, unit = None, "", None
        if handles is self.weight_handles:
            weight, tip = self.keys[index], _WEIGHT_TIP
        elif handles is self.button_handles:
            tip = layout.buttons[index].tip
        elif handles is self.input_handles:
            tip = "Click to switch this input on or off"
        else:
            for layer, boxes in enumerate(layout.boxes[1:]):
                unit = next(((layer, i) for i, b in enumerate(boxes) if b.contains(*pixel)), unit)
        self.setToolTip(tip)
        self._point_at(weight, unit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self._held_weight()) is not None and self._weights and self.held:
            self._drag = _Drag(self.keys[index], self._weights, event.position().y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and self.held:
            rise = self._drag.y - event.position().y()
            if self._drag.has_moved or abs(rise) > 3:
                self._drag = self._drag._replace(has_moved=True)
                self._add_to_weight(self._drag.weights, self._drag.key, rise / _PIXELS_PER_UNIT)
            return
        super().mouseMoveEvent(event)
        self._hover(pixel_of(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        super().mouseReleaseEvent(event)
        if drag and not drag.has_moved and (index := self._held_weight()) is not None:
            self._type_weight(index)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None, None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A weight that the keys chose is marked only while they can change it."""
        super().focusOutEvent(event)
        if not self.field.isVisible():
            self._point_at(None, None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self._held_weight()
        if index is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._type_weight(index)
            return
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Space:
            index = self._held_weight()
            self._point_at(None if index is None else self.keys[index], None)


def _box_of(layout: Layout, layer: int, row: int) -> QRectF | None:
    layers = layout.boxes[1:]
    return layers[layer][row] if layer < len(layers) and row < len(layers[layer]) else None


def _caption(state: State, layout: Layout) -> str:
    if layout.network.has_numbers:
        is_hidden = layout.network.has_buttons and not all(labelled_layers(layout))
        return "Point at a unit or an edge for the weights' numbers." if is_hidden else ""
    if layout.network.is_image:
        return "Each unit: how its z changes with each input, at the mean example."
    return "Each unit: its value on the slice." if state.plane.is_slice else ""
