"""The list of tabs down the side, in groups."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.topics import CONTENTS

from ..style import Style
from .buttons import named


class Contents(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        named(self, "contents", "Topics", "")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items: dict[str, QListWidgetItem] = {}
        self._groups: dict[str, QListWidgetItem] = {}
        for name, entry in CONTENTS.items():
            if entry.group not in self._groups:
                heading = self._groups[entry.group] = QListWidgetItem(entry.group.upper(), self)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            item = self._items[name] = QListWidgetItem(entry.short or entry.title, self)
            item.setToolTip(entry.title)
            item.setData(Qt.ItemDataRole.UserRole, name)
        self.currentItemChanged.connect(
            lambda item: self.chosen.emit(item.data(Qt.ItemDataRole.UserRole))
        )

    def mark(self, name: str) -> None:
        self.blockSignals(True)
        self.setCurrentItem(self._items[name])
        self.blockSignals(False)

    def restyle(self, style: Style) -> None:
        for item in self._items.values():
            item.setSizeHint(QSize(0, style.px(28)))
        for heading in self._groups.values():
            heading.setSizeHint(QSize(0, style.px(32)))
            heading.setFont(style.font(10.5, bold=True))
            heading.setForeground(style.colour("muted"))
