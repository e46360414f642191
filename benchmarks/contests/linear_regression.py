"""Linear regression against scikit-learn and matplotlib."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtCore import QPoint

from benchmarks import baselines
from benchmarks.drags import Row, slide, time_drag
from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def _redraw(points: Dataset, slopes: Callable[[float], list[float]], values: list[float]) -> float:
    """Refit, and update the lines and the title of one figure that is kept."""
    canvas, axes = baselines.figure()
    axes.scatter(points.x, points.y, s=12)
    ends, lines = np.array([points.x.min(), points.x.max()]), axes.plot(np.zeros((2, 2)))

    def redraw(value: float) -> None:
        for line, slope in zip(lines, slopes(value), strict=False):
            line.set_data(ends, slope * ends)
        axes.set_title(f"{value:.4g}")
        canvas.draw()

    return baselines.median_ms(redraw, values[:10])


def _descents(points: Dataset, eta: float, epochs: int) -> list[float]:
    from sklearn.linear_model import SGDRegressor

    X, theta = np.column_stack([np.ones(len(points)), points.X]), np.zeros(2)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(epochs):
            theta -= 2 * eta * X.T @ (X @ theta - points.y)
        model = SGDRegressor(
            penalty=None, learning_rate="constant", eta0=min(eta, 0.1), max_iter=epochs, tol=None
        )
        return [float(np.clip(theta[1], -1e6, 1e6)), model.fit(points.X, points.y).coef_[0]]


def _contests(driver: Driver, count: int, seed: int) -> Iterator[tuple[str, float, float]]:
    from sklearn.linear_model import Lasso, LinearRegression

    topic, points = topics.load("linear-regression"), generators.line(count, 0.5, seed)

    state = topic.with_data(topic.start(), points)
    driver.window.workspace.open_tab(topic.name).store.load(Snapshot(topic.name, state))
    driver.wait_until_idle()
    start = driver.pixel("fit", driver.view.ends[1].handles.xy[0])
    path = [start - QPoint(0, 4 * step) for step in range(30)]
    ours = float(np.median(time_drag(driver, driver.view.plots["fit"].viewport(), path)))
    best = LinearRegression().fit(points.X, points.y).coef_[0]
    yield "drag the line", _redraw(points, lambda w: [w, best], [0.1 * k for k in range(10)]), ours

    state = topic.with_data(topic.start("descent"), points)
    ours, values = slide(driver, Snapshot(topic.name, state), "eta")
    yield "move η", _redraw(points, lambda eta: _descents(points, eta, state.epochs), values), ours

    rng = np.random.default_rng(seed)
    X: Array = rng.standard_normal((count, 8))
    y = X[:, :3] @ [2, -1, 0.5] + rng.standard_normal(count)
    state = topic.start("sparse").changed({"points": np.column_stack([X, y]).tolist()})
    ours, values = slide(driver, Snapshot(topic.name, state), "lam")
    theirs = _redraw(state.points, lambda lam: [Lasso(lam / 2 / count).fit(X, y).coef_[0]], values)
    yield "move the lasso's λ, 8 features", theirs, ours


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    for count in (200, 2000):
        for work, theirs, ours in _contests(driver, count, args.seed):
            yield f"Linear regression, {work}, {count:,} points", theirs, ours, theirs / ours
