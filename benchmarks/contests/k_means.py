"""k-means against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, drag
from mlchalk.engine import topics
from mlchalk.engine.data.generators import clumps
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def _fit(state: Any) -> Any:
    from sklearn.cluster import KMeans

    start = np.array(state.start)
    return KMeans(len(start), init=start, n_init=1, tol=0, max_iter=10_000).fit(state.points.X)


def _redraw(canvas: Any, axes: Any, state: Any) -> None:
    model, X = _fit(state), state.points.X
    xs, ys = np.meshgrid(*np.linspace(X.min(0), X.max(0), 200).T)
    axes.clear()
    cells = model.predict(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    axes.contourf(xs, ys, cells, alpha=0.2)
    axes.scatter(*X.T, c=model.labels_, s=12)
    axes.scatter(*model.cluster_centers_.T, c="k", marker="+")
    canvas.draw()


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    topic = topics.load("k-means")
    for n in (200, 2000):
        state = topic.start().changed({"points": clumps(n, 0.5, args.seed + n)})
        ours, states = drag(driver, Snapshot(topic.name, state), "drag 1 on plane")
        theirs = baselines.median_ms(partial(_redraw, *baselines.figure()), states)
        yield f"k-means, drag a start, {n:,} points", theirs, ours, theirs / ours
    for d, k in ((2, 5), (3, 16), (60, 8)):
        state = topic.with_data(
            topic.start().changed({"k": k}), baselines.clustered(20_000, d, k, args.seed)
        )
        theirs = baselines.median_ms(_fit, [state] * 3)
        ours = baselines.median_ms(lambda each: topic.result(each).inertia, [state] * 3)
        yield f"k-means fit, 20,000 × {d}, k = {k}", theirs, ours, theirs / ours
