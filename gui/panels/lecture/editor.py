"""The scene editor: the list of scenes, a preview, and the pages that change the chosen one."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QSizePolicy, QTabWidget, QWidget

from mlchalk.engine.output.reveals import next_press, reveals
from mlchalk.engine.output.session import Scene
from mlchalk.engine.output.slide_text import formula_problem, spoken
from mlchalk.engine.topics import CATALOGUE
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.widgets.buttons import ToolButton, button, column, label, row, set_names, widget_of
from mlchalk.gui.widgets.dialog import Dialog

from .capture import capture, recapture
from .edit_beside import BesidePage
from .edit_lines import LinesPage
from .edit_picture import PicturePage
from .edit_words import WordsPage
from .presenter import Presenter
from .previews import Picture, Previewer
from .slide import Slide

_TYPING_PAUSE_MS = 150


class SceneEditor(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, presenter: Presenter) -> None:
        super().__init__(parent, "Scenes")
        self._workspace, self._presenter = workspace, presenter
        self._deleted: list[tuple[int, Scene]] = []
        self._previewer, self._reveal = Previewer(self), -1  # −1 is the last, however many
        self.list = QListWidget()
        set_names(self.list, "scenes", "Scenes", "Choose a scene to show it, or drag it elsewhere")
        self.list.setProperty("role", "entries")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.model().rowsMoved.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        self.list.currentRowChanged.connect(self._chosen)
        self.words, self.lines, self.picture = WordsPage(), LinesPage(), PicturePage()
        self.beside = BesidePage(lambda: capture(workspace.page).snapshot)
        self._pages = (self.words, self.lines, self.picture, self.beside)
        self.pages = QTabWidget(usesScrollButtons=False)
        for page, title in zip(
            self._pages, ("Words", "Lines", "Picture", "Side by side"), strict=True
        ):
            self.pages.addTab(page, title)
            page.edited.connect(self._change)
        self.message = label(role="bad", wrap=True)
        self.beside.refused.connect(self.message.setText)
        left = column((self._build_preview(), 3), (self.list, 2), *self._build_tools())
        right = column((self.pages, 1), self.message)
        present = button("present-scenes", "Present", "Present from this scene", self._present)
        rehearse = button(
            "rehearse-scenes",
            "Rehearse",
            "Go through the scenes in the presenter's view, on one screen",
            lambda: self._present(rehearse=True),
        )
        halves = [widget_of(half) for half in (left, right)]
        self.fill((row(*((half, 1) for half in halves), gap=16), 1), buttons=(rehearse, present))
        workspace.scenes_changed.connect(self._refill)
        workspace.replacing.connect(self._deleted.clear)
        presenter.moved.connect(self._follow)
        self._refill()

    def _build_preview(self) -> QWidget:
        self.preview, self._press = Picture("preview"), label(role="muted")
        self._press.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        back = ToolButton("preview-back", "Back", "Preview one press earlier", "back")
        forward = ToolButton("preview-next", "Next", "Preview one press later", "next")
        back.clicked.connect(lambda: self._step_preview(-1))
        forward.clicked.connect(lambda: self._step_preview(1))
        return widget_of(column((self.preview, 1), row(back, forward, (self._press, 1)), gap=2))

    def _build_tools(self) -> list[QWidget]:
        self._restore = button(
            "restore-scene",
            "Undelete",
            "Bring back the last scene deleted or recaptured",
            self._undelete,
        )
        add_tab = "Add the tab as it is now, after the chosen scene"
        add_text = "Add a scene with words and maths, and no picture"
        adding = row(
            button("capture", "Capture this tab", add_tab, self.capture, primary=True),
            button("text-scene", "Text alone", add_text, lambda: self._add(Scene(None, "Title"))),
            self._restore,
        )
        take_tab = "Replace its picture with the tab as it is now"
        self._changing = widget_of(
            row(
                button("scene-up", "Up", "Move the scene earlier", lambda: self._move_by(-1)),
                button("scene-down", "Down", "Move the scene later", lambda: self._move_by(1)),
                button("copy-scene", "Duplicate", "Add a copy after it", self._duplicate),
                button("recapture", "Recapture", take_tab, self._recapture),
                button("delete-scene", "Delete", "Delete the scene", self._delete),
            )
        )
        return [widget_of(adding), self._changing]

    @property
    def busy(self) -> bool:
        return self._previewer.busy or self.lines.busy

    @property
    def _index(self) -> int:
        """Of the chosen scene, or −1 if there are none."""
        return min(self._presenter.index or 0, len(self._workspace.scenes) - 1)

    @property
    def _scene(self) -> Scene:
        return self._workspace.scenes[self._index]

    def _store(self, scenes: list[Scene], current: int) -> None:
        self._presenter.index = current if current >= 0 else None
        self._workspace.set_scenes(tuple(scenes))

    def _refill(self) -> None:
        scenes = self._workspace.scenes
        with QSignalBlocker(self.list):
            while self.list.count() > len(scenes):
                self.list.takeItem(0)
            self.list.addItems([""] * (len(scenes) - self.list.count()))
            for index, scene in enumerate(scenes):
                tab = CATALOGUE[scene.snapshot.topic].title if scene.snapshot else "text"
                self.list.item(index).setText(f"{index + 1}. {spoken(scene.title)}  ({tab})")
                self.list.item(index).setData(Qt.ItemDataRole.UserRole, index)
            self.list.setCurrentRow(self._index)
        self._restore.setEnabled(bool(self._deleted))
        self._show_scene()

    def _follow(self) -> None:
        if self.isVisible():
            self._refill()

    def _show_scene(self) -> None:
        for part in (self.pages, self._changing):
            part.setEnabled(self._index >= 0)
        if self._index < 0:
            self._previewer.shut()
            self.preview.show_image(None, "Set a tab up, and then capture it.")
            self._press.clear()
            self.message.clear()
            return
        scene = self._scene
        for page in self._pages:
            page.show_scene(scene)
        for page in (self.picture, self.beside):
            self.pages.setTabEnabled(self.pages.indexOf(page), scene.snapshot is not None)
        self.message.setText(formula_problem(scene))
        self._request_preview()

    def _request_preview(self) -> None:
        scene = self._scene
        found = reveals(scene)
        index = min(self._reveal, len(found) - 1) % len(found)
        self._press.setText(next_press(scene, index) or "Everything is on show.")
        if self.isVisible():
            self._previewer.set_look(self.screen().size(), self._workspace.theme.dark)
            self._previewer.request(scene, found[index], self._show_preview, _TYPING_PAUSE_MS)

    def _step_preview(self, by: int) -> None:
        if self._index >= 0:
            count = len(reveals(self._scene))
            index = max(0, min(self._reveal, count - 1) % count + by)
            self._reveal = -1 if index >= count - 1 else index
            self._request_preview()

    def _show_preview(self, slide: Slide) -> None:
        self.preview.show_image(slide.image())
        for page in self._pages:
            page.show_slide(slide)
        if slide.lines.overflow > 1 and not self.message.text():
            self.message.setText(
                "The lines are taller than the slide, so they will scroll. "
                "Duplicate the scene to split them."
            )

    def _chosen(self, index: int) -> None:
        self._reveal = -1
        if index >= 0:
            self._presenter.go_to(index)

    def _change(self, changes: dict[str, Any]) -> None:
        scenes = list(self._workspace.scenes)
        scenes[self._index] = replace(self._scene, **changes)
        self._store(scenes, self._index)

    def capture(self) -> None:
        self._add(capture(self._workspace.page))

    def _duplicate(self) -> None:
        self._add(replace(self._scene))

    def _add(self, scene: Scene) -> None:
        scenes, index = list(self._workspace.scenes), self._index + 1
        scenes.insert(index, scene)
        self._reveal = -1
        self._store(scenes, index)
        self.pages.setCurrentWidget(self.words)
        self.words.title.setFocus()
        self.words.title.selectAll()

    def _recapture(self) -> None:
        self._deleted.append((self._index, self._scene))
        self._change(vars(recapture(self._scene, self._workspace.page)))

    def _move_by(self, by: int) -> None:
        scenes, index = list(self._workspace.scenes), self._index
        if 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self._store(scenes, index + by)

    def _dropped(self) -> None:
        items = (self.list.item(row) for row in range(self.list.count()))
        order = [item.data(Qt.ItemDataRole.UserRole) for item in items]
        self._store([self._workspace.scenes[index] for index in order], order.index(self._index))

    def _delete(self) -> None:
        scenes, index = list(self._workspace.scenes), self._index
        self._deleted.append((index, scenes.pop(index)))
        self._store(scenes, min(index, len(scenes) - 1))

    def _undelete(self) -> None:
        scenes, (index, scene) = list(self._workspace.scenes), self._deleted.pop()
        scenes.insert(index, scene)
        self._store(scenes, min(index, len(scenes) - 1))

    def _present(self, *, rehearse: bool = False) -> None:
        self.accept()
        self._presenter.start(rehearse=rehearse)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refill()

    def hideEvent(self, event: QHideEvent) -> None:
        self._previewer.shut()
        self.preview.show_image(None)
        self.lines.shut()
