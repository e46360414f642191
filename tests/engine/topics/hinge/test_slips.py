"""Each slip against the wrong working that its advice describes."""

import numpy as np
import pytest

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.hinge import TOPIC

X = np.array([(3, 1), (1, 1), (1, 2), (-1, 1), (-2, 0), (2, 4), (-1, -2), (1, 0)])
Y = np.array([1, 1, 1, 1, -1, -1, -1, -1])
W, LAM = np.array([1, -0.5]), 0.3
SCORES = X @ W
LOSSES, PENALTY = np.maximum(0, 1 - Y * SCORES), LAM * W @ W
WRONG = {
    "sum-for-mean": ("objective", LOSSES.sum() + PENALTY),
    "half-penalty": ("objective", LOSSES.mean() + PENALTY / 2),
    "norm-not-squared": ("objective", LOSSES.mean() + LAM * np.linalg.norm(W)),
    "label-left-out": ("objective", np.maximum(0, 1 - SCORES).mean() + PENALTY),
    "negative-losses": ("objective", (1 - Y * SCORES).mean() + PENALTY),
    "margin-left-out": ("objective", np.maximum(0, -Y * SCORES).mean() + PENALTY),
    "zero-is-positive": ("mistakes", sum(np.where(SCORES >= 0, 1, -1) != Y)),
    "mistakes-counted-too": ("margin_mistakes", sum(LOSSES > 0)),
}


def test_every_slip_is_tested():
    assert set(WRONG) == {slip.name for slip in TOPIC.slips}


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    output, wrong = WRONG[slip.name]
    state = TOPIC.state().changed({"points": Dataset.of(X, Y), "w": W, "lam": LAM})
    assert getattr(slip.result(state), output) == pytest.approx(wrong)
    assert getattr(TOPIC.result(state), output) != pytest.approx(wrong)
