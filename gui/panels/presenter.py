"""Presenting: the picture on the full screen, and a walk through the scenes with a clicker."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mlchalk.engine.output.session import Scene
from mlchalk.engine.topics import CATALOGUE
from mlchalk.gui.session.store import Store

from .workspace import Workspace

MAX_CONTROLS = 6


def capture(workspace: Workspace) -> Scene:
    """The current tab as a scene, with its first few controls."""
    snapshot, topic = workspace.page.plot_area.snapshot(), workspace.page.topic
    title = (
        topic.example(snapshot.example).title if snapshot.example else CATALOGUE[topic.name].title
    )
    usual = [
        name
        for name, s in topic.state.declared().items()
        if s.place == "main" and s.when(snapshot.state)
    ]
    return Scene(replace(snapshot, as_loaded=None), title, controls=tuple(usual[:3]))


class Presenter(QObject):
    """While presenting, a scene borrows its tab. Otherwise it is loaded, to be worked on."""

    toggled = Signal()
    moved = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.active = False
        self.index: int | None = None  # of the scene on show
        self._borrowed: set[Store] = set()
        workspace.page_shown.connect(self._update_page)
        workspace.replacing.connect(self._forget)

    @property
    def scene(self) -> Scene | None:
        """The scene on show, unless the lecturer has wandered to another tab."""
        scene = None if self.index is None else self._workspace.scenes[self.index]
        return (
            scene
            if scene and scene.snapshot and scene.snapshot.topic == self._workspace.page.topic.name
            else None
        )

    def _forget(self) -> None:
        self.index = None

    def start(self) -> None:
        """Carry on where the lecture was, or from its first scene."""
        if self.active:
            return
        self.active = True
        self.toggled.emit()
        if self._workspace.scenes:
            self.go_to(self.index or 0)
        else:
            self._update_page()

    def stop(self) -> None:
        """Every tab is as it was before."""
        if not self.active:
            return
        while self._borrowed:
            self._borrowed.pop().give_back()
        self.active = False
        self._update_page()
        self.toggled.emit()

    def go_to(self, index: int, *, hold_back: bool = True) -> None:
        self.index, scene = index, self._workspace.scenes[index]
        if scene.snapshot is None:
            return
        page = self._workspace.page_for(scene.snapshot.topic)
        if self.active:
            page.plot_area.borrow(scene.snapshot, concealed=scene.hold_back and hold_back)
            self._borrowed.add(page.store)
        else:
            page.store.replace_work(scene.snapshot)
        self._workspace.open_tab(scene.snapshot.topic)
        self.moved.emit()

    def forward(self) -> None:
        plot_area, following = (
            self._workspace.page.plot_area,
            0 if self.index is None else self.index + 1,
        )
        if self.scene and plot_area.concealed:
            plot_area.conceal(False)
        elif following < len(self._workspace.scenes):
            self.go_to(following)

    def back(self) -> None:
        if self.index is not None:
            self.go_to(max(0, self.index - 1), hold_back=self.index == 0)

    def _update_page(self) -> None:
        page, scene = self._workspace.page, self.scene
        if not self.active:
            page.present(None)
        elif scene and self.index is not None:
            page.present(scene, f"{self.index + 1} / {len(self._workspace.scenes)}")
        else:
            page.present(capture(self._workspace))
