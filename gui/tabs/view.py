"""The base of every tab's picture. It needs no window: export draws with the same class."""

from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Focus, Topic
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.data.settings import DataSettings, SplitSettings
from mlchalk.engine.numerics.validation import Supervised
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, restyle_children
from mlchalk.gui.widgets.feature_chooser import FeatureChooser
from mlchalk.gui.widgets.form import Form
from mlchalk.gui.widgets.point_tools import PointTools
from mlchalk.gui.widgets.validation import ValidationBar

from .put_away import PutAway

S = TypeVar("S", bound=Settings)
R = TypeVar("R", bound=Results[Any])
P = TypeVar("P", bound=Plot)
# What a scene calls the parts of a view that are not plots.
TABLES, ERROR_LINE = "tables", "error-line"


class Selection(NamedTuple):
    """What a scene shows of a view. A layer is named as `plot/layer`."""

    plots: tuple[str, ...] | None = None  # None is all
    hidden_layers: tuple[str, ...] = ()
    hidden_legend: tuple[str, ...] = ()

    def leaves_out(self, plot: str) -> bool:
        return self.plots is not None and plot not in self.plots


class View(QWidget, Generic[S, R]):
    edited = Signal(dict)  # changes to settings, which the store checks
    replaced = Signal(object)  # whole new data
    gesture = Signal(bool)
    selected = Signal(object)  # the index of a point or row, or None
    stepped = Signal(object)  # a step of the timeline
    refused = Signal(str)
    open_wanted = Signal()
    test_file_wanted = Signal()

    def __init__(self, topic: Topic[S, R], state: S) -> None:
        super().__init__()
        self.topic, self.state = topic, state
        self.theme = Style()
        self.plots: dict[str, Plot] = {}
        self.tools: list[QWidget] = []  # put away while presenting
        # If any are named, the others are put away, since even their axes could give a hint.
        self.plots_while_concealed: tuple[str, ...] = ()
        self._put_away = PutAway()
        self._selection = Selection()
        self._folded: dict[QWidget, tuple[QSize, QSize]] = {}  # with their least and largest sizes
        self._canvases: list[tuple[Canvas, str, str]] = []
        self._forms: list[Form] = []
        self._bar: PointTools | None = None
        self._chooser: FeatureChooser | None = None  # made when data first needs it
        self.validation: ValidationBar | None = None
        picture = self.build()
        self._rows = column(*([self._bar] if self._bar else []), (picture, 1), gap=4)
        self.setLayout(self._rows)
        if isinstance(state, SplitSettings) and issubclass(topic.result, Supervised):
            self.validation = ValidationBar(state)
            self.validation.edited.connect(self.edited)
            self.validation.gesture.connect(self.gesture)
            self.validation.test_file_wanted.connect(self.test_file_wanted)
            self._rows.addWidget(self.validation)

    # What a tab writes.

    def build(self) -> QLayout:
        """Make the plots and their layers, once, and lay them out."""
        raise NotImplementedError

    def show_state(self, state: S) -> None:
        """Show what needs no result: handles, and which plots apply. It may have none."""

    def draw(self, result: R, focus: Focus) -> None:
        """Set every layer that depends on the result, and hide those that do not apply.

        `self.state` and the canvases are those of the result. This runs while answers are
        concealed too, so that the axes are ready.
        """
        raise NotImplementedError

    def reveal(self, revealed: bool) -> None:
        """Show or hide the answers in widgets other than plots. With no result, they hide."""

    def plane_of(self, state: S, points: str) -> Plane:
        """The plane on which a canvas draws the setting named `points`."""
        if isinstance(state, DataSettings) and points == state.DATA:
            return state.plane
        return Plane.of(getattr(state, points))

    def has_errors(self, state: S) -> bool:
        """Whether the line of training and test errors belongs under this state's picture."""
        return True

    # What a tab builds with.

    def edit(self, **changes: object) -> None:
        self.edited.emit(changes)

    def add(self, name: str, plot: P) -> P:
        """Register a plot under the name by which it is exported and its zoom is saved."""
        self.plots[name] = plot
        plot.setObjectName(name)
        plot.gesture.connect(self.gesture)
        return plot

    def add_canvas(
        self,
        name: str,
        title: str,
        *,
        points: str = "points",
        probe: str = "",
        origin: bool = False,
        make: type[Canvas] = Canvas,
    ) -> Canvas:
        """A point canvas that shows and edits the settings named `points` and `probe`."""
        declared = self.topic.state.declared()
        kind = declared[points].kind
        assert isinstance(kind, DatasetKind)
        probe_name = declared[probe].label.lower() if probe else ""
        canvas = self.add(name, make(title, kind, probe=probe_name, origin=origin))
        canvas.points_edited.connect(lambda value: self.edit(**{points: value}))
        canvas.probe_moved.connect(lambda value: self.edit(**{probe: value}))
        canvas.selected.connect(self.selected)
        canvas.refused.connect(self.refused)
        self._canvases.append((canvas, points, probe))
        if self._bar is None:
            self._bar = PointTools(canvas)
            self._bar.replaced.connect(self.replaced)
            self._bar.open_wanted.connect(self.open_wanted)
        elif points == self._canvases[0][1]:
            self._bar.canvases.append(canvas)
        return canvas

    def add_form(self, *names: str, across: int = 1) -> Form:
        """Controls for settings that belong beside the picture."""
        form = Form(self.topic.state, names, across=across)
        form.edited.connect(self.edited)
        form.gesture.connect(self.gesture)
        self._forms.append(form)
        return form

    # What the page and export call.

    def present(
        self,
        state: S,
        result: R | None,
        focus: Focus,
        *,
        concealed: bool = False,
        is_new_picture: bool = False,
    ) -> None:
        """Draw the state and its result. A new picture, such as another example, is framed anew."""
        # A result can trail the state. It is drawn on its own, and then the state goes on top.
        trails = result is not None and result.state is not state and result.state != state
        if result is not None and trails:
            self._show_canvases(result.state, result, focus)
            self._put_away.restore()
            self.show_state(result.state)
            self.draw(result, focus)
        self._show_canvases(state, result, focus)
        for form in self._forms:
            form.show_state(state, reset=is_new_picture)
            form.show_marks(result.marks if result and not concealed else {})
        self._put_away.restore()
        self.show_state(state)
        # A scene that chooses none of those plots keeps its own, so that its slide is not blank.
        kept = [name for name in self.plots_while_concealed if not self.leaves_out(name)]
        self._put_away.hide(
            plot
            for name, plot in self.shown_plots().items()
            if concealed and kept and name not in kept
        )
        if result is not None and not trails:
            self.draw(result, focus)
        revealed = result is not None and not concealed
        self.reveal(revealed)
        if self.validation and isinstance(state, SplitSettings):
            scored = result if revealed and isinstance(result, Supervised) else None
            self.validation.show_result(state, scored)
        self._show_tools()
        self._close_gaps()
        for plot in self.plots.values():
            if is_new_picture:
                plot.reset_view()
            plot.reveal(revealed)
            plot.flush()

    def _show_canvases(self, state: S, result: R | None, focus: Focus) -> None:
        self.state = state
        for canvas, points, probe in self._canvases:
            if getattr(state, points) is None:  # a corpus is in use, and the canvas is put away
                continue
            canvas.selection, plane = focus.selected, self.plane_of(state, points)
            has_turned = plane.columns != canvas.plane.columns
            canvas.set_points(plane, getattr(state, probe) if probe else None)
            canvas.mark_wrong(_misclassified(result))
            if has_turned:
                canvas.reset_view()

    def _close_gaps(self) -> None:
        if self._put_away.plots or self._selection.plots is not None:
            self._put_away.close_gaps(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A tab may have shared its room out afresh."""
        self._close_gaps()

    def select_parts(self, selection: Selection) -> None:
        """Show only what a scene chooses, from the next `present` on."""
        self._selection = selection
        for name, plot in self.plots.items():
            layers, legend = (
                frozenset(each.partition("/")[2] for each in names if each.startswith(f"{name}/"))
                for names in (selection.hidden_layers, selection.hidden_legend)
            )
            plot.leave_out(selection.leaves_out(name), layers, legend)
        # The tab shows and hides these itself, so they are folded to nothing instead.
        for widget, (least, largest) in self._folded.items():
            widget.setMaximumSize(largest)
            widget.setMinimumSize(least)
        tables = self.tables() if selection.leaves_out(TABLES) else []
        self._folded = {each: (each.minimumSize(), each.maximumSize()) for each in tables}
        for widget in tables:
            widget.setFixedSize(0, 0)

    def leaves_out(self, part: str) -> bool:
        """Whether the scene on show does without this plot, or without `TABLES`."""
        return self._selection.leaves_out(part)

    def tables(self, within: QWidget | None = None) -> list[QWidget]:
        """The tab's own widgets that hold no plot, such as tables and forms."""
        found = []
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        for child in (within or self).findChildren(QWidget, options=direct):
            if isinstance(child, Plot) or child in (self._bar, self._chooser, self.validation):
                continue
            has_plots = any(child.isAncestorOf(plot) for plot in self.plots.values())
            found += self.tables(child) if has_plots else [child]
        return found

    def _show_tools(self) -> None:
        for tool in self.tools:
            tool.setVisible(not self.theme.strong)
        if self._bar:
            self._bar.setVisible(self._bar.canvas.isVisibleTo(self) and not self.theme.strong)
            self._bar.show_points()
            self._show_chooser(self._bar.canvas.plane, self._bar.isVisibleTo(self))
        if self.validation:
            is_chosen = not self._selection.leaves_out(ERROR_LINE)
            self.validation.setVisible(is_chosen and self.has_error_line)

    @property
    def has_error_line(self) -> bool:
        """Whether the line of errors is on show, unless a scene leaves it out."""
        bar = self.validation
        return bool(bar and (bar.has_news or not self.theme.strong) and self.has_errors(self.state))

    def _show_chooser(self, plane: Plane, has_tools: bool) -> None:
        if plane.is_slice and self._chooser is None:
            self._chooser = FeatureChooser()
            self._chooser.chosen.connect(lambda shown: self.edit(shown=shown))
            self._rows.insertWidget(1, self._chooser)
        if self._chooser:
            self._chooser.setVisible(has_tools and plane.is_slice)
            if plane.is_slice:
                self._chooser.show_plane(plane)

    def set_steady(self, steady: bool) -> None:
        for plot in self.plots.values():
            plot.steady = steady
            if not steady:
                plot.request_redraw()

    def set_style(self, style: Style) -> None:
        self.theme = style
        restyle_children(self, style)
        self._show_tools()

    def wanted_plots(self) -> dict[str, Plot]:
        """The plots that the tab would show, if no scene left any out."""
        holders = {name: plot.parentWidget() for name, plot in self.plots.items() if plot.is_wanted}
        return {
            name: self.plots[name]
            for name, holder in holders.items()
            if holder is self or (holder and holder.isVisibleTo(self))
        }

    def shown_plots(self) -> dict[str, Plot]:
        return {name: plot for name, plot in self.plots.items() if plot.isVisibleTo(self)}


def _misclassified(result: object) -> Array | None:
    """Which training points (n,) are wrong. A tab with a player marks those of each step itself."""
    if not isinstance(result, Supervised) or result.timeline:
        return None
    score = result.training_score
    return score.is_wrong if score and score.classes else None
