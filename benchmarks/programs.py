"""Programs for the homework: how often a table is explained, and how fast a run is judged.

A bug here is either one that MLChalk lists, or a random one that it cannot know. Explaining a
table of the second kind is a false explanation.
"""

import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.grading.checking import check
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.logistic import TOPIC, causes
from mlchalk.engine.topics.logistic.algorithm import sigmoid
from mlchalk.engine.topics.logistic.state import COURSE_ETAS, COURSE_LAMS, State

TABLES = 40  # of each kind
_GROUPS = (causes.FEATURES, causes.LABELS, causes.START, causes.GRADIENT, causes.BIAS, causes.NORM)


class _UnknownBug:
    """A program that differs from the right one in a random way that is on no list."""

    def __init__(self, state: State, rng: np.random.Generator) -> None:
        X, y = TOPIC.result(state).train
        X, self.y, self.floor = X.toarray(), y.copy(), 0.0
        rows = rng.choice(len(y), int(10 ** rng.uniform(0, 1.7)), replace=False)
        kind = rng.integers(6)
        if kind == 0:  # some emails are not read
            X[rows, :-1] = 0
        elif kind == 1:  # some are mislabelled
            self.y[rows] = 1 - self.y[rows]
        elif kind == 2:  # some words are lost
            X[:, rng.choice(X.shape[1] - 1, len(rows))] = 0
        elif kind == 3:  # a share of the tokens is lost
            X[:, :-1] = rng.binomial(X[:, :-1].astype(int), 1 - 10 ** rng.uniform(-2.5, -0.5))
        elif kind == 4:  # counts are capped
            X = np.minimum(X, rng.integers(2, 5))
        else:  # p is clipped
            self.floor = 10 ** rng.uniform(-3, -1)
        self.X = csr_array(X)

    def iterates(self, eta: float, lam: float) -> Array:
        thetas = [np.append(np.zeros(self.X.shape[1] - 1), 0.1)]
        for _ in range(50):
            theta = thetas[-1]
            p = sigmoid(self.X @ theta).clip(self.floor, 1 - self.floor)
            penalty = np.append(2 * lam * theta[:-1], 0)
            thetas.append(theta - eta * (self.X.T @ (p - self.y) + penalty))
        return np.array(thetas)

    def table(self, name: str, eta: float) -> list[float]:
        pairs = (
            product(COURSE_ETAS, [0.0]) if name == "norm_by_eta" else product([eta], COURSE_LAMS)
        )
        return [float(np.linalg.norm(self.iterates(*pair)[-1, :-1])) for pair in pairs]


def _judged(state: State, name: str, table: Any, decimals: int) -> tuple[set[str], float]:
    """The causes that are stated as fact, and the seconds taken."""
    started = time.perf_counter()
    found = check(TOPIC, state, name, " ".join(f"{value:.{decimals}f}" for value in table))
    return set(found.causes), time.perf_counter() - started


def _state(args: Namespace) -> State:
    return prepare(TOPIC, State(), args.emails)


def tables(args: Namespace) -> Iterator[Sequence[object]]:
    yield (
        "Table",
        "Decimals",
        "Unknown bugs blamed on a slip, %",
        "1 to 4 slips named, %",
        "Slowest s",
    )
    state, rng = _state(args), np.random.default_rng(args.seed)
    for name, eta, decimals in (
        ("norm_by_eta", 0.01, 4),
        ("norm_by_eta", 0.01, 2),
        ("norm_by_lam", 0.01, 4),
        ("norm_by_lam", 0.001, 3),
    ):
        bugs = [_UnknownBug(state, rng).table(name, eta) for _ in range(TABLES)]
        unknown = [_judged(state, name, table, decimals) for table in bugs]
        known = []
        for _ in range(TABLES // 2):
            groups = rng.choice(len(_GROUPS), rng.integers(1, 5), replace=False)
            names = (rng.choice([k for k, cost in _GROUPS[g].items() if cost < 3]) for g in groups)
            result = slipped([causes.BY_NAME[each] for each in names], state.changed({"eta": eta}))
            known.append(_judged(state, name, getattr(result, name), decimals))
        true = {"other-step-size"} if eta != state.eta else set()
        shares = (100 * np.mean([bool(c - true) for c, _ in each]) for each in (unknown, known))
        title = "by η" if name == "norm_by_eta" else f"by λ, made at η = {eta}"
        yield title, decimals, *shares, max(seconds for _, seconds in (*unknown, *known))


def runs(args: Namespace) -> Iterator[Sequence[object]]:
    yield "Run of 50 updates, with an unknown bug", "Median ms", "Slowest ms"
    state, rng = _state(args).changed({"lam": 0.1}), np.random.default_rng(args.seed)
    bugs = [_UnknownBug(state, rng) for _ in range(18)]
    for title, kept in (("every iterate", np.s_[:]), ("the last w alone", -1)):
        times = []
        for bug in bugs:
            variables = {"X": bug.X.toarray(), "y": bug.y, "w": bug.iterates(0.01, 0.1)[kept]}
            started = time.perf_counter()
            check_run(TOPIC, state, variables)
            times.append(1000 * (time.perf_counter() - started))
        yield title, float(np.median(times)), max(times)
