"""Tables of scores with their true classes: made up, loaded, or taken from a classifier."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind, Shape
from mlchalk.engine.numerics.sigmoid import sigmoid

MAX_SCORES = 100_000


def scored(scores: ArrayLike, is_positive: ArrayLike) -> Dataset:
    """The table of these scores (n,) and true classes (n,)."""
    features, target = frozen(np.reshape(scores, (-1, 1))), frozen(is_positive, int)
    return Dataset(features, target, ("score",), classes=("negative", "positive"))


def _unit_bells(negatives: int, positives: int, separation: float) -> tuple[Array, Array]:
    """Even samples (n,) of two unit Gaussians on either side of 0, and their classes (n,)."""
    y = np.repeat([0, 1], [negatives, positives])
    x = [NormalDist().inv_cdf((i + 0.5) / n) for n in (negatives, positives) for i in range(n)]
    return x + separation * (y - 0.5), y


def bells(count: int, separation: float, middle: float, spread: float) -> Dataset:
    """Bell-shaped scores for `count` of each class, with means `separation` spreads apart."""
    x, y = _unit_bells(count, count, separation)
    return scored((middle + spread * x).round(4), y)


def calibrated(negatives: int, positives: int, separation: float) -> Dataset:
    """Scores that are the true probability of the positive class, given a Gaussian feature."""
    x, y = _unit_bells(negatives, positives, separation)
    return scored(sigmoid(separation * x + np.log(positives / negatives)).round(4), y)


def _random(share: float) -> Shape:
    """A generator of scores near 0.35 for negatives and 0.65 for this share of positives."""

    def generate(count: int, noise: float, seed: int) -> Dataset:
        y = np.arange(count) < max(1, share * count)
        return scored(np.random.default_rng(seed).normal(0.35 + 0.3 * y, noise).round(3), y)

    return generate


class ScoresKind(DatasetKind):
    """Two classes and one feature, which is the score."""

    def __init__(self) -> None:
        shapes = {"Balanced": _random(0.5), "Rare positives": _random(0.05)}
        super().__init__("classes", MAX_SCORES, shapes, any_features=True)
        self.needs = self.needs._replace(feature_counts=range(1, 2))

    def parse(self, raw: object) -> Dataset:
        data = super().parse(raw)
        if isinstance(raw, list):
            return replace(data, feature_names=("score",))
        return data

    def describe(self) -> str:
        return f"a list of up to {self.max_points:,} rows [score, ±1]"
