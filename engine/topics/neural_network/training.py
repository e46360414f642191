"""Gradient descent that records its epochs, in stages short enough to be drawn and cancelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError

from . import algorithm
from .passes import Passes
from .weights import MAX_WEIGHT, Layers, as_layers, twin_indices, weight_count

MAX_WORK = 10**12  # epochs × examples × weights
MAX_UPDATES = 50_000_000
MAX_ACTIVATIONS = 30_000_000  # examples × units
_MAX_KEPT, _KEPT_BYTES = 20_000, 64_000_000
# In estimated microseconds, and not by the clock, so that a stage always ends at the same epoch.
_FIRST_STAGE, _STAGE = 3000, 20_000


class Examples(NamedTuple):
    X: Array  # (m, 1 + inputs), with a column of ones first
    Y: Array  # (m, outputs)

    @classmethod
    def of(cls, inputs: Array, target: Array, k: int) -> "Examples":
        """From inputs (m, inputs) and class indices (m,), of which there are k."""
        Y = np.eye(k)[target] if k > 2 else 1.0 * target[:, None]
        return cls(np.column_stack([np.ones(len(inputs)), inputs]), Y)


@dataclass(frozen=True)
class Plan:
    """Everything that decides a training run but the data and the start."""

    sizes: tuple[int, ...]
    activation: str
    eta: float
    epochs: int
    batch: int  # from 1 to n
    penalty: str
    lam: float
    seed: int | None  # of the shuffles, or None to keep the examples in order
    n: int
    test_count: int

    @property
    def stride(self) -> int:
        """Every so many epochs are kept. That is each one, unless they would fill the memory."""
        epoch_bytes = 8 * weight_count(self.sizes) + self.n + self.test_count
        return max(1, -(-self.epochs // min(_MAX_KEPT, max(2, _KEPT_BYTES // epoch_bytes))))

    @property
    def last_step(self) -> int:
        return -(-self.epochs // self.stride)

    @property
    def updates(self) -> int:
        return self.epochs * -(-self.n // self.batch)

    @property
    def work(self) -> int:
        return self.epochs * self.n * weight_count(self.sizes)

    def require_feasible(self) -> None:
        activations = (self.n + self.test_count) * sum(self.sizes[1:])
        for amount, limit, what, remedy in (
            (self.work, MAX_WORK, "Epochs × examples × weights", "fewer epochs"),
            (self.updates, MAX_UPDATES, "The number of updates", "fewer epochs or larger batches"),
            (activations, MAX_ACTIVATIONS, "Examples × units", "smaller hidden layers"),
        ):
            if amount > limit:
                raise InputError(f"{what} is {amount:,}, and the limit is {limit:,}: use {remedy}.")

    def orders(self) -> Iterator[Array]:
        """The order (n,) of the examples in each epoch."""
        rng = np.random.default_rng(self.seed)
        is_shuffled = self.seed is not None and self.batch < self.n
        return (rng.permutation(self.n) if is_shuffled else np.arange(self.n) for _ in count())

    def cost(self, m: int) -> float:
        """About how many microseconds an update on m examples takes."""
        weights, units = weight_count(self.sizes), sum(self.sizes[1:])
        return 2.5 * len(self.sizes) + weights / 1000 + m * (weights / 6000 + units / 150)


def penalty_slope(penalty: str, weights: Array) -> Array:
    """The derivative of w² or |w| in each weight. That of |w| at 0 is taken as 0."""
    return np.sign(weights) if penalty == "l1" else 2 * weights


class Epoch(NamedTuple):
    """The network after some epochs, measured on the whole training and test sets."""

    number: int
    weights: Layers
    loss: float
    test_loss: float | None
    gradient_norms: Array  # (layers,)
    predicted: Array  # (n,) class indices
    test_predicted: Array
    is_dead: Array  # (hidden units,): whether a ReLU is 0 on every training example


class Record(NamedTuple):
    """The fields of `Epoch` as arrays, with a row for each kept epoch."""

    numbers: Array
    weights: Array
    losses: Array
    test_losses: Array
    gradient_norms: Array
    predicted: Array
    test_predicted: Array
    is_dead: Array


@dataclass(frozen=True)
class History:
    """Training so far. It always has epoch 0."""

    plan: Plan
    record: Record
    gradient: Layers  # of the objective, at the last kept epoch
    diverged_at: int | None  # the epoch at whose end a weight was found beyond `MAX_WEIGHT`

    @property
    def is_finished(self) -> bool:
        return self.diverged_at is not None or self.record.numbers[-1] == self.plan.epochs

    @property
    def last(self) -> Epoch:
        return self.at(self.plan.last_step)

    def at(self, step: int) -> Epoch:
        """The kept epoch of this index, or the latest if training has not reached it."""
        index = min(step, len(self.record.numbers) - 1)
        number, flat, loss, test_loss, *others = (column[index] for column in self.record)
        tested = float(test_loss) if self.plan.test_count else None
        return Epoch(int(number), as_layers(flat, self.plan.sizes), float(loss), tested, *others)


def predicted_classes(z: Array) -> Array:
    """From the output layer's z (m, outputs). A tie goes to the first class."""
    return np.asarray(z.argmax(axis=1) if z.shape[1] > 1 else 1 * (z[:, 0] > 0))


class _Descent:
    """The weights as one vector, the updates that change it, and the record of its epochs."""

    def __init__(self, plan: Plan, start: Layers, data: Examples, test: Examples | None) -> None:
        self.plan, self.data, self.test, self.kept = plan, data, test, 0
        self.weights = np.concatenate([W.ravel() for W in start])
        self.gradient, self.whole_gradient = np.zeros((2, len(self.weights)))
        self.strengths = np.full(len(self.weights), plan.lam)
        for layer in as_layers(self.strengths, plan.sizes):
            layer[:, 0] = 0
        self.twins = twin_indices(start, plan.sizes)
        self.layer_starts = np.cumsum([0, *(W.size for W in start[:-1])])
        layers, gradients = (as_layers(each, plan.sizes) for each in (self.weights, self.gradient))
        counts = {plan.n, plan.batch, plan.n % plan.batch, plan.test_count} - {0}
        self.passes = {m: Passes(layers, gradients, plan.activation, m) for m in counts}
        rows = plan.last_step + 1
        self.record = Record(
            np.empty(rows, int),
            np.empty((rows, len(self.weights))),
            np.empty(rows),
            np.zeros(rows),
            np.empty((rows, len(start))),
            np.empty((rows, plan.n), np.int8),
            np.empty((rows, plan.test_count), np.int8),
            np.zeros((rows, sum(plan.sizes[1:-1])), bool),
        )

    def find_gradient(self, X: Array, Y: Array, factor: float) -> None:
        """Set `gradient` to `factor` times that of the objective on these examples."""
        passes = self.passes[len(X)]
        passes.forward(X)
        passes.backward(X, Y)
        self.gradient *= factor / len(X)
        if self.plan.penalty != "none":
            slopes = penalty_slope(self.plan.penalty, self.weights)
            self.gradient += factor * self.strengths * slopes

    @np.errstate(all="ignore")
    def descend(self, rows: Array) -> None:
        """Make one update for each batch of these examples."""
        X, Y = (each.take(rows, axis=0) for each in self.data)
        size, eta = self.plan.batch, self.plan.eta
        for start in range(0, len(rows), size):
            self.find_gradient(X[start : start + size], Y[start : start + size], eta)
            self.weights -= self.gradient
        if self.twins is not None:
            # A matrix product rounds its rows differently, and descent would magnify that.
            self.weights[:] = self.weights[self.twins]

    @np.errstate(all="ignore")
    def keep(self, epoch: int) -> None:
        """Measure the network as it is now, and add it to the record."""
        record, row, whole = self.record, self.kept, self.passes[self.plan.n]
        self.find_gradient(*self.data, 1)
        self.whole_gradient = self.gradient.copy()
        record.numbers[row], record.weights[row] = epoch, self.weights
        record.losses[row], record.predicted[row] = _measured(whole.z.T, self.data.Y)
        record.gradient_norms[row] = np.sqrt(np.add.reduceat(self.gradient**2, self.layer_starts))
        if self.plan.activation == "relu" and whole.hidden:
            record.is_dead[row] = np.concatenate([a.max(axis=1) for a in whole.hidden]) == 0
        if self.test:
            passes = self.passes[self.plan.test_count]
            passes.forward(self.test.X)
            record.test_losses[row], record.test_predicted[row] = _measured(passes.z.T, self.test.Y)
        self.kept += 1

    def history(self, diverged_at: int | None = None) -> History:
        """The rows written so far, which never change again."""
        record = Record(*(column[: self.kept] for column in self.record))
        gradient = as_layers(self.whole_gradient, self.plan.sizes)
        return History(self.plan, record, gradient, diverged_at)


def _measured(z: Array, Y: Array) -> tuple[float, Array]:
    return float(algorithm.cross_entropy(z, Y).sum()) / len(z), predicted_classes(z)


def train(
    plan: Plan, start: Layers, data: Examples, test: Examples | None
) -> Iterator[tuple[float, History]]:
    """Yields the share done and the history so far. The first stage fits in one frame of a drag."""
    descent, stride = _Descent(plan, start, data, test), plan.stride
    descent.keep(0)
    cost_of_row = plan.cost(plan.batch) / plan.batch
    cost_of_keeping = 25 + plan.cost(plan.n + plan.test_count)
    chunk = plan.batch * max(1, int(_FIRST_STAGE / plan.cost(plan.batch)))
    budget = _FIRST_STAGE - cost_of_keeping
    for epoch, order in zip(range(1, plan.epochs + 1), plan.orders(), strict=False):
        for first in range(0, plan.n, chunk):
            rows = order[first : first + chunk]
            if (budget := budget - cost_of_row * len(rows)) < 0:
                yield (epoch - 1 + first / plan.n) / plan.epochs, descent.history()
                budget = _STAGE
            descent.descend(rows)
        if not np.abs(descent.weights).max() <= MAX_WEIGHT:
            yield 1.0, descent.history(diverged_at=epoch)
            return
        if epoch % stride == 0 or epoch == plan.epochs:
            descent.keep(epoch)
            budget -= cost_of_keeping
    yield 1.0, descent.history()
