"""The hard-margin one-class SVM, trained by coordinate ascent on its dual.

    primal  min ½‖w‖²                     with every w·φ(xᵢ) ≥ 1
    dual    max W(α) = Σαᵢ − ½ΣΣαᵢαⱼKᵢⱼ   with every αᵢ ≥ 0

Stationarity of the Lagrangian gives w = Σαᵢφ(xᵢ). For n points, K (n, n) is the Gram
matrix. These are (n,): α, the scores Kα, which are the w·φ(xᵢ), and K_z, which holds
each K(xᵢ, z). For one point i, `others` is the sum of αⱼKᵢⱼ over j ≠ i.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def dual(alpha: Array, scores: Array) -> float:
    """W(α) = Σαᵢ − ½‖w‖², where ‖w‖² = αᵀKα. It is never above the optimum."""
    return float(alpha.sum() - alpha @ scores / 2)


def peak(others: float, K_ii: float) -> float:
    """W is a parabola in αᵢ, and this αᵢ is where its slope is zero."""
    return (1 - others) / K_ii


def update(others: float, K_ii: float) -> float:
    """The best αᵢ ≥ 0 is the peak, clipped at 0."""
    return max(0.0, peak(others, K_ii))


def coordinate_ascent(K: Array, updates: int) -> Array:
    """From α = 0, update each αᵢ in turn. Every Kᵢᵢ must be positive."""
    alpha = np.zeros(len(K))
    for t in range(updates):
        i = t % len(K)
        others = K[i] @ alpha - K[i, i] * alpha[i]
        alpha[i] = update(others, K[i, i])
    return alpha


def greedy_choice(alpha: Array, scores: Array, K_diagonal: Array) -> int:
    """A faster order than taking turns: choose the i whose update raises W most."""
    change = np.maximum(-alpha, (1 - scores) / K_diagonal)
    return int((change * (1 - scores - K_diagonal * change / 2)).argmax())


def is_normal(alpha: Array, K_z: Array) -> bool:
    """A new point z is normal if w·φ(z) = ΣαᵢK(xᵢ, z) is at least 1."""
    return bool(alpha @ K_z >= 1)
