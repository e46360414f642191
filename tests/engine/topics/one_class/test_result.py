import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from mlchalk.engine import solve
from mlchalk.engine.data.dataset import Dataset

SEEDS = st.integers(0, 10**6)


def cloud(seed, count=12):
    return Dataset.of(np.random.default_rng(seed).uniform(0.3, 3, (count, 2)).round(2))


@given(SEEDS)
def test_the_optimum_is_the_nu_svms_with_no_outliers_rescaled(seed):
    points, probe = cloud(seed), (1.4, 1.7)
    reference = OneClassSVM(gamma=1 / 0.8**2, nu=1 / len(points), tol=1e-9).fit(points.xy)
    rho = reference.offset_[0]
    result = solve("one-class", points=points, sigma=0.8, probe=probe)
    assert result.objective == pytest.approx(1 / (2 * rho), 1e-5)
    assert result.probe_score == pytest.approx(reference.score_samples([probe])[0] / rho, 1e-4)
    assert result.probe_score == pytest.approx(
        rbf_kernel([probe], points.xy, 1 / 0.8**2)[0] @ result.alpha
    )


def test_the_first_updates_are_those_worked_by_hand():
    result = solve("one-class", "by-hand", updates=4)
    assert [update.new for update in result.ascent.updates] == pytest.approx([0.2, 0.6, 1.04, 0])
    assert (result.objective, *result.w) == (1.625, 1, 1.5)
    assert solve("one-class", "by-hand").ascent_alpha[0] == 0


@given(SEEDS, st.sampled_from(["linear", "polynomial", "gaussian"]), st.booleans())
def test_the_dual_rises_and_the_optimum_stays_between_it_and_the_primal(seed, kernel, in_turn):
    order = "cyclic" if in_turn else "greedy"
    result = solve("one-class", points=cloud(seed), kernel=kernel, order=order, updates=40)
    duals, primals, best = result.ascent.duals, result.ascent.primals, result.objective
    assert (np.diff(duals) >= -1e-12).all()
    assert duals.max() <= best * (1 + 1e-9)
    assert best <= np.nanmin(primals) * (1 + 1e-9)
    K, update = result.kernel().gram(result.X), result.ascent.updates[-1]
    assert duals[-1] == pytest.approx(
        result.ascent_alpha.sum() - result.ascent_alpha @ K @ result.ascent_alpha / 2
    )
    assert update.dual_at(update.old) == pytest.approx(duals[-2])


@pytest.mark.parametrize("order", ["greedy", "cyclic"])
def test_enough_updates_close_the_gap(order):
    result = solve("one-class", order=order, updates=5000)
    assert result.ascent_dual == pytest.approx(result.objective, 1e-5)


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial", "gaussian"])
def test_every_training_point_is_normal(kernel):
    points = cloud(4)
    labels = [
        solve("one-class", points=points, kernel=kernel, probe=x).probe_label for x in points.xy
    ]
    assert labels == [1] * len(points)


def test_a_probe_exactly_on_the_line_is_normal():
    assert solve("one-class", "by-hand", probe=(0.1, 0.6)).probe_label == 1
    assert solve("one-class", "by-hand", probe=(0.1, 0.59999999999999)).probe_label == 0


def test_an_infeasible_set_has_a_growing_dual_and_a_kernel_that_works():
    result = solve("one-class", "infeasible")
    assert (result.feasible, result.objective, result.probe_label) == (False, None, None)
    assert np.isnan(result.ascent.primals).all()
    assert solve("one-class", "infeasible", updates=600).ascent_dual > 5 * result.ascent_dual
    assert solve("one-class", "infeasible", kernel="gaussian", sigma=result.suggested_sigma).margin


def test_a_point_at_the_origin_stops_the_ascent():
    result = solve("one-class", "origin")
    assert (result.feasible, result.ascent.stuck, len(result.ascent.updates)) == (False, 8, 8)
