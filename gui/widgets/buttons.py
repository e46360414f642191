"""Buttons, labels and layouts. A button always has a name, a tooltip and a themed icon."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QBoxLayout, QLabel, QLayout, QPushButton, QToolButton, QWidget

from mlchalk.gui.theme.style import Style

# Paths on a 16 × 16 grid. One that ends in Z is filled.
_ICONS = {
    "undo": "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6",
    "redo": "M10.5 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H10",
    "play": "M4.5 3l8 5-8 5Z",
    "pause": "M4.5 3h1.5v10H4.5zM10 3h1.5v10H10Z",
    "first": "M4 3.5v9M12 3.5L7.5 8l4.5 4.5",
    "back": "M10 3.5L5.5 8l4.5 4.5",
    "next": "M6 3.5L10.5 8 6 12.5",
    "down": "M3.5 6L8 10.5 12.5 6",
    "last": "M12 3.5v9M4 3.5L8.5 8 4 12.5",
    "pointer": "M4 2.5v10l3-2.5 2 4 1.3-.7-2-3.8H12z",
    "brush": "M4 5h.1M8 3h.1M12 5h.1M3 9h.1M8 8h.1M13 9h.1M5.5 13h.1M10.5 13h.1",
    "erase": "M6 13L2.5 9.5l7-7 4 4L7 13zM5.5 6.5l4 4M7 13h6.5",
    "fit": "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    "circle": "M3.5 8a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0Z",
    "triangle": "M8 3.5l5 9H3Z",
    "close": "M4 4l8 8M12 4l-8 8",
}


def set_names(widget: QWidget, name: str, label: str, tip: str) -> None:
    """Give a control its name for scripts, its name for screen readers, and its tooltip."""
    widget.setObjectName(name)
    widget.setAccessibleName(label)
    widget.setToolTip(tip)


class ToolButton(QToolButton):
    """A flat button. `picture` names its icon in `_ICONS`, and `role` is the icon's colour."""

    def __init__(
        self, name: str, label: str, tip: str, picture: str = "", role: str = "ink"
    ) -> None:
        super().__init__()
        set_names(self, name, label, tip)
        self.setText(label)
        self._icon_name, self._role, self._style = picture, role, Style()

    def with_text(self, shown: bool = True) -> "ToolButton":
        """Show or hide the label beside the icon, and return the button."""
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(
            styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly
        )
        return self

    def set_icon_name(self, picture: str) -> None:
        """Change the icon to another of `_ICONS`."""
        self._icon_name = picture
        self.restyle(self._style)

    def restyle(self, style: Style) -> None:
        self._style = style
        if self._icon_name:
            icon = QIcon(_render_icon(self._icon_name, style.palette[self._role], style.px(32)))
            icon.addPixmap(
                _render_icon(self._icon_name, style.palette["line"], style.px(32)),
                QIcon.Mode.Disabled,
            )
            self.setIcon(icon)
            self.setIconSize(QSize(style.px(16), style.px(16)))


@lru_cache(maxsize=64)  # a picture keeps the buffers that painted it, and all tabs share these
def _render_icon(picture: str, colour: str, size: int) -> QPixmap:
    path, width = _ICONS[picture], 2.6 if picture == "brush" else 1.6
    drawing = (
        f'<svg viewBox="0 0 16 16"><path d="{path}" fill="{colour if "Z" in path else "none"}" '
        f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return pixmap


def button(
    name: str, label: str, tip: str, action: Callable[[], object], *, primary: bool = False
) -> QPushButton:
    """Make a push button that calls `action`. A `primary` one is highlighted."""
    widget = QPushButton(label)
    set_names(widget, name, label, tip)
    widget.setProperty("role", "primary" if primary else "")
    widget.clicked.connect(lambda: action())
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Make a label that never reads its text as markup. Its role is muted, good, bad or heading."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def set_property(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads, and apply the style sheet again."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().polish(widget)


Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]


def row(*items: Item, gap: int = 6, margin: int = 0) -> QBoxLayout:
    """Lay items out in a row. `(item, stretch)` takes spare room, and None is a spacer."""
    return _box_layout(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: Item, gap: int = 6, margin: int = 0) -> QBoxLayout:
    """Lay items out from top to bottom. They are given as for `row`."""
    return _box_layout(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def _box_layout(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, QWidget):
            box.addWidget(content, stretch)
        else:
            box.addLayout(content, stretch)
    return box


def widget_of(layout: QLayout, name: str = "") -> QWidget:
    """Wrap a layout in a plain widget."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def restyle_children(parent: QWidget, style: Style) -> None:
    """Pass a style to every widget under `parent` that draws with one."""
    for child in parent.findChildren(QWidget):
        if hasattr(child, "restyle"):
            child.restyle(style)
