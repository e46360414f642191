"""Practice problems on counting labellings, and on the VC dimension."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from . import algorithm
from .labellings import as_text
from .result import Result
from .state import State

_DIMENSION = (
    "A class shatters a set of inputs if it gives every labelling of them by 0 and 1. Its VC "
    "dimension is the size of the largest set that it shatters."
)
_ON_CUBE = ("bits-for-inputs", "twice-the-bits")
# For each class: what a hypothesis labels 1, the least region that holds two points, a hint
# on counting, and the slips that a problem must expose.
_PLANE_CLASSES = {
    "intervals": (
        "the numbers in a closed interval, which may be empty. "
        "Equal numbers are stacked in the figure",
        "the closed interval between them",
        "The 1s must be consecutive in sorted order, and equal numbers share a label.",
        ("empty-left-out", "constants-left-out", "general-position"),
    ),
    "half-planes": (
        "the points on one side of a line. Any line is allowed, and either side",
        "the segment that joins them",
        "Count the ways to split the points by a line. Each gives two labellings.",
        ("constants-left-out", "one-side-only", "general-position"),
    ),
    "rectangles": (
        "the points in a closed rectangle with sides parallel to the axes, which may be empty",
        "the smallest closed rectangle around them",
        "A labelling fails when the smallest closed rectangle around its 1s contains a 0.",
        ("empty-left-out", "constants-left-out", "bound-for-count"),
    ),
}


def _boolean_functions(rng: np.random.Generator) -> Problem:
    bits = int(rng.integers(4, 7))
    inputs = 2**bits
    seen = inputs - int(rng.integers(5, 15))
    dimension = Part(
        "What is the VC dimension of $H$?",
        Numbers("vc_dimension", None, _ON_CUBE),
        (
            "Is there any labelling that no function in $H$ gives?",
            "Count the rows of a truth table.",
        ),
        (f"$H$ shatters all the inputs, and there are $2^{bits} = {inputs}$ of them.",),
    )
    size = Part(
        "How many functions are in $H$? You may write a power.",
        Numbers(
            "class_size",
            None,
            (*_ON_CUBE, "twice-the-inputs"),
            follows=lambda d: 2 ** int(d) if 0 <= d <= 4096 else None,
        ),
        (
            "Count the ways to fill in a truth table.",
            "Each row takes either label, whatever the others take.",
        ),
        (
            f"Each of the {inputs} inputs takes either label, "
            f"which gives $2^{{{inputs}}}$ functions.",
        ),
    )
    left = Part(
        f"A training set gives the labels of {seen} different inputs. How many functions in $H$ "
        "agree with it?",
        Numbers(
            lambda _: 2 ** (inputs - seen),
            None,
            follows=lambda _, size: (int(size) >> seen) or None,
        ),
        (
            "Which rows of the truth table are still free?",
            "Each known label halves the number of functions.",
        ),
        (
            f"{inputs - seen} inputs are still free, "
            f"which gives $2^{{{inputs - seen}}} = {2 ** (inputs - seen)}$.",
        ),
    )
    text = f"$H$ is the class of all functions from {bits} bits to a label, 0 or 1. {_DIMENSION}"
    return Problem({"bits": bits}, text, (dimension, size, left))


def _positions(hypotheses: str, rng: np.random.Generator) -> Array:
    """Whole points (m, 2). On the line, the second coordinate only stacks equal numbers."""
    if hypotheses != "intervals":
        return rng.permutation(whole_points(1, 4))[: 4 if hypotheses == "rectangles" else 5]
    values = rng.choice(np.arange(1, 9), rng.integers(4, 6), replace=False)
    places = rng.permutation(6)
    return np.column_stack([values[places % len(values)], 1 + places // len(values)])


def _labellings(hypotheses: str, rng: np.random.Generator) -> Problem | None:
    """Ask which points two 1s force to be 1, and how many labellings the class realises."""
    (rule, hull, hint, traps), xy = _PLANE_CLASSES[hypotheses], _positions(hypotheses, rng)
    settings = {"hypotheses": hypotheses, "points": Dataset.of(xy)}
    result, m = Result(State().changed(settings)), len(xy)
    Y, numbers = result.realised_rows, np.arange(1, m + 1)
    for pair in rng.permutation(list(combinations(numbers, 2))):
        is_forced = Y[Y[:, pair - 1].all(axis=1)].all(axis=0) & ~np.isin(numbers, pair)
        if 0 < is_forced.sum() < m - 2:
            break
    else:
        return None
    forced = tuple(numbers[is_forced])
    pick = Part(
        f"A hypothesis labels points {pair[0]} and {pair[1]} with 1. Which other points must it "
        "label 1?",
        Picked(forced),
        ("Try to leave out each of the other points in turn.", f"Look at {hull}."),
        (
            f"A hypothesis that holds both points holds all of {hull}. "
            f"Any one point outside it can be left out.",
            f"So the answer is {', '.join(map(str, forced))}.",
        ),
    )
    realised = [as_text(labelling, m) for labelling in result.realised.tolist()]
    by_ones = ([each for each in realised if each.count("1") == k] for k in range(m + 1))
    count = Part(
        f"How many of the {2**m} labellings of the {m} points does some hypothesis give?",
        Numbers("realisable", None, traps),
        ("Go through the labellings in order of how many points are labelled 1.", hint),
        (
            "Write each labelling as the labels of the points, in order.",
            *(
                f"With {counted(k, 'one')}: {', '.join(found) or 'none'}."
                for k, found in enumerate(by_ones)
            ),
            f"That is {len(realised)} labellings.",
        ),
        marks=2,
    )
    axes = (
        ("x", "copy", (0, 9), (0, 3)) if hypotheses == "intervals" else ("x₁", "x₂", (0, 5), (0, 5))
    )
    return Problem(
        settings,
        f"A hypothesis gives the label 1 to {rule}. Every other point gets the label 0. The "
        "points in the figure have whole coordinates.",
        (pick, count),
        figure=Figure(*axes, [Marks("points", xy)], is_numbered=True),
        ruled_out=("either-side",),  # the text says which side is labelled 1
    )


class _Family(NamedTuple):
    """A class: what it labels 1, its VC dimension, and why that is no less and no more."""

    rule: str
    dimension: int
    at_least: str
    at_most: str


def _intervals(k: int) -> _Family:
    return _Family(
        f"the numbers in a union of at most {k} closed intervals",
        2 * k,
        f"Any labelling of {2 * k} numbers has at most {k} runs of 1s, "
        "and one interval covers each.",
        f"On {2 * k + 1} numbers, the labels 1, 0, 1, …, 1 need {k + 1} intervals.",
    )


def _boxes(k: int) -> _Family:
    return _Family(
        rf"the points of $\mathbb{{R}}^{{{k}}}$ in a closed box with sides parallel to the axes",
        2 * k,
        "Put a point at 1 and at −1 on each axis. "
        "Each face of the box lets one in or keeps it out.",
        f"Of {2 * k + 1} points, at most {2 * k} fix the smallest box around them all. Another "
        "cannot be the only 0.",
    )


def _polynomials(k: int) -> _Family:
    return _Family(
        f"the numbers at which a polynomial of degree at most {k} is positive",
        k + 1,
        f"Such a polynomial can take any values at {k + 1} different numbers.",
        f"On {k + 2} numbers, labels that alternate would need too many changes of sign.",
    )


def _through_origin(k: int) -> _Family:
    return _Family(
        rf"the points $x$ of $\mathbb{{R}}^{{{k}}}$ with $w^\top x > 0$, for a vector $w$",
        k,
        "Take the unit vectors. Each weight labels one of them.",
        f"Any {k + 1} points are linearly dependent, and that rules out a labelling.",
    )


def _half_spaces(k: int) -> _Family:
    return _Family(
        rf"the points $x$ of $\mathbb{{R}}^{{{k}}}$ with $w^\top x + b > 0$, for a vector $w$ and "
        "a number $b$",
        k + 1,
        "Take the origin and the unit vectors. Then $b$ labels the origin, "
        "and each weight one other.",
        f"By Radon's theorem, any {k + 2} points split into two sets whose convex hulls meet.",
    )


def _dimension_part(name: str, family: _Family) -> Part:
    too_many = Mistake(
        "first-size-that-fails",
        "No set of that size is shattered. The VC dimension is the last size that can be.",
        family.dimension + 1,
    )
    return Part(
        f"A hypothesis in ${name}$ gives the label 1 to {family.rule}. What is the VC dimension "
        f"of ${name}$?",
        Numbers(lambda _: family.dimension, None, mistakes=(too_many,)),
        (
            "You may place the points as you like, but must then give every labelling.",
            "Count the numbers that you are free to choose, and try that many points.",
        ),
        (family.at_least, family.at_most, f"So the VC dimension is {family.dimension}."),
    )


def _dimensions(
    others: tuple[Callable[[int], _Family], ...],
    last: Callable[[int], _Family],
    last_sizes: tuple[int, ...],
    rng: np.random.Generator,
) -> Problem | None:
    """Every draw asks about each family. The last is small, so that Sauer's sum is short."""
    families = [
        *(family(int(rng.integers(3, 13))) for family in others),
        last(int(rng.choice(last_sizes))),
    ]
    if len({family.dimension for family in families}) < len(families):
        return None
    d, m = families[-1].dimension, int(rng.integers(9, 16))
    terms = algorithm.sauer_terms(m, d)
    mistakes = (
        Mistake(
            "last-term-only", "That is the last term alone. Add those from i = 0 up.", terms[-1]
        ),
        Mistake(
            "first-term-left-out",
            "Your sum starts at i = 1. The term for i = 0 adds 1.",
            sum(terms[1:]),
        ),
    )
    bound = Part(
        f"Sauer's lemma bounds the number of labellings that $H$ gives {m} points by a sum of "
        "binomial coefficients. What is that sum?",
        Numbers(
            lambda _: sum(terms),
            None,
            mistakes=mistakes,
            follows=lambda *earlier: sum(algorithm.sauer_terms(m, int(earlier[-1]))),
        ),
        (
            "The lemma counts the subsets of the points that are small enough to be shattered.",
            rf"Add $\binom{{{m}}}{{i}}$ for $i$ from 0 up to the VC dimension.",
        ),
        (
            rf"$\sum_{{i=0}}^{{{d}}} \binom{{{m}}}{{i}} = {' + '.join(map(str, terms))} = "
            f"{sum(terms)}$.",
        ),
    )
    return Problem(
        {"hypotheses": "threshold", "bits": d - 1, "show": "counts"},  # a class of that dimension
        f"Each hypothesis below gives the label 1 to some inputs, and 0 to the rest. {_DIMENSION}",
        (*map(_dimension_part, "FGH"[-len(families) :], families), bound),
    )


def _finite_classes(rng: np.random.Generator) -> Problem:
    values, bits = int(rng.integers(3, 13)), int(rng.integers(2, 10))
    symbols: dict[str, tuple[Shape, str]] = {
        "n": ("count", f"how many features have {values} values")
    }
    added = "You added the features' numbers of values. Independent choices multiply."
    dimension = Part(
        "Write the VC dimension of the class of all functions from an input to 0 or 1, "
        "in terms of $n$.",
        Expression(
            f"{2**bits} * {values}^n",
            symbols,
            (Mistake("values-added", added, f"{2 * bits} + {values} n"),),
        ),
        ("Is there any labelling that the class does not give?", "Count the different inputs."),
        (
            f"The class shatters all the inputs, "
            rf"and there are ${2**bits} \times {values}^n$ of them.",
        ),
    )
    all_used = Mistake(
        "no-feature-ignored",
        "You gave every feature a value. A conjunction may also ignore it, "
        "which is one more choice.",
        f"{bits} + n log({values}) / log(2)",
    )
    size = Mistake(
        "size-for-dimension",
        "That is |C|. To shatter d inputs takes 2ᵈ functions.",
        f"{3**bits} * {values + 1}^n",
    )
    bound = Part(
        "A conjunction names one value for each of some features, which may be all or none. It "
        "gives 1 to the inputs that have all those values. Write the upper bound on the VC "
        "dimension of the class $C$ of conjunctions that follows from its size, without rounding.",
        Expression(f"({bits} log(3) + n log({values + 1})) / log(2)", symbols, (all_used, size)),
        (
            "How many functions does it take to shatter a set of a given size?",
            r"The VC dimension is at most $\log_2 |C|$. Count the choices for each feature.",
        ),
        (
            f"A feature has one of its values or is ignored, "
            rf"so $|C| = 3^{bits} \times {values + 1}^n$.",
            rf"The bound is $\log_2 |C| = {bits} \log_2 3 + n \log_2 {values + 1}$.",
        ),
        marks=2,
    )
    text = (
        f"An input has {bits} features with two values each, and $n$ more features with {values} "
        f"values each. {_DIMENSION}"
    )
    return Problem({"bits": bits, "show": "counts"}, text, (dimension, bound))


PROBLEMS = (
    ProblemKind("boolean-functions", "Count boolean functions", _boolean_functions),
    *(
        ProblemKind(name, f"Labellings by {name}", partial(_labellings, name))
        for name in _PLANE_CLASSES
    ),
    ProblemKind(
        "dimension",
        "Find VC dimensions",
        partial(_dimensions, (_polynomials, _through_origin), _half_spaces, (3, 4)),
    ),
    ProblemKind(
        "box-dimension",
        "VC dimensions of boxes",
        partial(_dimensions, (_intervals,), _boxes, (2, 3)),
    ),
    ProblemKind("finite-classes", "Formulas for finite classes", _finite_classes),
)
