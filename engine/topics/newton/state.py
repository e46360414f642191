"""The function to minimise, where to start, and how gradient descent steps."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from mlchalk.engine.core.kinds import Choice, Exact, Integer, ListOf, Number, Switch
from mlchalk.engine.core.settings import Settings, setting

from .objectives import NON_QUADRATIC

Vector = tuple[Fraction, ...]
_VECTOR = ListOf(Exact(), 2, 2)
_TITLES = {name: f.title for name, f in NON_QUADRATIC.items()}
_FUNCTIONS = {"quadratic": "Quadratic ½xᵀAx + bᵀx + c"} | _TITLES


@dataclass(frozen=True)
class State(Settings):
    """The settings of the topic. A, b, c and the start are exact fractions."""

    function: str = setting(
        "quadratic", Choice(_FUNCTIONS), "Function", "The function f to minimise"
    )
    A: tuple[Vector, ...] = setting(
        (_VECTOR.parse("5 4"), _VECTOR.parse("4 5")),
        ListOf(_VECTOR, 2, 2),
        "Matrix A",
        "Two rows of two, such as 3, 1; 1, 2. You can also drag the ends of the ellipse's axes",
        when=lambda state: state.is_quadratic,
    )
    b: Vector = setting(
        _VECTOR.parse("6 12"),
        _VECTOR,
        "Vector b",
        "The gradient at the origin. You can also drag the minimum",
        when=lambda state: state.is_quadratic,
    )
    start: Vector = setting(_VECTOR.parse("0 0"), _VECTOR, "Start", "Where both methods begin")
    eta: float = setting(
        0.19,
        Number(0, 1e12, (0.02, 2), log=True, above=True),
        "Step size η",
        "Gradient descent moves by η times the gradient. Newton's method needs no step size",
    )
    line_search: bool = setting(
        False,
        Switch(),
        "Halve Newton's step until f falls",
        "Damped Newton: a backtracking line search along the Newton step",
        when=lambda state: not state.is_quadratic,
    )
    iterations: int = setting(
        30,
        Integer(1, 5000, (1, 200)),
        "Descent steps",
        "How many steps gradient descent takes",
        place="more",
    )
    c: Fraction = setting(
        Fraction(0),
        Exact(),
        "Constant c",
        "It raises or lowers f, and does not change any step",
        place="more",
        when=lambda state: state.is_quadratic,
    )

    @property
    def is_quadratic(self) -> bool:
        return self.function == "quadratic"

    def validated(self, changed: frozenset[str]) -> Self:
        """Move the start if a newly chosen function has its minimum there."""
        f = NON_QUADRATIC.get(self.function)
        if (
            f
            and changed & {"function", "start"} == {"function"}
            and self.start == _VECTOR.parse(f.minimiser)
        ):
            return replace(self, start=_VECTOR.parse(f.start))
        return self
