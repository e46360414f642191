"""What the units compute, in forms that can be drawn: on the plane, on pixels, and as a space."""

import math
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from . import algorithm
from .inputs import input_values
from .state import State
from .weights import Layers

_MAX_PRODUCTS = 30_000_000  # for one picture. A wide network is drawn on fewer points.
_MIN_PIXELS, _MAX_POINTS, _GRID_LINES, _LINE_POINTS = 49, 1000, 13, 40


def _from_first_z(state: State, weights: Layers, z: Array) -> Layers:
    """Each hidden layer's activations (units, m), and then the output layer's z."""
    g, layers = algorithm.ACTIVATIONS[state.activation][0], [z]
    for W in weights[1:]:
        layers[-1] = g(layers[-1])
        layers.append(W[:, 1:] @ layers[-1] + W[:, :1])
    return layers


def on_slice(state: State, weights: Layers, xy: Array) -> Layers:
    """The hidden activations and the output z, each (units, m), at xy (m, 2) on the plane."""
    plane, W = state.plane, weights[0]
    if state.input_names:
        z = W[:, 1:] @ input_values(state.input_names, plane.lift(xy)).T + W[:, :1]
    else:
        at_origin = W[:, 0] + W[:, 1:] @ plane.lift((0, 0))[0]
        z = W[:, 1:][:, plane.columns] @ xy.T + at_origin[:, None]
    return _from_first_z(state, weights, z)


def grid_points(xs: Array, ys: Array) -> Array:
    """The places (len(ys) × len(xs), 2), row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def on_grid(state: State, weights: Layers, xs: Array, ys: Array) -> Layers:
    """Like `on_slice`, with each layer as (units, rows, columns) from corner to corner."""
    products = sum(W.size for W in weights[1:]) + 40 * sum(state.sizes[1:])
    side = max(12, math.isqrt(_MAX_PRODUCTS // products))
    xs, ys = (np.linspace(each[0], each[-1], min(len(each), side)) for each in (xs, ys))
    return [a.reshape(-1, len(ys), len(xs)) for a in on_slice(state, weights, grid_points(xs, ys))]


def output_probabilities(z: Array) -> Array:
    """The sigmoid or the softmax of z (outputs, ...), along its first axis."""
    if len(z) == 1:
        return np.asarray(0.5 + 0.5 * np.tanh(z / 2))
    powers = np.exp(z - z.max(axis=0))
    return np.asarray(powers / powers.sum(axis=0))


def image_side(d: int) -> int:
    """The side of the square picture that d features are drawn as, or 0 if they are not one."""
    return math.isqrt(d) if d >= _MIN_PIXELS and math.isqrt(d) ** 2 == d else 0


def sensitivities(state: State, weights: Layers, most: int) -> Layers:
    """∂z/∂x (units, d) at the mean example, for the first `most` units of each layer.

    For the first layer, these are just its weights.
    """
    g, slope = algorithm.ACTIVATIONS[state.activation]
    Z, _ = algorithm.forward(weights, np.array([state.points.typical]), g)
    layers = []
    for index, W in enumerate(weights):
        rows = W[:most, 1:]
        for below in reversed(range(index)):
            rows = (rows * slope(Z[below])) @ weights[below][:, 1:]
        layers.append(rows)
    return layers


class HiddenSpace(NamedTuple):
    """The training examples as the output layer sees them, in two coordinates."""

    rows: Array  # (m,) the examples that are drawn
    xy: Array  # (m, 2)
    axes: tuple[str, str]
    grid: Array | None  # (lines, points, 2): where a square grid on the data's plane goes
    readout: Array | None  # the output layer's matrix on these coordinates, if they decide it


def hidden_space(state: State, weights: Layers) -> HiddenSpace:
    """With no hidden layer, the space is that of the inputs."""
    points, W = state.points, weights[-1]
    count = min(_MAX_POINTS, max(100, 4 * _MAX_PRODUCTS // sum(each.size for each in weights)))
    rows = np.unique(np.linspace(0, len(points) - 1, count).astype(int))

    def last_hidden(X: Array) -> Array:
        inputs = input_values(state.input_names, X)
        z = weights[0][:, 1:] @ inputs.T + weights[0][:, :1]
        return _from_first_z(state, weights, z)[-2].T if state.hidden else inputs

    A = last_hidden(points.X[rows])
    basis, axes = _basis(state, A, np.asarray(points.target)[rows], W)
    grid = None
    if points.d == 2:
        low, high = points.X.min(axis=0), points.X.max(axis=0)
        across, along = np.meshgrid(*(np.linspace(0, 1, n) for n in (_LINE_POINTS, _GRID_LINES)))
        shares = np.concatenate([np.dstack([across, along]), np.dstack([along, across])])
        images = last_hidden((low + shares * (high - low)).reshape(-1, 2))
        grid = (images @ basis).reshape(shares.shape)
    is_decided = len(W) == 1 or A.shape[1] <= 2
    readout = np.column_stack([W[:, 0], W[:, 1:] @ basis]) if is_decided else None
    return HiddenSpace(rows, A @ basis, axes, grid, readout)


def _basis(state: State, A: Array, target: Array, W: Array) -> tuple[Array, tuple[str, str]]:
    """Two directions (units, 2) among the activations A (m, units), and their names."""
    units = A.shape[1]
    if units <= 2:
        names = ("unit 1", "unit 2") if state.hidden else state.input_labels
        return np.eye(units, 2), (names[0], names[1] if units == 2 else "no second unit")
    if len(W) == 1:
        along = W[0, 1:] / (np.linalg.norm(W[0, 1:]) or 1)
        rest = A - A.mean(axis=0)
        rest -= np.outer(rest @ along, along)
        across = _widest(rest[:: 1 + len(rest) * units // 10_000], 1)[:, 0]
        return np.column_stack([along, across]), ("along the output's weights", "across them")
    means = np.array([A[target == c].mean(axis=0) for c in np.unique(target)])
    return _widest(means - means.mean(axis=0), 2), ("direction 1 of the class means", "direction 2")


def _widest(centred: Array, count: int) -> Array:
    """The first principal directions (units, count), signed so that the first row is positive."""
    directions = np.zeros((count, centred.shape[1]))
    found = np.linalg.svd(centred, full_matrices=False)[2][:count]
    directions[: len(found)] = found
    return np.asarray(directions.T * np.where(directions @ centred[0] < 0, -1, 1))
