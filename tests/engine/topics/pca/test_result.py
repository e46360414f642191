import numpy as np
import pytest
from sklearn.decomposition import PCA

from mlchalk.engine import InputError, solve
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.pca import TOPIC


def fitted(X, **settings):
    return solve("pca", points=Dataset.of(X), **{"show": "cloud"} | settings)


def said(result):
    return TOPIC.sentence(result, Focus.on(result))


@pytest.mark.parametrize(
    ("n", "d", "k"), [(30, 1, 1), (50, 2, 1), (80, 9, 4), (7, 20, 3), (6000, 20, 2)]
)
def test_it_agrees_with_scikit_learn(n, d, k):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + 5
    result, model = fitted(X, components=k, row=3), PCA(k, svd_solver="full").fit(X)
    rebuilt = model.inverse_transform(model.transform(X))
    np.testing.assert_allclose(result.variances[:k], model.explained_variance_ * (n - 1) / n)
    np.testing.assert_allclose(result.directions, model.components_, atol=1e-9)
    np.testing.assert_allclose(result.row_rebuilt, rebuilt[2])
    assert result.reconstruction_error == pytest.approx(((X - rebuilt) ** 2).sum(axis=1).mean())
    assert len(result.variances) == d and not result.variances[n - 1 :].any()


def test_variance_kept_and_error_left_are_those_of_the_projection():
    for direction in np.random.default_rng(0).normal(size=(8, 2)):
        result = solve("pca", direction=direction, show_best=True)
        centred, u = result.X - result.X.mean(axis=0), direction / np.hypot(*direction)
        assert result.variance_kept == pytest.approx((centred @ u).var())
        assert result.error_left == pytest.approx(np.mean((centred @ (-u[1], u[0])) ** 2))
        assert result.variance_kept <= result.variances[0]
        assert abs(result.power_path[-1] @ result.directions[0]) == pytest.approx(1)


def test_a_small_variance_beside_a_huge_one_keeps_its_digits():
    corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * (2.0**20, 2.0**-14)
    result = fitted(corners @ np.array([(3, 4), (-4, 3)]))
    assert result.variances == pytest.approx([25 * 2.0**40, 25 * 2.0**-28], rel=1e-4, abs=0)
    on_a_line = fitted(np.outer([0.1, 0.2, 0.7], (1, 3)) + 1000)
    assert on_a_line.variances[1] == 0 == on_a_line.reconstruction_error


def test_degenerate_data_each_get_a_true_sentence():
    assert "“x₂” is constant" in said(fitted([(1, 0.1, 2), (2, 0.1, 5), (4, 0.1, 3)]))
    assert "λ₁ = λ₂" in said(solve("pca", "round"))
    assert "all the same" in said(fitted([(0.1, 0.7)] * 3))
    assert "Only 1 variance" in said(fitted([(1, 2, 3), (2, 0, 5)], components=2))
    with pytest.raises(InputError, match="3 components are too many"):
        solve("pca", components=3)


def test_either_sign_and_any_basis_of_equal_variances_are_right():
    axes = np.diag([2.0, 2, 1])
    state = fitted(np.vstack([axes, -axes]), components=2).state
    assert check(TOPIC, state, "directions", "0.6 0.8 0 -0.8 0.6 0").verdict == "correct"
    for wrong in ("0.6 0.8 0 0.6 0.8 0", "1 0 0 0 0 1", "2 0 0 0 1 0"):
        assert check(TOPIC, state, "directions", wrong).verdict != "correct"
    result = solve("pca", "cloud")
    flipped = " ".join(f"{each:.4f}" for each in (result.directions * [[-1], [1]]).ravel())
    assert check(TOPIC, result.state, "directions", flipped).verdict == "correct"
    a, b = result.row_scores
    assert check(TOPIC, result.state, "row_scores", f"{a:.4f} {-b:.4f}").verdict == "correct"


def test_each_preparation_is_what_those_settings_give():
    state = TOPIC.start("units")
    others = (
        state,
        state.changed({"points": state.points.standardised()}),
        state.changed({"centred": False}),
    )
    for preparation, other in zip(TOPIC.result(state).preparations, others, strict=True):
        np.testing.assert_allclose(preparation.loadings, TOPIC.result(other).directions[0])


def test_square_rows_are_taken_as_images():
    state = TOPIC.with_data(TOPIC.start(), Dataset.of(np.eye(5, 64)))
    assert (state.show, state.image_width) == ("rebuild", 8)
    assert TOPIC.with_data(state, Dataset.of(np.eye(4))).image_width == 0


def test_the_first_view_tabulates_the_users_direction_and_keeps_the_best_hidden():
    result = TOPIC.result(TOPIC.start())
    (table,) = TOPIC.tables(result, Focus.on(result))
    kept, left = np.mean(table.rows, axis=0)[2:]
    assert (kept, left) == pytest.approx((result.variance_kept, result.error_left))


def test_the_best_direction_comes_with_a_table_of_the_components():
    result = TOPIC.result(TOPIC.start().changed({"show_best": True}))
    table, model = TOPIC.tables(result, Focus.on(result))[0], PCA().fit(result.X)
    assert list(table.header[1:]) == ["Eigenvalue", "Share", "Cumulative share", "Direction"]
    _, eigenvalues, shares, cumulative, directions = zip(*table.rows, strict=True)
    assert eigenvalues == pytest.approx(model.explained_variance_ * (1 - 1 / len(result.X)))
    assert shares == pytest.approx(model.explained_variance_ratio_)
    assert cumulative == pytest.approx((shares[0], 1))
    assert list(directions) == [show(direction, 4) for direction in model.components_]
