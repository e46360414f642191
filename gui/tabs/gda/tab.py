"""The GDA tab: the posterior over the plane, and the model along one line through the probe."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.gda import algorithm
from mlchalk.engine.topics.gda.drawing import Section, Slice
from mlchalk.engine.topics.gda.result import Result
from mlchalk.engine.topics.gda.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.fields import Contours, Regions, Shading
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

_X_LABEL = "distance from the probe"
_MAX_NAMED = 4  # more classes than this are named only in the legend of the plane


def _deviations(class_count: int) -> tuple[int, ...]:
    """Two ellipses for each of many classes would hide the points."""
    return (1, 2) if class_count <= _MAX_NAMED else (1,)


def _legend_name(name: str, class_count: int) -> str:
    if class_count > _MAX_NAMED:
        return ""
    return f"class {name}" if len(name) <= 2 else name


class _ClassLayers(NamedTuple):
    outline: Curve
    border: Contours
    parabola: Curve
    posterior: Curve


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.plane = plane = self.add_canvas("plane", "Posterior and boundary", probe="probe")
        self.joint = self.add(
            "joint", Plot("Each class along the section", _X_LABEL, "log p(x, y)")
        )
        self.odds = self.add("log-odds", Plot("Their difference", _X_LABEL, "log-odds"))
        self.shading, self.regions = Shading(plane, "posterior, 0 to 1"), Regions(plane)
        self.classes = [self._layers_for(y) for y in (0, 1)]
        self.boundary = Contours(plane, "boundary", width=2.2)
        self.section_line = Curve(plane, "section", role="probe", width=1.4, dash="dot")
        self.means = Dots(plane, "mean", role="ink", symbol="+", size=13)
        self.means.set_depth(Dots.depth + 2)
        self.zero = Line(self.odds, "boundary", role="ink", width=1)
        self.difference = Curve(self.odds, "log-odds", width=2.4)
        self.at_probe = [Dots(plot, role="probe") for plot in (self.joint, self.odds)]
        self.notes = [Labels(plot, role="muted", size=13) for plot in (self.joint, self.odds)]
        return row((plane, 3), (column(self.joint, self.odds), 2))

    def _layers_for(self, y: int) -> _ClassLayers:
        role = class_style(y)["role"]
        return _ClassLayers(
            Curve(self.plane, role=role, width=1.3),
            Contours(self.plane, width=1.8),
            Curve(self.joint, role=role, dash="solid" if y else "dash"),
            Curve(self.odds, role=role, dash="solid" if y else "dash"),
        )

    def show_state(self, state: State) -> None:
        points = state.points
        self.classes += [self._layers_for(y) for y in range(len(self.classes), points.k)]
        curves = [curve for each in self.classes for curve in (each.outline, each.border)]
        raise_above_dense_points((*curves, self.boundary), len(points))
        contours = " and ".join(map(str, _deviations(points.k)))
        self.classes[1].outline.update_style("density" if points.d == 1 else f"{contours} s.d.")
        self.classes[0].border.update_style("boundary")
        is_binary = points.k == 2
        self.plane.set_title("Posterior and boundary" if is_binary else "Predicted class")
        self.odds.set_title("Their difference" if is_binary else "The posteriors")
        self.odds.set_axes(Axis(_X_LABEL), Axis("log-odds" if is_binary else "P(y | x)"))

    def draw(self, result: Result, focus: Focus) -> None:
        points, model, section = result.state.points, result.slice, result.section
        for layer in (
            *(self.shading, self.regions, self.boundary, self.section_line),
            *(self.zero, self.difference, *self.at_probe),
            *(layer for each in self.classes for layer in each),
        ):
            layer.hide()
        self.means.at(result.marginals.places)
        outlines = [result.marginals.outline(y, _deviations(points.k)) for y in range(points.k)]
        for layers, curves in zip(self.classes, outlines, strict=False):
            layers.outline.set(curves[..., 0], curves[..., 1])
        self.plane.include(outlines if points.d == 1 else [])
        for note in self.notes:
            note.pin(0.5, 0.7, "" if section else "A singular covariance\nhas no density.")
        if model is None or section is None:
            for plot in (self.joint, self.odds):
                plot.fit([-1, 1], [-1, 1])
            return
        if points.d > 1:
            self.section_line.set(*section.ends.T)
        for layers, name, ell in zip(
            self.classes, points.classes, section.log_joints.T, strict=False
        ):
            layers.parabola.update_style(_legend_name(name, points.k))
            layers.parabola.set(section.distance, ell)
        self.at_probe[0].set(np.zeros(points.k), np.asarray(result.probe_log_joints))
        if points.k == 2:
            self._draw_two_classes(result, model, section)
        else:
            self._draw_many_classes(result, model, section)

    def _draw_two_classes(self, result: Result, model: Slice, section: Section) -> None:
        self.shading.set(model.posterior_grid, 0, 1)
        self.boundary.set(model.log_odds_grid)
        log_odds = section.log_joints[:, 1] - section.log_joints[:, 0]
        self.zero.horizontal(0)
        self.difference.set(section.distance, log_odds)
        self.at_probe[1].set(0, np.asarray(result.probe_log_odds))
        self.joint.fit(section.distance, section.log_joints, padding=(0.02, 0.08))
        self.odds.fit(section.distance, [*log_odds, 0], padding=(0.02, 0.08))

    def _draw_many_classes(self, result: Result, model: Slice, section: Section) -> None:
        log_joints, k = model.log_joint_grid, len(model.conics)

        def ranked(xs: Array, ys: Array) -> Array:
            """Return the best class, its ℓ_y and the second best ℓ_y (3, len(ys), len(xs))."""
            ell = self.plane.grid(log_joints)
            best, first, second = np.zeros_like(ell[0]), ell[0], np.full_like(ell[0], -np.inf)
            for y, values in enumerate(ell[1:], 1):
                best[values > first] = y
                first, second = np.maximum(first, values), values.clip(second, first)
            return np.array([best, first, second])

        def lead(y: int, xs: Array, ys: Array) -> Array:
            """Return how far one class is ahead of the best of the others."""
            best, first, second = self.plane.grid(ranked)
            return np.asarray(self.plane.grid(log_joints)[y] - np.where(best == y, second, first))

        self.regions.set(lambda xs, ys: self.plane.grid(ranked)[0].astype(int), k)
        for y, posterior in enumerate(algorithm.posteriors(section.log_joints).T):
            self.classes[y].border.set(partial(lead, y))
            self.classes[y].posterior.set(section.distance, posterior)
        self.at_probe[1].set(np.zeros(k), np.asarray(result.probe_posteriors))
        highest = section.log_joints.max(axis=1)  # the classes far below it do not matter
        lowest = max(section.log_joints.min(), highest.min() - np.ptp(highest) - 5)
        self.joint.fit(section.distance, [lowest, highest.max()], padding=(0.02, 0.08))
        self.odds.fit(section.distance, [0, 1], padding=(0.02, 0.08))
