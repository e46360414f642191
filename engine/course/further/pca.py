"""The symbols of the further questions on principal component analysis."""

import numpy as np

from mlchalk.engine.course.notation import Drawn, over_examples, plain, quoted_examples
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _one_direction(draw: Draw) -> Drawn:
    X, u = draw.real(draw.n, draw.d), draw.real(draw.d)
    mu, u = X.mean(axis=0), u / np.linalg.norm(u)
    values = {"mu": mu, "u": u, "S": (X - mu).T @ (X - mu) / draw.n}
    return over_examples(X, values), quoted_examples(X) | {"u": plain(u)}


def _several_directions(draw: Draw) -> Drawn:
    d = draw.d + 1
    x, mu = draw.real(d), draw.real(d)
    U = np.eye(d)[:, :-1] if draw.small else np.linalg.qr(draw.real(d, d))[0][:, : max(2, d - 2)]
    return Instance({"x": x, "mu": mu, "U": U}), {"x": x, "μ": mu, "U": U}


NOTATIONS = {
    "one-direction": Symbols(
        {
            "x_i": "example i, a column",
            "mu": "the mean μ of the examples",
            "u": "a direction of length 1, a column",
            "S": "the covariance matrix",
            "n": "the number of examples",
        },
        _one_direction,
    ),
    "several-directions": Symbols(
        {"x, mu": "an example and the mean, as columns", "U": "the directions, as its columns"},
        _several_directions,
    ),
}
