"""A decision tree against a notebook that uses scikit-learn and matplotlib."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint

from benchmarks import baselines, drags
from benchmarks.drags import Row, slide, time_drag
from mlchalk.engine import topics
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def redraw(points: Dataset, model: Callable[[Any], Any], values: Iterable[Any]) -> float:
    """Fit, predict on a 200 × 200 grid, and redraw one figure that is kept."""
    canvas, axes = baselines.figure()
    xs, ys = np.meshgrid(*np.linspace(points.X.min(0) - 0.3, points.X.max(0) + 0.3, 200).T)

    def once(value: Any) -> None:
        fit = model(value).fit(points.X, points.y)
        shares = fit.predict_proba(np.column_stack([xs.ravel(), ys.ravel()]))[:, 1]
        axes.clear()
        axes.contourf(xs, ys, shares.reshape(xs.shape), cmap="RdBu")
        axes.scatter(*points.X.T, c=points.y, s=12)
        canvas.draw()

    return baselines.median_ms(once, values)


def drag_a_point(driver: Driver) -> float:
    """The median time for a frame while the first point goes round a circle."""
    start, angles = (
        driver.pixel("plane", driver.state.points.xy[0]),
        np.linspace(0, 6, drags.EVENTS),
    )
    path = [start + QPoint(round(30 * np.sin(a)), round(30 - 30 * np.cos(a))) for a in angles]
    return float(np.median(time_drag(driver, driver.view.plots["plane"].viewport(), path)))


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    from sklearn.tree import DecisionTreeClassifier

    def model(depth: int) -> Any:
        return DecisionTreeClassifier(criterion="entropy", max_depth=max(1, depth))

    for count in (200, 2000):
        points = moons(count, 0.3, args.seed + count)
        state = topics.load("trees").state().changed({"points": points, "max_depth": 5})
        ours, depths = slide(driver, Snapshot("trees", state), "max_depth")
        theirs = redraw(points, model, depths)
        yield f"Tree, move the depth, {count:,} moons", theirs, ours, theirs / ours
        ours, theirs = drag_a_point(driver), redraw(points, model, [5] * 7)
        yield f"Tree of depth 5, drag a point, {count:,} moons", theirs, ours, theirs / ours
