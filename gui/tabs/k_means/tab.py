"""The k-means tab: the clusters or a picture in k colours, beside the falling inertia."""

import numpy as np
from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.k_means.result import Result
from mlchalk.engine.topics.k_means.state import State
from mlchalk.gui.plots.centres import Centres
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .charts import ElbowPlot, InertiaPlot, RestartsPlot, SizesPlot
from .layers import Pixels, VoronoiCells


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.plane = self.add_canvas("plane", "Clusters and their cells")
        self.cells = VoronoiCells(plane)
        self.centres = Centres(plane, "centre", lambda start: self.edit(start=start))
        self._clusters: Array | None = None
        before, after = (
            self.add(name, Plot("The picture", square=True, axes=False))
            for name in ("picture", "reduced")
        )
        self.original, self.reduced = Pixels(before, given=True), Pixels(after)
        self.inertia = self.add("inertia", InertiaPlot(self.stepped.emit))
        self.sizes = self.add("sizes", SizesPlot())
        self.restarts = self.add(
            "restarts", RestartsPlot(lambda seeding, seed: self.edit(seeding=seeding, seed=seed))
        )
        self.elbow = self.add("elbow", ElbowPlot(lambda k: self.edit(k=k)))
        again = button(
            "new-start", "New start", "Draw starting centres with the next seed", self._restart
        )
        self.open = button("open-data", "Open…", "Open a picture or a table", self.open_wanted.emit)
        self.tools.append(tools := widget_of(row(None, self.open, again)))
        lower = ((plot, 1) for plot in (self.sizes, self.restarts, self.elbow))
        return row((column(plane, before, after), 3), (column(tools, (self.inertia, 1), *lower), 2))

    def _restart(self) -> None:
        self.edit(seed=self.state.seed + 1)

    def show_state(self, state: State) -> None:
        picture = state.picture
        shown = {"inertia", state.show, *(("picture", "reduced") if picture else ("plane",))}
        for name, plot in self.plots.items():
            plot.setVisible(name in shown)
        self.open.setVisible(picture is not None)
        self.centres.show_start(() if picture else state.start)
        self.plane.include([] if picture or not state.start else state.plane.project(state.start))
        self.elbow.handle.set(state.k)
        if picture:
            self.original.set(picture.pixels)
            self.plots["picture"].set_note(counted(len(picture.palette.colours), "colour"))
            self.plots["reduced"].set_title(f"In {counted(state.k, 'colour')}")
            height, width, _ = picture.pixels.shape
            for name in ("picture", "reduced"):
                self.plots[name].fit([0, width], [-height, 0], padding=0)

    def draw(self, result: Result, focus: Focus) -> None:
        moment, state, colours = result.moment(focus.step), result.state, None
        self._clusters = None
        if state.picture:
            colours = moment.centres.clip(0, 255).round().astype(np.uint8)
            clusters = result.moment(max(1, focus.step)).clusters
            assert clusters is not None
            self.reduced.set(clusters.astype(np.uint8)[state.picture.palette.indices], colours)
        else:
            # A move leaves the cells as they were, until the points are assigned again.
            plane, sites = self.plane.plane, result.run.centres[max(0, focus.step - 1) // 2]
            self.cells.set(plane.project(sites), plane.squared_offsets(sites))
            self.centres.show_path(result.run.centres[: focus.step // 2 + 1])
            self._clusters = moment.clusters
        self.inertia.draw(result, focus.step)
        if state.show == "sizes":
            self.sizes.draw(result, focus.step, colours)
        else:
            (self.restarts if state.show == "restarts" else self.elbow).draw(result)

    def reveal(self, revealed: bool) -> None:
        """Colour the points by cluster. Until they have one, they are all grey."""
        count, clusters = len(self.plane.xy), self._clusters
        if revealed and clusters is not None and len(clusters) == count:
            self.plane.colour_by(clusters, [""] * (clusters.max(initial=1) + 1))
        else:
            self.plane.colour_plain()
