"""Votes that smooth out single trees, and stumps that add up to a boundary."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, moons


def _many_clues() -> Dataset:
    """Twelve features that each say a little about the class."""
    rng, y = np.random.default_rng(1), np.resize([1, -1], 240)
    return Dataset.of((rng.normal(size=(240, 12)) + 0.45 * y[:, None]).round(2), y)


def _three_arms() -> Dataset:
    rng, y = np.random.default_rng(0), np.arange(150) % 3
    radius = rng.uniform(0.3, 2, 150)
    angle = 2 * np.pi * y / 3 + 1.3 * radius + rng.normal(0, 0.35, 150)
    X = (radius * np.array([np.cos(angle), np.sin(angle)])).T.round(2)
    return replace(Dataset.of(X), target=frozen(y, int), classes=("A", "B", "C"))


_TEN = Dataset.of(
    list(enumerate([7, 2, 10, 8, 6, 9, 3, 5, 1, 4], 1)),
    [1, 1, 1, -1, -1, -1, 1, 1, -1, -1],
)
_MOONS = {"points": moons(240, 0.3, 3), "hold_out": 0.5, "probe": (0.0, 0.0)}
_BOOSTED = {"method": "adaboost"}

EXAMPLES = (
    Example(
        "bagging",
        "Many trees, one steadier vote",
        "Press play. Each tree overfits its own sample, but their vote is steadier.",
        _MOONS | {"rounds": 30},
    ),
    Example(
        "out-of-bag",
        "A test error with no test set",
        "Each example is judged by the trees that never drew it. Hold some out, and compare.",
        {"points": _three_arms(), "method": "forest", "rounds": 40},
    ),
    Example(
        "forest",
        "Fewer features, a better vote",
        "Raise the features tried to 12, which is bagging. The trees grow alike, and vote worse.",
        {
            "points": _many_clues(),
            "hold_out": 0.6,
            "method": "forest",
            "max_features": 1,
            "rounds": 60,
        },
    ),
    Example(
        "adaboost",
        "AdaBoost, round by round",
        "Step through the rounds. A stump's mistakes gain weight, so the next one attends to them.",
        _BOOSTED | {"points": _TEN, "rounds": 3, "show": "rounds", "probe": (7.0, 7.5)},
    ),
    Example(
        "bound",
        "Weak stumps, a strong vote",
        "Every stump makes mistakes, yet the falling bound forces the training error down to 0.",
        _BOOSTED | {"points": moons(80, 0.12, 2), "rounds": 30, "probe": (0.0, 0.0)},
    ),
    Example(
        "noise",
        "Boosting chases wrong labels",
        "Three labels are flipped. AdaBoost piles weight on them until it fits them too.",
        _BOOSTED
        | {
            "points": replace(blobs(50, 0.3, 4), test=blobs(60, 0.3, 5))
            .flipped(3)
            .flipped(11)
            .flipped(20),
            "rounds": 80,
        },
    ),
)
