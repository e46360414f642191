"""The kernel lab's settings."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.kinds import PAIR, SEED, Choice, Integer, ListOf, Number, Switch, Text
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.formula.functions import MAX_LENGTH

from .formulas import read, unknowns_in

SHOWS = {
    "test": "Is it a kernel?",
    "taylor": "exp(K), term by term",
    "gaussian": "The Gaussian's three factors",
    "three": "Three x and three z",
}
_THREE = ListOf(PAIR, 3, 3)


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of([]),
        DatasetKind("plain"),
        "Points",
        "The points of the Gram matrix",
        place="view",
        when=lambda s: s.has_formula,
    )
    show: str = setting("test", Choice(SHOWS), "Show", "The test, or one of three constructions")
    formula: str = setting(
        "dot(x, z)",
        Text(MAX_LENGTH, read),
        "Formula",
        "A formula in x, z, their components x1 to z2, and sigma, with + - * / ^, dot, norm, exp, "
        "log, sqrt, abs, min, max, tanh, sinh, cosh, sin and cos. K, K1 and K2 stand for any valid "
        "kernels, and f(x) for any real function",
        place="view",
        when=lambda s: s.has_formula,
    )
    sigma: float = setting(
        1.0,
        Number(1e-6, 1e12, (0.2, 5), log=True),
        "Width σ",
        "The sigma in a formula, or in exp(−‖x − z‖²/σ²)",
        when=lambda s: (
            s.show == "gaussian" or (s.has_formula and "sigma" in read(s.formula).variables)
        ),
    )
    order: int = setting(
        2,
        Integer(0, 100, (0, 12)),
        "Last power i",
        "The partial sum Kᵢ has the terms Kʲ/j! for j from 0 to i",
        when=lambda s: s.show == "taylor",
    )
    inputs: tuple[Pair, ...] = setting(
        ((-1.0, 1.0), (1.0, 0.5), (0.0, -1.0)),
        _THREE,
        "Three x",
        "The points x⁽¹⁾; x⁽²⁾; x⁽³⁾",
        when=lambda s: s.show == "three",
    )
    targets: tuple[Pair, ...] = setting(
        ((2.0, 1.0), (-1.0, 1.0), (1.0, -1.0)),
        _THREE,
        "Three z",
        "The vectors z⁽¹⁾; z⁽²⁾; z⁽³⁾ whose inner products the kernel must match",
        when=lambda s: s.show == "three",
    )
    reach: float = setting(
        0.5,
        Number(0, 1, (0, 1)),
        "Bump radius",
        "A fraction of the distance to the nearest other x. At 0, φ is zero except at the three x",
        when=lambda s: s.show == "three",
    )
    probe: Pair = setting((1.0, 0.5), PAIR, "Probe", "The first argument of K, held fixed")
    partner: Pair = setting(
        (0.5, 1.0),
        PAIR,
        "Second point z",
        "The second argument, at which K(probe, z) is computed",
        when=lambda s: s.show in ("taylor", "gaussian"),
    )
    log_spectrum: bool = setting(
        False,
        Switch(),
        "Eigenvalues on a log scale",
        "Logarithmic on both sides of zero, down to the rounding error",
        when=lambda s: s.has_formula,
    )
    seed: int = setting(
        0,
        SEED,
        "Search seed",
        "Another seed searches other sets of points for a counterexample",
        place="more",
        when=lambda s: s.show == "test",
    )

    @property
    def has_formula(self) -> bool:
        return self.show in ("test", "taylor")

    @property
    def symbol(self) -> str:
        """The letter for the whole formula: K, unless that may be confused with an unknown."""
        return "F" if unknowns_in(read(self.formula)) else "K"

    def validated(self, changed: frozenset[str]) -> Self:
        is_unused = changed & {"formula", "points"} and not self.has_formula
        return replace(self, show="test") if is_unused and "show" not in changed else self

    def on_data_loaded(self) -> Self:
        # The centre alone is often the origin, where most kernels are flat.
        centre = self.points.centre
        probe, partner = (
            Dataset.of([centre, *self.points.X[rows]]).centre for rows in (np.s_[:1], np.s_[-1:])
        )
        return replace(self, probe=probe, partner=partner)
