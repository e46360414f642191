import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from statsmodels.stats.proportion import proportion_confint

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.feature_selection import TOPIC
from mlchalk.engine.topics.feature_selection.distribution import TARGETS
from mlchalk.engine.topics.feature_selection.result import Result
from mlchalk.engine.topics.feature_selection.trials import Tally


def solved(example=None, **settings):
    return Result(TOPIC.start(example).changed(settings))


def labels(X, state):
    bits = X[:, np.array(state.relevant) - 1]
    if state.target == "parity":
        return bits.sum(axis=1) % 2
    if state.target == "majority":
        return (bits.mean(axis=1) > 0.5).astype(int)
    return bits[:, 0] * (bits[:, 1:].sum(axis=1) >= (bits.shape[1] - 1) / 2)


def truth_table(state):
    X = np.array(list(itertools.product((0, 1), repeat=state.features)))
    X[:, state.distribution.copies] = X[:, [state.relevant[0] - 1]]
    return X, labels(X, state)


def information(X, y, columns):
    counts = contingency_matrix(X[:, columns] @ 2 ** np.arange(len(columns)), y)
    return mutual_info_score(None, None, contingency=counts) / math.log(2)


@st.composite
def distributions(draw):
    n = draw(st.integers(4, 8))
    return {
        "features": n,
        "target": draw(st.sampled_from(list(TARGETS))),
        "relevant": sorted(draw(st.sets(st.integers(1, n), min_size=1))),
        "subset": sorted(draw(st.sets(st.integers(1, n)))),
        "seed": draw(st.integers(0, 99)),
    }


@given(distributions())
def test_exact_information_matches_the_whole_truth_table(settings):
    result = solved(**settings)
    X, y = truth_table(result.state)
    subset = [i - 1 for i in settings["subset"]]
    whole = information(X, y, list(range(X.shape[1])))
    assert result.subset_information == pytest.approx(information(X, y, subset), abs=1e-12)
    assert result.relevant_information == pytest.approx(whole)
    alone = [information(X, y, [i]) for i in range(X.shape[1])]
    assert result.single_information == pytest.approx(alone, abs=1e-12)
    assert result.distribution.determines_y(frozenset(subset)) == (
        information(X, y, subset) > whole - 1e-9
    )


@given(distributions(), st.sampled_from([2, 30, 500]))
def test_every_step_on_a_sample_takes_the_best_plug_in_score(settings, rows):
    result = solved(**settings, sampled=True, rows=rows)
    x, y = result.distribution.sample(rows, np.random.default_rng([settings["seed"], 0]))
    X = x[:, None] >> np.arange(settings["features"]) & 1
    assert np.array_equal(y, labels(X, result.state))
    for method, (run, scores) in enumerate(zip(result.runs, result.scores, strict=True)):
        for number, step in list(enumerate(run.steps))[::2]:
            held = set() if method == 2 else run.held(number)
            expected = [information(X, y, sorted(held ^ {i})) for i in step.candidates]
            assert scores[number, step.candidates] == pytest.approx(expected, abs=1e-10)
            assert scores[number, step.pick] == pytest.approx(max(expected), abs=1e-10)
        assert len(run.held()) == len(settings["relevant"])


@pytest.mark.parametrize("features", range(4, 17))
def test_parity_of_half_is_invisible_alone_and_found_backwards(features):
    result = solved(features=features)
    assert len(result.state.relevant) == features // 2
    assert (result.single_information.tolist(), result.relevant_information) == ([0] * features, 1)
    assert result.backward_choice == list(result.state.relevant)


@pytest.mark.parametrize("relevant", [(1, 2, 3), (4, 5, 6)])
def test_success_rates_match_theory_wherever_the_relevant_columns_are(relevant):
    result = solved(features=6, relevant=relevant, seeds=1500)
    assert (result.forward_chance, result.filter_chance) == (Fraction(1, 5), Fraction(1, 20))
    assert result.success_rates == pytest.approx([0.2, 1, 0.05], abs=0.025)


def test_the_ranking_changes_with_the_target_and_the_rows():
    assert solved("sample", seeds=40).success_rates[1] == 1
    assert solved("few-rows", seeds=40).success_rates[1] < 0.4
    forward, backward, filtering = solved("majority", seeds=40).success_rates
    assert backward < 0.4 < min(forward, filtering)
    assert solved("majority", seeds=40, sampled=False).success_rates.tolist() == [1, 1, 1]
    assert solved("copies", seeds=40).success_rates.tolist() == [1, 1, 0]


def test_each_example_shows_the_usual_outcome():
    outcomes = {example.name: solved(example.name).succeeded for example in TOPIC.examples}
    assert outcomes["parity"] == outcomes["sample"] == [False, True, False]
    assert outcomes["few-rows"] == [False] * 3
    assert outcomes["majority"] == [True, False, True]


def test_a_seed_in_the_tally_is_the_run_that_the_seed_shows():
    shown = np.mean([solved("majority", seed=seed).succeeded for seed in range(8)], axis=0)
    assert solved("majority", seeds=8).success_rates == pytest.approx(shown)


def test_the_interval_is_wilsons():
    successes = np.array([0, 13, 200])
    expected = proportion_confint(successes, 200, method="wilson")
    assert np.array(Tally(successes, 200).interval()) == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize(
    ("relevant", "message"), [([1, 9], "only 8"), ([2, 2], "twice"), ([], "1 to 16")]
)
def test_impossible_relevant_features_are_refused(relevant, message):
    with pytest.raises(InputError, match=message):
        solved(relevant=relevant)


@pytest.mark.parametrize("output", ["forward_choice", "backward_choice", "filter_choice"])
@pytest.mark.parametrize(
    ("answer", "is_right"),
    [("{5,2,3}", True), ("3 5 2 5", True), ("{5,2}", False), ("5 2 4", False), ("2 3 5 6", False)],
)
def test_chosen_features_are_a_set(output, answer, is_right):
    state = solved(target="majority", features=6, relevant=[2, 3, 5]).state
    verdict = checking.check(TOPIC, state, output, answer).verdict
    assert verdict == ("correct" if is_right else "unexplained")


def test_information_given_to_an_independent_feature_is_pointed_out():
    state = solved(target="majority", features=4, relevant=[1]).state
    for answer, is_pointed_out in (("1 0.3 0 0", True), ("0.3 0 0 0", False)):
        message = checking.check(TOPIC, state, "single_information", answer).message
        assert ("independent of y" in message) == is_pointed_out
