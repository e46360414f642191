"""The bar above a point canvas, with its generator and its table of coordinates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QWidget

from engine import numerals
from engine.data.points import Points
from engine.errors import InputError
from engine.kinds import SEED, Choice, Integer, Number
from engine.settings import Settings, setting
from engine.tables import Table

from ..plots.canvas import Canvas
from ..style import Style
from .buttons import ToolButton, button, label, row
from .dialog import Dialog, FormDialog
from .table import TableView

_TOOLS = {
    "edit": (
        "Add, move",
        "pointer",
        "Click to add a point, and drag to move one or to pan. "
        "Double-click a point to flip its class; Delete removes it.",
    ),
    "brush": ("Brush", "brush", "Drag to spray points"),
    "erase": ("Erase", "erase", "Drag over points to delete them"),
}


class PointTools(QWidget):
    replaced = Signal(object)  # a whole new set of points
    open_wanted = Signal()

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas, self._style = canvas, Style()
        self.canvases = [canvas]  # all that show these points
        self._dialogs: dict[object, Any] = {}
        tools = {
            name: ToolButton(name, text, tip, picture).with_text()
            for name, (text, picture, tip) in _TOOLS.items()
        }
        self._classes = (
            {
                1: ToolButton(
                    "positive",
                    "Positive class",
                    "New points are positive (Shift adds the other class)",
                    "circle",
                    "positive",
                ),
                -1: ToolButton(
                    "negative",
                    "Negative class",
                    "New points are negative (Shift adds the other class)",
                    "triangle",
                    "negative",
                ),
            }
            if canvas.kind.mode == "classes"
            else {}
        )
        self._tools = list(tools.values())
        self.setMinimumWidth(1)
        self._choose(tools, "tool")
        self._choose(self._classes, "label")
        self._scale = self._action(
            "standardise",
            "Standardise",
            "Give each feature mean 0 and standard deviation 1",
            self._standardise,
        )
        self._scale.setCheckable(True)
        fit = ToolButton("fit", "Fit the view", "Fit the view to the points", "fit")
        fit.clicked.connect(self._fit)
        actions = [
            self._action(
                "generate",
                "Generate…",
                "Make seeded points of a chosen shape",
                lambda: self._open(_generator, 0),
            ),
            self._action(
                "coordinates",
                "Table…",
                "Type exact coordinates",
                lambda: self._open(Coordinates, 440),
            ),
            self._action(
                "open-data",
                "Open…",
                "Open a table of your own; you can also drop or paste one",
                self.open_wanted.emit,
            ),
            self._action(
                "clear",
                "Clear",
                "Delete every point",
                lambda: canvas.delete(range(len(canvas.points))),
            ),
        ]
        self.setLayout(
            row(*tools.values(), *self._classes.values(), None, self._scale, *actions, fit, gap=2)
        )

    def _choose(self, buttons: dict[Any, ToolButton], attribute: str) -> None:
        group = QButtonGroup(self)
        for value, each in buttons.items():
            group.addButton(each)
            each.setCheckable(True)
            each.setChecked(value == getattr(self.canvas, attribute))
            each.clicked.connect(lambda _=False, value=value: self._set(attribute, value))

    def _set(self, attribute: str, value: object) -> None:
        for canvas in self.canvases:
            setattr(canvas, attribute, value)

    def _fit(self) -> None:
        for canvas in self.canvases:
            canvas.reframe()

    def _action(self, name: str, text: str, tip: str, action: Callable[[], object]) -> ToolButton:
        made = ToolButton(name, text, tip)
        made.clicked.connect(lambda: action())
        return made

    def _standardise(self) -> None:
        columns = self.canvas.kind.feature_columns if self._scale.isChecked() else ()
        self.replaced.emit(self.canvas.points.standardised(columns))

    def _open(self, kind: Callable[["PointTools"], Dialog], height: int) -> None:
        if kind not in self._dialogs:
            self._dialogs[kind] = kind(self)
        self._dialogs[kind].pop_up(self._style, 380, height, once=False)
        self.show_points()

    def restyle(self, style: Style) -> None:
        self._style = style

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_roomy = self.width() >= self._style.px(700)
        for tool in self._tools:
            tool.with_text(is_roomy)

    def show_points(self) -> None:
        points = self.canvas.points
        self._scale.setChecked(points.scaling is not None)
        self._scale.setVisible(
            self._scale.isChecked() or points.badly_scaled(self.canvas.kind.feature_columns)
        )
        if Coordinates in self._dialogs and self._dialogs[Coordinates].isVisible():
            self._dialogs[Coordinates].show_points()


def _generator(tools: PointTools) -> Dialog:
    """Each change makes new points at once, and can be undone."""
    kind = tools.canvas.kind
    shapes = Choice({name: name for name in kind.shapes})
    counts = Integer(1, kind.most, (2, min(2000, kind.most)), log=True)

    @dataclass(frozen=True)
    class Recipe(Settings):
        shape: str = setting(next(iter(kind.shapes)), shapes, "Shape", "The pattern to follow")
        count: int = setting(min(60, kind.most), counts, "Points", "How many points to make")
        noise: float = setting(0.15, Number(0, 100, (0, 1)), "Noise", "The scatter's deviation")
        seed: int = setting(0, SEED, "Seed", "The same seed gives the same points")

    def make() -> None:
        recipe = dialog.values
        tools.replaced.emit(kind.shapes[recipe.shape](recipe.count, recipe.noise, recipe.seed))

    dialog = FormDialog(tools, "Generate points", Recipe())
    dialog.changed.connect(make)
    dialog.form.gesture.connect(tools.canvas.gesture)
    dialog.fill_form(
        action=(
            "draw",
            "Draw",
            "Make points with the next seed",
            lambda: dialog.edit({"seed": dialog.values.seed + 1}),
        )
    )
    return dialog


class Coordinates(Dialog):
    def __init__(self, tools: PointTools) -> None:
        super().__init__(tools, "Coordinates")
        self._canvas = canvas = tools.canvas
        self._table = TableView(
            "points", "Points", "Type over a cell to change it", editable=(1, 2, 3)
        )
        self._table.typed.connect(self._typed)
        self._table.row_chosen.connect(canvas.selected.emit)
        canvas.points_edited.connect(self.show_points)
        self._message = label(role="bad", wrap=True)
        add = button("add-row", "Add", "Add a point", self._add)
        delete = button("delete-row", "Delete", "Delete the selected points", self._delete)
        self.fill(self._table, self._message, buttons=(add, delete))

    def show_points(self) -> None:
        points = self._canvas.points
        header, columns = ["Point", *points.axes], [range(1, len(points) + 1), points.x, points.y]
        if self._canvas.kind.mode == "classes":
            header.append("Class")
            columns.append([points.classes[int(value > 0)] for value in points.labels])
        self._table.set_table(Table("Points", header, list(zip(*columns, strict=True)), digits=12))

    def _typed(self, index: int, place: int, text: str) -> None:
        self._message.clear()
        if index >= len(self._canvas.points):
            return
        try:
            self._canvas.points_edited.emit(_retyped(self._canvas.points, index, place - 1, text))
        except InputError as error:
            self._message.setText(f"Point {index + 1}: {error}")

    def _add(self) -> None:
        self._canvas.add(self._canvas.middle[None], self._canvas.label)
        self.show_points()
        self._table.follow(len(self._canvas.points) - 1)

    def _delete(self) -> None:
        self._canvas.delete(sorted({index.row() for index in self._table.selectedIndexes()}))


def _retyped(points: Points, index: int, place: int, text: str) -> Points:
    if place < 2:
        xy = points.xy[index].copy()
        xy[place] = float(numerals.parse(text))
        return points.moved(index, xy)
    negative, positive = (numerals.tidy(name).casefold() for name in points.classes)
    known = {"-1": -1, "0": -1, "1": 1, "+1": 1, negative: -1, positive: 1}
    wanted = known.get(numerals.tidy(text).casefold())
    if wanted is None:
        raise InputError(f"the class is {points.classes[0]} or {points.classes[1]}.")
    return points if wanted == points.labels[index] else points.flipped(index)
