"""Fitting GDA and predicting its training set, against scikit-learn's quickest solvers."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.baselines import median_ms
from benchmarks.drags import Row
from benchmarks.fits import SIZES, features
from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.gda import TOPIC
from scripts.driver import Driver


def _baseline(X: Array, y: Array, shared: bool, _: object) -> int:
    from sklearn import discriminant_analysis as models

    model = (
        models.LinearDiscriminantAnalysis(solver="lsqr")
        if shared
        else models.QuadraticDiscriminantAnalysis(solver="eigen")
    )
    return int((model.fit(X, y).predict(X) != y).sum())


def _ours(state: Any, _: object) -> Any:
    """Everything that the tab computes, and not the fit alone."""
    return TOPIC.result(state).compute_fast().training_errors


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    rng = np.random.default_rng(args.seed)
    for n, d in SIZES:
        y = frozen(np.arange(n) % 3, int)
        X = features(n, d, rng) + rng.normal(0, d**-0.5, (3, d))[y]
        points, repeats = (
            replace(Dataset.of(X), target=y, classes=("a", "b", "c")),
            range(1 if d > 100 else 9),
        )
        for shared in (True, False):
            state = TOPIC.start().changed({"points": points, "shared_covariance": shared})
            theirs = median_ms(partial(_baseline, X, y, shared), repeats)
            ours = median_ms(partial(_ours, state), repeats)
            title = f"GDA, {'one covariance' if shared else 'three covariances'}, {n:,} × {d:,}"
            yield title, theirs, ours, theirs / ours
