"""How a layer is drawn: its colour, line and symbol."""

from dataclasses import dataclass
from typing import TypedDict

from mlchalk.gui.theme.style import Dash


@dataclass(frozen=True)
class LayerStyle:
    """The colour, line and symbol of a layer. Widths and sizes are in pixels."""

    role: str = "model"  # the name of a colour in the theme
    width: float = 2.0
    dash: Dash = "solid"
    opacity: float = 1.0
    symbol: str = "o"  # o, s (square), t1 (triangle), d (diamond), p (pentagon), x, + or star
    size: float = 9.0
    hollow: bool = False


class LayerStyleOptions(TypedDict, total=False):
    """The fields of `LayerStyle`, as optional keyword arguments."""

    role: str
    width: float
    dash: Dash
    opacity: float
    symbol: str
    size: float
    hollow: bool


_CLASS_ROLES = ("negative", "positive", "good", "probe", "gold", "model", "muted")
_CLASS_SYMBOLS = ("t1", "o", "s", "d", "p", "star")


class ClassStyle(TypedDict):
    """The keyword arguments that give a layer the look of one class."""

    role: str
    symbol: str


def class_style(index: int) -> ClassStyle:
    """Return the colour and symbol of a class or cluster. The first 42 all differ."""
    role, symbol = (each[index % len(each)] for each in (_CLASS_ROLES, _CLASS_SYMBOLS))
    return {"role": role, "symbol": symbol}
