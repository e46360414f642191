"""Programs for k-nearest neighbours, written as students would, rightly and with one bug."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.neighbours import TOPIC

POINTS = moons(60, 0.45, 3)
SPLIT = moons(80, 0.45, 3).held_out(0.25, 0)


def judged(variables, points=POINTS, **settings):
    return check_run(
        TOPIC, TOPIC.state().changed({"points": points, "k": 5, **settings}), variables
    )


def leave_one_out(bug="", k=5, points=POINTS):
    X, y = points.X[::-1], points.target[::-1]
    gaps = X[:, None] - X
    D = np.abs(gaps).sum(2) if bug == "manhattan" else np.sqrt((gaps**2).sum(2))
    D = np.abs(gaps.sum(2)) if bug == "summed first" else D
    if bug not in ("self", "farthest"):
        np.fill_diagonal(D, np.inf)
    idx = np.argsort(-D if bug == "farthest" else D)[:, : k - (bug == "short")]
    share = y[idx].mean(axis=1)
    loo_pred = np.where(share == 0.5, 0 if bug == "tie" else y[idx[:, 0]], share > 0.5)
    loo_pred = y[idx[:, 0]] if bug == "one vote" else loo_pred
    error_rate = np.mean(loo_pred == y if bug == "accuracy" else loo_pred != y)
    return {"X": X, "y": y, "D": D, "idx": idx, "loo_pred": loo_pred, "error_rate": error_rate}


def test_a_right_program_passes_every_stage():
    assert judged(leave_one_out()).headline == "Correct: every stage is right."


@pytest.mark.parametrize(
    ("bug", "k", "stage", "cause"),
    [
        ("manhattan", 5, "distances", "another distance"),
        ("summed first", 5, "distances", ""),
        ("self", 5, "neighbours", "own neighbours"),
        ("farthest", 5, "neighbours", "farthest"),
        ("short", 6, "neighbours", "end of your slice"),
        ("tie", 4, "predictions", "first class"),
        ("one vote", 5, "predictions", "1 nearest point"),
        ("accuracy", 5, "errors", "swapped"),
    ],
)
def test_one_bug_gives_one_finding(bug, k, stage, cause):
    report = judged(leave_one_out(bug, k), k=k)
    assert report.wrong_stages == [stage]
    assert cause in next(each.finding.cause for each in report.stages if each.name == stage)


@pytest.mark.parametrize(("bug", "cause"), [("manhattan", "another distance"), ("self", "own")])
def test_predictions_alone_are_traced(bug, cause):
    run = leave_one_out(bug)
    report = judged({name: run[name] for name in ("X", "y", "loo_pred")})
    assert report.wrong_stages == ["predictions"]
    assert cause in report.stages[4].finding.cause


def test_a_matlab_program_with_columns_squares_and_rows_from_one():
    Xtrain, Xtest, ytrain = SPLIT.X.T, SPLIT.test.X.T, SPLIT.y
    dist2 = (Xtrain**2).sum(0)[:, None] - 2 * Xtrain.T @ Xtest + (Xtest**2).sum(0)
    order = np.argsort(dist2, axis=0) + 1
    yhat = np.sign(ytrain[order[:5] - 1].sum(axis=0))
    acc = 100 * np.mean(yhat == SPLIT.test.y)
    assert judged(locals(), SPLIT).headline == "Correct: every stage is right."


@pytest.mark.parametrize("saves_scaled", [False, True])
def test_scikit_learn_on_scaled_features(saves_scaled):
    train, test = ((each.X - SPLIT.X.mean(0)) / SPLIT.X.std(0) for each in (SPLIT, SPLIT.test))
    model = KNeighborsClassifier(5).fit(train, SPLIT.target)
    distances, indices = model.kneighbors(test)
    run = {
        "X": train if saves_scaled else SPLIT.X,
        "y": SPLIT.target,
        "y_pred": model.predict(test),
    }
    report = judged(run | {"distances": distances, "indices": indices}, SPLIT, scaling="standard")
    assert [each.finding.status for each in report.stages] == ["right"] * 2 + ["absent"] + [
        "right"
    ] * 2 + ["absent"]


def test_another_order_of_equal_distances_is_not_called_wrong():
    rng = np.random.default_rng(0)
    points = Dataset.of(rng.integers(0, 6, (50, 2)) / 10, rng.choice([-1, 1], 50))
    run = leave_one_out(points=points)
    assert judged(run, points).verdict == "correct"
    assert (
        judged({name: run[name] for name in ("X", "y", "loo_pred")}, points).verdict == "undecided"
    )


def test_training_predictions_under_a_plain_name_are_undecided():
    run = leave_one_out("self")
    assert judged({"X": run["X"], "y": run["y"], "pred": run["loo_pred"]}).verdict == "undecided"
    assert (
        judged({"X": run["X"], "y": run["y"], "train_pred": run["loo_pred"]}).verdict == "correct"
    )


@pytest.mark.parametrize(("k", "verdict"), [(1, "correct"), (9, "unexplained")])
def test_three_classes_numbered_in_another_order(k, verdict):
    points = TOPIC.start("manhattan").points
    X, y = points.X + 0.0, np.array([3, 1, 2])[points.target]
    loo_pred = KNeighborsClassifier(k).fit(X, y).predict(None)
    assert judged(locals(), points, k=1).verdict == verdict


def test_sorted_distances_a_loops_last_order_and_a_training_error_raise_no_alarm():
    run = leave_one_out(k=1)
    run |= {"idx": run["D"][-1].argsort(), "D": np.sort(run["D"]), "train_error": 0.0}
    assert judged(run, k=1).verdict == "correct"


def test_two_neighbours_each_are_not_mistaken_for_two_features():
    indices = KNeighborsClassifier(2).fit(POINTS.X, POINTS.y).kneighbors()[1]
    assert judged(locals(), k=2).headline.endswith("which is the neighbours.")


def test_a_rate_may_be_rounded_to_two_places():
    run = leave_one_out()
    rate = round(run["error_rate"], 2)
    assert judged(run | {"error_rate": rate}).verdict == "correct"
    assert judged(run | {"error_rate": round(rate + 0.02, 2)}).wrong_stages == ["errors"]
