import tracemalloc
from decimal import MIN_EMIN, Decimal, localcontext
from functools import partial
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from mlchalk.engine import solve, topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.local_regression import growth
from mlchalk.engine.topics.local_regression import result as result_module
from mlchalk.engine.topics.local_regression.fast_curve import predictions
from mlchalk.engine.topics.local_regression.holdout import Split
from mlchalk.engine.topics.local_regression.local_lines import Grouped, lines_at

TOPIC = topics.load("local-regression")


def fit(x, y, **settings):
    return solve(TOPIC.name, points=Dataset.of_values(x, y), **settings)


def by_pairs(x, y, q, tau):
    """Jacobi's form: the mean of the lines through two points, weighted by wᵢwⱼ(xᵢ − xⱼ)².

    No weight here is a difference, and decimals reach far below where floats underflow.
    """
    with localcontext(prec=80, Emin=MIN_EMIN):
        q, tau = Decimal(q), Decimal(tau)
        rows = [(Decimal(a), Decimal(b)) for a, b in zip(x.tolist(), y.tolist(), strict=True)]
        rows = [(a, b, (-((a - q) ** 2) / (2 * tau**2)).exp()) for a, b in rows]
        top = bottom = 0
        for (x1, y1, w1), (x2, y2, w2) in combinations(rows, 2):
            top += w1 * w2 * (x2 - x1) * (y1 * (x2 - q) + y2 * (q - x1))
            bottom += w1 * w2 * (x2 - x1) ** 2
        return float(top / bottom)


def plain_error(split, xy, tau):
    x, y = split.training.T
    fits = [np.polyfit(x - q, y, 1, w=np.exp(-((x - q) ** 2) / (4 * tau**2)))[1] for q in xy[:, 0]]
    return np.mean((fits - xy[:, 1]) ** 2)


@given(st.integers(0, 10**6), st.floats(0.3, 20), st.floats(-2, 2))
def test_agrees_with_weighted_least_squares(seed, tau, q):
    x, y = generators.wave(30, 0.3, seed).xy.T
    w = np.exp(-((x - q) ** 2) / (2 * tau**2))
    theta = sm.WLS(y, sm.add_constant(x), w).fit().params
    result = fit(x, y, tau=tau, probe=q)
    assert result.weights == pytest.approx(w)
    assert result.theta == pytest.approx(theta)
    assert result.probe_prediction == pytest.approx(theta @ (1, q))


@pytest.mark.parametrize("offset", [0, 2000, 1.7e9])
@pytest.mark.parametrize("tau", [1e-4, 0.01, 0.3, 1e9])
def test_far_queries_tiny_bandwidths_and_repeats_agree_with_long_decimals(offset, tau):
    rng = np.random.default_rng(0)
    x, y = offset + rng.integers(0, 16, 24) / 4, rng.normal(size=24)
    for q in offset + np.array([-1e4, -3, x[0] - offset, 1.125, 1.3, 2.0001, 50]):
        wanted = by_pairs(x, y, q, tau)
        assert fit(x, y, tau=tau, probe=q).probe_prediction == pytest.approx(wanted, 1e-11, 1e-13)


def test_the_narrowest_bandwidth_joins_the_means_at_the_two_nearest_x():
    result = fit([0, 1, 1, 3, 3], [9, 1, 3, 5, 7], tau=1e-30, probe=1e12)
    assert result.theta == pytest.approx((0, 2))
    assert "every weight is tiny" in TOPIC.sentence(result, Focus())


@pytest.mark.parametrize(("q", "prediction"), [(2, 3), (2.5, None)])
def test_points_at_one_x_predict_only_there(q, prediction):
    result = fit([2, 2, 2], [1, 2, 6], probe=q)
    assert result.probe_prediction == prediction
    assert "no slope" in TOPIC.sentence(result, Focus())


def test_no_points_get_a_message():
    with pytest.raises(InputError, match="no points"):
        fit([], [])


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_the_sum_through_nodes_agrees_with_the_direct_one(offset):
    rng = np.random.default_rng(1)
    x = offset + np.concatenate([rng.normal(0, 1, 600), rng.normal(30, 0.01, 200), [1e6]])
    data = Grouped.of(np.column_stack([x, 500 + np.sin(x) + rng.normal(size=len(x))]))
    q, taus = offset + np.linspace(-8, 35, 150), np.logspace(-6, 7, 14)
    for found, tau in zip(predictions(data, q, taus), taus, strict=True):
        assert found == pytest.approx(lines_at(data, q, tau).prediction, rel=1e-9)


@pytest.mark.parametrize("count", [60, 400])
def test_the_chosen_bandwidth_has_the_least_hold_out_error(count):
    result = solve(TOPIC.name, points=generators.wave(count, 0.3, 2), tau=0.5)
    split, errors = result.split, result.validation.finish()
    assert (len(split.training), len(split.held_out)) == (0.7 * count, 0.3 * count)
    wide = errors.taus >= 0.1
    wanted = [plain_error(split, split.held_out, tau) for tau in errors.taus[wide]]
    assert errors.held_out[wide] == pytest.approx(wanted)
    assert result.chosen_tau == errors.taus[wide][np.argmin(wanted)]
    assert result.holdout_error == pytest.approx(plain_error(split, split.held_out, 0.5))
    assert errors.training[-1] == pytest.approx(plain_error(split, split.training, errors.taus[-1]))


def test_points_exactly_on_a_line_tie_and_the_widest_bandwidth_wins():
    x = np.arange(30) / 10
    result = fit(x, 3 * x + 0.1)
    assert result.chosen_tau == result.validation.finish().taus[-1]


def test_the_experiment_fills_in_and_the_bandwidth_falls():
    stages = list(growth.grow("wave", 0.3, 5, seed=0))
    shares, final = [share for share, _ in stages], stages[-1][1]
    assert shares == sorted(shares)
    assert {len(so_far.sizes) for _, so_far in stages if so_far} == set(range(1, 9))
    assert [len(taus) for taus in final.chosen] == [5] * 8
    assert -0.35 < final.power < -0.1
    split = Split.of(growth.sample("wave", 500, 0.3, 0, draw=2).xy, 0)
    taus = growth.TAUS[growth.TAUS >= 0.05][:10]
    assert final.chosen[4][2] == min(taus, key=lambda tau: plain_error(split, split.held_out, tau))


def test_the_experiment_runs_only_when_it_is_shown():
    assert solve(TOPIC.name).median_tau_by_m is None


def test_new_data_in_other_units_brings_a_bandwidth_to_suit():
    years = Dataset.of_values(np.arange(1900, 2001), np.zeros(101))
    state = TOPIC.with_data(TOPIC.start(), years)
    assert (state.tau, state.probe) == (5, 1950)


def test_the_most_points_need_no_matrix_of_all_pairs():
    x = np.random.default_rng(0).uniform(-2, 2, 20_000)
    data = Grouped.of(np.column_stack([x, 2 * x]))
    tracemalloc.start()
    found = predictions(data, x, np.array([0.5]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found[0] == pytest.approx(2 * x, abs=1e-9)
    assert peak < 80e6


@pytest.mark.parametrize("output", ["tau_power", "median_tau_by_m", "chosen_tau"])
def test_a_check_runs_each_experiment_once_and_follows_the_settings(output, monkeypatch):
    runs = []

    def counted(stages, *inputs):
        runs.append(stages)
        yield from stages(*inputs)

    for name in ("grow", "error_curves"):
        monkeypatch.setattr(result_module, name, partial(counted, getattr(result_module, name)))
    for seed in (1, 2):
        settings = {"draws": 1, "seed": seed, "points": generators.wave(200, 0.3, seed)}
        solved = solve(TOPIC.name, "more-data", **settings)
        right = np.ravel(getattr(solved, output))
        runs.clear()
        for values, verdict in ((right + 0.0777, "unexplained"), (right, "correct")):
            typed = " ".join(map(str, values))
            assert checking.check(TOPIC, solved.state, output, typed).verdict == verdict
        assert len(runs) == 1


def test_a_right_slope_with_a_wrong_intercept_is_pointed_out():
    result = solve(TOPIC.name, "by-hand")
    typed = f"{result.probe_prediction:.4f} {result.theta[1]:.4f}"
    assert "The slope is right" in checking.check(TOPIC, result.state, "theta", typed).message
