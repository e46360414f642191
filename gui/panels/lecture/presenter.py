"""Presenting: where the lecture is, and what each key of the clicker does."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QElapsedTimer, QObject, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from mlchalk.engine import topics
from mlchalk.engine.output.reveals import Reveal, reveals
from mlchalk.engine.output.session import Scene
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.workspace import Workspace

from .capture import capture

if TYPE_CHECKING:
    from .presenter_view import PresenterView
    from .stage import Stage

_KEYS = "→ next    ← back    B blank    O overview    L pointer    P pen    N notes    Esc leaves"


class Presenter(QObject):
    """While presenting, a scene borrows its tab. Otherwise it is loaded, to be worked on."""

    toggled = Signal()
    moved = Signal()
    screens_changed = Signal()

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self.active = False
        self.index: int | None = None  # of the scene on show
        self.reveal = 0  # its index among the scene's reveals
        self.screen = window.screen()  # the audience's
        self.view: PresenterView | None = None
        self._stage: Stage | None = None
        self._lenders: set[Page] = set()  # whose plot areas are on the slide
        self._borrowed: set[Page] = set()  # whose own work is set aside
        self._is_moving = self._has_wandered = False
        self._elapsed = QElapsedTimer()
        self._typed = ""  # the digits of a scene's number
        self.moved.connect(self._update_view)
        workspace.page_shown.connect(self._follow_tab)
        workspace.scenes_changed.connect(self._follow_edit)
        workspace.replacing.connect(self._forget)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenRemoved.connect(self._leave_screen)

    @property
    def stage(self) -> "Stage":
        """It is built when it is first wanted, which keeps the launch quick."""
        from .stage import Stage

        if self._stage is None:
            self._stage = Stage(self._workspace.theme)
            self._stage.overview.chosen.connect(self.go_to)
        return self._stage

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self._workspace.scenes

    @property
    def scene(self) -> Scene | None:
        """The scene on show, unless the lecturer has wandered to another tab."""
        return None if self.index is None or self._has_wandered else self.scenes[self.index]

    @property
    def busy(self) -> bool:
        return self.active and (self.stage.busy or bool(self.view and self.view.busy))

    def _forget(self) -> None:
        self.index, self.reveal = None, 0

    def start(self, *, rehearse: bool = False) -> None:
        """Carry on where the lecture was, or from its first scene.

        With a second screen the slides go there, and the presenter's view takes the first. A
        rehearsal has the presenter's view in front of the slides, on one screen.
        """
        if self.active:
            return
        self.active, self.screen = True, self._window.screen()
        self._elapsed.start()
        others = self._other_screens()
        has_two = bool(others and self.scenes and not rehearse)
        if has_two and self.screen is QGuiApplication.primaryScreen():
            self.screen = others[0]
        self.toggled.emit()
        if self.scenes:
            self.go_to(self.index or 0)
        else:
            self._follow_tab()
        if has_two or rehearse:
            self.toggle_view(is_beside=has_two)
        else:
            self.stage.tell(_KEYS)

    def stop(self) -> None:
        """Every tab is as it was before."""
        if not self.active:
            return
        self._close_view()
        self.active, self._has_wandered, self._typed = False, False, ""
        self.stage.clear()
        while self._borrowed:
            self._borrowed.pop().store.give_back()
        while self._lenders:
            self._lenders.pop().take_back_plot_area()
        self.toggled.emit()

    def go_to(self, index: int, reveal: int = 0) -> None:
        """Show a scene. A `reveal` of −1 is its last."""
        scene = self.scenes[index]
        self.index, self.reveal, self._has_wandered = index, reveal % len(reveals(scene)), False
        page = None
        if scene.snapshot:
            if not self.active:
                self._workspace.page_for(scene.snapshot.topic).store.replace_work(scene.snapshot)
            self._is_moving = True
            try:
                page = self._workspace.open_tab(scene.snapshot.topic)
            finally:
                self._is_moving = False
        if self.active:
            self._borrowed |= {page} if page else set()
            self._show(scene, reveals(scene)[self.reveal], page, index)
        self.moved.emit()

    def _show(self, scene: Scene, reveal: Reveal, page: Page | None, index: int | None) -> None:
        """With no `index`, the scene is only the open tab, as it is."""
        self._close_overlays()
        self.stage.turn_to(index)
        if page:
            self._lenders.add(page)
            page.close_code()
        place = "" if index is None else f"{index + 1} / {len(self.scenes)}"
        lent = page.plot_area if page else None
        self.stage.slide.show_scene(scene, reveal, place, lent=lent, as_it_is=index is None)
        self.stage.slide.setFocus()

    def _follow_tab(self) -> None:
        if not self.active or self._is_moving:
            return
        page = self._workspace.page
        snapshot = None if self.index is None else self.scenes[self.index].snapshot
        if self.index is not None and snapshot and snapshot.topic == page.topic.name:
            self.go_to(self.index, self.reveal)
            return
        self._has_wandered = True
        self._show(capture(page), Reveal(not page.plot_area.concealed, 0), page, None)
        self.moved.emit()

    def _follow_edit(self) -> None:
        if not self.active:
            return
        if self.index is None:
            self._follow_tab()
        elif self.scene and self.scene is not self.stage.slide.scene:
            self.go_to(self.index)

    def forward(self) -> None:
        """Reveal the next thing, or play, or finish playing, or go to the next scene."""
        if self._close_overlays():
            return
        slide, following = self.stage.slide, 0 if self.index is None else self.index + 1
        if self.scene and slide.playing and slide.reveal.played:
            slide.go_to_step(None)
            self.moved.emit()
        elif self.scene and self.reveal + 1 < len(reveals(self.scene)):
            self._show_reveal(self.reveal + 1)
        elif following < len(self.scenes):
            self.go_to(following)
        elif self.scenes:
            self._tell("This is the last scene. Esc leaves.")
        else:
            slide.areas[0].player.toggle()

    def back(self) -> None:
        """Take back one press of `forward`."""
        if self._close_overlays() or self.index is None:
            return
        if self.scene is None:
            self.go_to(self.index, self.reveal)
        elif self.reveal:
            self._show_reveal(self.reveal - 1)
        elif self.index:
            self.go_to(self.index - 1, -1)

    def _show_reveal(self, index: int) -> None:
        slide, self.reveal = self.stage.slide, index
        slide.show_reveal(reveals(slide.scene)[index], animate=True)
        slide.setFocus()
        self.moved.emit()

    def go_to_end(self, *, last: bool) -> None:
        if self.scenes:
            self.go_to(len(self.scenes) - 1 if last else 0)

    def type_digit(self, digit: str) -> None:
        self._typed = (self._typed + digit)[-4:]
        self._tell(f"Go to scene {self._typed}: press Return", stays=True)

    def enter(self) -> None:
        """Return leaves a field, or jumps to the number that was typed, or else goes forward."""
        typed, focus = self._typed, QApplication.focusWidget()
        if isinstance(focus, QLineEdit):
            if not focus.property("invalid"):
                self.stage.slide.setFocus()
        elif not typed:
            self.forward()
        elif 1 <= int(typed) <= len(self.scenes):
            self.go_to(int(typed) - 1)
        else:
            self._typed = ""
            self._tell(f"There is no scene {int(typed)}: the lecture has {len(self.scenes)}.")

    def escape(self) -> None:
        """Esc closes what is open, or puts the pen down, or else leaves."""
        if not self.active or self._close_overlays():
            return
        if self.stage.ink.tool:
            self.stage.ink.take_up("")
        else:
            self.stop()

    def _close_overlays(self) -> bool:
        """Close all that is over the slide or is half typed, and say whether there was any."""
        overviews = [host.overview for host in (self.stage, self.view) if host]
        was_open = (
            self.stage.is_blank
            or bool(self._typed or self.stage.code)
            or any(o.isVisible() for o in overviews)
        )
        self._typed = ""
        self._tell("")
        self.set_blank(False)
        self.stage.show_code("")
        for overview in overviews:
            overview.hide()
        return was_open

    def set_blank(self, is_blank: bool) -> None:
        if is_blank != self.stage.is_blank:
            self.stage.set_blank(is_blank)
            self.moved.emit()

    def toggle_blank(self) -> None:
        self.set_blank(not self.stage.is_blank)

    def toggle_overview(self) -> None:
        """It opens in the presenter's view if there is one, out of the audience's sight."""
        overview = (self.view or self.stage).overview
        if overview.isVisible():
            overview.hide()
        elif self.scenes:
            if self.view is None:
                self.set_blank(False)
            overview.open(self.scenes, self.index or 0)

    def toggle_code(self) -> None:
        """Cover the slide with its topic's algorithm, unless that would give a result away."""
        areas = self.stage.slide.areas
        if not self._close_overlays() and areas and not areas[0].concealed:
            self.stage.show_code(topics.algorithm_source(areas[0].topic.name))

    def _tell(self, text: str, *, stays: bool = False) -> None:
        if self.view:
            self.view.tell(text)
        else:
            self.stage.tell(text, stays=stays)

    def _other_screens(self) -> list[QScreen]:
        return [screen for screen in QGuiApplication.screens() if screen is not self.screen]

    def toggle_view(self, *, is_beside: bool = True) -> None:
        """Open or close the presenter's view. It takes another screen, if there is one."""
        from .presenter_view import PresenterView

        if self.view:
            self._close_view()
            self._window.activateWindow()
            return
        self._close_overlays()
        self.view = PresenterView(self.stage, self._window.actions(), self._elapsed)
        self.view.overview.chosen.connect(self.go_to)
        self.view.closed.connect(self.toggle_view)
        others = self._other_screens() if is_beside else []
        self.view.open_on(others[0] if others else self.screen)
        self._update_view()

    def _update_view(self) -> None:
        if self.view:
            self.view.show_place(self.scenes, self.index, self.reveal if self.scene else None)

    def _close_view(self) -> None:
        if view := self.view:
            self.view = None
            view.shut()

    def swap_screens(self) -> None:
        if others := self._other_screens():
            self.screen, before = others[0], self.screen
            self.screens_changed.emit()
            if self.view:
                self.view.open_on(before)
                self._update_view()
        else:
            self._tell("There is only one screen.")

    def _leave_screen(self, screen: QScreen) -> None:
        """When a screen is unplugged, the slides take one that is left, with nothing in front."""
        if not self.active:
            return
        self._close_view()
        if screen is self.screen and (others := self._other_screens()):
            self.screen = others[0]
            self.screens_changed.emit()

    def shut(self) -> None:
        self._close_view()
        if self._stage:
            self._stage.shut()
