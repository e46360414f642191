"""A blank whose answer is a formula, with its symbols' values drawn from their shapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlchalk.engine.core.problems import Expression, Mistake, Shape
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.shapes import applied
from mlchalk.engine.formula.spelling import LETTERS
from mlchalk.engine.numerics.sigmoid import sigmoid

from .blanks import Blank
from .formulas import judge_formula
from .instances import WIDE_COUNT
from .symbols import Draw, Formula, FormulaSlip, Symbols
from .verdict import Diagnosis


def _covariance(draw: Draw) -> Any:
    root = draw.real(draw.d, draw.d)
    return root @ root.T + np.eye(draw.d)


def _level(draw: Draw, *shape: int) -> Any:
    """Values from −1 to 1. A single one has a band of its own in each wide instance."""
    share = draw.rng.random(shape) if shape else (draw.wide - draw.rng.random()) / WIDE_COUNT
    return 2 * np.asarray(share)[()] - 1


def _number(draw: Draw, *shape: int) -> Any:
    if draw.wide:
        return (level := _level(draw, *shape)) * (1 + 6 * np.abs(level))
    return draw.real(*shape)[()]


def _positive(draw: Draw, *shape: int) -> Any:
    return 30 ** _level(draw, *shape) if draw.wide else draw.positive(*shape)[()]


def _probability(draw: Draw, *shape: int) -> Any:
    return 1 / (1 + (_positive(draw, *shape) if draw.wide else _positive(draw, *shape) ** 2))


def _count(draw: Draw) -> Any:
    if draw.wide:
        return np.round(21 + 19 * _level(draw))
    return np.float64(draw.rng.integers(2, 5 if draw.small else 12))


_VALUES: dict[Shape, Callable[[Draw], Any]] = {
    "number": _number,
    "positive": _positive,
    "probability": _probability,
    "count": _count,
    "vector": lambda draw: _number(draw, draw.d),
    "unit vector": lambda draw: (v := draw.real(draw.d)) / np.linalg.norm(v),
    "rows": lambda draw: _number(draw, draw.n, draw.d),
    "square": lambda draw: draw.real(draw.d, draw.d),
    "covariance": _covariance,
    "each number": lambda draw: _number(draw, draw.n),
    "each positive": lambda draw: _positive(draw, draw.n),
    "each probability": lambda draw: _probability(draw, draw.n),
    "each vector": lambda draw: _number(draw, draw.n, draw.d),
    "each sign": lambda draw: draw.labels(),
    "each bit": lambda draw: draw.labels(0),
}


@dataclass(frozen=True)
class _Drawer:
    """Draws one instance. Equal shapes make equal drawers, so that their instances are cached."""

    shapes: tuple[tuple[str, Shape], ...]

    def __call__(self, draw: Draw) -> tuple[Instance, Mapping[str, object]]:
        values = {}
        for place, (name, shape) in enumerate(self.shapes):
            bands = 1 + np.random.default_rng(place).permutation(WIDE_COUNT)  # in its own order
            own = draw._replace(wide=int(bands[draw.wide - 1])) if draw.wide else draw
            values[name] = _VALUES[shape](own)
        quoted = {LETTERS.get(name, name): value for name, value in values.items()}
        listed = frozenset(name for name, shape in self.shapes if shape.startswith("each"))
        names = ("sigmoid",) if "sigma" in values else ("sigmoid", "sigma")
        functions = dict.fromkeys(names, lambda z: applied(sigmoid, z))
        sizes = {"n": draw.n} if listed else {}
        return Instance(sizes | values, functions, draw.n if listed else 0, listed=listed), quoted


def _as_typed(name: str, shape: Shape) -> str:
    if shape.startswith("each"):
        return f"{name}_i"
    return f"{name[:-1]}_{name[-1]}" if name[-1].isdigit() else name


class FormulaBlank(Blank):
    form = "formula"

    def __init__(self, answer: Expression) -> None:
        self.answer = answer
        meanings = {
            _as_typed(name, shape): words for name, (shape, words) in answer.symbols.items()
        }
        if any(shape.startswith("each") for shape, _ in answer.symbols.values()):
            meanings.setdefault("n", "the number of examples")
        drawer = _Drawer(tuple((name, shape) for name, (shape, _) in answer.symbols.items()))
        slips = tuple(FormulaSlip(m.name, answer.right, m.value, m.advice) for m in answer.mistakes)
        self.formula = Formula(
            Symbols(meanings, drawer), answer.right, slips, subjects=answer.subjects
        )
        self.instruction = "Give a formula."

    @property
    def right(self) -> str:
        return self.answer.right

    @property
    def wrong(self) -> Sequence[Mistake]:
        return self.answer.mistakes

    def typed(self, value: str) -> str:
        return value

    def read(self, text: str) -> None:
        return None

    def judge(self, text: str) -> Diagnosis:
        return judge_formula(self.formula, text)

    def is_fair(self) -> bool:
        """Two formulas differ on every draw or on none, so the tests see to it once."""
        return True
