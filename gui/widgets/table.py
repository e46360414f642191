"""A view of a `Table` that formats only the visible rows."""

import html
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView

from mlchalk.engine.core import numerals
from mlchalk.engine.core.tables import Row, Table
from mlchalk.engine.output.table_formats import cell_text, delimited
from mlchalk.gui.theme.style import Style

from .buttons import set_names

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_DISPLAY, _EDIT, _ALIGN, _BACKGROUND = map(
    int, (Role.DisplayRole, Role.EditRole, Role.TextAlignmentRole, Role.BackgroundRole)
)
_TOOLTIP = int(Role.ToolTipRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class _Model(QAbstractTableModel):
    """Presents a `Table` to Qt, fetching each row only when it is first needed."""

    def __init__(self, view: "TableView") -> None:
        super().__init__(view)
        self.view = view
        self.table = Table("", (), ())
        self.row_cache: dict[int, Row] = {}

    def row(self, index: int) -> Row:
        if index not in self.row_cache:
            self.row_cache[index] = self.table.rows[index]
        return self.row_cache[index]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.table.header):
            if role == _DISPLAY:
                return self.table.header[section]
            if role == _ALIGN and len(self.table.rows):
                return self._alignment(section)
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_words = column == 0 or self.view.has_prose
        return _LEFT if is_words and isinstance(self.row(0)[column], str) else _RIGHT

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return numerals.show(self.row(index.row())[index.column()], self.table.digits)
        if role == _TOOLTIP:  # a tooltip would read a user's text as markup
            return f"<p>{html.escape(self.data(index))}</p>"
        if role == _EDIT:
            return cell_text(self.row(index.row())[index.column()])
        if role == _ALIGN:
            return self._alignment(index.column())
        if role == _BACKGROUND and (tint := self.view.tint(index.row())):
            return self.view.theme.colour(tint, 0.2)
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _READ_ONLY | Qt.ItemFlag.ItemIsEditable
            if index.column() in self.view.editable
            else _READ_ONLY
        )

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if value != self.data(index, _EDIT):
            self.view.typed.emit(index.row(), index.column(), str(value))
        return True


class TableView(QTableView):
    """Shows a `Table`. Ctrl+C copies rows, and the columns in `editable` can be typed over."""

    typed = Signal(int, int, str)  # row, column and text; the table changes only by `set_table`
    row_chosen = Signal(int)

    def __init__(self, name: str, label: str, tip: str, editable: tuple[int, ...] = ()) -> None:
        super().__init__()
        set_names(self, name, label, tip)
        self.editable, self.theme = editable, Style()
        self.tint: Callable[[int], str | None] = lambda row: None  # a colour role behind a row
        self.has_prose = False  # whether all columns of text, and not only the first, start at left
        self._model = _Model(self)
        self._is_selecting_by_code = False
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        if not editable:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._emit_row_chosen)

    @property
    def table(self) -> Table:
        return self._model.table

    def restyle(self, style: Style) -> None:
        self.theme = style
        self.verticalHeader().setMinimumSectionSize(style.px(20))
        self.verticalHeader().setDefaultSectionSize(style.px(24))
        self._size_columns(reset=True)

    def set_table(self, table: Table) -> None:
        """Show a table. The selection is kept if its header and its number of rows are the same."""
        model, old = self._model, self._model.table
        reshaped = (len(old.rows), list(old.header)) != (len(table.rows), list(table.header))
        if reshaped:
            model.beginResetModel()
        model.table, model.row_cache = table, {}
        if reshaped:
            model.endResetModel()
        self._size_columns(reset=reshaped)
        self.viewport().update()

    def _size_columns(self, *, reset: bool) -> None:
        """Fit the columns to the visible rows. Unless `reset`, they only widen, to hold still."""
        metrics, table = QFontMetrics(self.theme.font()), self.table
        first = max(0, self.rowAt(0))
        rows = [self._model.row(i) for i in range(first, min(first + 24, len(table.rows)))]
        for column, heading in enumerate(table.header):
            texts = [heading, *(numerals.show(row[column], table.digits) for row in rows)]
            longest = sorted(texts, key=len)[-3:]
            width = min(
                max(map(metrics.horizontalAdvance, longest)), self.theme.px(420)
            ) + self.theme.px(14)
            if len(table.header) == 2:  # a name and its value, which must both stay in sight
                total_width = self.viewport().width()
                width = min(
                    width,
                    total_width - self.columnWidth(0) if column else round(0.62 * total_width),
                )
            if reset or width > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if len(self.table.header) == 2:
            self._size_columns(reset=True)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dy:
            self._size_columns(reset=False)

    def follow(self, row: int | None) -> None:
        """Highlight a row that was selected elsewhere, without emitting `row_chosen`."""
        self._is_selecting_by_code = True
        if row is None or row >= len(self.table.rows):
            self.selectionModel().clear()
        elif row != self.currentIndex().row():
            self.setCurrentIndex(self._model.index(row, 0))
        self._is_selecting_by_code = False

    def _emit_row_chosen(self, current: QModelIndex) -> None:
        if current.isValid() and not self._is_selecting_by_code:
            self.row_chosen.emit(current.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            chosen = sorted({index.row() for index in self.selectedIndexes()})
            rows = [self.table.rows[row] for row in chosen] or self.table.rows
            QApplication.clipboard().setText(delimited(Table("", self.table.header, rows), "\t"))
        else:
            super().keyPressEvent(event)
