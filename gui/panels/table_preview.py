"""A table's first rows, with the choice of features, label and positive class."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.table.columns import suggest
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.data.table.labels import categories, named_positive
from mlchalk.engine.data.table.sheet import Sheet
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import button, label, row, set_names, set_property
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.table import TableView

_MAX_CLASSES = 200
_CHECKED = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class TablePreview(Dialog):
    chosen = Signal(object)
    reread = Signal(object)  # the sheet, with its first row taken the other way

    def __init__(self, parent: QWidget, sheet: Sheet, kind: TableKind[Any]) -> None:
        super().__init__(parent, f"Open {sheet.name}")
        self.setModal(True)
        self._sheet, self._kind = sheet, kind
        self._data: object = None
        self.worker = Worker(self)
        self.finished.connect(lambda: self.worker.close())
        table = TableView("preview", "The table", "The rows as they were read")
        table.set_table(Table(sheet.name, sheet.header, sheet.rows))
        features, label_column = suggest(sheet, kind.needs)
        self._form = QFormLayout()
        self._features: list[QComboBox] = []
        self._list: QListWidget | None = None
        if len(kind.needs.feature_counts) == 1:
            for place, column in enumerate(features, 1):
                text = f"Feature {place}" if len(features) > 1 else "Feature"
                self._features.append(self._choice(f"feature-{place}", text, sheet.header, column))
        else:
            self._list = self._checklist(features)
        self._label = self._positive = None
        if label_column is not None:
            text = "Label" if kind.needs.label_kind == "classes" else "Target y"
            self._label = self._choice("label", text, sheet.header, label_column)
        if self._label and kind.needs.label_kind == "classes":
            self._positive = self._choice("positive", "Positive class", (), 0)
            self._label.activated.connect(self._label_changed)
        self.summary = label(wrap=True)
        self.summary.setMinimumHeight(3 * self.summary.fontMetrics().height())
        self._use = button(
            "use", "Use these columns", "Put this data in the tab", self._accept, primary=True
        )
        size = label(
            f"{counted(len(sheet.rows), 'row')}, {counted(len(sheet.header), 'column')}", "muted"
        )
        header = QCheckBox("The first row names the columns")
        header.setChecked(sheet.has_header)
        set_names(header, "has-header", header.text(), "Change this if the first row was misjudged")
        header.setEnabled(sheet.has_header or len(sheet.rows) > 1)
        header.clicked.connect(self._swap_header)
        self.fill(
            row(size, None, header),
            (table, 1),
            self._form,
            self.summary,
            buttons=(self._use,),
            close="Cancel",
        )
        self._use.setDefault(True)
        self._label_changed()

    def _swap_header(self) -> None:
        self.reject()
        self.reread.emit(self._sheet.with_header_swapped())

    def _choice(self, name: str, text: str, options: tuple[str, ...], index: int) -> QComboBox:
        box = combo_box()
        set_names(box, name, text, f"{text}: choose from the table")
        box.addItems(options)
        box.setCurrentIndex(index)
        box.activated.connect(self._try)
        self._form.addRow(text, box)
        return box

    def _checklist(self, features: list[int]) -> QListWidget:
        columns = QListWidget()
        set_names(columns, "features", "Features", "Tick the columns to use")
        for index, name in enumerate(self._sheet.header):
            QListWidgetItem(name, columns).setCheckState(_CHECKED[index in features])
        columns.itemChanged.connect(self._try)
        self._form.addRow("Features", columns)
        return columns

    def _label_changed(self) -> None:
        if self._label and self._positive:
            named_class = named_positive(self._sheet, column := self._label.currentIndex())
            values = list(categories(self._sheet, column, named_class).values())
            self._positive.clear()
            self._positive.addItems(values[-_MAX_CLASSES:])
            self._positive.setCurrentIndex(self._positive.count() - 1)
            if named_class:
                self._positive.setCurrentText(named_class)
        self._try()

    def _try(self) -> None:
        indices = [box.currentIndex() for box in self._features]
        if columns := self._list:
            indices = [
                i for i in range(columns.count()) if columns.item(i).checkState() == _CHECKED[True]
            ]
        chosen = Columns(
            tuple(str(index + 1) for index in indices),
            str(self._label.currentIndex() + 1) if self._label else None,
            self._positive.currentText() if self._positive else None,
        )
        self._use.setEnabled(False)
        self.worker.cancel()
        if indices:
            self.worker.submit(
                lambda: self._kind.from_sheet(self._sheet, chosen), self._ready, self._refused
            )
        else:
            self._refused("Tick at least one feature.")

    def _ready(self, data: object) -> None:
        self._data = data
        text = self._kind.text(data)
        if self._positive and self._positive.count() > 2:
            text += f"; {self._positive.currentText()} against the rest"
        self.summary.setText(f"{text}.")
        set_property(self.summary, "role", "")
        self._use.setEnabled(True)

    def _refused(self, message: str) -> None:
        self.summary.setText(message)
        set_property(self.summary, "role", "bad")

    def _accept(self) -> None:
        self.chosen.emit(self._data)
        self.accept()
