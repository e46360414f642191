from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.neighbours import TOPIC, algorithm, search
from mlchalk.engine.topics.neighbours.regions import MAX_FULL_K
from mlchalk.engine.topics.neighbours.state import POWERS


def data_of(X, y, classes=2):
    return replace(Dataset.of(X), target=np.asarray(y), classes=tuple("abcdefg"[:classes]))


def solve(points, **settings):
    return TOPIC.result(TOPIC.state().changed({"points": points, **settings}))


@pytest.mark.parametrize("d", [1, 3, 12])
@pytest.mark.parametrize("distance", POWERS)
def test_predictions_agree_with_scikit_learn(d, distance):
    rng = np.random.default_rng(d)
    X, y = rng.normal(size=(60, d)) * 10 ** rng.uniform(-1, 1, d), rng.integers(2, size=60)
    points = data_of(X, y).held_out(0.5, 0)
    for scaling, scaler in (("standard", StandardScaler()), ("range", MinMaxScaler())):
        result = solve(points, k=5, distance=distance, scaling=scaling)
        train, test = scaler.fit_transform(points.X), scaler.transform(points.test.X)
        model = KNeighborsClassifier(5, metric=distance).fit(train, points.target)
        assert result.test_errors == (model.predict(test) != points.test.target).sum()
        assert result.training_errors == (model.predict(train) != points.target).sum()
        lengths, rows = model.kneighbors(scaler.transform([result.state.probe]))
        assert result.probe_distances == pytest.approx(lengths[0])
        assert result.probe_neighbours.tolist() == (rows[0] + 1).tolist()
        assert result.decision_scores(points.test) == pytest.approx(
            2 * model.predict_proba(test)[:, 1] - 1
        )
    assert np.array_equal(
        result.left_out, cross_val_predict(model, train, points.target, cv=LeaveOneOut())
    )


def test_equal_distances_go_to_the_earlier_row_whatever_the_rounding():
    assert 0.3 - 0.2 < 0.2 - 0.1
    for x, z in (([0.1, 0.3], 0.2), ([0.3, 0.1], 0.2), ([1e9 + 0.1, 1e9 + 0.3], 1e9 + 0.2)):
        points = Dataset.of(np.c_[x], [1, -1])
        for scaling in ("none", "standard"):
            assert solve(points, k=1, probe=[z], scaling=scaling).probe_class == 1
    assert algorithm.nearest(np.c_[[0.1, 0.3]], np.array([0.2]), 1, 2) == [0]


def test_a_real_difference_is_not_taken_for_a_tie():
    points = Dataset.of([(1e11, 0.1000000001), (1e11, -0.1)], [1, -1])
    assert solve(points, k=1, probe=(1e11, 0)).probe_class == -1


@pytest.mark.parametrize("d", [1, 2, 10])
@pytest.mark.parametrize("distance", POWERS)
def test_ties_on_a_lattice_agree_with_whole_number_arithmetic(d, distance):
    rng = np.random.default_rng(d)
    whole, y = rng.integers(0, 3, (260, d)), rng.integers(3, size=260)
    gaps = np.abs(whole[:, None] - whole)
    exact = (
        gaps.max(axis=2) if distance == "chebyshev" else (gaps ** int(POWERS[distance])).sum(axis=2)
    )
    X = [[float(Fraction(int(v), 10) + 5000) for v in row] for row in whole]
    order = exact.argsort(axis=1, kind="stable")
    result = solve(data_of(X, y, 3), k=4, distance=distance)
    assert np.array_equal(result.neighbours(), order[:, :51])
    others = [row[row != i] for i, row in enumerate(order)]
    for k in (1, 2, 4, 9):
        errors = sum(algorithm.vote(y[row[:k]]) != y[i] for i, row in enumerate(others))
        assert result.errors_by_k[k - 1] == errors
    assert result.leave_one_out_errors == result.errors_by_k[3]


def test_the_short_algorithm_gives_the_same_errors():
    rng = np.random.default_rng(1)
    X, y = rng.integers(0, 9, (40, 2)) / 10, rng.integers(3, size=40)
    for k, distance in ((1, "euclidean"), (4, "manhattan"), (6, "chebyshev")):
        wanted = algorithm.leave_one_out_errors(X, y, k, POWERS[distance])
        assert solve(data_of(X, y, 3), k=k, distance=distance).leave_one_out_errors == wanted
    wanted = algorithm.leave_one_out_errors(algorithm.standardised(X), y, 3, 2)
    assert solve(data_of(X, y, 3), k=3, scaling="standard").leave_one_out_errors == wanted
    assert solve(data_of(X, y, 3).standardised(), k=3).leave_one_out_errors == wanted


def test_the_slow_sweep_of_a_large_set_agrees_with_each_k_and_with_n_folds():
    points = moons(1500, 0.4, 1).held_out(0.2, 0)
    result = solve(points, k=3).compute_fast()
    assert result.unfinished() and len(result.errors_so_far().training) == 3
    errors = result.sweep.finish()
    for k in (3, 20, 50):
        at_k = solve(points, k=k)
        found = errors.leave_one_out[k - 1], errors.training[k - 1], errors.test[k - 1]
        assert found == (at_k.leave_one_out_errors, at_k.training_errors, at_k.test_errors)
    few = solve(moons(30, 0.5, 2), k=4, folds=30)
    assert few.cv_errors == few.leave_one_out_errors > 0


@pytest.mark.parametrize("example", [e.name for e in TOPIC.examples if e.name != "dimensions"])
def test_the_shading_is_the_prediction_and_nearly_so_during_a_drag(example):
    result = TOPIC.result(TOPIC.start(example))
    plane = result.state.plane
    xy = plane.places(result.points)
    xs, ys = np.linspace(xy.min(axis=0), xy.max(axis=0), 121).T
    wanted = plane.on_grid(lambda Z: result.predict(Dataset.of(Z)), xs[::3], ys[::3])
    assert (result.regions(xs, ys)[::3, ::3] != wanted).mean() < 0.1
    if result.k <= MAX_FULL_K:
        assert np.array_equal(result.regions(xs, ys, in_full=True)[::3, ::3], wanted)


@pytest.mark.parametrize("distance", POWERS)
def test_moving_a_point_renews_the_neighbours_as_a_fresh_search_would(distance):
    rng = np.random.default_rng(0)
    points = data_of(rng.integers(0, 20, (450, 2)) / 10, rng.integers(2, size=450))
    result = solve(points, k=3, distance=distance).compute_fast()
    for index in (0, 0, 7, 449, 200):
        points = points.moved(index, rng.integers(0, 20, 2) / 10)
        result = TOPIC.result(result.state.changed({"points": points}), result).compute_fast()
        assert np.array_equal(result.neighbours(), TOPIC.result(result.state).neighbours())


def test_distances_crowd_as_the_lesson_derives():
    result = TOPIC.result(TOPIC.start("dimensions").changed({"dimension": 1000}))
    squared = result.cube.distances[-1] ** 2
    assert squared.mean() == pytest.approx(1000 / 6, rel=0.05)
    assert result.cube.ratio(2) < 0.1 and result.distance_ratio > 0.85


def test_too_few_points_all_vote_and_the_sentence_says_so():
    result = solve(Dataset.of([(0, 0), (1, 0), (2, 0)], [1, -1, -1]), k=9).compute_fast()
    assert result.probe_votes.tolist() == [2, 1]
    assert "every point votes" in TOPIC.sentence(result, Focus.on(result))


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(search, "MAX_DIFFERENCES", 1000)
    with pytest.raises(InputError, match="Use the Euclidean distance"):
        solve(moons(40, 0.2, 1), distance="manhattan").compute_fast()


def test_the_score_of_a_tied_vote_has_the_sign_of_its_winner():
    result = TOPIC.result(TOPIC.start("ties"))
    assert np.array_equal(result.decision_scores(result.points) > 0, result.predict(result.points))
