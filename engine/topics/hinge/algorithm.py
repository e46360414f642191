"""The hinge loss of a linear classifier with no bias, and the SVM's objective.

    J(w) = (1/N) Σᵢ max(0, 1 − mᵢ) + λ‖w‖²,    mᵢ = yᵢ wᵀxᵢ

X (N, d)   row i is the point xᵢ
y (N,)     its label, −1 or +1
w (d,)     the weights
m (N,)     the margins
lam        the strength λ of the penalty
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def predict(X: Array, w: Array) -> Array:
    """Predict sgn(wᵀx) for each point, with sgn(0) = −1."""
    return np.where(X @ w > 0, 1.0, -1.0)


def margins(X: Array, y: Array, w: Array) -> Array:
    """Compute each margin, which is positive on the correct side of the boundary."""
    return y * (X @ w)


def hinge_loss(m: Array) -> Array:
    """Compute each point's loss. It is at least 1 for every mistake."""
    return np.maximum(0, 1 - m)


def logistic_loss(m: Array) -> Array:
    """Compute log₂(1 + exp(−m)), which is 1 at m = 0, as the hinge loss is."""
    return np.asarray(np.logaddexp(0, -m) / np.log(2))


def mistakes(X: Array, y: Array, w: Array) -> int:
    """Count the wrong predictions. The sum of the hinge losses is never less."""
    return int(np.sum(predict(X, w) != y))


def margin_mistakes(X: Array, y: Array, w: Array) -> int:
    """Count the points that are predicted correctly but have a loss above 0."""
    is_correct = predict(X, w) == y
    return int(np.sum(is_correct & (hinge_loss(margins(X, y, w)) > 0)))


def objective(X: Array, y: Array, w: Array, lam: float) -> float:
    """Compute J(w): the mean hinge loss plus the penalty."""
    return float(np.mean(hinge_loss(margins(X, y, w))) + lam * (w @ w))
