"""Progress and Cancel for work that takes long enough to notice."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from ..worker import Lane
from .buttons import ToolButton, label, row

_PATIENCE_MS = 250


class Activity(QWidget):
    def __init__(self, lanes: Sequence[Lane], cancel: Callable[[], object]) -> None:
        super().__init__()
        self._lanes = lanes
        self._title, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        stop = ToolButton("cancel", "Cancel", "Stop this work")
        stop.clicked.connect(lambda: cancel())
        self.setLayout(row(self._title, self._bar, stop))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._show)
        for lane in lanes:
            lane.busy_changed.connect(self._watch)
        self.hide()

    def _watch(self) -> None:
        if not any(lane.running for lane in self._lanes):
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start(_PATIENCE_MS)

    def _show(self) -> None:
        job = next((lane.running for lane in self._lanes if lane.running), None)
        if job:
            fraction = job.monitor.fraction
            self._title.setText(job.title)
            self._bar.setMaximum(0 if fraction is None else 100)
            self._bar.setValue(round(100 * (fraction or 0)))
            self.show()
