from fractions import Fraction

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.cluster import KMeans

from mlchalk.engine import InputError, solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.picture import Picture
from mlchalk.engine.grading.checking import check
from mlchalk.engine.numerics.clustering import seeded
from mlchalk.engine.topics.k_means import TOPIC, algorithm
from mlchalk.engine.topics.k_means.cells import cells
from mlchalk.engine.topics.k_means.fast import Points


def fitted(X, start, **settings):
    return solve("k-means", points=Dataset.of(X), start=start, **settings)


def said(result):
    return TOPIC.sentence(result, Focus.on(result))


@pytest.mark.parametrize("seed", range(12))
def test_every_step_is_lloyds_and_the_end_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    n, d, k = rng.integers(30, 400), rng.choice([1, 2, 7, 40]), rng.integers(1, 9)
    X = rng.normal(size=(n, d)) + 10.0 ** rng.integers(0, 7)
    result = fitted(X, X[:k])
    path = [X[:k], *algorithm.lloyd(X, X[:k])]
    np.testing.assert_allclose(result.run.centres, path, rtol=1e-12)
    for step, inertia in enumerate(result.run.inertias, 1):
        clusters = algorithm.assign(X, path[(step - 1) // 2])
        assert inertia == pytest.approx(algorithm.inertia(X, clusters, path[step // 2]), 1e-7)
        assert result.moment(step).inertia == pytest.approx(inertia, 1e-7)
    reference = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(result.centres, reference.cluster_centers_, rtol=1e-9)
    assert result.inertia == pytest.approx(reference.inertia_)


@pytest.mark.parametrize("seed", range(20))
def test_ties_in_typed_decimals_go_to_the_first_centre(seed):
    tenths = np.random.default_rng(seed).integers(0, 5, (14, 2)) + 3
    X, mu = np.vectorize(Fraction)(tenths, 10), np.vectorize(Fraction)(tenths[:4], 10)
    for _ in range(50):
        clusters = ((X[:, None] - mu) ** 2).sum(axis=2).argmin(axis=1)
        for j in set(clusters):
            mu[j] = X[clusters == j].sum(axis=0) / int((clusters == j).sum())
    result = fitted(tenths / 10, tenths[:4] / 10)
    assert list(result.assignments) == list(clusters + 1)


def test_tight_clusters_far_apart_keep_their_digits():
    X = np.array([[0, 0], [0, 1e-4], [1e8, 0], [1e8, 2e-4], [1e8, 5e-4], [1e8, 6e-4]])
    result = fitted(X, X[[0, 2, 5]])
    assert list(result.assignments) == [1, 1, 2, 2, 3, 3]
    assert result.inertia == pytest.approx(3e-8, 1e-6)


def test_degenerate_data_each_get_a_true_sentence():
    empty = fitted([(0, 0), (1, 0), (2, 0)], [(0, 0), (2, 0), (9, 9)])
    assert "Cluster 3 is empty" in said(empty) and list(empty.centres[2]) == [9, 9]
    few = solve("k-means", points=Dataset.of([(0.1, 0.7), (1, 0)]), k=5, seed=1)
    assert "With 2 points for 5 centres, 3 clusters are empty" in said(few) and few.inertia == 0
    assert "1 constant feature adds nothing" in said(
        fitted([(0, 4), (1, 4), (5, 4)], [(0, 4), (5, 4)])
    )
    with pytest.raises(InputError, match="each centre needs 2 numbers"):
        fitted([(0, 0)], [(1, 2, 3)])


def test_a_picture_is_clustered_as_all_its_pixels_would_be():
    pixels = np.random.default_rng(1).integers(0, 6, (20, 30, 3)).astype(np.uint8) * 41
    start = [(10.3, 20, 31), (200, 100.1, 50), (90, 201.7, 180)]
    result = solve("k-means", picture=Picture(pixels), start=start)
    reference = KMeans(3, init=start, n_init=1, tol=0).fit(pixels.reshape(-1, 3).astype(float))
    np.testing.assert_allclose(result.centres, reference.cluster_centers_)
    assert (result.inertia, result.rows_used) == (pytest.approx(reference.inertia_), 600)


def test_k_means_plus_plus_draws_in_proportion_to_squared_distance():
    X = np.array([[0.0], [1], [3], [6]])
    drawn = [seeded(X, np.ones(4), 2, "k-means++", seed, X[:1])[1, 0] for seed in range(1500)]
    shares = [np.mean(np.equal(drawn, x)) for x in X[:, 0]]
    assert shares == pytest.approx(np.array([0, 1, 9, 36]) / 46, abs=0.025)
    assert sorted(seeded(X, np.ones(4), 4, "random", 3, X[:0])[:, 0]) == [0, 1, 3, 6]


def test_changing_k_keeps_the_centres_that_were_placed():
    state = TOPIC.start()
    assert state.changed({"k": 5}).start[:3] == state.start
    assert state.changed({"k": 2}).start == state.start[:2]
    assert state.changed({"start": [(0, 0)]}).k == 1


def test_a_restart_and_the_elbow_are_what_those_settings_give():
    state = TOPIC.start("bad-start")
    tried = TOPIC.result(state).restarts.finish()
    for column, seeding in enumerate(("random", "k-means++")):
        again = TOPIC.result(state.changed({"seeding": seeding, "seed": 7}))
        assert again.inertia == pytest.approx(tried[7, column])
    least = TOPIC.result(state).elbow.finish()
    assert least[0] == pytest.approx(state.points.X.var(axis=0).sum() * len(state.points))
    assert least[4] == pytest.approx(tried.min()) and least[3] > 2 * least[4]


def test_each_place_lies_in_the_cell_of_its_nearest_centre():
    rng = np.random.default_rng(2)
    sites, offsets, places = rng.normal(size=(9, 2)), rng.random(9), rng.uniform(-2, 2, (300, 2))
    nearest = (((places[:, None] - sites) ** 2).sum(axis=2) + offsets).argmin(axis=1)
    for j, corners in enumerate(cells(sites, offsets, ((-2, 2), (-2, 2)))):
        is_inside = Path(corners).contains_points(places) if corners else np.zeros(300, bool)
        assert (is_inside == (nearest == j)).all()


def test_clusters_in_another_order_are_right():
    state = fitted([(0, 0), (0, 1), (5, 5), (6, 5), (9, 0)], [(0, 0), (5, 5), (9, 0)]).state
    assert check(TOPIC, state, "centres", "(9, 0) (0, 0.5) (5.5, 5)").verdict == "correct"
    assert check(TOPIC, state, "assignments", "2 2 0 0 1").verdict == "correct"
    assert check(TOPIC, state, "assignments", "2 2 0 0 0").verdict != "correct"
    assert check(TOPIC, state, "assignments", "1 2 2 2 3").verdict != "correct"


@pytest.mark.parametrize("scale", [1e-30, 1, 1e11])
def test_leads_too_small_for_single_precision_still_decide(scale):
    rng = np.random.default_rng(0)
    centres = scale * np.array([[-1.0, 0, 0], [1, 0, 0], [0, 9, 0]])
    X = scale * rng.normal(size=(90_000, 3))
    X[::2, 0] *= 10 ** rng.uniform(-14, -4, 45_000)
    points, rows = Points(X, np.ones(len(X))), np.arange(1, len(X), 3)
    assert np.array_equal(points.assign(centres)[0], algorithm.assign(X, centres))
    assert np.array_equal(points.assign(centres, rows)[0], algorithm.assign(X[rows], centres))
