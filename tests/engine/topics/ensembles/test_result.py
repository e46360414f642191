from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, moons
from mlchalk.engine.topics import trees
from mlchalk.engine.topics.ensembles import TOPIC, algorithm
from mlchalk.engine.topics.ensembles.stumps import StumpSearch


def solve(points, earlier=None, **settings):
    return TOPIC.result(TOPIC.state().changed({"points": points, **settings}), earlier)


def boost(points, rounds):
    return solve(points, method="adaboost", rounds=rounds)


def sentence(result):
    return TOPIC.sentence(result.compute_all(), Focus.on(result))


def test_the_tab_boosts_as_the_algorithm_does():
    points = moons(60, 0.4, 1)
    alphas, predictions = algorithm.adaboost(points.X, points.target, 90)
    result = boost(points, 90)
    assert result.alphas == pytest.approx(alphas)
    assert (result.finished()[0].predictions(90) == predictions).all()
    scores = alphas @ (2 * predictions - 1)
    assert result.decision_scores(points) == pytest.approx(scores)
    assert result.bound == pytest.approx(np.exp(-points.y * scores).mean())
    assert result.training_errors == (np.sign(scores) != points.y).sum()


def exact_rounds(X, y, rounds):
    D = np.full(len(y), Fraction(1, len(y)))
    cuts = [(j, t + 0.5) for j, x in enumerate(X.T) for t in np.unique(x)[:-1]]
    for _ in range(rounds):
        stumps = [(X[:, j] > t) != flip for j, t in cuts for flip in (False, True)]
        h = min(stumps, key=lambda h: D[h != y].sum())
        if not 0 < (epsilon := D[h != y].sum()) < Fraction(1, 2):
            return
        D = D / np.where(h != y, 2 * epsilon, 2 - 2 * epsilon)
        yield h.tolist()


def test_ties_between_stumps_go_as_in_exact_fractions():
    rng = np.random.default_rng(0)
    for _ in range(25):
        X, y = rng.integers(0, 5, (10, 3)), rng.integers(2, size=10)
        if wanted := list(exact_rounds(X, y, 7)):
            ensemble, count = boost(Dataset.of(X, 2 * y - 1), 7).finished()
            assert ensemble.predictions(count).tolist() == wanted


def test_a_weight_too_small_to_change_a_sum_still_decides():
    features = solve(
        Dataset.of([(1, 1), (3, 2), (2, 3), (4, 4), (5, 0)], [-1, -1, 1, 1, -1])
    ).features
    stump = StumpSearch(features).best(np.array([0.4, 1e-30, 2e-30, 0.6, 1e-31]))
    assert (stump.feature, stump.low, stump.is_wrong.any()) == (1, 2, False)


def test_many_classes_and_categories_take_the_least_weighted_error():
    rng = np.random.default_rng(1)
    X, y = rng.integers(0, 6, (50, 3)) * 1.0, rng.integers(4, size=50)
    data = replace(
        Dataset.of(X), target=y, classes=tuple("abcd"), categories=((), tuple("uvwxyz"), ())
    )
    result, D = boost(data, 12), np.full(50, 1 / 50)
    ways = [X[:, 1], *(X[:, j] > t for j in (0, 2) for t in range(5))]
    for t, h in enumerate(result.finished()[0].predictions(12)):
        best = max(sum(np.bincount(y[w == v], D[w == v]).max() for v in set(w)) for w in ways)
        assert result.epsilons[t] == pytest.approx(1 - best) == D[h != y].sum()
        D = D * np.where(h != y, 3 * best / (1 - best), 1)
        D /= D.sum()
    assert result.weights == pytest.approx(D)


def test_boosting_stops_at_a_perfect_stump_or_at_chance():
    perfect = boost(blobs(20, 0.05, 1), 9)
    assert (perfect.alphas.tolist(), perfect.training_errors, perfect.bound) == ([np.inf], 0, 0)
    assert "infinite" in sentence(perfect)
    xor = boost(Dataset.of([(0, 0), (0, 1), (1, 0), (1, 1)], [1, -1, -1, 1]), 9)
    assert (xor.trees, xor.training_errors) == (0, None) and "chance" in sentence(xor)
    assert "No further" in sentence(boost(Dataset.of([[0], [0], [0], [1]], [1, 1, -1, -1]), 9))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_each_bagged_tree_is_the_single_tree_on_its_sample(criterion):
    points = moons(60, 0.5, 2)
    result = solve(points, rounds=8, criterion=criterion)
    for draws, found in zip(result.draws(), result.finished()[0].predictions(8), strict=True):
        sample = points.taken(np.arange(60).repeat(draws))
        alone = trees.TOPIC.result(
            trees.State().changed({"points": sample, "criterion": criterion})
        )
        assert len(sample) == 60 and (alone.predict(points) == found).all()


def test_the_history_is_the_vote_of_each_shorter_forest():
    points = moons(1500, 0.4, 3).held_out(0.3, 0)
    whole = solve(points, method="forest", rounds=40)
    assert whole.compute_fast().is_growing() and not whole.scores_so_far()
    history = whole.compute_all().so_far()[0].history
    for rounds in (1, 2, 23, 40):
        fresh = solve(points, method="forest", rounds=rounds)
        assert fresh.oob_error == pytest.approx(history.out_of_bag[rounds - 1])
        assert fresh.test_errors == round(450 * history.test[rounds - 1])
        assert (fresh.predict(replace(points.test)) == fresh.predict(points.test)).all()
    shorter = solve(points, whole, method="forest", rounds=9).compute_fast()
    assert shorter.so_far() == (whole.so_far()[0], 9)


def test_a_forest_is_as_accurate_as_scikit_learns_and_draws_its_features_evenly():
    rng = np.random.default_rng(4)
    X = rng.normal(size=(500, 6))
    y = np.sign(X[:, :3].sum(axis=1) + rng.normal(0, 0.5, 500))
    fit = RandomForestClassifier(60, oob_score=True, random_state=0).fit(X, y)
    assert solve(Dataset.of(X, y), method="forest", rounds=60).oob_error == pytest.approx(
        1 - fit.oob_score_, abs=0.03
    )
    stumps = solve(Dataset.of(X, y), method="forest", max_features=1, max_depth=1, rounds=600)
    roots = np.concatenate([s.batch.trees.feature for s in stumps.finished()[0].scored])
    assert abs(np.bincount(roots[roots >= 0]) - 100).max() < 35


def test_a_node_whose_drawn_features_are_constant_tries_the_others():
    points = moons(40, 0.3, 1)
    padded = Dataset.of(np.column_stack([np.ones((40, 5)), points.X]), points.y)
    result = solve(padded, method="forest", max_features=1, rounds=5)
    assert (result.finished()[0].predictions(5) == points.target)[result.draws() > 0].all()


def test_too_much_work_is_refused():
    with pytest.raises(InputError, match="the limit is 250 rounds"):
        solve(moons(20_000, 0.3, 1), rounds=251).compute_fast()


def test_the_examples_make_their_points():
    def example(name, **settings):
        return TOPIC.result(TOPIC.start(name).changed(settings))

    assert example("forest").test_errors < example("forest", max_features=12).test_errors
    assert example("bound").bound < 1 / 40 and example("bound").training_errors == 0
    noise = example("noise")
    assert noise.training_errors == 0 and set(noise.weights.argsort()[-2:]) <= {3, 11, 20}
