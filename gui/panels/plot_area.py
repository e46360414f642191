"""The middle of a tab: its sentence, picture and player, kept in step with the store."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.session.solver import Solver
from mlchalk.gui.session.store import Store
from mlchalk.gui.tabs import make_view
from mlchalk.gui.tabs.view import Selection
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import column, widget_of
from mlchalk.gui.widgets.player import Player
from mlchalk.gui.widgets.slider import Slider

# A new state waits this long for its result, so that most events cost one repaint and not two.
_WAIT_MS = 40
HIDDEN = "The result is hidden. What do you expect?"


class PlotArea(QWidget):
    drawn = Signal()
    gesture = Signal(bool)
    said = Signal()  # the sentence has been set

    def __init__(self, store: Store, *, for_export: bool = False) -> None:
        super().__init__()
        self._for_export = for_export
        self.is_animated = True  # False on a slide that has no use for the player
        self._plays_when_solved = False
        self.store, self.topic = store, store.topic
        self.solver = Solver(store, self)
        self.view = make_view(self.topic, store.state)
        self.banner, self.player = Banner("sentence", 15, 46), Player()
        self.concealed = False
        self.concealed_text = HIDDEN
        self._view_state = store.now.view_state
        self.solver.step = self._view_state.step
        self._refusal = ""
        self._is_new = True  # until the first result of a new picture has been drawn
        self._late = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._late.timeout.connect(self.draw)
        self._picture = widget_of(column((self.view, 1), self.player))
        self.setLayout(column(self.banner, (self._picture, 1)))
        self.player.hide()
        for plot in self.view.plots.values():
            plot.is_exporting = for_export
        self.view.show_state(store.state)
        store.changed.connect(self._state_changed)
        self.solver.updated.connect(self.draw)
        self.player.stepped.connect(self.go_to_step)
        self.view.stepped.connect(self.go_to_step)
        self.view.edited.connect(self.edit)
        self.view.replaced.connect(self._replace_data)
        self.view.gesture.connect(self.set_gesture)
        self.view.selected.connect(self.select)
        self.view.refused.connect(self.refuse)

    @property
    def result(self) -> Any:
        """The result on show. One left from another picture is not."""
        result = self.solver.result
        return None if result and self._is_new and result.state != self.store.state else result

    @property
    def focus(self) -> Focus:
        view_state = self._view_state
        return (
            Focus.on(self.result, view_state.step, view_state.selected)
            if self.result
            else Focus(0, view_state.selected)
        )

    @property
    def marks(self) -> dict[str, dict[str, float]]:
        return self.result.marks if self.result and not self.concealed else {}

    def show_picture(self, is_shown: bool) -> None:
        """Show or hide the plots and the player. The sentence stays, and results still update."""
        self.player.pause()
        self._picture.setVisible(is_shown)

    def put_on_slide(self, selection: Selection | None) -> None:
        """Show a scene's selection and leave the sentence to the slide, or with None go back."""
        self.banner.setVisible(selection is None)
        self.view.setVisible(selection is None or selection.plots != ())
        self.view.select_parts(selection or Selection())
        self.is_animated = True

    @property
    def playing(self) -> bool:
        return self.player.playing or self._plays_when_solved

    def play(self) -> None:
        """Play the animation, if there is one, as soon as there is a result."""
        self._plays_when_solved = self.result is None and bool(self.solver.quick.running)
        if self.result and not self.player.playing:
            self.player.toggle()

    def pause(self) -> None:
        self._plays_when_solved = False
        self.player.pause()

    def snapshot(self) -> Snapshot:
        if self._is_new:
            return self.store.now
        cameras = {name: plot.camera for name, plot in self.view.plots.items() if plot.camera}
        return replace(self.store.now, view_state=replace(self._view_state, cameras=cameras))

    def edit(self, changes: dict[str, Any]) -> None:
        self._refusal = ""
        try:
            self.store.edit(changes)
        except InputError as error:
            self.refuse(str(error))
        if not self.solver.busy:
            self.draw()

    def adopt(self, data: object) -> None:
        try:
            self.store.adopt(data)
        except InputError as error:
            self.refuse(str(error))

    def _replace_data(self, data: object) -> None:
        """Points that are generated beside a question or an exercise last only as long as it."""
        if self.store.set_aside is None or isinstance(data, Private):
            self.adopt(data)
            return
        try:
            self.store.try_out(data)
        except InputError as error:
            self.refuse(str(error))

    def refresh(self, snapshot: Snapshot) -> None:
        """Swap in an equal snapshot that holds more, such as a corpus with its texts."""
        self.solver.forget()
        self.store.swap(snapshot)

    def borrow(self, snapshot: Snapshot, *, concealed: bool) -> None:
        """Show an exercise or a scene, keeping the user's zoom and selection with their work."""
        self.store.swap(self.snapshot())
        self.store.borrow(snapshot)
        self.conceal(concealed)

    def refuse(self, message: str) -> None:
        """Say why something was not done, until the next change."""
        self._refusal = message
        self.banner.set_text(message, problem=True)
        self.said.emit()

    def set_gesture(self, active: bool) -> None:
        self.store.set_gesture(active)
        self.view.set_steady(active)
        self.gesture.emit(active)

    def go_to_step(self, step: int | None) -> None:
        self._view_state = replace(self._view_state, step=step)
        self.solver.step = step
        if self.result and not self.result.is_step_ready(self.focus.step):
            self.solver.solve()
        else:
            self.draw()

    def select(self, index: int | None) -> None:
        self._view_state = replace(self._view_state, selected=index)
        self.draw()

    def conceal(self, concealed: bool) -> None:
        """It lasts while the tab is borrowed, or else until the next new picture."""
        self.concealed = concealed
        self.player.pause()
        self.draw()

    def _state_changed(self, is_new_picture: bool) -> None:
        self._refusal = ""
        if is_new_picture:
            self.pause()
            self._view_state, self._is_new = self.store.now.view_state, True
            self.solver.step = self._view_state.step
            self.concealed = self.concealed and self.store.set_aside is not None
        if not self.isVisible():
            return
        self.solver.solve()
        if not self._late.isActive():
            self._late.start()

    def draw(self) -> None:
        self._late.stop()
        result, focus, is_new = self.result, self.focus, self._is_new
        self.view.present(
            self.store.state, result, focus, concealed=self.concealed, is_new_picture=is_new
        )
        if is_new:
            for name, plot in self.view.plots.items():
                plot.set_camera(self._view_state.cameras.get(name, ()))
            self._is_new = result is None and (
                bool(self.solver.quick.running) or not self.isVisible()
            )
        problem = self._refusal or (
            self.solver.problem if self.solver.stopped or not self._is_new else ""
        )
        if problem:
            self.banner.set_text(problem, problem=True)
        elif result is None:
            self.banner.set_text("Computing…")
        else:
            self.banner.set_text(
                self.concealed_text if self.concealed else self.topic.sentence(result, focus)
            )
        for plot in self.view.shown_plots().values():
            plot.setAccessibleDescription(f"{plot.description()} {self.banner.text}")
        self.player.setEnabled(result is not None)
        if result is not None:
            has_player = result.timeline is not None and self.is_animated and not self._for_export
            self._keep_room_for_player(has_player and self.banner.isHidden())
            self.player.setVisible(has_player and not self.concealed)
            if result.timeline:
                self.player.show_step(result.timeline, focus.step)
        if self._for_export:
            self._fold_controls()
        if self._plays_when_solved:
            self.play()
        self.said.emit()
        self.drawn.emit()

    def _keep_room_for_player(self, keeps: bool) -> None:
        """On a slide, so that the plots do not move when a held result is shown."""
        policy = self.player.sizePolicy()
        if policy.retainSizeWhenHidden() != keeps:
            policy.setRetainSizeWhenHidden(keeps)
            self.player.setSizePolicy(policy)

    def _fold_controls(self) -> None:
        """Take the room from sliders and buttons, but not from what shows a value or a choice."""
        buttons = (b for b in self.view.findChildren(QAbstractButton) if not b.isCheckable())
        for control in (*self.view.findChildren(Slider), *buttons):
            control.setFixedSize(0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        self.solver.solve()
        self._late.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.solver.pause()
        self.set_gesture(False)

    def shut(self) -> None:
        self._late.stop()
        self.player.pause()
        self.solver.close()
