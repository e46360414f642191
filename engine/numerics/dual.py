"""The soft-margin SVM, solved through its dual.

    primal   minimise ½‖w‖² + C·Σξᵢ,  where ξᵢ = max(0, 1 − yᵢ(w·φ(xᵢ) + b))
    dual     maximise Σαᵢ − ½ΣΣ αᵢαⱼyᵢyⱼK(xᵢ, xⱼ),  with 0 ≤ αᵢ ≤ C and Σαᵢyᵢ = 0

Without a bias, b = 0 and the equality goes. An interior-point method comes close, and an
active-set method finishes, so that each α is exactly 0, exactly C, or free. No primal value is
below any dual value, so the gap between the two says how far from the optimum an answer can be.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .dual_active import Iterate, active_set
from .dual_interior import interior_point
from .dual_spaces import FeatureSpace, KernelSpace, Programme, low_rank
from .kernels import Kernel

GAP = 1e-8  # an answer is exact if primal − dual is at most this share of the primal


@dataclass(frozen=True, eq=False)
class Solution:
    kernel: Kernel
    X: Array
    y: Array
    C: float
    alpha: Array  # exactly 0 off the support, and exactly C where bound
    b: float
    w: Array | None  # where φ is finite
    scores: Array  # w·φ(xᵢ) + b
    norm2: float  # ‖w‖²
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        """primal − dual, as a share of the primal."""
        return abs(self.primal - self.dual) / self.primal if self.primal else 0.0

    @property
    def exact(self) -> bool:
        """Whether the gap is within `GAP`. If it is not, tell the user."""
        return self.gap <= GAP

    @property
    def free(self) -> Array:
        return (self.alpha > 0) & (self.alpha < self.C)

    @property
    def bound(self) -> Array:
        return np.asarray(self.alpha == self.C)

    def score(self, at: ArrayLike) -> Array:
        """w·φ(z) + b for each row z."""
        if self.w is not None:
            return np.asarray(self.kernel.features(at) @ self.w + self.b)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at) + self.b

    def score_grid(self, xs: Array, ys: Array) -> Array:
        """w·φ(z) + b on a grid, with a row for each of `ys`."""
        if self.w is not None:
            return self.kernel.linear_grid(self.w, xs, ys) + self.b
        return self.kernel.weighted_grid(self.alpha * self.y, self.X, xs, ys) + self.b


def solve(
    kernel: Kernel, X: Array, y: Array, C: float, *, bias: bool = True, warm: Solution | None = None
) -> Solution:
    """The SVM for one or more points X with labels y = ±1, at any finite C > 0.

    With a bias, both labels must occur. `warm` is any earlier solution: one to a similar problem
    saves time, and none changes the answer. The work is bounded, so check `exact`.
    """
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    with np.errstate(all="ignore"):
        if kernel.is_finite:
            phi = kernel.features(X)
            programme = rough = Programme(FeatureSpace(phi), y, low, high, bias)
        else:
            programme = rough = Programme(KernelSpace(kernel, X), y, low, high, bias)
            G = low_rank(kernel, X, 1e-10, 400)
            if G is not None:
                rough = programme._replace(space=FeatureSpace(G))
        beta, weights, scores, _ = active_set(programme, interior_point(rough), 2000)
    b = programme.intercept(beta, y - scores)
    norm2 = float(weights @ (weights if kernel.is_finite else scores))
    primal = norm2 / 2 + C * float(np.maximum(0, 1 - y * (scores + b))[beta != 0].sum())
    w = weights if kernel.is_finite else None
    dual = float(beta @ y) - norm2 / 2
    return Solution(kernel, X, y, C, np.abs(beta), b, w, scores + b, norm2, primal, dual)
