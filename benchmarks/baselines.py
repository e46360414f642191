"""The same jobs as a competent user would do them with scikit-learn, numpy and matplotlib."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from PySide6.QtGui import QGuiApplication

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

STEP_SIZES = (0.001, 0.01, 0.05, 0.1, 0.5)
# scikit-learn's names for the four kernels at degree 3, offset 1 and σ = 1.
KERNELS: dict[str, dict[str, Any]] = {
    "linear": {"kernel": "linear"},
    "quadratic": {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 0},
    "polynomial": {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1},
    "gaussian": {"kernel": "rbf", "gamma": 1},
}


def median_ms(job: Callable[[Any], object], values: Iterable[Any]) -> float:
    times = []
    for value in values:
        began = time.perf_counter()
        job(value)
        times.append(1000 * (time.perf_counter() - began))
    return float(np.median(times))


def clustered(n: int, d: int, k: int, seed: int) -> Dataset:
    """Unlabelled points in k Gaussian clusters that overlap."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(0, 3 / np.sqrt(d), (k, d))
    return Dataset.of((centres[np.arange(n) % k] + rng.standard_normal((n, d))).round(3))


def figure() -> tuple[Any, Any]:
    """A matplotlib canvas and its axes, about as large as a tab's picture and as dense."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    drawn = Figure(figsize=(7.5, 5.2), dpi=100 * QGuiApplication.primaryScreen().devicePixelRatio())
    return FigureCanvasAgg(drawn), drawn.add_subplot()


def svm_redraw(points: Dataset, values_of_C: Iterable[float]) -> float:
    """Fit, evaluate a 200 × 200 surface, and redraw one figure that is kept."""
    from sklearn.svm import SVC

    canvas, axes = figure()
    xs, ys = np.meshgrid(*np.linspace(points.X.min(0) - 0.3, points.xy.max(0) + 0.3, 200).T)

    def redraw(C: float) -> None:
        model = SVC(C=C, **KERNELS["gaussian"]).fit(points.xy, points.y)
        scores = model.decision_function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(
            xs.shape
        )
        axes.clear()
        axes.contourf(xs, ys, scores, cmap="RdBu")
        axes.contour(xs, ys, scores, [-1, 0, 1], colors="k")
        axes.scatter(*points.X.T, c=points.y, s=12)
        canvas.draw()

    return median_ms(redraw, values_of_C)


def libsvm(points: Dataset, kernel: str, C: float) -> tuple[float, float]:
    """The time to solve, and the primal objective reached."""
    from sklearn.svm import SVC

    model = SVC(C=C, **KERNELS[kernel])
    elapsed = median_ms(lambda _: model.fit(points.xy, points.y), range(3))
    scores = model.decision_function(points.xy)
    norm2 = model.dual_coef_[0] @ (scores[model.support_] - model.intercept_[0])
    return elapsed, norm2 / 2 + C * np.maximum(0, 1 - points.y * scores).sum()


def logistic_redraw(X: Array, y: Array, values_of_lam: Iterable[float]) -> float:
    """Five descents of 50 steps on a dense matrix, and five lines updated in place."""
    from scipy.special import expit

    canvas, axes = figure()
    lines = [axes.semilogy(np.ones(51), label=f"η = {eta}")[0] for eta in STEP_SIZES]
    axes.set(title="Training loss", xlabel="step", ylabel="loss")
    axes.legend(loc="upper right")

    def redraw(lam: float) -> None:
        for line, eta in zip(lines, STEP_SIZES, strict=True):
            w, b, losses = np.zeros(X.shape[1]), 0.1, []
            for _ in range(51):
                p = expit(X @ w + b)
                losses.append(lam * w @ w - np.log(np.where(y, p, 1 - p).clip(1e-16)).sum())
                w, b = w - eta * (X.T @ (p - y) + 2 * lam * w), b - eta * (p - y).sum()
            line.set_ydata(losses)
        axes.relim()
        axes.autoscale_view()
        canvas.draw()

    return median_ms(redraw, values_of_lam)


BARE_WINDOW = """
import os, pyqtgraph as pg
app = pg.mkQApp()
plot = pg.plot([1, 3, 2])
while not plot.windowHandle().isExposed():
    app.processEvents()
plot.repaint()
os._exit(0)
"""
