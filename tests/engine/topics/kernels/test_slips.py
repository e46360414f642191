"""Each slip gives what a student gets who does what its advice describes."""

from math import factorial

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.kernels import TOPIC

x, z, SIGMA, ORDER = np.array([1.0, 0.5]), np.array([-0.4, 2.0]), 1.7, 3
X, Z = np.array([x, z, (0.3, -1.1)]), np.array([(2.0, 1), (-1, 3), (0, -2)])
SETTINGS = {"probe": x, "partner": z, "sigma": SIGMA, "order": ORDER, "points": Dataset.of(X)}
SETTINGS |= {"formula": "dot(x, z) - 2", "inputs": X, "targets": Z}
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def gaussian_factors(slip):
    width = {"two-sigma-squared": 2 * SIGMA**2, "sigma-unsquared": SIGMA}.get(slip, SIGMA**2)
    power = 1 if slip == "distance-unsquared" else 2
    cross = x @ z if slip == "half-cross-term" else 2 * x @ z
    return np.exp(
        np.divide([-(np.linalg.norm(x) ** power), -(np.linalg.norm(z) ** power), cross], width)
    )


def gaussian_value(slip):
    width = {"two-sigma-squared": 2 * SIGMA**2, "sigma-unsquared": SIGMA}.get(slip, SIGMA**2)
    return np.exp(-(np.linalg.norm(x - z) ** (1 if slip == "distance-unsquared" else 2)) / width)


def partial_sum(slip):
    first = 1 if slip == "constant-term-left-out" else 0
    powers = range(first, ORDER if slip == "one-term-short" else ORDER + 1)
    K = x @ z - 2
    return sum(K**j if slip == "factorial-left-out" else K**j / factorial(j) for j in powers)


def smallest_eigenvalue(slip):
    values = np.linalg.eigvalsh(X @ X.T - 2)
    if slip == "eigenvalue-nearest-zero":
        return min(values, key=abs)
    return values[-1] if slip == "largest-eigenvalue" else values[0]


def joined_gram(slip):
    return X @ X.T if slip == "inputs-for-features" else Z @ Z.T


CASES = [  # the slip, the view, and the student's computation of the output of that name
    ("two-sigma-squared", "gaussian", gaussian_factors),
    ("two-sigma-squared", "gaussian", gaussian_value),
    ("sigma-unsquared", "gaussian", gaussian_factors),
    ("sigma-unsquared", "gaussian", gaussian_value),
    ("distance-unsquared", "gaussian", gaussian_factors),
    ("distance-unsquared", "gaussian", gaussian_value),
    ("half-cross-term", "gaussian", gaussian_factors),
    ("factorial-left-out", "taylor", partial_sum),
    ("constant-term-left-out", "taylor", partial_sum),
    ("one-term-short", "taylor", partial_sum),
    ("eigenvalue-nearest-zero", "test", smallest_eigenvalue),
    ("largest-eigenvalue", "test", smallest_eigenvalue),
    ("inputs-for-features", "three", joined_gram),
]


@pytest.mark.parametrize(("name", "show", "student"), CASES)
def test_a_slip_does_what_its_advice_says(name, show, student):
    state = TOPIC.state().changed(SETTINGS | {"show": show})
    right = getattr(TOPIC.result(state), student.__name__)
    wrong = getattr(slipped((SLIPS[name],), state), student.__name__)
    np.testing.assert_allclose(right, student(None))
    np.testing.assert_allclose(wrong, student(name))
    assert not np.allclose(wrong, right, rtol=1e-3)


def test_every_slip_is_tested():
    assert {name for name, _, _ in CASES} == set(SLIPS)
