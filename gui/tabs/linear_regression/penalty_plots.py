"""What a penalty does to the weights: its disc or diamond, and their path against λ."""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.topics.linear_regression.bowl import Bowl
from mlchalk.engine.topics.linear_regression.fitting import Path
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.handles import Handle
from mlchalk.gui.plots.lines import Curve, Line
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots, Polygon
from mlchalk.gui.theme.style import SERIES

_SCALES = np.array([1 / 3, 2 / 3, 4 / 3, 5 / 3])  # of the other contours, to the one that touches


class ShapePlot(Plot):
    """The weights that are no larger than the fit's, and the contour that touches them."""

    def __init__(self, penalty: str) -> None:
        self.is_disc = penalty == "ridge"
        title = "Ridge: the disc" if self.is_disc else "Lasso: the diamond"
        super().__init__(title, "w₁", "w₂", square=True)
        self.axis_lines = [Line(self, role="muted", width=1, opacity=0.6) for _ in range(2)]
        self.inside, self.edge = Polygon(self, role="good", opacity=0.2), Curve(self, role="good")
        self.contours = Curve(self, role="positive", width=1, opacity=0.35)
        self.touching = Curve(self, role="positive")
        self.centre = Dots(self, "least squares", role="positive", symbol="+", size=11)
        self.fitted = Dots(self, penalty, symbol="star", size=12)

    def draw(self, bowl: Bowl, pair: tuple[int, ...], d: int) -> None:
        w, centre = bowl.origin, bowl.centre
        self.set_axes(*(f"w{lowered(j)}" for j in pair))
        self.set_caption("The other weights are held at the fit." if d > 2 else "")
        self.centre.update_style("least squares" if d == 2 else "best in this plane")
        self.axis_lines[0].vertical(0)
        self.axis_lines[1].horizontal(0)
        angles = np.linspace(0, 2 * np.pi, 73 if self.is_disc else 5)
        radius = np.linalg.norm(w, 2 if self.is_disc else 1)
        for layer in (self.inside, self.edge):
            layer.set(radius * np.cos(angles), radius * np.sin(angles))
        self.contours.set(*bowl.ellipses(w, _SCALES))
        self.touching.set(*bowl.ellipses(w, np.ones(1)))
        self.centre.at(centre)
        self.fitted.at(w)
        self.set_note(show(w, 3))
        size = float(np.abs(centre).max()) or 1.0
        reach = np.full(2, max(float(radius), 0.6 * size))
        room = np.vstack([centre - size / 4, centre + size / 4, reach, -reach])
        self.fit(room[:, 0], room[:, 1], 0.03)


class PathPlot(Plot):
    def __init__(self, penalty: str, move: Callable[[Pair], None]) -> None:
        super().__init__(f"{penalty.capitalize()} path", Axis("λ", log=True), "weight")
        self.zero = Line(self, role="muted", width=1, opacity=0.6)
        self.others = Curve(self, role="muted", width=1, opacity=0.6)
        self.curves = [Curve(self, role=role, width=1.8) for role, _ in SERIES[:4]]
        self.now, self.names = Dots(self, size=7), Labels(self)
        self.handle = Handle(self, "", move, along="x")

    def draw(self, path: Path | None, lam: float, w: Array) -> None:
        self.zero.horizontal(0)
        if path is None:
            for layer in (self.others, *self.curves, self.now, self.names):
                layer.hide()
            return
        low, high = min(path.span[0], lam or np.inf), max(path.span[1], lam)
        sizes = np.nan_to_num(np.abs(path.weights)).max(axis=1)
        named = np.sort(np.argsort(-sizes, kind="stable")[: len(self.curves)])
        for index, curve in enumerate(self.curves):
            curve.set(path.lams, path.weights[named[index : index + 1]])
        self.others.set(path.lams, np.delete(path.weights, named, axis=0))
        self.now.set(np.full(len(path.features), lam), w[path.features])
        first = min(int(np.searchsorted(path.lams, low)), len(path.lams) - 1)
        names = [f"w{lowered(j + 1)}" for j in path.features[named]]
        self.names.set(np.full(len(named), low), path.weights[named, first], names, "right")
        shown = len(path.features)
        self.set_note(f"the largest {shown} of {len(w):,}" if shown < len(w) else "")
        is_cut_short = np.isnan(path.weights[0, first])
        self.set_caption("The path is not followed to smaller λ." if is_cut_short else "")
        self.fit([low, high], np.append(path.weights, 0), (0.03, 0.1))
