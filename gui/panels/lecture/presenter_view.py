"""The lecturer's own screen: the slide, the next scene, the notes and a clock."""

from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, QEvent, QPointF, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QMouseEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QApplication, QPushButton, QSizePolicy, QWidget

from mlchalk.engine.output.reveals import next_press, reveals
from mlchalk.engine.output.session import Scene
from mlchalk.engine.output.slide_text import own_line, spoken
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style, presenting_scale
from mlchalk.gui.widgets.buttons import button, column, label, restyle_children, row, widget_of

from .overview import Overview
from .previews import Picture, Previewer
from .stage import Stage
from .typeset_text import TypesetText

_MIRROR_MS, _NEXT_SCENE_DELAY_MS = 120, 400
_BUTTONS = {  # the name of a command: its label
    "back": "Back",
    "forward": "Next",
    "blank": "Blank",
    "overview": "Overview",
    "pointer": "Pointer",
    "pen": "Pen",
    "erase": "Erase",
    "swap-screens": "Swap screens",
}


class Mirror(Picture):
    """A copy of the stage. It passes the mouse on, so that the lecturer can drag and draw here."""

    def __init__(self, stage: Stage) -> None:
        super().__init__("mirror")
        self._stage = stage
        self._held: QWidget | None = None  # what the mouse was pressed on
        self._timer = QTimer(self, singleShot=True, interval=_MIRROR_MS)
        self._timer.timeout.connect(self._copy)
        stage.changed.connect(self.refresh)
        self.setMouseTracking(True)
        self.refresh()

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def refresh(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _copy(self) -> None:
        """A copy costs a frame, so it waits for the end of a drag on the slide itself."""
        is_elsewhere = self._held is None and bool(QApplication.mouseButtons().value)
        if is_elsewhere or not self._stage.updatesEnabled():
            self.refresh()
        else:
            self.show_image(self._stage.grab().toImage())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return super().event(event)
        frame, stage = self.frame, self._stage
        at = (event.position() - QPointF(frame.topLeft())) * (stage.width() / frame.width())
        target = self._held or stage.childAt(at.toPoint())
        self._held = target if event.buttons().value else None
        if target:
            local = target.mapFrom(stage, at)
            buttons = event.button(), event.buttons(), event.modifiers()
            copy = QMouseEvent(event.type(), local, target.mapToGlobal(local), *buttons)
            QApplication.sendEvent(target, copy)
            if event.type() != QEvent.Type.MouseMove or self._held:
                self.refresh()
        return True


class PresenterView(QWidget):
    closed = Signal()

    def __init__(self, stage: Stage, actions: Sequence[QAction], elapsed: QElapsedTimer) -> None:
        """actions: the window's commands, whose keys must work here too."""
        super().__init__()
        self.setWindowTitle("Presenter's view")
        self.setObjectName("side")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.addActions(actions)
        self._stage, self._status = stage, ""
        self._following: Scene | None = None
        self._previewer = Previewer(self, self._is_stage_in_use)
        self.mirror, self.next_scene = Mirror(stage), Picture("next-scene")
        self.notes = TypesetText("notes", 19, follows=False)
        self.notes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.place, self.status, self._next_title = label(), label(), label(role="muted")
        self.clock, self._time = label(), label(role="muted")
        for large in (self.place, self.clock):
            large.setObjectName("title")
        for line in (self.status, self._next_title):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._elapsed, self._ticker = elapsed, QTimer(self, interval=250)
        self._ticker.timeout.connect(self._show_time)
        self._ticker.start()
        self._show_time()
        commands = {action.objectName(): action for action in actions}
        self._buttons = {name: _button_for(commands[name], text) for name, text in _BUTTONS.items()}
        restart = button("restart-clock", "Restart", "Set the clock to 0:00", self._restart_clock)
        restart.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        paper = widget_of(column(self.notes, margin=10), "sheet")
        right = column(self._next_title, (self.next_scene, 2), label("Notes", "muted"), (paper, 3))
        self.setLayout(
            column(
                row(self.place, (self.status, 1), self._time, self.clock, restart, gap=16),
                (row((self.mirror, 9), (right, 5), gap=16), 1),
                row(*self._buttons.values(), None),
                gap=12,
                margin=16,
            )
        )
        self.overview = Overview(self, shows_answers=True)
        stage.ink.changed.connect(self._show_tools)

    @property
    def busy(self) -> bool:
        return self._previewer.busy or self.notes.busy or self.mirror.busy or self.overview.busy

    def _is_stage_in_use(self) -> bool:
        slide = self._stage.slide
        return slide.playing or not slide.is_drawn or bool(QApplication.mouseButtons().value)

    def open_on(self, screen: QScreen) -> None:
        size = screen.size()
        style = Style(self._stage.slide.theme.dark, 0.85 * presenting_scale(*size.toTuple()))
        stylesheet.apply(self, style)
        restyle_children(self, style)
        self._buttons["swap-screens"].setVisible(len(QApplication.screens()) > 1)
        self._following = None
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.raise_()
        self.activateWindow()

    def show_place(self, scenes: Sequence[Scene], index: int | None, reveal: int | None) -> None:
        """reveal: its index, or None if another tab is on show in place of the scene."""
        scene = None if index is None else scenes[index]
        ahead = 0 if index is None else index + 1
        following = scenes[ahead] if ahead < len(scenes) else None
        self.place.setText(f"Scene {ahead} of {len(scenes)}" if scene else "No scene")
        press = next_press(scene, reveal) if scene and reveal is not None else ""
        self._status = press or (
            "Next goes to the next scene." if following else "This is the end."
        )
        if self._stage.is_blank:
            self._status = "The screen is blank. Next brings the slide back."
        self.tell("")
        self._show_tools()
        notes = scene.notes if scene else ""
        inputs = {"lines": [own_line(notes)], "lesson": self._stage.slide.topic_name}
        self.notes.setAccessibleName(spoken(notes))
        self.notes.set_inputs(lambda: inputs)
        self._next_title.setText(f"Next scene: {spoken(following.title)}" if following else "")
        if following is None:
            self._previewer.shut()
            self.next_scene.show_image(None, "The end of the lecture")
        elif following is not self._following:
            self.next_scene.show_image(None)
            self._previewer.set_look(self._stage.size(), self._stage.slide.theme.dark)
            self._previewer.request(
                following,
                reveals(following)[-1],
                lambda slide: self.next_scene.show_image(slide.image()),
                _NEXT_SCENE_DELAY_MS,
            )
        self._following = following

    def tell(self, text: str) -> None:
        """Show a notice in place of what Next will do, or with "" take it away."""
        self.status.setText(text or self._status)

    def _show_tools(self) -> None:
        tool, is_blank = self._stage.ink.tool, self._stage.is_blank
        for name, is_on in (
            ("pointer", tool == "pointer"),
            ("pen", tool == "pen"),
            ("blank", is_blank),
        ):
            self._buttons[name].setCheckable(True)
            self._buttons[name].setChecked(is_on)

    def _restart_clock(self) -> None:
        self._elapsed.start()
        self._show_time()

    def _show_time(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(f"{minutes}:{seconds:02}")
        self._time.setText(f"It is {QTime.currentTime().toString('HH:mm')}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.overview.setGeometry(self.rect())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def shut(self) -> None:
        self._ticker.stop()
        self._previewer.shut()
        self.notes.shut()
        self.hide()
        self.deleteLater()


def _button_for(action: QAction, text: str) -> QPushButton:
    tip = f"{action.iconText()} ({action.shortcut().toString()})"
    made = button(action.objectName(), text, tip, action.trigger)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
