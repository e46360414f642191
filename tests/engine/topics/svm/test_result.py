from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.svm import SVC

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import practice
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.topics.svm import TOPIC, narration
from mlchalk.engine.topics.svm.result import Result
from tests.problem_pages import numbers

EXAMPLES = [example.name for example in TOPIC.examples]


def solved(example, **changes):
    return Result(TOPIC.start(example).changed(changes)).compute_all()


def test_the_five_points_give_the_fractions_found_by_hand():
    result = solved("by-hand")
    assert result.alpha == pytest.approx([11 / 36, 0, 2 / 9, 1 / 12, 0])
    assert result.w == pytest.approx([-1 / 3, -2 / 3, 2**0.5 / 6])
    assert (result.b, result.probe_score) == pytest.approx((5 / 3, 1 / 3))


@pytest.mark.parametrize("example", EXAMPLES)
def test_both_routes_give_the_score_that_libsvm_does(example):
    result = solved(example)
    state, kernel = result.state, result.kernel()
    X, y = state.points.X, state.points.y
    reference = SVC(C=state.C, kernel="precomputed", tol=1e-9).fit(kernel.gram(X), y)
    expected = reference.decision_function(kernel.gram(state.probe, X))[0]
    assert result.probe_score == pytest.approx(expected, abs=1e-3)
    assert result.probe_score_by_kernel == pytest.approx(result.probe_score)
    assert result.objective == pytest.approx(0.5 / result.margin**2 + state.C * result.total_slack)


def test_a_probe_on_the_boundary_is_labelled_negative():
    points = Dataset.of([(0.1, 0), (0.7, 0)], [-1, 1])
    result = solved("outlier", points=points, C=100, probe=(0.4, 3))
    assert (result.probe_score, result.probe_label) == (0, -1)


def test_a_missing_class_is_named():
    with pytest.raises(InputError, match="Class −1 is missing"):
        solved("rings", points=Dataset.of([(0, 1), (1, 0)], [1, 1]))


def test_c_changes_w_on_separable_data_until_the_marked_value():
    soft = solved("outlier")
    least = soft.marks["C"]["no slack"]
    below, at, above = (solved("outlier", C=least * share) for share in (0.95, 1, 50))
    assert (soft.training_errors, above.training_errors) == (1, 0)
    assert at.w == pytest.approx(above.w)
    assert at.total_slack == 0 < below.total_slack
    assert soft.path.so_far.w[-1] == pytest.approx(above.w)
    assert solved("rings", kernel="linear", show="sweep").marks == {}


def test_each_point_is_given_its_kkt_case():
    result = solved("outlier")
    cases = [narration.kkt_status(result, i) for i in range(result.rows_used)]
    assert cases[8] == "bound, wrong side"
    assert cases.count("free") == result.free_count
    assert cases.count("bound") == result.bound_count - 1


@pytest.mark.parametrize("example", ["outlier", "rings", "moons"])
def test_slack_lines_run_from_a_point_to_its_own_margin(example):
    result = solved(example)
    starts, ends = result.slack_lines.transpose(1, 0, 2)
    assert np.array_equal(starts, result.solution.X[result.slack > 0])
    margins = result.solution.y[result.slack > 0]
    assert result.solution.score(ends) == pytest.approx(margins, abs=0.011)


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial", "gaussian"])
def test_the_plane_in_the_scene_gives_every_point_its_true_score(kernel):
    result = solved("moons", kernel=kernel)
    lift, X = result.lift, result.solution.X
    gradient, level = lift.planes
    assert lift.lifted @ gradient + level == pytest.approx(result.solution.scores)
    assert result.lifted_probe[0] @ gradient + level == pytest.approx(result.probe_score)
    assert lift.planes.discs([-1])[0] @ gradient + level == pytest.approx(np.full(49, -1))
    assert lift.between(X, lift.lifted, 0) == pytest.approx(lift.flat(X))
    assert lift.between(X, lift.lifted, 1) == pytest.approx(lift.lifted)


def test_the_projection_is_onto_directions_at_right_angles():
    result = solved("cubic")
    phi = result.kernel().features(result.solution.X)
    directions = np.linalg.lstsq(phi, result.lift.lifted)[0][1:]  # without the constant term
    directions /= np.linalg.norm(directions, axis=0)
    assert directions.T @ directions == pytest.approx(np.eye(3), abs=1e-6)
    assert directions[:, 2] == pytest.approx(result.w[1:] / np.linalg.norm(result.w))


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial", "gaussian"])
def test_smo_climbs_through_feasible_points_to_the_optimum(kernel):
    result = solved("smo", kernel=kernel)
    trace, K = result.trace, result.kernel().gram(result.solution.X)
    assert trace.converged
    assert (np.diff(trace.dual) > -1e-12).all()
    assert (trace.primal >= trace.dual - 1e-10).all()
    assert trace.dual[-1] == pytest.approx(result.objective)
    for t in (0, 1, trace.last // 2, trace.last):
        fit = trace.at(t)
        beta = fit.alpha * fit.y
        assert 0 <= fit.alpha.min() <= fit.alpha.max() <= fit.C
        assert beta.sum() == pytest.approx(0, abs=1e-10)
        assert fit.dual == pytest.approx(fit.alpha.sum() - beta @ K @ beta / 2)
        assert fit.score(fit.X) == pytest.approx(fit.scores)


def test_smo_is_recorded_only_on_request_and_says_when_it_is_cut_short():
    assert not solved("moons").is_cached(Result.trace)
    result = solved("moons", kernel="linear", C=1e5, show="smo")
    assert "before SMO has converged" in TOPIC.sentence(result, Focus.on(result))


def test_an_inexact_fit_says_so():
    points = TOPIC.start("moons").points
    far = Dataset.of(points.xy * (1e4, 0.1) + (3e4, 0), points.y)
    result = solved("cubic", points=far, degree=6, C=1e5)
    assert TOPIC.sentence(result, Focus.on(result)).startswith("Not exact")


@pytest.mark.parametrize("p", [1, 2, 7])
def test_terms_are_counted_as_by_listing_them(p):
    def monomials(degree):
        return len(list(combinations_with_replacement(range(p), degree)))

    assert Kernel("quadratic").term_count(p) == monomials(2)
    assert Kernel("polynomial", 3, 0).term_count(p) == monomials(3)
    assert Kernel("polynomial", 3, 1).term_count(p) == sum(map(monomials, range(4)))


def test_the_kernel_becomes_the_cheaper_at_the_stated_dimension():
    first = solved("cost").costs.crossover
    before, at = (solved("cost", dimensions=p) for p in (first - 1, first))
    assert before.kernel_operations >= before.phi_operations
    assert at.kernel_operations < at.phi_operations


def test_a_problems_table_is_enough_to_work_its_answer():
    for seed in range(5):
        drawn = practice.draw(TOPIC, seed, kind="score-from-alpha")
        X, y = drawn.state.points.xy, drawn.state.points.y
        alpha = np.array([numbers(row[-1])[0] for row in drawn.problem.given.rows])
        free = np.flatnonzero((alpha > 0) & (alpha < drawn.state.C))[-1]
        b = y[free] - (alpha * y) @ (X @ X[free]) ** 2
        assert drawn.blanks[1].right == pytest.approx(
            (alpha * y) @ (X @ drawn.state.probe) ** 2 + b
        )
