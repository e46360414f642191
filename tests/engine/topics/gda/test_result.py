from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlchalk.engine import solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.gda import TOPIC


def random_points(seed):
    rng = np.random.default_rng(seed)
    labels = np.repeat([-1, 1], rng.integers(4, 30, 2))
    xy = rng.normal(size=(len(labels), 2))
    xy[labels > 0] = xy[labels > 0] @ (np.eye(2) + rng.normal(0, 0.3, (2, 2))) + rng.normal(size=2)
    return Dataset.of(xy, labels)


@given(st.integers(0, 10**6))
def test_one_covariance_agrees_with_scikit_learn(seed):
    points = random_points(seed)
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(points.xy, points.y)
    result = solve("gda", points=points, shared_covariance=True, probe=(0.3, -0.2))
    assert result.probe_probability == pytest.approx(reference.predict_proba([[0.3, -0.2]])[0, 1])
    assert result.conic.b == pytest.approx(reference.coef_[0])
    assert result.boundary == "line"


@given(st.integers(0, 10**6))
def test_two_covariances_agree_with_scipy_densities(seed):
    points, x = random_points(seed), np.array([0.3, -0.2])
    classes = [points.xy[points.y == label] for label in (-1, 1)]
    joint = [
        np.log(len(X)) + multivariate_normal(X.mean(0), np.cov(X.T, bias=True)).logpdf(x)
        for X in classes
    ]
    result = solve("gda", points=points, probe=x)
    A, b, c = result.conic
    assert result.probe_log_odds == pytest.approx(joint[1] - joint[0])
    assert x @ A @ x + b @ x + c == pytest.approx(joint[1] - joint[0])


@pytest.mark.parametrize("shape", ["line", "ellipse", "parabola", "hyperbola"])
@pytest.mark.parametrize("units", [(1, 1), (1e4, 1e-3)])
def test_the_conic_is_named_in_any_units(shape, units):
    points = solve("gda", shape).state.points
    moved = Dataset.of((points.xy + 7) * units, points.y)
    assert solve("gda", shape, points=moved).boundary == shape


def test_a_singular_covariance_is_reported_and_not_regularised():
    result = solve("gda", "singular")
    assert (result.singular, result.probe_probability) == (True, None)
    assert solve("gda", "singular", shared_covariance=True).boundary == "line"


@pytest.mark.parametrize(
    ("shape", "right", "wrong"),
    [
        ("line", ["Linear", "a straight line", "hyperplane"], ["quadratic", "two lines", "circle"]),
        ("ellipse", ["An ellipse.", "elliptical", "quadratic"], ["circle", "linear", "parabolic"]),
        ("parabola", ["parabolic", "a conic"], ["hyperbolic", "elliptical", "not a parabola"]),
        ("hyperbola", ["hyperbolic", "a quadratic curve"], ["hyperplane", "parabola", "none"]),
    ],
)
def test_any_true_name_for_the_boundary_is_right_and_no_other(shape, right, wrong):
    for name in right + wrong:
        verdict = check(TOPIC, TOPIC.start(shape), "boundary", name).verdict
        assert verdict == ("correct" if name in right else "unexplained"), name


def test_an_ellipse_may_be_called_a_circle_when_it_is_one():
    cross = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    points = Dataset.of(np.vstack([3 * cross, cross + 1]), [-1] * 4 + [1] * 4)
    for name in ("a circle", "ellipse"):
        assert check(TOPIC, TOPIC.state(points=points), "boundary", name).verdict == "correct"


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("1.5 0.9 0.9 1.6 0.26 0.5 0.5 0.18", "The variances are right"),
        ("1.5 0.2 0.2 1.6 0.71 0.5 0.5 0.93", "One class is right"),
    ],
)
def test_the_pattern_of_wrong_covariances_is_described(text, remark):
    assert remark in check(TOPIC, TOPIC.start("ellipse"), "covariances", text).message


def test_the_prior_decides_where_the_densities_are_equal():
    cross = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    points = Dataset.of(np.vstack([cross - 1, *[cross + 1] * 3]), [-1] * 4 + [1] * 12)
    assert solve("gda", points=points, probe=(0, 0)).probe_probability == pytest.approx(3 / 4)


def classes_in_space(seed, d, k, count=40):
    """Training and test examples from k Gaussians with unlike covariances and sizes."""
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(k), count + d + rng.integers(0, 30, k))
    X = rng.normal(size=(len(y), d)) * rng.uniform(0.7, 1.4, (k, d))[y] + rng.normal(size=(k, d))[y]
    X = X @ (np.eye(d) + rng.normal(0, 0.3 / d**0.5, (d, d)))
    names = tuple(f"f{j}" for j in range(d))
    return Dataset(X, y, names, classes=tuple(f"c{c}" for c in range(k))).held_out(0.2, seed)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(("d", "k"), [(1, 2), (1, 3), (2, 5), (4, 2), (7, 20), (90, 3)])
def test_any_features_and_classes_agree_with_the_references(d, k, shared):
    points = classes_in_space(d + k, d, k)
    X, y, test = points.X, points.target, points.test
    if shared:
        expected = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict_proba(test.X)
    else:
        fits = [(X[y == c].mean(0), np.cov(X[y == c].T, bias=True)) for c in range(k)]
        densities = np.column_stack([multivariate_normal(*fit).logpdf(test.X) for fit in fits])
        expected = softmax(densities + np.log(np.bincount(y)), axis=1)
    result = solve("gda", points=points, shared_covariance=shared, probe=test.X[0])
    assert result.probe_posteriors == pytest.approx(expected[0], abs=1e-8)
    assert result.test_errors == (expected.argmax(axis=1) != test.target).sum()
    assert result.boundary == ("linear" if shared else "quadratic")
    focus = Focus.on(result)
    assert all(list(table.rows) for table in TOPIC.all_tables(result, focus))
    assert len(TOPIC.sentence(result, focus)) < 200


@pytest.mark.parametrize(("d", "shown"), [(1, [1]), (2, [2, 1]), (5, [4, 2])])
def test_the_picture_is_a_slice_of_the_whole_model(d, shown):
    points = classes_in_space(0, d, 3)
    result = solve("gda", points=points, probe=points.X[3], shown=shown)
    xs, ys, plane = np.linspace(-2, 2, 5), np.linspace(-1, 3, 4), result.state.plane
    for y, grid in enumerate(result.slice.log_joint_grid(xs, ys)):
        expected = plane.on_grid(lambda X, y=y: result.log_joints(X)[:, y], xs, ys)
        assert grid == pytest.approx(expected)
    ends = result.log_joints(plane.lift(result.section.ends))
    assert result.section.log_joints[[0, -1]] == pytest.approx(ends)


@pytest.mark.parametrize(
    ("change", "shared", "reason"),
    [
        (lambda X: X * (np.arange(70) != 2), False, "In class c0, f2 is constant"),
        (lambda X: X * (np.arange(70) != 2), True, "within each class, f2 is constant"),
        (lambda X: X - X.mean(axis=1, keepdims=True), False, "linear function of the others"),
        (lambda X: X - X.mean(axis=1, keepdims=True), True, "linear function of the others"),
        (lambda X: X * (np.arange(70) != 2), False, "singular. Leave that feature out."),
        (lambda X: X * (np.arange(70) > 2), False, "f0 is constant, like 2 other features"),
        (lambda X: X[::3], False, "needs 71"),
        (lambda X: X[::6], True, "needs 73 points"),
    ],
)
def test_a_singular_covariance_of_many_features_is_explained(change, shared, reason):
    points = classes_in_space(1, 70, 3).without_test()
    X = change(points.X)
    points = replace(points, features=X, target=points.target[:: round(len(points) / len(X))])
    result = solve("gda", points=points, shared_covariance=shared)
    assert result.singular and result.training_errors is None
    assert reason in TOPIC.sentence(result, Focus())
    assert all(list(table.rows) for table in TOPIC.all_tables(result, Focus()))


def test_two_covariances_overfit_the_example_with_many_features():
    separate, shared = (solve("gda", "many-features", shared_covariance=s) for s in (False, True))
    assert separate.training_errors == 0
    assert separate.test_errors > 2 * shared.test_errors
