"""Linear regression against scikit-learn and matplotlib.

Each baseline draws the same three plots as the tab, in a figure that is kept. It computes once what
the drag does not change, and updates the rest in place.
"""

import warnings
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint

from benchmarks import baselines
from benchmarks.contests.regression_figure import three_plots
from benchmarks.drags import Row, slide, time_drag
from mlchalk.engine import topics
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver

_ENDS, _GRID = np.array([-2.0, 2.0]), np.meshgrid(*[np.linspace(-3, 3, 60)] * 2)


def _contours(axes: Any, points: Dataset) -> None:
    b, w = (each[..., None] for each in _GRID)
    squares = ((points.y - b - w * points.x) ** 2).sum(axis=-1)
    axes.contourf(*_GRID, squares, 10, cmap="Blues_r")
    axes.contour(*_GRID, squares, 10, linewidths=0.7)


def _drag_line(points: Dataset) -> float:
    from sklearn.linear_model import LinearRegression

    canvas, (fit, bowl, side) = three_plots(points)
    model = LinearRegression().fit(points.X, points.y)
    fit.plot(_ENDS, model.predict(_ENDS[:, None]), "--")
    side.scatter(fitted := model.predict(points.X), points.y - fitted, s=8)
    _contours(bowl, points)
    (line,), (marker,) = fit.plot(_ENDS, _ENDS), bowl.plot([0], [0], "o")
    squares = fit.bar(points.x[:15], 0, alpha=0.1, align="edge")

    def redraw(w: float) -> None:
        residuals = points.y - w * points.x
        line.set_ydata(w * _ENDS)
        marker.set_ydata([w])
        for square, x, y, side in zip(squares, points.x, points.y, residuals, strict=False):
            square.set_bounds(x, y, -side, -side)
        fit.set_title(f"your squares: {residuals @ residuals:.4g}")
        canvas.draw()

    return baselines.median_ms(redraw, np.linspace(0, 1, 10))


def _move_eta(points: Dataset, epochs: int, etas: list[float]) -> float:
    """scikit-learn gives only the end of stochastic descent, so its path is not drawn."""
    from sklearn.linear_model import SGDRegressor

    canvas, (fit, bowl, gaps) = three_plots(points)
    _contours(bowl, points)
    X, lines = np.column_stack([np.ones(len(points)), points.X]), fit.plot(_ENDS, np.zeros((2, 2)))
    (path,), (losses,) = bowl.plot([0], [0], ".-"), gaps.semilogy(np.ones(epochs + 1))

    def redraw(eta: float) -> None:
        thetas = [np.zeros(2)]
        for _ in range(epochs):
            thetas.append(
                (thetas[-1] - 2 * eta * X.T @ (X @ thetas[-1] - points.y)).clip(-1e6, 1e6)
            )
        model = SGDRegressor(
            penalty=None, learning_rate="constant", eta0=min(eta, 0.1), max_iter=epochs, tol=None
        )
        lines[0].set_ydata(thetas[-1][0] + thetas[-1][1] * _ENDS)
        lines[1].set_ydata(model.fit(points.X, points.y).predict(_ENDS[:, None]))
        path.set_data(*np.transpose(thetas))
        losses.set_ydata(((thetas @ X.T - points.y) ** 2).sum(axis=1))
        gaps.relim()
        gaps.autoscale_view()
        canvas.draw()

    with warnings.catch_warnings(action="ignore"):
        return baselines.median_ms(redraw, etas[::2])


def _move_lam(points: Dataset, lams: list[float]) -> float:
    from sklearn.linear_model import Lasso, lasso_path

    canvas, (fit, shape, paths) = three_plots(points)
    X, y, n = points.X - points.X.mean(axis=0), points.y - points.y.mean(), len(points)
    alphas, weights, _ = lasso_path(X, y)
    paths.semilogx(2 * n * alphas, weights.T)
    (line,), cursor = fit.plot(_ENDS, _ENDS), paths.axvline(1)
    (diamond,), contours = shape.fill([0], [0], alpha=0.2), [shape.contour(*_GRID, _GRID[0])]
    pair = np.stack(_GRID, axis=-1)

    def redraw(lam: float) -> None:
        model = Lasso(lam / 2 / n).fit(points.X, points.y)
        w = model.coef_
        line.set_ydata(model.intercept_ + w[0] * _ENDS)
        cursor.set_xdata([lam, lam])
        diamond.set_xy(np.abs(w[:2]).sum() * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))
        pulls = 2 * X[:, :2].T @ (y - X[:, 2:] @ w[2:])
        squares = ((pair @ (X[:, :2].T @ X[:, :2]) - pulls) * pair).sum(axis=-1)
        contours.pop().remove()
        contours.append(shape.contour(*_GRID, squares, 5))
        canvas.draw()

    return baselines.median_ms(redraw, lams[::2])


def _contests(driver: Driver, count: int, seed: int) -> Iterator[tuple[str, float, float]]:
    topic, points = topics.load("linear-regression"), generators.line(count, 0.5, seed)

    state = topic.with_data(topic.start(), points)
    driver.window.workspace.open_tab(topic.name).store.load(Snapshot(topic.name, state))
    driver.wait_until_idle()
    start = driver.pixel("fit", driver.view.ends[1].handles.xy[0])
    path = [start - QPoint(0, 4 * step) for step in range(30)]
    ours = float(np.median(time_drag(driver, driver.view.plots["fit"].viewport(), path)))
    yield "drag the line", _drag_line(points), ours

    state = topic.with_data(topic.start("descent"), points)
    ours, etas = slide(driver, Snapshot(topic.name, state), "eta")
    yield "move η", _move_eta(points, state.epochs, etas), ours

    rng = np.random.default_rng(seed)
    X = rng.standard_normal((count, 8))
    y = X[:, :3] @ [2, -1, 0.5] + rng.standard_normal(count)
    state = topic.start("sparse").changed({"points": np.column_stack([X, y]).tolist()})
    ours, lams = slide(driver, Snapshot(topic.name, state), "lam")
    yield "move the lasso's λ, 8 features", _move_lam(state.points, lams), ours


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    for count in (200, 2000):
        for work, theirs, ours in _contests(driver, count, args.seed):
            yield f"Linear regression, {work}, {count:,} points", theirs, ours, theirs / ours
