"""Colours, pens and fonts, and Qt's style sheet."""
