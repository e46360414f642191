"""Random use of whatever widgets are in reach. It knows nothing of what they are for."""

import random
from collections import deque
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.widgets.slider import Slider
from scripts.driver import LEFT, PLAIN, turn_wheel

W = TypeVar("W", bound=QWidget)
SHIFT = Qt.KeyboardModifier.ShiftModifier
TYPED = [
    *("0", "1", "2", "3", "5", "-1", "0,5", "0.2", "1/3", "1e-9", "30", "1e9", "1,000", "", "x"),
    *("1 2", "0 0", "dot(x,z)^2", "640x480"),
]
_WRITTEN = [
    *("Find $J$.", r"So $\frac{1}{2}\|w\|^2$ costs \$5.", r"$$\sum_i \xi_i$$", r"$\frac{1$"),
    *("win cash now", "<b>#x</b> & é", "one\ntwo", "long " * 60),
]


def keys(names: str) -> list[Qt.Key]:
    return [Qt.Key[f"Key_{name}"] for name in names.split()]


_PLOT_KEYS = keys("Left Right Up Down Space Return Delete A F Plus Minus 0 1 2")
_LIST_KEYS = keys("Up Down End Space Return Delete F2 2")
_BOX_KEYS = keys("Down Down Down Up Home End PageDown")


def in_sight(parent: QWidget, kind: type[W]) -> Iterator[W]:
    """The visible widgets of a kind. `findChildren` would search every hidden tab as well."""
    for child in parent.children():
        if isinstance(child, QWidget) and child.isVisible():
            if isinstance(child, kind):
                yield child
            yield from in_sight(child, kind)


class Hand:
    def __init__(self, window: QWidget, rng: random.Random) -> None:
        self.window, self.rng = window, rng
        self.recent: deque[str] = deque(maxlen=25)
        self.reached: set[str] = set()

    def boxes(self) -> list[QWidget]:
        """The open windows other than the main one: dialogs, and the presenter's view."""
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        boxes = [each for each in shown if each is not self.window and each.windowTitle()]
        return sorted(boxes, key=QWidget.windowTitle)

    def front(self) -> QWidget:
        """The modal dialog if there is one, or else most often one of the other open windows."""
        boxes = self.boxes()
        chosen = self.rng.choice(boxes) if boxes and self.rng.random() < 0.8 else self.window
        return QApplication.activeModalWidget() or chosen

    def any(self, kind: type[W]) -> W | None:
        front = self.front()
        found = [
            each
            for each in in_sight(front, kind)
            if each.isEnabled() and not (each.size().isEmpty() or isinstance(each, QHeaderView))
        ]
        if not found:
            return None
        widget = self.rng.choice(found)
        name = f"{type(widget).__name__} {widget.objectName()}"
        self.recent.append(f"  on {name} in {type(front).__name__}")
        self.reached.add(name)
        return widget

    def spot(self, widget: QWidget) -> QPoint:
        return QPoint(*(self.rng.randrange(max(1, side)) for side in widget.size().toTuple()))

    def drag(self, widget: QWidget, start: QPoint, held: Qt.KeyboardModifier = PLAIN) -> None:
        if isinstance(editor := widget.parent(), QPlainTextEdit | QTextEdit):
            # Selected text would be picked up, and would then wait for the real mouse.
            cursor = editor.textCursor()
            cursor.clearSelection()
            editor.setTextCursor(cursor)
        elif isinstance(widget, QLabel) and widget.hasSelectedText():
            widget.setSelection(0, 0)
        QTest.mousePress(widget, LEFT, held, start)
        for _ in range(self.rng.randrange(3)):
            if isValid(widget):  # a tab may rebuild its controls when a result arrives
                QTest.mouseMove(widget, start := self.spot(widget))
                QApplication.processEvents()
        QTest.mouseRelease(widget if isValid(widget) else self.window, LEFT, held, start)

    def use_plot(self) -> None:
        # A question may put every plot away, or cover them with one of the student's formula.
        if (plot := self.any(Plot)) is None:
            return
        spot, way, surface = self.spot(plot), self.rng.randrange(20), plot.viewport()
        self.recent.append(f"  way {way}")
        if way % 2 and (handles := [each for each in plot.handles if len(each.xy)]):
            place = self.rng.choice(list(plot.places(self.rng.choice(handles), plot.middle)))
            spot = QPoint(*np.nan_to_num(place).clip(1, 2000).astype(int).tolist())
        if way < 2:
            QTest.mouseDClick(surface, LEFT, PLAIN, spot)
        elif way < 12:
            self.drag(surface, spot, SHIFT if way < 4 else PLAIN)
        elif way == 12:
            turn_wheel(surface, spot, self.rng.choice([-8, -1, 1, 8]))
        elif way == 13:
            reason = QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(surface, QContextMenuEvent(reason, spot, plot.mapToGlobal(spot)))
        elif way < 16:
            QTest.mouseMove(surface, spot)
        else:
            for key in self.rng.sample(_PLOT_KEYS, 2):
                QTest.keyClick(plot, key)

    def drag_anywhere(self) -> None:
        """This reaches what has no kind of its own here: ink, splitters, scroll bars, headers."""
        front = self.front()
        spot = self.spot(front)
        widget = front.childAt(spot) or front
        self.recent.append(f"  on {type(widget).__name__} {widget.objectName()}")
        # A button's menu, or a row that is picked up, would wait for the real mouse.
        is_movable = isinstance(view := widget.parent(), QAbstractItemView) and view.dragEnabled()
        if not (is_movable or isinstance(widget, QToolButton)):
            self.drag(widget, widget.mapFrom(front, spot))

    def slide(self) -> None:
        if slider := self.any(Slider):
            self.drag(slider, self.spot(slider))

    def type(self) -> None:
        if field := self.any(QLineEdit):
            field.selectAll()
            field.insert(self.rng.choice(TYPED * 3 + _WRITTEN))
            self.recent.append(f"  typed {field.text()}")
            QTest.keyClick(field, Qt.Key.Key_Return)

    def write(self, *texts: str) -> None:
        """Put one of `texts` in a box of several lines, or else words, LaTeX or a number."""
        field = self.any(QPlainTextEdit)
        if field is None or field.isReadOnly():
            return
        text = self.rng.choice(texts or TYPED + _WRITTEN * 2)
        self.recent.append(f"  typed {text}")
        field.selectAll()
        field.insertPlainText(text)
        if self.rng.random() < 0.7:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self) -> None:
        if box := self.any(QComboBox):
            QTest.keyClick(box, self.rng.choice(_BOX_KEYS))

    def press(self) -> None:
        if button := self.any(QAbstractButton):
            self.click(button)

    def click(self, button: QAbstractButton) -> None:
        if isinstance(button, QToolButton) and (menu := button.menu()):
            menu.popup(button.mapToGlobal(QPoint()))  # a click would wait for the user
        else:
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))

    def press_named(self, *names: str) -> None:
        """Press each of these buttons that is in reach."""
        for name in names:
            front = QApplication.activeModalWidget() or self.window
            found = in_sight(front, QAbstractButton)
            if button := next((each for each in found if each.objectName() == name), None):
                self.recent.append(f"  pressed {name}")
                self.click(button)

    def use_list(self) -> None:
        """Click or key a list, or a table and so the editor of one of its cells."""
        view = self.any(QAbstractItemView)
        if view is None or not (rows := view.model().rowCount()):
            return
        if self.rng.random() < 0.3:
            QTest.keyClick(view, self.rng.choice(_LIST_KEYS), self.rng.choice([PLAIN, SHIFT]))
            return
        index = view.model().index(self.rng.randrange(rows), 0)
        view.scrollTo(index)
        spot = QPoint(self.spot(view.viewport()).x(), view.visualRect(index).center().y())
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, spot)
        if self.rng.random() < 0.25 and isValid(view):
            QTest.mouseDClick(view.viewport(), LEFT, PLAIN, spot)

    def use_tab_bar(self) -> None:
        if bar := self.any(QTabBar):
            middle = bar.tabRect(self.rng.randrange(bar.count())).center()
            QTest.mouseClick(bar, LEFT, PLAIN, middle)

    def use_popup(self) -> None:
        """Choose from the menu that is open, or close it."""
        popup = QApplication.activePopupWidget()
        assert popup is not None
        if isinstance(popup, QMenu) and popup.actions() and self.rng.random() < 0.8:
            action = self.rng.choice(popup.actions())
            self.recent.append(f"  chose {action.text()}")
            popup.setActiveAction(action)
            QTest.keyClick(popup, Qt.Key.Key_Return)
        else:
            popup.close()

    def lift(self) -> None:
        """Take the mouse off the plots, since one may highlight what it points at."""
        for plot in in_sight(self.window, Plot):
            QApplication.sendEvent(plot, QEvent(QEvent.Type.Leave))

    def close_boxes(self) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        for box in self.boxes():
            box.close()
