"""Feature selection by mutual information. Settings and outputs number the features from 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Switch
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, Timeline, output, part
from mlchalk.engine.core.settings import Settings, setting

from . import search
from .entropy import Entropy, exact
from .targets import TARGETS, World, mask_of, members

MAX_FEATURES = 16
_FEATURE = Integer(1, MAX_FEATURES)


@dataclass(frozen=True)
class State(Settings):
    target: str = setting("parity", Choice(TARGETS), "Target y", "How y depends on the features")
    features: int = setting(
        8, Integer(4, MAX_FEATURES, slider=(4, MAX_FEATURES)), "Features n", "How many features"
    )
    relevant: tuple[int, ...] = setting(
        (2, 3, 5, 8),
        ListOf(_FEATURE, 1, MAX_FEATURES),
        "Relevant",
        "The features that y depends on, numbered from 1",
        place="view",
    )
    subset: tuple[int, ...] = setting(
        (),
        ListOf(_FEATURE, 0, MAX_FEATURES),
        "Your subset",
        "Any features, whose information together is shown",
        place="view",
    )
    sampled: bool = setting(
        False,
        Switch(),
        "Estimate from a sample",
        "Off, information is exact. On, it is counted on random rows",
    )
    rows: int = setting(
        2000,
        Integer(2, 20_000, slider=(10, 5000), log=True),
        "Rows",
        "The size of the sample",
        when=lambda state: state.sampled,
    )
    seed: int = setting(
        0, replace(SEED, slider=(0, 99)), "Seed", "Breaks ties, and draws the sample"
    )
    seeds: int = setting(
        200,
        Integer(1, 10_000, slider=(20, 1000), log=True),
        "Seeds tried",
        "The success rates are over this many seeds, from 0 up",
        place="more",
    )

    @property
    def world(self) -> World:
        return World(self.target, self.features, tuple(i - 1 for i in self.relevant))

    def validated(self, changed: frozenset[str]) -> Self:
        for name in sorted(changed & {"relevant", "subset"}):
            self._check_features(name, getattr(self, name))
        relevant = self.relevant
        if "features" in changed and "relevant" not in changed:
            relevant = self._half()
        subset = [i for i in self.subset if i <= self.features]
        return replace(self, relevant=tuple(sorted(relevant)), subset=tuple(sorted(subset)))

    def _check_features(self, name: str, chosen: tuple[int, ...]) -> None:
        if max(chosen, default=0) > self.features:
            raise InputError(
                f"{name} names feature {max(chosen)}, but there are only {self.features}: "
                "raise features, or choose another."
            )
        if len(set(chosen)) < len(chosen):
            raise InputError(f"{name} names a feature twice: list each one once.")

    def _half(self) -> tuple[int, ...]:
        """Half of the features: those already relevant first, then others spread along."""
        spread = [*range(self.features, 0, -2), *range(self.features - 1, 0, -2)]
        order = dict.fromkeys([*(i for i in self.relevant if i <= self.features), *spread])
        return tuple(order)[: self.features // 2]


class Result(Results[State]):
    def information_of(self, H_y: float, H_y_given_S: Array) -> Array:
        difference = H_y - H_y_given_S
        return np.where(difference < search.TIE, 0.0, difference)

    def blind_picks(self) -> int:
        """How many of forward search's picks on parity are made with every score at zero."""
        return len(self.state.relevant) - 1

    def lucky(self, picks: int) -> Fraction:
        """The chance that so many features, drawn at random, are all relevant."""
        n, k = self.state.features, len(self.state.relevant)
        return Fraction(math.comb(k, picks), math.comb(n, picks))

    def information(self, masks: Sequence[int]) -> Array:
        return self.information_of(self.label_entropy, self.entropy(masks))

    @part
    def world(self) -> World:
        return self.state.world

    @part
    def sample_size(self) -> int | None:
        return self.state.rows if self.state.sampled else None

    @part
    def entropy(self) -> Entropy:
        return search.entropy_of(self.world, self.sample_size, self.state.seed)

    @output("Entropy of y, bits")
    def label_entropy(self) -> float:
        return float(self.entropy([0])[0])

    @output("Information in each feature alone")
    def single_information(self) -> Array:
        return self.information([mask_of([i]) for i in range(self.state.features)])

    @output("Information in the relevant features")
    def relevant_information(self) -> float:
        return float(self.information([mask_of(self.world.relevant)])[0])

    @part
    def subset_mask(self) -> int:
        return mask_of([i - 1 for i in self.state.subset])

    @part
    def subset_entropy(self) -> float:
        return float(self.entropy([self.subset_mask])[0])

    @output("Information in your subset")
    def subset_information(self) -> float:
        return float(self.information([self.subset_mask])[0])

    @part
    def runs(self) -> list[search.Run]:
        return search.race(self.world, self.entropy, self.state.seed)

    @part
    def scores(self) -> list[Array]:
        """For each method, [step, feature]: a candidate's information, and NaN for the others."""
        grids = [np.full((len(run.steps), self.state.features), np.nan) for run in self.runs]
        for grid, run in zip(grids, self.runs, strict=True):
            for line, step in zip(grid, run.steps, strict=True):
                line[step.candidates] = self.information_of(self.label_entropy, step.entropies)
        return grids

    def _choice(self, method: int) -> list[int]:
        return [i + 1 for i in members(self.runs[method].held())]

    @output("Forward search keeps")
    def forward_choice(self) -> list[int]:
        return self._choice(0)

    @output("Backward search keeps")
    def backward_choice(self) -> list[int]:
        return self._choice(1)

    @output("The filter keeps")
    def filter_choice(self) -> list[int]:
        return self._choice(2)

    @part
    def succeeded(self) -> list[bool]:
        return [self.world.is_enough(run.held()) for run in self.runs]

    @output("True information in those three")
    def choice_information(self) -> Array:
        H = exact(self.world)
        return self.information_of(float(H([0])[0]), H([run.held() for run in self.runs]))

    @part
    def has_theory(self) -> bool:
        return self.state.target == "parity" and not self.state.sampled

    @output("Chance that forward search succeeds")
    def forward_chance(self) -> Fraction | None:
        return self.lucky(self.blind_picks()) if self.has_theory else None

    @output("Chance that the filter succeeds")
    def filter_chance(self) -> Fraction | None:
        k = len(self.state.relevant)
        # A lone relevant feature is y itself, so it is the one parity that the filter can see.
        return self.lucky(k if k > 1 else 0) if self.has_theory else None

    @part
    def trials(self) -> Experiment[search.Tally]:
        stages = search.trials(self.world, self.sample_size, self.state.seeds)
        return Experiment("Trying seeds", stages)

    @output("Success rates: forward, backward, filter", slow=True)
    def success_rates(self) -> Array:
        return self.trials.finish().rates

    @part
    def timeline(self) -> Timeline:
        return Timeline(max(len(run.steps) for run in self.runs), steps_per_second=1)
