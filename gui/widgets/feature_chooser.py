"""The row that chooses which features a picture shows, for data that has more than fit."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mlchalk.engine.data.plane import Plane

from .buttons import ToolButton, label, row, set_names
from .controls import combo_box


class FeatureChooser(QWidget):
    chosen = Signal(object)  # the features on the axes, numbered from 1

    def __init__(self) -> None:
        super().__init__()
        self._plane: Plane | None = None
        self._boxes, self._labels = (combo_box(), combo_box()), (label("Across"), label("Up"))
        for axis, (box, name) in enumerate(zip(self._boxes, "xy", strict=True)):
            set_names(box, f"shown-{name}", f"Feature on the {name} axis", "The feature to draw")
            box.activated.connect(lambda column, axis=axis: self._choose(axis, column))
        best = ToolButton(
            "best-features", "Most telling", "Show the features that say most about the target"
        )
        best.clicked.connect(self._choose_best)
        (x_label, y_label), (x_box, y_box) = self._labels, self._boxes
        self.setLayout(row(x_label, (x_box, 1), y_label, (y_box, 1), best, None))

    def show_plane(self, plane: Plane) -> None:
        names = plane.data.feature_names
        if self._plane is None or self._plane.data.feature_names != names:
            for box in self._boxes:
                box.clear()
                box.addItems(names)
        self._plane = plane
        for box, column in zip(self._boxes, plane.columns, strict=False):
            box.setCurrentIndex(column)
        for widget in (self._boxes[1], self._labels[1]):
            widget.setVisible(len(plane.columns) == 2)

    def _choose(self, axis: int, column: int) -> None:
        """Put a feature on one axis. If it is on the other, the two change places."""
        assert self._plane is not None
        before = self._plane.columns
        columns = [before[axis] if each == column else each for each in before]
        columns[axis] = column
        self.chosen.emit(tuple(each + 1 for each in columns))

    def _choose_best(self) -> None:
        assert self._plane is not None
        self.chosen.emit(tuple(each + 1 for each in self._plane.data.best_columns))
