"""Batch gradient descent on the penalised cross-entropy, with spam as y = 1:

    ε(w, b) = −Σᵢ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)] + λ‖w‖²,    pᵢ = σ(b + wᵀxᵢ).

X has one row an email and ends in a column of ones, so θ = (w, b) and the scores are Xθ. Several
runs go at once, one in each column of θ: that costs little more than one run does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results, part
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Sparse

from .state import State

FLOOR = 1e-16
MAX_RECORDED = 25_000_000  # weights, over all the steps of a run


def sigmoid(z: Array) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-z)))


def cross_entropy(p: Array, y: Array) -> Array:
    """Summed over the emails, which are the rows."""
    of_true_class = np.abs(1 - y - p)  # p for spam, and 1 − p for ham
    return np.asarray(0.0 - np.ones(len(p)) @ np.log(np.maximum(of_true_class, FLOOR)))


class Data(NamedTuple):
    X: Sparse
    y: Array


class WorksheetOptions(NamedTuple):
    """What several runs need, with one column for each in all but X."""

    X: Sparse
    XT: Sparse
    y: Array
    eta: Array
    lam: Array

    def probabilities(self, theta: Array) -> Array:
        return sigmoid(self.X @ theta)


class Run(NamedTuple):
    eta: float
    lam: float
    cross_entropy: Array  # on the training set, after 0, 1, 2, … updates
    norm2: Array  # ‖w‖², likewise
    theta: Array  # at the end
    trace: Array | None  # θ at every step, one row each, if it was recorded

    @property
    def objective(self) -> Array:
        with np.errstate(all="ignore"):
            return self.cross_entropy + self.lam * self.norm2

    def rises(self, until: int) -> Array:
        """The steps at which the objective goes up by more than rounding could explain."""
        loss = self.objective[: until + 1]
        return np.flatnonzero(loss[1:] / (1 + 1e-9) > loss[:-1] + 1e-12) + 1

    def is_unsettled(self, until: int) -> bool:
        """Whether it has gone up more than once, and lately."""
        rises = self.rises(until)
        return len(rises) > 1 and bool(2 * rises[-1] > until)


class Descent(Results[State]):
    """The algorithm, in steps small enough for a slip to replace one."""

    def emails(self) -> Corpus:
        return self.state.emails

    def features(self) -> Sparse:
        return self.emails().matrix()

    def labels(self) -> Array:
        return self.emails().is_spam.astype(float)

    def updates(self) -> int:
        return self.state.iterations

    def first_bias(self) -> float:
        return 0.1

    def penalties(self, eta: Array, lam: Array) -> Array:
        """The λ of each entry of θ: the bias has none."""
        return np.vstack([lam[:-1], 0 * lam[-1]])

    def gradient(self, batch: WorksheetOptions, p: Array) -> Array:
        """Of the cross-entropy: Σᵢ (pᵢ − yᵢ) xᵢ"""
        return np.asarray(batch.XT @ (p - batch.y))

    def update(self, batch: WorksheetOptions, theta: Array, p: Array) -> Array:
        eta, lam = batch.eta, batch.lam
        return np.asarray(theta - eta * (self.gradient(batch, p) + 2 * lam * theta))

    @part
    def sets(self) -> tuple[Data, Data]:
        """The training emails and the test emails."""
        from scipy.sparse import csr_array, hstack

        counts, y, n = self.features(), self.labels(), self.emails().train_count
        X = hstack([counts, csr_array(np.ones((len(y), 1)))], format="csr")
        return Data(X[:n], y[:n]), Data(X[n:], y[n:])

    def batch(self, settings: Sequence[Pair]) -> WorksheetOptions:
        # Whole arrays, because numpy is slow to broadcast along rows as short as these.
        X, y = self.sets[0]
        eta, lam = (np.tile(each, (X.shape[1], 1)) for each in zip(*settings, strict=True))
        return WorksheetOptions(
            X, X.T, np.tile(y[:, None], len(settings)), eta, self.penalties(eta, lam)
        )

    def descend(self, settings: Sequence[Pair], *, record: bool = False) -> list[Run]:
        """A run for each (η, λ). To `record` is to keep every θ of the first."""
        batch, T = self.batch(settings), self.updates()
        theta = np.zeros(batch.eta.shape)
        theta[-1] = self.first_bias()
        losses, norms2 = np.empty((2, T + 1, len(settings)))
        trace = _room_for_trace(T, len(theta)) if record else None
        with np.errstate(all="ignore"):  # a run that overflows is a finding
            for t in range(T + 1):
                checkpoint(t / (T + 1))
                p = batch.probabilities(theta)
                losses[t] = cross_entropy(p, batch.y)
                norms2[t] = np.vecdot(theta[:-1].T, theta[:-1].T)
                if trace is not None:
                    trace[t] = theta[:, 0]
                if t < T:
                    theta = self.update(batch, theta, p)
        return [
            Run(eta, lam, losses[:, k], norms2[:, k], theta[:, k], None if k else trace)
            for k, (eta, lam) in enumerate(settings)
        ]

    @part
    def finished(self) -> dict[Pair, Run]:
        """Runs by (η, λ). They stand for as long as the emails and the number of updates do."""
        self.emails(), self.updates()
        return {}

    def runs(self, settings: Sequence[Pair], *, record: bool = False) -> list[Run]:
        """Like `descend`, but only the runs that are not yet known are computed."""
        known = self.finished
        record = record and (settings[0] not in known or known[settings[0]].trace is None)
        missing = [*settings[:record], *(each for each in settings if each not in known)]
        if missing := list(dict.fromkeys(missing)):
            known.update(zip(missing, self.descend(missing, record=record), strict=True))
        return [known[each] for each in settings]

    def keep_only(self, settings: Sequence[Pair]) -> None:
        """Forget all other runs, and every trace but the first's."""
        kept = {each: run for each, run in self.finished.items() if each in settings}
        self.finished.clear()
        for each, run in kept.items():
            self.finished[each] = run if each == settings[0] else run._replace(trace=None)


def _room_for_trace(updates: int, width: int) -> Array:
    if updates * width > MAX_RECORDED:
        raise InputError(
            f"With {width - 1:,} words in the dictionary, the limit is "
            f"{MAX_RECORDED // width:,} updates (iterations). Ask for fewer."
        )
    return np.empty((updates + 1, width))


def largest_eigenvalue(X: Sparse) -> float:
    """‖X‖², the largest eigenvalue of XᵀX, by power iteration. No entry of X is negative, so the
    vector of ones is a sure start.
    """
    v, value = np.ones(X.shape[1]), 0.0
    for _ in range(2000):
        checkpoint()
        v = X.T @ (X @ (v / np.linalg.norm(v)))
        before, value = value, float(np.linalg.norm(v))
        if value - before <= 1e-14 * value:
            break
    return value
