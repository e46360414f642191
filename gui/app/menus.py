"""The one table of actions, which feeds the menus, the shortcuts and the help."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from mlchalk.engine.course import PAPERS
from mlchalk.engine.output.lectures import TITLES
from mlchalk.gui.widgets.controls import commit_typing
from mlchalk.gui.widgets.keys import bindings

from .window import Window

Key = QKeySequence.StandardKey


class Action(NamedTuple):
    name: str
    text: str
    run: Callable[[], object]
    keys: tuple[Key | str, ...] = ()  # a standard key is each platform's usual one
    checked: bool | None = None


class Listing(NamedTuple):
    """A submenu that is filled each time it opens."""

    text: str
    fill: Callable[[QMenu], object]


def table(w: Window) -> dict[str, list[Action | Listing | None]]:
    """By menu. None is a dividing line."""
    documents, presenter, appearance = w.documents, w.presenter, w.appearance
    panels = ("Working", "Numbers", "Check", "Practice")
    return {
        "&File": [
            Action("new", "&New", documents.new, (Key.New,)),
            Action("open", "&Open…", w.open_file, (Key.Open,)),
            Listing("Open &recent", documents.fill_recent),
            Listing("&Earlier work", documents.fill_earlier),
            Action("save", "&Save", documents.save, (Key.Save,)),
            Action("save-as", "Save &as…", documents.save_as, ("Ctrl+Shift+S", Key.SaveAs)),
            Action(
                "save-with-corpus", "Save a copy with the &corpus…", documents.save_copy_with_corpus
            ),
            None,
            Action("open-data", "Open &data…", lambda: w.imports.ask(), ("Ctrl+Shift+O",)),
            Action("open-test-file", "Open a &test file…", lambda: w.imports.ask_test()),
            None,
            Action("quit", "&Quit", w.close, ("Ctrl+Q", Key.Quit)),
        ],
        "&Edit": [
            Action("undo", "&Undo", lambda: w.page.store.undo(), (Key.Undo,)),
            Action("redo", "&Redo", lambda: w.page.store.redo(), (Key.Redo, "Ctrl+Shift+Z")),
            Action(
                "reset", "Re&set the example or scene", lambda: w.page.store.reset(), ("Ctrl+R",)
            ),
            None,
            Action("paste", "&Paste a table", lambda: w.imports.paste(), (Key.Paste,)),
            Action(
                "copy-picture",
                "Copy the p&icture",
                lambda: w.exports().copy_picture(),
                ("Ctrl+Shift+C",),
            ),
            Action("copy-python", "Copy as P&ython", lambda: w.exports().copy_python()),
        ],
        "&View": [
            Action(
                "next-tab", "&Next tab", partial(w.workspace.walk, 1), ("Ctrl+Tab", Key.NextChild)
            ),
            Action(
                "previous-tab",
                "&Previous tab",
                partial(w.workspace.walk, -1),
                ("Ctrl+Shift+Tab", Key.PreviousChild),
            ),
            Action("find-topic", "Find a t&opic", w.find_topic, (Key.Find,)),
            Action("examples", "&Examples", lambda: w.page.examples.showPopup(), ("Ctrl+L",)),
            Action("picture", "Go to the p&lots", w.focus_next_plot, ("F6",)),
            Action("play", "Pla&y or pause", lambda: w.page.plot_area.player.toggle(), ("Ctrl+P",)),
            Action(
                "step-back", "Step &back", lambda: w.page.plot_area.player.step_by(-1), ("Ctrl+[",)
            ),
            Action(
                "step", "Step &forward", lambda: w.page.plot_area.player.step_by(1), ("Ctrl+]",)
            ),
            None,
            *(
                Action(text.lower(), text, partial(w.show_panel, i), (f"Ctrl+{i + 1}",))
                for i, text in enumerate(panels)
            ),
            Action("code", "&Code", w.toggle_code, ("Ctrl+U",)),
            Action(
                "evaluate", "ROC cur&ve of this classifier", w.workspace.evaluate, ("Ctrl+Shift+R",)
            ),
            Action("as-text", "Working as &text", lambda: w.page.toggle_text(), ("Ctrl+T",)),
            None,
            Action("larger", "La&rger", partial(appearance.zoom, 1), (Key.ZoomIn, "Ctrl+=")),
            Action("smaller", "&Smaller", partial(appearance.zoom, -1), (Key.ZoomOut,)),
            Action("usual-size", "&Usual size", partial(appearance.zoom, 0), ("Ctrl+0",)),
            None,
            *(
                Action(
                    theme,
                    f"{theme.capitalize()} theme",
                    partial(appearance.choose, theme),
                    checked=theme == appearance.theme,
                )
                for theme in ("system", "light", "dark")
            ),
        ],
        "E&xport": [
            Action("export-picture", "&Picture…", lambda: w.exports().picture(), ("Ctrl+E",)),
            Action("export-animation", "&Animation…", lambda: w.exports().animation()),
            Action("export-table", "&Table in Numbers…", lambda: w.exports().table()),
            Action("export-data", "&Data…", lambda: w.exports().data()),
            Action(
                "export-report", "PDF &report…", lambda: w.exports().report(), ("Ctrl+Shift+E",)
            ),
            Action("export-lecture", "&Lecture…", lambda: w.exports().lecture(w.workspace.scenes)),
            None,
            Action(
                "worksheet",
                "&Worksheet and key…",
                lambda: w.exports().worksheet(w.workspace.questions),
            ),
            Action("mark-class", "&Mark a class…", lambda: w.exports().mark(w.workspace.questions)),
        ],
        "&Course": [
            *(
                Action(f"{name}-questions", f"&{title} questions", partial(w.open_paper, name))
                for name, title in PAPERS.items()
            ),
            Action("leave-questions", "&Back to the topics", w.close_course),
            None,
            Action("mock-exam", "Mock &exam…", lambda: w.revision.set_exam()),
            Action(
                "practise-missed", "&Practise what I missed", lambda: w.revision.practise_missed()
            ),
            Action("record", "My &record…", lambda: w.revision.show_record()),
            None,
            Action("own-questions", "&Own questions…", w.show_own_questions),
        ],
        "&Lecture": [
            Action("present", "&Present", presenter.start, ("F5",)),
            Action("rehearse", "&Rehearse", partial(presenter.start, rehearse=True), ("Alt+F5",)),
            None,
            *_while_presenting(w),
            None,
            Action("capture", "&Capture a scene", lambda: w.show_scenes().capture(), ("Ctrl+K",)),
            Action("scenes", "&Scenes…", w.show_scenes, ("Ctrl+Shift+K",)),
            None,
            *(
                Action(
                    name, f"Open the {title.lower()} lecture", partial(documents.open_lecture, name)
                )
                for name, title in TITLES.items()
            ),
        ],
        "&Help": [
            Action("keys", "&Keys and mouse", w.show_help, ("F1",)),
            Action("conventions", "This tab's &conventions", w.show_conventions),
            Action("course-map", "Course &map", w.show_course_map),
            Action("about", "&About MLChalk", w.show_about),
        ],
    }


def _while_presenting(w: Window) -> list[Action]:
    """At other times, these keys belong to whichever control has the focus."""
    presenter = w.presenter
    return [
        Action("forward", "&Next", presenter.forward, ("PgDown", "Right", "Down", "Space")),
        Action("back", "&Back", presenter.back, ("PgUp", "Left", "Up", "Backspace")),
        Action("enter", "Next, or &jump to a typed number", presenter.enter, ("Return", "Enter")),
        Action("first-scene", "&First scene", partial(presenter.go_to_end, last=False), ("Home",)),
        Action("last-scene", "Las&t scene", partial(presenter.go_to_end, last=True), ("End",)),
        Action("overview", "&Overview of the scenes", presenter.toggle_overview, ("O",)),
        Action("blank", "Blan&k the screen", presenter.toggle_blank, ("B", ".")),
        Action("pointer", "&Laser pointer", lambda: presenter.stage.ink.take_up("pointer"), ("L",)),
        Action("pen", "P&en", lambda: presenter.stage.ink.take_up("pen"), ("P",)),
        Action("erase", "Er&ase the pen's marks", lambda: presenter.stage.ink.erase(), ("E",)),
        Action("presenter-view", "Presenter's &view", presenter.toggle_view, ("N",)),
        Action("swap-screens", "S&wap the screens", presenter.swap_screens, ("S",)),
        Action("stop-presenting", "Stop presentin&g", presenter.escape, ("Esc",)),
    ]


def install(window: Window) -> None:
    """Fill the window's menu bar and its `commands`."""
    made, themes = window.commands, QActionGroup(window)
    for title, entries in table(window).items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Listing):
                listing = menu.addMenu(entry.text)
                listing.aboutToShow.connect(partial(_refill, listing, entry.fill))
            else:
                action = made[entry.name] = _action(entry, window)
                menu.addAction(action)
                if entry.checked is not None:
                    themes.addAction(action)

    presenting = [made[entry.name] for entry in _while_presenting(window)]
    for digit in "0123456789":
        type_it = partial(window.presenter.type_digit, digit)
        presenting.append(_action(Action(f"digit-{digit}", digit, type_it, (digit,)), window))

    def enable_presenting_keys() -> None:
        for action in presenting:
            action.setEnabled(window.presenter.active)
        # Behind a scene of text alone is a tab with the user's own work.
        scene = window.presenter.scene if window.presenter.active else None
        for name in ("undo", "redo", "reset", "paste"):
            made[name].setEnabled(scene is None or scene.snapshot is not None)

    window.presenter.toggled.connect(enable_presenting_keys)
    window.presenter.moved.connect(enable_presenting_keys)
    enable_presenting_keys()


def _action(entry: Action, window: Window) -> QAction:
    action = QAction(
        entry.text, window, checkable=entry.checked is not None, checked=bool(entry.checked)
    )
    action.setObjectName(entry.name)
    action.setShortcuts(bindings(entry.keys))
    if entry.name not in ("undo", "redo"):
        action.triggered.connect(commit_typing)
    action.triggered.connect(lambda: entry.run())
    window.addAction(action)  # so that it works while the menus are hidden
    return action


def _refill(menu: QMenu, fill: Callable[[QMenu], object]) -> None:
    menu.clear()
    fill(menu)
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)
