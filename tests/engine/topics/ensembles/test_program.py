"""Students' whole programs, with a switch for each bug."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.ensembles import TOPIC
from tests.engine.topics.ensembles.students import POINTS, adaboost, out_of_bag_error

BOOSTED = TOPIC.state().changed({"points": POINTS, "method": "adaboost", "rounds": 3})
BAGGED = TOPIC.state().changed({"points": moons(60, 0.3, 1), "rounds": 7})


def test_right_boosting_is_right_with_any_of_its_arrays():
    run = adaboost()
    assert check_run(TOPIC, BOOSTED, run).headline == "Correct: every stage is right."
    for names in (["alphas"], ["errs"], ["X", "y", "y_pred", "alphas"]):
        assert check_run(TOPIC, BOOSTED, {name: run[name] for name in names}).verdict == "correct"
    single = {
        "X": run["X"].T,
        "labels": run["y"] > 0,
        "D": run["weights"][-1],
        "alpha": run["alphas"],
    }
    single = {name: np.float32(values) for name, values in single.items()}
    assert check_run(TOPIC, BOOSTED, single).verdict == "correct"


@pytest.mark.parametrize(
    ("bugs", "stages", "verdict"),
    [
        (["gini-stumps"], ["stumps"], "explained"),
        (["half-left-out"], ["alphas"], "explained"),
        (["other-convention"], ["alphas"], "explained"),
        (["update-sign-flipped"], ["weights"], "explained"),
        (["weights-not-normalised"], ["weights"], "explained"),
        (["log-base-two", "only-mistakes-reweighed"], ["alphas", "weights"], "explained"),
        (["first-feature-only"], ["stumps"], "unexplained"),
        (["alpha-is-accuracy"], ["alphas"], "unexplained"),
        (["weights-added"], ["weights"], "unexplained"),
        (["equal-votes"], ["predictions"], "explained"),
    ],
)
def test_each_bug_in_boosting_is_blamed_once(bugs, stages, verdict):
    for ties in ("first-of-a-tie", "last-of-a-tie"):
        report = check_run(TOPIC, BOOSTED, adaboost(*bugs, ties))
        assert (report.wrong_stages, report.verdict) == (stages, verdict), ties


def test_another_rule_for_ties_is_right_if_the_weights_show_it_and_never_wrong():
    run = adaboost("last-of-a-tie")
    assert run["alphas"] != pytest.approx(adaboost()["alphas"])
    assert check_run(TOPIC, BOOSTED, run).verdict == "correct"
    del run["weights"]
    assert check_run(TOPIC, BOOSTED, run).verdict == "undecided"


def bagging(bug=""):
    X, y, rng = BAGGED.points.X, BAGGED.points.target, np.random.default_rng(1)
    bags = [rng.choice(60, 40 if bug == "small" else 60, bug != "shuffled") for _ in range(7)]
    bags = [bags[0]] * 7 if bug == "same" else bags
    models = [DecisionTreeClassifier(max_depth=1 if bug == "stumps" else None) for _ in bags]
    all_preds = np.array([m.fit(X[b], y[b]).predict(X) for m, b in zip(models, bags, strict=True)])
    run = {"X": X, "y": y, "indices": np.array(bags).T + 1, "all_preds": all_preds.T}
    run["y_hat"] = all_preds[-1] if bug == "last" else 1 * (all_preds.mean(axis=0) > 0.5)
    if bug != "shuffled":
        run["oob_err"] = out_of_bag_error(all_preds, bags, y, bug)
    return run


@pytest.mark.parametrize(
    ("bug", "stages"),
    [
        ("", []),
        ("shuffled", ["samples"]),
        ("small", ["samples"]),
        ("same", ["samples"]),
        ("stumps", ["trees"]),
        ("every-tree-votes", ["out_of_bag"]),
        ("accuracy-for-error", ["out_of_bag"]),
        ("last", ["predictions"]),
    ],
)
def test_each_bug_in_bagging_is_blamed_once(bug, stages):
    report = check_run(TOPIC, BAGGED, bagging(bug))
    assert report.wrong_stages == stages and (report.verdict == "correct") == (not bug)


def test_the_last_stump_left_by_the_loop_is_not_taken_for_the_vote():
    run, ensemble = adaboost(), TOPIC.result(BOOSTED).finished()[0]
    run = {"X": POINTS.X, "y": POINTS.y, "alphas": run["alphas"][:3]}
    stumps = 2 * ensemble.predictions(3).astype(int) - 1
    run["pred"] = stumps[-1]
    assert check_run(TOPIC, BOOSTED, run).verdict == "undecided"
    run["final_pred"] = np.sign(np.array(run["alphas"]) @ stumps)
    assert check_run(TOPIC, BOOSTED, run).headline.startswith("Right as far as")


def test_last_weights_may_have_any_sum_if_the_errors_are_right():
    run = adaboost()
    run["weights"] = 0.4 * np.array(run["weights"][-1])
    assert check_run(TOPIC, BOOSTED, run).verdict == "correct"
