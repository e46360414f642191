"""Each slip against a program that is written from its advice alone."""

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.ensembles import TOPIC
from tests.engine.topics.ensembles.students import POINTS, adaboost, out_of_bag_error

STATE = TOPIC.state().changed({"points": POINTS, "rounds": 4})


@pytest.mark.parametrize("slip", TOPIC.slips[:8], ids=lambda slip: slip.name)
def test_a_slip_in_boosting(slip):
    found = slipped((slip,), STATE.changed({"method": "adaboost"}))
    run = adaboost(slip.name, rounds=4)
    assert found.alphas == pytest.approx(run["alphas"], 1e-3)
    assert found.weights == pytest.approx(run["weights"][-1][::-1], 1e-3)
    assert found.alphas != pytest.approx(adaboost(rounds=4)["alphas"], 1e-3)


@pytest.mark.parametrize("slip", TOPIC.slips[8:], ids=lambda slip: slip.name)
def test_a_slip_in_the_out_of_bag_error(slip):
    result = TOPIC.result(STATE)
    run = (
        result.finished()[0].predictions(4),
        list(map(np.flatnonzero, result.draws())),
        POINTS.target,
    )
    assert result.oob_error == pytest.approx(out_of_bag_error(*run))
    assert (
        slipped((slip,), STATE).oob_error
        == pytest.approx(out_of_bag_error(*run, slip.name))
        != result.oob_error
    )
