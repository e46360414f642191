"""The symbols of the further questions on neural networks."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlchalk.engine.course.notation import Drawn, plain
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.shapes import applied
from mlchalk.engine.grading.symbols import Draw, Symbols
from mlchalk.engine.numerics.sigmoid import sigmoid


def _one_hidden_layer(draw: Draw) -> Drawn:
    """g is a random polynomial, so that no formula for one activation's g′ passes."""
    x, W = draw.real(draw.d), draw.real(draw.n, draw.d)
    b, v, c, y = draw.real(draw.n), draw.real(draw.n), float(draw.real()), draw.labels(0)[0]
    g = np.polynomial.Polynomial([0, 0, 1] if draw.small else draw.positive(3) / 4)
    if draw.small:  # a small z keeps the sigmoid away from 0 and 1
        b = draw.rng.choice([-0.5, 0.5], draw.n) - W @ x
    z = W @ x + b
    p = float(sigmoid(v @ g(z) + c))
    values = {"x": x, "y": y, "W": W, "b": b, "v": v, "c": c, "z": z, "a": g(z), "p": p}
    functions = {"g": partial(applied, g), "g'": partial(applied, g.deriv())}
    functions |= dict.fromkeys(("sigma", "sigmoid"), partial(applied, sigmoid))
    quoted = {"z": plain(z), "v": plain(v), "p": p, "y": y}
    return Instance(values, functions), quoted | {"g(z)": "z²" if draw.small else "a random curve"}


def _hidden_delta(draw: Draw) -> Drawn:
    x, delta, W = draw.real(draw.d), draw.real(draw.n), draw.real(draw.n, draw.d)
    lam = float(draw.positive())
    quoted = {"x": plain(x), "δ": plain(delta), "W": W, "λ": lam}
    return Instance({"x": x, "delta": delta, "W": W, "lambda": lam}), quoted


def _softmax(draw: Draw) -> Drawn:
    k = max(2, draw.n)
    x, W, b = draw.real(draw.d), draw.real(k, draw.d) / 4, draw.real(k) / 4
    z, y = W @ x + b, np.eye(k)[draw.rng.integers(k)]
    p = np.exp(z) / np.exp(z).sum()
    values = {"x": x, "y": y, "W": W, "b": b, "z": z, "p": p}
    functions = {"softmax": lambda scores: np.exp(scores) / np.exp(scores).sum()}
    return Instance(values, functions), {"x": plain(x), "p": p, "y": y}


def _with_entrywise_star(instance: Instance) -> Instance:
    return replace(instance, star_is_entrywise=True)


NOTATIONS = {
    "one-hidden-layer": Symbols(
        {
            "x, y": "the example, a column, and its label",
            "W, b": "the hidden layer's weights and biases",
            "z, a": "its weighted sums and activations, as columns",
            "v, c": "the output's weights, a column, and its bias",
            "p": "the output",
            "g( ), g'( )": "the activation function and its derivative",
        },
        _one_hidden_layer,
        (_with_entrywise_star,),
    ),
    "hidden-delta": Symbols(
        {
            "delta": "the column δ",
            "x": "the example, a column",
            "W": "the weights, with a row for each unit",
            "lambda": "the penalty's strength λ",
        },
        _hidden_delta,
    ),
    "softmax": Symbols(
        {
            "x": "the example, a column",
            "y": "its class, as a one-hot column",
            "W, b": "the weights, with a row for each class, and the biases",
            "z, p": "the scores and the probabilities, as columns",
        },
        _softmax,
    ),
}
