"""The perceptron with no bias, plain and with a kernel, and its mistake bound.

From w = 0, take the points in order. On each mistake, add yᵢφ(xᵢ) to w.

For n points, Phi (n, d) has rows φ(xᵢ), y (n,) holds the labels ±1, and K (n, n) is
the Gram matrix. The weights w are (d,), and c (n,) counts the mistakes on each point.
The tab takes these steps in exact arithmetic, so that rounding never decides a tie.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def is_mistake(y_i: float, score: float) -> bool:
    """A score of 0 is a mistake, whatever the label."""
    return y_i * score <= 0


def perceptron(Phi: Array, y: Array, passes: int) -> Array:
    """Train, and give the final w."""
    w = np.zeros(Phi.shape[1])
    for _ in range(passes):
        for i in range(len(y)):
            if is_mistake(y[i], w @ Phi[i]):
                w += y[i] * Phi[i]
    return w


def kernel_perceptron(K: Array, y: Array, passes: int) -> Array:
    """Train with w = Σcᵢyᵢφ(xᵢ), which is never formed, and give the counts c."""
    c = np.zeros(len(y))
    for _ in range(passes):
        for i in range(len(y)):
            if is_mistake(y[i], (c * y) @ K[i]):
                c[i] += 1
    return c


def mistake_bound(D_squared: float, gamma_squared: float) -> float:
    """There are at most (D/γ)² mistakes, in any order and over any number of passes.

    D = max ‖φ(xᵢ)‖, and some unit vector u has every yᵢ u·φ(xᵢ) ≥ γ > 0.
    """
    return D_squared / gamma_squared
