"""The user's choice of theme and size."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.theme.style import Style, presenting_scale

_SCALES = ("0.8", "0.9", "1", "1.1", "1.25", "1.5", "1.75", "2")


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.theme = preferences.get("theme", "system")
        self._scale = preferences.get("scale") if preferences.get("scale") in _SCALES else "1"
        self._presented, self._is_presenting = 1.0, False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    def choose(self, theme: str) -> None:
        self.theme = theme
        self._preferences.set("theme", theme)
        self.changed.emit()

    def zoom(self, by: int) -> None:
        """One size up or down, or for 0 the usual size. Presenting has a size of its own."""
        if self._is_presenting:
            self._presented = min(max(self._presented + by / 10, 0.7), 1.3) if by else 1.0
            self.changed.emit()
            return
        index = min(max(_SCALES.index(self._scale) + by, 0), len(_SCALES) - 1)
        self._scale = _SCALES[index] if by else "1"
        self._preferences.set("scale", self._scale)
        self.changed.emit()

    def style(self, presented_on: tuple[int, int] | None = None) -> Style:
        """`presented_on` is the size of the screen, while presenting."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"light": False, "dark": True}.get(self.theme, system_is_dark)
        self._is_presenting = presented_on is not None
        if presented_on is None:
            return Style(dark, float(self._scale))
        return Style(dark, round(presenting_scale(*presented_on) * self._presented, 2), strong=True)
