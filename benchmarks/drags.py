"""Time from an input event to the finished repaint, for every slider and drag of a tab.

python -m benchmarks.drags TOPIC [EXAMPLE ...]
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from gui.widgets.slider import Slider
from scripts.driver import LEFT, PLAIN, Driver, wait_until

EVENTS = 40


class Timing(NamedTuple):
    what: str
    median: float  # milliseconds
    slowest: float  # the 95th percentile


def time_drag(driver: Driver, what: str, widget: QWidget, path: list[QPoint]) -> Timing | None:
    """None if the drag changes nothing. Events that change nothing are not counted."""
    stage, times, start = driver.page.stage, [], driver.page.store.now
    QTest.mousePress(widget, LEFT, PLAIN, path[0])
    wait_until(lambda: not stage.solver.quick.running)
    for point in path[1:]:
        before, began = stage.snapshot(), time.perf_counter()
        QTest.mouseMove(widget, point)
        wait_until(lambda: not stage.solver.quick.running)
        QApplication.processEvents()
        elapsed = time.perf_counter() - began
        if stage.snapshot() != before:
            times.append(1000 * elapsed)
    QTest.mouseRelease(widget, LEFT, PLAIN, path[-1])
    driver.page.store.load(start)
    driver.settle()
    return Timing(what, float(np.median(times)), float(np.percentile(times, 95))) if times else None


def slider_path(slider: Slider) -> list[QPoint]:
    shares = np.concatenate([np.linspace(0, 1, EVENTS // 2), np.linspace(0.97, 0.02, EVENTS // 2)])
    return [QPoint(round(slider.x_of(share)), 12) for share in shares]


def _drags(driver: Driver) -> Iterator[tuple[str, QWidget, list[QPoint]]]:
    if not driver.page.form.unfolded and driver.page.form.more.isVisible():
        driver.press("more")
    for slider in driver.window.findChildren(Slider):
        if slider.isVisible():
            yield f"slider {slider.objectName()}", slider, slider_path(slider)
    angles = np.linspace(0, 2 * np.pi, EVENTS)
    loop = 30 * np.column_stack([np.sin(angles), 1 - np.cos(angles)])
    for name, plot in driver.view.shown_plots().items():
        movable = [grips for grips in plot.grips if grips.move and len(grips.xy)]
        starts = {
            f"drag {i + 1} on {name}": plot.places(g, plot.middle)[0] for i, g in enumerate(movable)
        }
        if not movable:
            starts[f"pan or turn {name}"] = plot.middle
        for what, start in starts.items():
            yield (
                what,
                plot.viewport(),
                [QPoint(*(start + step).round().astype(int).tolist()) for step in loop],
            )


def time_tab(driver: Driver) -> list[Timing]:
    return [timing for drag in _drags(driver) if (timing := time_drag(driver, *drag))]


def main() -> None:
    topic, *examples = sys.argv[1:]
    with tempfile.TemporaryDirectory() as home:
        driver = Driver.open(topic, home=Path(home))
        for example in examples or [each.name for each in driver.page.topic.examples]:
            driver.choose("example", example)
            for timing in time_tab(driver):
                print(
                    f"{example:<20} {timing.what:<32} {timing.median:6.1f} {timing.slowest:6.1f} ms"
                )
        driver.window.close()


if __name__ == "__main__":
    main()
