"""Each example makes one point."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset


def _table(X: Array, y: Array) -> Dataset:
    return replace(Dataset.of(X.round(2)), target=frozen(y.round(2)))


def _correlated(n: int, w: list[float], likeness: float, noise: float, seed: int) -> Dataset:
    """Standard normal features with the correlation `likeness`, and y = 1 + wᵀx + noise."""
    rng = np.random.default_rng(seed)
    shared, own = rng.standard_normal((n, 1)), rng.standard_normal((n, len(w)))
    X = np.sqrt(likeness) * shared + np.sqrt(1 - likeness) * own
    return _table(X, 1 + X @ w + noise * rng.standard_normal(n))


def _scattered(n: int, low: float, high: float, seed: int) -> Dataset:
    rng = np.random.default_rng(seed)
    x = rng.permutation(np.linspace(low, high, n)).round(2)
    return Dataset.of_values(x, (1.5 + 0.9 * x + 0.6 * rng.standard_normal(n)).round(2))


def _repeated_column() -> Dataset:
    data = _correlated(20, [2.0], 0, 0.6, 4)
    return _table(np.tile(data.X, 2), data.y)


_X = [-2.6, -1.9, -1.1, -0.4, 0.3, 1.2, 1.9, 2.7, 3.4]
_Y = [0.2, -0.1, 1.7, 0.7, 1.5, 3.2, 3.3, 2.9, 4.5]
_DESCENT = {"points": _scattered(20, -1, 3, 3), "show": "descent", "start": (-1.5, -0.8)}

EXAMPLES = (
    Example(
        "squares",
        "Make the squares small",
        "Drag the ends of your line. Each square's side is a residual, and least squares is the "
        "line with the least total area.",
        {"points": Dataset.of_values(_X, _Y), "line": (2.1, 0.35)},
    ),
    Example(
        "outlier",
        "One outlier pulls the line",
        "A residual that is 4 times as long counts 16 times as much. Drag the low point back.",
        {"points": Dataset.of_values(_X, [*_Y[:-1], -0.2]), "line": (1.8, 0.65)},
    ),
    Example(
        "descent",
        "Three ways to the minimum",
        "The normal equations jump to the minimum. Batch descent closes in on it, and "
        "stochastic descent keeps wandering nearby.",
        {**_DESCENT, "eta": 0.012, "epochs": 20, "shuffle": True},
    ),
    Example(
        "diverges",
        "A step that is too large",
        "Above η = 2/L each batch step overshoots by more than the last. Lower η past the mark.",
        {**_DESCENT, "eta": 0.0175, "epochs": 16},
    ),
    Example(
        "off-centre",
        "x far from 0 slows descent",
        "Far from x = 0, b and w can stand in for each other, so J is a long valley. Descent "
        "crawls along it, and the normal equations do not mind.",
        {"points": _scattered(20, 4, 8, 5), "show": "descent", "eta": 0.001, "start": (-4, 0.3)},
    ),
    Example(
        "disc-and-diamond",
        "The disc and the diamond",
        "The contours of the squares grow until they touch the shape. They touch the diamond at "
        "a corner, where a weight is exactly 0. Drag λ.",
        {
            "points": _correlated(30, [0.55, 1.9], 0.3, 0.6, 2),
            "show": "both",
            "penalty": "lasso",
            "lam": 55,
        },
    ),
    Example(
        "sparse",
        "The lasso chooses features",
        "Only features 1, 2 and 5 affect y. As λ grows, the lasso drops the other five first.",
        {
            "points": _correlated(50, [2, -1.4, 0, 0, 0.9, 0, 0, 0], 0.2, 1, 1),
            "show": "path",
            "penalty": "lasso",
            "lam": 25,
            "pair": (1, 3),
        },
    ),
    Example(
        "collinear",
        "A repeated column",
        "With two equal columns, only w₁ + w₂ affects the fit, and XᵀX is singular. Ridge shares "
        "the weight equally. For the lasso, a whole edge of the diamond is as good.",
        {"points": _repeated_column(), "show": "both", "penalty": "ridge", "lam": 20},
    ),
    Example(
        "wide",
        "More features than rows",
        "Least squares fits the 15 training rows exactly, and predicts badly. Choose the penalty "
        "None, and compare the test error with the lasso's.",
        {
            "points": _correlated(60, [3, -2, *[0] * 18], 0, 0.5, 3),
            "hold_out": 0.75,
            "show": "path",
            "penalty": "lasso",
            "lam": 5,
        },
    ),
)
