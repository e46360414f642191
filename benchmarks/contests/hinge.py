"""The hinge loss's optimum against scikit-learn's LinearSVC, which stops at a looser tolerance."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks.contests.many_features import contest, tables
from benchmarks.drags import Row
from mlchalk.engine.topics.hinge.many_features import fitted
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    from sklearn.svm import LinearSVC

    for data in tables(args.seed):
        for lam in (0.05, 0.001):
            model = LinearSVC(loss="hinge", fit_intercept=False, C=1 / (2 * len(data) * lam))
            theirs, ours = (
                partial(model.fit, data.X, data.y),
                partial(fitted, data.X, data.y, len(data) * lam),
            )
            yield contest(f"Hinge optimum, λ = {lam}", data, theirs, ours)
