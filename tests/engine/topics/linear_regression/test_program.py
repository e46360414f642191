"""Whole programs as students write them, with a switch for each bug."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, SGDRegressor

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.linear_regression import TOPIC

RIDGE = TOPIC.start("sparse").changed({"penalty": "ridge", "lam": 5, "eta": 0.002})
LINE = TOPIC.start("descent").changed({"start": (0, 0), "shuffle": False})


def closed_form(bug="", ones_last=False, dtype=float):
    features, y = RIDGE.points.X.astype(dtype), RIDGE.points.y.astype(dtype)
    ones = np.ones((len(y), 1), dtype)
    X = np.hstack([features, ones] if ones_last else [ones, features])
    penalty = np.eye(X.shape[1], dtype=dtype) * (5 * len(y) if bug == "mean" else 5)
    if bug != "bias penalised":
        penalty[-ones_last, -ones_last] = 0
    theta = np.linalg.inv(X.T @ X + (penalty**2 if bug == "squared" else penalty)) @ X.T @ y
    y_pred = X @ theta - (bug == "no bias in predictions") * theta[-ones_last]
    mse = np.mean((y - y_pred) ** 2) ** (0.5 if bug == "root" else 1)
    return {"X": X, "y": y, "theta": theta, "y_pred": y_pred, "mse": mse}


def by_descent(bug="", lr=LINE.eta, stochastic=False):
    x, t = LINE.points.x, LINE.points.y
    w = b = 0.0
    ws, bs = [w], [b]
    for _ in range(12):
        for rows in np.arange(len(x))[:, None] if stochastic else [slice(None)]:
            scale = 1 / len(x) if bug == "half mean" else 2
            step_b = lr * scale * np.sum(w * x[rows] + b - t[rows]) * (bug != "b fixed")
            seen_b = b - step_b if bug == "in turn" else b
            w -= lr * scale * (w * x[rows] + seen_b - t[rows]) @ x[rows] + (bug == "decay") * w / 50
            b -= step_b
            ws.append(w)
            bs.append(b)
    return {"x": x, "y": t, "w": w, "b": b, "w_history": ws, "b_history": bs, "lr": lr}


def causes(report):
    return " ".join(stage.finding.cause for stage in report.stages)


@pytest.mark.parametrize("options", [{}, {"ones_last": True}, {"dtype": np.float32}])
def test_a_right_closed_form_is_right_at_every_stage(options):
    report = check_run(TOPIC, RIDGE, closed_form(**options))
    assert [stage.finding.status for stage in report.stages] == ["right"] * 5


@pytest.mark.parametrize(
    "bug, stage, words",
    [
        ("bias penalised", "weights", "penalised the intercept"),
        ("mean", "weights", "divided the sum of squares by n"),
        ("squared", "weights", ""),
        ("no bias in predictions", "predictions", "left the intercept b out"),
        ("root", "error", "square root"),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, words):
    report = check_run(TOPIC, RIDGE, closed_form(bug))
    assert report.wrong_stages == [stage]
    assert words in causes(report)


@pytest.mark.parametrize("stochastic", [False, True])
def test_right_descent_is_right_before_it_converges(stochastic):
    report = check_run(TOPIC, LINE, by_descent(stochastic=stochastic))
    assert [stage.finding.status for stage in report.stages[:4]] == ["right"] * 4


@pytest.mark.parametrize(
    "bug, words",
    [
        ("half mean", "half the sum"),
        ("b fixed", "did not fit the intercept"),
        ("in turn", "used the new b"),
        ("decay", "Compare the two rules"),
    ],
)
def test_a_bug_in_the_update_is_found_there(bug, words):
    report = check_run(TOPIC, LINE, by_descent(bug))
    assert report.wrong_stages == ["update"]
    assert words in causes(report)


def test_another_step_size_is_named():
    assert check_run(TOPIC, LINE, by_descent(lr=0.0031)).settings == {"eta": 0.0031}


def test_unconverged_weights_without_their_steps_are_undecided():
    run = {name: value for name, value in by_descent().items() if "history" not in name}
    assert check_run(TOPIC, LINE, run).verdict == "undecided"


def test_library_solvers_are_never_called_wrong():
    X, y = RIDGE.points.X, RIDGE.points.y
    lasso = Lasso(5 / 2 / len(y), tol=1e-2).fit(X, y)
    run = {"X": X, "y": y, "coef": lasso.coef_, "intercept": lasso.intercept_}
    assert not check_run(TOPIC, RIDGE.changed({"penalty": "lasso"}), run).wrong_stages
    sgd = SGDRegressor(random_state=0).fit(LINE.points.X, LINE.points.y)
    run = {"X": LINE.points.X, "y": LINE.points.y, "w": sgd.coef_, "b": sgd.intercept_}
    assert check_run(TOPIC, LINE, run).verdict == "undecided"


@pytest.mark.parametrize("bug, wrong", [("", []), ("bias penalised", ["weights"])])
def test_results_that_the_program_rounded_are_judged_to_their_digits(bug, wrong):
    report = check_run(TOPIC, RIDGE, {k: np.round(v, 4) for k, v in closed_form(bug).items()})
    assert report.wrong_stages == wrong
    assert report.verdict != "undecided"


def test_climbing_is_blamed_on_the_weights_and_not_on_the_predictions():
    X, y = np.column_stack([np.ones(len(LINE.points)), LINE.points.x]), LINE.points.y
    theta, costs = np.zeros(2), []
    for _ in range(20):
        theta = theta + 0.05 * X.T @ (X @ theta - y) / len(y)
        costs.append(np.mean((X @ theta - y) ** 2))
    run = {"X": X, "y": y, "theta": theta, "J_history": costs, "y_pred": X @ theta}
    assert check_run(TOPIC, LINE, run).wrong_stages == ["weights"]


def test_weights_may_be_rounded_to_two_places():
    run = closed_form()
    assert check_run(TOPIC, RIDGE, run | {"theta": run["theta"].round(2)}).verdict == "correct"
