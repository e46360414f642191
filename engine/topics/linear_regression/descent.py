"""Recorded runs of batch and stochastic gradient descent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError

from . import algorithm

MAX_UPDATES, MAX_WORK = 20_000_000, 10**10  # rows × epochs, and that times the features
_OVERFLOW = 1e100
_UPDATES_A_STAGE = 2000


class Rule(NamedTuple):
    """What an update needs besides the data, as `algorithm.batch_step` takes it."""

    eta: Array  # (d + 1,)
    lam: Array  # (d + 1,)
    lasso: bool


class Trace(NamedTuple):
    """θ at the start, and then `per_epoch` times in each epoch. It is NaN after an overflow."""

    thetas: Array  # (1 + epochs × per_epoch, d + 1)
    per_epoch: int = 1

    @classmethod
    def of(cls, thetas: Array | list[Array], per_epoch: int = 1) -> "Trace":
        recorded = np.array(thetas)
        is_finite = np.logical_and.accumulate((np.abs(recorded) <= _OVERFLOW).all(axis=1))
        recorded[~is_finite] = np.nan
        return cls(recorded, per_epoch)

    def until(self, epoch: int) -> Array:
        return self.thetas[: 1 + epoch * self.per_epoch]

    def after(self, epoch: int) -> Array | None:
        """θ at the end of this epoch, or None if that overflowed or has not been reached."""
        index = epoch * self.per_epoch
        if index >= len(self.thetas) or np.isnan(self.thetas[index, 0]):
            return None
        return np.asarray(self.thetas[index])


def require_affordable(X: Array, epochs: int) -> None:
    most = min(MAX_UPDATES // len(X), MAX_WORK // X.size)
    if epochs > most:
        raise InputError(f"{epochs:,} epochs are too many for this data: the limit is {most:,}.")


def _chunks(n: int, epochs: int) -> tuple[int, int]:
    """How many times θ is recorded in an epoch, and the number of updates between them."""
    length = -(-n // max(1, min(20, 600 // epochs)))
    return -(-n // length), length


def is_quick(X: Array, rule: Rule, epochs: int, seed: int | None) -> bool:
    """Whether `by_products` applies, and takes only a few milliseconds."""
    n, size = X.shape
    return (
        not rule.lasso and size < 12 and n * (size + 1) ** 2 * (1 if seed is None else epochs) < 3e5
    )


def by_products(
    X: Array, y: Array, start: Array, rule: Rule, epochs: int, seed: int | None
) -> Trace:
    """Stochastic descent without a loop over the examples. With no `seed`, they are in order.

    Each update is a matrix that multiplies (θ, 1), so many can be multiplied together at once.
    """
    (n, size), (count, length) = X.shape, _chunks(len(X), epochs)
    updates = np.tile(np.eye(size + 1), (n + 1, 1, 1))  # the last does nothing, and is for padding
    updates[:n, :size] -= 2 * (rule.eta * X)[:, :, None] * np.column_stack([X, -y])[:, None]
    updates[:n, range(size), range(size)] -= 2 * rule.eta * rule.lam / n
    orders = np.array(list(_orders(n, 1 if seed is None else epochs, seed)))
    padded = np.pad(orders, ((0, 0), (0, count * length - n)), constant_values=n)
    maps = updates[padded.reshape(-1, count, length)]
    with np.errstate(all="ignore"):
        while (length := maps.shape[2]) > 1:
            pairs = maps[:, :, 1::2] @ maps[:, :, : length - 1 : 2]
            maps = np.concatenate([pairs, maps[:, :, length - length % 2 :]], axis=2)
        maps = maps[:, :, 0]
        for k in range(1, count):
            maps[:, k] = maps[:, k] @ maps[:, k - 1]
        thetas = [np.append(start, 1)[None]]
        for epoch in range(epochs):
            thetas.append(maps[epoch % len(maps)] @ thetas[-1][-1])
    return Trace.of(np.vstack(thetas)[:, :size], count)


def by_updates(
    X: Array, y: Array, start: Array, rule: Rule, epochs: int, seed: int | None
) -> Iterator[tuple[float, Trace]]:
    """The same, one update at a time. Yields the share done and the trace so far."""
    count, length = _chunks(len(X), epochs)
    theta, updates = start, 0
    thetas, done = np.full((1 + epochs * count, len(start)), np.nan), 1
    thetas[0] = start
    for order in _orders(len(X), epochs, seed):
        for rows in np.split(order, range(length, len(X), length)):
            for first in range(0, len(rows), _UPDATES_A_STAGE):
                some = rows[first : first + _UPDATES_A_STAGE]
                with np.errstate(all="ignore"):
                    theta = algorithm.stochastic_steps(X, y, theta, *rule, some)
                if not (np.abs(theta) <= _OVERFLOW).all():
                    yield 1.0, Trace(thetas, count)
                    return
                if (updates := updates + len(some)) >= _UPDATES_A_STAGE:
                    updates = 0
                    yield done / len(thetas), Trace(thetas[:done], count)
            thetas[done], done = theta, done + 1
    yield 1.0, Trace(thetas, count)


def _orders(n: int, epochs: int, seed: int | None) -> Iterator[Array]:
    rng = np.random.default_rng(seed or 0)
    return (np.arange(n) if seed is None else rng.permutation(n) for _ in range(epochs))
