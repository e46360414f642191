"""A read-only view of Python source, with its comments, strings and keywords coloured."""

import html
import io
import keyword
import tokenize

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QTextBrowser

from mlchalk.gui.theme.style import Style

from .buttons import set_names

_FAMILIES = ("Menlo", "Consolas", "Liberation Mono", "DejaVu Sans Mono")
_ROLES = {tokenize.COMMENT: "muted", tokenize.STRING: "good", tokenize.NUMBER: "negative"}


def highlighted(source: str, style: Style) -> str:
    """`source` as HTML, with every character kept."""
    lines, previous = source.splitlines(keepends=True), ""
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    pieces, done = [], 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        role = "accent" if previous == "def" else _ROLES.get(token.type)
        if keyword.iskeyword(token.string):
            role = "model"
        if role:
            start = starts[token.start[0] - 1] + token.start[1]
            span = f'<span style="color:{style.palette[role]}">{html.escape(token.string)}</span>'
            pieces += [html.escape(source[done:start]), span]
            done = start + len(token.string)
        previous = token.string
    return "".join(pieces) + html.escape(source[done:])


class CodeView(QTextBrowser):
    def __init__(self, source: str) -> None:
        super().__init__()
        set_names(self, "algorithm", "The algorithm in Python", "Select any part to copy it")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self._source = source

    def restyle(self, style: Style) -> None:
        # Given a list with none installed, Qt would fall back on a proportional font.
        system = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        family = next(filter(QFontDatabase.hasFamily, _FAMILIES), system)
        # The window's style sheet names a font, and only another style sheet overrides that.
        self.setStyleSheet(
            f"QTextBrowser {{ font-family: '{family}'; font-size: {style.px(12)}px; }}"
        )
        self.setHtml(f'<div style="white-space: pre-wrap">{highlighted(self._source, style)}</div>')
