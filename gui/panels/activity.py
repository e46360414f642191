"""Progress and Cancel for work that takes long enough to notice."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import ToolButton, label, row

_PATIENCE_MS = 250


class Activity(QWidget):
    def __init__(self, workers: Sequence[Worker], cancel: Callable[[], object]) -> None:
        super().__init__()
        self._workers = workers
        self._title, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        stop = ToolButton("cancel", "Cancel", "Stop this work")
        stop.clicked.connect(lambda: cancel())
        self.setLayout(row(self._title, self._bar, stop))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._show)
        for worker in workers:
            worker.busy_changed.connect(self._watch)
        self.hide()

    def _watch(self) -> None:
        if not any(worker.running for worker in self._workers):
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start(_PATIENCE_MS)

    def _show(self) -> None:
        job = next((worker.running for worker in self._workers if worker.running), None)
        if job:
            fraction = job.monitor.fraction
            self._title.setText(job.title)
            self._bar.setMaximum(0 if fraction is None else 100)
            self._bar.setValue(round(100 * (fraction or 0)))
            self.show()
