"""Each slip against a wrong program that is written from its advice."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.grading import checking
from mlchalk.engine.grading.slips import Trials, differ
from mlchalk.engine.topics.neural_network import result

TOPIC = topics.load("neural-network")
WEIGHTS = [[[0.5, 0.5, -0.5], [-1, 1, 0.5]], [[0.5, 2, -1]]]  # the first z of example 1 is 0


def program(bug, state):
    X, y = state.points.X, 1.0 * (state.points.y > 0)
    (b, W), (c, v) = ((np.array(M)[:, 0], np.array(M)[:, 1:]) for M in WEIGHTS)
    c, v, eta = c[0], v[0], state.eta
    is_relu, on = state.activation == "relu", bug != "bias-left-out"
    n = 1 if bug == "summed-loss" else len(X)
    decay = state.lam if bug == "half-penalty" else 2 * state.lam
    bias_decay = decay if bug == "bias-penalised" else 0

    def forward():
        z = X @ W.T + on * b
        a = np.maximum(z, 0) if is_relu else expit(z)
        return z, a, expit(a @ v + on * c)

    for _ in range(state.epochs - (bug == "one-epoch-short")):
        z, a, p = forward()
        out = {"delta-reversed": y - p, "output-slope": (p - y) * p * (1 - p)}.get(bug, p - y)
        new_v = v - eta * (out @ a / n + decay * v)
        at = a if bug == "slope-of-activation" else z
        relu_slope = at >= 0 if bug == "relu-slope-at-zero" else at > 0
        slope = relu_slope if is_relu else expit(at) * (1 - expit(at))
        hidden = np.outer(out, new_v if bug == "updated-too-early" else v)
        hidden = hidden if bug == "slope-left-out" else hidden * slope
        W, b = (
            W - eta * (hidden.T @ X / n + decay * W),
            b - eta * (hidden.sum(0) / n + bias_decay * b),
        )
        v, c = new_v, c - eta * (out.sum() / n + bias_decay * c)
    p, log = forward()[2], {"log-base-2": np.log2, "log-base-10": np.log10}.get(bug, np.log)
    outputs = 2 if bug == "two-outputs" else 1
    count = W.size + outputs * v.size + on * (b.size + outputs)
    return [-log(np.where(y, p, 1 - p)).sum() / n, count, *np.c_[b, W].ravel(), c, *v]


def outputs(result):
    return flatten([result.loss, result.parameter_count, result.trained_weights])


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_gives_what_its_advice_says(slip):
    activation = "relu" if "relu" in slip.name else "sigmoid"
    settings = {"weights": WEIGHTS, "epochs": 3, "penalty": "l2", "lam": 0.1}
    state = TOPIC.start("backpropagation").changed(settings | {"activation": activation})
    right, wrong = outputs(TOPIC.result(state)), outputs(slipped((slip,), state))
    assert right == pytest.approx(program("", state))
    assert wrong == pytest.approx(program(slip.name, state))
    assert differ(wrong, right, 1e-4)


def test_a_slip_is_trained_on_the_same_shuffled_batches():
    state = TOPIC.start().changed({"epochs": 3})
    harmless = next(slip for slip in TOPIC.slips if slip.name == "half-penalty")
    assert outputs(slipped((harmless,), state)) == pytest.approx(outputs(TOPIC.result(state)))


def test_slips_are_not_retrained_on_a_long_run():
    found = checking.check(TOPIC, TOPIC.start(), "loss", "0.123456")
    assert found.verdict == "unexplained" and "summed-loss" in found.untried


def test_a_check_trains_once_for_each_plan_and_reuses_the_tabs_training(monkeypatch):
    state, epochs, train = TOPIC.start().changed({"epochs": 80, "batch": 5}), [], result.train

    def counted(plan, *rest):
        epochs.append(plan.epochs)
        return train(plan, *rest)

    monkeypatch.setattr(result, "train", counted)
    shown = TOPIC.result(state).compute_fast()
    for wanted in [80, 80, 79], [79]:  # an unfinished training is the tab's own
        checking.check(TOPIC, state, "loss", "0.731592", computed=shown)
        assert epochs == wanted
        shown.training.finish()
        epochs.clear()
    right = f"{TOPIC.result(state).loss:.6g}"
    assert checking.check(TOPIC, state, "loss", right, computed=shown).verdict == "correct"


@pytest.mark.parametrize(
    ("activation", "penalty"), [("relu", "none"), ("tanh", "l1"), ("tanh", "l2")]
)
def test_pairs_of_slips_share_a_training_only_where_it_is_the_same(activation, penalty):
    settings = {"weights": WEIGHTS, "epochs": 3, "lam": 0.1}
    state = TOPIC.start("backpropagation").changed(
        settings | {"activation": activation, "penalty": penalty}
    )
    trials = Trials(TOPIC.result, state, "trained_weights")
    for pair in combinations(TOPIC.slips, 2):
        assert not differ(trials.value(pair), slipped(pair, state).trained_weights, 1e-12)
