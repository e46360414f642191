"""The symbols of the further questions on bias and variance."""

from mlchalk.engine.course.notation import Drawn
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _shrunk_mean(draw: Draw) -> Drawn:
    (c, sigma), mu, n = draw.positive(2), draw.real()[()] or 1.0, draw.n + 1
    values = {"c": c, "mu": mu, "sigma": sigma, "n": n}
    return Instance(values), {"c": c, "μ": mu, "σ": sigma, "n": n}


NOTATIONS = {
    "shrunk-mean": Symbols(
        {
            "c": "the factor",
            "mu, sigma": "the mean μ and the standard deviation σ of a response",
            "n": "the number of responses",
        },
        _shrunk_mean,
    )
}
