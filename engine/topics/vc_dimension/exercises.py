"""Known slips, and problems to practise on."""

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import raised, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .labellings import as_text
from .result import Result
from .state import State


class _BitsForInputs(Result):
    def inputs(self) -> int:
        return self.state.bits


class _TwiceTheBits(Result):
    def inputs(self) -> int:
        return 2 * self.state.bits


class _TwiceTheInputs(Result):
    def functions(self, inputs: int) -> int | str:
        return 2 * inputs


class _NoConstants(Result):
    def counted(self, realised: set[int]) -> set[int]:
        return super().counted(realised) - {0, 2**self.m - 1}


class _NoEmpty(Result):
    def counted(self, realised: set[int]) -> set[int]:
        return super().counted(realised) - {0}


class _EitherSide(Result):
    def counted(self, realised: set[int]) -> set[int]:
        return super().counted(realised | {2**self.m - 1 - each for each in realised})


class _OneSide(Result):
    def count(self) -> int:
        return super().count() // (2 if self.state.hypotheses == "half-planes" else 1)


class _GeneralPosition(Result):
    def count(self) -> int:
        m = self.m
        formulas = {"half-planes": m * (m - 1) + 2, "intervals": m * (m + 1) // 2 + 1}
        return formulas.get(self.state.hypotheses, super().count())


class _BoundForCount(Result):
    def count(self) -> int:
        return self.sauer_bound or 0


SLIPS = (
    Slip(
        "bits-for-inputs",
        _BitsForInputs,
        "You labelled the n bits. A function labels whole inputs, and there are 2ⁿ of those.",
    ),
    Slip(
        "twice-the-bits",
        _TwiceTheBits,
        "You used 2n for the number of inputs, or read 2^(2ⁿ) as (2²)ⁿ. There are 2ⁿ inputs.",
    ),
    Slip(
        "twice-the-inputs",
        _TwiceTheInputs,
        "You added up the two choices for each input. Independent choices multiply: 2 × 2 × …",
    ),
    Slip(
        "constants-left-out",
        _NoConstants,
        "You left out the labellings that are all 0 and all 1. Both count.",
    ),
    Slip(
        "empty-left-out",
        _NoEmpty,
        "You left out the labelling that is all 0. A hypothesis may hold none of the points.",
    ),
    Slip(
        "either-side",
        _EitherSide,
        "You let the outside be labelled 1 as well. An interval or rectangle labels its inside 1.",
    ),
    Slip(
        "one-side-only",
        _OneSide,
        "You counted each way of splitting the points once. Either side can be 1: count both.",
    ),
    Slip(
        "general-position",
        _GeneralPosition,
        "That is the count for points in general position. Repeated or collinear ones give fewer.",
    ),
    Slip(
        "bound-for-count",
        _BoundForCount,
        "That is Sauer's bound, which is only the most that a class of this dimension could give.",
    ),
)

QUESTIONS = (
    Question("Midterm 6e", "|H| for all boolean functions of 3 bits", "three-bits", "class_size"),
    Question(
        "Midterm 6e",
        "The VC dimension of all boolean functions of 3 bits",
        "three-bits",
        "vc_dimension",
    ),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6e",
        "H holds every boolean function of n bits. How large is it, and what is its VC dimension?",
        "boolean",
        options=(
            "|H| = 2^(2ⁿ), and the dimension is 2ⁿ",
            "|H| = 2ⁿ, and the dimension is n",
            "|H| = 2^(2ⁿ), and the dimension is n + 1",
            "|H| = 2^(2ⁿ), and the dimension is infinite",
        ),
        reasons=(
            "Every labelling of all the inputs is a function, and there are no more inputs",
            "Each of the n bits can be set in two ways",
            "A function of n bits has n weights and a bias",
            "A class that fits any labels can shatter sets of any size",
        ),
        explanation="There are 2ⁿ inputs, and each takes either label: 2^(2ⁿ) functions. They "
        "shatter the whole cube, and no larger set of distinct inputs exists.",
    ),
)

_RULES = {
    "intervals": (
        "A hypothesis labels 1 the numbers in a closed interval, which may be empty.",
        "The 1s must be a run of neighbouring values, and equal values share a label.",
        ("empty-left-out", "either-side", "general-position"),
    ),
    "half-planes": (
        "A hypothesis labels 1 the points on one side of a straight line, any line at all.",
        "Draw them, and look for three in a line. Count the ways to split them; each gives two.",
        ("constants-left-out", "one-side-only", "general-position"),
    ),
    "rectangles": (
        "A hypothesis labels 1 the points in a closed axis-aligned rectangle, which may be empty.",
        "A labelling fails when the tightest rectangle round its 1s holds a 0, even on its edge.",
        ("empty-left-out", "constants-left-out", "bound-for-count"),
    ),
}


def _counting_functions(n: int) -> Problem:
    return Problem(
        {"bits": n},
        "class_size",
        text=f"H is the class of all boolean functions of {n} bits. Find |H|, as a whole number.",
        hint="Count the rows of a truth table first. Then count the ways to fill in its labels.",
        solution=(
            f"Each bit has two values, so there are {2**n} inputs.",
            f"Each input takes either label, so |H| = 2{raised(2**n)} = {2**2**n:,}.",
            f"They shatter all the inputs, so the VC dimension is {2**n}.",
        ),
        traps=("bits-for-inputs", "twice-the-bits", "twice-the-inputs"),
    )


def practice(rng: np.random.Generator) -> Problem | None:
    if rng.random() < 0.06:
        return _counting_functions(int(rng.integers(3, 6)))
    hypotheses = str(rng.choice(list(_RULES), p=(0.2, 0.65, 0.15)))
    rule, hint, traps = _RULES[hypotheses]
    is_line = hypotheses == "intervals"
    m = 4 if hypotheses == "rectangles" else int(rng.integers(4, 6))
    xy = rng.integers(0, (9, 1) if is_line else 4, (m, 2))
    if not is_line and len(np.unique(xy, axis=0)) < m:
        return None
    settings = {"hypotheses": hypotheses, "points": Dataset.of(xy)}
    result = Result(State().changed(settings))
    realised = [as_text(labelling, m) for labelling in result.realised.tolist()]
    by_ones = ([each for each in realised if each.count("1") == k] for k in range(m + 1))
    rows = [(i, show(x if is_line else (x, y))) for i, (x, y) in enumerate(xy.tolist(), 1)]
    return Problem(
        settings,
        "realisable",
        text=f"{rule} How many of the {2**m} labellings of these {m} points does some hypothesis "
        "give? Answer with a whole number.",
        given=Table("Points", ("Point", "Place"), rows),
        hint=hint,
        solution=(
            "List the realised labellings by how many points are labelled 1.",
            *(f"With {k}: {', '.join(found) or 'none'}." for k, found in enumerate(by_ones)),
            f"That is {len(realised)} of {2**m}, so the points are not shattered.",
        ),
        traps=traps,
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
