"""An ensemble as it grows: its trees so far, and their vote after each one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.trees.features import coded
from mlchalk.engine.numerics.trees.rectangles import Rectangles, leaf_rectangles

from .growers import Bagger, Batch, Grower
from .stumps import TIE

FIRST_BATCH, LATER_BATCH = 3500, 25_000  # in the units of a grower's cost


def finite_says(says: Array) -> Array:
    """A stump with α = ∞ is the only one, so any weight gives the same vote."""
    return np.where(np.isfinite(says), says, 1)


def winners(totals: Array) -> Array:
    """The class with the most votes (k, ...). A tie, to within rounding, goes to the first."""
    best, most = np.zeros(totals.shape[1:], np.int8), totals[0]
    for index in range(1, len(totals)):
        best[totals[index] > most * (1 + TIE)] = index
        if index + 1 < len(totals):
            most = np.maximum(most, totals[index])
    return best


def _running_votes(before: Array, predictions: Array, says: Array) -> Array:
    """The votes (k, trees, m) after each tree, starting from the votes `before` (k, m)."""
    totals = (predictions == np.arange(len(before), dtype=np.int8)[:, None, None]) * says
    totals[:, 0] += before
    for t in range(1, len(predictions)):  # several times faster than cumsum on a middle axis
        totals[:, t] += totals[:, t - 1]
    return np.asarray(totals)


class History(NamedTuple):
    """An entry for each tree. Errors are shares, and NaN where no example can be judged."""

    say: Array
    epsilon: Array
    training: Array  # the error of the vote so far
    test: Array
    out_of_bag: Array
    alone: Array  # the tree's own error on the test set, or else on the examples it left out


class Scored(NamedTuple):
    """A batch, with classes (trees, n + m) for the training and then the test examples."""

    batch: Batch
    predictions: Array  # of each tree
    voted: Array  # by all the trees up to it


@dataclass(frozen=True, eq=False)
class Ensemble:
    """It may hold more trees than are wanted, since a shorter ensemble is the start of a longer."""

    grower: Grower
    data: Dataset
    X: Array  # (n + m, d), the training and then the test examples
    y: Array
    votes: Array  # (k, n + m)
    out_of_bag_votes: Array  # (k, n)
    history: History
    scored: tuple[Scored, ...] = ()
    has_stopped: bool = False

    @classmethod
    def empty(cls, grower: Grower, data: Dataset) -> Self:
        parts = [data, data.test] if data.test else [data]
        X = np.vstack([coded(part) for part in parts]) if data.test else coded(data)
        y = np.concatenate([np.asarray(part.target) for part in parts]).astype(np.int8)
        votes, out_of_bag = np.zeros((data.k, len(y))), np.zeros((data.k, len(data)), np.int16)
        return cls(grower, data, X, y, votes, out_of_bag, History(*np.empty((6, 0))))

    def __len__(self) -> int:
        return len(self.history.say)

    def is_short_of(self, rounds: int) -> bool:
        return len(self) < rounds and not self.has_stopped

    def extended(self, rounds: int, budget: float) -> Self:
        """With another batch, of at least one tree, on the way to `rounds`."""
        cost = self.grower.cost + self.votes.size / 300
        count = min(rounds - len(self), max(1, int(budget / cost)))
        batch = self.grower.after(self.scored[-1].batch if self.scored else None, count)
        if batch is None:
            return replace(self, has_stopped=True)
        n, predictions = len(self.data), batch.trees.predict(self.X).astype(np.int8)
        votes = _running_votes(self.votes, predictions, finite_says(batch.says)[:, None])
        voted, is_wrong = winners(votes), predictions != self.y
        out_of_bag, alone = np.full((2, len(voted)), np.nan)
        totals = self.out_of_bag_votes
        if isinstance(self.grower, Bagger):
            is_out = batch.weights == 0
            running = _running_votes(totals, predictions[:, :n], is_out.astype(np.int16))
            is_judged, totals = running.max(axis=0) > 0, running[:, -1].copy()
            out_of_bag = _shares((winners(running) != self.y[:n]) & is_judged, is_judged)
            alone = _shares(is_wrong[:, :n] & is_out, is_out)
        if self.data.test:
            alone = _shares(is_wrong[:, n:])
        training, test = map(_shares, np.hsplit(voted != self.y, [n]))
        new = History(batch.says, batch.epsilons, training, test, out_of_bag, alone)
        return replace(
            self,
            votes=votes[:, -1].copy(),
            out_of_bag_votes=totals,
            history=History(*map(np.append, self.history, new)),
            scored=(*self.scored, Scored(batch, predictions, voted)),
            has_stopped=batch.trees.count < count,
        )

    def growth(self, rounds: int) -> Iterator[tuple[float, "Ensemble"]]:
        ensemble = self
        while ensemble.is_short_of(rounds):
            ensemble = ensemble.extended(rounds, LATER_BATCH)
            yield len(ensemble) / rounds, ensemble

    def up_to(self, count: int) -> list[Scored]:
        """The batches that hold the first `count` trees."""
        return [each for each in self.scored if each.batch.start < count]

    def locate(self, number: int) -> tuple[Scored, int]:
        """The batch of the tree with this number, from 1, and its index there."""
        scored = self.up_to(number)[-1]
        return scored, number - 1 - scored.batch.start

    def voted(self, count: int) -> Array:
        """The class (n + m,) that the first `count` trees vote for."""
        scored, index = self.locate(count)
        return np.asarray(scored.voted[index])

    def weights(self, number: int) -> Array:
        """A tree's draws (n,), or the weights after a round. Round 0 has equal weights."""
        if not number:
            return np.full(len(self.data), 1 / len(self.data))
        scored, index = self.locate(number)
        return np.asarray(scored.batch.weights[index])

    def predictions(self, count: int, X: Array | None = None) -> Array:
        """The classes (count, rows) that the first trees give the training set, or coded X."""
        return np.vstack(
            [
                each.predictions[:, : len(self.data)] if X is None else each.batch.trees.predict(X)
                for each in self.up_to(count)
            ]
        )[:count]


def _shares(is_wrong: Array, is_judged: Array | None = None) -> Array:
    judged = is_wrong.shape[1] if is_judged is None else is_judged.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.asarray(is_wrong.sum(axis=1) / judged)


class Slices:
    """The leaves of one grower's trees on one plane, each batch worked out only once."""

    def __init__(self, grower: Grower, plane: Plane) -> None:
        self.grower, self._plane = grower, plane
        self._made: dict[Batch, Rectangles] = {}

    def of(self, batch: Batch) -> Rectangles:
        if batch not in self._made:
            leaves = leaf_rectangles(batch.trees, self._plane)
            self._made[batch] = leaves._replace(tree=leaves.tree + batch.start)
        return self._made[batch]

    def up_to(self, ensemble: Ensemble, count: int) -> Rectangles:
        leaves = Rectangles.joined([self.of(each.batch) for each in ensemble.up_to(count)])
        return leaves.taken(leaves.tree < count)
