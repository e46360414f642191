"""A program that is frozen with the download's own modules, and tries them from the inside.

Its arguments are a JSON file that lists modules to import, and a folder for the window's files.
It can import only what MLChalk does, so it works the window through its actions.
"""

import contextlib
import io
import json
import sys
import time
from importlib import import_module
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QDialog, QTextBrowser

from mlchalk.engine import topics
from mlchalk.engine.cli import arguments
from mlchalk.engine.core.paths import ASSETS
from mlchalk.gui.app.startup import open_window
from mlchalk.gui.app.window import Window
from mlchalk.gui.session.application import application
from mlchalk.gui.session.preferences import Preferences
from mlchalk.main import main


def solve_every_example() -> None:
    for name in topics.CATALOGUE:
        for example in topics.load(name).examples:
            with contextlib.redirect_stdout(io.StringIO()):
                assert main(["solve", name, "--preset", example.name]) == 0, (name, example.name)


def use(window: Window, *commands: str) -> None:
    for name in commands:
        window.commands[name].trigger()
        deadline = time.monotonic() + 120
        QApplication.processEvents()
        while window.busy:
            assert time.monotonic() < deadline, f"{name} did not finish"
            time.sleep(0.005)
            QApplication.processEvents()


def visit_every_tab(home: Path) -> None:
    application()
    window = open_window(arguments.parse([]), Preferences(home))
    assert not QIcon(str(ASSETS / "icon.svg")).pixmap(32).isNull(), "Qt cannot draw an SVG"
    for name in topics.CATALOGUE:
        page = window.workspace.open_tab(name)
        use(window, "numbers", "check", "practice", "working", "code")
        assert not page.plot_area.banner.is_problem, (name, page.plot_area.banner.text)
        (code,) = page.findChildren(QTextBrowser, "algorithm")
        assert "def " in code.toPlainText(), name
    for name in ("about", "keys", "course-map", "mock-exam", "worksheet", "scenes"):
        use(window, name)
        (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
        dialog.reject()
    use(window, "homework-questions", "leave-questions", "midterm", "present", "forward", "forward")
    assert window.presenter.active
    window.close()


if __name__ == "__main__":
    for module in json.loads(Path(sys.argv[1]).read_bytes()):
        import_module(module)
    solve_every_example()
    try:
        visit_every_tab(Path(sys.argv[2]))
    finally:
        sys.excepthook = sys.__excepthook__  # the window's own would hide a failure here
