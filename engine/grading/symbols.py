"""What a question that is answered by a formula declares: its symbols, its answer and its slips."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.formula import evaluation
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.parser import Vocabulary


class Draw(NamedTuple):
    """A source of random values for one instance, with n examples of d features.

    A `small` instance has small whole numbers, so that a student can check it by hand.
    A `wide` one has symbols of unlike sizes, to reach both sides of any max or absolute value.
    """

    rng: np.random.Generator
    n: int
    d: int
    small: bool = False
    wide: int = 0  # its number among the wide ones, from 1

    def real(self, *shape: int) -> Array:
        if self.small:
            return np.asarray(self.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], shape))
        return self.rng.normal(0, self.rng.choice([0.3, 0.9, 2]) if self.wide else 0.9, shape)

    def positive(self, *shape: int) -> Array:
        if self.small:
            return np.asarray(self.rng.choice([1.0, 2.0, 3.0], shape))
        return self.rng.uniform(0.3, 1.8, shape)

    def labels(self, negative: float = -1) -> Array:
        """n labels, with both classes present if n > 1."""
        return self.rng.permutation(np.resize(self.rng.permutation([negative, 1.0]), self.n))


@dataclass(frozen=True)
class Symbols:
    """The symbols of a question, and how to draw values for them.

    meanings: each symbol as it is typed, with what it stands for.
    draw: makes an instance, with the values to quote in a counterexample.
    readings: each turns an instance into another fair reading of the same symbols.
    """

    meanings: Mapping[str, str]
    draw: Callable[[Draw], tuple[Instance, Mapping[str, object]]]
    readings: tuple[Callable[[Instance], Instance], ...] = ()

    def vocabulary(self, instance: Instance) -> Vocabulary:
        values = instance.values
        functions = [name for name in instance.functions if "'" not in name]
        matrices = [name for name, value in values.items() if np.ndim(value) == 2]
        return Vocabulary(
            [*values, "I", *evaluation.CONSTANTS],
            [*functions, *evaluation.FUNCTIONS],
            matrices,
            [name for name, value in values.items() if np.ndim(value)],
            instance.stepped,
            f"Use {', '.join(self.meanings)}, or define it after the formula: where … = …",
        )


class FormulaSlip(NamedTuple):
    """A known mistake: the right formula with `old` replaced by `new`."""

    name: str
    old: str
    new: str
    advice: str


@dataclass(frozen=True)
class Formula:
    """An answer that is a formula, or a derivation that ends in one.

    forbidden: the symbols that the last line must do without.
    maximised: it is an objective to maximise, so minimising its negative is right too.
    constraints: those of that problem, which a student may add after "subject to".
    is_decision: it is a score, which may be written with "> 0" or inside sign( ).
    is_lower_bound: it may be written after "N ≥", and rounded up.
    subjects: its names on a left-hand side, where other symbols of the question may not stand.
    remarks: true statements that may follow it, such as "≥ 0".
    unknown: it is the value of this variable that an argmin or argmax line may describe.
    """

    symbols: Symbols
    right: str
    slips: tuple[FormulaSlip, ...] = ()
    forbidden: Mapping[str, str] = field(default_factory=dict)  # name -> as it is shown
    maximised: bool = False
    constraints: tuple[str, ...] = ()
    is_decision: bool = False
    is_lower_bound: bool = False
    subjects: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    unknown: str = ""
