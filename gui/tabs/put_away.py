"""Hides some of a tab's plots for a while, and gives their room to the others."""

from collections.abc import Iterable

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget


class PutAway:
    def __init__(self) -> None:
        self.plots: list[QWidget] = []
        self._stretches: list[tuple[QBoxLayout, int, int]] = []  # layout, index, stretch it had

    def hide(self, plots: Iterable[QWidget]) -> None:
        self.plots = list(plots)
        for plot in self.plots:
            plot.hide()

    def close_gaps(self, layout: QLayout | None) -> None:
        """Take the stretch from each row or column with nothing left in it, which Qt would keep."""
        if not (self.plots and isinstance(layout, QBoxLayout)):
            return
        for index in range(layout.count()):
            item = layout.itemAt(index)
            assert item is not None
            inner = widget.layout() if (widget := item.widget()) else item.layout()
            if inner is not None and inner.isEmpty():
                self._stretches.append((layout, index, layout.stretch(index)))
                layout.setStretch(index, 0)
            else:
                self.close_gaps(inner)

    def restore(self) -> None:
        for plot in self.plots:
            plot.show()
        for layout, index, stretch in self._stretches:
            layout.setStretch(index, stretch)
        self.plots, self._stretches = [], []
