"""A table as it was read, with the choice of features, label, positive class and other files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLayout, QPushButton, QWidget

from mlchalk.engine.core.data_kind import Columns, DataKind
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.data.source import Reading, Source
from mlchalk.engine.data.table.columns import FEW, Needs, holds_numbers
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.data.table.labels import categories, named_positive
from mlchalk.engine.data.table.sheet import Sheet
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import button, label, row, set_names, set_property
from mlchalk.gui.widgets.checklist import Checklist
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.table import TableView

_MAX_OFFERED = 200  # values from which to pick the positive class
_FIRST_SHOWN, _LAST_SHOWN = 40, 10  # of a wide table's columns
_MESSAGES = Needs(range(1, 100), "classes")
_FILES = {
    "label_file": ("Label file", "Take the labels from a second file, with one for each row"),
    "test": ("Test file", "Score the model on a file of test examples, with the same columns"),
    "test_label_file": ("Test labels", "Take the test examples' labels from another file"),
}


class TablePreview(Dialog):
    chosen = Signal(object, object)  # the data, and the `Columns` that it was read with

    def __init__(
        self,
        parent: QWidget,
        source: Source,
        kinds: list[DataKind[Any]],
        options: Columns,
        reading: Reading,
        ask_file: Callable[[str], Path | None],
        *,
        takes_test: bool,
    ) -> None:
        """`reading` is for the first of `kinds`. `ask_file` shows a file dialog with that title."""
        super().__init__(parent, f"Open {source.name}")
        self.setModal(True)
        self._source, self._kinds, self._kind = source, kinds, kinds[0]
        self._options, self._ask_file, self._takes_test = options, ask_file, takes_test
        self._data: object = None
        self.worker = Worker(self)
        self.finished.connect(lambda: self.worker.close())
        self._table = TableView("preview", "The table", "The rows as they were read")
        self._size, self._form = label(role="muted"), QFormLayout()
        self.summary = label(wrap=True)
        self.summary.setMinimumHeight(4 * self.summary.fontMetrics().height())
        self._use = button(
            "use", "Use these columns", "Put this data in the tab", self._accept, primary=True
        )
        self.fill(
            self._size,
            (self._table, 1),
            self._build_switches(),
            (self._form, int(len(self._needs.feature_counts) > 1)),
            self._build_file_buttons(),
            self.summary,
            buttons=(self._use,),
            close="Cancel",
        )
        self._use.setDefault(True)
        self._show(self._kind, options, reading)

    @property
    def _needs(self) -> Needs:
        return self._kind.needs if isinstance(self._kind, TableKind) else _MESSAGES

    def _build_switches(self) -> QLayout:
        def switch(name: str, text: str, tip: str, action: Callable[[bool], object]) -> QCheckBox:
            box = QCheckBox(text)
            set_names(box, name, text, tip)
            box.clicked.connect(lambda: action(box.isChecked()))
            return box

        self._header = switch(
            "has-header",
            "Has a header",
            "Whether the first row names the columns. Change this if it was misjudged.",
            lambda is_on: self._read(header=is_on),
        )
        self._transposed = switch(
            "transposed",
            "Transpose",
            "Tick this if each column of the file is an example",
            lambda is_on: self._read(transposed=is_on, header=None),
        )
        self._messages = switch(
            "messages",
            "Read as messages",
            "Whether each example is a text, and not a row of features",
            lambda is_on: self._read(
                next(kind for kind in self._kinds if kind.holds_messages == is_on),
                transposed=False,
                header=None,
            ),
        )
        return row(self._header, self._transposed, self._messages, None, gap=14)

    def _build_file_buttons(self) -> QLayout:
        self._files: dict[str, QPushButton] = {
            name: button(name.replace("_", "-"), text, tip, partial(self._toggle_file, name))
            for name, (text, tip) in _FILES.items()
        }
        return row(*self._files.values(), None)

    def _toggle_file(self, name: str) -> None:
        if getattr(self._options, name):
            self._read(**dict.fromkeys([name, "test_label_file"] if name == "test" else [name]))
        elif path := self._ask_file(_FILES[name][0]):
            self._read(None, **{name: path})

    def _read(self, kind: DataKind[Any] | None = None, **changes: Any) -> None:
        """Read the table in another way. If that fails, the last way stays."""
        kind, options = kind or self._kind, replace(self._options, **changes)

        def refused(message: str) -> None:
            self._show_options()
            self._refused(message)

        self._wait()
        keeps_columns = changes.keys() <= {"test", "test_label_file"}
        show = partial(self._show, kind, options, keeps_columns=keeps_columns)
        self.worker.submit(partial(self._source.read, kind, options), show, refused)

    def _show(
        self,
        kind: DataKind[Any],
        options: Columns,
        reading: Reading | None,
        *,
        keeps_columns: bool = False,
    ) -> None:
        assert reading is not None, "only folders of messages have no table"
        self._kind, self._options, self._sheet = kind, options, reading.sheet
        size, table = _overview(self._sheet)
        self._size.setText(size)
        self._table.set_table(table)
        self._show_options()
        if keeps_columns:
            self._try()
        else:
            self._build_choices(reading)

    def _show_options(self) -> None:
        sheet, has_label = self._sheet, self._needs.label_kind is not None
        self._header.setChecked(sheet.has_header)
        self._header.setEnabled(sheet.can_swap_header)
        self._transposed.setChecked(self._options.transposed)
        self._transposed.setEnabled(not self._kind.holds_messages)
        self._messages.setChecked(self._kind.holds_messages)
        self._messages.setVisible(len(self._kinds) > 1)
        offered = has_label, self._takes_test, has_label and self._options.test is not None
        for (name, each), is_offered in zip(self._files.items(), offered, strict=True):
            path, text = getattr(self._options, name), _FILES[name][0]
            each.setText(f"Remove {path.name[:24].replace('&', '&&')}" if path else f"{text}…")
            each.setVisible(is_offered or path is not None)

    def _build_choices(self, reading: Reading) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        header, features, needs = self._sheet.header, reading.features, self._needs
        self._features: list[QComboBox] = []
        self._list: Checklist | None = None
        if len(needs.feature_counts) == 1:
            for place, column in enumerate(features, 1):
                text = f"Feature {place}" if len(features) > 1 else "Feature"
                self._features.append(self._choice(f"feature-{place}", text, header, column))
        else:
            text = "Text" if self._kind.holds_messages else "Features"
            self._list = Checklist("features", text, header, features)
            self._list.restyle(self._table.theme)
            self._list.changed.connect(self._try)
            self._form.addRow(text, self._list)
        self._label = self._positive = None
        if reading.label is not None:
            text = "Label" if needs.label_kind == "classes" else "Target y"
            self._label = self._choice("label", text, header, reading.label, self._label_changed)
            self._positive = self._choice("positive", "Positive class", (), 0)
        self._label_changed(reading.positive)

    def _choice(
        self,
        name: str,
        text: str,
        options: tuple[str, ...],
        index: int,
        action: Callable[[], object] | None = None,
    ) -> QComboBox:
        box = combo_box()
        set_names(box, name, text, f"{text}: choose from the table")
        box.addItems(options)
        box.setCurrentIndex(index)
        box.activated.connect(lambda: (action or self._try)())
        self._form.addRow(text, box)
        return box

    def _label_changed(self, positive: str | None = None) -> None:
        if self._label and self._positive:
            sheet, needs, column = self._sheet, self._needs, self._label.currentIndex()
            if self._list:
                self._list.bar(column)
            has_classes = needs.label_kind == "classes" or not holds_numbers(sheet, column)
            positive = positive or named_positive(sheet, column)
            values = list(categories(sheet, column, positive).values()) if has_classes else []
            self._positive.clear()
            for value in values[-_MAX_OFFERED:]:
                self._positive.addItem(value, value)
            # Too many values are likelier to be the wrong column than one class and the rest.
            if len(values) > 2 and (needs.max_classes > 2 or len(values) > FEW):
                self._positive.addItem("None: keep every class", None)
            self._positive.setCurrentIndex(self._positive.count() - 1)
            if positive:
                self._positive.setCurrentText(positive)
            self._form.setRowVisible(self._positive, has_classes)
        self._try()

    def _wait(self) -> None:
        self.worker.cancel()
        self._use.setEnabled(False)
        self.summary.setText("Reading…")
        set_property(self.summary, "role", "muted")

    def _try(self) -> None:
        indices = self._list.ticked if self._list else [b.currentIndex() for b in self._features]
        self._columns = replace(
            self._options,
            features=tuple(str(index + 1) for index in indices),
            label=str(self._label.currentIndex() + 1) if self._label else None,
            positive=self._positive.currentData() if self._positive else None,
        )
        self._wait()
        if indices:
            load = partial(self._source.load, self._kind, self._sheet, self._columns)
            self.worker.submit(load, self._ready, self._refused)
        else:
            self._refused("Tick at least one column.")

    def _ready(self, data: object) -> None:
        self._data = data
        text = self._kind.text(data)
        if self._positive and self._positive.count() > 2 and self._columns.positive:
            text += f"; {self._columns.positive} against the rest"
        self.summary.setText(f"{text}.")
        set_property(self.summary, "role", "")
        self._use.setEnabled(True)

    def _refused(self, message: str) -> None:
        self.summary.setText(message)
        set_property(self.summary, "role", "bad")

    def _accept(self) -> None:
        self.chosen.emit(self._data, self._columns)
        self.accept()


def _overview(sheet: Sheet) -> tuple[str, Table]:
    """The table's size in words, and the table itself without the middle of a wide one."""
    width = len(sheet.header)
    size = f"{counted(len(sheet.rows), 'row')}, {counted(width, 'column')}"
    shown = list(range(width))
    if width > _FIRST_SHOWN + _LAST_SHOWN:
        shown = shown[:_FIRST_SHOWN] + shown[-_LAST_SHOWN:]
        size += f", of which the first {_FIRST_SHOWN} and the last {_LAST_SHOWN} are shown"
    held = [sheet.held(j) for j in shown]

    def cells(index: int) -> list[float | str]:
        return ["" if (cell := column[index]) != cell else cell for column in held]

    return size, Table(sheet.name, [sheet.header[j] for j in shown], Rows(len(sheet.rows), cells))
