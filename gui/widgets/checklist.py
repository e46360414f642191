"""A list of names to tick, which stays workable with thousands of them."""

import re
from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from mlchalk.gui.theme.style import Style

from .buttons import button, column, label, row, set_names

_CHECKED = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
_RANGE = re.compile(r"([0-9]{1,6})(?: ?[-–:] ?([0-9]{1,6}))?")


class Checklist(QWidget):
    changed = Signal()

    def __init__(
        self, name: str, title: str, names: Sequence[str], ticked: Collection[int]
    ) -> None:
        super().__init__()
        self._names, self._list = names, QListWidget()
        set_names(self._list, name, title, "Tick the columns to use")
        self._list.setFlow(QListWidget.Flow.LeftToRight)
        self._list.setWrapping(True)
        self._list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._list.setUniformItemSizes(True)
        chosen = set(ticked)
        self._items = [QListWidgetItem(text, self._list) for text in names]
        for index, item in enumerate(self._items):
            item.setCheckState(_CHECKED[index in chosen])
        self._list.itemChanged.connect(self._announce)
        self._search = QLineEdit(placeholderText="Find by name, or as 1-20, 35")
        tip = "Part of a name, or column numbers and ranges, with commas between"
        set_names(self._search, f"find-{name}", f"Find {title.lower()}", tip)
        self._search.textChanged.connect(self._filter)
        self._count = label(role="muted")
        tools = row(
            (self._search, 1),
            button(
                f"all-{name}", "All", "Tick all that are listed", lambda: self._tick_listed(True)
            ),
            button(
                f"no-{name}", "None", "Untick all that are listed", lambda: self._tick_listed(False)
            ),
            self._count,
        )
        self.setLayout(column((self._list, 1), tools))
        self._barred: int | None = None
        self._show_count()

    def restyle(self, style: Style) -> None:
        """The names stand in a grid, whose cells fit the longest."""
        longest = sorted(self._names, key=len)[-20:]
        width = max(map(QFontMetrics(style.font()).horizontalAdvance, longest))
        cell = QSize(min(width, style.px(220)) + style.px(44), style.px(24))
        with QSignalBlocker(self._list):
            for item in self._items:
                item.setSizeHint(cell)

    @property
    def ticked(self) -> list[int]:
        states = (item.checkState() for item in self._items)
        return [
            i for i, state in enumerate(states) if state == _CHECKED[True] and i != self._barred
        ]

    def bar(self, index: int | None) -> None:
        """Leave one entry out, such as the label. It keeps its tick for when it comes back."""
        self._barred = index
        self._filter()
        self._show_count()

    def _filter(self) -> None:
        terms = [
            term for each in self._search.text().casefold().split(",") if (term := each.strip())
        ]
        ranges = [match for term in terms if (match := _RANGE.fullmatch(term))]
        words = [term for term in terms if not _RANGE.fullmatch(term)]
        for index, (name, item) in enumerate(zip(self._names, self._items, strict=True)):
            is_found = any(word in name.casefold() for word in words) or any(
                int(ends[1]) <= index + 1 <= int(ends[2] or ends[1]) for ends in ranges
            )
            item.setHidden(index == self._barred or not (is_found or not terms))

    def _tick_listed(self, is_ticked: bool) -> None:
        with QSignalBlocker(self._list):
            for item in self._items:
                if not item.isHidden():
                    item.setCheckState(_CHECKED[is_ticked])
        self._announce()

    def _show_count(self) -> None:
        available = len(self._names) - (self._barred is not None)
        self._count.setText(f"{len(self.ticked):,} of {available:,}")

    def _announce(self) -> None:
        self._show_count()
        self.changed.emit()
