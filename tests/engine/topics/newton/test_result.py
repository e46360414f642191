from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from mlchalk.engine import InputError, solve, topics
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.newton.ellipse import b_for_centre
from mlchalk.engine.topics.newton.objectives import NON_QUADRATIC, Quadratic

seeds = st.integers(0, 10**6)


def random_bowl(seed):
    rng = np.random.default_rng(seed)
    root = rng.integers(-9, 10, (2, 2))
    return {"A": root @ root.T + np.eye(2), "b": rng.normal(size=2), "start": rng.normal(size=2)}


@pytest.mark.parametrize("name", [*NON_QUADRATIC, "quadratic"])
@given(seed=seeds)
def test_derivatives_agree_with_differences(name, seed):
    rng = np.random.default_rng(seed)
    f = NON_QUADRATIC.get(name) or Quadratic(rng.normal(size=(2, 2)), rng.normal(size=2), 3)
    x, steps = rng.uniform(-2, 2, 2), 1e-5 * np.eye(2)
    slopes = [(f.value(*(x + h)) - f.value(*(x - h))) / 2e-5 for h in steps]
    bends = [(f.gradient(x + h) - f.gradient(x - h)) / 2e-5 for h in steps]
    assert f.gradient(x) == pytest.approx(slopes, abs=1e-6)
    assert f.hessian(x) == pytest.approx(np.array(bends), abs=1e-6)


@given(seeds)
def test_one_step_reaches_the_minimum_from_any_start(seed):
    bowl = random_bowl(seed)
    result = solve("newton", **bowl)
    assert result.newton_steps == 1
    assert result.newton_errors[1] == 0
    assert result.minimiser == pytest.approx(np.linalg.solve(bowl["A"], -bowl["b"]))
    assert result.minimum == pytest.approx(bowl["b"] @ result.minimiser / 2)
    assert result.eigenvalues == pytest.approx(np.linalg.eigvalsh(bowl["A"]))
    assert result.condition_number == pytest.approx(np.linalg.cond(bowl["A"]))


def test_a_start_at_the_minimum_needs_no_step():
    assert solve("newton", A="3 1; 1 2", b="1 -4", start="-1.2 2.6").newton_steps == 0


def test_a_nearly_singular_matrix_is_still_solved_exactly():
    result = solve("newton", A=[[1, 1], [1, 1 + Fraction(1, 10**20)]], b="1 0")
    assert result.newton_steps == 1
    assert result.minimiser.tolist() == [-1e20, 1e20]
    assert result.eigenvalues == pytest.approx((5e-21, 2), rel=1e-12, abs=0)


def test_only_the_symmetric_part_of_the_matrix_counts():
    A, b = np.array([[3, 2], [0, 2]]), np.array([1, -4])
    reference = minimize(lambda x: x @ A @ x / 2 + b @ x, (0, 0)).x
    assert solve("newton", A=A, b=b).minimiser == pytest.approx(reference, abs=1e-4)


@pytest.mark.parametrize(
    ("A", "b", "shape", "minimum"),
    [
        ("2 0; 0 -1", "1 1", "saddle", None),
        ("-2 1; 1 -1", "1 1", "dome", None),
        ("0.1 0.3; 0.3 0.9", "0.1 0.3", "valley", -0.05),
        ("0.1 0.3; 0.3 0.9", "0.1 0.4", "slope", None),
        ("0 0; 0 -1", "0 2", "ridge", None),
        ("0 0; 0 0", "0 2", "slope", None),
        ("0 0; 0 0", "0 0", "flat", 0),
    ],
)
def test_without_a_bowl_there_is_no_single_minimiser(A, b, shape, minimum):
    result = solve("newton", A=A, b=b, start="1 2")
    assert (result.shape, result.minimiser, result.minimum) == (shape, None, minimum)
    assert (result.first_iterate is not None) == (shape in ("saddle", "dome"))


@given(seeds)
def test_the_marked_step_sizes_are_the_best_and_the_limit(seed):
    bowl = random_bowl(seed)
    result = solve("newton", **bowl)

    def radius(eta):
        return np.abs(np.linalg.eigvals(np.eye(2) - eta * bowl["A"])).max()

    best = result.best_step
    assert radius(best) < min(radius(0.999 * best), radius(1.001 * best))
    assert radius(result.largest_step) == pytest.approx(1)


@pytest.mark.parametrize("eta", [0.02, 1 / 9, 0.2, 0.22])
def test_the_predicted_count_of_descent_steps_is_what_descent_takes(eta):
    result = solve("newton", eta=eta, iterations=1000)
    errors = result.descent_errors
    assert result.descent_steps == np.argmax(errors <= 1e-6 * errors[0]) > 0


def test_descent_past_the_limit_ends_without_overflow():
    result = solve("newton", eta=5, iterations=5000)
    assert (result.descent_steps, result.descent_end) == (None, None)
    assert np.isfinite(result.descent_errors).all()


def test_the_error_is_squared_near_the_minimum():
    errors = solve("newton", "doubling").newton_errors
    assert errors[-1] / errors[-2] ** 2 == pytest.approx(0.5, abs=0.02)


def test_halving_rescues_a_divergent_run():
    plain, damped = (solve("newton", "overshoot", line_search=on) for on in (False, True))
    assert plain.newton_path[1] == pytest.approx([-(1.1**3), -(0.8**3)])
    assert (plain.newton.ending, plain.newton_steps) == ("diverged", None)
    assert damped.newton_steps < 10
    assert (np.diff(damped.f.value(*damped.newton_path.T)) < 0).all()


@pytest.mark.parametrize("function", NON_QUADRATIC)
@pytest.mark.parametrize("line_search", [False, True])
@pytest.mark.parametrize("start", ["1e12 -1e12", "-700 -360", "0 0.25", "0 3", "1 1", "90 1e-300"])
def test_any_start_ends_with_finite_numbers(function, line_search, start):
    result = solve("newton", function=function, line_search=line_search, start=start)
    assert np.isfinite(result.newton_errors).all()
    assert (result.newton_steps is not None) == (result.newton_errors[-1] <= 1e-12)


def test_a_matrix_too_small_to_draw_is_refused():
    with pytest.raises(InputError, match="rescale"):
        solve("newton", A="1e-100 0; 0 1")


@pytest.mark.parametrize("tip", range(4))
def test_a_long_drag_of_one_axis_keeps_the_centre_and_the_other(tip):
    result = solve("newton")
    kept = result.eigenvalues[1 - tip % 2]
    for angle in np.linspace(0, 6, 40):
        to = (2, -4) + (2 if tip % 2 == 0 else 0.3) * np.array([np.cos(angle), np.sin(angle)])
        result = solve("newton", **result.ellipse.settings_with_tip_at(tip, to))
        assert result.float_f.value(*to) - result.minimum == pytest.approx(1, abs=0.01)
    assert result.minimiser == pytest.approx((2, -4))
    assert result.eigenvalues[1 - tip % 2] == pytest.approx(kept, rel=2e-3)


def test_the_minimum_can_be_put_anywhere():
    A = [[3, 2], [0, 2]]
    assert solve("newton", A=A, **b_for_centre(A, (0.3, -0.7))).minimiser.tolist() == [0.3, -0.7]


def test_two_slips_together_are_traced():
    topic = topics.load("newton")
    # −adj(2A)·b, for the first example's A and b.
    found = checking.check(topic, topic.start(), "minimiser", "36.00 -72.00")
    assert ("determinant-left-out", "half-ignored") in found.candidates


@pytest.mark.parametrize(
    ("function", "start", "words"),
    [
        ("exponentials", "0 -2.5", "not arrived"),
        ("exponentials", "-6 0", "overshoots"),
        ("roots", "1 0", "bounces"),
    ],
)
def test_only_a_run_that_diverges_is_said_to(function, start, words):
    result = solve("newton", function=function, start=start)
    assert words in topics.load("newton").sentence(result, Focus.on(result))


@pytest.mark.parametrize(
    ("example", "output", "typed", "is_right"),
    [
        ("one-step", "eigenvalues", "1, 9", True),
        ("one-step", "eigenvalues", "9, 1", True),
        ("one-step", "eigenvalues", "9, 9", False),
        ("saddle", "eigenvalues", "2, -1", True),
        ("saddle", "eigenvalues", "-2, 1", False),
        ("one-step", "minimiser", "-4, 2", False),
        ("one-step", "shape", "Positive definite", True),
        ("one-step", "shape", "saddle point", False),
        ("saddle", "shape", "a saddle point", True),
        ("singular", "shape", "a line of minima", True),
        ("singular", "shape", "positive definite", False),
    ],
)
def test_equally_right_answers_are_accepted_and_no_others(example, output, typed, is_right):
    topic = topics.load("newton")
    verdict = checking.check(topic, topic.start(example), output, typed).verdict
    assert (verdict == "correct") == is_right


@pytest.mark.parametrize(
    ("typed", "words"), [("4.472 3.580 3.333", "check step 2"), ("20 12.82 8.257", "the norm")]
)
def test_a_wrong_list_of_errors_is_traced_to_its_first_wrong_step(typed, words):
    topic = topics.load("newton")
    state = topic.start().changed({"iterations": 2})
    assert words in checking.check(topic, state, "descent_errors", typed).message
