import math
from collections import defaultdict
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking
from mlchalk.engine.numerics.confidence import wilson_interval
from mlchalk.engine.topics.uniform_convergence import TOPIC, algorithm


def solved(**settings):
    return TOPIC.result(TOPIC.start().changed(settings))


def by_fractions(phi, gamma, start, horizon):
    """Forwards, keeping only the coins that have not left."""
    alive = {0: Fraction(1)}
    for n in range(1, horizon + 1):
        following = defaultdict(Fraction)
        for heads, chance in alive.items():
            following[heads] += chance * (1 - phi)
            following[heads + 1] += chance * phi
        alive = {k: p for k, p in following.items() if n < start or abs(k - n * phi) <= n * gamma}
    return 1 - sum(alive.values())


def by_floats(phi, gamma, start, horizon):
    alive, lost = binom.pmf(np.arange(start), start - 1, float(phi)), 0.0
    for n in range(start, horizon + 1):
        alive = np.convolve(alive, [float(1 - phi), float(phi)])
        k = np.arange(n + 1)
        outside = (k < math.ceil(n * (phi - gamma))) | (k > math.floor(n * (phi + gamma)))
        lost += alive[outside].sum()
        alive[outside] = 0
    return lost


@pytest.mark.parametrize(("gamma", "all_n", "one_n"), [("0.1", 381, 185), ("0.01", 61_031, 18_445)])
def test_the_tosses_needed(gamma, all_n, one_n):
    result = solved(gamma=gamma)
    assert (result.tosses_needed, result.fixed_tosses_needed) == (all_n, one_n)
    assert result.state.horizon > all_n


def test_n_is_exact_even_with_sixteen_digits():
    with localcontext(prec=80):
        rate = 2 * Decimal("1e-7") ** 2
        N = solved(gamma="1e-7").tosses_needed
        before, at = (2 * (-rate * n).exp() / (1 - (-rate).exp()) for n in (N - 1, N))
        assert at <= Decimal("0.05") < before


@given(st.integers(20, 500), st.integers(1, 500))
def test_n_is_the_first_start_whose_terms_add_up_to_delta(gamma, delta):
    gamma, delta = gamma / 1000, delta / 1000
    result = solved(gamma=gamma, delta=delta)
    terms = 2 * np.exp(-2 * gamma**2 * (result.tosses_needed - 1 + np.arange(50_000)))
    assert terms[1:].sum() <= delta < terms.sum()
    assert algorithm.union_bound(gamma, result.tosses_needed) == pytest.approx(terms[1:].sum())
    assert result.tosses_needed <= math.ceil(result.big_o)


@given(st.integers(0, 20), st.integers(1, 40), st.integers(1, 25), st.integers(0, 15))
def test_the_exact_chance_matches_fractions(phi, gamma, start, more):
    phi, gamma = Fraction(phi, 20), Fraction(gamma, 60)
    result = solved(phi=phi, gamma=gamma, start=start, horizon=start + more)
    expected = by_fractions(phi, gamma, start, start + more)
    assert result.exact_probability == pytest.approx(float(expected), rel=1e-11, abs=0)
    assert result.fixed_probability == pytest.approx(float(by_fractions(phi, gamma, start, start)))
    assert result.exact_probability <= result.union_bound


@pytest.mark.parametrize(
    ("phi", "gamma", "start", "horizon"),
    [
        ("0.5", "0.1", 2500, 4001),
        ("0.3", "0.25", 900, 3000),
        ("0.05", "0.1", 1000, 2002),
        ("0.97", "0.02", 300, 3500),
        ("0.3", "0.0003", 1, 2500),
        ("0.123456789012345678901", "0.03", 700, 1500),
    ],
)
def test_long_horizons_keep_the_digits_of_tiny_chances(phi, gamma, start, horizon):
    result = solved(phi=phi, gamma=gamma, start=start, horizon=horizon)
    expected = by_floats(Fraction(phi), Fraction(gamma), start, horizon)
    assert result.exact_probability == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_mean_on_the_edge_is_inside():
    result = solved(phi="0.3", gamma="0.1", start=10, horizon=10)
    assert result.exact_probability == pytest.approx(1 - binom.pmf([2, 3, 4], 10, 0.3).sum())
    slip = f"{1 - binom.pmf(3, 10, 0.3):.5f}"
    found = checking.check(TOPIC, result.state, "exact_probability", slip)
    assert found.causes == ["edge-counts-as-leaving"]


@pytest.mark.parametrize("horizon", [600, 2345])
def test_the_simulation_tests_every_toss(horizon):
    result = solved(phi="0.3", gamma="0.05", horizon=horizon, start=203, seed=4).compute_all()
    tosses = np.random.default_rng(4).random((horizon, 1000), dtype=np.float32) < np.float32(0.3)
    heads, n = tosses.cumsum(axis=0), np.arange(1, horizon + 1)[:, None]
    outside = (abs(20 * heads - 6 * n) > n)[202:]
    assert result.coins_leaving == outside.any(axis=0).sum()
    first = np.where(outside.any(axis=0), 203 + outside.argmax(axis=0), np.inf)
    assert np.array_equal(result.coins.first_exits(203)[0], first)
    drawn_at, means = result.coins.paths(np.arange(3), horizon)
    assert np.array_equal(means.T, (heads / n)[drawn_at - 1, :3])


def test_a_simulation_does_not_depend_on_the_one_before():
    draws = np.random.default_rng(7).random((2500, 1000), dtype=np.float32)[:, 0]
    for phi, horizon in (0.3, 2500), (0.6, 400), (0.5, 2500):
        coins = solved(phi=phi, horizon=horizon, seed=7, coins=5).simulation.finish()
        assert np.array_equal(np.diff(coins.first_coin), draws[:horizon] < np.float32(phi))


def test_the_simulation_agrees_with_the_exact_chance():
    result = solved(coins=10_000)
    low, high = result.simulated_interval
    assert low < result.exact_probability < high


def test_one_coin_is_the_first_of_the_thousand():
    assert np.array_equal(solved(coins=1).coins.first_coin, solved().coins.first_coin)


def test_the_density_is_a_histogram_of_the_means():
    coins = solved().coins
    image = coins.density(np.array([50.0, 500.0]), np.arange(51) / 50, until=100)
    counts = np.bincount(coins.heads[49], minlength=51)
    fine = coins.density(np.array([50.0]), np.arange(501) / 500, until=100)[::10, 0]
    assert fine == pytest.approx(counts / counts.max())
    assert not image[:, 1].any()


@pytest.mark.parametrize("hits", [0, 1, 78, 1000])
def test_the_interval_is_wilsons(hits):
    assert wilson_interval(hits, 1000) == pytest.approx(
        proportion_confint(hits, 1000, method="wilson")
    )


def test_the_start_stays_within_the_horizon():
    assert solved(start=5000).state.horizon >= 5000
    assert solved(horizon=50).state.start == 50
    assert solved(horizon=700, gamma="0.01").state.horizon == 700
    with pytest.raises(InputError, match="past the horizon"):
        solved(start=700, horizon=600)
    with pytest.raises(InputError, match="limit"):
        solved(coins=10_000, horizon=1_000_000)


def test_the_single_coin_settles_and_then_leaves():
    result = TOPIC.result(TOPIC.start("one-coin"))
    assert result.state.start + 25 < result.coins.first_exits(result.state.start)[0][0] < 400


def test_the_sample_size_for_one_n_already_covers_every_later_n():
    result = solved(start=185, horizon=3000)
    beyond = algorithm.union_bound(0.1, 3001)
    assert result.exact_probability + beyond < result.fixed_bound <= 0.05 < result.union_bound


def test_whatever_states_n_says_that_it_comes_from_the_union_bound():
    (prediction,) = TOPIC.predictions
    texts = [prediction.text, TOPIC.result.tosses_needed.label]
    texts += [TOPIC.example(name).point for name in ("fixed-n", "growth", "narrow")]
    for view in ("chance", "terms", "fixed", "growth"):
        result = solved(show=view).compute_fast()
        texts.append(TOPIC.sentence(result, Focus.on(result)))
    assert [text for text in texts if "union bound" not in text] == []
    assert "185 is already enough" in prediction.explanation


def test_a_curve_that_is_out_of_sight_still_has_its_values():
    hidden, shown = solved(show="chance").compute_fast(), solved(show="fixed").compute_fast()
    assert not hidden.is_cached(TOPIC.result.fixed_probabilities)
    assert np.array_equal(hidden.fixed_probabilities, shown.fixed_probabilities)
