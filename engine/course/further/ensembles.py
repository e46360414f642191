"""The symbols of the further questions on bagging and AdaBoost."""

from mlchalk.engine.course.notation import Drawn
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _bootstrap(draw: Draw) -> Drawn:
    n = float(draw.rng.integers(3, 5 if draw.small else 30))
    return Instance({"n": n, "N": n}), {"n": n}


def _correlated(draw: Draw) -> Drawn:
    trees, sigma, rho = float(draw.rng.integers(2, 9)), draw.positive()[()], draw.positive()[()] / 4
    return Instance({"T": trees, "sigma": sigma, "rho": rho}), {"T": trees, "σ": sigma, "ρ": rho}


def _boosting(draw: Draw) -> Drawn:
    epsilon = draw.positive()[()] / (10 if draw.small else 4)
    return Instance(dict.fromkeys(("epsilon", "eps"), epsilon)), {"ε": epsilon}


NOTATIONS = {
    "bootstrap": Symbols({"n": "the number of training examples"}, _bootstrap),
    "correlated": Symbols(
        {
            "T": "the number of trees",
            "sigma": "the standard deviation σ of one tree's prediction",
            "rho": "the correlation ρ of two trees' predictions",
        },
        _correlated,
    ),
    "boosting": Symbols({"epsilon": "the stump's weighted error ε"}, _boosting),
}
