"""A student's whole program for a tree, with a switch for each bug."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.trees import TOPIC

POINTS = replace(moons(120, 0.4, 2), test=moons(50, 0.4, 3))
STATE = TOPIC.state().changed({"points": POINTS, "max_depth": 2})


def program(*bugs):
    X_train, y_train, X_test = POINTS.X[::-1], 1 * (POINTS.y[::-1] > 0), POINTS.test.X
    log = np.log if "ln" in bugs else np.log2

    def H(y):
        p = np.bincount(y) / len(y)
        return -(p * log(p + 1e-12)).sum()

    def best(x, y):
        values = np.unique(x)
        options = []
        for t in values[:-1] if "at a value" in bugs else (values[1:] + values[:-1]) / 2:
            w = 0.5 if "unweighted" in bugs else np.mean(x <= t)
            w = 1 - w if "weights swapped" in bugs else w
            options.append((H(y) - w * H(y[x <= t]) - (1 - w) * H(y[x > t]), t))
        return max(options, key=lambda option: option[0])

    def build(X, y, depth):
        if depth == 2 or H(y) < 1e-9:
            return (
                np.bincount(y, minlength=2).argmin()
                if "minority" in bugs
                else np.bincount(y).argmax()
            )
        found = [best(x, y) for x in X.T]
        j = (np.argmin if "least" in bugs else np.argmax)([gain for gain, _ in found])
        left = X[:, j] <= found[j][1]
        return j, found[j][1], *(build(X[s], y[s], depth + 1) for s in (left, ~left))

    def classify(node, x):
        while isinstance(node, tuple):
            node = node[2] if x[node[0]] <= node[1] else node[3]
        return node

    tree = build(X_train, y_train, 1 if "shallow" in bugs else 0)
    return {
        "X_train": X_train,
        "y_train": y_train,
        "X_test": X_test,
        "parent_entropy": H(y_train),
        "info_gains": [best(x, y_train)[0] for x in X_train.T],
        "best_feature": tree[0],
        "best_threshold": tree[1],
        "train_preds": [classify(tree, x) for x in X_train],
        "y_pred": [classify(tree, x) for x in X_test],
        "max_depth": 2,
    }


def test_a_right_program_is_right_at_every_stage():
    assert check_run(TOPIC, STATE, program()).headline == "Correct: every stage is right."


@pytest.mark.parametrize(
    ("bugs", "stages", "cause"),
    [
        (["ln"], ["impurity"], "ln"),
        (["unweighted"], ["gains"], "plain mean"),
        (["weights swapped"], ["gains"], ""),
        (["least"], ["split"], "least gain"),
        (["at a value"], ["split"], "midway"),
        (["shallow"], ["predictions"], "one level early"),
        (["minority"], ["predictions"], ""),
        (["ln", "shallow"], ["impurity", "predictions"], "ln"),
    ],
)
def test_each_bug_is_blamed_once(bugs, stages, cause):
    report = check_run(TOPIC, STATE, program(*bugs))
    assert report.wrong_stages == stages
    assert cause in next(s.finding.cause for s in report.stages if s.name == stages[0])


def test_scikit_learn_with_signed_labels_and_features_from_one_is_right():
    fit = DecisionTreeClassifier(criterion="entropy", max_depth=2).fit(POINTS.X, POINTS.y)
    run = {"data": POINTS.X.T, "labels": POINTS.y, "yhat": fit.predict(POINTS.X)}
    run |= {"bestFeature": fit.tree_.feature[0] + 1, "bestThr": np.float32(fit.tree_.threshold[0])}
    assert check_run(TOPIC, STATE, run).verdict == "correct"


def test_another_rule_for_ties_is_not_called_wrong():
    points = Dataset.of([(1, 4), (2, 3), (3, 2), (4, 1)], [1, -1, -1, 1])
    state = STATE.changed({"points": points, "max_depth": 1})
    run = {"X": points.X, "y": points.y, "y_pred": [-1, -1, -1, 1]}
    assert check_run(TOPIC, state, run).verdict == "undecided"
    run |= {"root_feature": 0, "root_threshold": 3.5}
    assert check_run(TOPIC, state, run).verdict == "correct"


def test_three_classes_may_be_numbered_in_any_order():
    state = TOPIC.start()
    X, y = state.points.X, np.array([3, 1, 2])[state.points.target]
    run = {"X": X, "y": y, "y_pred": DecisionTreeClassifier().fit(X, y).predict(X)}
    assert check_run(TOPIC, state, run).verdict == "correct"
    assert check_run(TOPIC, state, run | {"y_pred": y % 3 + 1}).wrong_stages == ["predictions"]
    mistyped = np.append(y[:-1], y[-1] % 3 + 1)
    assert check_run(TOPIC, state, {"X": X, "y": mistyped}).wrong_stages == ["labels"]


@pytest.mark.parametrize("change", [np.negative, lambda X: X / 3, lambda X: X * 1e9])
def test_categories_that_are_not_coded_by_small_whole_numbers_are_refused(change):
    state = TOPIC.start("categories")
    run = {"X": change(state.points.X), "y": state.points.target, "feature": 0}
    with pytest.raises(InputError, match="values other than 0, 1, 2"):
        check_run(TOPIC, state, run, {"features": "X"})
