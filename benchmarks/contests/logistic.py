"""Logistic regression against a notebook, and its optimum against scikit-learn."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import baselines
from benchmarks.drags import Row, nudge, slide
from benchmarks.fits import SIZES, contest, features
from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.output.session import Snapshot
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    logistic = topics.load("logistic")
    state = prepare(logistic, logistic.start(), args.emails)
    corpus = state.corpus
    X = np.zeros((corpus.train_count, len(corpus.words)))
    for index, row in enumerate(X):
        words, counts = corpus.bag(index)
        row[words] = counts
    y = corpus.is_spam[: len(X)].astype(float)
    for how, move in (("key", nudge), ("drag", slide)):
        ours, values = move(driver, Snapshot("logistic", state), "lam")
        theirs = baselines.logistic_redraw(X, y, values)
        yield f"λ by {how} on {corpus.name}, five curves", theirs, ours, theirs / ours
    yield from fit_rows(args.seed)


def _ours(state: State) -> Array:
    theta = Result(state).optimum.theta
    assert theta is not None
    return theta


def _baseline(X: Array, y: Array, lam: float, **options: Any) -> Array:
    from sklearn.linear_model import LogisticRegression

    fit = LogisticRegression(C=1 / (2 * lam) if lam else np.inf, max_iter=5000, **options).fit(X, y)
    return np.append(fit.coef_, fit.intercept_)


def fit_rows(seed: int) -> Iterator[Row]:
    rng = np.random.default_rng(seed)
    for n, d in SIZES:
        X = features(n, d, rng)
        scores = X @ rng.normal(size=d)
        y = np.where(rng.logistic(size=n) < 1.5 * scores / scores.std(), 1, -1)
        for lam in (0.5, 0):
            yield from contest(
                f"Logistic optimum, λ = {lam}, {n:,} × {d:,}",
                partial(_ours, State().changed({"points": Dataset.of(X, y), "lam": lam})),
                partial(_baseline, X, y, lam),
                repeats=3 if d > 100 else 7,
            )
