"""The base of every tab's picture. It needs no window: export draws with the same class."""

from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from mlchalk.engine.core.results import Results
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.core.topic import Focus, Topic
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.gui.plots.canvas import Canvas
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, restyle_children
from mlchalk.gui.widgets.form import Form
from mlchalk.gui.widgets.point_tools import PointTools

from .put_away import PutAway

S = TypeVar("S", bound=Settings)
R = TypeVar("R", bound=Results[Any])
P = TypeVar("P", bound=Plot)


class View(QWidget, Generic[S, R]):
    edited = Signal(dict)  # changes to settings, which the store checks
    replaced = Signal(object)  # whole new data
    gesture = Signal(bool)
    selected = Signal(object)  # the index of a point or row, or None
    stepped = Signal(object)  # a step of the timeline
    refused = Signal(str)
    open_wanted = Signal()

    def __init__(self, topic: Topic[S, R], state: S) -> None:
        super().__init__()
        self.topic, self.state = topic, state
        self.theme = Style()
        self.plots: dict[str, Plot] = {}
        self.tools: list[QWidget] = []  # put away while presenting
        # If any are named, the others are put away, since even their axes could give a hint.
        self.plots_while_concealed: tuple[str, ...] = ()
        self._put_away = PutAway()
        self._canvases: list[tuple[Canvas, str, str]] = []
        self._forms: list[Form] = []
        self._bar: PointTools | None = None
        picture = self.build()
        self.setLayout(column(*([self._bar] if self._bar else []), (picture, 1), gap=4))

    # What a tab writes.

    def build(self) -> QLayout:
        """Make the plots and their layers, once, and lay them out."""
        raise NotImplementedError

    def show_state(self, state: S) -> None:
        """Show what needs no result: handles, and which plots apply. It may have none."""

    def draw(self, result: R, focus: Focus) -> None:
        """Set every layer that depends on the result, and hide those that do not apply.

        This runs while answers are concealed too, so that the axes are ready.
        """
        raise NotImplementedError

    def reveal(self, revealed: bool) -> None:
        """Show or hide the answers in widgets other than plots. With no result, they hide."""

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
        self.state = state
        for canvas, points, probe in self._canvases:
            canvas.selection = focus.selected
            canvas.set_points(getattr(state, points), getattr(state, probe) if probe else None)
        for form in self._forms:
            form.show_state(state, reset=is_new_picture)
            form.show_marks(result.marks if result and not concealed else {})
        self._put_away.restore()
        self.show_state(state)
        self._put_away.hide(
            plot
            for name, plot in self.shown_plots().items()
            if concealed and self.plots_while_concealed and name not in self.plots_while_concealed
        )
        if result is not None:
            self.draw(result, focus)
        revealed = result is not None and not concealed
        self.reveal(revealed)
        self._show_tools()
        self._put_away.close_gaps(self)
        for plot in self.plots.values():
            if is_new_picture:
                plot.reset_view()
            plot.reveal(revealed)
            plot.flush()

    def _show_tools(self) -> None:
        for tool in self.tools:
            tool.setVisible(not self.theme.strong)
        if self._bar:
            self._bar.setVisible(self._bar.canvas.isVisibleTo(self) and not self.theme.strong)
            self._bar.show_points()

    def set_steady(self, steady: bool) -> None:
        for plot in self.plots.values():
            plot.steady = steady
            plot.request_redraw()

    def set_style(self, style: Style) -> None:
        self.theme = style
        restyle_children(self, style)
        self._show_tools()

    def shown_plots(self) -> dict[str, Plot]:
        return {name: plot for name, plot in self.plots.items() if plot.isVisibleTo(self)}
