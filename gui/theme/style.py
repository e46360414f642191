"""Colours, pens and fonts by role. Themes, presenting and export are each just a `Style`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

Dash = Literal["solid", "dash", "dot", "dashdot"]
_DASHES: dict[Dash, list[float]] = {"dash": [4, 2.5], "dot": [1, 2], "dashdot": [5, 2, 1, 2]}
FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Nimbus Sans"]

# role: (light, dark)
_COLOURS = {
    "paper": ("#ffffff", "#171b22"),
    "panel": ("#f3f5f8", "#1f242d"),
    "tint": ("#ecf2fb", "#212c3d"),  # behind the current numbers
    "alarm": ("#fdeeec", "#3a2226"),  # behind a message about bad input
    "grid": ("#eaedf2", "#262c36"),
    "line": ("#cdd3dc", "#3a4250"),
    "ink": ("#1c2430", "#e8ecf2"),  # text, decision boundaries
    "muted": ("#566172", "#a3adbd"),  # what is there for comparison
    "accent": ("#1f5fbf", "#82b4ff"),  # controls
    "positive": ("#0b66b3", "#62b4f5"),  # class +1, spam, Y = 1: circles
    "negative": ("#b34f00", "#ffa24d"),  # class −1, ham, Y = 0: triangles
    "cool": ("#2b8cee", "#2f8be6"),  # shading for the positive class
    "warm": ("#ff8c1a", "#b8691f"),  # and for the negative
    "model": ("#6b3fc4", "#bda2ff"),  # what is fitted, or current
    "probe": ("#b5177d", "#ff8ad0"),  # whatever the user drags, other than data
    "good": ("#087554", "#4fd1a5"),
    "bad": ("#bb2020", "#ff8f87"),
    "gold": ("#806400", "#e6cc52"),  # a bound, a warning, the selection
}
LIGHT = {role: pair[0] for role, pair in _COLOURS.items()}
DARK = {role: pair[1] for role, pair in _COLOURS.items()}

# For a family of curves: each differs by colour and by dash.
SERIES: tuple[tuple[str, Dash], ...] = (
    ("positive", "solid"),
    ("good", "dash"),
    ("gold", "dashdot"),
    ("negative", "dot"),
    ("probe", "solid"),
    ("muted", "dash"),
)


def presenting_scale(width: int, height: int) -> float:
    """The scale at which a slide on a screen of this size is laid out as if it were 620 tall."""
    return max(1.2, min(height, width * 3 / 4) / 620)


@dataclass(frozen=True)
class Style:
    dark: bool = False
    scale: float = 1.0
    strong: bool = False  # for a projector: heavier lines and darker secondary text

    @cached_property
    def palette(self) -> Mapping[str, str]:
        colours = DARK if self.dark else LIGHT
        if self.strong:
            return colours | {"muted": "#d0d7e2" if self.dark else "#353e4c"}
        return colours

    def colour(self, role: str, opacity: float = 1.0) -> QColor:
        return QColor(_colour(self.palette[role], opacity))

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def pen(
        self, role: str, width: float = 1.0, dash: Dash = "solid", opacity: float = 1.0
    ) -> QPen:
        width *= self.scale * (1.15 if self.strong else 1)
        return QPen(_pen(self.palette[role], opacity, width, dash))

    def font(self, size: float = 13, *, bold: bool = False) -> QFont:
        return QFont(_font(self.px(size), bold))


# Every frame asks for dozens of these, and a copy costs a tenth as much as a new one.


@lru_cache(maxsize=512)
def _colour(code: str, opacity: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=512)
def _pen(code: str, opacity: float, width: float, dash: Dash) -> QPen:
    pen = QPen(_colour(code, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dash != "solid":
        pen.setDashPattern(_DASHES[dash])
    return pen


@lru_cache(maxsize=128)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setFamilies([*FAMILIES, font.family()])
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font
