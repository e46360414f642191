"""The main window: the list of tabs, and each tab's page, built when it is first opened."""

from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from engine import topics
from engine.paths import ASSETS
from engine.saved import Snapshot

from . import theme
from .page import Page
from .style import Style
from .widgets.buttons import holder, row
from .widgets.contents import Contents


class Window(QMainWindow):
    def __init__(self, topic: str, style: Style) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        self.pages: dict[str, Page] = {}
        self.contents, self._stack = Contents(), QStackedWidget()
        self.contents.chosen.connect(self.open_tab)
        self.setCentralWidget(holder(row(self.contents, (self._stack, 1), gap=0)))
        self.menuBar().addMenu("&File")
        self.set_style(style)
        self.resize(1280, 720)
        self.open_tab(topic)

    def open_tab(self, name: str) -> Page:
        if name not in self.pages:
            topic = topics.load(name)
            self.pages[name] = Page(Snapshot(name, topic.start(), topic.example().name), self.look)
            self._stack.addWidget(self.pages[name])
        self.page = self.pages[name]
        self._stack.setCurrentWidget(self.page)
        self.contents.mark(name)
        return self.page

    def set_style(self, style: Style) -> None:
        self.look = style
        theme.apply(self, style)
        self.contents.restyle(style)
        for page in self.pages.values():
            page.set_style(style)

    def closeEvent(self, event: QCloseEvent) -> None:
        for page in self.pages.values():
            page.shut()
