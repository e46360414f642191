"""Dresses Qt's own widgets in a `Style`."""

import re
from functools import lru_cache
from string import Template
from typing import cast

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from mlchalk.engine.core.paths import ASSETS

from .style import Style

_PALETTE = {
    "panel": ("Window", "AlternateBase"),
    "paper": ("Base", "Button", "ToolTipBase", "HighlightedText"),
    "ink": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "accent": ("Highlight", "Link", "Accent"),
    "muted": ("PlaceholderText",),
}


def set_palette(style: Style) -> None:
    palette = QPalette(style.colour("panel"))
    for role, names in _PALETTE.items():
        for name in names:
            palette.setColor(QPalette.ColorRole[name], style.colour(role))
    QApplication.setPalette(palette)


def apply(widget: QWidget, style: Style) -> None:
    """Dress a widget and all that is in it, unless it has this style already.

    Qt then restyles every one of them, hidden or not. So each tab has a sheet of its own, and the
    main window has none.
    """
    if widget.styleSheet() != (text := _sheet(style)):
        widget.setStyleSheet(text)


def forget_rules(dressed: QWidget) -> None:
    """Free the rules that Qt has worked out for every widget, which take over 10 KiB for each.

    No widget changes its look. Those that are in sight work theirs out again as they are painted.
    """
    dressed.style().unpolish(cast(QApplication, QApplication.instance()))


@lru_cache(maxsize=4)
def _sheet(style: Style) -> str:
    text = Template((ASSETS / "widgets.qss").read_text("utf-8")).substitute(
        style.palette,
        families=", ".join(f'"{family}"' for family in style.font().families()),
        assets=ASSETS.as_posix(),
        tick="tick-dark" if style.dark else "tick-light",
    )
    return re.sub(r"(?<= )(\d+)dp", lambda length: f"{style.px(int(length[1]))}px", text)
