"""Each slip against a program written from its advice."""

import numpy as np
import pytest
from sklearn.model_selection import KFold

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.bias_variance import TOPIC

STATE = TOPIC.start("bias").changed({"count": 11, "degree": 2, "folds": 3})
x, y, SIGMA, Z = STATE.points.x, STATE.points.y, STATE.noise, STATE.probe[0]
OUR_FOLDS = [TOPIC.result(STATE).folds == number for number in range(3)]


def split(degree=2, power=2, noise=SIGMA**2, adds_noise=True):
    weights = np.polyval(np.polyfit(x, np.eye(len(x)), degree), Z)
    bias = (weights @ np.sin(np.pi * x) - np.sin(np.pi * Z)) ** power
    variance = noise * weights @ weights
    return bias, variance, bias + variance + adds_noise * noise


def squares(folds=OUR_FOLDS, degree=2, leaks=False):
    fits = (np.polyfit(x[~out | leaks], y[~out | leaks], degree) for out in folds)
    return [(np.polyval(fit, x[out]) - y[out]) ** 2 for fit, out in zip(fits, folds, strict=True)]


BLOCKS = [np.isin(range(11), rows) for _, rows in KFold(3).split(x)]
PROGRAMS = [
    ("degree-one-less", "probe_split", split(degree=1)),
    ("degree-one-less", "cv_mse", np.concatenate(squares(degree=1)).mean()),
    ("bias-not-squared", "probe_split", split(power=1)),
    ("sigma-not-squared", "probe_split", split(noise=SIGMA)),
    ("noise-left-out", "probe_split", split(adds_noise=False)),
    ("sum-for-mean", "cv_mse", np.concatenate(squares()).sum()),
    ("root-mean", "cv_mse", np.concatenate(squares()).mean() ** 0.5),
    ("trained-on-all", "cv_mse", np.concatenate(squares(leaks=True)).mean()),
    ("fold-means-averaged", "cv_mse", np.mean([each.mean() for each in squares()])),
    ("folds-in-order", "cv_mse", np.concatenate(squares(BLOCKS)).mean()),
]


@pytest.mark.parametrize("name, output, wrong", PROGRAMS)
def test_a_slip_gives_what_its_program_gives(name, output, wrong):
    result = slipped([slip for slip in TOPIC.slips if slip.name == name], STATE)
    assert getattr(result, output) == pytest.approx(wrong)


def test_every_slip_has_a_program():
    assert {name for name, *_ in PROGRAMS} == {slip.name for slip in TOPIC.slips}
