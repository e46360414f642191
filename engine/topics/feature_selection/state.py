"""The settings: the true distribution, the sample and the seed. Features are numbered from 1."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Switch
from mlchalk.engine.core.settings import Settings, setting

from .distribution import TARGETS, Distribution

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
        "A set of features, whose mutual information with y is shown",
        place="view",
    )
    sampled: bool = setting(
        False,
        Switch(),
        "Estimate from a sample",
        "Estimate mutual information from random rows, instead of computing it exactly",
    )
    rows: int = setting(
        2000,
        Integer(2, 20_000, slider=(10, 5000), log=True),
        "Rows",
        "The sample size m",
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
    def distribution(self) -> Distribution:
        return Distribution(self.target, self.features, tuple(i - 1 for i in self.relevant))

    def validated(self, changed: frozenset[str]) -> Self:
        for name in sorted(changed & {"relevant", "subset"}):
            self._check_features(name, getattr(self, name))
        relevant = self.relevant
        if "features" in changed and "relevant" not in changed:
            relevant = self._half_of_features()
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

    def _half_of_features(self) -> tuple[int, ...]:
        """Choose half of the features: first those already relevant, then every second one."""
        spread = [*range(self.features, 0, -2), *range(self.features - 1, 0, -2)]
        order = dict.fromkeys([*(i for i in self.relevant if i <= self.features), *spread])
        return tuple(order)[: self.features // 2]
