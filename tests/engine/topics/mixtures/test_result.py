import warnings

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from mlchalk.engine import InputError, solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.mixtures import TOPIC, algorithm

SHAPES = {"full": "full", "diagonal": "diag", "spherical": "spherical"}


def fitted(X, start, **settings):
    return solve("mixtures", points=Dataset.of(X), start=start, **settings)


def said(result):
    return TOPIC.sentence(result, Focus.on(result))


def sample(seed):
    rng = np.random.default_rng(seed)
    d, k = rng.choice([1, 2, 5]), rng.integers(1, 4)
    X = rng.normal(size=(240, d)) + 2 * rng.normal(size=(k, d))[np.arange(240) % k]
    return X, X[:k], k, d


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(5))
def test_the_fit_is_scikit_learns_and_the_readable_algorithms(seed, shape):
    X, start, k, d = sample(seed)
    result = fitted(X, start, iterations=8, covariance=shape)
    pi, mu, Sigma = np.full(k, 1 / k), start, np.array([np.eye(d)] * k)
    identity = {"full": Sigma, "diagonal": np.ones((k, d)), "spherical": np.ones(k)}[shape]
    given = {"weights_init": pi, "means_init": start, "precisions_init": identity}
    with warnings.catch_warnings(action="ignore"):
        model = GaussianMixture(
            k, covariance_type=SHAPES[shape], max_iter=8, tol=0, reg_covar=0, **given
        ).fit(X)
    for ours, theirs in (
        (result.mixing, model.weights_),
        (result.means, model.means_),
        (result.covariances, model.covariances_),
        (result.log_likelihood, model.score(X) * len(X)),
        (result.probe_responsibilities, model.predict_proba([result.state.probe])[0]),
    ):
        np.testing.assert_allclose(ours, theirs, rtol=1e-8, atol=1e-12)
    for iteration in range(8):
        R = algorithm.e_step(X, pi, mu, Sigma)
        np.testing.assert_allclose(result.moment(2 * iteration + 1).R, R.T, atol=1e-10)
        pi, mu, Sigma = algorithm.m_step(X, R)
        Sigma = algorithm.restricted(Sigma, shape)
        assert result.run.bounds[iteration] == pytest.approx(
            algorithm.lower_bound(X, R, pi, mu, Sigma)
        )
    assert result.log_likelihood == pytest.approx(algorithm.log_likelihood(X, pi, mu, Sigma))


@pytest.mark.parametrize("shape", [*SHAPES, "fixed"])
def test_the_bound_touches_at_the_old_parameters_and_peaks_at_the_new(shape):
    result = solve("mixtures", covariance=shape)
    for iteration in (0, 3):
        places, heights, bounds = result.moment(2 * iteration + 1).section
        old, new = (np.abs(places - at).argmin() for at in (0, 1))
        assert (bounds <= heights + 1e-9).all() and bounds.argmax() == new
        assert [bounds[old], heights[new]] == pytest.approx(
            result.run.log_likelihoods[iteration:][:2]
        )
        assert bounds[new] == pytest.approx(result.run.bounds[iteration])


def test_a_small_fixed_deviation_gives_k_means():
    state = TOPIC.start("k-means").changed({"sigma": 1e-3, "iterations": 40})
    centres = solve("k-means", points=state.points, start=state.start).centres
    np.testing.assert_allclose(TOPIC.result(state).means, centres)


def test_far_from_the_origin_the_fit_only_moves():
    X, start, *_ = sample(1)
    near, far = fitted(X, start), fitted(X + 1e7, start + 1e7)
    np.testing.assert_allclose(far.covariances, near.covariances, atol=1e-6)


def test_each_way_of_ending_early_gets_a_true_sentence():
    collapse = solve("mixtures", "collapse")
    assert "collapsed onto one point" in said(collapse) and collapse.log_likelihood is None
    assert list(collapse.means[2]) == pytest.approx([2.3, 2.2])
    line = [(i, 2 * i + 0.1) for i in range(8)]
    assert "do not vary in some direction" in said(fitted(line, line[:2]))
    constant = [(i, 0.1) for i in range(8)]
    assert "“x₂” is constant" in said(fitted(constant, constant[:2]))
    assert not fitted(constant, constant[::7], covariance="spherical").collapsed
    assert "With 2 points for 3 components" in said(fitted(line[:2], line[:3]))
    starved = fitted(line, [(0, 0), (500, 0)], covariance="diagonal")
    assert "Component 2 is so far" in said(starved) and starved.iterations_done == 0


def test_bad_settings_and_too_much_work_are_refused():
    with pytest.raises(InputError, match=r"sum to 0\.9"):
        solve("mixtures", start_mixing=(0.3, 0.3, 0.3))
    with pytest.raises(InputError, match="give 3 numbers"):
        solve("mixtures", start_variances=(1, 2))
    with pytest.raises(InputError, match="past the limit"):
        solve("mixtures", points=Dataset.of(np.eye(4, 1500)), iterations=100)
