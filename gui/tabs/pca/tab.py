"""The PCA tab: one main picture for each choice of Show, beside the variances."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.pca.result import Result
from mlchalk.engine.topics.pca.state import State
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .charts import AnglePlot, LoadingsPlot, ScoresPlot, ScreePlot, SplitPlot
from .cloud import CloudPlot
from .lines import DirectionLayers, PreparationLayers
from .rebuilt import ImagePlot, RowPlot

_PLOTS_OF_VIEW = {
    "turn": ("plane", "angle", "split"),
    "cloud": ("cloud", "scores", "scree"),
    "rebuild": ("row", "scores", "scree"),
    "preparation": ("plane", "loadings", "scree"),
}


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        plane = self.plane = self.add_canvas("plane", "The points")
        self.direction = DirectionLayers(plane, lambda to: self.edit(direction=to))
        self.preparations = PreparationLayers(plane)
        self.cloud, self.row = self.add("cloud", CloudPlot()), self.add("row", RowPlot())
        self.images = self.add("images", ImagePlot())
        self.angle = self.add("angle", AnglePlot(lambda to: self.edit(direction=to)))
        self.loadings = self.add("loadings", LoadingsPlot())
        self.scores = self.add("scores", ScoresPlot(lambda index: self.edit(row=index + 1)))
        self.split = self.add("split", SplitPlot())
        self.scree = self.add("scree", ScreePlot(lambda k: self.edit(components=k)))
        self.open = button("open-data", "Open…", "Open a table of your own", self.open_wanted.emit)
        self.opener = widget_of(row(None, self.open))
        self.tools.append(self.open)
        main = column(plane, self.cloud, self.row, self.images)
        upper, lower = (self.angle, self.loadings, self.scores), (self.split, self.scree)
        side = column(self.opener, *((plot, 5) for plot in upper), *((plot, 4) for plot in lower))
        return row((main, 3), (side, 2))

    def show_state(self, state: State) -> None:
        shown = {
            "images" if state.image_width and name == "row" else name
            for name in _PLOTS_OF_VIEW[state.show]
        }
        if not len(state.points):
            shown = {"plane"}
        for name, plot in self.plots.items():
            plot.setVisible(name in shown)
        self.opener.setVisible("plane" not in shown)
        self.direction.show_state(state)
        self.angle.show_state(state)
        self.scree.show_state(state)

    def draw(self, result: Result, focus: Focus) -> None:
        self.direction.draw(result, focus.step)
        self.preparations.draw(result)
        for plot in (self.angle, self.split, self.scree, self.loadings, self.scores):
            if plot.isVisibleTo(self):
                plot.draw(result)
        for stepped in (self.cloud, self.row, self.images):
            if stepped.isVisibleTo(self):
                stepped.draw(result, focus.step)
