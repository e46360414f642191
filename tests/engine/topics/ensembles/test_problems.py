"""Each kind of problem, solved from its page alone."""

from functools import partial

import numpy as np
from pytest import approx
from scipy.stats import binom

from mlchalk.engine.data.problem_points import numbers_of
from tests.problem_pages import Page, after, columns, formula_at, two_draws

draws = partial(two_draws, "ensembles")


def one_round(x, y, weights):
    """The best stump's mistakes, its error and its vote, and the new weights."""
    stumps = [sign * np.where(x <= t, 1, -1) for t in x[:-1] for sign in (1, -1)]
    h = min(stumps, key=lambda h: weights[h != y].sum())
    error = weights[h != y].sum()
    alpha = np.log((1 - error) / error) / 2
    weights = weights * np.exp(-alpha * y * h)
    return h != y, error, alpha, weights / weights.sum()


def test_new_weights():
    for problem, (picked, alpha, weights), _ in draws("new-weights"):
        x, y = problem.figure.points.T
        is_wrong, _, vote, new = one_round(x, y, np.ones(len(x)) / len(x))
        assert tuple(sorted(picked)) == numbers_of(is_wrong) and alpha == approx(vote)
        assert weights == approx([new[is_wrong][0], new[~is_wrong][0]])


def test_two_rounds():
    for problem, right, _ in draws("two-rounds"):
        x, y = columns(problem)
        *_, first, weights = one_round(x, y, np.ones(len(x)) / len(x))
        is_wrong, error, second, _ = one_round(x, y, weights)
        h = np.where(is_wrong, -y, y)
        threshold = (x[h == h[0]].max() + x[h != h[0]].min()) / 2
        assert right == approx([first, threshold, error, second])


def test_the_second_vote_is_never_a_copy_of_the_first():
    for seed in range(10):
        first, *_, second = Page("ensembles", "two-rounds", seed).right
        assert second != approx(first)


def test_out_of_bag():
    for problem, (sums, error), _ in draws("out-of-bag"):
        (y,) = after("labels", problem.text)
        trees = [after("$", " ".join(row[1:])) for row in problem.given.rows]
        votes = [[h[i] for sample, h in trees if i + 1 not in sample] for i in range(7)]
        assert list(sums) == list(map(sum, votes))
        wrong = [np.median(each) != label for each, label in zip(votes, y, strict=True) if each]
        assert error == approx(np.mean(wrong))


def test_bootstrap():
    for problem, _, (missed, judged) in draws("bootstrap"):
        (trees,), (n,) = after("grows", problem.text), after("set of", problem.text)
        assert formula_at(missed, m=6) == approx(binom.pmf(0, 6, 1 / n))
        assert formula_at(judged, q=0.3) == approx(binom.sf(0, trees, 0.3))
