import math
import re

import numpy as np

from tests.problem_pages import assert_answers, draws

NAME = "kernels"


def gaussian(x, z, sigma):
    return np.exp(-np.sum(np.subtract(x, z) ** 2) / sigma**2)


def test_partial_sum():
    for drawn in draws(NAME, "partial-sum"):
        K = drawn.read("x = (#, #)") @ drawn.read("z = (#, #)") / drawn.read("z / #")
        assert_answers(drawn, K, sum(K**j / math.factorial(j) for j in range(4)))


def test_gaussian_factors():
    for drawn in draws(NAME, "gaussian-factors"):
        x, z, sigma = (drawn.read(p) for p in ("x = (#, #)", "z = (#, #)", "sigma = #"))
        K, fx, fz = gaussian(x, z, sigma), gaussian(x, 0, sigma), gaussian(z, 0, sigma)
        assert_answers(drawn, K / fx / fz, (fx, fz, K / fx / fz), K, x=x, z=z)


def test_negative_eigenvalue():
    for drawn in draws(NAME, "negative-eigenvalue"):
        X = np.array([drawn.read(f"x_{i} = (#, #)") for i in (1, 2)])
        dots, c = X @ X.T, drawn.read(" - #")
        G = dots**2 - c * dots if "^2" in drawn.problem.text else dots - c
        assert np.linalg.eigvalsh(G)[0] < 0
        assert_answers(drawn, G, np.linalg.eigvalsh(G)[0])


def test_three_points():
    for drawn in draws(NAME, "three-points"):
        Z = np.array([re.findall(r"-?\d", row[2]) for row in drawn.problem.given.rows], float)
        assert_answers(drawn, Z @ Z.T, np.sum((drawn.read("v = (#, #, #)") @ Z) ** 2))


def test_the_score_is_zero_along_the_boundary():
    for drawn in draws(NAME, "boundary"):
        (a, b), (blank,) = drawn.problem.figure.points, drawn.blanks
        for x in blank.ends(blank.right):
            ratio = gaussian(x, a, 2) / gaussian(x, b, 2)
            assert math.isclose(ratio, np.exp(drawn.read("e^#")))


def test_the_key_allows_only_one_smallest_eigenvalue():
    for drawn in draws(NAME, "negative-eigenvalue"):
        assert drawn.blanks[1].is_unique
