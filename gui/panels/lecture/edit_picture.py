"""The editor's page for what a scene shows: plots, layers, legend entries and controls."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from mlchalk.engine.output.session import Scene
from mlchalk.gui.plots.coordinates import ALL, NOTE, Drawable
from mlchalk.gui.tabs.view import ERROR_LINE, TABLES
from mlchalk.gui.widgets.buttons import label, set_names

from .edit_page import NAME, TICKED, EditPage, tick_box
from .slide import Slide

MAX_CONTROLS = 6
_SHOWN, _LISTED = 0, 1  # the columns


class _Part(NamedTuple):
    """A row of the tree: a plot, or under it a layer or the note after its title."""

    names: tuple[str, ...]  # all that a scene may call it; the first is what is saved
    text: str
    has_legend: bool


def _sample(layer: Drawable) -> QPixmap:
    """The layer as a legend would show it, which tells apart those that have no name."""
    picture = QPixmap(20, 20)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        layer.draw_legend_sample(painter, QRectF(1, 4, 18, 12))
    return picture


class PicturePage(EditPage):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[QTreeWidgetItem, _Part]] = []
        self.parts = QTreeWidget()
        set_names(self.parts, "scene-parts", "Plots and layers", "Untick what the slide leaves out")
        self.parts.setHeaderLabels(["Plots and layers", "In the legend"])
        self.parts.header().setStretchLastSection(False)
        self.parts.header().setSectionResizeMode(_SHOWN, QHeaderView.ResizeMode.Stretch)
        self.parts.header().setSectionResizeMode(_LISTED, QHeaderView.ResizeMode.ResizeToContents)
        self.parts.itemChanged.connect(self._part_ticked)
        self._sentence = tick_box(
            "scene-sentence",
            "Show the live sentence",
            "The tab's own account of the result, under the picture",
            lambda shown: self.edit(sentence=shown),
        )
        self.controls = QListWidget()
        set_names(self.controls, "scene-controls", "Controls", "The settings to change live")
        # Queued, since a change may rebuild the list under the item that is signalling.
        self.controls.itemChanged.connect(self._controls_ticked, Qt.ConnectionType.QueuedConnection)
        heading = label(f"Controls, up to {MAX_CONTROLS}")
        self.fill((self.parts, 2), self._sentence, heading, (self.controls, 1))

    def show_scene(self, scene: Scene) -> None:
        if scene.snapshot is not self.scene.snapshot:
            self._list_parts([])
        super().show_scene(scene)
        self._sentence.setChecked(scene.sentence)
        self._tick_parts()
        settings = scene.snapshot.state.declared() if scene.snapshot else {}
        offered = {
            name: setting
            for name, setting in settings.items()
            if name in scene.controls
            or (setting.place != "view" and any(setting.when(s.state) for s in scene.snapshots))
        }
        with QSignalBlocker(self.controls):
            listed = [(item.data(NAME), item.text()) for item in self._control_items()]
            if listed != [(name, setting.label) for name, setting in offered.items()]:
                self.controls.clear()
                for name, setting in offered.items():
                    QListWidgetItem(setting.label, self.controls).setData(NAME, name)
            for item in self._control_items():
                item.setCheckState(TICKED[item.data(NAME) in scene.controls])

    def show_slide(self, slide: Slide) -> None:
        found: dict[str, dict[str, _Part]] = {}  # by plot, and then by name
        layers: dict[str, Drawable] = {}
        for view in (area.view for area in slide.areas):
            for name, plot in view.wanted_plots().items():
                parts = [_Part((name,), plot.title or name, True)]
                if plot.note or plot.prompt:
                    words = plot.note or plot.prompt
                    parts.append(_Part((f"{name}/{NOTE}",), f"after the title: {words}", False))
                for layer in (layer for layer in plot.layers if layer.has_data):
                    names = tuple(f"{name}/{each}" for each in (layer.key, layer.name) if each)
                    layers[names[0]] = layer
                    parts.append(_Part(names, layer.name or layer.key, bool(layer.name)))
                found.setdefault(name, {}).update({part.names[0]: part for part in parts})
            if any(table.isVisibleTo(view) for table in view.tables()):
                found[TABLES] = {TABLES: _Part((TABLES,), "The tab's tables and fields", False)}
            if view.has_error_line:
                found[ERROR_LINE] = {ERROR_LINE: _Part((ERROR_LINE,), "The line of errors", False)}
        self._list_parts([part for parts in found.values() for part in parts.values()])
        with QSignalBlocker(self.parts):
            for item, part in self._rows:
                if part.names[0] in layers:
                    item.setIcon(_SHOWN, _sample(layers[part.names[0]]))
        self._tick_parts()

    def _list_parts(self, parts: list[_Part]) -> None:
        if parts == [part for _, part in self._rows]:
            return
        self._rows = []
        self.parts.clear()
        for part in parts:
            item = QTreeWidgetItem([part.text])
            plot = self.parts.topLevelItem(self.parts.topLevelItemCount() - 1)
            if plot and "/" in part.names[0]:
                plot.addChild(item)
            else:
                self.parts.addTopLevelItem(item)
            self._rows.append((item, part))

    def _switch(self, part: _Part, column: int) -> tuple[str, tuple[str, ...]]:
        """The field of the scene that a tick box changes, and the names that it stands for."""
        name = part.names[0]
        if "/" not in name:
            return (
                ("plots", part.names) if column == _SHOWN else ("hidden_legend", (f"{name}/{ALL}",))
            )
        is_listing = column == _LISTED or name.partition("/")[2] == NOTE
        return "hidden_legend" if is_listing else "hidden_layers", part.names

    def _tick_parts(self) -> None:
        with QSignalBlocker(self.parts):
            for item, part in self._rows:
                for column in (_SHOWN, _LISTED) if part.has_legend else (_SHOWN,):
                    field, names = self._switch(part, column)
                    chosen = getattr(self.scene, field)
                    is_named = chosen is None or not set(names).isdisjoint(chosen)
                    item.setCheckState(column, TICKED[is_named == (field == "plots")])
                item.setExpanded(item.checkState(_SHOWN) == TICKED[True])
        self.parts.viewport().update()

    def _part_ticked(self, item: QTreeWidgetItem, column: int) -> None:
        part = next(part for each, part in self._rows if each is item)
        field, names = self._switch(part, column)
        if field == "plots":
            tops = [(each, p.names[0]) for each, p in self._rows if each.parent() is None]
            ticked = tuple(name for each, name in tops if each.checkState(_SHOWN) == TICKED[True])
            self.edit(plots=None if len(ticked) == len(tops) else ticked)
            return
        others = tuple(name for name in getattr(self.scene, field) if name not in names)
        is_hidden = item.checkState(column) == TICKED[False]
        self.edit(**{field: (*others, names[0]) if is_hidden else others})

    def _control_items(self) -> list[QListWidgetItem]:
        return [self.controls.item(index) for index in range(self.controls.count())]

    def _controls_ticked(self) -> None:
        ticked = [i.data(NAME) for i in self._control_items() if i.checkState() == TICKED[True]]
        self.edit(controls=tuple(ticked) if len(ticked) <= MAX_CONTROLS else self.scene.controls)
