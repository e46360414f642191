"""Bias and variance against scikit-learn and matplotlib."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.contests.regression_figure import three_plots
from benchmarks.drags import Row, slide
from mlchalk.engine import topics
from mlchalk.engine.output.session import Snapshot
from mlchalk.engine.topics.bias_variance.state import State
from scripts.driver import Driver


def _redraw(state: State, degrees: list[float]) -> float:
    """Fit every resampled set in one call, or cross-validate, and update the tab's three plots."""
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    X, y, grid = state.points.X, state.points.y, np.linspace(-1, 1, 200)[:, None]
    sets = state.sets if state.show == "split" else 1
    Y = np.sin(np.pi * X) + np.random.default_rng(0).normal(0, state.noise, (len(y), sets))
    canvas, (axes, by_degree, detail) = three_plots(state.points)
    by_degree.plot(np.geomspace([1, 0.5], [0.2, 0.1], 13))  # as if computed before the drag
    cursor, (errors,) = by_degree.axvline(0), detail.plot([0], [0])
    lines = axes.plot(grid, np.zeros((len(grid), sets)), linewidth=1)

    def redraw(degree: float) -> None:
        model: Any = make_pipeline(PolynomialFeatures(int(degree)), LinearRegression())
        curves = model.fit(X, Y).predict(grid)
        for line, curve in zip(lines, curves.T, strict=True):
            line.set_ydata(curve)
        error = curves.var(axis=1)
        if state.show == "folds":
            folds = KFold(state.folds, shuffle=True, random_state=0)
            error = -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")
        errors.set_data(np.arange(len(error)), error)
        cursor.set_xdata([degree, degree])
        detail.relim()
        detail.autoscale_view()
        canvas.draw()

    return baselines.median_ms(redraw, degrees[::2])


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    topic = topics.load("bias-variance")
    for count in (200, 2000):
        for example, work in (("variance", "20 resampled fits"), ("folds", "5 folds")):
            state = topic.start(example).changed({"count": count, "seed": args.seed})
            ours, degrees = slide(driver, Snapshot(topic.name, state), "degree")
            theirs = _redraw(state, degrees)
            name = f"Bias and variance, move the degree, {work}, {count:,} points"
            yield name, theirs, ours, theirs / ours
