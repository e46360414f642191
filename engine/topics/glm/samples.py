"""Generated data that suits each family."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair, frozen
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import Shape

from .families import FAMILIES

Draw = Callable[[np.random.Generator, Array], Array]  # y from its mean


def origin(family: str) -> str:
    return f"drawn from a {FAMILIES[family].title} model"


def _shape(family: str, theta: Pair, draw: Draw) -> Shape:
    """Make a data generator. The family sets the variance of y, so its `noise` is added to x."""

    def generate(count: int, noise: float, seed: int) -> Dataset:
        rng = np.random.default_rng(seed)
        x = -2 + 4 * (np.arange(count) + rng.random(count)) / count
        y = draw(rng, FAMILIES[family].mean(theta[0] + theta[1] * x))
        x += noise * rng.standard_normal(count)
        return replace(Dataset.of_values(x.round(2), y), origin=origin(family))

    return generate


_SHAPES = {
    "poisson": _shape("poisson", (1.1, 0.65), lambda rng, mean: rng.poisson(mean)),
    "gaussian": _shape("gaussian", (1, 1.5), lambda rng, mean: rng.normal(mean).round(2)),
    "bernoulli": _shape("bernoulli", (0.3, 1.6), lambda rng, mean: rng.binomial(1, mean)),
    "exponential": _shape(
        "exponential", (-1.0, 0.3), lambda rng, mean: rng.exponential(mean).round(3)
    ),
}
SHAPES = {FAMILIES[family].title: shape for family, shape in _SHAPES.items()}


class Sample(NamedTuple):
    points: Dataset
    start: Pair


SAMPLES = {
    "poisson": Sample(_SHAPES["poisson"](36, 0, 1), (1.9, -0.3)),
    "gaussian": Sample(_SHAPES["gaussian"](30, 0, 1), (2.0, 0.3)),
    "bernoulli": Sample(_SHAPES["bernoulli"](36, 0, 1), (-1.2, 0.2)),
    "exponential": Sample(_SHAPES["exponential"](36, 0, 9), (-2.2, -0.2)),
}

SEPARABLE = Dataset.of_values(
    [-2, -1.7, -1.3, -1, -0.6, -0.2, 0.6, 0.9, 1.2, 1.5, 2], [0] * 6 + [1] * 5
)
ONE_X = Dataset.of_values([1] * 6, [0.4, 1.1, 1.8, 2.3, 2.8, 3.6])
NO_COUNTS = Dataset.of_values([-2, -1.5, -1, -0.4, 0.2, 0.7, 1.4, 2], [0] * 8)
NEAR_ZERO = Dataset.of_values(
    np.linspace(-1.5, 1.5, 13), [-0.2, 0.1, -0.3, 0, 0.2, -0.1, 0.1, -0.2, 0.3, 0, 0.2, 0.4, 0.1]
)


def _with_features(X: Array, y: Array) -> Dataset:
    return replace(Dataset.of(X), target=frozen(y))


def _three_features() -> Dataset:
    rng = np.random.default_rng(3)
    X = rng.uniform(-2, 2, (80, 3)).round(2)
    return _with_features(X, rng.poisson(np.exp(1.2 + X @ (0.6, -0.3, 0))))


def _separable_by_two() -> Dataset:
    X = np.random.default_rng(5).uniform(-2, 2, (50, 2)).round(2)
    X = X[np.abs(X.sum(axis=1)) > 0.3]
    return _with_features(X, X.sum(axis=1) > 0)


THREE_FEATURES = _three_features()
SEPARABLE_BY_TWO = _separable_by_two()
