"""A scrolling panel that is built when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from mlchalk.gui.theme.style import Style

from .buttons import restyle_children


class LazyPanel(QScrollArea):
    """Calls `build` for its content when it is first shown, so a hidden panel costs nothing."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__(widgetResizable=True)
        self._build, self._style = build, Style()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def restyle(self, style: Style) -> None:
        self._style = style

    def showEvent(self, event: QShowEvent) -> None:
        if self.widget() is None:
            panel = self._build()
            self.setWidget(panel)
            panel.setObjectName("sheet")
            panel.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
            restyle_children(self, self._style)
            panel.show()
