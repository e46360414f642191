import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB

from mlchalk.engine.topics.naive_bayes import TOPIC, algorithm
from mlchalk.engine.topics.naive_bayes.binary.logistic import logistic_regression


@pytest.mark.parametrize("seed", range(20))
def test_the_plain_products_agree_with_the_exact_ones(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 7))
    prior, p, c = rng.random(), rng.random((2, n)), rng.integers(4, size=n)
    given = {"given_zero": p[0].tolist(), "given_one": p[1].tolist(), "copies": c.tolist()}
    result = TOPIC.result(TOPIC.start().changed({"prior": prior, **given}))
    q, joint = (algorithm.scores(prior, p, result.rows, copies) for copies in (c, 0 * c))
    assert np.array_equal(algorithm.predict(q), result.predictions)
    assert algorithm.posterior(q) == pytest.approx(result.posteriors)
    assert algorithm.error_rate(algorithm.predict(q), joint) == pytest.approx(result.error_rate)


def test_missing_values_are_skipped_as_the_exact_path_skips_them():
    result = TOPIC.result(TOPIC.start("symptoms"))
    X, y = result.state.data.X, result.state.data.target
    p = algorithm.estimate(algorithm.count_values(X, y), 1)
    f = algorithm.predict(algorithm.scores(y.mean(), p, X, np.zeros(4)))
    assert np.isnan(X).any()
    assert np.mean(f != y) == pytest.approx(result.data_error_rate)


def test_estimates_and_posteriors_match_scikit_learn():
    rng = np.random.default_rng(1)
    X, y = rng.integers(2, size=(60, 4)), rng.integers(2, size=60)
    p = algorithm.estimate(algorithm.count_values(X, y), 0.5)
    found = algorithm.posterior(algorithm.scores(y.mean(), p, X, np.zeros(4)))
    assert found == pytest.approx(BernoulliNB(alpha=0.5).fit(X, y).predict_proba(X)[:, 1])


def test_logistic_regression_matches_scikit_learn():
    rng = np.random.default_rng(2)
    X, joint = rng.integers(2, size=(30, 3)), rng.random((2, 30))
    # Such heavy examples make scikit-learn's default penalty negligible.
    reference = LogisticRegression(tol=1e-12, max_iter=5000)
    reference.fit(np.vstack([X, X]), np.repeat([0, 1], 30), sample_weight=1e12 * joint.ravel())
    theta, _ = logistic_regression(X, joint)
    assert theta == pytest.approx([*reference.intercept_, *reference.coef_[0]], abs=1e-5)
