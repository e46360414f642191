"""Shortcuts as this platform binds them and writes them.

Keys are named as Qt names them, so on a Mac `Ctrl` is ⌘ and `Meta` is the Control key.
"""

import re
import sys
from collections.abc import Iterable

from PySide6.QtGui import QKeySequence

IS_MAC = sys.platform == "darwin"

# A MacBook lacks these keys, or gives them to the system. Each stand-in works on every platform.
_STAND_INS = {
    "F1": "Ctrl+/",
    "F5": "Ctrl+Shift+P",
    "Alt+F5": "Ctrl+Shift+N",
    "F6": "Ctrl+J",
    "Home": "Ctrl+Up",
    "End": "Ctrl+Down",
    "PgUp": "Ctrl+[",
    "PgDown": "Ctrl+]",
}
_MAC_MODIFIERS = {"Meta": "⌃", "Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order written
_MAC_KEYS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→", "Enter": "Return"}
_SHORTCUT = re.compile(r"((?:(?:Ctrl|Alt|Shift|Meta)\+)*)(\w+|\S)")


def bindings(keys: Iterable[QKeySequence.StandardKey | str]) -> list[QKeySequence]:
    """The shortcuts to bind for one command. The first is the one that a menu shows."""
    names = [
        sequence.toString()
        for key in keys
        for sequence in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        )
    ]
    if all(name in _STAND_INS for name in names):
        names += [_STAND_INS[name] for name in names]
    if IS_MAC:
        # The system takes ⌘Tab to switch between apps, so tabs are walked with Control.
        names = [re.sub(r"Ctrl(?=.*(Tab|Backtab)$)", "Meta", name) for name in names]
        names.sort(key=lambda name: name in _STAND_INS)
    return [QKeySequence(name) for name in dict.fromkeys(names)]


def stand_in_for(key: str) -> str:
    """The shortcut that stands in for a key that some laptops lack, or else empty."""
    return _STAND_INS.get(key, "")


def native(text: str) -> str:
    """`text`, with each shortcut in it as this platform writes it: Ctrl+K is ⌘K on a Mac."""
    return _SHORTCUT.sub(_as_on_a_mac, text) if IS_MAC else text


def _as_on_a_mac(match: re.Match[str]) -> str:
    if match[0] in _STAND_INS:
        return native(_STAND_INS[match[0]])
    held, key = match[1].split("+"), _MAC_KEYS.get(match[2], match[2])
    symbols = "".join(symbol for name, symbol in _MAC_MODIFIERS.items() if name in held)
    return f"{symbols}-{key}" if symbols and key.islower() else symbols + key
