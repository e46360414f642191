"""The Help menu's boxes."""

from collections.abc import Callable, Iterable
from importlib import metadata

from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QLabel, QWidget

from mlchalk.engine import __version__
from mlchalk.engine.core.paths import ASSETS
from mlchalk.engine.core.tables import Table
from mlchalk.engine.course import PAPERS, questions
from mlchalk.engine.topics import CATALOGUE
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import button, column, label, row
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.keys import native, stand_in_for
from mlchalk.gui.widgets.table import TableView

_ON_PLOTS = (
    ("On a plot: choose what to move", "Space, Shift+Space"),
    ("Move it, or else pan or turn", "Arrows, or drag"),
    ("Move it finely", "Shift+arrows"),
    ("Pick it", "Enter, or click"),
    ("Zoom", "+ and −, or the wheel"),
    ("Fit the view", "0"),
    ("Copy or export the plot", "M, or right-click"),
    ("On the point canvas: add a point", "A, or click"),
    ("Add a point of the other class", "Shift+A, or Shift+click"),
    ("Add a point while presenting", "Ctrl+click"),
    ("Flip a point's class", "F, or double-click"),
    ("Delete a point", "Delete"),
    ("In a field: drop what was typed", "Esc"),
)
_LIBRARIES = (
    "PySide6-Essentials",
    "pyqtgraph",
    "numpy",
    "scipy",
    "typst",
    "contourpy",
    "pillow",
    "python-calamine",
    "beautifulsoup4",
    "platformdirs",
)


def show_keys(parent: QWidget, style: Style, actions: Iterable[QAction]) -> None:
    rows = [(purpose, native(keys)) for purpose, keys in _ON_PLOTS]
    for action in (each for each in actions if each.shortcuts()):
        first = action.shortcut().toString()
        stand_in = stand_in_for(first)
        keys = f"{first}, or {stand_in}" if QKeySequence(stand_in) in action.shortcuts() else first
        rows.append((action.text().replace("&", "").rstrip("…"), native(keys)))
    view = TableView("keys", "Keys and mouse", "Every shortcut")
    view.set_table(Table("Keys", ("To do this", "Use"), rows))
    dialog = Dialog(parent, "Keys and mouse")
    dialog.fill(view)
    dialog.open_styled(style, 480, 600)


def show_conventions(parent: QWidget, style: Style, title: str, conventions: Iterable[str]) -> None:
    dialog = Dialog(parent, f"Conventions: {title}")
    dialog.fill(*(label(f"• {line}", wrap=True) for line in conventions))
    dialog.open_styled(style, 520)


def show_course_map(parent: QWidget, style: Style, open_question: Callable[[str], object]) -> None:
    """Every question with its tab. Choosing one opens it."""
    listed = [question for name in PAPERS for question in questions.paper(name)]
    rows = [(q.heading, q.title, CATALOGUE[q.parts[0].topic].title) for q in listed]
    view = TableView("course-map", "Course map", "Double-click a question to open it")
    view.set_table(Table("Course map", ("Question", "About", "Tab"), rows))
    dialog = Dialog(parent, "Course map")

    def go() -> None:
        dialog.accept()
        open_question(listed[max(view.currentIndex().row(), 0)].parts[0].name)

    view.activated.connect(go)
    dialog.fill(
        view,
        buttons=(button("open-question", "Open", "Open the chosen question", go, primary=True),),
    )
    dialog.open_styled(style, 640, 600)


def show_about(parent: QWidget, style: Style) -> None:
    icon, name = QLabel(), label(f"MLChalk {__version__}")
    icon.setPixmap(QIcon(str(ASSETS / "icon.svg")).pixmap(style.px(72)))
    name.setObjectName("title")
    libraries = ", ".join(f"{each} {metadata.version(each)}" for each in _LIBRARIES)
    paragraphs = (
        "A first machine-learning course that you can drag, watch and check. MIT licence.",
        "The topics follow homework 3 of Carnegie Mellon's 18-661 (2020) and the practice midterm "
        "of Stanford's CS229 (2009). Neither course is connected with MLChalk.",
        f"Built with {libraries}. Qt is used under the LGPL. "
        "A download of MLChalk has every licence in LICENCES.txt.",
    )
    dialog = Dialog(parent, "About MLChalk")
    dialog.fill(
        row(
            column(icon, None),
            (column(name, *(label(text, wrap=True) for text in paragraphs), gap=10), 1),
            gap=16,
        )
    )
    dialog.open_styled(style, 520)
