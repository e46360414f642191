"""Hides some of a tab's plots for a while, and gives their room to the others."""

from collections.abc import Iterable

from PySide6.QtWidgets import QBoxLayout, QWidget


class PutAway:
    def __init__(self) -> None:
        self.plots: list[QWidget] = []
        self._stretches: list[tuple[QBoxLayout, int, int]] = []  # layout, index, stretch it had

    def hide(self, plots: Iterable[QWidget]) -> None:
        self.plots = list(plots)
        for plot in self.plots:
            plot.hide()

    def close_gaps(self, view: QWidget) -> None:
        """Take the stretch from each row or column with nothing left in it, which Qt would keep."""
        # Not by `itemAt`: PySide keeps its wrapper of a layout item after Qt has deleted the item.
        layouts = view.findChildren(QBoxLayout)
        for empty in (each for each in layouts if each.isEmpty()):
            owner = empty.parent()
            for outer in layouts:
                index = outer.indexOf(owner) if isinstance(owner, QWidget) else outer.indexOf(empty)
                if index >= 0 and outer.stretch(index):
                    self._stretches.append((outer, index, outer.stretch(index)))
                    outer.setStretch(index, 0)

    def restore(self) -> None:
        for plot in self.plots:
            plot.show()
        for layout, index, stretch in self._stretches:
            layout.setStretch(index, stretch)
        self.plots, self._stretches = [], []
