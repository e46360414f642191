"""The editor's page for a second picture, with other settings, beside the first."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QScrollArea

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output.session import Scene, Snapshot
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
    widget_of,
)
from mlchalk.gui.widgets.form import Form

from .edit_page import EditPage, show_text, tick_box
from .slide import Slide


class BesidePage(EditPage):
    refused = Signal(str)

    def __init__(self, open_tab: Callable[[], Snapshot | None]) -> None:
        """open_tab: gives the window's tab as it is now."""
        super().__init__()
        self._open_tab, self._style = open_tab, Style()
        self._form: Form | None = None
        self._form_topic = ""
        self._first_plot: tuple[str, ...] = ()
        self._has_two = tick_box(
            "side-by-side",
            "Show two settings side by side",
            "The two sides share the points, and every setting that you leave alike",
            self._switch,
        )
        self._captions = QLineEdit(), QLineEdit()
        for field, side in zip(self._captions, ("Left", "Right"), strict=True):
            tip = "If it is empty, the settings that differ are shown"
            set_names(field, f"{side.lower()}-caption", f"{side} caption", tip)
            field.setPlaceholderText(f"{side} caption")
            field.textEdited.connect(self._captions_typed)
        self._scroll = QScrollArea(widgetResizable=True)
        take = button(
            "capture-beside",
            "Take them from the tab",
            "Put the tab, as it is now, on the right. It may have other data",
            self._take_tab,
        )
        heading = row((label("Settings on the right"), 1), take)
        self._details = widget_of(column(row(*self._captions), heading, (self._scroll, 1)))
        self.fill(self._has_two, (self._details, 1))

    def restyle(self, style: Style) -> None:
        self._style = style

    def show_scene(self, scene: Scene) -> None:
        if scene.snapshot is not self.scene.snapshot:
            self._first_plot = ()
        super().show_scene(scene)
        self._has_two.setChecked(scene.beside is not None)
        self._details.setEnabled(scene.beside is not None)
        for field, caption in zip(self._captions, (*scene.captions, "", ""), strict=False):
            show_text(field, caption)
        if shown := scene.beside or scene.snapshot:
            if self._form is None or self._form_topic != shown.topic:
                self._form = self._build_form(shown)
            self._form.show_state(shown.state)

    def _build_form(self, snapshot: Snapshot) -> Form:
        declared = snapshot.state.declared()
        form = Form(type(snapshot.state), [n for n, s in declared.items() if s.place != "view"])
        form.edited.connect(self._set)
        self._form_topic = snapshot.topic
        self._scroll.setWidget(widget_of(column(form, None, margin=4)))
        restyle_children(self._scroll, self._style)
        return form

    def show_slide(self, slide: Slide) -> None:
        self._first_plot = tuple(slide.areas[0].view.shown_plots())[:1] if slide.areas else ()

    def _switch(self, has_two: bool) -> None:
        """Half a slide suits one plot, so a scene that has not chosen any keeps only the first."""
        plots = self.scene.plots
        if has_two and plots is None:
            plots = self._first_plot or None
        self.edit(beside=self.scene.snapshot if has_two else None, plots=plots)

    def _set(self, changes: dict[str, Any]) -> None:
        if beside := self.scene.beside:
            try:
                self.edit(beside=replace(beside, state=beside.state.changed(changes)))
            except InputError as error:
                self.refused.emit(str(error))

    def _take_tab(self) -> None:
        tab, left = self._open_tab(), self.scene.snapshot
        if tab and left and tab.topic == left.topic:
            self.edit(beside=tab)
        else:
            self.refused.emit("Both sides must be of one topic: open this scene's tab first.")

    def _captions_typed(self) -> None:
        self.edit(captions=tuple(field.text() for field in self._captions))
