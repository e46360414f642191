import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading.instances import expression, instances

TRUTH, PREDICTED = [1, 0, 1, 0], [1, 1, 0, 0]  # a TP, an FP, an FN and a TN


def evaluated(name):
    formula = questions.find(f"further-evaluation-{name}")[1].answer
    right = expression(formula.symbols, normalise(formula.right))
    return [(each.values, right.at(each)) for each in instances(formula.symbols)]


def test_the_formulas_agree_with_direct_calculation():
    for v, found in evaluated("f1"):
        weights = [v["TP"], v["FP"], v["FN"], v["TN"]]
        assert found == pytest.approx(f1_score(TRUTH, PREDICTED, sample_weight=weights))
    for v, found in evaluated("precision"):
        weights = np.outer([v["p"], 1 - v["p"]], [1, 1]) * [
            [v["TPR"], 1 - v["TPR"]],
            [v["FPR"], 1 - v["FPR"]],
        ]
        assert found == pytest.approx(
            precision_score(TRUTH, PREDICTED, sample_weight=weights.T.ravel())
        )
    s = np.linspace(0, 1, 1001)
    for v, found in evaluated("threshold"):
        costs = np.cumsum(v["b"] * s) - np.cumsum(v["a"] * (1 - s))  # of calling these negative
        assert found == pytest.approx(s[costs.argmin()], abs=0.002)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f1", "2TP/(2TP+FP+FN)"),
        ("f1", r"F_1 = \frac{2\,TP}{2\,TP + FP + FN}"),
        ("f1", r"\frac{2\text{TP}}{2\text{TP} + \text{FP} + \text{FN}}"),
        ("f1", "TP / (TP + 0.5*(FP + FN))"),
        ("f1", "2 / ((TP+FP)/TP + (TP+FN)/TP)"),
        ("f1", "2 P R / (P + R) where P = TP/(TP+FP), R = TP/(TP+FN)"),
        ("precision", "p*TPR/(p*TPR + (1-p)*FPR)"),
        (
            "precision",
            r"\frac{p \cdot \mathrm{TPR}}{p \cdot \mathrm{TPR} + (1-p) \cdot \mathrm{FPR}}",
        ),
        ("precision", "1 / (1 + (1 − p)·FPR / (p·TPR))"),
        ("precision", "TPR p / (FPR + p (TPR - FPR))"),
        ("precision", "pTPR/(pTPR + (1-p)FPR)"),
        ("precision", "precision = TPR / (TPR + FPR (1/p - 1))"),
        ("threshold", "a/(a+b)"),
        ("threshold", r"t = \frac{a}{a + b}"),
        ("threshold", "1/(1 + b/a)"),
        ("threshold", "1 − b/(a + b)"),
        ("threshold", "a (a+b)^-1"),
        ("threshold", "threshold = 1/(b/a + 1)"),
    ],
)
def test_a_right_answer_is_read_in_each_spelling(name, text):
    part = questions.find(f"further-evaluation-{name}")[1]
    assert attempts.judge(part, text).verdict == "correct"
