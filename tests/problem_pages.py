"""Reading a practice problem as its page shows it, so that a test can solve it from that alone."""

import re
from fractions import Fraction

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.spelling import normalise
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.formulas import best_reading
from mlchalk.engine.grading.instances import expression, instances


def numbers(text):
    """The numbers in a text or a cell, with each LaTeX fraction as one."""
    flat = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", str(text)).replace("−", "-")
    return np.array([float(Fraction(n)) for n in re.findall(r"-?\d+(?:[./]\d+)?", flat)])


class Page:
    def __init__(self, topic, kind, seed):
        drawn = practice.draw(topics.load(topic), seed, kind=kind)
        self.problem, self.blanks = drawn.problem, drawn.blanks
        self.right = [blank.right for blank in drawn.blanks]
        self.text = " ".join([self.problem.text, *(part.asks for part in self.problem.parts)])

    def read(self, pattern):
        """The numbers that stand in a piece of the text: one at each #, and any at each …."""
        one = r"((?:[-+] ?)?\d+(?:\.\d+)?)"
        found = re.search(
            re.escape(pattern).replace("…", "([^$]*?)").replace(r"\#", one), self.text
        )
        assert found, (pattern, self.text)
        values = numbers(" ".join(found.groups()).replace("- ", "-"))
        return values[0] if len(values) == 1 else values

    def column(self, index):
        """The numbers (n,) or (n, d) in one column of the table."""
        return np.squeeze([numbers(row[index]) for row in self.problem.given.rows])

    def is_line(self, index, line):
        """Whether a part's answer is the line (a, b, c)."""
        ours, theirs = (each / np.linalg.norm(each) for each in (self.right[index], line))
        return np.allclose(np.cross(ours, theirs), 0, atol=1e-4)

    def formulas(self):
        """For a few values of the symbols, those values and the value of each part's formula."""
        symbols = self.blanks[0].formula.symbols
        for instance in list(instances(symbols))[:5]:
            values = (expression(symbols, normalise(right)).at(instance) for right in self.right)
            yield instance.values, [np.squeeze(value) for value in values]


def draws(topic, kind, count=2):
    return [Page(topic, kind, seed) for seed in range(1, count + 1)]


def two_draws(topic, kind):
    """For each draw: the problem, its blanks' right answers, and the blanks."""
    for page in draws(topic, kind):
        yield page.problem, page.right, page.blanks


def after(lead, text):
    """For each `lead` in `text`, the number, bracketed list or matrix that follows it, flat."""
    value = r"\\begin\{bmatrix\}.*?\\end|\([-\d., ]+\)|-? ?\d+(?:\.\d+)?"
    found = re.findall(rf"{re.escape(lead)}\s*\$?({value})", text)
    return np.array([np.squeeze(numbers(each.replace("- ", "-"))) for each in found])


def columns(problem):
    return [np.array(column) for column in zip(*problem.given.rows, strict=True)]


def formula_at(blank, **values):
    """A formula blank's right answer, at these values of its symbols."""
    listed = [name for name, (shape, _) in blank.answer.symbols.items() if "each" in shape]
    n = len(values[listed[0]]) if listed else 0
    arrays = {name: np.asarray(value, dtype=float)[()] for name, value in values.items()}
    instance = Instance({"n": n} | arrays, n=n, listed=frozenset(listed))
    return np.squeeze(best_reading(blank.formula, blank.right)(instance))


def assert_answers(page, *expected, **symbols):
    """Each is numbers, a set of picked points, or two points on a line.

    For a formula it is the value at `symbols`, which are given here as numbers.
    """
    for blank, right, value in zip(page.blanks, page.right, expected, strict=True):
        if blank.form == "formula":
            right = formula_at(blank, **{name: symbols[name] for name in blank.answer.symbols})
        if isinstance(value, set):
            assert right == value
        elif blank.form == "picture" and np.ndim(value) == 2:
            np.testing.assert_allclose(np.dot(value, right[:2]), -right[2], atol=1e-3)
        else:
            np.testing.assert_allclose(np.array(right, float).squeeze(), value, 1e-5, 1e-6)


def slopes(function, at, step=1e-5):
    """The derivative of `function` along each entry of `at`, by central differences."""
    at = np.atleast_1d(np.asarray(at, dtype=float))
    moves = step * np.eye(len(at))
    return np.array([function(at + move) - function(at - move) for move in moves]) / (2 * step)


def is_same_line(first, second):
    return np.allclose(np.cross(first, second), 0)
