"""The passes of `algorithm`, in arrays that are made once and reused.

A small network spends its time in calling numpy and not in arithmetic, so this makes the fewest
calls. Activations have a column for each example, under a row of ones that the biases multiply.
"""

from collections.abc import Callable

import numpy as np

from mlchalk.engine.core.arrays import Array

from .weights import Layers

_ZERO, _ONE = np.array(0.0), np.array(1.0)  # numpy converts a Python number on every call


def _sigmoid(z: Array, out: Array) -> Array:
    np.exp(np.negative(z, out), out)
    return np.asarray(np.reciprocal(np.add(out, _ONE, out), out))


# g(z, out), and g′ as a function of a = g(z).
ACTIVATIONS: dict[str, tuple[Callable[[Array, Array], Array], Callable[[Array], Array]]] = {
    "tanh": (np.tanh, lambda a: _ONE - a * a),
    "relu": (lambda z, out: np.maximum(z, _ZERO, out=out), np.sign),
    "sigmoid": (_sigmoid, lambda a: a - a * a),
    "linear": (lambda z, out: z, lambda a: _ONE),
}


class Passes:
    """Forward and backward passes over m examples at a time. The caller silences overflow.

    `weights` are read afresh on each pass, and the gradient's sum is written to `gradients`.
    """

    def __init__(self, weights: Layers, gradients: Layers, activation: str, m: int) -> None:
        self._g, self._slope = ACTIVATIONS[activation]
        with_ones = [np.ones((len(W) + 1, m)) for W in weights[:-1]]
        self.hidden = [a[1:] for a in with_ones]  # (units, m) for each hidden layer
        self.z = np.empty((len(weights[-1]), m))  # the output layer's
        self._delta, self._last, self._first_gradient = self.z.copy(), weights[-1], gradients[0]
        self._up = list(zip(weights, self.hidden, with_ones, strict=False))
        above = zip(weights[1:], gradients[1:], with_ones, strict=True)
        self._down = [(W.T, G, a.T, a[1:]) for W, G, a in above][::-1]

    def forward(self, X: Array) -> None:
        """X (m, 1 + inputs) starts with a column of ones."""
        below, g = X.T, self._g
        for W, a, with_ones in self._up:
            g(W.dot(below, a), a)
            below = with_ones
        self._last.dot(below, self.z)

    def backward(self, X: Array, Y: Array) -> None:
        """After `forward` on the same X, with its targets Y (m, outputs)."""
        z, delta, slope = self.z, self._delta, self._slope
        if len(z) == 1:
            _sigmoid(z, delta)
        else:
            np.exp(z - z.max(axis=0), delta)
            delta /= delta.sum(axis=0)
        delta -= Y.T
        for transposed, G, inputs, a in self._down:
            delta.dot(inputs, G)
            delta = transposed.dot(delta)[1:]
            delta *= slope(a)
        delta.dot(X, self._first_gradient)
