"""Rounds of random actions, each spent mostly on one pursuit.

Actions do not wait for each other, so they race with the workers. After each round the picture
must equal a fresh compute of the state, what was typed for the course's questions must have been
kept, and undoing everything must return to the round's start.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from mlchalk.engine import topics
from mlchalk.engine.course import PAPERS, attempts, questions
from mlchalk.engine.output.lectures import TITLES
from mlchalk.gui.panels.practice.answer_sheet import AnswerSheet
from mlchalk.gui.panels.table_preview import TablePreview
from mlchalk.gui.session.answer_book import AnswerBook
from scripts.driver import LEFT, PLAIN, Driver, wait_until

from . import checks
from .files import Files
from .hand import TYPED, Hand, in_sight, keys


class Pursuit(NamedTuple):
    share: float  # of the rounds
    commands: str  # from the menus; one that is repeated is chosen more often
    weights: dict[str, float]  # of the actions whose weights differ from the usual


_USUAL = {
    "use_plot": 24,
    "slide": 10,
    "type": 8,
    "write": 2,
    "choose": 10,
    "press": 14,
    "use_list": 4,
    "use_tab_bar": 3,
    "drag_anywhere": 2,
    "close_boxes": 2,
    "command": 10,
    "any_command": 0.5,
    "switch_tab": 2,
    "pause": 1.5,
}
_EDITING = "undo undo redo " * 4 + "reset play step step-back working numbers picture "
_PAPERS = "".join(f"{name}-questions " for name in PAPERS)
_IN_DIALOGS = {"use_plot": 4, "slide": 2, "press": 25, "write": 12, "use_list": 10}
PURSUITS = {
    "explore": Pursuit(
        8,
        _EDITING * 2 + "check practice as-text code evaluate save open new copy-python next-tab",
        {"use_plot": 36, "slide": 14},
    ),
    "import": Pursuit(
        3,
        _EDITING + "open-data " * 8 + "open-test-file " * 3 + "save open save-with-corpus",
        {"bring_data": 8, "check_run": 2, "use_file_menu": 1},
    ),
    "study": Pursuit(
        3,
        _EDITING + _PAPERS + "leave-questions course-map",
        {"press": 30, "use_list": 20, "use_tab_bar": 8, "answer": 25, "open_question": 3},
    ),
    "practise": Pursuit(
        3,
        _EDITING + "practice " * 6 + "mock-exam mock-exam mock-exam record practise-missed",
        {"press": 20, "set_problem": 5, "answer_part": 25},
    ),
    "teach": Pursuit(
        1,
        "own-questions " * 5 + "worksheet worksheet mark-class mark-class save open undo",
        _IN_DIALOGS | {"command": 5, "finish_dialog": 3, "answer_part": 4},
    ),
    "write-scenes": Pursuit(
        1,
        "scenes capture " * 20 + "undo save open new " * 3 + "export-lecture",
        _IN_DIALOGS | {"command": 5, "use_tab_bar": 8, "open_lecture": 0.2},
    ),
    "present": Pursuit(
        1.5,
        "present " * 6 + "rehearse undo redo reset code play larger smaller next-tab",
        {"clicker": 40, "drag_anywhere": 12, "switch_tab": 0.5, "open_lecture": 0.5},
    ),
    "export": Pursuit(
        0.5,
        "export-picture export-table export-data copy-picture " * 4
        + "export-animation export-report save-as",
        {"command": 5, "finish_dialog": 3},
    ),
}
_CLICKER = keys(
    "PageDown Right Space " * 4 + "PageUp Left " * 2 + "Home End Return 1 3 O B L P P E N S Escape"
)
_PAUSE_SECONDS = 0.25


@cache
def _right_answer(part_name: str) -> str:
    return attempts.right_answer(questions.find(part_name)[1])


class Monkey:
    def __init__(self, driver: Driver, seed: int, folder: Path) -> None:
        self.driver, self.window, self.rng = driver, driver.window, random.Random(seed)
        self.hand, self.files = Hand(self.window, self.rng), Files(self.window, self.rng, folder)
        self.action_count = 0
        self._pursuit = PURSUITS["explore"]
        self._answers: dict[str, str] = {}  # as last seen, by the name of the part
        for name, action in self.window.commands.items():
            action.triggered.connect(lambda _=False, name=name: self.hand.reached.add(name))

    # The actions that need to know the window. `Hand` has the others.

    def _trigger(self, name: str) -> None:
        self.hand.recent.append(f"  {name}")
        self.window.commands[name].trigger()

    def command(self) -> None:
        self._trigger(self.rng.choice(self._pursuit.commands.split()))

    def any_command(self) -> None:
        self._trigger(self.rng.choice([name for name in self.window.commands if name != "quit"]))

    def switch_tab(self) -> None:
        self.window.workspace.open_tab(self.rng.choice(list(topics.CATALOGUE)))

    def pause(self) -> None:
        """Give the workers a moment, so that what comes after a result is reached too."""
        previews = [each for each in self.hand.boxes() if isinstance(each, TablePreview)]
        with suppress(TimeoutError):
            wait_until(
                lambda: not (self.window.busy or any(each.worker.running for each in previews)),
                _PAUSE_SECONDS,
            )

    def finish_dialog(self) -> None:
        """Press a dialog's main button, which chance alone seldom finds among the others."""
        self.pause()
        self.hand.press_named("use", "save", "mark", "start-exam", "include-corpus")

    def _drop(self, *paths: Path) -> None:
        self.hand.recent.append(f"  dropped {[path.name for path in paths]}")
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))

    def bring_data(self) -> None:
        """Paste a table, or drop one or two files."""
        if self.rng.random() < 0.2:
            QApplication.clipboard().setText(self.rng.choice(self.files.texts))
            self._trigger("paste")
        else:
            self._drop(*(self.files.data() for _ in range(self.rng.choice([1, 1, 1, 2]))))
        self.pause()

    def check_run(self) -> None:
        if topics.has_program(self.driver.page.topic.name):
            self._drop(self.files.run())
            self.pause()

    def use_file_menu(self) -> None:
        """Open the list of recent files, or of earlier work."""
        listings = self.window.menuBar().findChildren(QMenu)[0].findChildren(QMenu)
        self.rng.choice(listings).popup(self.window.pos())

    def answer(self) -> None:
        """Type a right answer, one with a piece cut out, another question's, or any number."""
        text = self.rng.choice(TYPED)
        if (panel := self.window.course.panel) and self.rng.random() < 0.8:
            part = self.rng.choice([panel.part] * 3 + [self.rng.choice(questions.every_part())[1]])
            text = _right_answer(part.name)
            cut = self.rng.randrange(len(text))
            text = text[:cut] + text[cut + self.rng.choice([0, 0, 1, 4]) :]
        self.hand.write(text)

    def open_question(self) -> None:
        name = self.rng.choice(questions.every_part())[1].name
        self.hand.recent.append(f"  {name}")
        self.window.open_question(name)

    def set_problem(self) -> None:
        self._trigger("practice")
        self.hand.press_named("new-problem", "start-exam")
        self.pause()

    def answer_part(self) -> None:
        """Give a part of a problem its right answer, a slip's, or any other."""
        sheets = list(in_sight(self.window, AnswerSheet))
        if not sheets:
            return
        box = self.rng.choice(sheets[-1].boxes)
        values = [box.blank.right, *(mistake.value for mistake in box.blank.wrong[:1])]
        text = self.rng.choice([*map(box.blank.typed, values), self.rng.choice(TYPED)])
        self.hand.recent.append(f"  typed {text}")
        if not box.field.isReadOnly():
            box.field.setFocus()
            box.field.setPlainText(text)
        QTest.keyClick(box.field, Qt.Key.Key_Return)

    def open_lecture(self) -> None:
        self._trigger(self.rng.choice(list(TITLES)))

    def clicker(self) -> None:
        """Press a key of a clicker's, or one of the others that presenting has."""
        presenter = self.window.presenter
        if not presenter.active:
            if not presenter.scenes and self.rng.random() < 0.8:
                self.open_lecture()
            self._trigger("present")
        key, front = self.rng.choice(_CLICKER), presenter.view or self.window
        self.hand.recent.append(f"  {key.name}")
        if not front.isActiveWindow():
            front.activateWindow()
            QApplication.processEvents()
        QTest.keyClick(front.focusWidget() or front, key)

    # Rounds.

    def _next_action(self) -> Callable[[], None]:
        if QApplication.activePopupWidget():
            return self.hand.use_popup
        weights = _USUAL | self._pursuit.weights
        if QApplication.activeModalWidget():  # the menus and the main window are out of reach
            weights = {name: weight for name, weight in weights.items() if hasattr(Hand, name)}
            weights |= {"finish_dialog": 12, "answer_part": 15, "slide": 0}
        (name,) = self.rng.choices(list(weights), list(weights.values()))
        action: Callable[[], None] = getattr(self.hand if hasattr(Hand, name) else self, name)
        return action

    def _act(self) -> None:
        action = self._next_action()
        self.action_count += 1
        self.hand.recent.append(f"{self.driver.page.topic.name}: {action.__name__}")
        action()
        if panel := self.window.course.panel:
            self._answers[panel.part.name] = panel.editor.text()
        QApplication.processEvents()
        checks.assert_secrets_kept(self.window)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def round(self, actions: int, pursuit: str | None = None) -> None:
        """Spend `actions` on the named pursuit, or on any. Raises AssertionError at a fault."""
        shares = [each.share for each in PURSUITS.values()]
        self._pursuit = PURSUITS[pursuit or self.rng.choices(list(PURSUITS), shares)[0]]
        workspace = self.window.workspace
        for store in workspace.stores.values():
            store.give_back()
            store.history.clear()
        starts = {name: store.state for name, store in workspace.stores.items()}
        with self.files.answering_dialogs():
            try:
                for _ in range(actions):
                    self._act()
            finally:
                self._settle()
        checks.assert_up_to_date(self.driver.page.plot_area)
        self.window.close_course()
        book = AnswerBook(self.window.preferences)
        for name, text in self._answers.items():
            assert book.get(name).text == text, f"the answer to {name} was lost"
        for name, start in starts.items():
            store = workspace.stores[name]
            store.give_back()
            while store.history.can_undo:
                store.undo()
            assert store.state == start, f"undoing did not bring {name} back"

    def _settle(self) -> None:
        """Let every task end, and close whatever is in front of the open tab's picture."""
        window, pages = self.window, self.window.workspace.pages

        def is_settled() -> bool:
            self.hand.close_boxes()
            window.presenter.stop()
            has_tasks = any(page.tasks.running for page in pages.values())
            return not (has_tasks or window.course.busy or window.revision.busy)

        wait_until(is_settled)
        self.hand.press_named("back-to-picture", "close-run")
        window.page.close_code()
        if window.page.plot_area.isHidden():  # a problem covers it
            window.page.store.give_back()
        wait_until(is_settled)
        self.hand.lift()
