"""k-nearest neighbours against scikit-learn and matplotlib."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, drag_handle, slide
from mlchalk.engine import topics
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def _notebook(points: Dataset, values_of_k: Iterable[int]) -> float:
    """Fit, predict a 140 × 140 grid and each point left out, and update one kept figure."""
    from sklearn.neighbors import KNeighborsClassifier

    canvas, axes = baselines.figure()
    low, high = points.X.min(axis=0) - 0.3, points.X.max(axis=0) + 0.3
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 140).T), axis=-1).reshape(-1, 2)
    extent = (low[0], high[0], low[1], high[1])
    image = axes.imshow(np.eye(140), origin="lower", extent=extent, alpha=0.3)
    axes.scatter(*points.X.T, c=points.y, s=12)

    def redraw(k: int) -> None:
        model = KNeighborsClassifier(k).fit(points.X, points.target)
        image.set_data(model.predict(grid).reshape(140, 140))
        axes.set_title(f"{(model.predict(None) != points.target).sum()} wrong")
        canvas.draw()

    return baselines.median_ms(redraw, values_of_k)


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    for count in (200, 2000):
        points = moons(count, 0.25, args.seed + count)
        state = topics.load("neighbours").start().changed({"points": points})
        snapshot = Snapshot("neighbours", state)
        ours, values = slide(driver, snapshot, "k")
        theirs = _notebook(points, map(int, values[::2]))
        yield f"Neighbours, move k, {count:,} moons", theirs, ours, theirs / ours
        ours, theirs = drag_handle(driver, snapshot, "plane", -1), _notebook(points, [state.k] * 7)
        yield f"Neighbours, drag a point, {count:,} moons", theirs, ours, theirs / ours
