"""The plain perceptron against scikit-learn's, which lets rounding decide a tie."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from benchmarks.contests.many_features import contest, tables
from benchmarks.drags import Row
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.topics.perceptron.algorithm import is_mistake
from mlchalk.engine.topics.perceptron.exact import mistake_steps
from scripts.driver import Driver


def rows(driver: Driver, args: Namespace) -> Iterator[Row]:
    from sklearn.linear_model import Perceptron

    model = Perceptron(fit_intercept=False, shuffle=False, max_iter=5, tol=None)
    for data in tables(args.seed):
        ours = partial(mistake_steps, Kernel(), data.X, data.y, 5, is_mistake)
        yield contest("Perceptron, 5 passes", data, partial(model.fit, data.X, data.y), ours, 5)
