"""The symbols of the further questions on linear regression."""

import numpy as np

from mlchalk.engine.course.notation import Drawn, over_examples, plain, quoted_examples
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _least_squares(draw: Draw) -> Drawn:
    """X has independent columns, so that XᵀX has an inverse."""
    n = max(draw.n, draw.d + 1)
    X = draw.real(n, draw.d)
    while np.linalg.cond(X) > 100:
        X = draw.real(n, draw.d)
    y, w, lam = draw.real(n), draw.real(draw.d), draw.positive()[()]
    quoted = (quoted_examples(X) if n <= 4 else {"X": X}) | {"y": y, "w": plain(w), "λ": lam}
    return over_examples(X, {"y": y, "Y": y, "w": w, "lambda": lam}), quoted


def _one_weight(draw: Draw) -> Drawn:
    a, c, lam = draw.positive(3)
    values = {"a": a, "c": c * draw.rng.choice([0.1, 0.5, 2]), "lambda": lam}
    return Instance(values), {"a": a, "c": values["c"], "λ": lam}


NOTATIONS = {
    "least-squares": Symbols(
        {
            "X": "the matrix with an example in each row",
            "x_i, y_i": "one example, as a column, and its response",
            "y": "the column of responses",
            "w": "the column of weights",
            "lambda, I": "the strength λ of the penalty, and the identity",
        },
        _least_squares,
    ),
    "one-weight": Symbols(
        {"a, c": "the two sums", "lambda": "the strength λ of the penalty"}, _one_weight
    ),
}
