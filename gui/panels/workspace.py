"""All the work in one window: each tab's store, the pages of the latest tabs, and the scenes."""

import gc
from functools import cache

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPixmapCache, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.numerics.validation import Classifier
from mlchalk.engine.output.session import OwnQuestion, Scene, Session, Snapshot
from mlchalk.gui.session import memory
from mlchalk.gui.session.store import Store
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style

from .page import Bookmark, Page

KEPT_PAGES = 8  # of the tabs that were used last: each takes about 5 MiB
_TIDY_MS = 2000


@cache
def first_view(name: str) -> Snapshot:
    topic = topics.load(name)
    return Snapshot(name, topic.start(), topic.example().name)


class Workspace(QStackedWidget):
    changed = Signal()
    page_built = Signal(object)
    page_shown = Signal(object)
    page_dropped = Signal(object)
    scenes_changed = Signal()
    displaced = Signal(object)  # a tab's work, which something else has just replaced
    replacing = Signal()  # other work is about to be loaded

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.theme = style
        self.stores: dict[str, Store] = {}  # of every tab that has been opened
        self.pages: dict[str, Page] = {}  # in order of use, with the open tab's last
        self._bookmarks: dict[str, Bookmark] = {}  # of the pages that were dropped
        self._has_dropped = False
        self.scenes: tuple[Scene, ...] = ()
        self.questions: tuple[OwnQuestion, ...] = ()
        self._unopened: dict[str, Snapshot] = {}
        self._tidying = QTimer(self, singleShot=True, interval=_TIDY_MS)
        self._tidying.timeout.connect(self._tidy)
        self.changed.connect(self._tidy_soon)

    @property
    def page(self) -> Page:
        page = self.currentWidget()
        assert isinstance(page, Page)
        return page

    def _store_for(self, name: str) -> Store:
        if name not in self.stores:
            store = self.stores[name] = Store(topics.load(name), self.snapshot(name), self)
            self._unopened.pop(name, None)
            store.changed.connect(self.changed)
            store.displaced.connect(self.displaced)
        return self.stores[name]

    def page_for(self, name: str) -> Page:
        if name not in self.pages:
            bookmark = self._bookmarks.pop(name, Bookmark())
            page = self.pages[name] = Page(self._store_for(name), self.theme, self, bookmark)
            page.tasks.busy_changed.connect(self._tidy_soon)
            if bar := page.plot_area.view.validation:
                bar.roc_wanted.connect(self.evaluate)
            self.addWidget(page)
            self.page_built.emit(page)
        return self.pages[name]

    def open_tab(self, name: str) -> Page:
        page = self.page_for(name)
        self.pages[name] = self.pages.pop(name)
        if page.theme != self.theme:
            page.set_style(self.theme)
        if page is not self.currentWidget():
            stylesheet.forget_rules(page)
        self.setCurrentWidget(page)
        self.page_shown.emit(page)
        self.changed.emit()
        return page

    def walk(self, by: int) -> None:
        names = list(topics.CATALOGUE)
        self.open_tab(names[(names.index(self.page.topic.name) + by) % len(names)]).focus_picture()

    def evaluate(self) -> None:
        """Open the evaluation tab on the scores of the open tab's classifier."""
        page = self.page
        run_task(page.tasks, self._evaluating(page), page.plot_area.refuse, "Scoring")

    def _evaluating(self, page: Page) -> Task[None]:
        from mlchalk.engine.topics.evaluation.from_classifier import state_from

        topic, state = page.topic, page.store.state
        if not issubclass(topic.result, Classifier):
            raise InputError(
                "This tab is not a classifier with scores: open one that is, such as Kernel SVM."
            )
        if page.store.set_aside or page.plot_area.concealed:
            raise InputError(
                "Finish the exercise, question or scene on this tab before you evaluate it."
            )
        # A result of its own, since the tab's may trail the state, or be at work on an experiment.
        scores = yield lambda: state_from(topic.result(state), topics.CATALOGUE[topic.name].title)
        self.page_for("evaluation").store.replace_work(Snapshot("evaluation", scores))
        self.open_tab("evaluation")

    def set_style(self, style: Style) -> None:
        """Other pages take it when they are next opened."""
        self.theme = style
        if self.pages:
            self.page.set_style(style)

    def set_scenes(self, scenes: tuple[Scene, ...]) -> None:
        self.scenes = scenes
        self.scenes_changed.emit()
        self.changed.emit()

    def set_questions(self, questions: tuple[OwnQuestion, ...]) -> None:
        self.questions = questions
        self.changed.emit()

    def supply(self, found: Private) -> None:
        """Give a corpus that has been found again to every scene and question that uses it."""
        supplied = Session("", {}, self.scenes, self.questions).with_found(found)
        self.scenes, self.questions = supplied.scenes, supplied.questions

    def snapshot(self, name: str) -> Snapshot:
        """The user's own work on a tab, and not an exercise or scene that has borrowed it."""
        if name in self.pages:
            return self.pages[name].store.set_aside or self.pages[name].plot_area.snapshot()
        if name in self.stores:
            return self.stores[name].now
        return self._unopened.get(name) or first_view(name)

    def session(self) -> Session:
        opened = {name: self.snapshot(name) for name in self.stores}
        return Session(self.page.topic.name, self._unopened | opened, self.scenes, self.questions)

    def load(self, session: Session) -> None:
        """On each open tab this is one step to undo."""
        self.replacing.emit()
        self._unopened = {
            name: tab for name, tab in session.tabs.items() if name not in self.stores
        }
        for name, store in self.stores.items():
            store.load(session.tabs.get(name) or first_view(name))
        self.questions = session.questions
        self.open_tab(session.current)
        self.set_scenes(session.scenes)

    def _tidy_soon(self) -> None:
        if not self._tidying.isActive():
            self._tidying.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._tidy_soon()

    def _tidy(self) -> None:
        """Free memory. That takes a moment, so it waits for the end of a drag."""
        if self.page.store.in_gesture:
            self._tidying.start()
            return
        if self._has_dropped:
            self._has_dropped = False
            gc.collect()
            QPixmapCache.clear()
        memory.return_free_pages()
        if self.isVisible():  # while presenting, slides have the pages' pictures
            self.drop_old_pages()

    def drop_old_pages(self) -> None:
        """Delete the widgets of tabs that were used long ago. Their stores keep the work."""
        for name, page in list(self.pages.items())[:-KEPT_PAGES]:
            if page is not self.page and page.is_at_rest:
                page.store.swap(page.plot_area.snapshot())
                self._bookmarks[name] = self.pages.pop(name).bookmark()
                self.page_dropped.emit(page)
                page.shut()
                self.removeWidget(page)
                page.deleteLater()
                self._has_dropped = True

    def shut(self) -> None:
        self._tidying.stop()
        for page in self.pages.values():
            page.shut()
