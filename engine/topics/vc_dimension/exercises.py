"""Predictions and practice problems."""

from functools import partial

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import raised, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .labellings import as_text
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 6e",
        "H is the class of all boolean functions of n bits. What are |H| and its VC dimension?",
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

# For each class: its definition, a hint, and the slips that a problem must expose.
_PLANE_CLASSES = {
    "intervals": (
        "A hypothesis labels 1 the numbers in a closed interval, which may be empty.",
        "The 1s must be consecutive in sorted order, and equal values share a label.",
        ("empty-left-out", "constants-left-out", "general-position"),
    ),
    "half-planes": (
        "A hypothesis labels 1 the points on one side of a line. Any line is allowed.",
        "Draw the points, and look for three in a line. Each way to split them gives 2 labellings.",
        ("constants-left-out", "one-side-only", "general-position"),
    ),
    "rectangles": (
        "A hypothesis labels 1 the points in a closed axis-aligned rectangle, which may be empty.",
        "A labelling fails when the smallest closed rectangle around its 1s contains a 0.",
        ("empty-left-out", "constants-left-out", "bound-for-count"),
    ),
}


def _boolean_functions_problem(rng: np.random.Generator) -> Problem:
    n = int(rng.integers(3, 7))
    return Problem(
        {"bits": n},
        "class_size",
        text=f"H is the class of all boolean functions of {n} bits. Find |H|. You may write "
        "it as a power.",
        hint="Count the rows of a truth table first. Then count the ways to fill in its labels.",
        solution=(
            f"Each bit has two values, so there are {2**n} inputs.",
            f"Each input takes either label, so |H| = 2{raised(2**n)} = {2**2**n:,}.",
            f"These functions shatter all the inputs, so the VC dimension is {2**n}.",
        ),
        traps=("bits-for-inputs", "twice-the-bits", "twice-the-inputs"),
    )


def _labellings_problem(hypotheses: str, rng: np.random.Generator) -> Problem | None:
    """Ask how many labellings of four or five points on a small grid a class realises."""
    rule, hint, traps = _PLANE_CLASSES[hypotheses]
    is_line = hypotheses == "intervals"
    m = 4 if hypotheses == "rectangles" else int(rng.integers(4, 6))
    xy = rng.integers(0, (9, 1) if is_line else 4, (m, 2))
    if len(np.unique(xy, axis=0)) < (3 if is_line else m):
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
        given=Table("Points", ("Point", "Position"), rows),
        hint=hint,
        solution=(
            "List the realised labellings by how many points are labelled 1.",
            *(
                f"With {k} labelled 1: {', '.join(found) or 'none'}."
                for k, found in enumerate(by_ones)
            ),
            f"That is {len(realised)} of {2**m}, so the points are not shattered.",
        ),
        traps=traps,
        ruled_out=("either-side",),  # the definition in the text says which side is labelled 1
    )


PROBLEMS = (
    ProblemKind("boolean-functions", "Count boolean functions", _boolean_functions_problem),
    *(
        ProblemKind(name, f"Labellings by {name}", partial(_labellings_problem, name))
        for name in _PLANE_CLASSES
    ),
)
