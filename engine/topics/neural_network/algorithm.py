"""A neural network: the forward pass, backpropagation and gradient descent.

X (m, d) holds m examples. Y is (m, 1) of 0 and 1 for two classes, or else one-hot
(m, k). Each W in `weights` has a row for each unit of its layer, with the bias first.
The lists Z, A and deltas have an array (m, units) for each layer, and A starts with X.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Layers = list[Array]
Function = Callable[[Array], Array]


def sigmoid(z: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))  # 1/(1 + e⁻ᶻ), without overflow


ACTIVATIONS: dict[str, tuple[Function, Function]] = {  # g, and its derivative g′
    "tanh": (np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    "relu": (lambda z: np.maximum(z, 0), lambda z: np.where(z > 0, 1.0, 0.0)),
    "sigmoid": (sigmoid, lambda z: sigmoid(z) * sigmoid(-z)),
    "linear": (lambda z: z, np.ones_like),
}


def log_softmax(z: Array) -> Array:
    return np.asarray(z - np.logaddexp.reduce(z, axis=1, keepdims=True))


def probabilities(z: Array) -> Array:
    """One output unit is a sigmoid, and several are a softmax."""
    return sigmoid(z) if z.shape[1] == 1 else np.exp(log_softmax(z))


def cross_entropy(z: Array, Y: Array) -> Array:
    """−ln of the probability of each example's class (m,), from the last layer's z."""
    if z.shape[1] == 1:
        return np.asarray(np.logaddexp(0, (1 - 2 * Y) * z)[:, 0])
    return np.asarray(-(Y * log_softmax(z)).sum(axis=1))


def forward(weights: Layers, X: Array, g: Function) -> tuple[Layers, Layers]:
    """Each layer takes weighted sums z of the layer before, and gives a = g(z)."""
    Z, A = [], [X]
    for W in weights:
        Z.append(W[:, 0] + A[-1] @ W[:, 1:].T)
        A.append(g(Z[-1]) if len(Z) < len(weights) else probabilities(Z[-1]))
    return Z, A


def backward(weights: Layers, Z: Layers, delta: Array, slope: Function) -> Layers:
    """δ = ∂loss/∂z in each layer, by the chain rule from the last layer's δ."""
    deltas = [delta]
    for W, z in zip(weights[:0:-1], Z[-2::-1], strict=True):
        deltas.insert(0, (deltas[0] @ W[:, 1:]) * slope(z))
    return deltas


def layer_gradient(delta: Array, a: Array) -> Array:
    """For a weight, the mean of its unit's δ times its input a. A bias's input is 1."""
    return np.column_stack([delta.sum(axis=0), delta.T @ a]) / len(a)


def gradient(weights: Layers, X: Array, Y: Array, activation: str) -> Layers:
    """The gradient of the mean cross-entropy. At the output, δ = p − y."""
    g, slope = ACTIVATIONS[activation]
    Z, A = forward(weights, X, g)
    return list(map(layer_gradient, backward(weights, Z, A[-1] - Y, slope), A))


def step(weights: Layers, X: Array, Y: Array, activation: str, eta: float) -> Layers:
    """One update, on one batch. An epoch makes one for each batch of the examples."""
    gradients = gradient(weights, X, Y, activation)
    return [W - eta * G for W, G in zip(weights, gradients, strict=True)]
