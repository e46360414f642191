import numpy as np
import pytest
from sklearn import metrics

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.evaluation import TOPIC
from mlchalk.engine.topics.evaluation.scores import scored


def solve(s, y, **settings):
    return TOPIC.result(TOPIC.state().changed({"points": scored(s, y), **settings}))


@pytest.mark.parametrize("seed", range(8))
def test_every_measure_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(50) % 3 == 0
    s = rng.normal(y, 1).round(seed % 3)
    negative, positive = rng.integers(1, 5, 2)
    t, weights = rng.choice(s), {"sample_weight": np.where(y, positive, negative)}
    result = solve(s, y, threshold=t, negative_copies=negative, positive_copies=positive)
    assert np.array_equal(result.confusion, metrics.confusion_matrix(y, s >= t, **weights))
    for name in ("accuracy", "precision", "recall", "f1"):
        wanted = getattr(metrics, f"{name}_score")(y, s >= t, **weights)
        assert getattr(result, name) == pytest.approx(wanted)
    assert result.specificity == pytest.approx(1 - result.false_positive_rate)
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, s))
    assert result.average_precision == pytest.approx(
        metrics.average_precision_score(y, s, **weights)
    )
    fpr, tpr, _ = metrics.roc_curve(y, s, drop_intermediate=False)
    assert np.allclose([result.sweep.fpr, result.sweep.tpr], [fpr, tpr])
    assert result.sweep.counts(result.at(result.timeline.last)[1]) == result.counts


def test_the_cheapest_threshold_beats_every_other():
    rng = np.random.default_rng(1)
    y = rng.random(40) < 0.4
    s, prices = rng.normal(y, 1).round(1), {"false_positive_cost": 2, "false_negative_cost": 7}
    result = solve(s, y, **prices)
    costs = [2 * (s[~y] >= t).sum() + 7 * (s[y] < t).sum() for t in np.arange(-4, 5, 0.05)]
    assert (
        result.best_cost
        == min(costs)
        == solve(s, y, threshold=result.best_threshold, **prices).cost
    )


def test_equal_costs_tie_whatever_the_rounding_and_each_is_a_right_answer():
    result = solve([4, 3, 2, 1], [0, 0, 0, 1], false_positive_cost=0.1, false_negative_cost=0.3)
    assert result.is_cheapest.tolist() == [True, False, False, False, True]
    assert result.best_threshold > 4
    verdicts = [check(TOPIC, result.state, "best_threshold", t).verdict for t in ("9", "1", "2.5")]
    assert verdicts == ["correct", "correct", "unexplained"]


def test_with_nothing_predicted_positive_precision_has_no_value():
    result = solve([0.1, 0.2], [0, 1])
    assert (result.precision, result.recall, result.f1, result.auc) == (None, 0, 0, 1)


@pytest.mark.parametrize(("s", "threshold"), [([0.1, 0.9], 0.5), ([-3, 8], 0), ([40, 70], 70)])
def test_new_scores_get_a_threshold_that_suits_them(s, threshold):
    state = TOPIC.with_data(TOPIC.start("imbalance"), scored(s, [0, 1]))
    assert (state.threshold, state.negative_copies) == (threshold, 1)


def test_unusable_tables_are_refused_with_the_cause():
    with pytest.raises(InputError, match="Class negative is missing"):
        solve([1, 2], [1, 1]).compute_fast()
    with pytest.raises(InputError, match=r"2 features.*score"):
        TOPIC.state().changed({"points": Dataset.of([(0, 1), (1, 0)], [1, -1])})
