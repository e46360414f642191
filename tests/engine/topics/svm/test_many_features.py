import numpy as np
import pytest
from sklearn.svm import SVC

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.data.wide_blobs import wide_blobs
from mlchalk.engine.grading import checking
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text
from mlchalk.engine.topics.svm import TOPIC


def state_with(points, **settings):
    return TOPIC.with_data(TOPIC.state(), points).changed(settings)


def test_test_and_cross_validation_errors_match_libsvm():
    state = state_with(wide_blobs(150, 7, 2, 2), kernel="gaussian", sigma=3, hold_out=0.3, folds=3)
    result, points, model = TOPIC.result(state), state.points, SVC(gamma=1 / 9, tol=1e-8)

    def errors(training, test):
        return (model.fit(training.X, training.y).predict(test.X) != test.y).sum()

    assert result.test_errors == errors(points, points.test) > 0
    folds = [np.flatnonzero(fold_numbers(points, 3, 0) == k) for k in range(3)]
    assert result.cv_errors == sum(errors(points.without(f), points.taken(f)) for f in folds)


def test_the_overfitting_example_makes_its_point_and_keeps_its_curves_as_sigma_moves():
    result = TOPIC.result(TOPIC.start("overfitting")).compute_all()
    curves, points = result.error_curves.so_far, result.state.points
    training, test, best = *curves.errors.values(), curves.best[1]
    assert training[0] == 0 < training[best] and test[0] > 2 * test[best] < 2 * test[-1]
    model = SVC(C=10, gamma=curves.values[best] ** -2, tol=1e-8).fit(points.X, points.y)
    assert test[best] == pytest.approx(1 - model.score(points.test.X, points.test.y))
    moved = TOPIC.result(result.state.changed({"sigma": 2}), result)
    assert moved.error_curves is result.error_curves


def test_without_a_test_set_the_sweep_cross_validates():
    state = state_with(wide_blobs(30, 4, 1, 2), show="errors", swept="sigma")
    curves = TOPIC.result(state).error_curves.finish()
    assert list(curves.errors) == ["training", "5-fold"] and curves.values[0] == 0.01
    at_one = TOPIC.result(state.changed({"folds": 5}))
    assert curves.errors["5-fold"][curves.values == 1] == at_one.cv_errors / 30


def test_a_long_phi_gives_no_w_and_says_so():
    result = TOPIC.result(state_with(wide_blobs(30, 100, 1), kernel="quadratic")).compute_fast()
    assert result.w is None
    assert "φ has 5,050 terms" in TOPIC.sentence(result, Focus.on(result))


def program(X, y, bug):
    i, j = np.triu_indices(X.shape[1])
    Phi = X[:, i] * X[:, j] * np.where((i == j) | (bug == "root"), 1, 2**0.5)
    K = (X @ X.T) ** 2
    fit = SVC(C=0.1, kernel="precomputed", tol=1e-8).fit(K, y)
    alpha = np.bincount(fit.support_, np.abs(fit.dual_coef_[0]), len(y))
    w, b = (alpha if bug == "labels" else alpha * y) @ Phi, fit.intercept_[0]
    return {"X": X, "y": y, "K": K, "alpha": alpha, "w": w, "b": b}


@pytest.mark.parametrize(
    ("bug", "words"), [("", ""), ("root", "square roots"), ("labels", "labels")]
)
@pytest.mark.parametrize("d", [2, 5])
def test_a_program_is_judged_with_phi_in_its_own_order(bug, words, d):
    points = wide_blobs(40, d, 1, 2)
    state = state_with(points, kernel="quadratic", C=0.1)
    report = check_run(TOPIC, state, program(points.X, points.y, bug))
    assert report.wrong_stages == (["weights"] if bug else [])
    assert words in as_text(report) and report.picture is not None


def test_a_typed_w_without_its_roots_is_traced():
    state = state_with(wide_blobs(12, 3, 1), kernel="quadratic")
    bare = TOPIC.result(state).w / np.sqrt([1, 1, 1, 2, 2, 2])
    found = checking.check(TOPIC, state, "w", " ".join(f"{entry:.6f}" for entry in bare))
    assert ("root-two-left-out",) in found.candidates
