"""The kernel lab's pictures of the Gaussian's factors, and of three x joined to three z."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import show
from mlchalk.engine.topics.kernels.gram import MAX_ENTRY
from mlchalk.engine.topics.kernels.narration import point_name
from mlchalk.engine.topics.kernels.result import Result
from mlchalk.engine.topics.kernels.state import State
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot import DragHandles, Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row, widget_of

from .plots import FunctionLayers, MatrixPlot

_TITLES = {
    "factor-x": "f(x) = exp(−‖x‖²/σ²)",
    "factor-z": "× f(z) = exp(−‖z‖²/σ²)",
    "factor-cross": "× exp(2xᵀz/σ²)",
    "product": "= K(x, z)",
}
_CONCEALED_TITLES = ("First factor", "× second factor", "× third factor", "K(x, z)")
_POINT_STYLES: tuple[dict[str, Any], ...] = (
    {"role": "good", "symbol": "o"},
    {"role": "model", "symbol": "s"},
    {"role": "gold", "symbol": "d"},
)


class GaussianFactors:
    """Four plots: the three factors of the Gaussian kernel, and their product."""

    def __init__(self, view: View[State, Result]) -> None:
        self.plots = [
            view.add(name, Plot(title, *(("z₁", "z₂") if i else ("x₁", "x₂")), square=True))
            for i, (name, title) in enumerate(_TITLES.items())
        ]
        roles = ("cool", "cool", "cool", "model")
        self.fields = [
            FunctionLayers(plot, role) for plot, role in zip(self.plots, roles, strict=True)
        ]
        self.xs = [Handle(self.plots[i], "", lambda to: view.edit(probe=to)) for i in (0, 2, 3)]
        self.zs = [
            Handle(plot, "", lambda to: view.edit(partner=to), role="ink", size=12)
            for plot in self.plots[1:]
        ]
        self.names = [Labels(plot, given=True, size=14, hollow=True) for plot in self.plots]
        first, second, third, product = self.plots
        top, bottom = row((first, 1), (second, 1)), row((third, 1), (product, 1))
        self.widget = widget_of(column((top, 1), (bottom, 1)))

    def show_state(self, state: State) -> None:
        for handles, at in ((self.xs, state.probe), (self.zs, state.partner)):
            for handle in handles:
                handle.set(at)
        xy = np.array([state.probe, state.partner])
        reach = max(2, 1.15 * np.abs(xy).max())
        letters = (" x", ""), ("", " z"), (" x", " z"), (" x", " z")
        for plot, names, texts in zip(self.plots, self.names, letters, strict=True):
            names.set(xy[:, 0], xy[:, 1], texts, "right")
            plot.fit([-reach, reach], [-reach, reach], padding=0)

    def reveal(self, revealed: bool) -> None:
        """Hide the factors' formulas while concealed, since they answer a question."""
        titles = _TITLES.values() if revealed else _CONCEALED_TITLES
        for plot, title in zip(self.plots, titles, strict=True):
            if plot.title != title:
                plot.set_title(title)

    def draw(self, result: Result) -> None:
        x, sigma = result.state.probe, result.state.sigma
        # The third factor is unbounded, so its colour is full from its value at x.
        top = min(MAX_ENTRY, float(result.cross_factor(x)))
        self.fields[0].set(result.gaussian, 1, sigma)
        self.fields[1].set(result.gaussian, 1, sigma)
        self.fields[2].set(result.cross_factor, top, (x, sigma))
        self.fields[3].set(lambda z: result.gaussian(x, z), 1, (x, sigma))
        values = [*(result.gaussian_factors or []), result.gaussian_value]
        for plot, value in zip(self.plots, values, strict=True):
            plot.set_note(show(value, 3))


class DraggablePoints:
    """Three named points to drag, which edit one setting."""

    def __init__(self, view: View[State, Result], plot: Plot, setting: str, letter: str) -> None:
        self.padding = 0.5 if letter == "x" else 0.25  # room for the bumps round each x
        self.view, self.plot, self.setting = view, plot, setting
        self.texts = [point_name(letter, i) for i in range(3)]
        self.dots = [Dots(plot, given=True, size=13, **style) for style in _POINT_STYLES]
        self.names = [Labels(plot, given=True, size=15, hollow=True) for _ in _POINT_STYLES]
        self.handles = DragHandles(plot, move=self._move)

    def _move(self, index: int, to: Pair) -> None:
        moved = self.handles.xy.copy()
        moved[index] = to
        self.view.edit(**{self.setting: moved})

    def set(self, xy: Array, also: Pair) -> None:
        self.handles.set(xy)
        for dots, name, text, (x, y) in zip(self.dots, self.names, self.texts, xy, strict=True):
            dots.set(x, y)
            name.set(x, y, text, "below" if y < 0 else "above")
        self.plot.fit([*xy[:, 0], also[0]], [*xy[:, 1], also[1]], padding=self.padding)


class ThreePoints:
    """Three plots: the points x, the vectors z that φ sends them to, and the Gram matrix."""

    def __init__(self, view: View[State, Result]) -> None:
        inputs = view.add("inputs", Plot("The three x, and K(probe, ·)", "x₁", "x₂", square=True))
        features = view.add("features", Plot("The three z", "z₁", "z₂", square=True))
        self.matrix = view.add("joined", MatrixPlot("K(x⁽ⁱ⁾, x⁽ʲ⁾)"))
        self.matrix.set_note("= z⁽ⁱ⁾ᵀz⁽ʲ⁾")
        self.field = FunctionLayers(inputs)
        self.field.shading.update_style("K, − to +")
        self.rim = Curve(inputs, "φ = 0 outside", role="muted", width=1.6, dash="dash")
        self.probe = Handle(inputs, "probe", lambda to: view.edit(probe=to))
        self.arrows = [
            Arrows(features, given=True, role=style["role"], width=1.5) for style in _POINT_STYLES
        ]
        self.inputs = DraggablePoints(view, inputs, "inputs", "x")
        self.targets = DraggablePoints(view, features, "targets", "z")
        self.image = Dots(features, "φ(probe)", role="probe", hollow=True, size=13, width=2.4)
        self.image.set_depth(Handle.depth)
        self.message = Labels(self.matrix, role="muted", size=13)
        self.widget = widget_of(row((inputs, 4), (column((features, 4), (self.matrix, 3)), 3)))

    def show_state(self, state: State) -> None:
        self.probe.set(state.probe)
        self.inputs.set(np.array(state.inputs), state.probe)
        self.targets.set(np.array(state.targets), (0, 0))
        for arrow, target in zip(self.arrows, state.targets, strict=True):
            arrow.set((0, 0), 0.95 * np.array(target))

    def draw(self, result: Result) -> None:
        state, K, image = result.state, result.joined_gram, result.probe_features
        self.message.pin(0.5, 0.5, "No kernel has these values." if K is None else "")
        if K is None or image is None:
            for layer in (self.field, self.rim, self.image, self.matrix.cells, self.matrix.entries):
                layer.hide()
            return
        size = float(np.abs(np.array(state.targets) @ image).max()) or 1
        key = state.inputs, state.targets, state.reach, state.probe
        self.field.set(lambda u: result.phi(u) @ image, size, key)
        X, r, angles = np.array(state.inputs), result.radii[:, None], np.linspace(0, 2 * np.pi, 65)
        self.rim.set(X[:, :1] + r * np.cos(angles), X[:, 1:] + r * np.sin(angles))
        self.image.at(image)
        self.matrix.show_matrix(K, float(np.abs(K).max()))
