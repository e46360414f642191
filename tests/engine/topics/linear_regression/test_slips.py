"""Each slip against a program written from its advice."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.linear_regression import TOPIC

x, y, LAM, ETA = np.array([0.0, 1, 3, 4]), np.array([2.0, 1, 5, 9]), 3, 0.01
X = np.column_stack([np.ones(4), x])


def ridge(loss=1, penalty=(0, LAM)):
    return np.linalg.solve(loss * X.T @ X + np.diag(penalty), loss * X.T @ y)


def descend(factor=2, lam_b=0, lam_w=LAM, eta=ETA, fits_b=True, in_turn=False):
    b = w = 0
    for _ in range(3):
        new_b = b - fits_b * eta * (factor * (b + w * x - y).sum() + 2 * lam_b * b)
        w -= eta * (factor * ((new_b if in_turn else b) + w * x - y) @ x + 2 * lam_w * w)
        b = new_b
    return b, w


RAW_SLOPE = x @ y / (x @ x + LAM)
PROGRAMS = [
    ("half-loss", "theta", ridge(loss=0.5)),
    ("half-loss", "batch_theta", descend(factor=1)),
    ("mean-loss", "theta", ridge(loss=1 / 4)),
    ("mean-loss", "batch_theta", descend(factor=2 / 4)),
    ("half-penalty", "theta", ridge(penalty=(0, LAM / 2))),
    ("half-penalty", "batch_theta", descend(lam_w=LAM / 2)),
    ("intercept-left-out", "theta", (0, RAW_SLOPE)),
    ("intercept-left-out", "batch_theta", descend(fits_b=False)),
    ("intercept-penalised", "theta", ridge(penalty=(LAM, LAM))),
    ("intercept-penalised", "batch_theta", descend(lam_b=LAM)),
    ("not-centred", "theta", (y.mean() - RAW_SLOPE * x.mean(), RAW_SLOPE)),
    ("intercept-last", "theta", ridge()[::-1]),
    ("gradient-added", "batch_theta", descend(eta=-ETA)),
    ("intercept-updated-first", "batch_theta", descend(in_turn=True)),
    ("root-mean", "mse", np.sqrt(np.mean((X @ ridge() - y) ** 2))),
]


def with_slips(*names, penalty="ridge", lam=LAM):
    settings = {"points": np.column_stack([x, y]).tolist(), "penalty": penalty, "lam": lam}
    state = TOPIC.state().changed({**settings, "eta": ETA, "epochs": 3})
    return slipped([slip for slip in TOPIC.slips if slip.name in names], state)


@pytest.mark.parametrize("name, output, wrong", PROGRAMS)
def test_a_slip_gives_what_its_program_gives(name, output, wrong):
    assert getattr(with_slips(name), output) == pytest.approx(wrong)


def test_every_slip_has_a_program():
    assert {name for name, *_ in PROGRAMS} == {slip.name for slip in TOPIC.slips}


def test_two_slips_are_scikit_learns_convention_for_the_lasso():
    theirs = with_slips("half-loss", "mean-loss", penalty="lasso", lam=0.7)
    assert theirs.w == pytest.approx(Lasso(0.7).fit(x[:, None], y).coef_)
