"""What a page shows while presenting: the scene's words above, and its controls below."""

from PySide6.QtWidgets import QWidget

from mlchalk.engine.output.session import Scene
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import column, label, restyle_children, row, widget_of
from mlchalk.gui.widgets.form import Form

from .plot_area import PlotArea


class PresenterBar(QWidget):
    def __init__(self, plot_area: PlotArea) -> None:
        super().__init__()
        self._plot_area = plot_area
        self.title, self.place = label(), label(role="muted")
        self.title.setObjectName("title")
        self.title.setMinimumWidth(1)
        self.question = Banner("question", 16, 26, boxed=False)
        self.heading = widget_of(column(row((self.title, 1), self.place), self.question, gap=0))
        self.form: Form | None = None
        self._column = column()
        self.setLayout(self._column)
        self.heading.hide()
        self.hide()
        plot_area.store.changed.connect(self._show_state)
        plot_area.drawn.connect(self._show_marks)

    def show_scene(self, scene: Scene | None, place: str, style: Style) -> None:
        self.heading.setVisible(scene is not None)
        self.setVisible(bool(scene and scene.controls))
        if self.form:
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        if scene is None:
            return
        self.title.setText(scene.title)
        self.place.setText(place)
        self.question.set_text(scene.question)
        self.question.setVisible(bool(scene.question))
        self.form = Form(self._plot_area.topic.state, scene.controls, across=3)
        self.form.edited.connect(self._plot_area.edit)
        self.form.gesture.connect(self._plot_area.set_gesture)
        self._column.addWidget(self.form)
        restyle_children(self, style)
        self._show_state(True)
        self._show_marks()

    def _show_state(self, is_new_picture: bool) -> None:
        if self.form:
            self.form.show_state(self._plot_area.store.state, reset=is_new_picture)

    def _show_marks(self) -> None:
        if self.form:
            self.form.show_marks(self._plot_area.marks)
