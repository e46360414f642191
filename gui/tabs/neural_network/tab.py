"""The network's diagram, beside its data and one of: the loss, a hidden layer, the gradients."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.neural_network.pictures import image_side, on_grid
from mlchalk.engine.topics.neural_network.result import Result
from mlchalk.engine.topics.neural_network.state import State
from mlchalk.engine.topics.neural_network.weights import Layers
from mlchalk.gui.plots.canvas import dot_size
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

from .curves import GradientPlot, LossPlot
from .decision import Decision
from .diagram import Diagram, Shown
from .hidden_space import HiddenSpacePlot
from .units import in_range


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.diagram = self.add("network", Diagram(self.state))
        self.diagram.edited.connect(self.edited)
        self.diagram.weights_edited.connect(self._start_from)
        self.diagram.unit_pointed_at.connect(self._draw_plane)
        self.plane = self.add_canvas("plane", "The output")
        self.plane.selected.connect(self._follow)
        self.decision = Decision(self.plane)
        self.followed = Dots(self.plane, "followed", given=True, role="probe", hollow=True, size=20)
        self.hidden = self.add("hidden", HiddenSpacePlot())
        self.gradients = self.add("gradients", GradientPlot())
        self.loss = self.add("loss", LossPlot())
        self.plots_while_concealed = ("network", "plane")
        side = column((self.plane, 16), (self.hidden, 16), (self.gradients, 15), (self.loss, 10))
        self._halves = row((self.diagram, 3), (side, 2))
        return self._halves

    def _follow(self, index: int | None) -> None:
        # A new point is selected before the state has it.
        if self.state.show == "example" and index is not None and index < len(self.state.points):
            self.edit(followed=index + 1)

    def _start_from(self, weights: Layers) -> None:
        """Edited weights become the start of training, and the picture goes to that start."""
        shown = self.diagram.shown
        if self.state.show == "example":
            self.edit(weights=weights, epochs=0)
            return
        self.edit(weights=weights)
        if shown and shown.step:
            self.stepped.emit(0)

    def show_state(self, state: State) -> None:
        has_plane = state.show != "hidden" or not image_side(state.points.d)
        self.plane.setVisible(has_plane)
        self.hidden.setVisible(state.show == "hidden")
        self.gradients.setVisible(state.show == "gradients")
        has_curve = state.show == "training" or (state.show == "example" and state.epochs > 0)
        self.loss.setVisible(has_curve or not has_plane)
        self._halves.setStretch(0, 4 if state.show == "example" else 3)
        if self.plane.caption:  # the usual one is too long for this small plane
            self.plane.set_caption("Points: projected. Model: sliced at the mean.")
        self.diagram.has_buttons = not self.leaves_out("plane")
        self.diagram.show_state(state)
        rows = slice(state.followed - 1, state.followed if state.show == "example" else 0)
        self.followed.at(self.plane.xy[rows])
        size = dot_size(4 * len(state.points))  # the plane is smaller than on other tabs
        for dots in (*self.plane.dots.values(), *self.plane.test_dots.values()):
            dots.update_style(size=size - 1.5 if dots.style.hollow else size)

    def draw(self, result: Result, focus: Focus) -> None:
        state, history, epoch = result.state, result.history, result.epoch_at(focus)
        trace = result.trace_at(epoch.weights) if state.show == "example" else None
        self.diagram.draw(Shown(state, epoch, trace, focus.step))
        self._draw_plane()
        self.plane.mark_wrong(epoch.predicted != state.points.target)
        if self.loss.isVisibleTo(self):
            self.loss.draw(history, epoch)
        if state.show == "gradients":
            self.gradients.draw(history, epoch)
        elif state.show == "hidden":
            self.hidden.draw(state, epoch.weights, names_classes=not self.plane.isVisibleTo(self))

    def _draw_plane(self) -> None:
        """The output, or the hidden unit that the user points at."""
        if self.diagram.shown is None:
            return
        state, weights = self.diagram.shown.state, self.diagram.shown.epoch.weights
        layer, index = self.diagram.pointed_unit or (len(state.hidden), 0)
        is_unit = layer < len(state.hidden) and index < state.hidden[layer]

        def unit(xs: Array, ys: Array) -> Array:
            return in_range(on_grid(state, weights, xs, ys)[layer][index], state.activation)

        if is_unit:
            self.decision.show_values(unit)
        else:
            self.decision.draw(lambda xs, ys: on_grid(state, weights, xs, ys)[-1], state.sizes[-1])
        self.plane.set_title(f"Unit {index + 1} of layer {layer + 1}" if is_unit else "The output")
