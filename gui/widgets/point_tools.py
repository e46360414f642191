"""The toolbar above a point canvas, with its dialogs to generate points and to type them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QWidget

from mlchalk.engine.core import numerals
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, Number
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.theme.style import Style

from .buttons import ToolButton, button, label, row, set_names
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
    """The toolbar that chooses a canvas's tool and class, and acts on all of its points."""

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
        self._class_buttons = (
            {
                1: ToolButton(
                    "positive",
                    "Positive class",
                    "New points are positive (Shift adds the other class)",
                    "circle",
                    "positive",
                ),
                0: ToolButton(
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
        self._class_box = QComboBox()  # in place of the two buttons, for more than two classes
        set_names(self._class_box, "new-class", "Class of new points", "The class of new points")
        self._class_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._class_box.setMaximumWidth(150)
        self._class_box.activated.connect(lambda index: self._set_on_canvases("new_class", index))
        self._listed_classes: tuple[str, ...] = ()
        self._tool_buttons = list(tools.values())
        self.setMinimumWidth(1)
        self._make_exclusive(tools, "tool")
        self._make_exclusive(self._class_buttons, "new_class")
        self._standardise_button = self._action_button(
            "standardise",
            "Standardise",
            "Give each feature mean 0 and standard deviation 1",
            self._standardise,
        )
        self._standardise_button.setCheckable(True)
        fit = ToolButton("fit", "Fit the view", "Fit the view to the points", "fit")
        fit.clicked.connect(self._fit)
        actions = [
            self._action_button(
                "generate",
                "Generate…",
                "Make seeded points of a chosen shape",
                lambda: self._open_dialog(_generator_dialog, 0),
            ),
            self._action_button(
                "coordinates",
                "Table…",
                "Type exact coordinates",
                lambda: self._open_dialog(CoordinatesDialog, 440),
            ),
            self._action_button(
                "open-data",
                "Open…",
                "Open a table of your own; you can also drop or paste one",
                self.open_wanted.emit,
            ),
            self._action_button(
                "clear",
                "Clear",
                "Delete every point",
                self._clear,
            ),
        ]
        self.setLayout(
            row(
                *tools.values(),
                *self._class_buttons.values(),
                self._class_box,
                None,
                self._standardise_button,
                *actions,
                fit,
                gap=2,
            )
        )

    def _make_exclusive(self, buttons: dict[Any, ToolButton], attribute: str) -> None:
        """Make `buttons` a radio group, in which each sets a canvas attribute to its own key."""
        group = QButtonGroup(self)
        for value, each in buttons.items():
            group.addButton(each)
            each.setCheckable(True)
            each.setChecked(value == getattr(self.canvas, attribute))
            each.clicked.connect(
                lambda _=False, value=value: self._set_on_canvases(attribute, value)
            )

    def _set_on_canvases(self, attribute: str, value: object) -> None:
        for canvas in self.canvases:
            setattr(canvas, attribute, value)

    def _clear(self) -> None:
        points = self.canvas.points
        if points.test is None:
            self.canvas.delete(range(len(points)))
        else:
            self.canvas.selected.emit(None)
            self.canvas.points_edited.emit(replace(points.taken([]), test=None, hold_out=None))

    def _show_classes(self, classes: tuple[str, ...]) -> None:
        if classes != self._listed_classes:
            self._listed_classes = classes
            self._class_box.clear()
            self._class_box.addItems(classes)
            self._name_tools()
        self._class_box.setVisible(len(classes) > 2)
        self._class_box.setCurrentIndex(self.canvas.new_class)
        for index, each in self._class_buttons.items():
            each.setVisible(len(classes) <= 2)
            each.setChecked(index == self.canvas.new_class)

    def _fit(self) -> None:
        for canvas in self.canvases:
            canvas.reset_view()

    def _action_button(
        self, name: str, text: str, tip: str, action: Callable[[], object]
    ) -> ToolButton:
        tool_button = ToolButton(name, text, tip)
        tool_button.clicked.connect(lambda: action())
        return tool_button

    def _standardise(self) -> None:
        points = self.canvas.points
        self.replaced.emit(
            points.standardised()
            if self._standardise_button.isChecked()
            else points.with_scaling(None)
        )

    def _open_dialog(self, kind: Callable[["PointTools"], Dialog], height: int) -> None:
        """Show the dialog that `kind` builds, which is built only once."""
        if kind not in self._dialogs:
            self._dialogs[kind] = kind(self)
        self._dialogs[kind].open_styled(self._style, 380, height, once=False)
        self.show_points()

    def restyle(self, style: Style) -> None:
        self._style = style

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_tools()

    def _name_tools(self) -> None:
        """Show the tools' names beside their icons, if there is room."""
        is_wide = self.width() >= self._style.px(700 if len(self._listed_classes) <= 2 else 800)
        for tool in self._tool_buttons:
            tool.with_text(is_wide)

    def show_points(self) -> None:
        """Update the buttons and the table of coordinates for the canvas's points."""
        points = self.canvas.points
        self._show_classes(points.classes)
        self._standardise_button.setChecked(points.scaling is not None)
        self._standardise_button.setVisible(
            self._standardise_button.isChecked() or points.is_badly_scaled
        )
        if CoordinatesDialog in self._dialogs and self._dialogs[CoordinatesDialog].isVisible():
            self._dialogs[CoordinatesDialog].show_points()


def _generator_dialog(tools: PointTools) -> Dialog:
    """Build the Generate dialog. Each change makes new points at once, and can be undone."""
    kind = tools.canvas.kind
    shapes = Choice({name: name for name in kind.shapes})
    counts = Integer(1, kind.max_points, (2, min(2000, kind.max_points)), log=True)

    @dataclass(frozen=True)
    class GeneratorSettings(Settings):
        """The dialog's settings, whose choices and limits depend on the canvas."""

        shape: str = setting(next(iter(kind.shapes)), shapes, "Shape", "The pattern to follow")
        count: int = setting(min(60, kind.max_points), counts, "Points", "How many points to make")
        noise: float = setting(0.15, Number(0, 100, (0, 1)), "Noise", "The standard deviation")
        seed: int = setting(0, SEED, "Seed", "The same seed gives the same points")

    def make() -> None:
        chosen = dialog.values
        points = kind.shapes[chosen.shape](chosen.count, chosen.noise, chosen.seed)
        split = tools.canvas.points.hold_out
        try:
            tools.replaced.emit(points.held_out(split.share, split.seed) if split else points)
        except InputError as error:
            tools.canvas.refused.emit(str(error))

    dialog = FormDialog(tools, "Generate points", GeneratorSettings())
    dialog.changed.connect(make)
    dialog.form.gesture.connect(tools.canvas.gesture)
    dialog.set_form_content(
        action=(
            "draw",
            "Draw",
            "Make points with the next seed",
            lambda: dialog.edit({"seed": dialog.values.seed + 1}),
        )
    )
    return dialog


class CoordinatesDialog(Dialog):
    """A dialog with an editable table of the canvas's points."""

    def __init__(self, tools: PointTools) -> None:
        super().__init__(tools, "Coordinates")
        self._canvas = canvas = tools.canvas
        self._table = TableView("points", "Points", "Type over a cell to change it")
        self._table.typed.connect(self._cell_typed)
        self._table.row_chosen.connect(canvas.selected.emit)
        canvas.points_edited.connect(self.show_points)
        self._message = label(role="bad", wrap=True)
        add = button("add-row", "Add", "Add a point", self._add)
        delete = button("delete-row", "Delete", "Delete the selected points", self._delete)
        self.fill(self._table, self._message, buttons=(add, delete))

    def show_points(self) -> None:
        points = self._canvas.points
        header = ["Point", *points.axes, *(["Class"] if points.classes else [])]
        self._table.editable = tuple(range(1, len(header)))
        rows = Rows(len(points), lambda index: [index + 1, *points.cells(index)])
        self._table.set_table(Table("Points", header, rows, digits=12))

    def _cell_typed(self, index: int, column: int, text: str) -> None:
        self._message.clear()
        if index >= len(self._canvas.points):
            return
        try:
            self._canvas.require_editable()
            self._canvas.points_edited.emit(
                _with_typed_cell(self._canvas.points, index, column - 1, text)
            )
        except InputError as error:
            self._message.setText(f"Point {index + 1}: {error}")

    def _add(self) -> None:
        self._canvas.add(self._canvas.middle[None], self._canvas.new_class)
        self.show_points()
        self._table.follow(len(self._canvas.points) - 1)

    def _delete(self) -> None:
        self._canvas.delete(sorted({index.row() for index in self._table.selectedIndexes()}))


def _with_typed_cell(points: Dataset, index: int, column: int, text: str) -> Dataset:
    """Return `points` with one cell changed. `column` is an index into `Dataset.cells`."""
    if column == points.d and points.classes:
        signs = {"-1": 0, "0": 0, "1": 1, "+1": 1} if points.k == 2 else {}
        return points.with_target(index, _index_of(text, points.classes, "class", signs))
    place = [*points.X[index], *([points.y[index]] if points.has_response else [])]
    if words := column < len(points.categories) and points.categories[column]:
        place[column] = _index_of(text, words, "value", {})
    else:
        place[column] = float(numerals.parse(text))
    return points.moved(index, place)


def _index_of(text: str, names: tuple[str, ...], noun: str, others: dict[str, int]) -> int:
    known = others | {numerals.tidy(name).casefold(): i for i, name in enumerate(names)}
    wanted = known.get(numerals.tidy(text).casefold())
    if wanted is None:
        raise InputError(f"the {noun} is {' or '.join(names)}.")
    return wanted
