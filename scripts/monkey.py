"""Seeded random use of the real window: python -m scripts.monkey [ACTIONS] [SEED].

Actions do not wait for each other, so they race with the workers. After each round the picture
must equal a fresh compute of the state, and undoing everything must return to the round's start.
Some rounds are spent mostly in the course's questions, where what was typed must be kept,
and some in practice, where no answer may show early.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import faulthandler
import random
import sys
import tempfile
import warnings
from collections import deque
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.grading.slips import differ
from mlchalk.gui.files import file_dialogs
from mlchalk.gui.panels.practice.answer_sheet import AnswerSheet
from mlchalk.gui.panels.practice.exam_window import ExamWindow
from mlchalk.gui.plots.coordinates import Drawable
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.session.answer_book import AnswerBook
from mlchalk.gui.tabs import make_view
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.slider import Slider
from scripts.driver import (
    LEFT,
    OFFSCREEN_NOTICE,
    PLAIN,
    Driver,
    resident_mib,
    turn_wheel,
    wait_until,
)

W = TypeVar("W", bound=QWidget)
ROUND = 200
_KEY_NAMES = "Left Right Up Down Space Return Delete A F Plus Minus 0"
_KEYS = [Qt.Key[f"Key_{name}"] for name in _KEY_NAMES.split()]
_TYPED = [
    "0",
    "1",
    "2",
    "-1",
    "0,5",
    "1/3",
    "1e-9",
    "30",
    "1e9",
    "1,000",
    "",
    "x",
    "1 2",
    "0 0",
    "dot(x,z)^2",
]
_LIST_KEYS = [Qt.Key[f"Key_{name}"] for name in ("Up", "Down", "End", "Space", "Return", "Delete")]
# A name that is repeated is chosen more often.
_COMMANDS = "undo undo redo " * 6 + (
    "reset play step step-back working numbers check practice as-text picture capture forward back "
    "save open new copy-python open-data open-data"
)
_PRACTICE = "practice " * 6 + "mock-exam mock-exam record practise-missed own-questions"
_DRESS = "light dark larger smaller usual-size usual-size present stop-presenting stop-presenting"


class Monkey:
    def __init__(self, driver: Driver, seed: int, folder: Path) -> None:
        self.driver, self.rng = driver, random.Random(seed)
        self.recent: deque[str] = deque(maxlen=25)
        self._answers: dict[str, str] = {}  # as last seen, by the name of the part
        self.session, self.table = folder / "work.chalk", folder / "table.csv"
        rows = np.random.default_rng(seed).integers(0, [9, 2, 2], (12, 3))
        np.savetxt(self.table, rows, "%d", ",", header="a,b,c")

    def _any(self, kind: type[W]) -> W | None:
        within = QApplication.activeModalWidget() or self.driver.window
        found = [
            each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        widget = self.rng.choice(found) if found else None
        self.recent.append(f"  on {widget and widget.objectName()}")
        return widget

    def _spot(self, widget: QWidget) -> QPoint:
        return QPoint(self.rng.randrange(widget.width()), self.rng.randrange(widget.height()))

    def _drag(self, widget: QWidget, start: QPoint) -> None:
        QTest.mousePress(widget, LEFT, PLAIN, start)
        for _ in range(self.rng.randrange(3)):
            QTest.mouseMove(widget, start := self._spot(widget))
            QApplication.processEvents()
            if not isValid(widget):  # a tab may rebuild its controls when a result arrives
                widget = self.driver.window
        QTest.mouseRelease(widget, LEFT, PLAIN, start)

    def use_plot(self) -> None:
        # A question may put every plot away, or cover them with one of the student's formula.
        plot = self._any(Plot)
        if plot is None:
            return
        spot, way = self._spot(plot), self.rng.randrange(8)
        self.recent.append(f"  way {way}")
        if way < 3 and (handles := [each for each in plot.handles if len(each.xy)]):
            place = self.rng.choice(list(plot.places(self.rng.choice(handles), plot.middle)))
            spot = QPoint(*np.nan_to_num(place).clip(1, 2000).astype(int).tolist())
        if way == 0:
            QTest.mouseDClick(plot.viewport(), LEFT, PLAIN, spot)
        elif way < 5:
            self._drag(plot.viewport(), spot)
        elif way == 5:
            turn_wheel(plot.viewport(), spot, self.rng.choice([-8, -1, 1, 8]))
        else:
            for key in self.rng.sample(_KEYS, 2):
                QTest.keyClick(plot, key)

    def slide(self) -> None:
        if slider := self._any(Slider):
            self._drag(slider, self._spot(slider))

    def type(self) -> None:
        if field := self._any(QLineEdit):
            field.selectAll()
            field.insert(self.rng.choice(_TYPED))
            self.recent.append(f"  typed {field.text()}")
            QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self) -> None:
        if box := self._any(QComboBox):
            QTest.keyClick(
                box,
                self.rng.choice(
                    [Qt.Key.Key_Down] * 3 + [Qt.Key.Key_Up, Qt.Key.Key_Home, Qt.Key.Key_End]
                ),
            )

    def press(self) -> None:
        # A button with a menu or a file dialog would wait for the user. Presenting is rarer.
        button = self._any(QAbstractButton)
        if button and not button.objectName().startswith(
            ("copy-table", "open-run", "present", "rehearse", "lecture", "qt_")
        ):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))

    def use_list(self) -> None:
        """Click or key a list: the questions, a choice's options or a proof's steps."""
        listing = self._any(QListWidget)
        if listing is None or not listing.count():
            return
        if self.rng.random() < 0.3:
            shift = self.rng.choice([PLAIN, Qt.KeyboardModifier.ShiftModifier])
            QTest.keyClick(listing, self.rng.choice(_LIST_KEYS), shift)
            return
        spot = listing.visualItemRect(listing.item(self.rng.randrange(listing.count()))).center()
        click = self.rng.choice([QTest.mouseClick] * 4 + [QTest.mouseDClick])
        click(listing.viewport(), LEFT, PLAIN, spot)

    def use_tab_bar(self) -> None:
        if bar := self._any(QTabBar):
            QTest.mouseClick(
                bar, LEFT, PLAIN, bar.tabRect(self.rng.randrange(bar.count())).center()
            )

    def answer(self) -> None:
        """Type a right answer, one with a piece cut out, another question's, or any number."""
        field, panel = self._any(QPlainTextEdit), self.driver.window.course.panel
        if field is None or field.isReadOnly():
            return
        text = self.rng.choice(_TYPED)
        if panel and self.rng.random() < 0.8:
            part = self.rng.choice([panel.part] * 3 + [self.rng.choice(questions.every_part())[1]])
            text = _right_answer(part.name)
            cut = self.rng.randrange(len(text))
            text = text[:cut] + text[cut + self.rng.choice([0, 0, 1, 4]) :]
        self.recent.append(f"  typed {text}")
        field.selectAll()
        field.insertPlainText(text)
        if self.rng.random() < 0.7:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def open_question(self) -> None:
        name = self.rng.choice(questions.every_part())[1].name
        self.recent.append(f"  {name}")
        self.driver.window.open_question(name)

    def practise(self) -> None:
        """Set a problem, or open the mock exam, the record or the own questions."""
        self._trigger(self.rng.choice(_PRACTICE.split()))
        for name in ("new-problem", "start-exam"):
            found = self.driver.window.findChildren(QAbstractButton, name)
            for button in (each for each in found if each.isVisible()):
                QTest.mouseClick(button, LEFT)

    def _sheet(self) -> AnswerSheet | None:
        sheets = self.driver.window.findChildren(AnswerSheet)
        return next((sheet for sheet in reversed(sheets) if sheet.isVisible()), None)

    def answer_part(self) -> None:
        """Give a part of a problem its right answer, a slip's, or any other."""
        if (sheet := self._sheet()) is None:
            return
        box = self.rng.choice(sheet.boxes)
        values = [box.blank.right, *(mistake.value for mistake in box.blank.wrong[:1])]
        text = self.rng.choice([*map(box.blank.typed, values), self.rng.choice(_TYPED)])
        self.recent.append(f"  typed {text}")
        if not box.field.isReadOnly():
            box.field.setFocus()
            box.field.setPlainText(text)
        QTest.keyClick(box.field, Qt.Key.Key_Return)

    def _check_secrets(self) -> None:
        """An unfinished problem keeps its tab concealed, and an exam shows no verdict early."""
        revision = self.driver.window.revision
        for page, panel in revision.panels.items():
            if panel.problem and not panel.problem.is_finished:
                assert page.plot_area.concealed, "a problem's tab was revealed"
                assert not panel.problem.sheet.view.isHidden(), "a problem's text is gone"
        if isinstance(exam := revision.dialog, ExamWindow) and exam.sheet and not exam.verdicts:
            assert all(
                box.verdict.isHidden() and box.solution.isHidden() for box in exam.sheet.boxes
            )

    def _trigger(self, name: str) -> None:
        self.recent.append(f"  {name}")
        self.driver.window.commands[name].trigger()

    def command(self) -> None:
        self._trigger(self.rng.choice(_COMMANDS.split()))

    def dress(self) -> None:
        self._trigger(self.rng.choice(_DRESS.split()))

    def switch_tab(self) -> None:
        self.driver.window.workspace.open_tab(self.rng.choice(list(topics.CATALOGUE)))

    def close_boxes(self) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.driver.window.findChildren(QDialog):
            dialog.reject()

    def act(self, *, studies: bool, practises: bool = False) -> None:
        weights = {
            self.use_plot: 36,
            self.slide: 14,
            self.type: 8,
            self.choose: 9,
            self.press: 30 if studies else 12,
            self.command: 12,
            self.close_boxes: 5,
            self.switch_tab: 3,
            self.dress: 0.5,
            self.use_list: 30 if studies else 1,
            self.use_tab_bar: 8 if studies else 1,
            self.answer: 25 if studies else 2,
            self.open_question: 6 if studies and not practises else 0,
            self.practise: 10 if practises else 0,
            self.answer_part: 30 if practises else 0,
        }
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        if QApplication.activeModalWidget():
            in_exam = [self.answer_part, self.use_plot, self.use_list] * 2 if practises else []
            action = self.rng.choice([self.choose, self.press, self.close_boxes, *in_exam])
        self.recent.append(f"{self.driver.page.topic.name}: {action.__name__}")
        action()
        if panel := self.driver.window.course.panel:
            self._answers[panel.part.name] = panel.editor.text()
        QApplication.processEvents()
        self._check_secrets()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def round(self, actions: int) -> None:
        workspace = self.driver.window.workspace
        starts = {name: workspace.snapshot(name).state for name in topics.CATALOGUE}
        for page in workspace.pages.values():
            page.store.give_back()
            page.store.history.clear()

        def existing(parent: QWidget, title: str, kinds: str) -> Path:
            return self.session if "chalk" in kinds else self.table

        with mock.patch.multiple(
            file_dialogs, existing_file=existing, new_file=lambda *_: self.session
        ):
            studies = self.rng.random() < 0.4
            practises = studies and self.rng.random() < 0.5
            for _ in range(actions):
                self.act(studies=studies, practises=practises)
        self._check_picture()
        self.driver.window.presenter.stop()
        self.driver.window.close_course()
        book = AnswerBook(self.driver.window.preferences)
        for name, text in self._answers.items():
            assert book.get(name).text == text, f"the answer to {name} was lost"
        for name, page in workspace.pages.items():
            page.store.give_back()
            while page.store.history.can_undo:
                page.store.undo()
            assert page.store.state == starts[name], f"undoing did not bring {name} back"

    def _check_picture(self) -> None:
        driver = self.driver
        wait_until(lambda: not driver.page.tasks.running)
        self.close_boxes()
        wait_until(lambda: not driver.window.course.busy)
        if driver.window.course.trial:  # the tab under it is not kept up to date
            QTest.mouseClick(driver.find(QAbstractButton, "back-to-picture"), LEFT)
        wait_until(lambda: not driver.window.revision.busy)
        if driver.page.plot_area.isHidden():  # a problem covers it
            driver.page.store.give_back()
        plot_area = driver.page.plot_area
        plot_area.player.pause()
        if plot_area.solver.stopped:
            plot_area.solver.solve()
        wait_until(lambda: not (plot_area.solver.quick.running or driver.page.tasks.running))
        try:
            fresh = plot_area.topic.result(driver.state).compute_fast()
        except InputError as error:
            assert plot_area.solver.problem == str(error)
            return
        assert plot_area.result.state == driver.state
        for name, value in fresh.values().items():
            assert not _apart(value, getattr(plot_area.result, name)), f"{name} is stale"
        if fresh.unfinished():
            return
        view = make_view(plot_area.topic, driver.state)
        view.set_style(plot_area.view.theme)
        view.plots_while_concealed = plot_area.view.plots_while_concealed
        view.present(driver.state, fresh, plot_area.focus, concealed=plot_area.concealed)
        assert_same_picture(view, plot_area.view)
        view.deleteLater()


def assert_same_picture(fresh: View[Any, Any], used: View[Any, Any]) -> None:
    """A view that has shown other things must look like a new one. It may have spare layers."""

    def drawn(plot: Plot) -> list[Drawable]:
        visible = (layer for layer in plot.layers if layer.visible)
        return sorted(
            visible, key=lambda layer: (type(layer).__name__, layer.name, layer.style.role)
        )

    assert list(fresh.shown_plots()) == list(used.shown_plots())
    for name, plot in fresh.shown_plots().items():
        plot.set_camera(used.plots[name].camera)
        new, old = drawn(plot), drawn(used.plots[name])
        assert [(type(a), a.name) for a in new] == [(type(b), b.name) for b in old], name
        for a, b in zip(new, old, strict=True):
            pairs = zip(a.data or (), b.data or (), strict=False)
            is_stale = any(isinstance(x, np.ndarray) and _apart(x, y) for x, y in pairs)
            assert not is_stale, f"{name}: {type(b).__name__} {b.name} is stale"


@cache
def _right_answer(part_name: str) -> str:
    return attempts.right_answer(questions.find(part_name)[1])


def _apart(first: Any, second: Any) -> bool:
    try:
        return not np.allclose(
            np.array(first, float), np.array(second, float), 1e-4, 1e-6, equal_nan=True
        )
    except (TypeError, ValueError, OverflowError):
        return differ(first, second, 1e-4)


def main() -> None:
    actions, seed = map(int, [*sys.argv[1:], *["100000", "0"][len(sys.argv) - 1 :]])
    faults: list[object] = []
    warnings.simplefilter("error")
    faulthandler.enable()  # or a crash inside Qt would end the run without a word

    def caught(*details: Any) -> None:
        sys.__excepthook__(*details)
        faults.append(details[1])

    sys.excepthook = caught
    qInstallMessageHandler(
        lambda _, __, text: None if OFFSCREEN_NOTICE in text else faults.append(text)
    )
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver.open("logistic", home=Path(folder))
        monkey = Monkey(driver, seed, Path(folder))
        try:
            for done in range(ROUND, actions + 1, ROUND):
                monkey.round(ROUND)
                assert not faults, faults
                if done % (10 * ROUND) == 0:
                    print(f"{done:,} actions, {resident_mib():.0f} MiB", flush=True)
        except Exception:
            print("\n".join(monkey.recent), driver.state.described(), sep="\n")
            raise
        finally:
            driver.window.close()
    print(f"{actions:,} actions, and no fault.")


if __name__ == "__main__":
    main()
