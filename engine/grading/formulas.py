"""Judging a formula or a derivation, by evaluating it beside the right one on random instances."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.formula import shapes
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.parser import UNSPACED
from mlchalk.engine.formula.shapes import ShapeError, Value
from mlchalk.engine.formula.spelling import FormulaError, normalise
from mlchalk.engine.formula.statement import Statement

from .constraints import wrong_constraint
from .definitions import names_in
from .instances import SIZES, Expression, Reading, cases, expression, instances, same
from .lines import FormulaLine, is_zero, read_lines, statement_of
from .optima import NotOptimalError
from .symbols import Formula, FormulaSlip
from .verdict import BRACKETS_WANTED, Diagnosis, Verdict

# A rewriting of the typed text that may be what was meant, and what to say if only that is right.
_OTHER_MEANINGS = (
    (r"(?<=[^\s=+\-&\\,;])[ \t]*\n(?=[ \t]*[^\s=+&])", " = ", "Start each further line with =."),
    (
        r"([pP] ?\((?:\\?theta|θ)\))",
        r"\1^{1/n}",
        "The prior is read as inside the product. Put brackets round the product.",
    ),
    (
        r"(?m)(?:\s\s|\t|\\q?quad)\s*\(\d+\)[\s$]*$",
        "",
        "A number in brackets is read as a factor. Leave out the equation's number.",
    ),
)


def judge_formula(formula: Formula, text: str) -> Diagnosis:
    statement = statement_of(formula, text)
    judge = _Judge(formula, read_lines(formula, statement))
    if judge.first_wrong is not None:
        _refuse_if_ambiguous(formula, text, judge.first_wrong)
        return judge.diagnose_wrong(judge.first_wrong)
    problem = (
        _forbidden_symbol(formula, judge.lines[-1])
        or _wrong_step(formula, statement, judge.lines)
        or _wrong_relation(formula, statement)
        or wrong_constraint(formula, statement)
    )
    if problem:
        return Diagnosis("unexplained", f"Not right.\n{problem}")
    return Diagnosis("correct", "Correct, in every line." if judge.lines[1:] else "Correct.")


def _refuse_if_ambiguous(formula: Formula, text: str, first_wrong: int) -> None:
    """Ask what was meant, if the line that fails is right when it is read in another way."""
    others = [(text, factors, BRACKETS_WANTED) for factors in (1, 2, 3, UNSPACED) if "/" in text]
    for pattern, replacement, request in _OTHER_MEANINGS:
        if (other := re.sub(pattern, replacement, text)) != text:
            others.append((other, 0, request))
    for other, factors, request in others:
        try:
            lines = read_lines(formula, statement_of(formula, other), factors)
            is_right = _Judge(formula, lines[first_wrong : first_wrong + 1]).first_wrong is None
        except InputError:
            continue
        if is_right and lines[first_wrong:]:
            raise InputError(request)


def best_reading(formula: Formula, text: str) -> Callable[[Instance], Value]:
    """The last line as a function of an instance, for drawing it at work."""
    statement = statement_of(formula, text)
    judge = _Judge(formula, read_lines(formula, statement))
    return lambda instance: judge.lines[-1].at(judge.reading(instance))


class _Judge:
    """Finds the first line that differs from the right answer, under the kindest reading."""

    def __init__(self, formula: Formula, lines: list[FormulaLine]) -> None:
        self.formula, self.lines = formula, lines
        self.right = expression(formula.symbols, normalise(formula.right))
        self.instances = instances(formula.symbols)
        # Most wrong formulas fail on the first instance, so the others are evaluated on demand.
        self.wanted = cache(lambda index: self.right.at(self.instances[index]))
        readings: list[Reading] = [lambda instance: instance, *formula.symbols.readings]
        scores, refusal = [], None
        for reading in readings:
            try:
                scores.append((self.score(reading), reading))
            except FormulaError as error:
                refusal = refusal or error
            if scores and scores[-1][0][0] == len(lines):
                break
        if not scores or (refusal and max(score for score, _ in scores)[0] < len(lines)):
            assert refusal is not None
            raise refusal
        (right_lines, _), self.reading = max(scores, key=lambda pair: pair[0])
        self.first_wrong = right_lines if right_lines < len(lines) else None

    def score(self, reading: Reading) -> tuple[int, int]:
        """How many lines are right from the start, and how many have shapes that fit."""
        values = [self.attempt(line, reading(self.instances[0])) for line in self.lines]
        fitting = sum(
            not isinstance(value, ShapeError) and np.shape(value) == np.shape(self.wanted(0))
            for value in values
        )
        count = 0
        while count < len(self.lines) and self.agrees(self.lines[count], reading, self.wanted):
            count += 1
        return count, fitting

    @staticmethod
    def attempt(line: FormulaLine | Expression, instance: Instance) -> Value | ShapeError:
        checkpoint()
        try:
            return line.at(instance)
        except ShapeError as error:
            return error

    def agrees(
        self,
        line: FormulaLine | Expression,
        reading: Reading,
        wanted: Callable[[int], Value | ShapeError],
    ) -> bool:
        """Whether the line has the `wanted` value on each instance, which is given by its index."""
        for index, instance in enumerate(self.instances):
            found, value = self.attempt(line, reading(instance)), wanted(index)
            if isinstance(found, ShapeError) or isinstance(value, ShapeError):
                return False
            if not same(found, value):
                return False
        return True

    def diagnose_wrong(self, index: int) -> Diagnosis:
        line, is_derivation = self.lines[index], len(self.lines) > 1
        lines = ["Not right."]
        if is_derivation:
            against = f"line {index}" if index else "the right answer"
            lines.append(f"Line {index + 1} is the first that fails: it does not equal {against}.")
        lines.append(
            self.counterexample(line, f"line {index + 1}" if is_derivation else "yours", index)
        )
        slips = self.matching_slips(line)
        if slips:
            cause = "Two slips together give" if slips[1:] else "This slip gives"
            lines += [f"{cause} your formula:", " Also: ".join(slip.advice for slip in slips)]
        names = (tuple(sorted(slip.name for slip in slips)),) if slips else ()
        verdict: Verdict = "explained" if slips else "unexplained"
        return Diagnosis(verdict, "\n".join(lines), names, first_wrong_line=index + 1)

    def counterexample(self, line: FormulaLine, yours: str, index: int) -> str:
        """The shapes that do not fit, or else the smallest instance on which the values differ."""
        first, wanted = self.instances[0], self.wanted(0)
        found, sizes = (
            self.attempt(line, self.reading(first)),
            f"With {SIZES[0][0]} examples of {SIZES[0][1]} features",
        )
        sizes = sizes if first.n else "Here"
        if isinstance(found, NotOptimalError):
            return str(found)
        if isinstance(found, ShapeError):
            return f"The shapes do not fit. {sizes}, {found}."
        if np.shape(found) != np.shape(wanted) or isinstance(found, shapes.Identity):
            return (
                f"{sizes}, {yours} is {shapes.describe(found)}, "
                f"and it should be {shapes.describe(wanted)}."
            )
        other = f"line {index}" if index else "the right answer"
        draw = self.formula.symbols.draw
        for instance, quoted_values in (*cases(draw, True), *cases(draw, False)):
            try:
                right, typed = self.right.at(instance), self.attempt(line, self.reading(instance))
            except FormulaError:  # a defined vector of one entry is a number, and takes no index
                continue
            if isinstance(typed, ShapeError | shapes.Identity) or np.shape(typed) != np.shape(
                right
            ):
                continue
            if np.isfinite(right).all() and not same(typed, right):
                digits = next((d for d in (4, 8) if _shown(typed, d) != _shown(right, d)), 12)
                given = ", ".join(
                    f"{name} = {show(value)}" for name, value in quoted_values.items()
                )
                return (
                    f"Take {given}. Then {yours} gives {_shown(typed, digits)}, "
                    f"and {other} gives {_shown(right, digits)}."
                )
        return "Its shapes do not fit for some numbers of examples and features."

    def matching_slips(self, line: FormulaLine) -> tuple[FormulaSlip, ...]:
        values = cache(lambda index: self.attempt(line, self.reading(self.instances[index])))
        for slips, text in slipped_formulas(self.formula):
            if self.agrees(
                expression(self.formula.symbols, normalise(text)), lambda given: given, values
            ):
                return slips
        return ()


def slipped_formulas(formula: Formula) -> Iterator[tuple[tuple[FormulaSlip, ...], str]]:
    """The formula under each slip, and then under each pair that can be made together."""
    for slips in (*combinations(formula.slips, 1), *combinations(formula.slips, 2)):
        for order in (slips, slips[::-1]):
            text = formula.right
            for slip in order:
                text = text.replace(slip.old, slip.new) if slip.old in text else ""
            if text:
                yield slips, text
                break


def _shown(value: Value, digits: int) -> str:
    tidy = np.where(np.abs(value) < 1e-12, 0.0, value)
    return show(tidy.ravel() if shapes.is_vector(value) else tidy, digits)


def _forbidden_symbol(formula: Formula, last: FormulaLine) -> str:
    if last.optimum:
        return f"Its value is right, but the last line must do without {last.optimum.kind}."
    found = [shown for name, shown in formula.forbidden.items() if name in last.names]
    if not found:
        return ""
    return f"Its value is right, but the answer must do without {' and '.join(found)}."


def _wrong_step(formula: Formula, statement: Statement, lines: list[FormulaLine]) -> str:
    """An update takes every parameter from the same iteration, the one before its result."""
    instance = instances(formula.symbols)[0]
    # Coordinate ascent does use the newest α of the other examples.
    parameters = instance.stepped - instance.listed - {"eta"}
    trees = [*(line.body.tree for line in lines), *(d.body.tree for d in lines[0].definitions)]
    steps = {
        int(node.number)
        for tree in trees
        for node in tree.walk()
        if (node.op == "step" or (node.op == "index" and node.name == "t"))
        and names_in(node.args[0]) & parameters
    }
    result = statement.left.step if statement.left else None
    present = [{0}] if result == 1 else [{-1}, {0}]
    if any(steps <= each for each in present) and (result in (None, 0, 1) or not steps):
        return ""
    return (
        "The form is right, but not its iteration marks. "
        "Every value on the right must come from the iteration just before the result."
    )


def _wrong_relation(formula: Formula, statement: Statement) -> str:
    relation = statement.relation
    if statement.left and (relation in "≤<" or (relation in "≥>" and not formula.is_lower_bound)):
        return f"The expression is right, but {statement.left.name} {relation} is not."
    if statement.comparison is None:
        return ""
    sign, source = statement.comparison
    if not formula.is_decision:
        raise source.error(f"Give the formula without {sign} and what follows it.", 0, 0)
    if sign not in "≥>" or not is_zero(source):
        return "The score is right, but not what it is compared with."
    return ""
