"""The lecture's scenes: capture, word, reorder and delete them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from mlchalk.engine.output.session import Scene
from mlchalk.gui.widgets.buttons import button, column, row, set_names, widget_of
from mlchalk.gui.widgets.dialog import Dialog

from .presenter import MAX_CONTROLS, Presenter, capture
from .workspace import Workspace

_NAME = Qt.ItemDataRole.UserRole


class Scenes(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, presenter: Presenter) -> None:
        super().__init__(parent, "Scenes")
        self._workspace, self._presenter = workspace, presenter
        self._deleted: list[tuple[int, Scene]] = []
        self.list = QListWidget()
        set_names(self.list, "scenes", "Scenes", "Choose a scene to show it")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._chosen)
        self._editor = self._build_editor()
        self._restore = button(
            "restore-scene",
            "Undelete",
            "Bring back the last scene deleted or recaptured",
            self._undelete,
        )
        tools = row(
            button(
                "capture",
                "Capture this tab",
                "Add the tab as it is now, after the chosen scene",
                self.capture,
                primary=True,
            ),
            self._restore,
        )
        present = button(
            "present-scenes", "Present", "Present from the chosen scene", self._present
        )
        self.fill(
            (row((column(self.list, tools), 1), (self._editor, 1), gap=12), 1), buttons=(present,)
        )
        workspace.scenes_changed.connect(self._refill)
        workspace.replacing.connect(self._deleted.clear)
        presenter.moved.connect(self._follow)
        self._refill()

    def _build_editor(self) -> QWidget:
        self._title, self._question = QLineEdit(maxLength=120), QLineEdit(maxLength=300)
        set_names(self._title, "scene-title", "Title", "The heading while presenting")
        set_names(self._question, "scene-question", "Question", "What to ask the class")
        self._title.textEdited.connect(lambda text: self._change(title=text))
        self._question.textEdited.connect(lambda text: self._change(question=text))
        self._hold = QCheckBox("Hold the result back until the next press")
        set_names(self._hold, "hold-back", self._hold.text(), "The class predicts first")
        self._hold.clicked.connect(lambda held: self._change(hold_back=held))
        self._controls = QListWidget()
        set_names(
            self._controls,
            "scene-controls",
            "Controls",
            f"Up to {MAX_CONTROLS} controls to show while presenting",
        )
        self._controls.itemChanged.connect(self._controls_changed)
        form = QFormLayout()
        for text, widget in (
            ("Title", self._title),
            ("Question", self._question),
            ("Controls", self._controls),
        ):
            form.addRow(text, widget)
        tools = row(
            button("scene-up", "Up", "Move the scene earlier", lambda: self._move(-1)),
            button("scene-down", "Down", "Move the scene later", lambda: self._move(1)),
            button(
                "recapture",
                "Recapture",
                "Replace its picture with the tab as it is now",
                self._recapture,
            ),
            button("delete-scene", "Delete", "Delete the scene", self._delete),
        )
        return widget_of(column(form, self._hold, tools))

    def _store(self, scenes: list[Scene], current: int) -> None:
        self._presenter.index = current if current >= 0 else None
        self._workspace.set_scenes(tuple(scenes))

    def _refill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        for number, scene in enumerate(self._workspace.scenes, 1):
            self.list.addItem(f"{number}. {scene.title}")
        self.list.setCurrentRow(self._presenter.index or 0)
        self.list.blockSignals(False)
        self._restore.setEnabled(bool(self._deleted))
        self._show_scene()

    def _follow(self) -> None:
        if self.list.currentRow() != self._presenter.index:
            self._refill()

    def _show_scene(self) -> None:
        self._editor.setEnabled(self.list.currentRow() >= 0)
        if self.list.currentRow() < 0:
            return
        scene = self._workspace.scenes[self.list.currentRow()]
        for field, text in ((self._title, scene.title), (self._question, scene.question)):
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)
        self._hold.setChecked(scene.hold_back)
        settings = scene.snapshot.state.declared() if scene.snapshot else {}
        declared = {name: s for name, s in settings.items() if s.place != "view"}
        self._controls.blockSignals(True)
        if list(declared) != [item.data(_NAME) for item in self._control_items()]:
            self._controls.clear()
            for name, setting in declared.items():
                QListWidgetItem(setting.label, self._controls).setData(_NAME, name)
        for item in self._control_items():
            item.setCheckState(
                Qt.CheckState.Checked
                if item.data(_NAME) in scene.controls
                else Qt.CheckState.Unchecked
            )
        self._controls.blockSignals(False)

    def _control_items(self) -> list[QListWidgetItem]:
        return [self._controls.item(index) for index in range(self._controls.count())]

    def _chosen(self, index: int) -> None:
        self._show_scene()
        if index >= 0:
            self._presenter.go_to(index)

    def _change(self, **changes: Any) -> None:
        scenes, index = list(self._workspace.scenes), self.list.currentRow()
        scenes[index] = replace(scenes[index], **changes)
        self._store(scenes, index)

    def _controls_changed(self) -> None:
        ticked = [
            item.data(_NAME)
            for item in self._control_items()
            if item.checkState() == Qt.CheckState.Checked
        ]
        self._change(**({"controls": tuple(ticked)} if len(ticked) <= MAX_CONTROLS else {}))

    def capture(self) -> None:
        scenes, index = list(self._workspace.scenes), self.list.currentRow() + 1
        scenes.insert(index, capture(self._workspace))
        self._store(scenes, index)
        self._title.setFocus()
        self._title.selectAll()

    def _recapture(self) -> None:
        new, old = capture(self._workspace), self._workspace.scenes[self.list.currentRow()]
        self._deleted.append((self.list.currentRow(), old))
        is_same_tab = old.snapshot and old.snapshot.topic == self._workspace.page.topic.name
        self._change(snapshot=new.snapshot, controls=(old if is_same_tab else new).controls)

    def _move(self, by: int) -> None:
        scenes, index = list(self._workspace.scenes), self.list.currentRow()
        if 0 <= index + by < len(scenes):
            scenes.insert(index + by, scenes.pop(index))
            self._store(scenes, index + by)

    def _delete(self) -> None:
        scenes, index = list(self._workspace.scenes), self.list.currentRow()
        self._deleted.append((index, scenes.pop(index)))
        self._store(scenes, min(index, len(scenes) - 1))

    def _undelete(self) -> None:
        scenes, (index, scene) = list(self._workspace.scenes), self._deleted.pop()
        scenes.insert(index, scene)
        self._store(scenes, min(index, len(scenes) - 1))

    def _present(self) -> None:
        self.accept()
        self._presenter.start()
