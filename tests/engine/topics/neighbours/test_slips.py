"""Each slip gives what a student gets who does what its advice describes."""

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.neighbours import TOPIC

RNG = np.random.default_rng(4)
X, Y, PROBE, K = RNG.integers(0, 7, (40, 2)) * (1, 3), RNG.choice([-1, 1], 40), (2, 4), 4


def student(slip, is_scaled):
    """The probe's distances, the leave-one-out predictions and their errors."""
    spread = X.std(axis=0, ddof=int(slip == "sample-deviation"))
    spread = spread**2 if slip == "divided-by-variance" else spread
    spread = spread if is_scaled and slip != "scaling-left-out" else 1

    def distances(z):
        gaps = np.abs(X - z) / spread
        if slip == "other-distance":
            return gaps.sum(axis=1)
        return (gaps**2).sum(axis=1) ** (1 if slip == "root-left-out" else 0.5)

    predictions = []
    for i, x in enumerate(X):
        d = distances(x).round(9)
        rows = sorted(range(40), key=lambda j: (d[j], -j if slip == "later-row" else j))
        labels = Y[[j for j in rows if j != i or slip == "self-included"][:K]]
        predictions.append(
            np.sign(labels.sum()) or (-1 if slip == "tie-to-first-class" else labels[0])
        )
    errors = (predictions == Y) if slip == "counted-right" else (predictions != Y)
    return [*np.sort(distances(PROBE))[:K], *predictions, errors.sum()]


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
@pytest.mark.parametrize("is_scaled", [False, True])
def test_a_slip_does_what_its_advice_says(slip, is_scaled):
    scaling = "standard" if is_scaled else "none"
    settings = {"points": Dataset.of(X, Y), "k": K, "probe": PROBE, "scaling": scaling}
    result = slipped((slip,), TOPIC.state().changed(settings))
    found = [
        *result.probe_distances,
        *result.leave_one_out_predictions,
        result.leave_one_out_errors,
    ]
    assert found == pytest.approx(student(slip.name, is_scaled))
    assert not is_scaled or found != pytest.approx(student("", is_scaled))
