"""Reading a practice problem as a student does, to solve it without the topic's result."""

import re

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.formulas import best_reading


def draws(topic, kind, count=2):
    return [practice.draw(topics.load(topic), seed, kind=kind) for seed in range(count)]


def numbers(drawn, pattern):
    """The numbers that stand in place of each # of `pattern`, in the text or a question."""
    page = " ".join([drawn.problem.text, *(part.asks for part in drawn.problem.parts)])
    found = re.search(re.escape(pattern).replace(r"\#", r"((?:[-+] ?)?\d+(?:\.\d+)?)"), page)
    assert found, (pattern, page)
    values = [float(each.replace(" ", "")) for each in found.groups()]
    return np.array(values) if values[1:] else values[0]


def columns(drawn):
    return np.array(list(drawn.problem.given.rows), dtype=float).T


def assert_answers(drawn, *expected, **symbols):
    """Each is numbers, a set of picked points, or two points on a line.

    For a formula it is the value at `symbols`, which are given here as numbers.
    """
    for blank, value in zip(drawn.blanks, expected, strict=True):
        right = _formula_at(blank, symbols) if blank.form == "formula" else blank.right
        if isinstance(value, set):
            assert right == value
        elif blank.form == "picture" and np.ndim(value) == 2:
            np.testing.assert_allclose(np.dot(value, right[:2]), -right[2], atol=1e-3)
        else:
            np.testing.assert_allclose(np.array(right, float).squeeze(), value, 1e-5, 1e-6)


def _formula_at(blank, symbols):
    values = {name: np.array(symbols[name], float)[()] for name in blank.answer.symbols}
    listed = {name for name, (shape, _) in blank.answer.symbols.items() if shape.startswith("each")}
    n = max((len(values[name]) for name in listed), default=0)
    instance = Instance({"n": n} | values, n=n, listed=frozenset(listed))
    return best_reading(blank.formula, blank.right)(instance)
