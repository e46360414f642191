"""Time from an input event to the finished repaint, for every slider and drag on every tab."""

import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.widgets.slider import Slider
from scripts.driver import LEFT, PLAIN, Driver, wait_until

EVENTS = 40  # in each drag, unless --events is given
_REST_MS = 200  # longer than any of the window's own delays
Row = tuple[object, ...]


def time_drag(driver: Driver, widget: QWidget, path: list[QPoint]) -> list[float]:
    """Milliseconds for each event that changed something."""
    plot_area, times, start = driver.page.plot_area, [], driver.page.store.now
    QTest.mousePress(widget, LEFT, PLAIN, path[0])
    wait_until(lambda: not plot_area.solver.quick.running)
    for point in path[1:]:
        before, began = plot_area.snapshot(), time.perf_counter()
        QTest.mouseMove(widget, point)
        wait_until(lambda: not plot_area.solver.quick.running)
        QApplication.processEvents()
        elapsed = time.perf_counter() - began
        if plot_area.snapshot() != before:
            times.append(1000 * elapsed)
    QTest.mouseRelease(widget, LEFT, PLAIN, path[-1])
    driver.page.store.load(start)
    wait_until(lambda: not plot_area.solver.quick.running)
    QApplication.processEvents()
    return times


def slider_path(slider: Slider) -> list[QPoint]:
    """From end to end, and back."""
    shares = np.concatenate([np.linspace(0, 1, EVENTS // 2), np.linspace(0.97, 0.02, EVENTS // 2)])
    return [QPoint(round(slider.x_of(share)), 12) for share in shares]


def slide(driver: Driver, snapshot: Snapshot, name: str) -> tuple[float, list[float]]:
    """The median time for a drag over the whole slider, and a sample of the values it took."""
    driver.window.workspace.open_tab(snapshot.topic).store.load(snapshot)
    driver.wait_until_idle()
    slider, values = driver.find(Slider, name), []
    changed = driver.page.store.changed
    connection = changed.connect(lambda: values.append(getattr(driver.state, name)))
    times = time_drag(driver, slider, slider_path(slider))
    changed.disconnect(connection)
    return float(np.median(times)), values[:-1:2]


def nudge(driver: Driver, snapshot: Snapshot, name: str) -> tuple[float, list[float]]:
    """The median time for an arrow key on a slider at rest, at places from end to end.

    The values that the slider took are returned too.
    """
    driver.window.workspace.open_tab(snapshot.topic).store.load(snapshot)
    driver.wait_until_idle()
    slider, solver = driver.find(Slider, name), driver.page.plot_area.solver
    times, values = [], []
    for share in np.linspace(0, 0.95, EVENTS // 2):
        driver.slide(name, share)
        rest(_REST_MS)
        began = time.perf_counter()
        QTest.keyPress(slider, Qt.Key.Key_Right)
        wait_until(lambda: not solver.quick.running)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - began))
        QTest.keyRelease(slider, Qt.Key.Key_Right)
        values.append(getattr(driver.state, name))
    return float(np.median(times)), values


def rest(milliseconds: int) -> None:
    """Leave the window alone, as its event loop would."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _loop(start: Array) -> list[QPoint]:
    """A circle of pixels that begins and ends at `start`."""
    angles = np.linspace(0, 2 * np.pi, EVENTS)
    steps = 30 * np.column_stack([np.sin(angles), 1 - np.cos(angles)])
    return [QPoint(*(start + step).round().astype(int).tolist()) for step in steps]


def drag_handle(driver: Driver, snapshot: Snapshot, name: str, layer: int = 0) -> float:
    """The median time to drag a plot's handle. Layer 0 is on top, and a canvas's points are −1."""
    driver.window.workspace.open_tab(snapshot.topic).store.load(snapshot)
    driver.wait_until_idle()
    plot = driver.view.plots[name]
    start = plot.places(plot.handles[layer], plot.middle)[0]
    return float(np.median(time_drag(driver, plot.viewport(), _loop(start))))


def drag(driver: Driver, snapshot: Snapshot, what: str) -> tuple[float, list[Any]]:
    """The median time for one of a tab's drags, and a sample of the states that it went through."""
    driver.window.workspace.open_tab(snapshot.topic).store.load(snapshot)
    driver.wait_until_idle()
    states: list[Any] = []
    connection = driver.page.store.changed.connect(lambda: states.append(driver.state))
    widget, path = next((widget, path) for name, widget, path in _drags(driver) if name == what)
    times = time_drag(driver, widget, path)
    driver.page.store.changed.disconnect(connection)
    return float(np.median(times)), states[:-1:4]


def _drags(driver: Driver) -> Iterator[tuple[str, QWidget, list[QPoint]]]:
    if not driver.page.form.unfolded and driver.page.form.more.isVisible():
        driver.press("more")
    for slider in driver.window.findChildren(Slider):
        if slider.isVisible():
            yield f"slider {slider.objectName()}", slider, slider_path(slider)
    for name, plot in driver.view.shown_plots().items():
        movable = [handles for handles in plot.handles if handles.move and len(handles.xy)]
        starts = {
            f"drag {i + 1} on {name}": plot.places(g, plot.middle)[0] for i, g in enumerate(movable)
        }
        for what, start in (starts or {f"pan or turn {name}": plot.middle}).items():
            yield what, plot.viewport(), _loop(start)


def _tenfold(snapshot: Snapshot, seed: int) -> Snapshot | None:
    """With each point repeated ten times and jittered, on a tab that has points."""
    data = topics.load(snapshot.topic).data_in_use(snapshot.state)
    if data is None or not isinstance(kind := data[1], DatasetKind):
        return None
    points = getattr(snapshot.state, data[0])
    if not 0 < 10 * len(points) <= kind.max_points:
        return None
    points = points.taken(np.tile(np.arange(len(points)), 10))
    jitter = np.random.default_rng(seed).normal(0, 0.05, points.features.shape)
    jitter *= [not words for words in points.categories] or 1  # a category keeps its value
    return replace(
        snapshot,
        state=snapshot.state.changed(
            {data[0]: replace(points, features=frozen(points.features + jitter))}
        ),
    )


def _time_tab(driver: Driver, way: str, seed: int) -> dict[str, list[float]]:
    topic, timings = driver.page.topic, {}
    for example in topic.examples:
        snapshot: Snapshot | None = Snapshot(
            topic.name, topic.start(example.name, driver.state), example.name
        )
        if snapshot and way == "ten times the points":
            snapshot = _tenfold(snapshot, seed)
        if snapshot is None:
            continue
        driver.page.store.load(snapshot)
        if way == "presenting":
            driver.window.presenter.start()
        driver.wait_until_idle()
        for what, widget, path in _drags(driver):
            if times := time_drag(driver, widget, path):
                timings[f"{example.name}: {what}"] = times
        driver.window.presenter.stop()
    return timings


def run(args: Namespace) -> Iterator[Row]:
    yield "Tab", "Size", "Drags", "Median, ms", "95th, ms", "Over target", "Slowest median, ms"
    driver = Driver.open("logistic", home=args.folder)
    if args.emails:
        driver.window.imports.open(args.emails)
        driver.wait_until_idle()
    for name in args.topic or topics.CATALOGUE:
        driver.window.workspace.open_tab(name)
        for way in args.size or ("examples", "presenting", "ten times the points"):
            timings = _time_tab(driver, way, args.seed)
            for label, group in (
                {what: {what: t} for what, t in timings.items()} if args.all else {way: timings}
            ).items():
                if group:
                    yield name, label, *_summary(group)
    driver.window.close()


def _summary(timings: dict[str, list[float]]) -> Row:
    each = {what: np.percentile(times, [50, 95]) for what, times in timings.items()}
    slowest = max(each, key=lambda what: each[what][0])
    missed = sum(bool(median > 16.7 or tail > 33) for median, tail in each.values())
    pooled = np.percentile(np.concatenate(list(timings.values())), [50, 95]).tolist()
    return len(each), *pooled, missed, f"{each[slowest][0]:.1f} ({slowest})"
