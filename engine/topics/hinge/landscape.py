"""The loss at many w at once, in floating point, for drawing."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .algorithm import hinge_loss

# Past this, rows of the grid are interpolated: so many points make the surface smooth.
MAX_POINTS_TIMES_ROWS = 400_000


class Landscape:
    """Evaluates J on a grid (len(w2), len(w1)) of two weights, while any others are held fixed.

    The rows of Z (N, 2) are yᵢ times those two features. The other weights add `fixed_margins`
    (N,) to the margins, and `fixed_norm2` to ‖w‖².
    """

    def __init__(
        self, Z: Array, lam: float, fixed_margins: Array | float = 0, fixed_norm2: float = 0
    ) -> None:
        self.Z, self.lam, self.fixed_norm2 = Z, lam, fixed_norm2
        self.gaps = np.ones(len(Z)) - fixed_margins
        self._last: tuple[bytes, Array] = (b"", np.empty(0))

    def __call__(self, w1: Array, w2: Array) -> Array:
        # Dragging w redraws its contour on the same grid.
        key = w1.tobytes() + w2.tobytes()
        if key != self._last[0]:
            norm2 = w1**2 + w2[:, None] ** 2 + self.fixed_norm2
            self._last = key, self._mean_loss(w1, w2) + self.lam * norm2
        return self._last[1]

    def _mean_loss(self, w1: Array, w2: Array) -> Array:
        rows = np.linspace(w2[0], w2[-1], min(len(w2), MAX_POINTS_TIMES_ROWS // len(self.Z)))
        z1, z2 = self.Z.T
        rising = z1 < 0
        loss = _summed_loss(-w1[::-1], rows, -z1[rising], z2[rising], self.gaps[rising])[:, ::-1]
        loss = (loss + _summed_loss(w1, rows, z1[~rising], z2[~rising], self.gaps[~rising])) / len(
            self.Z
        )
        if len(rows) == len(w2):
            return np.asarray(loss)
        return np.transpose([np.interp(w2, rows, column) for column in loss.T])


def _summed_loss(w1: Array, w2: Array, z1: Array, z2: Array, gaps: Array) -> Array:
    """Sum the losses max(0, gap − w₁z₁ − w₂z₂) of points with z₁ ≥ 0, at each w of the grid.

    Along a row each loss is a straight line until it reaches 0, so running totals give the row.
    """
    heights = gaps - w2[:, None] * z2
    with np.errstate(all="ignore"):
        ends = np.ceil((heights / np.abs(z1) - w1[0]) / (w1[1] - w1[0]))
    width = len(w1) + 1
    cells = np.nan_to_num(ends).clip(0, len(w1)).astype(int) + width * np.arange(len(w2))[:, None]

    def totals(values: Array) -> Array:
        ending = np.bincount(cells.ravel(), values.ravel(), len(w2) * width).reshape(-1, width)
        return np.asarray(ending[:, :0:-1].cumsum(axis=1)[:, ::-1])

    return np.asarray(totals(heights) - w1 * totals(np.broadcast_to(z1, heights.shape)))


class WeightSweep(NamedTuple):
    """The summed loss and the mistakes at each w, for data with one feature."""

    w: Array
    summed_loss: Array
    mistakes: Array


def sweep_weight(x: Array, y: Array, low: float, high: float) -> WeightSweep:
    w = np.linspace(low, high, 241)
    summed = [hinge_loss(each * y * x).sum() for each in w]
    return WeightSweep(
        w, np.array(summed), np.array([np.sum((each * x > 0) != (y > 0)) for each in w])
    )


class AngleSweep(NamedTuple):
    """The summed loss and the mistakes at each angle, as w turns and keeps its length."""

    degrees: Array
    summed_loss: Array
    mistakes: Array


def sweep_angles(X: Array, y: Array, length: float, fixed_scores: Array) -> AngleSweep:
    """Turn the weights of the two features X (N, 2). Any others add `fixed_scores` (N,)."""
    degrees = np.linspace(-180, 180, 721 if len(X) <= 1000 else 181)
    angles = np.radians(degrees)
    W = length * np.column_stack([np.cos(angles), np.sin(angles)])
    losses, mistakes = [], []
    for block in np.array_split(W, 1 + len(X) // 1000):
        checkpoint()
        scores = block @ X.T + fixed_scores
        losses.append(hinge_loss(y * scores).sum(axis=1))
        mistakes.append(((scores > 0) != (y > 0)).sum(axis=1))
    return AngleSweep(degrees, np.concatenate(losses), np.concatenate(mistakes))
