"""The main window: it joins the list of tabs, the workspace, the menus and the files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDialog, QLayout, QMainWindow, QMenu, QScrollArea, QStackedWidget

from mlchalk.engine.core.paths import ASSETS
from mlchalk.engine.course import PAPERS
from mlchalk.engine.output import chalk_file
from mlchalk.engine.topics import CATALOGUE
from mlchalk.gui.files import file_dialogs
from mlchalk.gui.files.document_manager import DocumentManager
from mlchalk.gui.files.import_commands import ImportCommands
from mlchalk.gui.panels.lecture.presenter import Presenter
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.widgets.buttons import button, column, restyle_children, row, widget_of
from mlchalk.gui.widgets.controls import commit_typing
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.drops import local_files
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.topic_list import TopicList

from .appearance import Appearance

if TYPE_CHECKING:
    from mlchalk.gui.files.export_commands import ExportCommands
    from mlchalk.gui.panels.course.course_view import CourseView
    from mlchalk.gui.panels.lecture.editor import SceneEditor
    from mlchalk.gui.panels.practice.revision import Revision

_LEAST = QSize(1010, 545)


class Window(QMainWindow):
    """The main window. It is empty until `documents` starts or restores a session."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences, self.appearance = preferences, Appearance(preferences, self)
        self.workspace = Workspace(self.appearance.style())
        self.documents = DocumentManager(
            self, self.workspace, preferences, lambda why: self.page.plot_area.refuse(why)
        )
        self.presenter = Presenter(self.workspace, self)
        self._imports: dict[Page, ImportCommands] = {}
        self._scenes: SceneEditor | None = None
        self._state_before, self._place_before = self.windowState(), self.geometry()
        self._may_lose_work = False
        self._closes_after: Page | None = None  # the page whose export is holding the window open
        self.topic_list = TopicList()
        self.topic_list.chosen.connect(self.workspace.open_tab)
        self._course: CourseView | None = None
        self._revision: Revision | None = None
        self._lists = QStackedWidget()
        self._lists.addWidget(self.topic_list)
        self._sidebar = widget_of(column((self._lists, 1), self._build_papers(), gap=0), "sidebar")
        self._row = row(self._sidebar, (self.workspace, 1), gap=0)
        self._whole = widget_of(self._row)
        # At a large scale on a small screen, the interface scrolls and is not crushed.
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self._whole)
        self.setCentralWidget(self._scroll)
        self.commands: dict[str, QAction] = {}  # filled by `menus.install`
        self.workspace.page_built.connect(self._connect_page)
        self.workspace.page_dropped.connect(lambda page: self._imports.pop(page))
        self.workspace.page_shown.connect(lambda page: self.topic_list.mark(page.topic.name))
        self.appearance.changed.connect(self._restyle)
        self.documents.lecture_opened.connect(lambda: self.presenter.go_to(0))
        self.documents.questions_opened.connect(lambda: self.revision.answer_own(0))
        self.presenter.toggled.connect(self._present)
        self.presenter.screens_changed.connect(self._fill_screen)
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        self.setAcceptDrops(True)
        self._restyle()

    def _build_papers(self) -> QLayout:
        papers = [
            button(
                f"paper-{name}",
                title,
                f"Answer the {name} questions",
                partial(self.open_paper, name),
            )
            for name, title in PAPERS.items()
        ]
        for each in papers:
            each.setProperty("role", "quiet")
        present = button(
            "present",
            native("Present  (F5)"),
            "Full screen; Right or Space goes on, Esc leaves",
            self.presenter.start,
        )
        return column(row(*papers[:2], gap=4), *papers[2:], present, gap=4, margin=8)

    @property
    def course(self) -> "CourseView":
        """It is built when it is first wanted, which keeps the launch quick."""
        from mlchalk.gui.panels.course.course_view import CourseView

        if self._course is None:
            self._course = CourseView(self.workspace, self.preferences, self.documents.open_lecture)
            self._course.toggled.connect(self._show_list)
            self._lists.addWidget(self._course.list)
            self._course.list.restyle(self.workspace.theme)
        return self._course

    @property
    def revision(self) -> "Revision":
        from mlchalk.gui.panels.practice.revision import Revision

        def clear_tabs() -> None:
            self.presenter.stop()
            self.close_course()

        if self._revision is None:
            self._revision = Revision(self, self.workspace, self.preferences, clear_tabs)
        return self._revision

    def open_paper(self, name: str) -> None:
        self.presenter.stop()
        self.course.open_paper(name)

    def open_question(self, name: str) -> None:
        from mlchalk.engine.course.questions import find

        self.presenter.stop()
        self.course.open(*find(name))

    def close_course(self) -> None:
        if self._course:
            self._course.close()

    def focus_next_plot(self) -> None:
        panel = self._revision.panels.get(self.page) if self._revision else None
        if panel and panel.problem and self.page.plot_area.isHidden():
            panel.problem.sheet.switch_focus()
        else:
            self.page.focus_next_plot()

    def find_topic(self) -> None:
        self.close_course()
        self.topic_list.focus_search()

    def _show_list(self, of_questions: bool) -> None:
        self._lists.setCurrentIndex(int(of_questions))
        self._sidebar.setFixedWidth(self.workspace.theme.px(220 if of_questions else 168))

    @property
    def busy(self) -> bool:
        """Whether anything on show is still to be brought up to date."""
        parts = (self.page, self.presenter, self._course, self._revision, self._scenes)
        return any(part.busy for part in parts if part)

    @property
    def page(self) -> Page:
        return self.workspace.page

    @property
    def imports(self) -> ImportCommands:
        return self._imports[self.page]

    def exports(self) -> "ExportCommands":
        from mlchalk.gui.files.export_commands import ExportCommands

        return ExportCommands(self.page, self.imports, self.preferences)

    def _connect_page(self, page: Page) -> None:
        self._imports[page] = ImportCommands(page, self.preferences)
        self._imports[page].corpus_found.connect(self.workspace.supply)
        self._imports[page].corpus_found.connect(lambda: self.revision.resume_own())
        page.tasks.busy_changed.connect(partial(self._close_if_waiting, page))
        page.question_wanted.connect(self.open_question, Qt.ConnectionType.QueuedConnection)
        page.build_practice = lambda: self.revision.build_panel(page)
        page.numbers.save_wanted.connect(lambda table: self.exports().table(table))
        for name, plot in page.plot_area.view.plots.items():
            plot.menu_wanted.connect(partial(self._offer_export, name))

    def _offer_export(self, plot: str, menu: QMenu) -> None:
        menu.addAction("Copy this plot", lambda: self.exports().copy_picture(plot))
        menu.addAction("Export this plot…", lambda: self.exports().picture(plot))

    def _restyle(self) -> None:
        screen = self.presenter.screen.size() if self.presenter.active else None
        style = self.appearance.style((screen.width(), screen.height()) if screen else None)
        stylesheet.set_palette(style)
        bars = self.menuBar(), self._scroll.horizontalScrollBar(), self._scroll.verticalScrollBar()
        dialogs = (each for each in self.findChildren(Dialog) if each.isVisible())
        for part in (self._sidebar, *bars, *dialogs):
            stylesheet.apply(part, style)
        restyle_children(self._sidebar, style)
        self._whole.setMinimumSize(QSize(1, 1) if style.strong else _LEAST * style.scale)
        self.workspace.set_style(style)
        if self.presenter.active:
            self.presenter.stage.set_style(style)
        self._show_list(self._lists.currentIndex() == 1)

    def _present(self) -> None:
        active, stage = self.presenter.active, self.presenter.stage
        if active:
            self._state_before, self._place_before = self.windowState(), self.geometry()
            self.close_course()
            self._row.addWidget(stage, 1)
        if active and self._scenes:
            self._scenes.hide()
        for part in (self._sidebar, self.workspace, self.menuBar()):
            part.setVisible(not active)
        stage.setVisible(active)
        if active:
            self._fill_screen()
            return
        self._restyle()
        self._move_to(self._place_before, self._state_before)
        self.activateWindow()
        self.page.focus_picture()

    def _fill_screen(self) -> None:
        self._restyle()
        self._move_to(self.presenter.screen.geometry(), Qt.WindowState.WindowFullScreen)

    def _move_to(self, place: QRect, state: Qt.WindowState) -> None:
        """Take on `state`, on the screen that holds `place`."""
        screen = QGuiApplication.screenAt(place.center())
        if screen and screen is not self.screen():
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.setScreen(screen)
            self.setGeometry(place)
        self.setWindowState(state)
        if state == Qt.WindowState.WindowNoState:  # a change of screen loses the size it had
            self.setGeometry(place)

    def toggle_code(self) -> None:
        if self.presenter.active:
            self.presenter.toggle_code()
        else:
            self.page.code_button.click()

    def show_panel(self, index: int) -> None:
        page = self.page
        if page.show_panel((page.working, page.numbers, page.check, page.practice)[index]):
            page.panels.tabBar().setFocus()

    def show_scenes(self) -> "SceneEditor":
        from mlchalk.gui.panels.lecture.editor import SceneEditor

        self._scenes = self._scenes or SceneEditor(self, self.workspace, self.presenter)
        self._scenes.open_styled(self.workspace.theme, 1120, 660, once=False)
        return self._scenes

    def show_own_questions(self) -> None:
        from mlchalk.gui.files.own_questions_dialog import OwnQuestionsDialog

        worksheet = self.commands["worksheet"].trigger
        dialog = OwnQuestionsDialog(
            self, self.workspace, self.documents, self.preferences, worksheet
        )
        dialog.answer_wanted.connect(self.revision.answer_own)
        self.revision.open_dialog(dialog, 860, 620)

    def show_help(self) -> None:
        from .help import show_keys

        show_keys(self, self.workspace.theme, self.commands.values())

    def show_conventions(self) -> None:
        from .help import show_conventions

        topic = self.page.topic
        show_conventions(self, self.workspace.theme, CATALOGUE[topic.name].title, topic.conventions)

    def show_course_map(self) -> None:
        from .help import show_course_map

        show_course_map(self, self.workspace.theme, self.open_question)

    def show_about(self) -> None:
        from .help import show_about

        show_about(self, self.workspace.theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        files = local_files(event.mimeData())
        if files and chalk_file.is_saved_file(files[0]):
            self.documents.open(files[0])
        else:
            self.imports.take(event.mimeData())

    def open_file(self) -> None:
        """Ask for a document, or for data to put in this tab."""
        data = self.imports.file_patterns
        kinds = f"MLChalk files and data (*.chalk {data});;MLChalk files (*.chalk)"
        path = file_dialogs.existing_file(self, "Open", kinds)
        if path and chalk_file.is_saved_file(path):
            self.documents.open(path)
        else:
            self.imports.open(path)

    def open_requested(self, name: str) -> None:
        """Open a document for the system. One that is already open keeps its unsaved changes.

        macOS also sends each word of the command line here, so any other name is passed over.
        """
        if (
            chalk_file.is_saved_file(name)
            and Path(name).resolve() != self.documents.recovery.document
        ):
            self.documents.open(Path(name))

    def _close_if_waiting(self, page: Page) -> None:
        """An export that failed leaves the window open, to show why."""
        if page is self._closes_after and not page.tasks.running:
            self._closes_after = None
            if not page.plot_area.banner.is_problem:
                self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        if page := next((p for p in self.workspace.pages.values() if p.is_exporting), None):
            self._closes_after = self.workspace.open_tab(page.topic.name)
            page.announce("MLChalk will close when this export is done. Cancel closes it at once.")
            event.ignore()
            return
        self.close_course()  # first, since giving the tab back would start another autosave
        if not self.documents.keep() and self.documents.is_modified and not self._may_lose_work:
            self._may_lose_work = True
            self.page.plot_area.refuse(
                "No recovery copy could be kept. Save your work, or close again to lose it."
            )
            event.ignore()
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        if self._revision:
            self._revision.shut()
        self.presenter.shut()
        self.workspace.shut()
        self.documents.recovery.release()
        self.preferences.set(
            "size", "" if self.presenter.active else f"{self.width()} {self.height()}"
        )
