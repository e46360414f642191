"""Gradient descent on the student's own data, rightly or with slips."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.exercises import Slips, slipped
from mlchalk.engine.runs.run import Run
from mlchalk.engine.topics.logistic import causes
from mlchalk.engine.topics.logistic.descent import Batch, Data
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State, has_numbers

UNEXPLAINED = 99  # the complexity of weights that no rule or slip explains
_SAFETY = 20  # a difference must be this many times what rounding did in a trial


@dataclass(frozen=True, eq=False)
class Training:
    state: State
    data: Data
    run: Run
    epsilon: float  # the relative precision of the student's arithmetic and saved data
    what_is_missing: str  # empty if `data` is known to be what the student trained on

    @property
    def is_known(self) -> bool:
        return not self.what_is_missing

    @property
    def eta(self) -> float:
        return self.state.eta

    @property
    def lam(self) -> float:
        return self.state.lam

    @property
    def updates(self) -> int:
        return self.state.iterations

    @property
    def data_slips(self) -> tuple[causes.Group, causes.Group]:
        """The slips in the features and those in the labels, for the sort of data in use."""
        if has_numbers(self.state):
            return causes.NUMBER_FEATURES, causes.NUMBER_LABELS
        return causes.FEATURES, causes.LABELS

    def result(self, slips: Slips, *others: type, updates: int | None = None) -> Result:
        """A slip in the features acts on our data. Every other acts on the student's."""
        on_ours = any(slip.name in causes.IN_THE_DATA for slip in slips)
        overrides = {} if on_ours else {"train": self.data}
        counted = {} if updates is None else causes.updates(updates)
        made: Result = slipped(slips, self.state, *others, Result, **overrides, **counted)
        return made

    def trace(
        self, slips: Slips, *others: type, updates: int | None = None, earlier: Sequence[Pair] = ()
    ) -> Array:
        """Every θ of a run, which follows the runs at the `earlier` settings."""
        pair = self.eta, self.lam
        result = self.result(slips, *others, updates=updates)
        trace = result.descend([*earlier, pair], record=True)[pair].trace
        assert trace is not None
        return trace

    @cached_property
    def right_run(self) -> Array:
        return self.trace(())

    def drift(self, slips: Slips, earlier: Sequence[Pair] = ()) -> Array:
        """How far rounding can take each entry of the last θ, found by adding some to each step."""
        rng, epsilon = np.random.default_rng(0), 4 * self.epsilon

        class Rounded(Result):
            def update(self, batch: Batch, theta: Array, p: Array) -> Array:
                p = p + epsilon * p * rng.uniform(-1, 1, p.shape)
                moved = super().update(batch, theta, p)
                return np.asarray(moved * (1 + epsilon * rng.uniform(-1, 1, moved.shape)))

        exact, rough = (self.trace(slips, *each, earlier=earlier)[-1] for each in ((), (Rounded,)))
        size = _SAFETY * np.abs(rough - exact).max() + 1e-10 * np.abs(exact).max()
        return np.full(len(exact), size)

    def has_as_its_last(self, w: Array) -> bool:
        """Whether a vector of its own holds this w, which the program must then have ended with."""
        ends = (np.s_[:], np.s_[1:], np.s_[:-1])
        vectors = (each.values for each in self.run.arrays if len(each.shape) == 1)
        return any(np.array_equal(values[part], w) for values in vectors for part in ends)
