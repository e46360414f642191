"""Works the real window by mouse and keys, for tests, benchmarks and screenshots."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.output.session import Session
from mlchalk.gui.app.startup import make_window
from mlchalk.gui.app.window import Window
from mlchalk.gui.panels.page import Page
from mlchalk.gui.session.application import application
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.widgets.lazy_panel import LazyPanel
from mlchalk.gui.widgets.slider import Slider

W = TypeVar("W", bound=QWidget)
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
OFFSCREEN_NOTICE = "This plugin does not support"


def wait_until(condition: Callable[[], object], seconds: float = 120) -> None:
    """Run the event loop, asleep between events so that workers have the interpreter."""
    deadline, alarm = time.monotonic() + seconds, QTimer(interval=20)
    alarm.start()
    QApplication.processEvents()
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    alarm.stop()


def turn_wheel(widget: QWidget, at: QPoint, notches: int) -> None:
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        QPointF(at), QPointF(), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False
    )
    QApplication.sendEvent(widget, event)


def imagine_screen(size: tuple[int, int], folder: Path) -> None:
    """Before the first window: use no display, but a screen of this size for presenting."""
    screen = {"name": "screen", "x": 0, "y": 0, "width": size[0], "height": size[1], "dpr": 1}
    (folder / "screen.json").write_text(json.dumps({"screens": [screen]}))
    os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screen.json"
    qInstallMessageHandler(lambda _, __, text: None if OFFSCREEN_NOTICE in text else print(text))
    with contextlib.chdir(folder):  # Qt would split a whole Windows path at its colon
        application()


def resident_mib() -> float:
    """This process's memory, on Linux and macOS."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


class Driver:
    """Each action waits until the window has caught up. Places on plots are in data units."""

    def __init__(self, window: Window) -> None:
        self.window = window

    @classmethod
    def open(
        cls,
        topic: str,
        example: str | None = None,
        *,
        home: Path,
        dark: bool = False,
        size: tuple[int, int] = (1280, 720),
    ) -> Self:
        """`home` is where the window keeps its preferences and its recovery files."""
        application()
        Preferences(home).set("theme", "dark" if dark else "light")
        driver = cls(make_window(Preferences(home)))
        driver.window.documents.start(Session(topic))
        driver.window.resize(*size)
        driver.window.show()
        driver.window.activateWindow()
        driver.wait_until_idle()
        if example:
            driver.choose("example", example)
        return driver

    @property
    def page(self) -> Page:
        return self.window.page

    @property
    def view(self) -> Any:
        return self.page.plot_area.view

    @property
    def state(self) -> Any:
        return self.page.store.state

    @property
    def result(self) -> Any:
        return self.page.plot_area.result

    @property
    def sentence(self) -> str:
        return self.page.plot_area.banner.text

    def wait_until_idle(self) -> None:
        wait_until(lambda: not self.window.busy)
        for _ in range(3):  # a change of size climbs one layout for each turn of the loop
            QApplication.processEvents()

    def find(self, kind: type[W], name: str) -> W:
        """The visible widget of that name, unfolding More if it is there."""
        found = [widget for widget in self.window.findChildren(kind, name) if widget.isVisible()]
        if not found and name in self.page.form.controls and not self.page.form.unfolded:
            self.press("more")
            return self.find(kind, name)
        if not found:
            raise LookupError(f"no {kind.__name__} called {name} is in sight")
        return found[-1]

    def press(self, name: str) -> None:
        """Click a button or a check box."""
        button = self.find(QAbstractButton, name)
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
        self.wait_until_idle()

    def choose(self, name: str, option: object) -> None:
        box = self.find(QComboBox, name)
        index = max(box.findData(option), box.findText(str(option)))
        if index < 0:
            raise LookupError(f"{name} has no option {option}")
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait_until_idle()

    def type(self, name: str, text: str) -> None:
        field = self.find(QLineEdit, name)
        field.selectAll()
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            field.insert(text)
        self.key(field, Qt.Key.Key_Return)

    def key(self, widget: QWidget, key: Qt.Key, modifier: Qt.KeyboardModifier = PLAIN) -> None:
        QTest.keyClick(widget, key, modifier)
        self.wait_until_idle()

    def slide(self, name: str, *shares: float) -> None:
        """Drag a slider through places from 0 to 1."""
        slider = self.find(Slider, name)
        self._drag(slider, [QPoint(round(slider.x_of(share)), 12) for share in shares])

    def pixel(self, plot: str, at: Pair) -> QPoint:
        return QPoint(*self.view.plots[plot].pixels(*at)[0].round().astype(int).tolist())

    def click(self, plot: str, at: Pair, modifier: Qt.KeyboardModifier = PLAIN) -> None:
        QTest.mouseClick(self.view.plots[plot].viewport(), LEFT, modifier, self.pixel(plot, at))
        self.wait_until_idle()

    def drag(self, plot: str, start: Pair, end: Pair, steps: int = 4) -> None:
        path = [self.pixel(plot, (x, y)) for x, y in np.linspace(start, end, steps + 1)]
        self._drag(self.view.plots[plot].viewport(), path)

    def _drag(self, widget: QWidget, path: list[QPoint]) -> None:
        QTest.mousePress(widget, LEFT, PLAIN, path[0])
        for point in path[1:]:
            QTest.mouseMove(widget, point)
            wait_until(lambda: not self.page.plot_area.solver.quick.running)
        QTest.mouseRelease(widget, LEFT, PLAIN, path[-1])
        self.wait_until_idle()

    def command(self, name: str) -> None:
        """Use an action by its shortcut, or from its menu if it has none."""
        action = self.window.commands[name]
        if action.shortcuts():
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow, 5)
            QTest.keySequence(self.window, action.shortcuts()[0])
        else:
            action.trigger()
        self.wait_until_idle()

    def panel(self, name: str) -> Any:
        """Click one of the tabs beside the picture, and return what it shows."""
        panels = self.page.panels
        index = [panels.tabText(i) for i in range(panels.count())].index(name)
        QTest.mouseClick(panels.tabBar(), LEFT, PLAIN, panels.tabBar().tabRect(index).center())
        self.wait_until_idle()
        shown = panels.currentWidget()
        return shown.widget() if isinstance(shown, LazyPanel) else shown

    def click_row(self, name: str, index: int) -> None:
        """Click a row of a list."""
        listing = self.find(QListWidget, name)
        middle = listing.visualItemRect(listing.item(index)).center()
        QTest.mouseClick(listing.viewport(), LEFT, PLAIN, middle)
        self.wait_until_idle()

    def answer(self, name: str, text: str) -> None:
        field = self.find(QPlainTextEdit, name)
        field.setPlainText(text)
        self.key(field, Qt.Key.Key_Return)
