"""Whole programs, written as students write them, with a switch for each bug."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.neural_network import MLPClassifier

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text

TOPIC = topics.load("neural-network")
STATE = TOPIC.start().changed({"points": moons(40, 0.2, 1), "hidden": [3, 3], "epochs": 5})


def columns_program(bug="", *, updates=3, batch=40, dtype=float):
    """Examples in columns and biases apart. The loop ends with an update, as most do."""
    rng, lr = np.random.default_rng(0), 0.5
    X, y = STATE.points.X[::-1].T.astype(dtype), (STATE.points.y[None, ::-1] > 0).astype(dtype)
    W1, W2, W3, b1, b2, b3 = (
        rng.normal(size=shape).astype(dtype)
        for shape in [(3, 2), (3, 3), (1, 3), (3, 1), (3, 1), (1, 1)]
    )
    g = expit if bug == "sigmoid" else np.tanh
    slope = (lambda a: a * (1 - a)) if bug == "sigmoid" else (lambda a: 1 - a**2)
    on = 0 if bug == "no bias" else 1
    for _ in range(max(1, updates)):
        A1 = g(W1 @ X[:, :batch] + on * b1)
        A2 = g(W2 @ A1 + on * b2)
        y_hat = expit(W3 @ A2 + on * b3) + (0.01 * A2[:1] if bug == "output" else 0)
        t, log = y[:, :batch], np.log2 if bug == "bits" else np.log
        cost = -np.mean(t * log(np.abs(y_hat)) + (1 - t) * log(np.abs(1 - y_hat)))
        dZ3 = (y_hat - t) / (1 if bug == "summed" else 2 if bug == "halved" else batch)
        dZ3 = dZ3 * y_hat * (1 - y_hat) if bug == "output slope" else dZ3
        dZ2 = W3.T @ dZ3 * (1 if "no slope" in bug else slope(g(A2) if bug == "twice" else A2))
        back = W2 if bug == "not transposed" else W2.T
        dZ1 = back @ dZ2 * (1 if "no slope" in bug else slope(g(A1) if bug == "twice" else A1))
        dW1, dW2, dW3 = dZ1 @ X[:, :batch].T, dZ2 @ A1.T, dZ3 @ A2.T
        db1, db2, db3 = (each.sum(axis=1, keepdims=True) for each in (dZ1, dZ2, dZ3))
        db1 = db1 * batch if "bias summed" in bug else db1
        if updates:
            step = -lr if bug == "uphill" else lr
            W1, W2, W3 = W1 - step * dW1, W2 - step * dW2, W3 - step * dW3
            b1, b2, b3 = b1 - step * db1, b2 - step * db2, b3 - step * db3
    return {name: value for name, value in locals().items() if name not in ("t", "back", "step")}


def status(report):
    return {stage.name: stage.finding.status for stage in report.stages}


@pytest.mark.parametrize("options", [{}, {"updates": 0}, {"dtype": np.float32}, {"updates": 300}])
def test_a_right_program_is_right_in_every_layer(options):
    report = check_run(TOPIC, STATE, columns_program(**options))
    assert report.verdict == "correct", as_text(report)
    judged = [status(report)[name] for name in ("forward", "loss", "gradient-1", "gradient-3")]
    assert judged == ["right"] * 4
    assert status(report)["update"] == ("absent" if options == {"updates": 0} else "right")
    assert report.picture is not None


@pytest.mark.parametrize(
    ("bug", "stages", "cause"),
    [
        ("sigmoid", ["forward"], "use Sigmoid"),
        ("no bias", ["forward"], "left out the biases"),
        ("output", ["forward"], ""),
        ("bits", ["loss"], "base 2"),
        ("summed", ["gradient-3"], "summed"),
        ("halved", ["gradient-3"], "20 times"),
        ("output slope", ["gradient-3"], "p(1 − p)"),
        ("no slope", ["gradient-2"], "did not multiply"),
        ("twice", ["gradient-2"], "g twice"),
        ("not transposed", ["gradient-1"], ""),
        ("bias summed", ["gradient-1"], "Only the biases"),
        ("no slope, bias summed", ["gradient-2", "gradient-1"], "Only the biases"),
    ],
)
def test_a_bug_is_found_in_its_own_layer(bug, stages, cause):
    report = check_run(TOPIC, STATE, columns_program(bug, updates=1))
    assert report.wrong_stages == stages, as_text(report)
    assert cause in next(s.finding.cause for s in report.stages if s.name == stages[-1])


def test_adding_the_gradient_is_a_fault_of_the_update():
    assert check_run(TOPIC, STATE, columns_program("uphill")).wrong_stages == ["update"]


def test_a_gradient_from_one_batch_or_an_unknown_step_is_undecided():
    unknown = columns_program()
    del unknown["lr"]
    for run in (columns_program(batch=10), unknown):
        report = check_run(TOPIC, STATE, run)
        assert (report.verdict, report.wrong_stages) == ("undecided", []), as_text(report)


def test_arrays_of_another_moment_or_other_examples_are_not_blamed():
    run = columns_program("no bias", updates=0)
    started = {f"{name}_start" if name[0] == "W" else name: run[name] for name in run}
    run = columns_program(updates=0)
    tested = run | {"A3": run["y_hat"], "y_hat": run["y_hat"][:, ::-1]}
    assert [check_run(TOPIC, STATE, each).wrong_stages for each in (started, tested)] == [[], []]


@pytest.mark.parametrize("bug", ["", "no slope"])
def test_names_do_not_matter(bug):
    run = columns_program(bug, updates=0)
    kept = ["X", "y", "dW2", "W1", "db3", "b1", "W2", "dW1", "b2", "db1", "db2", "dW3", "W3", "b3"]
    renamed = {f"array_{chr(107 + i)}": run[name] for i, name in enumerate(kept)}
    report = check_run(TOPIC, STATE, renamed)
    assert report.wrong_stages == (["gradient-2"] if bug else []), as_text(report)
    assert status(report)["gradient-3"] == status(report)["gradient-1"] == "right"


@pytest.mark.parametrize("bug", ["", "relu", "step"])
def test_a_softmax_program_with_lists_of_joined_matrices(bug):
    state = TOPIC.start("softmax").changed({"hidden": [4], "activation": "relu"})
    X, y, rng = state.points.X, np.asarray(state.points.target), np.random.default_rng(1)
    weights = [rng.normal(size=(3, 4)), rng.normal(size=(5, 3))]
    inputs = np.c_[X, np.ones(len(X))]
    hidden = np.c_[np.maximum(0, inputs @ weights[0]), np.ones(len(X))]
    probs = softmax(hidden @ weights[1], axis=1)
    error = (probs - np.eye(3)[y]) / len(X)
    back = (error @ weights[1].T * (hidden if bug == "relu" else hidden > 0))[:, :-1]
    grads = [inputs.T @ back, hidden.T @ error]
    eta = 0.7 if bug == "step" else state.eta
    new_weights = [W - eta * G for W, G in zip(weights, grads, strict=True)]
    run = dict(X=X, y=y, weights=weights, probs=probs, grads=grads, new_weights=new_weights)  # noqa: C408
    report = check_run(TOPIC, state, run)
    assert report.wrong_stages == {"": [], "relu": ["gradient-1"], "step": ["update"]}[bug]
    assert status(report)["gradient-2"] == status(report)["forward"] == "right"


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_scikit_learns_network_has_the_same_forward_pass():
    X, y = STATE.points.X, STATE.points.y
    model = MLPClassifier((4, 3), "tanh", max_iter=5, random_state=0).fit(X, y)
    run = {"X": X, "y": y, "coefs_": model.coefs_, "intercepts_": model.intercepts_}
    run["proba"] = model.predict_proba(X)
    report = check_run(TOPIC, STATE.changed({"hidden": [4, 3]}), run)
    assert (report.verdict, status(report)["forward"]) == ("correct", "right"), as_text(report)
    assert status(report)["gradient-3"] == "absent"


def test_another_architecture_is_told_the_shapes():
    report = check_run(TOPIC, STATE.changed({"hidden": [5]}), columns_program())
    assert report.verdict == "undecided" and "5×2, 1×5" in as_text(report)
    with pytest.raises(InputError, match="3×2, 3×3, 1×3"):
        check_run(TOPIC, STATE, {"unrelated": np.arange(7.5)})


def test_a_loss_without_its_second_term_is_named():
    run = columns_program(updates=0)
    run["cost"] = -np.mean(run["y"] * np.log(run["y_hat"]))
    assert check_run(TOPIC, STATE, run).wrong_stages == ["loss"]


def test_a_softmax_over_the_examples_is_named():
    state = TOPIC.start("softmax")
    X, y = state.points.X, state.points.target
    probs = softmax(X @ np.arange(2 * state.points.k).reshape(2, -1), axis=0)
    assert check_run(TOPIC, state, {"X": X, "y": y, "probs": probs}).wrong_stages == ["forward"]
