"""The loss over a grid of two entries of θ, with the others held. It is for the picture only."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.quadrature import summarised

from .algorithm import sigmoid

_COARSER = 4  # times than the plot's own grid, since the loss is smooth


def _cubic_weights(known: int, wanted: int) -> Array:
    """The matrix (wanted, known) that interpolates even samples, each from the nearest four."""
    places = np.linspace(0, known - 1, wanted)
    firsts = (places.astype(int) - 1).clip(0, known - 4)
    nearest = np.vander(places - firsts, 4) @ np.linalg.inv(np.vander(np.arange(4)))
    weights = np.zeros((wanted, known))
    np.put_along_axis(weights, firsts[:, None] + np.arange(4), nearest, axis=1)
    return weights


class Surface:
    """The loss is Σ log(1 + exp(zᵢ)) − Σ yᵢzᵢ + λ‖w‖², and a few nodes stand in for the first sum.

    columns: (n, 2), the features of the two entries.  at: (2,), their values at the θ that is held.
    scores: (n,), at that θ.  lams: (2,), their penalties.
    """

    def __init__(self, columns: Array, at: Array, scores: Array, y: Array, lams: Array) -> None:
        self.at, self.lams = at, lams
        self.nodes, self.weights = summarised(np.column_stack([columns, scores]))
        # The nodes' error in the gradient is taken out, so that the contours circle the optimum.
        rough = (self.weights * sigmoid(self.nodes[:, 2])) @ self.nodes[:, :2]
        self.slopes = (sigmoid(scores) - y) @ columns - rough

    def loss(self, xs: Array, ys: Array) -> Array:
        """The loss on a grid with these axes, up to a constant."""
        coarse = self._sampled(
            *(np.linspace(t[0], t[-1], 5 + len(t) // _COARSER) for t in (xs, ys))
        )
        up, across = map(_cubic_weights, coarse.shape, (len(ys), len(xs)))
        with np.errstate(all="ignore"):
            return np.asarray(up @ coarse @ across.T)

    def _sampled(self, xs: Array, ys: Array) -> Array:
        across, up = xs - self.at[0], ys[:, None] - self.at[1]
        first, second, held = self.nodes.T
        with np.errstate(all="ignore"):
            z = (held + across[:, None] * first) + up[..., None] * second
            curved = (np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))) @ self.weights
            penalty = self.lams[0] * xs**2 + self.lams[1] * ys[:, None] ** 2
            return np.asarray(curved + across * self.slopes[0] + up * self.slopes[1] + penalty)
