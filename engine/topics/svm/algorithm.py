"""The soft-margin kernel SVM, trained by sequential minimal optimisation (SMO).

    primal  min ½‖w‖² + C·Σξᵢ          with yᵢf(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0
    dual    max Σαᵢ − ½ΣΣαᵢαⱼyᵢyⱼKᵢⱼ   with 0 ≤ αᵢ ≤ C and Σαᵢyᵢ = 0

The score is f(x) = w·φ(x) + b. For n points, Phi (n, d) has rows φ(xᵢ) and K (n, n)
is the Gram matrix. These are (n,): the labels y = ±1, βᵢ = αᵢyᵢ, its bounds `low` and
`high`, the residuals rᵢ = yᵢ − w·φ(xᵢ), and K_z, which holds each K(xᵢ, z).
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def weights(beta: Array, Phi: Array) -> Array:
    """Stationarity of the Lagrangian gives w = Σαᵢyᵢφ(xᵢ)."""
    return beta @ Phi


def bias(beta: Array, r: Array, low: Array, high: Array) -> float:
    """A free support vector has b = rᵢ. With none, b is the middle of an interval."""
    free = (low < beta) & (beta < high)
    if free.any():
        return float(r[free].mean())
    return float(r[beta < high].max() + r[beta > low].min()) / 2


def score(beta: Array, b: float, K_z: Array) -> float:
    """The score f(z) = ΣαᵢyᵢK(xᵢ, z) + b needs only the kernel."""
    return float(beta @ K_z + b)


def bounds(y: Array, C: float) -> tuple[Array, Array]:
    """The constraint 0 ≤ α ≤ C becomes low ≤ β ≤ high."""
    return np.minimum(0, C * y), np.maximum(0, C * y)


def choose_i(beta: Array, r: Array, low: Array, high: Array) -> tuple[int, Array]:
    """Choose the βᵢ to raise, and give the dual's slope (n,) for each βⱼ to lower."""
    i = int(np.where(beta < high, r, -np.inf).argmax())
    return i, np.where(beta > low, r[i] - r, -np.inf)


def smo_step(
    beta: Array, low: Array, high: Array, i: int, slope: Array, curvature: Array
) -> tuple[Array, int, float]:
    """Raise βᵢ and lower the best βⱼ by the same δ. Give the new β, j and δ."""
    j = int((slope / np.sqrt(curvature)).argmax())
    room_i, room_j = high[i] - beta[i], beta[j] - low[j]
    delta = min(slope[j] / curvature[j], room_i, room_j)
    beta = beta.copy()
    beta[i] = beta[i] + delta if delta < room_i else high[i]
    beta[j] = beta[j] - delta if delta < room_j else low[j]
    return beta, j, delta


def smo(K: Array, y: Array, C: float, tolerance: float) -> tuple[Array, float]:
    """Step from α = 0 until the KKT conditions hold to `tolerance`. Give α and b."""
    beta, (low, high) = np.zeros(len(y)), bounds(y, C)
    while True:
        r = y - K @ beta
        i, slope = choose_i(beta, r, low, high)
        if slope.max() <= tolerance:
            return beta * y, bias(beta, r, low, high)
        curvature = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-200)
        beta, _, _ = smo_step(beta, low, high, i, slope, curvature)
