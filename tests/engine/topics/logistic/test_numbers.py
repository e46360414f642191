from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from mlchalk.engine import InputError, check, solve
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.output.python_script import python_script
from mlchalk.engine.output.session import Snapshot
from mlchalk.engine.topics.logistic import TOPIC, algorithm

SLIPS = {slip.name: slip for slip in TOPIC.slips}


def drawn(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(0.3, 1.4, (n, d))
    return X, 1.0 * (rng.random(n) < expit(X @ rng.normal(0, d**-0.5, d) + 0.4))


def on(X, y, **settings):
    state = TOPIC.with_data(TOPIC.start(), Dataset.of(X, 2 * np.asarray(y) - 1))
    return TOPIC.result(state.changed(settings))


def reference(X, y, lam):
    C = 1 / (2 * lam) if lam else np.inf
    fit = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-13).fit(X, y)
    return np.append(fit.coef_, fit.intercept_)


def sentence(result):
    return TOPIC.sentence(result, Focus.on(result))


@pytest.mark.parametrize("lam", [0, 0.3])
@pytest.mark.parametrize(("d", "degree"), [(1, 1), (2, 3), (3, 2), (40, 1)])
def test_the_descent_is_the_algorithm_and_the_optimum_is_scikit_learns(d, degree, lam):
    X, y = drawn(400, d)
    result = on(X, y, degree=degree, lam=lam, eta=1e-4, probe=X[0])
    features = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    w, b = algorithm.train(features, y, 1e-4, lam, 50)
    assert (*result.w, result.b) == pytest.approx((*w, b), rel=1e-10)
    assert result.probe_probability == pytest.approx(expit(features[0] @ w + b))
    assert result.training_errors == ((features @ w + b > 0) != y).sum()
    best = reference(features, y, lam)
    assert (*result.best_w, result.best_b) == pytest.approx(best, abs=1e-8)
    assert result.best_objective == pytest.approx(
        algorithm.loss(features, y, best[:-1], best[-1], lam)
    )
    largest = np.linalg.norm(np.column_stack([features, np.ones(400)]), 2)
    assert result.safe_eta == pytest.approx(2 / (largest**2 / 4 + 2 * lam))


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([0, 1, 2, 3], [0, 0, 1, 1], "A threshold separates the classes, so"),
        ([0, 1, 1, 3], [0, 0, 1, 1], "but for 2 points on it"),
        ([0, 1, 1.000001, 3], [0, 0, 1, 1], "A threshold separates the classes, so"),
        ([0, 1.000001, 1, 3], [0, 0, 1, 1], "Newton's optimum"),
    ],
)
def test_whether_there_is_an_optimum_is_decided_from_the_data(x, y, words):
    result = on(np.c_[x], y)
    assert words in sentence(result)
    assert result.has_optimum == (result.best_w is not None) == ("Newton" in words)
    assert on(np.c_[x], y, lam=1e-6).best_w is not None


def test_with_a_repeated_column_any_split_of_its_weight_is_right():
    X, y = drawn(80, 2)
    result, (first, second, _) = on(np.c_[X, X[:, 0]], y), reference(X, y, 0)
    assert result.best_w == pytest.approx([first / 2, second, first / 2])
    data = result.state.dumped()["points"]
    for answer, verdict in (([first, second, 0], "correct"), ([first, second, 1], "unexplained")):
        assert check("logistic", data=data, answer={"best_w": answer}).verdict == verdict


def test_powers_that_only_rounding_makes_dependent_give_no_optimum():
    X, y = drawn(80, 1)
    result = on(X + 2000, y, degree=6)
    assert result.best_w is None and result.has_optimum is None
    assert "Rounding hides the optimum" in sentence(result)


def test_the_pictures_are_slices_of_the_model_and_of_the_loss():
    X, y = drawn(1500, 3)
    result = on(X, y, degree=2, lam=0.5, shown=(3, 1), probe=(0.5, -1, 2))
    theta, plane = result.optimum.theta, result.state.plane
    on_slice = np.polynomial.polynomial.polyval2d(0.7, -2, result.polynomial.on_slice(theta, plane))
    assert on_slice == pytest.approx(result.expanded(np.array([[-2, -1, 0.7]]))[0] @ theta)
    offsets = np.array([-0.3, 0, 0.3])
    drawn_loss = result.surface.loss(theta[2] + offsets, theta[0] + offsets)
    steps = [[np.r_[up, 0, across, np.zeros(6)] for across in offsets] for up in offsets]
    features = result.dense_features[:, :-1]
    loss = [[algorithm.loss(features, y, theta[:-1] + h, theta[-1], 0.5) for h in r] for r in steps]
    assert drawn_loss - drawn_loss[1, 1] == pytest.approx(np.subtract(loss, loss[1][1]), rel=0.03)


def test_test_and_cross_validation_errors_are_those_of_the_descent():
    result = on(*drawn(120, 3), hold_out=0.25, folds=3)
    train = result.state.points

    def errors(fitted, scored):
        w, b = algorithm.train(fitted.X, fitted.target, 0.01, 0, 50)
        return ((scored.X @ w + b > 0) != scored.target).sum()

    assert result.test_errors == errors(train, train.test)
    folds = [np.flatnonzero(fold_numbers(train, 3, 0) == k) for k in range(3)]
    assert result.cv_errors == sum(errors(train.without(f), train.taken(f)) for f in folds)


def test_emails_can_be_held_out_and_cross_validated():
    result = solve("logistic", typed_emails="spam: a b; ham: c d; " * 10, hold_out=0.4, folds=3)
    assert result.test_confusion.tolist() == [[4, 0], [0, 4]]
    assert (len(result.train.y), result.cv_errors) == (12, 0)


def test_the_sweep_gives_the_optimums_loss_at_each_penalty():
    result = TOPIC.result(TOPIC.start("polynomial-penalty").changed({"lam": 1}))
    losses = result.losses_by_lam.finish()
    assert losses[8] == pytest.approx(result.losses_at_optimum)
    assert (np.diff(losses[:, 0]) < 0).all() and 2 < losses[:, 1].argmin() < 20


def test_a_file_of_numbers_is_never_read_as_words(tmp_path):
    X, y = drawn(30, 3)
    np.savetxt(tmp_path / "t.csv", np.c_[X, y], delimiter=",")
    result = solve("logistic", data=tmp_path / "t.csv")
    assert (len(result.w), result.message_count, result.rows_used) == (3, None, 30)
    with pytest.raises(InputError, match="is about emails"):
        check("homework-3.4b", data=tmp_path / "t.csv", answer="1 2 3 4 5")


def test_an_opened_corpus_stays_out_of_a_script_about_points():
    state = TOPIC.start("numbers")
    private = replace(state.corpus, seed=None, fingerprint="0" * 64)
    script = python_script(Snapshot("logistic", replace(state, corpus=private), "numbers"))
    assert "corpus" not in script


def test_too_many_polynomial_features_are_refused():
    with pytest.raises(InputError, match="makes 5,455 features"):
        on(*drawn(20, 30), degree=3).compute_fast()


@pytest.mark.parametrize("name", ["classes-swapped", "signed-labels", "features-standardised"])
def test_each_slip_in_the_data_gives_what_its_advice_describes(name):
    X, y = drawn(30, 2)
    state = on(X, y, lam=0.2).state
    X = (X - X.mean(0)) / X.std(0) if name == "features-standardised" else X
    y = {"classes-swapped": 1 - y, "signed-labels": 2 * y - 1}.get(name, y)
    assert slipped((SLIPS[name],), state).w == pytest.approx(
        algorithm.train(X, y, 0.01, 0.2, 50)[0]
    )


@pytest.mark.parametrize(
    "name", ["mean-gradient", "half-penalty", "penalty-without-step", "bias-penalised"]
)
def test_a_slips_optimum_is_where_its_own_descent_ends(name):
    state = on(*drawn(12, 2), lam=0.05, eta=0.1, iterations=3000).state
    wrong = slipped((SLIPS[name],), state)
    assert (*wrong.best_w, wrong.best_b) == pytest.approx((*wrong.w, wrong.b), abs=1e-7)
    assert wrong.best_w != pytest.approx(TOPIC.result(state).best_w, rel=1e-3)


def program(data, labels, bug, style):
    """A student's descent, with the bias apart or in front, and with or without its history."""
    n, eta, lam = len(labels), 0.01, 0.2
    if bug == "standardised":
        data = (data - data.mean(0)) / data.std(0)
    t = {"signed": 2 * labels - 1, "swapped": 1 - labels}.get(bug, labels)
    A = np.column_stack([np.ones(n), data])
    theta = np.r_[0 if bug == "start" else 0.1, np.zeros(data.shape[1])]
    thetas, J = [theta], []
    for _ in range(50):
        h = expit(A @ theta)
        penalty = 0 if bug == "loss" else lam * theta[1:] @ theta[1:]
        J.append(-np.log(np.abs(1 - (t > 0) - h)).sum() / (n if bug == "loss" else 1) + penalty)
        grad = A.T @ (h - t) / (n if bug == "mean" else 1)
        theta = theta - eta * (grad + (1 if bug == "half" else 2) * lam * np.r_[0, theta[1:]])
        thetas.append(theta)
    thetas = np.array(thetas)
    return {
        "joined": {"X": A, "t": t, "theta": theta, "theta_history": thetas, "J": J, "grad": grad},
        "apart": {"Xtr": data.T, "ytr": t, "ws": thetas[:, 1:].T, "bs": thetas[:, 0], "costs": J},
        "last": {"X": data, "y": t, "w": theta[1:], "b": theta[0], "loss": J, "grad": grad[1:]},
    }[style]


WRONG_STAGES = {
    "": (),
    "standardised": ("features",),
    "signed": ("labels",),
    "swapped": ("labels",),
    "start": ("start",),
    "mean": ("update",),
    "half": ("update",),
    "loss": ("loss",),
}


@pytest.mark.parametrize("bug", WRONG_STAGES)
@pytest.mark.parametrize(
    ("style", "d"),
    [("joined", 2), ("joined", 1), ("apart", 1), ("apart", 5), ("last", 2), ("last", 1)],
)
def test_a_programs_bug_is_found_in_its_stage(style, d, bug):
    X, y = drawn(40, d)
    data = on(X, y).state.dumped()["points"]
    report = check("logistic", run=program(X, y, bug, style), data=data, lam=0.2)
    assert report.wrong_stages == WRONG_STAGES[bug], str(report)
    assert bug or report.verdict == "correct", str(report)
    assert "email" not in str(report) and "spam" not in str(report)


def test_a_librarys_optimum_is_not_called_wrong():
    X, y = drawn(40, 2)
    *w, b = reference(X, y, 0.2)
    data = on(X, y).state.dumped()["points"]
    report = check("logistic", run={"X": X, "y": y, "w": w, "b": b}, data=data, lam=0.2, eta=0.001)
    assert report.verdict == "undecided" and "is the optimum" in str(report)
