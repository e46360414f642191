"""Whole programs as students write them, with a switch for each bug."""

import numpy as np
import pytest

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.bias_variance import TOPIC

STATE = TOPIC.start("folds").changed({"folds": 4})


def program(bug="", transposed=False):
    x, y, rng = STATE.points.x, STATE.points.y, np.random.default_rng(5)
    degree = 2 if bug == "degree" else 3
    theta = np.polyfit(x, y, degree)
    y_pred = np.polyval(theta[::-1] if bug == "order" else theta, x)
    folds, errors = rng.permutation(len(x)) % 4 + 1, []
    for k in range(1, 5):
        train = (folds != k) | (bug == "leak")
        fit = np.polyfit(x[train], y[train], degree)
        errors.append((np.polyval(fit, x[folds == k]) - y[folds == k]) ** 2)
    cv_mse = np.mean([e.mean() for e in errors] if bug == "means" else np.concatenate(errors))
    if bug == "last fold":
        cv_mse = errors[-1].mean()
    grid = np.linspace(-1, 1, 25)
    f_true, sets = np.sin(np.pi * grid), np.sin(np.pi * x) + rng.normal(0, 0.35, (40, len(x)))
    preds = np.array([np.polyval(np.polyfit(x, each, degree), grid) for each in sets])
    centre = f_true if bug == "about truth" else preds.mean(axis=0)
    bias2 = np.mean(((preds if bug == "square first" else preds.mean(axis=0)) - f_true) ** 2)
    saved = {"x": x, "y": y, "theta": theta, "y_pred": y_pred, "folds": folds, "cv_mse": cv_mse}
    return saved | {
        "preds": preds.T if transposed else preds,
        "f_true": f_true,
        "bias2": bias2,
        "variance": np.mean((preds - centre) ** 2),
    }


@pytest.mark.parametrize("transposed", [False, True])
def test_a_right_program_is_right_at_every_stage(transposed):
    report = check_run(TOPIC, STATE, program(transposed=transposed))
    assert [stage.finding.status for stage in report.stages] == ["right"] * 6


@pytest.mark.parametrize(
    "bug, stage, words",
    [
        ("degree", "coefficients", "number of coefficients"),
        ("order", "predictions", "opposite order"),
        ("leak", "cross_validation", "fit to all the rows"),
        ("means", "cross_validation", "folds' mean errors"),
        ("last fold", "cross_validation", ""),
        ("about truth", "split", "about the truth"),
        ("square first", "split", "Average the fits before"),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, words):
    report = check_run(TOPIC, STATE, program(bug))
    assert report.wrong_stages == [stage]
    assert words in " ".join(each.finding.cause for each in report.stages)


def test_an_error_on_unknown_folds_is_undecided():
    run = program()
    del run["folds"]
    assert check_run(TOPIC, STATE, run).verdict == "undecided"


def test_coefficients_left_from_a_fold_are_undecided():
    run = program()
    run["theta"] = np.polyfit(run["x"][5:], run["y"][5:], 3)
    assert check_run(TOPIC, STATE, run).verdict == "undecided"


def test_an_error_left_from_another_degree_is_undecided():
    run = program() | {"cv_mse": program("degree")["cv_mse"]}
    report = check_run(TOPIC, STATE, run)
    assert report.verdict == "undecided"
    assert "right for degree 2" in report.stages[4].finding.text


def test_predictions_on_a_grid_as_long_as_the_data_are_undecided():
    run, grid = program(), np.linspace(-2, 2, len(STATE.points))
    run = {name: run[name] for name in ("x", "y", "theta")}
    run |= {"x_grid": grid, "y_pred": np.polyval(run["theta"], grid)}
    assert check_run(TOPIC, STATE, run).verdict == "undecided"


@pytest.mark.parametrize("bug", ["", "last fold"])
def test_folds_may_be_lists_of_rows(bug):
    run = program(bug)
    run["folds"] = [np.flatnonzero(run["folds"] == k) for k in range(1, 5)]
    assert check_run(TOPIC, STATE, run).verdict == ("unexplained" if bug else "correct")
