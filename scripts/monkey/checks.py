"""What must be true of the window, whatever has been done to it."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.slips import differ
from mlchalk.gui.app.window import Window
from mlchalk.gui.panels.plot_area import PlotArea
from mlchalk.gui.panels.practice.exam_window import ExamWindow
from mlchalk.gui.plots.coordinates import Drawable
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.tabs import make_view
from mlchalk.gui.tabs.view import View
from scripts.driver import wait_until


def assert_secrets_kept(window: Window) -> None:
    """An unfinished problem keeps its tab concealed, and an exam shows no verdict early."""
    for page, panel in window.revision.panels.items():
        if panel.problem and not panel.problem.is_finished:
            assert page.plot_area.concealed, "a problem's tab was revealed"
            assert not panel.problem.sheet.view.isHidden(), "a problem's text is gone"
    if isinstance(exam := window.revision.dialog, ExamWindow) and exam.sheet and not exam.verdicts:
        assert all(box.verdict.isHidden() and box.solution.isHidden() for box in exam.sheet.boxes)


def assert_up_to_date(plot_area: PlotArea) -> None:
    """The result equals a fresh compute of the state, and the picture a fresh view's of that."""
    solver, state = plot_area.solver, plot_area.store.state
    plot_area.pause()
    if solver.stopped:
        solver.solve()
    wait_until(lambda: not solver.quick.running)
    has_experiments_left = solver.busy
    solver.pause()
    wait_until(lambda: not solver.slow.running)
    try:
        fresh = plot_area.topic.result(state).compute_fast()
    except InputError as error:
        assert solver.problem == str(error)
        return
    result = plot_area.result
    assert result.state == state
    for name, value in fresh.values().items():
        assert not _apart(value, getattr(result, name)), f"{name} is stale"
    if has_experiments_left or result.unfinished():
        return  # a tab may keep its last curves until the new ones come
    used, view = plot_area.view, make_view(plot_area.topic, state)
    view.set_style(used.theme)
    view.plots_while_concealed = used.plots_while_concealed
    # Some plots set their layers only when they are shown, and so have a size.
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(used.size())
    view.show()
    view.present(state, result, plot_area.focus, concealed=plot_area.concealed)
    view.deleteLater()
    assert_same_picture(view, used)


def assert_same_picture(fresh: View[Any, Any], used: View[Any, Any]) -> None:
    """A view that has shown other things must look like a new one. It may have spare layers."""

    def drawn(plot: Plot) -> list[Drawable]:
        visible = (layer for layer in plot.layers if layer.visible)
        return sorted(visible, key=_look)

    assert list(fresh.shown_plots()) == list(used.shown_plots())
    for name, plot in fresh.shown_plots().items():
        plot.set_camera(used.plots[name].camera)
        new, old = drawn(plot), drawn(used.plots[name])
        wanted, found = ([(type(a).__name__, a.name) for a in each] for each in (new, old))
        assert wanted == found, f"{name} has the layers {found}, and not {wanted}"
        for a, b in zip(new, old, strict=True):
            pairs = zip(a.data or (), b.data or (), strict=False)
            is_stale = any(isinstance(x, np.ndarray) and _apart(x, y) for x, y in pairs)
            assert not is_stale, f"{name}: {type(b).__name__} {b.name} is stale"


def _look(layer: Drawable) -> tuple[object, ...]:
    """Layers are made as they are first needed, so two views may hold them in different orders."""
    style = layer.style
    return type(layer).__name__, layer.name, style.role, style.symbol, style.hollow, style.size


def _apart(first: Any, second: Any) -> bool:
    try:
        return not np.allclose(
            np.array(first, float), np.array(second, float), 1e-4, 1e-6, equal_nan=True
        )
    except (TypeError, ValueError, OverflowError):
        return differ(first, second, 1e-4)
