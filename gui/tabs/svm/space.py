"""The SVM's feature space: the lifted points, the separating plane and its margins."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.topics.svm.lifting import Lift
from mlchalk.gui.plots.annotations import Arrows, Labels
from mlchalk.gui.plots.canvas import CLASS_STYLES, dot_size
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.lines import Curve
from mlchalk.gui.plots.plot3d import Plot3D
from mlchalk.gui.plots.shapes import Dots, Polygon

_MAX_DRAWN = 3000
_MAX_MARKED = 25  # support vectors: more would hide the points


class Scene(NamedTuple):
    lift: Lift
    progress: float  # from 0 in the plane to 1 in feature space
    probe: Array  # (1, 2), its place on the plane
    lifted_probe: Array  # (1, 3)
    selected: int | None


class FeatureSpace:
    def __init__(self, select: Callable[[int | None], object]) -> None:
        self.plot = plot = Plot3D("Feature space", self._project, reach=(1.15, 1.3))
        self.scene: Scene | None = None
        self._projected, self._shown = np.empty((0, 2)), np.empty(0, dtype=int)
        plot.clicked.connect(lambda pixel: select(self._point_at(pixel)))
        self.mesh = Curve(plot, role="muted", width=1, opacity=0.25)
        self.axes = Arrows(plot, role="muted", width=1.2)
        self.far = {y: Dots(plot, **style) for y, style in CLASS_STYLES.items()}
        self.plane = Polygon(plot, "separating plane")
        self.rim = Curve(plot, role="ink", width=1.8)
        self.margins = {
            y: Curve(plot, role=style["role"], width=1.3, dash="dash")
            for y, style in CLASS_STYLES.items()
        }
        self.margins[1].update_style("margin +1")
        self.margins[-1].update_style("margin −1")
        self.near = {y: Dots(plot, **style) for y, style in CLASS_STYLES.items()}
        self.free = Dots(plot, role="ink", hollow=True, size=15, width=1.2)
        self.bound = Dots(plot, role="muted", symbol="s", hollow=True, size=16, width=1)
        self.probe = Dots(plot, role="probe", hollow=True, size=14, width=2.4)
        self.selection = Dots(plot, role="gold", hollow=True, size=21, width=2.5)
        self.names = [Labels(plot, size=14, hollow=True) for _ in range(3)]
        # Layers are drawn in the order made, so the plane covers the points behind it.
        for height, layer in enumerate(plot.layers):
            layer.set_depth(height)

    def show(self, scene: Scene) -> None:
        lift, before = scene.lift, self.scene
        self.scene = scene
        count = len(scene.lift.lifted)
        self._shown = np.linspace(0, count - 1, min(count, _MAX_DRAWN)).astype(int)
        note = f"; {_MAX_DRAWN:,} points shown" if count > _MAX_DRAWN else ""
        self.plot.set_note(lift.note + note)
        self.plot.aim_along(lift.planes.gradient, lift.elevation)
        if before is None or type(before.lift) is not type(lift):
            self.plot.reset_view()
        self.plot.overhead = (1 - scene.progress) ** 2
        self.set_given(lift.is_given)
        self._project()

    def set_given(self, given: bool) -> None:
        """Set whether the points and axes stay visible while answers are concealed."""
        points = *self.near.values(), *self.far.values(), self.probe
        for layer in (self.mesh, self.axes, *self.names, *points):
            layer.given = given
        if not self.plot.revealed:
            self.plot.stale.update(self.plot.layers)

    def _point_at(self, pixel: Array) -> int | None:
        distances = np.hypot(*(self.plot.pixels(*self._projected.T) - pixel).T)
        is_near = self.plot.revealed and (distances <= self.plot.theme.px(9)).any()
        return int(self._shown[distances.argmin()]) if is_near else None

    def _project(self) -> None:
        if self.scene is None:
            return
        lift, progress, probe, lifted_probe, selected = self.scene
        seen = self.plot.seen
        places = lift.between(lift.xy, lift.lifted, progress)
        self._draw_points(lift, places[self._shown])
        self.selection.at(seen(places[selected : selected + 1]) if selected is not None else [])
        self.probe.at(seen(lift.between(probe, lifted_probe, progress)))
        mesh = seen(lift.mesh(progress))
        self.mesh.set(mesh[..., 0], mesh[..., 1])
        # The axes and the planes belong to φ, so they appear as the points arrive.
        opacity = round(max(0.0, 2.5 * progress - 1.5), 2)
        self._draw_axes(lift, progress, opacity)
        self._draw_planes(lift, opacity)

    def _draw_points(self, lift: Lift, places: Array) -> None:
        solution, (gradient, level) = lift.solution, lift.planes
        y, self._projected = solution.y[self._shown], self.plot.seen(places)
        is_near = np.sign(places @ gradient + level) * (gradient @ self.plot.towards_viewer) >= 0
        size = min(9, dot_size(len(y)))
        for layers, side in ((self.near, is_near), (self.far, ~is_near)):
            for label, dots in layers.items():
                dots.update_style(size=size)
                dots.at(self._projected[side & (y == label)])
        is_few = np.count_nonzero(solution.alpha) <= _MAX_MARKED
        for marks, chosen in ((self.free, solution.free), (self.bound, solution.bound)):
            marks.at(self._projected[chosen[self._shown] & is_few])

    def _draw_axes(self, lift: Lift, progress: float, opacity: float) -> None:
        if opacity:
            origin, tips, names = lift.origin, lift.axis_tips, lift.axis_names
        else:
            origin, tips = lift.plane_axes()
            names = (*(f"x{lowered(j + 1)}" for j in lift.plane.columns), "")[:2]
        axes_opacity = opacity or max(0.0, 1 - progress / 0.4)
        for layer in (self.axes, *self.names):
            layer.update_style(opacity=axes_opacity)
        start, ends = self.plot.seen(origin), self.plot.seen(tips)
        self.axes.set(start, ends)
        for label, end, name in zip(self.names, ends, names, strict=False):
            across, up = end - start
            label.set(end[0], end[1], name, "above" if up > abs(across) / 5 else "below")
        if len(names) < len(self.names):
            self.names[-1].hide()

    def _draw_planes(self, lift: Lift, opacity: float) -> None:
        rims = {0: self.rim, **self.margins}
        has_plane = lift.solution.norm2 and np.abs(lift.planes.gradient).max() > 1e-100
        if not (opacity and has_plane):
            hidden: list[Layer] = [self.plane, *rims.values()]
            for layer in hidden:
                layer.hide()
            return
        discs = self.plot.seen(lift.planes.discs(list(rims))).transpose(0, 2, 1)
        for rim, disc in zip(rims.values(), discs, strict=True):
            rim.update_style(opacity=opacity)
            rim.set(*disc)
        self.plane.update_style(opacity=0.2 * opacity)
        self.plane.set(*discs[0])
