from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls
from sklearn.metrics import hinge_loss
from sklearn.svm import LinearSVC

from mlchalk.engine import solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.grading.checking import check
from mlchalk.engine.output.lesson_text import lesson_text
from mlchalk.engine.output.typeset import lesson_inputs
from mlchalk.engine.topics.hinge import TOPIC
from mlchalk.engine.topics.hinge.landscape import Landscape
from mlchalk.engine.topics.hinge.result import MARGIN_MISTAKE, MISTAKE, SAFE
from mlchalk.gui.theme.style import LIGHT

SEEDS = st.integers(0, 10**6)


def grid_points(seed):
    """Small whole multiples of 0.5, so that many kinks meet or coincide."""
    rng = np.random.default_rng(seed)
    xy = rng.integers(-3, 4, (rng.integers(1, 25), 2)) / 2
    return Dataset.of(xy, np.where(xy @ (1, 0.6) + rng.normal(0, rng.random(), len(xy)) > 0, 1, -1))


@given(SEEDS)
def test_losses_and_the_optimum_agree_with_scikit_learn(seed):
    points, w, lam = moons(40, 0.3, seed), np.array([0.7, -1.2]), 0.03
    result = solve("hinge", points=points, w=w, lam=lam)
    assert result.objective == pytest.approx(hinge_loss(points.y, points.xy @ w) + lam * w @ w)
    reference = LinearSVC(
        loss="hinge", C=1 / (80 * lam), fit_intercept=False, tol=1e-10, max_iter=10**6
    )
    assert result.best_w == pytest.approx(reference.fit(points.xy, points.y).coef_[0], abs=1e-5)


@given(SEEDS, st.sampled_from([1e-9, 0.01, 0.25, 40]))
def test_the_optimum_meets_its_conditions_where_kinks_crowd(seed, lam):
    points = grid_points(seed)
    best = solve("hinge", points=points, lam=lam).optimum
    Z = points.y[:, None] * points.xy
    margins = np.array([Fraction(a) * best[0] + Fraction(b) * best[1] for a, b in Z])
    bounds = [(int(m < 1), int(m <= 1)) for m in margins]
    wanted = 2 * lam * len(Z) * best.astype(float)
    assert linprog(np.zeros(len(Z)), A_eq=Z.T, b_eq=wanted, bounds=bounds).status == 0


@given(SEEDS)
def test_with_no_penalty_the_optimum_is_a_linear_programmes(seed):
    points = grid_points(seed)
    Z, count = points.y[:, None] * points.xy, len(points)
    problem = linprog(
        [0, 0] + [1 / count] * count,
        -np.hstack([Z, np.eye(count)]),
        -np.ones(count),
        bounds=[(None, None)] * 2 + [(0, None)] * count,
    )
    assert solve("hinge", points=points, lam=0).best_objective == pytest.approx(problem.fun)


def test_of_many_optima_the_shortest_is_given():
    result = solve("hinge", "no-penalty")
    Z = result.state.points.y[:, None] * result.state.points.xy
    u = nnls(np.vstack([Z.T, np.ones(len(Z))]), [0, 0, 1])[0]
    nearest = u @ Z / u.sum()
    assert result.best_w == pytest.approx(nearest / (nearest @ nearest))
    assert result.best_objective == result.objective == 0


def test_decimals_on_the_boundary_and_the_margin_are_classed_as_on_paper():
    points = Dataset.of([(3, -1), (3, -1), (0.7, 3.1), (-0.7, -3.1)], [1, -1, 1, -1])
    result = solve("hinge", points=points, w="0.1, 0.3")
    assert (points.xy @ (0.1, 0.3))[0] != 0
    assert result.kinds.tolist() == [MISTAKE, MARGIN_MISTAKE, SAFE, SAFE]
    assert result.losses.tolist() == [1, 1, 0, 0]
    assert solve("hinge", points=Dataset.of([(3, 0)], [1]), w="1/3, 0").margin_mistakes == 0
    assert solve("hinge", points=Dataset.of([(1, -1e-20)], [1]), w=(1, 1)).margin_mistakes == 1


@given(SEEDS, st.integers(-4, 4), st.integers(-4, 4))
def test_the_loss_bounds_the_mistakes_and_a_correct_point_loses_at_most_one(seed, a, b):
    result = solve("hinge", points=grid_points(seed), w=(a / 2, b / 2), show="bound")
    assert result.mistakes <= result.summed_loss
    assert (result.sweep.mistakes <= result.sweep.summed_loss).all()
    assert (result.largest_correct_loss or 0) <= 1
    assert result.excess >= 0


@given(SEEDS)
def test_the_drawn_surface_is_the_objective(seed):
    points, w1, w2 = grid_points(seed), np.linspace(-2, 3, 11), np.linspace(-1, 2, 7)
    Z = points.y[:, None] * points.xy
    direct = [
        [np.maximum(0, 1 - Z @ (a, b)).mean() + 0.1 * (a * a + b * b) for a in w1] for b in w2
    ]
    assert solve("hinge", points=points, lam=0.1).landscape(w1, w2) == pytest.approx(
        np.array(direct)
    )


def test_the_landscape_of_a_crowd_is_drawn_to_one_per_cent():
    X = np.random.default_rng(0).normal(0.5, 1, (20_000, 2))
    w1, w2 = np.linspace(-1, 3, 9), np.linspace(-1, 3, 60)
    direct = [[np.maximum(0, 1 - X @ (a, b)).mean() + a * a + b * b for a in w1] for b in w2]
    assert Landscape(X, 1)(w1, w2) == pytest.approx(np.array(direct), rel=0.01)


@pytest.mark.parametrize(
    ("margin", "y", "kind"),
    [
        (2, -1, "safe"),
        (1, 1, "safe"),
        (0.5, 1, "margin mistake"),
        (0.5, -1, "margin mistake"),
        (0, -1, "margin mistake"),
        (0, 1, "mistake"),
        (-0.5, -1, "mistake"),
    ],
)
def test_the_count_the_tables_the_sentences_and_the_lesson_agree_on_a_points_kind(margin, y, kind):
    result = solve("hinge", points=Dataset.of([(margin * y, 1)], [y]), w=(1, 0))
    assert (result.mistakes, result.margin_mistakes) == (
        kind == "mistake",
        kind == "margin mistake",
    )
    each, totals = TOPIC.tables(result, Focus())
    assert each.rows[0][-1] == kind
    assert [row[0] for row in totals.rows if row[1]] == [kind]
    name = kind if kind == "safe" else f"a {kind}"
    assert TOPIC.sentence(result, Focus(selected=0)).endswith(f"{name}.")
    assert ("1 margin mistake." in TOPIC.sentence(result, Focus())) == (kind == "margin mistake")
    inputs = lesson_inputs("hinge", TOPIC.working(result, Focus()))
    lesson = " ".join(lesson_text(inputs | {"width": 340, "size": 15, "palette": LIGHT}).split())
    assert f"So it is {name}" in lesson
    assert "is a point that is predicted correctly but has" in lesson
    assert "a negative point is a margin mistake" in lesson


def test_the_boundary_example_has_the_points_that_it_describes():
    result = solve("hinge", "boundary")
    assert sorted(result.kinds[result.margins == 0]) == [MARGIN_MISTAKE, MARGIN_MISTAKE, MISTAKE]


def test_any_minimiser_is_a_right_answer_for_the_best_w():
    free, penalised = TOPIC.start("no-penalty"), TOPIC.start("penalty")
    assert check(TOPIC, free, "best_w", "22, 20").verdict == "correct"
    assert check(TOPIC, free, "best_w", "0.22, 0.20").verdict == "unexplained"
    assert check(TOPIC, penalised, "best_w", "22, 20").verdict == "unexplained"
    rounded = "{:.4f}, {:.4f}".format(*TOPIC.result(penalised).best_w)
    assert check(TOPIC, penalised, "best_w", rounded).verdict == "correct"


@pytest.mark.parametrize(
    ("output", "answer", "is_the_label"),
    [
        ("margins", "0.5 -0.7 0.2", True),
        ("losses", "0.5 0.9 0.8", True),
        ("losses", "0.9 0.3 0.8", False),
    ],
)
def test_errors_only_at_negative_points_suggest_the_label(output, answer, is_the_label):
    points = Dataset.of([(0.5, 0), (-0.7, 0), (0.2, 0)], [1, -1, 1])
    found = check(TOPIC, TOPIC.state(points=points), output, answer)
    assert ("multiply each score by y" in found.message) == is_the_label


def test_the_optimum_is_not_computed_until_it_is_wanted():
    result = TOPIC.result(TOPIC.start("by-hand")).compute_fast()
    TOPIC.working(result, Focus()), TOPIC.sentence(result, Focus())
    assert not result.is_cached(TOPIC.result.optimum)
    assert result.compute_all().values()["best_objective"] < result.objective
