"""The GDA tab: the posterior over the plane, and the model along one line through the probe."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.gda.result import Result
from mlchalk.engine.topics.gda.state import State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.crowds import raise_above_dense_points
from mlchalk.gui.plots.fields import Contours, Shading
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column, row

_ROLES = ("negative", "positive")
_X_LABEL = "distance from the probe"


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.add_canvas("plane", "Posterior and boundary", probe="probe")
        self.shading = Shading(plane, "posterior, 0 to 1")
        self.ellipses = [Curve(plane, role=role, width=1.3) for role in _ROLES]
        self.ellipses[1].update_style("1 and 2 s.d.")
        self.boundary = Contours(plane, "boundary", width=2.2)
        self.section_line = Curve(plane, "section", role="probe", width=1.4, dash="dot")
        self.means = Dots(plane, "mean", role="ink", symbol="+", size=13)
        self.means.set_depth(Dots.depth + 2)

        self.joint = self.add(
            "joint", Plot("Each class along the section", _X_LABEL, "log p(x, y)")
        )
        self.parabolas = [
            Curve(self.joint, role="negative", dash="dash"),
            Curve(self.joint, role="positive"),
        ]
        self.odds = self.add("log-odds", Plot("Their difference", _X_LABEL, "log-odds"))
        Line(self.odds, "boundary", role="ink", width=1).horizontal(0)
        self.difference = Curve(self.odds, "log-odds", width=2.4)
        self.at_probe = [Dots(plot, role="probe") for plot in (self.joint, self.odds)]
        self.notes = [Labels(plot, role="muted", size=13) for plot in (self.joint, self.odds)]
        return row((plane, 3), (column(self.joint, self.odds), 2))

    def show_state(self, state: State) -> None:
        raise_above_dense_points((*self.ellipses, self.boundary), len(state.points))

    def draw(self, result: Result, focus: Focus) -> None:
        self.means.at(result.means)
        for y, curve in enumerate(self.ellipses):
            contours = result.density_contours(y)
            curve.set(contours[..., 0], contours[..., 1])
        section = result.section
        for note in self.notes:
            note.pin(0.5, 0.7, "" if section else "A singular covariance\nhas no density.")
        if section is None:
            on_plane = self.shading, self.boundary, self.section_line
            for layer in (*on_plane, self.difference, *self.parabolas, *self.at_probe):
                layer.hide()
            for plot in (self.joint, self.odds):
                plot.fit([-1, 1], [-1, 1])
            return
        self.shading.set(result.posterior_grid, 0, 1)
        self.boundary.set(result.log_odds_grid)
        self.section_line.set(*section.ends.T)
        for y, parabola in enumerate(self.parabolas):
            parabola.update_style(f"class {result.state.points.classes[y]}")
            parabola.set(section.distance, section.log_joint[y])
        log_odds = section.log_joint[1] - section.log_joint[0]
        self.difference.set(section.distance, log_odds)
        self.at_probe[0].set([0, 0], [result.log_joint(y, result.state.probe) for y in (0, 1)])
        self.at_probe[1].set(0, result.log_odds(result.state.probe))
        self.joint.fit(section.distance, section.log_joint, padding=(0.02, 0.08))
        self.odds.fit(section.distance, [*log_odds, 0], padding=(0.02, 0.08))
