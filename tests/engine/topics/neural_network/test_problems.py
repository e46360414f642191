"""Each kind of problem, solved from its page alone."""

import re
from functools import partial

import numpy as np
from pytest import approx
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from mlchalk.engine.data.problem_points import numbers_of
from tests.problem_pages import after, formula_at, is_same_line, slopes, two_draws

draws = partial(two_draws, "neural-network")


def network(text):
    W, b, v, c = (after(f"{lead} =", text)[0] for lead in ("$$W", "quad b", "quad v", "quad c"))
    return W.reshape(-1, 2), b, np.atleast_1d(v), c


def loss(s, y):
    return np.sum(-y * np.log(expit(s)) - (1 - y) * np.log(expit(-s)))


def test_forward_pass():
    for problem, (a, p, mean), _ in draws("forward-pass"):
        W, b, v, c = network(problem.text)
        X, y = after("$x =", problem.text), after("$y =", problem.text)
        assert a == approx(np.maximum(X @ W.T + b, 0))
        assert p == approx(expit(a @ v + c)) and mean == approx(loss(a @ v + c, y) / 2)


def test_backward_pass():
    for problem, (p, last, hidden), _ in draws("backward-pass"):
        W, b, v, c = network(problem.text)
        z, y = W @ after("$x =", problem.text)[0] + b, after("$y =", problem.text)
        s = v @ np.maximum(z, 0) + c
        assert sorted(np.sign(z)) == [-1, 0, 1] and p == approx(expit(s))
        assert last == approx(slopes(partial(loss, y=y), s)[0])
        just_below = slopes(lambda z, v=v, c=c, y=y: loss(v @ z.clip(0) + c, y), z - 1e-7, 1e-8)
        assert hidden == approx(just_below, abs=1e-5)


def test_one_update():
    def objective(theta, x, y, lam):
        c, v, b, *w = theta
        return loss(v * max(x @ w + b, 0) + c, y) + lam * (v**2 + np.dot(w, w))

    for problem, (deltas, output, hidden), _ in draws("one-update"):
        (W,), b, (v,), c = network(problem.text)
        x, y, lam, eta = (after(lead, problem.text)[0] for lead in ("$x =", "$y =", "L +", "rate"))
        theta = np.array([c, v, b, *W])
        gradient = slopes(partial(objective, x=x, y=y, lam=lam), theta)
        assert deltas == approx(gradient[[2, 0]])
        assert [*output, *hidden] == approx(theta - eta * gradient)


def test_count_weights():
    def count(d, hidden):
        model = MLPClassifier(hidden).partial_fit(np.zeros((2, d)), [0, 1], classes=[0, 1])
        return sum(each.size for each in model.coefs_ + model.intercepts_)

    for problem, right, blanks in draws("count-weights"):
        words = " ".join([problem.text, *(part.asks for part in problem.parts)])
        d, first, second, depth = map(int, re.findall(r"\d+", words))
        assert right[0] == count(d, (first, second))
        assert formula_at(blanks[1], h=5) == count(d, (5,) * depth)


def test_chain_rule():
    x, w = np.array([0.5, -1]), np.array([1.2, 0.3])
    for problem, _, blanks in draws("chain-rule"):
        c, v = (
            float(each.replace(" ", ""))
            for each in re.search(r"s = (\S+) (. \d)", problem.text).groups()
        )
        g = np.tanh if "tanh" in problem.text else expit
        lam, a = after("L +", problem.parts[1].asks)[0], g(w @ x)

        def at_z(z, c=c, v=v, g=g):
            return loss(c + v * g(z), 1)

        delta = slopes(at_z, w @ x)[0]
        assert formula_at(blanks[0], p=expit(c + v * a), y=1, a=a) == approx(delta)
        gradient = slopes(lambda w, lam=lam: at_z(w @ x) + lam * w @ w, w)
        assert formula_at(blanks[1], delta=delta, x=x, w=w) == approx(gradient)


def test_relu_regions():
    for problem, (line, picked), _ in draws("relu-regions"):
        W, b, v, c = network(problem.text)
        assert is_same_line(line, [*W[0], b[0]])
        p = expit(np.maximum(problem.figure.points @ W.T + b, 0) @ v + c)
        assert tuple(sorted(picked)) == numbers_of(p > 0.5)
