import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from tests.problem_pages import Page

pytestmark = pytest.mark.parametrize("seed", range(2))


def shown(kind, seed):
    page = Page("evaluation", kind, seed)
    return page, page.column(1), np.array([row[2] == "positive" for row in page.problem.given.rows])


def test_the_counts_and_rates(seed):
    page, s, y = shown("rates", seed)
    said = s >= page.read("at least …. ")
    (TN, FP), (FN, TP) = metrics.confusion_matrix(y, said)
    rates = metrics.precision_recall_fscore_support(y, said, average="binary")[:3]
    assert page.right == [(TP, FP, FN, TN), approx(rates)]


def test_the_roc_curve(seed):
    page, s, y = shown("auc", seed)
    fpr, tpr, thresholds = metrics.roc_curve(y, s, drop_intermediate=False)
    (at,) = np.flatnonzero(thresholds == page.read("for the threshold …?"))
    assert page.right[0] == approx((fpr[at], tpr[at]))
    assert page.right[1] == approx(metrics.roc_auc_score(y, s))


def test_the_average_precision(seed):
    page, s, y = shown("average-precision", seed)
    assert page.right[0] == approx([y[s >= t].mean() for t in sorted(s[y], reverse=True)])
    assert page.right[1] == approx(metrics.average_precision_score(y, s))


def test_the_least_cost(seed):
    page, s, y = shown("cost", seed)
    prices = page.read("positive costs …, a false negative costs …,")
    errors = [(np.sum(s[~y] >= t), np.sum(s[y] < t)) for t in (*s, 2)]
    best = min(errors, key=prices.dot)
    assert page.right == [best, prices @ best]


def test_the_formulas_for_a_rare_class(seed):
    page = Page("evaluation", "base-rate", seed)
    tpr, fpr = page.read("rate of … and a false positive rate of …. ")
    for v, found in page.formulas():
        shares = np.array([[tpr, 1 - tpr], [fpr, 1 - fpr]]) * [[v["p"]], [1 - v["p"]]]
        assert found == approx([shares.trace(), shares[0, 0] / shares[:, 0].sum()])
