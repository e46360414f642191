"""Each slip gives what a student gets who does what its advice describes."""

import numpy as np
import pytest
from sklearn import metrics

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.evaluation import TOPIC
from mlchalk.engine.topics.evaluation.scores import scored

Y = np.arange(40) % 3 == 0
S = np.random.default_rng(2).normal(0.4 + 0.2 * Y, 0.2).round(1)
SETTINGS = {"points": scored(S, Y), "false_positive_cost": 2, "false_negative_cost": 5}
PAIRS = S[Y, None] - S[~Y]
PRECISIONS, RECALLS, _ = metrics.precision_recall_curve(Y, S)


def three(truth, called):
    return metrics.precision_recall_fscore_support(truth, called, average="binary")[:3]


STUDENTS = {
    "strict-threshold": ("precision_recall_f1", lambda: three(Y, S > 0.5)),
    "errors-swapped": ("precision_recall_f1", lambda: three(S >= 0.5, Y)),
    "other-class": ("precision_recall_f1", lambda: three(~Y, S < 0.5)),
    "arithmetic-mean": ("f1", lambda: np.mean(three(Y, S >= 0.5)[:2])),
    "ties-count-nothing": ("auc", lambda: (PAIRS > 0).mean()),
    "ties-count-whole": ("auc", lambda: (PAIRS >= 0).mean()),
    "ranked-backwards": ("auc", lambda: metrics.roc_auc_score(Y, -S)),
    "auc-of-predictions": ("auc", lambda: metrics.roc_auc_score(Y, S >= 0.5)),
    "interpolated-precision": (
        "average_precision",
        lambda: np.mean([max(Y[t <= S].mean() for t in S[s >= S]) for s in S[Y]]),
    ),
    "trapezoid-precision": ("average_precision", lambda: metrics.auc(RECALLS, PRECISIONS)),
    "costs-swapped": ("cost", lambda: 5 * (S[~Y] >= 0.5).sum() + 2 * (S[Y] < 0.5).sum()),
}


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    (output, student), state = STUDENTS[slip.name], TOPIC.state().changed(SETTINGS)
    found = getattr(slipped((slip,), state), output)
    assert found == pytest.approx(student())
    assert found != pytest.approx(getattr(TOPIC.result(state), output))
