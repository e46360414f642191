"""Checking a program's run: a saved file is judged stage by stage, and again when it changes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import other_settings
from mlchalk.engine.runs.files import SUFFIXES, files_of, saving_lines
from mlchalk.engine.runs.findings import RunReport
from mlchalk.engine.runs.run import NOTHING
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
    set_property,
    widget_of,
)
from mlchalk.gui.widgets.controls import combo_box

from .plot_area import PlotArea
from .run_view import ROLES, RunView

_SETTLE_MS = 200
_INVITATION = (
    "Save your program's arrays with the line below, and drop the file here. MLChalk compares "
    "them stage by stage, and runs none of your code."
)


def _heading(role: str) -> str:
    """“the bias” becomes “Bias”. A symbol keeps its case."""
    words = role.removeprefix("the ")
    return words[0].upper() + words[1:] if words != role else words


class RunCheck(QWidget):
    view_wanted = Signal(object)  # the widget to show in place of the tab's picture, or None

    def __init__(self, plot_area: PlotArea) -> None:
        super().__init__()
        self._plot_area, self._program = plot_area, topics.load_program(plot_area.topic.name)
        self.paths: list[Path] = []
        self.chosen: dict[str, str] = {}
        self._judged: object = None  # the state, files and choices that the verdict is for
        self.report: RunReport | None = None
        self.view: RunView | None = None
        self.worker = Worker(self)
        # A file that has just changed may be half written, so wait until it has stopped.
        self._timer = QTimer(self, interval=_SETTLE_MS, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._timer.start())
        self._watcher.directoryChanged.connect(lambda: self._timer.start())
        self.status, self.verdict = label(role="muted", wrap=True), label(wrap=True)
        self.verdict.setObjectName("run-verdict")
        self._close = button("close-run", "Close", "Stop checking this run", self.close_run)
        self._use = button("use-run-settings", "", "Check at the run's own settings", self._adopt)
        self._roles = QFormLayout()
        self._roles.setContentsMargins(0, 0, 0, 0)
        opening = button("open-run", "Open a run…", "Choose saved arrays", self._ask, primary=True)
        self.setLayout(
            column(
                self.status,
                self.verdict,
                self._use,
                row(opening, self._close, None),
                self._roles,
                self._build_help(),
                None,
                gap=8,
            )
        )
        plot_area.drawn.connect(self._refresh)
        # A picture that is covered is not drawn. An exercise is concealed just after its change.
        plot_area.store.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.close_run()

    def _build_help(self) -> QWidget:
        self._language = combo_box()
        set_names(self._language, "run-language", "Language", "The language of your program")
        for language, line in saving_lines(self._program.variables).items():
            self._language.addItem(language, line)
        self.line = label(self._language.currentData(), "code", wrap=True)
        self.line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._language.activated.connect(lambda: self.line.setText(self._language.currentData()))
        copy = button(
            "copy-run-line",
            "Copy",
            "Copy the line that saves a run",
            lambda: QGuiApplication.clipboard().setText(self.line.text()),
        )
        advice = f"Any names will do, and any of the arrays. {self._program.tip}"
        heading = row(label("To save a run in"), (self._language, 1), copy)
        return widget_of(column(heading, self.line, label(advice, "muted", wrap=True)))

    @property
    def busy(self) -> bool:
        return bool(self.worker.running) or self._timer.isActive()

    def _ask(self) -> None:
        kinds = f"Saved arrays ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self, "Open a run", "", kinds)
        if names:
            self.open([Path(name) for name in names])

    def open(self, paths: Sequence[Path], chosen: dict[str, str] | None = None) -> None:
        self.paths, self.chosen, self._judged = list(paths), chosen or {}, None
        self._close.show()
        self._refresh()

    def close_run(self) -> None:
        self.worker.cancel()
        self._timer.stop()
        self.paths = []
        self._watch([])
        self._close.hide()
        self.status.setText(_INVITATION)
        self._show(None, "")
        self._show_roles(None)

    def _watch(self, paths: list[Path]) -> None:
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        if existing := [str(path) for path in dict.fromkeys(paths) if path.exists()]:
            self._watcher.addPaths(existing)

    def _stamps(self) -> object:
        """What changes when a file is saved again. Saving can replace it, so it is watched anew."""
        folders = [path if path.is_dir() else path.parent for path in self.paths]
        try:
            files = files_of(self.paths)
            self._watch([*files, *folders])
            stats = [(path, path.stat()) for path in files]
        except (OSError, InputError):
            return None
        return [(path, stat.st_mtime_ns, stat.st_size) for path, stat in stats]

    def _refresh(self) -> None:
        if not self.paths or not self.isVisible() or self._plot_area.concealed:
            return
        state = self._plot_area.store.state
        if (asked := (state, self._stamps(), dict(self.chosen))) == self._judged:
            return
        self._judged = asked
        names = ", ".join(path.name for path in self.paths)
        self.status.setText(f"Watching {names}. Save it again, and it is checked again.")
        self._set_verdict("Checking…", "muted")
        if self.view:
            self.view.setEnabled(False)
        self.worker.cancel()
        work = partial(check_run, self._plot_area.topic, state, self.paths, asked[2])
        self.worker.submit(work, self._show, partial(self._show, None), "Checking the run")

    def _set_verdict(self, text: str, role: str) -> None:
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text))
        set_property(self.verdict, "role", role)

    def _show(self, report: RunReport | None, problem: str = "") -> None:
        self.report = report
        self._use.setVisible(bool(report and report.settings))
        if report is None:
            self._set_verdict(problem, "bad")
            self._put_view_away()
            return
        self._set_verdict(report.headline, ROLES.get(report.verdict, "bad"))
        self._use.setText(f"Check at {other_settings(report)}")
        self._show_roles(report)
        if self.view is None:
            self.view = RunView()
            self.view.destroyed.connect(partial(self._forget, self.view))
            self.view_wanted.emit(self.view)
        self.view.setEnabled(True)
        self.view.show_report(report, self._plot_area.view.theme)

    def _forget(self, view: RunView) -> None:
        self.view = None if self.view is view else self.view

    def _put_view_away(self) -> None:
        if self.view:
            self.view = None
            self.view_wanted.emit(None)

    def _show_roles(self, report: RunReport | None) -> None:
        """List what was taken for what. The lists are kept, so that one can keep the keyboard."""
        if report is None:
            while self._roles.rowCount():
                self._roles.removeRow(0)
            return
        boxes = (box.objectName() for box in self.findChildren(QComboBox))
        if {name for name in boxes if name.startswith("take-")} != {
            f"take-{each.role}" for each in report.taken
        }:  # other data can bring other roles
            self._show_roles(None)
        for number, (role, text, array, how) in enumerate(report.taken):
            if number == self._roles.rowCount():
                box = combo_box()
                set_names(box, f"take-{role}", text, "")
                box.activated.connect(partial(self._choose, role, box))
                self._roles.addRow(label(_heading(text)), box)
                restyle_children(self, self._plot_area.view.theme)
            found = self.findChild(QComboBox, f"take-{role}")
            assert found is not None
            found.clear()
            found.addItem("none", NOTHING)
            for name, described in {**({array: array} if array else {}), **report.arrays}.items():
                found.addItem(described, name)
            found.setCurrentIndex(max(found.findData(array), 0))
            found.setToolTip(f"Which array is {text}{f' ({how})' if how else ''}")

    def _choose(self, role: str, box: QComboBox, index: int) -> None:
        self.chosen[role] = box.itemData(index)
        self._refresh()

    def _adopt(self) -> None:
        assert self.report is not None
        self._plot_area.edit(self.report.settings)

    def showEvent(self, event: QShowEvent) -> None:
        self._judged = None
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.worker.cancel()
        self._put_view_away()

    def shut(self) -> None:
        self.view = None  # so that the tab's picture is not brought back as the window closes
        self._timer.stop()
        self.worker.close()
