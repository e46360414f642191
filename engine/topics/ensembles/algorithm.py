"""Bagging and AdaBoost: two ways to make many weak or unstable classifiers vote.

X: (n, d) examples.  y: (n,) class indices, below k.  D: (n,) weights that sum to 1.
predictions: (T, n), the class that each of T classifiers gives each example.
The tab takes these steps, with a faster search for each tree and each stump.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bootstrap(n: int, rng: np.random.Generator) -> Array:
    """Draw n rows with replacement, and count how often each was drawn (n,).

    Bagging grows one tree on each such sample. A random forest does too, and each
    node of its trees may split only on a few features, drawn at random.
    """
    return np.bincount(rng.integers(n, size=n), minlength=n)


def votes(predictions: Array, say: Array, k: int) -> Array:
    """The votes (k, n) for each class, where `say` (T, 1) or (T, n) weighs each."""
    return np.array([((predictions == c) * say).sum(axis=0) for c in range(k)])


def out_of_bag_error(predictions: Array, draws: Array, y: Array, k: int) -> float:
    """Each example is judged only by the trees whose samples (T, n) left it out."""
    totals = votes(predictions, draws == 0, k)
    is_judged = totals.any(axis=0)
    return float((totals.argmax(axis=0) != y)[is_judged].mean())


def best_stump(X: Array, y: Array, D: Array) -> Array:
    """The predictions (n,) of the stump with the least weighted error, for k = 2."""
    stumps = []
    for x in X.T:
        values = np.unique(x)
        for t in (values[:-1] + values[1:]) / 2:
            stumps += [x > t, x <= t]
    errors = np.array([D[h != y].sum() for h in stumps])
    return np.asarray(stumps[np.argmax(errors <= errors.min() + 1e-12)], dtype=int)


def alpha(epsilon: float, k: int = 2) -> float:
    """A stump's say, ½ ln((1 − ε)/ε). More classes add ½ ln(k − 1), as in SAMME."""
    return float(np.log((k - 1) * (1 - epsilon) / epsilon) / 2)


def reweigh(D: Array, is_wrong: Array, alpha: float) -> Array:
    """Multiply by exp(−α yᵢ h(xᵢ)), with labels ±1, and divide by the sum Z."""
    D = D * np.where(is_wrong, np.exp(alpha), np.exp(-alpha))
    return np.asarray(D / D.sum())


def adaboost(X: Array, y: Array, rounds: int) -> tuple[Array, Array]:
    """Each round's α (T,) and predictions (T, n), for k = 2 and 0 < ε < ½."""
    D, alphas, predictions = np.full(len(y), 1 / len(y)), [], []
    for _ in range(rounds):
        h = best_stump(X, y, D)
        alphas.append(alpha(D[h != y].sum()))
        predictions.append(h)
        D = reweigh(D, h != y, alphas[-1])
    return np.array(alphas), np.array(predictions)


def error_bound(epsilons: Array, k: int = 2) -> Array:
    """The product of the Z so far (T,). For two classes, Z = 2√(ε(1 − ε))."""
    return np.cumprod(k * np.sqrt(epsilons * (1 - epsilons) / (k - 1)))
