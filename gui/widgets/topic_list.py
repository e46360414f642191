"""The list of topics down the side, in groups that fold, under a search field."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from mlchalk.engine.topics import CATALOGUE, search
from mlchalk.gui.theme.style import Style

from .buttons import column, label, set_names

_NAME = Qt.ItemDataRole.UserRole


class TopicList(QWidget):
    chosen = Signal(str)  # a topic's name

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Find a topic", clearButtonEnabled=True)
        set_names(
            self.search, "topic-search", "Find a topic", "Type a word; Enter opens the first match"
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._open_first_match)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setIndentation(0)
        set_names(self.tree, "topics", "Topics", "")
        self.tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tree.setExpandsOnDoubleClick(False)
        self._no_match = label("No topic matches.", "muted")
        self._no_match.hide()
        self.items: dict[str, QTreeWidgetItem] = {}
        self.groups: dict[str, QTreeWidgetItem] = {}
        for name, entry in CATALOGUE.items():
            if entry.group not in self.groups:
                self.groups[entry.group] = QTreeWidgetItem(self.tree)
                self.groups[entry.group].setFlags(Qt.ItemFlag.ItemIsEnabled)
            item = QTreeWidgetItem(self.groups[entry.group], [entry.short or entry.title])
            item.setToolTip(0, entry.title)
            item.setData(0, _NAME, name)
            self.items[name] = item
        self.tree.expandAll()
        self._label_groups()
        self.tree.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.tree.itemExpanded.connect(self._label_groups)
        self.tree.itemCollapsed.connect(self._label_groups)
        self.tree.currentItemChanged.connect(self._current_changed)
        top = column(self.search, self._no_match)
        top.setContentsMargins(8, 8, 8, 0)
        self.setLayout(column(top, (self.tree, 1), gap=2))

    def mark(self, name: str) -> None:
        """Show `name` as the open topic, and unfold its group."""
        self.groups[CATALOGUE[name].group].setExpanded(True)
        self.tree.blockSignals(True)
        self.tree.setCurrentItem(self.items[name])
        self.tree.blockSignals(False)

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def restyle(self, style: Style) -> None:
        for item in (*self.items.values(), *self.groups.values()):
            item.setSizeHint(0, QSize(0, style.px(27)))
        for heading in self.groups.values():
            heading.setFont(0, style.font(10.5, bold=True))
            heading.setForeground(0, style.colour("muted"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            super().keyPressEvent(event)

    def _label_groups(self) -> None:
        for name, heading in self.groups.items():
            heading.setText(0, f"{'▾' if heading.isExpanded() else '▸'} {name.upper()}")

    def _current_changed(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and item.data(0, _NAME):
            self.chosen.emit(item.data(0, _NAME))

    def _filter(self, text: str) -> None:
        matches = search(text)
        self.tree.blockSignals(True)  # hiding the current item would otherwise open another
        for name, item in self.items.items():
            item.setHidden(name not in matches)
        for group, heading in self.groups.items():
            heading.setHidden(all(CATALOGUE[name].group != group for name in matches))
        self.tree.expandAll()
        self.tree.blockSignals(False)
        self._label_groups()
        self._no_match.setVisible(not matches)

    def _open_first_match(self) -> None:
        if self.search.text() and (matches := search(self.search.text())):
            self.search.clear()
            self.chosen.emit(matches[0])
