"""The one-class SVM against scikit-learn's, which at ν = 1/n has the same hard margin."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.contests.many_features import contest, tables
from benchmarks.drags import Row
from mlchalk.engine.numerics.hard_margin.solver import hard_margin
from mlchalk.engine.numerics.kernels import Kernel
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    from sklearn.svm import OneClassSVM

    for data in tables(args.seed):
        ours = partial(
            hard_margin, Kernel("gaussian", sigma=data.d**0.5), data.X, np.ones(len(data))
        )
        for tolerance in (1e-3, 1e-7):  # its default, and one that gives our six figures
            model = OneClassSVM(gamma=1 / data.d, nu=1 / len(data), tol=tolerance)
            name = f"One-class, Gaussian, against tol = {tolerance:g}"
            yield contest(name, data, partial(model.fit, data.X), ours)
