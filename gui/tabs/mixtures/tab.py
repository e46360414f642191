"""The mixtures tab: points in blended colours under their components, beside the lower bound."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import lowered
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.gaussians import ellipses
from mlchalk.engine.topics.mixtures.fast import Mixture, log_joint
from mlchalk.engine.topics.mixtures.narration import at_probe
from mlchalk.engine.topics.mixtures.result import Result
from mlchalk.engine.topics.mixtures.state import State
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.centres import Centres
from mlchalk.gui.plots.layer_style import class_style
from mlchalk.gui.plots.lines import Curve, Graph
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .blended import Responsibilities
from .charts import BoundPlot, ClimbPlot


def _density(mixture: Mixture, x: Array) -> Array:
    return np.asarray(np.exp(log_joint(x[None], mixture)).sum(axis=0))


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.plane = self.add_canvas("plane", "Components", probe="probe")
        self.blended, self._is_blended = Responsibilities(plane), False
        self.outlines: list[Curve] = []
        self.density = Graph(plane, "mixture", role="ink", width=2.2)
        self.centres = Centres(plane, "mean", lambda start: self.edit(start=start))
        self.collapsed = Dots(plane, "collapsed", role="bad", hollow=True, size=32, width=2.5)
        self.bound = self.add("bound", BoundPlot())
        self.climb = self.add("climb", ClimbPlot(self.stepped.emit))
        again = button(
            "new-start", "New start", "Draw starting means with the next seed", self._restart
        )
        self.tools.append(tools := widget_of(row(None, again)))
        return row((plane, 3), (column(tools, (self.bound, 1), (self.climb, 1)), 2))

    def _restart(self) -> None:
        self.edit(seed=self.state.seed + 1)

    def show_state(self, state: State) -> None:
        self.centres.show_start(state.start)
        if state.plane.is_slice:
            self.plane.set_caption(
                f"Points and components: projected on 2 of {state.points.d:,} features."
            )
        if state.plane.is_line:
            self.plane.set_axes(y=Axis("density"))
        else:
            self.plane.include(state.plane.project(state.start))

    def draw(self, result: Result, focus: Focus) -> None:
        step, moment, plane = focus.step, result.moment(focus.step), self.plane.plane
        self.bound.draw(result, step)
        self.climb.draw(result, step)
        self._is_blended = moment.R is not None
        if moment.R is not None:
            self.blended.set(self.plane.xy, moment.R)
        else:
            self.blended.hide()
        collapsed = result.run.collapsed if step == result.timeline.last else []
        self.collapsed.at(plane.project(moment.mixture.means[collapsed]))
        self._draw_components(result, moment.mixture, collapsed)
        self.centres.show_path(np.array([m.means for m in result.run.mixtures[: step // 2 + 1]]))
        shares = at_probe(result, step)[1]
        likeliest = sorted(np.argsort(-shares, kind="stable")[:3])
        text = ", ".join(f"r{lowered(j + 1)} = {shares[j]:.2f}" for j in likeliest)
        self.plane.set_note(f"probe: {text}")

    def _draw_components(self, result: Result, mixture: Mixture, collapsed: list[int]) -> None:
        """Draw ellipses at one and two deviations, or on a line each density times its share."""
        plane, k = self.plane.plane, len(mixture.mixing)
        while len(self.outlines) < k:
            self.outlines.append(
                Curve(self.plane, role=class_style(len(self.outlines))["role"], width=1.6)
            )
            self.outlines[-1].set_depth(Dots.depth + 1.5)
        for outline in self.outlines[k:]:
            outline.hide()
        if not plane.is_line:
            self.density.hide()
            for j, outline in enumerate(self.outlines[:k]):
                contours = ellipses(
                    plane.project(mixture.means[j])[0], mixture.covariance(j, plane.columns)
                )
                outline.set(contours[..., 0], contours[..., 1])
            return
        kept = np.setdiff1d(np.arange(k), collapsed)
        for j, outline in enumerate(self.outlines[:k]):
            x = mixture.means[j, 0] + np.sqrt(mixture.variances()[j, 0]) * np.linspace(-4, 4, 81)
            if j in kept:
                outline.set(x, _density(Mixture(*(each[[j]] for each in mixture)), x))
            else:
                outline.hide()
        if len(kept):
            self.density.set(partial(_density, Mixture(*(each[kept] for each in mixture))))
        else:
            self.density.hide()
        fitted = result.run.mixtures[len(result.run.log_likelihoods) - 1]
        peak = float(_density(fitted, fitted.means[:, 0]).max())
        xs = [start[0] for start in result.state.start]
        self.plane.fit([*self.plane.xy[:, 0], *xs], [-0.15 * peak, peak], padding=0.1)

    def reveal(self, revealed: bool) -> None:
        """Until the points have responsibilities, they are all grey."""
        self.plane.colour_plain(shown=not (revealed and self._is_blended))
