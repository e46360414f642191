import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.k_means import TOPIC

X = np.random.default_rng(5).normal(size=(40, 2)).round(2)
STATE = TOPIC.state().changed({"points": Dataset.of(X), "start": X[:3]})


def student(slip=""):
    mu, before, first = X[:3].copy(), None, None
    while True:
        gaps = X[:, None] - mu
        c = (abs(gaps) if slip == "manhattan" else gaps**2).sum(axis=2).argmin(axis=1)
        if before is not None and (c == before).all():
            break
        for j in range(3):
            own = [*X[c == j], mu[j]] if slip == "old-centre-counted" else X[c == j]
            mu[j] = np.sum(own, axis=0) / (len(X) if slip == "divided-by-all" else len(own))
        before, first = c, mu.copy() if first is None else first
        if slip == "stopped-after-one-move":
            break
    power = 1 if slip == "distances-not-squared" else 2
    J = (np.linalg.norm(X - mu[c], axis=1) ** power).sum() / (
        len(X) if slip == "mean-for-sum" else 1
    )
    chosen = X[2:3] if slip == "last-centre-only" else X[:3]
    D = np.linalg.norm(X[:, None] - chosen, axis=2).min(axis=1) ** power
    return {"first_centres": first, "inertia": J, "seeding_chances": D / D.sum()}


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    wrong, right, result = student(slip.name), student(), slipped((slip,), STATE)
    for name, value in wrong.items():
        np.testing.assert_allclose(getattr(result, name), value, atol=1e-12)
    assert not all(np.allclose(wrong[name], right[name]) for name in wrong)
