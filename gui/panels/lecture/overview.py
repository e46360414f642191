"""Every scene as a small picture, to jump to."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from mlchalk.engine.output.reveals import reveals
from mlchalk.engine.output.session import Scene
from mlchalk.engine.output.slide_text import spoken
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import set_names

from .previews import Previewer
from .slide import Slide

Key = Qt.Key
_CHOOSING = (Key.Key_Return, Key.Key_Enter, Key.Key_Space)
_MOVING = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)
_PAGING = {Key.Key_PageUp: -1, Key.Key_PageDown: 1}
_WIDTH = 240


class Overview(QListWidget):
    """It covers its parent. The pictures fill in while it is open, from the chosen scene out."""

    chosen = Signal(int)

    def __init__(self, parent: QWidget, *, shows_answers: bool) -> None:
        super().__init__(parent)
        set_names(self, "scene-overview", "Overview of the scenes", "")
        self._reveal = -1 if shows_answers else 0
        self._scenes: tuple[Scene, ...] = ()
        self._undrawn: set[int] = set()
        self._previewer, self._style = Previewer(self), Style()
        self._is_typing = False  # a number, which Return will then jump to
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setWordWrap(True)
        self.itemClicked.connect(lambda item: self.chosen.emit(self.row(item)))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._previewer.busy

    def restyle(self, style: Style) -> None:
        if style != self._style:
            self.hide()  # it is filled afresh when it is next opened
            self._style, self._scenes = style, ()

    def open(self, scenes: tuple[Scene, ...], current: int) -> None:
        if scenes is not self._scenes:
            self._fill(scenes)
        self._is_typing = False
        self.show()
        self.setCurrentRow(current)
        self.setFocus()
        self._draw_next()

    def _fill(self, scenes: tuple[Scene, ...]) -> None:
        self._scenes, self._undrawn = scenes, set(range(len(scenes)))
        px = self._style.px
        across = max(1, (self.width() - px(28)) // px(_WIDTH))
        width = (self.width() - px(28)) // across - px(14)
        size = QSize(width, width * self.height() // self.width())
        self.setIconSize(size)
        self.setGridSize(size + QSize(px(14), px(46)))
        self._previewer.set_look(self.size(), self._style.dark)
        empty = QPixmap(size)
        empty.fill(self._style.colour("grid"))
        self.clear()
        for number, scene in enumerate(scenes, 1):
            item = QListWidgetItem(_icon(empty), f"{number}. {spoken(scene.title)}", self)
            item.setSizeHint(self.gridSize() - QSize(px(4), px(4)))

    def _draw_next(self) -> None:
        if self._undrawn:
            index = min(self._undrawn, key=lambda each: abs(each - self.currentRow()))
            scene = self._scenes[index]
            self._previewer.request(scene, reveals(scene)[self._reveal], partial(self._show, index))

    def _show(self, index: int, slide: Slide) -> None:
        size = self.iconSize() * self.devicePixelRatioF()
        image = slide.image().scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        self.item(index).setIcon(_icon(QPixmap.fromImage(image)))
        self._undrawn.discard(index)
        self._draw_next()

    def event(self, event: QEvent) -> bool:
        """Take the clicker's keys for as long as it is open."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            self._is_typing |= event.text().isdigit()
            if event.key() in (*_MOVING, *_PAGING, *(() if self._is_typing else _CHOOSING)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CHOOSING:
            self.chosen.emit(self.currentRow())
        elif by := (_PAGING | {Key.Key_Left: -1, Key.Key_Right: 1}).get(Key(event.key())):
            self.setCurrentRow(min(max(self.currentRow() + by, 0), self.count() - 1))
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.clearFocus()
        self.shut()

    def shut(self) -> None:
        self._previewer.shut()


def _icon(picture: QPixmap) -> QIcon:
    """It is not tinted when it is chosen."""
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
