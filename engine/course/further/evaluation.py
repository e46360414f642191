"""The symbols of the further questions on evaluating a classifier."""

from mlchalk.engine.course.notation import Drawn
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _counts(draw: Draw) -> Drawn:
    counts = draw.rng.permutation(6 if draw.small else 60)[:4] + 1.0
    values = dict(zip(("TP", "FP", "FN", "TN"), counts, strict=True))
    return Instance(values), values


def _rates(draw: Draw) -> Drawn:
    shares = (draw.rng.permutation(9)[:3] + 1) / 10 if draw.small else draw.rng.uniform(0.1, 0.9, 3)
    values = dict(zip(("p", "TPR", "FPR"), shares, strict=True))
    return Instance(values), values


def _costs(draw: Draw) -> Drawn:
    values = {"a": draw.positive()[()], "b": 3 + draw.positive()[()]}
    return Instance(values), values


NOTATIONS = {
    "evaluation-counts": Symbols(
        {"TP, FP": "the true and false positives", "TN, FN": "the true and false negatives"},
        _counts,
    ),
    "evaluation-rates": Symbols(
        {
            "p": "the share of the examples that are positive",
            "TPR, FPR": "the true and false positive rates",
        },
        _rates,
    ),
    "evaluation-costs": Symbols(
        {"a": "the cost of a false positive", "b": "the cost of a false negative"}, _costs
    ),
}
