"""PCA against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, drag
from mlchalk.engine import topics
from mlchalk.engine.data.generators import gaussians
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def _fit(state: Any) -> Any:
    from sklearn.decomposition import PCA

    return PCA().fit(state.points.X)


def _redraw(canvas: Any, axes: Any, state: Any) -> None:
    model, X = _fit(state), state.points.X
    u = np.divide(state.direction, np.hypot(*state.direction))
    axes.clear()
    axes.scatter(*X.T, s=12)
    axes.scatter(*(model.mean_ + np.outer((X - model.mean_) @ u, u)).T, s=8)
    for along in (u, model.components_[0]):
        axes.axline(model.mean_, model.mean_ + along)
    canvas.draw()


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    topic = topics.load("pca")
    for n in (200, 2000):
        points = gaussians([(0, [[1.1, 0.8], [-0.3, 0.4]], n)], args.seed + n)
        snapshot = Snapshot(
            topic.name, topic.start().changed({"points": points, "show_best": True})
        )
        ours, states = drag(driver, snapshot, "drag 1 on plane")
        theirs = baselines.median_ms(partial(_redraw, *baselines.figure()), states)
        yield f"PCA, turn the direction, {n:,} points", theirs, ours, theirs / ours
    for d in (2, 60, 1000):
        state = topic.start().changed({"points": baselines.clustered(20_000, d, 4, args.seed)})
        repeats = [state] * (1 if d > 100 else 5)
        theirs = baselines.median_ms(_fit, repeats)
        ours = baselines.median_ms(lambda each: topic.result(each).directions, repeats)
        yield f"PCA fit, 20,000 × {d:,}", theirs, ours, theirs / ours
