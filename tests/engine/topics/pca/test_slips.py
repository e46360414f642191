import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.pca import TOPIC

X = np.array([(1.0, 2), (4, 3), (6, 9), (2, 7), (8, 5)]) * (1, 2)
STATE = TOPIC.state().changed({"points": Dataset.of(X), "direction": (3, 4)})


def student(slip=""):
    data = (X - X.mean(axis=0)) / X.std(axis=0) if slip == "standardised" else X
    mu = np.zeros(2) if slip == "not-centred" else data.mean(axis=0)
    divisor = {"unbiased-covariance": 4, "sum-not-divided": 1}.get(slip, 5)
    S = (data - mu).T @ (data - mu) / divisor
    values, vectors = np.linalg.eigh(S)
    order = [0, 1] if slip == "smallest-first" else [1, 0]
    u, v = vectors[:, order[0]], np.array([3, 4]) / (1 if slip == "direction-not-unit" else 5)
    rebuilt = u * (u @ (data[0] - mu)) + (0 if slip == "mean-not-added" else mu)
    return [
        *values[::-1] ** (0.5 if slip == "deviations-for-variances" else 1),
        v @ S @ v,
        *rebuilt,
    ]


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    result = slipped((slip,), STATE)
    found = [*result.variances, result.variance_kept, *result.row_rebuilt]
    assert found == pytest.approx(student(slip.name))
    assert found != pytest.approx(student())
