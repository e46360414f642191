"""Which units of a network are drawn, and where its units, edges and buttons go, in pixels."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.topics.neural_network.inputs import INPUTS, offered
from mlchalk.engine.topics.neural_network.pictures import image_side
from mlchalk.engine.topics.neural_network.state import State
from mlchalk.engine.topics.neural_network.weights import MAX_HIDDEN_LAYERS, MAX_UNITS

MAX_DRAWN = 10  # units in one column
_MAX_WITH_NUMBERS = 8
_INPUT_ORDER = ("sin1", "x1^2", "x1", "x2", "x2^2", "sin2", "x1*x2")  # the usual two in the middle
_CURVE_POINTS = 13


class Unit(NamedTuple):
    row: int | None  # its index in its layer, or None for an input that is switched off
    label: str = ""
    choice: str = ""  # its name in `INPUTS`, if a click switches it


class Network(NamedTuple):
    """What is drawn of a state: a column of units for the inputs, and one for each layer."""

    sizes: tuple[int, ...]
    columns: tuple[tuple[Unit, ...], ...]
    has_numbers: bool  # whether the units hold one example's numbers, and not pictures
    is_image: bool  # whether the inputs are drawn as one picture
    has_buttons: bool

    @classmethod
    def of(cls, state: State, *, has_buttons: bool) -> "Network":
        has_numbers, is_image = state.show == "example", image_side(state.points.d) > 0
        most = _MAX_WITH_NUMBERS if has_numbers else MAX_DRAWN
        names, labels, classes = state.input_names, state.input_labels, state.points.classes
        if is_image:
            inputs = [Unit(0, f"example {state.followed:,}")]
        elif names and has_buttons and not has_numbers:
            inputs = [
                Unit(names.index(name) if name in names else None, INPUTS[name].label, name)
                for name in _INPUT_ORDER
                if name in offered(state.points.d)
            ]
        else:
            first = () if names else state.plane.columns
            rows = list(dict.fromkeys([*first, *range(min(most, len(labels)))]))[:most]
            inputs = [Unit(row, labels[row]) for row in sorted(rows)]
        hidden = [tuple(map(Unit, range(min(most, size)))) for size in state.hidden]
        outputs = [f"P({classes[1]})"] if len(classes) == 2 else classes[:most]
        columns = tuple(inputs), *hidden, tuple(Unit(*each) for each in enumerate(outputs))
        return cls(state.sizes, columns, has_numbers, is_image, has_buttons)

    def left_out(self, column: int) -> int:
        """How many of a column's units are not drawn."""
        if column == 0 and self.is_image:
            return 0
        return self.sizes[column] - sum(unit.row is not None for unit in self.columns[column])


class Button(NamedTuple):
    box: QRectF
    sign: int
    hidden: tuple[int, ...] | None  # the hidden layers after a click, or None at a limit
    tip: str


@dataclass(frozen=True)
class Layout:
    network: Network
    area: QRectF
    scale: float

    @property
    def is_narrow(self) -> bool:
        """Whether a layer's size goes under its buttons, for lack of room between them."""
        pitch = (self.area.width() - 60 * self.scale) / len(self.network.columns)
        return self.network.has_buttons and pitch < 62 * self.scale

    @cached_property
    def _room(self) -> QRectF:
        """The part of the area that the units fill."""
        network, scale = self.network, self.scale
        longest = [max(len(unit.label) for unit in network.columns[end]) for end in (0, -1)]
        left, right = (scale * min(70, 12 + 5.6 * length) for length in longest)
        has_more = any(map(network.left_out, range(len(network.columns))))
        return self.area.adjusted(
            4 * scale if network.is_image else left,
            scale * (40 if self.is_narrow else 26),
            -right if len(network.columns[-1]) > 1 else -8 * scale,
            -scale * (26 + 14 * has_more),
        )

    @cached_property
    def boxes(self) -> list[list[QRectF]]:
        """Each unit's tile, column by column."""
        network, room, scale = self.network, self._room, self.scale
        across, down = len(network.columns), room.height() / max(map(len, network.columns))
        if network.has_numbers:
            width = min(72 * scale, 0.72 * room.width() / across)
            height, spread = min(56 * scale, 0.9 * down), 4.0
        else:
            width = height = min(54 * scale, 0.84 * down, 0.6 * room.width() / across)
            spread = 1.7
        sides = [(width, height)] * across
        if network.is_image:
            sides[0] = (min(64 * scale, 1.6 * width),) * 2
        elif network.has_numbers:
            sides[0] = min(width, 46 * scale), min(height, 30 * scale)
        xs = np.linspace(room.left() + sides[0][0] / 2, room.right() - width / 2, across)
        boxes = []
        for x, (w, h), units in zip(xs, sides, network.columns, strict=True):
            pitch = min(room.height() / len(units), max(spread * height, 56 * scale))
            ys = room.center().y() + pitch * (np.arange(len(units)) - (len(units) - 1) / 2)
            boxes.append([QRectF(round(x - w / 2), round(y - h / 2), int(w), int(h)) for y in ys])
        return boxes

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        keys, ends = [], []
        drawn = [
            [(u.row, box) for u, box in zip(units, boxes, strict=True) if u.row is not None]
            for units, boxes in zip(self.network.columns, self.boxes, strict=True)
        ]
        for layer, (sources, targets) in enumerate(pairwise(drawn)):
            gap = min(4 * self.scale, 0.6 * targets[0][1].height() / len(sources))
            for row, box in targets:
                for place, (column, source) in enumerate(sources):
                    y = box.center().y() + gap * (place - (len(sources) - 1) / 2)
                    keys.append((layer, row, column + 1))
                    ends.append((source.right(), source.center().y(), box.left(), y))
        return np.array(keys), np.array(ends)

    @property
    def edge_keys(self) -> Array:
        """Each edge's weight (edges, 3): its layer, and its row and column in that matrix."""
        return self._edges[0]

    @property
    def edge_ends(self) -> Array:
        """The x and y at which each edge starts, and those at which it ends (edges, 4)."""
        return self._edges[1]

    def along_edges(self, t: Array) -> Array:
        """Points (edges, len(t), 2) of each edge's Bézier curve, which leaves and arrives level."""
        x0, y0, x1, y1 = self.edge_ends.T[:, :, None]
        across, up = 1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t)
        return np.stack([x0 + (x1 - x0) * across, y0 + (y1 - y0) * up], axis=-1)

    @cached_property
    def edge_lines(self) -> list[list[QLineF]]:
        """Each edge as straight pieces, which are closest together where it bends."""
        even = np.linspace(0, 1, _CURVE_POINTS)
        curves = self.along_edges(even - np.sin(2 * np.pi * even) / 14).tolist()
        return [[QLineF(*start, *end) for start, end in pairwise(curve)] for curve in curves]

    @cached_property
    def biases(self) -> dict[tuple[int, int, int], QPointF]:
        """Where each bias's dot is, by its layer, row and column."""
        return {
            (layer, row, 0): box.topLeft() + QPointF(1, 1)
            for layer, boxes in enumerate(self.boxes[1:])
            for row, box in enumerate(boxes)
        }

    def heading(self, column: int) -> QRectF:
        """The room for a column's name or size, between its buttons."""
        xs = [boxes[0].center().x() for boxes in self.boxes]
        width = min(68 * self.scale, xs[1] - xs[0] - 3)
        top = self.area.top() + 2 + (16 * self.scale if self.is_narrow else 0)
        return QRectF(max(self.area.left(), xs[column] - width / 2), top, width, 18 * self.scale)

    def _button_room(self, column: int) -> QRectF:
        box, side = self.heading(column), 15 * self.scale
        if not self.is_narrow:
            return box
        return QRectF(box.center().x() - side - 0.5, self.area.top() + 2, 2 * side + 1, side)

    @property
    def footing(self) -> QRectF:
        """The room for the number of hidden layers, between its buttons."""
        width, height = 146 * self.scale, 18 * self.scale
        middle = self._room.center().x()
        return QRectF(middle - width / 2, self.area.bottom() - height - 2, width, height)

    @cached_property
    def buttons(self) -> list[Button]:
        """− and + for each hidden layer's units, and then for the layers."""
        if not self.network.has_buttons:
            return []
        hidden, made = self.network.sizes[1:-1], []
        for index, size in enumerate(hidden):
            for sign, verb in ((-1, "Remove a unit from"), (1, "Add a unit to")):
                after = (*hidden[:index], size + sign, *hidden[index + 1 :])
                allowed = after if 1 <= size + sign <= MAX_UNITS else None
                box = _end_of(self._button_room(index + 1), sign)
                made.append(Button(box, sign, allowed, f"{verb} layer {index + 1}"))
        deeper = (*hidden, *(hidden[-1:] or (4,))) if len(hidden) < MAX_HIDDEN_LAYERS else None
        shallower = hidden[:-1] if hidden else None
        return [
            *made,
            Button(_end_of(self.footing, -1), -1, shallower, "Remove the last hidden layer"),
            Button(_end_of(self.footing, 1), 1, deeper, "Add a hidden layer"),
        ]


def _end_of(box: QRectF, sign: int) -> QRectF:
    """A square at the left (−1) or the right (+1) of a box."""
    side = box.height()
    left = box.left() if sign < 0 else box.right() - side
    return QRectF(left, box.center().y() - side / 2, side, side)
