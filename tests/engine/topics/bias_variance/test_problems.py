import math
from itertools import product

import numpy as np

from tests.problem_pages import assert_answers, columns, draws

NAME = "bias-variance"


def test_split():
    for drawn in draws(NAME, "split"):
        x, z, sigma = (drawn.read(p) for p in ("(#, #, #, #)", "z = #", "sigma = #"))
        weights = np.array([z, 1]) @ np.polyfit(x, np.eye(4), 1)
        signs = np.array(list(product((-1, 1), repeat=5)))  # noise of mean 0 and variance 1
        predictions = (x**2 + sigma * signs[:, :4]) @ weights
        error = np.mean((predictions - z**2 - sigma * signs[:, 4]) ** 2)
        assert_answers(drawn, weights, ((predictions.mean() - z**2) ** 2, predictions.var(), error))


def test_average_line():
    for drawn in draws(NAME, "average-line"):
        x, z = drawn.read("(#, #, #, #)"), drawn.read("$x = #")
        responses = x**2 + 3 * np.array(list(product((-1, 1), repeat=4)))
        w, b = np.polyfit(x, responses.T, 1).mean(axis=1)
        assert_answers(drawn, [(0, b), (1, b + w)], b + w * z - z**2)


def test_cross_validation():
    for drawn in draws(NAME, "cross-validation"):
        _, y, folds = columns(drawn.problem)
        errors = [
            (each - y[folds != fold].mean()) ** 2 for each, fold in zip(y, folds, strict=True)
        ]
        assert_answers(drawn, (y[folds == 2].mean(), y[folds == 1].mean()), np.mean(errors))


def test_optimism():
    for drawn in draws(NAME, "optimism"):
        n, noise = int(drawn.read("# training")), drawn.read("sigma = #") ** 2
        X = np.vander(np.linspace(-1, 1, n), int(drawn.read("degree #")) + 1)
        H = X @ np.linalg.pinv(X)
        assert_answers(
            drawn, noise * np.sum((np.eye(n) - H) ** 2) / n, noise * (1 + np.sum(H**2) / n)
        )


def test_shrunken_mean():
    for drawn in draws(NAME, "shrunken-mean"):
        n, mu, sigma = int(drawn.read("# responses")), 1.5, 0.7
        chances = np.array([math.comb(n, ups) / 2**n for ups in range(n + 1)])  # noise of ±σ
        h = (n * mu + sigma * np.arange(-n, n + 1, 2)) / drawn.read("{1}{#}")
        error = chances @ ((h - mu - sigma) ** 2 + (h - mu + sigma) ** 2) / 2
        assert_answers(drawn, chances @ h - mu, error, mu=mu, sigma=sigma)
