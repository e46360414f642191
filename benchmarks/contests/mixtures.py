"""EM against scikit-learn."""

import warnings
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, drag
from mlchalk.engine import topics
from mlchalk.engine.data.generators import clumps
from mlchalk.engine.numerics.gaussians import ellipses
from mlchalk.engine.output.session import Snapshot
from scripts.driver import Driver


def _fit(state: Any) -> Any:
    from sklearn.mixture import GaussianMixture

    k, d = np.shape(state.start)
    is_full = state.covariance == "full"
    model = GaussianMixture(
        k,
        covariance_type="full" if is_full else "diag",
        tol=0,
        max_iter=state.iterations,
        init_params="random_from_data",
        weights_init=np.full(k, 1 / k),
        means_init=state.start,
        precisions_init=np.array([np.eye(d) if is_full else np.ones(d)] * k),
    )
    with warnings.catch_warnings(action="ignore"):  # it has not converged, and need not
        return model.fit(state.points.X)


def _redraw(canvas: Any, axes: Any, state: Any) -> None:
    model, X = _fit(state), state.points.X
    axes.clear()
    axes.scatter(*X.T, c=model.predict_proba(X).clip(0, 1), s=12)
    for mean, covariance in zip(model.means_, model.covariances_, strict=True):
        axes.plot(*ellipses(mean, covariance).T)
    canvas.draw()


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    topic = topics.load("mixtures")
    for n in (200, 2000):
        state = topic.start().changed({"points": clumps(n, 0.5, args.seed + n)})
        ours, states = drag(driver, Snapshot(topic.name, state), "drag 1 on plane")
        theirs = baselines.median_ms(partial(_redraw, *baselines.figure()), states)
        yield f"Mixture, drag a start, {n:,} points", theirs, ours, theirs / ours
    for d, shape in ((2, "full"), (60, "full"), (60, "diagonal")):
        start = topic.start().changed({"k": 4, "iterations": 20, "covariance": shape})
        state = topic.with_data(start, baselines.clustered(20_000, d, 4, args.seed))
        theirs = baselines.median_ms(_fit, [state])
        ours = baselines.median_ms(lambda each: topic.result(each).log_likelihood, [state])
        yield f"EM, 20 iterations, 20,000 × {d}, k = 4, {shape}", theirs, ours, theirs / ours
