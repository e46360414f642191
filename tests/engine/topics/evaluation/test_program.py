"""Programs that evaluate scores, written as students would, rightly and with one bug."""

import numpy as np
import pytest
from sklearn import metrics

from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.evaluation import TOPIC
from mlchalk.engine.topics.evaluation.scores import scored

Y = 1 * (np.arange(60) % 3 == 0)
S = np.random.default_rng(2).normal(0.4 + 0.2 * Y, 0.2).round(1)


def judged(variables):
    return check_run(TOPIC, TOPIC.state().changed({"points": scored(S, Y)}), variables)


def by_hand(bug=""):
    order = np.argsort(-S)
    scores, y = S[order], Y[order]
    y_pred = scores > 0.5 if bug == "strict" else scores >= 0.5
    TP, FP, FN, TN = (((y_pred == a) & (y == b)).sum() for a in (1, 0) for b in (1, 0))
    precision = TP / (TP + (FN if bug == "denominator" else FP))
    recall, accuracy = TP / (TP + FN), 100 * (TP + TN) / len(y)
    f1 = (precision + recall) / 2 if bug == "mean" else 2 / (1 / precision + 1 / recall)
    thresholds = [0.2, 0.5, 0.8] if bug == "grid" else [*np.unique(scores), 9]
    fprs, tprs = (np.array([(scores[y == c] >= t).mean() for t in thresholds]) for c in (0, 1))
    if bug == "ties":
        fprs, tprs = np.cumsum(1 - y)[::-1] / (1 - y).sum(), np.cumsum(y)[::-1] / y.sum()
    fprs = fprs * (1 - y).mean() if bug == "over n" else fprs
    tprs = tprs * y.mean() if bug == "over n" else tprs
    auc = np.trapezoid(tprs, fprs) * (1 if bug == "sign" else -1)
    ap = np.mean([y[scores >= s].mean() for s in scores[y == 1]]) * (0.9 if bug == "ap" else 1)
    return locals()


def test_a_right_program_passes_every_stage():
    report = judged(by_hand())
    assert report.headline == "Correct: every stage is right."
    assert report.picture.title == "The ROC curve"


@pytest.mark.parametrize(
    ("bug", "stage", "cause"),
    [
        ("strict", "confusion", "equal to the threshold"),
        ("denominator", "rates", "swapped false positives"),
        ("mean", "rates", "harmonic"),
        ("ties", "curve", "one at a time"),
        ("over n", "curve", "size of its class"),
        ("sign", "auc", "sign"),
        ("ap", "average_precision", ""),
    ],
)
def test_one_bug_gives_one_finding(bug, stage, cause):
    report = judged(by_hand(bug))
    assert report.wrong_stages == [stage]
    assert cause in next(each.finding.cause for each in report.stages if each.name == stage)


def test_a_coarse_grid_of_thresholds_is_neither_right_nor_wrong():
    assert judged(by_hand("grid")).verdict == "undecided"


@pytest.mark.parametrize("labels", [[-1, 1], [1, -1]])
def test_scikit_learn_with_signs_and_either_class_first(labels):
    y_true, y_score = 2 * Y - 1, S.astype(np.float32)
    cm = metrics.confusion_matrix(y_true, np.where(S >= 0.5, 1, -1), labels=labels)
    fpr, tpr, thresholds = metrics.roc_curve(y_true, y_score)
    roc_auc = metrics.roc_auc_score(y_true, y_score)
    statuses = {each.name: each.finding.status for each in judged(locals()).stages}
    assert {name for name, status in statuses.items() if status != "right"} == {
        "rates",
        "average_precision",
    }
    assert set(statuses.values()) == {"right", "absent"}


def test_counts_or_rates_from_another_threshold_are_not_called_wrong():
    tp, fp = (S[Y == 1] >= 0.8).sum(), (S[Y == 0] >= 0.8).sum()
    for run in ({"tp": tp, "fp": fp}, {"precision": tp / (tp + fp), "recall": tp / Y.sum()}):
        report = judged({"scores": S, "y": Y, **run})
        assert (report.verdict, report.settings) == ("undecided", {"threshold": 0.8})


def test_a_curve_alone_is_not_mistaken_for_the_scores():
    fpr, tpr, thresholds = metrics.roc_curve(Y, S)
    assert judged(locals()).headline.endswith("which is the points of the ROC curve.")


def test_two_decimal_places_are_right_only_if_they_round_the_right_value():
    run = by_hand()
    rounded = round(run["recall"] * run["precision"] * 2 / (run["recall"] + run["precision"]), 2)
    assert judged(run | {"f1": rounded}).verdict == "correct"
    assert judged(run | {"f1": round(rounded - 0.01, 2)}).wrong_stages == ["rates"]


def test_a_curve_of_the_predicted_classes_is_named():
    fpr, tpr, _ = metrics.roc_curve(Y, S >= 0.5)
    assert judged({"scores": S, "y": Y, "fpr": fpr, "tpr": tpr}).wrong_stages == ["curve"]


def test_a_program_that_counts_each_row_once_is_told_that_the_tab_does_not():
    state = TOPIC.start("imbalance")
    y, scores = state.points.target, state.points.x

    def run(weights):
        predicted, weighted = scores >= state.threshold, {"sample_weight": weights}
        return {
            "scores": scores,
            "y": y,
            "cm": metrics.confusion_matrix(y, predicted, **weighted),
            "precision": metrics.precision_score(y, predicted, **weighted),
            "ap": metrics.average_precision_score(y, scores, **weighted),
            "auc": metrics.roc_auc_score(y, scores, **weighted),
        }

    report = check_run(TOPIC, state, run(None))
    assert (report.verdict, report.wrong_stages) == ("undecided", [])
    assert "counts each negative 10 times" in report.stages[2].finding.text
    assert check_run(TOPIC, state.changed(report.settings), run(None)).verdict == "correct"
    assert check_run(TOPIC, state, run(10 - 9 * y)).verdict == "correct"
    for weights in (None, 10 - 9 * y):
        assert check_run(TOPIC, state, run(weights) | {"auc": 0.6123}).wrong_stages == ["auc"]
