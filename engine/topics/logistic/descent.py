"""The gradient descent of `algorithm`, for k settings of (η, λ) at once.

The tab draws up to ten runs, and one batch of them is much faster than one run after another.
X is usually sparse. It ends in a column of ones, so θ = (w, b) and the scores are Xθ. In a batch,
θ has shape (d + 1, k) and the probabilities p have shape (n, k).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results, part
from mlchalk.engine.data.corpus.bag_of_words import Corpus, Sparse
from mlchalk.engine.data.dataset import Dataset

from .algorithm import INITIAL_BIAS, MIN_PROBABILITY, sigmoid
from .polynomial import Polynomial
from .state import State, has_numbers

MAX_RECORDED_WEIGHTS = 25_000_000  # over all the steps of a run
MAX_PRODUCTS = 40_000_000_000  # rows × features × updates, in one run on a large table
_MAX_KEPT_NUMBERS = 6_000_000  # in finished runs, beyond those in use
_MAX_SPARSE_CELLS = 10_000
_RECORDED_AT_ONCE = 30_000  # probabilities and weights, which then stay in the processor's cache


def cross_entropies(p: Array, y: Array) -> Array:
    """Sum the cross-entropy down each column of p (..., n, k), with one logarithm per entry."""
    true = (1 - y) - p
    np.abs(true, out=true)  # the probability of the true class: p for spam, and 1 − p for ham
    np.log(np.maximum(true, MIN_PROBABILITY, out=true), out=true)
    return np.asarray(0.0 - np.ones(len(y)) @ true)


class Data(NamedTuple):
    X: Sparse  # (n, d + 1)
    y: Array  # (n,)


class Batch(NamedTuple):
    """The inputs of k runs, tiled in full because numpy is slow to broadcast along short rows."""

    X: Sparse
    XT: Sparse
    y: Array  # (n, k)
    eta: Array  # (d + 1, k)
    lam: Array | None  # (d + 1, k), or None if no run has a penalty
    carried: Array  # (d + 1, k), zeros in which a slip can keep a sum from one update to the next


class Run(NamedTuple):
    """The record of T updates at one (η, λ). Step 0 is the start."""

    eta: float
    lam: float
    cross_entropy: Array  # (T + 1,), on the training set
    norm2: Array  # (T + 1,), ‖w‖²
    bias: Array  # (T + 1,)
    theta: Array  # (d + 1,), at the end
    trace: Array | None  # (T + 1, d + 1), θ at every step, if it was recorded

    @property
    def objective(self) -> Array:
        with np.errstate(all="ignore"):
            return self.cross_entropy + self.lam * self.norm2

    @property
    def size(self) -> int:
        """How many numbers it holds."""
        traced = 0 if self.trace is None else self.trace.size
        return traced + self.theta.size + 3 * self.bias.size

    def rises(self, until: int) -> Array:
        """The steps at which the objective goes up by more than rounding could explain."""
        loss = self.objective[: until + 1]
        return np.flatnonzero(loss[1:] / (1 + 1e-9) > loss[:-1] + 1e-12) + 1

    def is_unsettled(self, until: int) -> bool:
        """Whether the objective has risen more than once, last in the second half of the steps."""
        rises = self.rises(until)
        return len(rises) > 1 and bool(2 * rises[-1] > until)


class FinishedRuns:
    """The latest runs on one training set, so that a slider can go back with no new descent."""

    def __init__(self, descend: Callable[..., dict[Pair, Run]]) -> None:
        self._descend = descend
        self._kept: dict[Pair, Run] = {}

    def runs(self, settings: Sequence[Pair], *, record: bool = False) -> list[Run]:
        """Like `Descent.descend`, but only the missing runs go in the batch."""
        kept = self._kept  # it is replaced and never changed, since two threads can be here
        found = {pair: kept[pair] for pair in settings if pair in kept}
        needs_trace = record and (settings[0] not in found or found[settings[0]].trace is None)
        missing = [
            pair for i, pair in enumerate(settings) if pair not in found or (needs_trace and not i)
        ]
        if missing:
            found |= self._descend(list(dict.fromkeys(missing)), record=needs_trace)
            older = [run for pair, run in kept.items() if pair not in found]
            sizes = np.cumsum([run.size for run in reversed(older)])
            recent = older[len(older) - int((sizes <= _MAX_KEPT_NUMBERS).sum()) :]
            self._kept = {(run.eta, run.lam): run for run in recent} | found
        return [found[pair] for pair in settings]


class Descent(Results[State]):
    """Makes and caches runs, in methods small enough for a slip to override one."""

    def emails(self) -> Corpus:
        emails = self.state.emails
        emails.require_present()
        return emails

    def features(self) -> Sparse:
        return self.emails().matrix()

    def labels(self) -> Array:
        return self.emails().is_spam.astype(float)

    def updates(self) -> int:
        return self.state.iterations

    def initial_bias(self) -> float:
        return INITIAL_BIAS

    def penalties(self, eta: Array, lam: Array) -> Array:
        """The λ of each entry of θ, which is 0 for the bias."""
        return np.vstack([lam[:-1], 0 * lam[-1]])

    def gradient(self, batch: Batch, p: Array) -> Array:
        """The gradient of the cross-entropy alone, Σᵢ (pᵢ − yᵢ) xᵢ."""
        return np.asarray(batch.XT @ (p - batch.y))

    def penalty_gradient(self, lam: Array, theta: Array) -> Array:
        return np.asarray(2 * lam * theta)

    def update(self, batch: Batch, theta: Array, p: Array) -> Array:
        slope = self.gradient(batch, p)
        if batch.lam is not None:
            slope = slope + self.penalty_gradient(batch.lam, theta)
        return np.asarray(theta - batch.eta * slope)

    def data_of(self, rows: slice) -> Data:
        from scipy.sparse import csr_array, hstack

        counts, y = self.features()[rows], self.labels()[rows]
        ends = np.arange(len(y) + 1, dtype=np.int32)
        ones = csr_array((np.ones(len(y)), 0 * ends[1:], ends), (len(y), 1))
        return Data(hstack([counts, ones], format="csr"), y)

    @part.when(has_numbers)
    def polynomial(self) -> Polynomial:
        return Polynomial(self.state.dataset.feature_names, self.state.degree)

    def column_name(self, column: int) -> str:
        is_word = not has_numbers(self.state)
        return self.emails().words[column] if is_word else self.polynomial.name(column)

    def expanded(self, X: Array) -> Array:
        """The model's features of the points X (n, d), ending in a column of ones."""
        return self.polynomial.with_ones(X)

    def labels_of(self, points: Dataset) -> Array:
        return np.asarray(points.target, dtype=float)

    @part.when(has_numbers)
    def dense_features(self) -> Array:
        self.state.dataset.require_every_class()
        return self.expanded(self.state.dataset.X)

    @part
    def train(self) -> Data:
        if not has_numbers(self.state):
            return self.data_of(np.s_[: self.emails().train_count])
        from scipy.sparse import csr_array

        # A sparse product rounds each run alike, whichever others are in its batch.
        X = self.dense_features
        is_small = X.size <= _MAX_SPARSE_CELLS
        return Data(csr_array(X) if is_small else X, self.labels_of(self.state.dataset))

    @part
    def test(self) -> Data:
        if not has_numbers(self.state):
            return self.data_of(np.s_[self.emails().train_count :])
        points = self.state.dataset.test or self.state.dataset.taken([])
        return Data(self.expanded(points.X), self.labels_of(points))

    def descend(
        self, settings: Sequence[Pair], *, record: bool = False, start: Array | None = None
    ) -> dict[Pair, Run]:
        """Make a run for each (η, λ). With `record`, the first keeps its trace.

        Each starts from w = 0 and the initial bias, unless `start` (d + 1,) is given.
        """
        (X, y), T, k = self.train, self.updates(), len(settings)
        if isinstance(X, np.ndarray) and X.size * T > MAX_PRODUCTS:
            raise InputError(
                f"With {len(X):,} points and {X.shape[1] - 1:,} features, the limit is "
                f"{MAX_PRODUCTS // X.size:,} updates (iterations). Ask for fewer."
            )
        eta, lam = (np.tile(each, (X.shape[1], 1)) for each in zip(*settings, strict=True))
        # With no penalty its steps go unused, and so a check skips the slips that change them.
        penalties = self.penalties(eta, lam) if lam.any() else None
        batch = Batch(X, X.T, np.tile(y[:, None], k), eta, penalties, 0 * eta)
        theta = np.zeros(eta.shape)
        theta[-1] = self.initial_bias()
        if start is not None:
            theta[:] = start[:, None]
        losses, norms2, biases = np.empty((3, T + 1, k))
        trace = _empty_trace(T, len(theta)) if record else None
        stride = max(1, _RECORDED_AT_ONCE // (k * sum(X.shape)))
        ps, thetas = np.empty((stride, *batch.y.shape)), np.empty((stride, *theta.shape))
        with np.errstate(all="ignore"):  # a run that overflows is reported as diverging
            for first in range(0, T + 1, stride):  # small steps are recorded many at a time
                checkpoint(first / (T + 1))
                steps = slice(first, min(first + stride, T + 1))
                for t in range(first, steps.stop):
                    p = sigmoid(X @ theta)
                    ps[t - first], thetas[t - first] = p, theta
                    if t < T:
                        theta = self.update(batch, theta, p)
                made = thetas[: steps.stop - first]
                losses[steps] = cross_entropies(ps[: len(made)], batch.y)
                w = made[:, :-1].swapaxes(1, 2)
                norms2[steps] = np.vecdot(w, w)
                biases[steps] = made[:, -1]
                if trace is not None:
                    trace[steps] = made[:, :, 0]
        records = zip(settings, losses.T, norms2.T, biases.T, theta.T, strict=True)
        return {
            pair: Run(*pair, loss, norm2, bias, end, None if i else trace)
            for i, (pair, loss, norm2, bias, end) in enumerate(records)
        }

    @part
    def finished(self) -> FinishedRuns:
        """The runs made so far. They are dropped as soon as the data or their length changes.

        `descend` may read only what is read here: any other setting raises LateReadError.
        """
        _ = self.train, self.updates()
        return FinishedRuns(self.descend)

    def runs(self, settings: Sequence[Pair], *, record: bool = False) -> list[Run]:
        return self.finished.runs(settings, record=record)


def _empty_trace(updates: int, width: int) -> Array:
    if updates * width > MAX_RECORDED_WEIGHTS:
        raise InputError(
            f"With {width - 1:,} words or features, the limit is "
            f"{MAX_RECORDED_WEIGHTS // width:,} updates (iterations). Ask for fewer."
        )
    return np.empty((updates + 1, width))


def largest_eigenvalue(X: Sparse) -> float:
    """Find ‖X‖², the largest eigenvalue of XᵀX, by power iteration."""
    v, value = np.ones(X.shape[1]), 0.0  # a safe start, since no entry of X is negative
    for _ in range(2000):
        checkpoint()
        v = X.T @ (X @ (v / np.linalg.norm(v)))
        before, value = value, float(np.linalg.norm(v))
        if value - before <= 1e-14 * value:
            break
    return value
