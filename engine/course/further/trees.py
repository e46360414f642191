"""The symbols of the further questions on decision trees."""

from mlchalk.engine.course.notation import Drawn
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _class_share(draw: Draw) -> Drawn:
    p = draw.rng.choice([0.2, 0.25, 0.75]) if draw.small else draw.rng.uniform(0.05, 0.95)
    return Instance({"p": p}), {"p": p}


def _split(draw: Draw) -> Drawn:
    (a, b), (left, right) = draw.rng.permutation(9)[:2] + 1.0, draw.positive(2) / 5
    values = {
        "a": a,
        "b": b,
        "L": left,
        "R": right,
        "H": max(left, right) + draw.positive()[()] / 10,
    }
    return Instance(values), values


def _subtree(draw: Draw) -> Drawn:
    below, saved, leaves = 1.0 * draw.rng.integers((1, 1, 3), (6, 9, 9))
    values = {"R": below + saved, "S": below, "k": leaves}
    return Instance(values), values


NOTATIONS = {
    "class-share": Symbols({"p": "the share of the examples in one class"}, _class_share),
    "split": Symbols(
        {
            "H": "the impurity of the node",
            "L, R": "the impurities of the left and the right branch",
            "a, b": "the numbers of examples that go left and right",
        },
        _split,
    ),
    "subtree": Symbols(
        {
            "R": "the errors of the node as a single leaf",
            "S": "the errors of its subtree",
            "k": "the number of leaves of its subtree",
        },
        _subtree,
    ),
}
