"""One example for each shape that the boundary can take, then more classes and features."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, Pair, frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset


def _sample(mean: Pair, covariance: ArrayLike, count: int, seed: int) -> Array:
    """Draw points (count, 2) with exactly this sample mean and covariance, as a parabola needs."""
    z = np.random.default_rng(seed).standard_normal((count, 2))
    z -= z.mean(axis=0)
    whitened = z @ np.linalg.inv(np.linalg.cholesky(z.T @ z / count)).T
    return np.asarray(mean + whitened @ np.linalg.cholesky(np.asarray(covariance)).T)


def _classes(negative: ArrayLike, positive: ArrayLike) -> Dataset:
    first, second = np.asarray(negative), np.asarray(positive)
    return Dataset.of(np.vstack([first, second]), [-1] * len(first) + [1] * len(second))


_CROSSED = _classes(
    _sample((-0.8, -0.5), [[0.14, 0], [0, 1.2]], 40, 1),
    _sample((0.8, 0.6), [[1.2, 0], [0, 0.2]], 40, 2),
)
_NESTED = _classes(
    _sample((-0.5, -0.3), [[1.5, 0.2], [0.2, 1.6]], 44, 11),
    _sample((0.55, 0.9), [[0.26, -0.08], [-0.08, 0.18]], 36, 4),
)
_STACKED = _classes(
    _sample((0, -0.9), [[1.4, 0], [0, 0.3]], 40, 5), _sample((0, 0.9), [[0.2, 0], [0, 0.3]], 40, 6)
)
_FLAT = _classes(
    _sample((-0.8, -0.4), [[0.5, 0], [0, 0.5]], 20, 7), [(0.5, 1.5), (1, 1), (1.5, 0.5), (2, 0)]
)
_THREE = replace(
    Dataset.of(
        np.vstack(
            [
                _sample((-1.5, -0.6), [[0.3, 0.15], [0.15, 0.7]], 40, 8),
                _sample((1.3, -0.9), [[0.8, -0.1], [-0.1, 0.22]], 30, 9),
                _sample((0.3, 1.0), [[0.55, 0.25], [0.25, 0.5]], 30, 10),
            ]
        )
    ),
    target=frozen(np.repeat([0, 1, 2], [40, 30, 30]), int),
    classes=("A", "B", "C"),
)


def _many_features(count: int = 80, d: int = 15) -> Dataset:
    """Two classes with the same covariance, whose means differ in the first three features."""
    y = np.resize([-1, 1], count)
    X = np.random.default_rng(3).standard_normal((count, d))
    X[:, :3] += np.outer(y, (1.2, 0.9, 0.4))
    return Dataset.of(X.round(2), y)


EXAMPLES = (
    Example(
        "ellipse",
        "Two covariances: an ellipse",
        "A narrow class lies inside a wide one. Switch to one covariance: the boundary is a line.",
        {"points": _NESTED, "probe": (-0.1, 0.3)},
        course=("Midterm 6a",),
    ),
    Example(
        "line",
        "One covariance: a line",
        "With one Σ the two parabolas have the same curvature, so their difference is linear.",
        {"points": _CROSSED, "shared_covariance": True, "probe": (0.2, -0.4)},
        course=("Midterm 6a",),
    ),
    Example(
        "parabola",
        "Two covariances: a parabola",
        "The classes have the same variance in x₂, so only the x₂² term cancels.",
        {"points": _STACKED, "probe": (1, 0.4)},
    ),
    Example(
        "hyperbola",
        "Two covariances: a hyperbola",
        "Each class has the larger variance in some direction, and is predicted far out along it.",
        {"points": _CROSSED, "probe": (0.2, -0.4)},
    ),
    Example(
        "singular",
        "A singular covariance",
        "One class lies on a line. Drag a point off it, or share the covariance, and a fit exists.",
        {"points": _FLAT, "probe": (0.4, 0.3)},
    ),
    Example(
        "three-classes",
        "Three classes",
        "The class with the highest parabola wins. Share Σ, and the boundaries become straight.",
        {"points": _THREE, "probe": (-0.2, -0.3)},
    ),
    Example(
        "many-features",
        "Many features: overfitting",
        "With 15 features, two covariances fit the training set and fail the test set. Share Σ.",
        {"points": _many_features(), "hold_out": 0.5},
    ),
)
