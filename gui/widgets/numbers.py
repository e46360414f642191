"""The Numbers panel: a topic's tables, one at a time, to read, copy or save."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from mlchalk.engine.core.tables import Table
from mlchalk.engine.output import table_formats

from .buttons import ToolButton, column, row, set_names
from .controls import combo_box
from .keys import native
from .table import TableView

_COPY_FORMATS: dict[str, Callable[[Table], str]] = {
    "Copy for a spreadsheet": lambda table: table_formats.delimited(table, "\t"),
    "Copy as CSV": table_formats.delimited,
    "Copy as Markdown": table_formats.markdown,
    "Copy as LaTeX": table_formats.latex,
}


class NumbersPanel(QWidget):
    """Shows one of a topic's tables, chosen from a list, with a menu to copy or save it."""

    selected = Signal(object)  # the index of a row, in a table that is linked to the plot
    save_wanted = Signal(object)  # the table to save

    def __init__(self) -> None:
        super().__init__()
        self._make_tables: Callable[[], list[Table]] = list
        self._selection: int | None = None
        self._chosen_index = 0
        self.choice = combo_box()
        set_names(self.choice, "table", "Table", "Which table to show")
        self.choice.activated.connect(self._choose)
        self.view = TableView(
            "numbers", "Numbers", native("Ctrl+C copies the selected rows with all their digits")
        )
        self.view.row_chosen.connect(self._row_chosen)
        copy = ToolButton("copy-table", "Copy", "Copy or save this table", "down").with_text()
        menu = QMenu(copy)
        for text, write in _COPY_FORMATS.items():
            menu.addAction(text, partial(self._copy, write))
        menu.addAction("Save…", lambda: self.save_wanted.emit(self.view.table))
        copy.setMenu(menu)
        copy.setPopupMode(ToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(column(row((self.choice, 1), copy, margin=6), self.view, gap=0))

    def _copy(self, write: Callable[[Table], str]) -> None:
        QApplication.clipboard().setText(write(self.view.table))

    def show_tables(self, make: Callable[[], list[Table]], selection: int | None) -> None:
        """Show the tables that `make` returns. It is not called while the panel is hidden."""
        self._make_tables, self._selection = make, selection
        if self.isVisible():
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def current_table(self) -> Table:
        self._refresh()
        return self.view.table

    def _choose(self, index: int) -> None:
        self._chosen_index = index
        self._refresh()

    def _refresh(self) -> None:
        tables = self._make_tables() or [Table("No numbers to show", (), ())]
        titles = [table.title for table in tables]
        if titles != [self.choice.itemText(index) for index in range(self.choice.count())]:
            self.choice.clear()
            self.choice.addItems(titles)
        self.choice.setCurrentIndex(min(self._chosen_index, len(tables) - 1))
        self.view.set_table(tables[self.choice.currentIndex()])
        if self.view.table.linked:
            self.view.follow(self._selection)

    def _row_chosen(self, index: int) -> None:
        if self.view.table.linked:
            self.selected.emit(index)
