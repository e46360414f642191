from dataclasses import replace
from fractions import Fraction
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.numerics.trees import search
from mlchalk.engine.numerics.trees.criteria import is_cheaper
from mlchalk.engine.numerics.trees.features import Features, coded, midpoints
from mlchalk.engine.numerics.trees.growth import Rules, grow
from mlchalk.engine.numerics.trees.rectangles import leaf_rectangles
from mlchalk.engine.topics.trees import TOPIC, algorithm

CRITERIA = ("entropy", "gini")


def solve(points, **settings):
    return TOPIC.result(TOPIC.state().changed({"points": points, **settings}))


def labelled(X, y, k=3, categories=()):
    data = Dataset.of(X)
    return replace(
        data, target=np.array(y), classes=tuple(ascii_lowercase[:k]), categories=categories
    )


def nested(tree, node=0):
    if tree.feature[node] < 0:
        return algorithm.Node(tree.label[node])
    children = tuple(nested(tree, child) for child in tree.children(node))
    return algorithm.Node(tree.label[node], tree.feature[node], tree.threshold[node], children)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_tree_is_scikit_learns(criterion):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 5)).astype(np.float32).astype(float)
    y = (X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(0, 0.5, 900) > 0) * 1 + (X[:, 3] > 0.8)
    result = solve(labelled(X[:700], y[:700]), criterion=criterion, max_depth=3)
    fit = DecisionTreeClassifier(criterion=criterion, max_depth=3).fit(X[:700], y[:700])
    assert (result.predict(labelled(X, y)) == fit.predict(X)).all()
    assert result.root_threshold == pytest.approx(fit.tree_.threshold[0])
    assert result.root_impurity == pytest.approx(fit.tree_.impurity[0])
    assert (result.leaves, result.depth) == (fit.get_n_leaves(), 3)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(("block", "few"), [(10, 5), (400_000, 5), (400_000, 1)])
def test_the_tab_grows_the_algorithms_tree_through_every_tie(criterion, block, few, monkeypatch):
    monkeypatch.setattr(search, "_BLOCK", block)
    monkeypatch.setattr(search, "_FEW_CLASSES", few)
    rng = np.random.default_rng(1)
    for _ in range(25):
        n, k = rng.integers(2, 60), rng.integers(2, 5)
        X, y = rng.integers(0, rng.integers(2, 12), (n, 3)), rng.integers(k, size=n)
        result = solve(labelled(X, y, k), criterion=criterion)
        wanted = algorithm.grow(X, y, k, getattr(algorithm, criterion), 100)
        assert nested(result.tree) == wanted
        assert result.predict(result.state.points).tolist() == [
            algorithm.predict(wanted, x) for x in X
        ]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_running_costs_grow_the_same_bagged_trees_as_tables_of_counts(criterion, monkeypatch):
    rng = np.random.default_rng(2)
    data = labelled(rng.normal(size=(1500, 30)).round(1), rng.integers(20, size=1500), 20)
    features = Features.of(data)
    draws, rules = rng.poisson(2, (2, 1500)), Rules(criterion, 5)
    running = grow(features, rules, draws)
    monkeypatch.setattr(search, "_FEW_CLASSES", 20)
    tabled = grow(features, rules, draws)
    assert len(tabled.feature) > 30
    np.testing.assert_array_equal(running.feature, tabled.feature)
    np.testing.assert_array_equal(running.threshold, tabled.threshold)


def test_costs_are_compared_exactly():
    # 6 log 6 − 2 × 3 log 3 and 3 × 2 are both 6, though no term is shared.
    first, second = np.array([[3, 3]]), np.array([[1, 1]] * 3)
    for criterion in CRITERIA:
        assert not is_cheaper(criterion, first, second) and not is_cheaper(criterion, second, first)
        assert is_cheaper(criterion, np.array([[2, 1], [1, 2]]), first)


def test_a_gain_too_small_for_rounding_to_be_trusted_still_wins():
    """Both features are all but independent of the class, and the second slightly less so."""
    y = np.repeat([0, 1], [9999, 10_001])
    X = np.zeros((20_000, 2))
    X[:, 0] = np.r_[np.zeros(5000), np.ones(4999), np.zeros(5001), np.ones(5000)]
    X[:, 1] = np.r_[np.zeros(5001), np.ones(4998), np.zeros(5002), np.ones(4999)]

    def purity(x):
        sides = (np.bincount(y[x == v]).tolist() for v in (0, 1))
        return sum(Fraction(a * a + b * b, a + b) for a, b in sides)

    assert 0 < purity(X[:, 1]) - purity(X[:, 0]) < 1e-10
    assert solve(labelled(X, y, 2), criterion="gini", max_depth=1).root_feature == 2


def test_a_threshold_is_the_midpoint_on_paper():
    assert (0.1 + 0.7) / 2 < 0.4 == midpoints(np.array(0.1), np.array(0.7))
    low = np.array([1.0, -1e-320, 5e11])
    high = np.nextafter(low, np.inf)
    assert ((low <= midpoints(low, high)) & (midpoints(low, high) < high)).all()


@pytest.mark.parametrize("topic", ["trees", "ensembles"])
@pytest.mark.parametrize("offset", [0, 2000])
def test_a_standardised_point_on_a_midpoint_goes_left(topic, offset):
    topic = topics.load(topic)
    for tenths in range(1, 30):
        x = offset + np.array([tenths, tenths + 2, 77, tenths + 1, tenths + 1.001]) / 10
        test = labelled(x[3:, None], np.array([0, 1]), 2)
        points = replace(labelled(x[:3, None], np.array([0, 1, 1]), 2), test=test).standardised()
        assert topic.result(topic.state().changed({"points": points})).test_errors == 0


def test_categories_split_into_all_their_values_and_a_missing_one():
    rng = np.random.default_rng(2)
    X = np.column_stack([rng.normal(size=80), rng.integers(3, size=80), rng.integers(2, size=80)])
    y = (X[:, 1] + (rng.random(80) < 0.2)).astype(int) % 3
    X[:9, 1] = np.nan
    words = ((), ("p", "q", "r", "unseen"), ("s", "t"))
    data = replace(labelled(np.nan_to_num(X), y, categories=words), features=X)
    result = solve(data)
    for j in (1, 2):
        information = mutual_info_score(np.nan_to_num(X[:, j], nan=9), y) / np.log(2)
        assert result.root_gains[j] == pytest.approx(information)
    assert result.root_impurity == pytest.approx(entropy(np.bincount(y), base=2))
    assert (result.root_feature, result.root_threshold, result.training_errors) == (2, None, 0)
    assert len(result.tree.children(0)) == 4
    unseen = solve(data, probe=(0, 3, 0))
    assert (unseen.probe_node, unseen.probe_class) == (0, "abc"[np.bincount(y).argmax()])


@pytest.mark.parametrize("shown", [(1, 2), (3, 1), (2, 4)])
def test_the_rectangles_are_the_trees_predictions_on_the_slice(shown):
    rng = np.random.default_rng(3)
    X = np.column_stack([rng.normal(size=(70, 2)), rng.integers(4, size=(70, 2))])
    data = labelled(X, rng.integers(3, size=70), categories=((), (), *[tuple("pqrs")] * 2))
    result = solve(data, shown=shown)
    plane = result.state.plane
    edges, labels, _ = leaf_rectangles(result.tree, plane)
    for x, y in plane.places(data):
        is_inside = (edges[:, 0] < x) & (x <= edges[:, 1]) & (edges[:, 2] < y) & (y <= edges[:, 3])
        wanted = result.tree.predict(coded(data, plane.lift((x, y))))[0]
        assert labels[is_inside].tolist() == wanted.tolist()


def subtrees(tree, node=0):
    """The errors and the leaves of every way to prune."""
    found = {(int(tree.errors[node]), 1)}
    if tree.feature[node] >= 0:
        below = product(*(subtrees(tree, child) for child in tree.children(node)))
        found |= {tuple(map(sum, zip(*parts, strict=True))) for parts in below}
    return found


@pytest.mark.parametrize("seed", range(4))
def test_pruning_keeps_the_smallest_of_the_cheapest_subtrees(seed):
    points = moons(90, 0.6, seed)
    options = subtrees(solve(points).tree)
    for alpha in map(Fraction, ("1/100", "1/3", "1/2", "2/3", "1", "3/2", "2", "50")):
        result = solve(points, alpha=str(alpha))
        best = min(options, key=lambda option: (option[0] + alpha * option[1], option[1]))
        assert (result.training_errors, result.leaves) == best


def test_the_sweeps_agree_with_growing_and_pruning_afresh():
    data = moons(120, 0.5, 1).held_out(0.4, 0)
    result = solve(data)
    for name, sweep in (("max_depth", result.by_depth), ("alpha", result.by_alpha)):
        for value, *found in zip(*sweep, strict=True):
            fresh = solve(data, **{name: value or (1e-9 if name == "alpha" else 0)})
            assert found == [fresh.leaves, fresh.training_errors, fresh.test_errors]


def test_a_split_of_ones_own_is_used_unless_it_splits_nothing():
    xor = TOPIC.start("xor")
    assert TOPIC.result(xor).training_errors == 8
    own = TOPIC.result(xor.changed({"own_splits": [[1, 2, 0.1]]}))
    assert (own.root_feature, own.root_threshold, own.training_errors) == (2, 0.1, 0)
    assert TOPIC.result(xor.changed({"own_splits": [[1, 2, 9]]})).root_feature == 1
    with pytest.raises(InputError, match="from 1 to 2"):
        xor.changed({"own_splits": [[1, 3, 0]]})


def test_new_data_is_shown_on_the_features_that_the_tree_asks_about_first():
    X = np.random.default_rng(5).normal(size=(100, 6))
    state = TOPIC.with_data(TOPIC.start(), labelled(X, (X[:, 4] > 0) * (1 + (X[:, 1] > 1))))
    assert state.shown == (5, 2)


def test_a_leaf_says_why_it_is_one():
    for settings, why in (
        ({"max_depth": 0}, "depth limit"),
        ({"min_split": 99}, "fewer than 99"),
        ({"alpha": 99}, "was pruned"),
        ({"node": 2}, "pure"),
        (
            {"points": Dataset.of([(1, 1)] * 2, [1, -1])},
            "predicts −1, since its examples are alike",
        ),
    ):
        result = TOPIC.result(TOPIC.start().changed(settings))
        assert why in TOPIC.sentence(result, Focus.on(result))


def test_the_examples_make_their_points():
    by_hand = TOPIC.start("by-hand")
    assert {TOPIC.result(by_hand.changed({"criterion": c})).root_feature for c in CRITERIA} == {
        1,
        2,
    }
    sweep = TOPIC.result(TOPIC.start("overfitting")).by_depth
    assert sweep.test[-1] > 1.5 * sweep.test.min() and sweep.training[-1] == 0
