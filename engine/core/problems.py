"""What a topic declares to set a practice problem: its parts, and the form of each answer.

Every text here may hold formulas, as LaTeX between dollar signs. `core.latex` writes numbers so.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Pair
from .comparison import Comparison
from .tables import Table


class Mistake(NamedTuple):
    """A slip that belongs to one part alone, with the wrong answer that it gives."""

    name: str  # in lower case with hyphens, like a slip's
    advice: str  # plain text
    value: Any


@dataclass(frozen=True)
class Numbers:
    """An answer in numbers, or in a word such as yes or no.

    quantity: the name of an output; or a function of the result, on which slips are tried too.
    decimals: how many are asked for. With None the answer is exact: whole, a fraction or a word.
    traps: the topic's slips that it exposes. A draw on which one goes unseen is rejected.
    follows: its value from the answers to all the earlier parts, one argument each. With it, a
        student who carries an earlier error forward is not marked wrong a second time. An earlier
        answer is a float or an array of the right one's shape, a line's (a, b, c), a set of picked
        numbers, or None for a formula. It may return None if those answers lead nowhere.
    compare: which other answers are equally right, where `quantity` is a function.
    """

    quantity: str | Callable[[Any], Any]
    decimals: int | None = 3
    traps: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    follows: Callable[..., Any] | None = None
    compare: Comparison = field(default_factory=Comparison)


# What a symbol's values are drawn as. An "each" symbol has one value for each of n examples, and is
# written with an index, as x_i is. "rows" is n × d, and "covariance" is positive definite.
Shape = Literal[
    "number",
    "positive",
    "probability",
    "count",
    "vector",
    "unit vector",
    "rows",
    "square",
    "covariance",
    "each number",
    "each positive",
    "each probability",
    "each vector",
    "each sign",
    "each bit",
]


@dataclass(frozen=True)
class Expression:
    """An answer that is a formula. It is judged by evaluating it, so any equal form is right.

    right: as a student could type it.
    symbols: each one's typed name (`eta`, `mu0`, `x`), with its shape and what it stands for.
        `n` counts the examples if any symbol is of the "each" sort.
    mistakes: each `value` is a whole wrong formula.
    subjects: the names that may stand on its left-hand side, although they are also symbols.
    """

    right: str
    symbols: Mapping[str, tuple[Shape, str]]
    mistakes: tuple[Mistake, ...] = ()
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Picked:
    """Some of the figure's points, by their numbers from 1. A mistake's value is another set."""

    points: tuple[int, ...]
    mistakes: tuple[Mistake, ...] = ()
    follows: Callable[..., Any] | None = None  # as for `Numbers`; it gives the points' numbers
    is_single: bool = False  # whether the question says that there is just one


@dataclass(frozen=True)
class Placed:
    """A place on the figure. It is right `within` this share of the figure's width and height."""

    at: Pair
    within: float = 0.03
    mistakes: tuple[Mistake, ...] = ()
    follows: Callable[..., Any] | None = None  # as for `Numbers`; it gives a place


@dataclass(frozen=True)
class Boundary:
    """The line a·x + b·y + c = 0, drawn on the figure or given by two of its points.

    It is right if it stays `within` this share of the figure's size, all the way across.
    """

    line: tuple[float, float, float]
    within: float = 0.03
    mistakes: tuple[Mistake, ...] = ()
    follows: Callable[..., Any] | None = None  # as for `Numbers`; it gives a line's (a, b, c)


Answer = Numbers | Expression | Picked | Placed | Boundary


@dataclass(frozen=True)
class Part:
    """One blank. The frame adds how to give the answer, such as to how many decimals."""

    asks: str
    answer: Answer
    hints: tuple[str, ...]  # two or more, each stronger. The first never gives the formula.
    solution: tuple[str, ...]  # the worked steps
    marks: int = 1


class Marks(NamedTuple):
    """Points (m, 2) of one look on a figure. `look` is a class's index, or None for plain ones."""

    name: str  # for the legend, in plain text
    xy: ArrayLike
    look: int | None = None


class Trace(NamedTuple):
    """A line through the points xy (m, 2) on a figure."""

    name: str
    xy: ArrayLike
    is_dashed: bool = False


@dataclass(frozen=True)
class Figure:
    """A picture that a problem gives, on screen and on paper. It has a grid to read values from.

    If `is_numbered`, the points of `marks` are numbered from 1, in their order.
    """

    x_label: str
    y_label: str
    x_range: Pair
    y_range: Pair
    marks: Sequence[Marks] = ()
    traces: Sequence[Trace] = ()
    is_numbered: bool = False
    is_square: bool = True  # whether both axes have one scale

    @property
    def points(self) -> np.ndarray:
        """All the marked points (m, 2), in the order in which they are numbered."""
        return np.vstack([np.empty((0, 2)), *(np.reshape(each.xy, (-1, 2)) for each in self.marks)])


@dataclass(frozen=True)
class Problem:
    """A practice problem, small enough to work by hand. `settings` sets the tab up to show it."""

    settings: Mapping[str, Any]
    text: str  # with `given` and `figure`, complete without the tab: it defines every symbol
    parts: tuple[Part, ...]
    given: Table | None = None  # whose header and cells may hold formulas
    figure: Figure | None = None
    ruled_out: tuple[str, ...] = ()  # slips that its text makes impossible, so never blamed


@dataclass(frozen=True)
class ProblemKind:
    """A named kind of problem. `generate` returns None to reject a dull draw.

    All its draws are equally hard: they have the same parts, with answers of the same length.
    """

    name: str
    title: str  # for the Practice panel's list, up to about 28 characters
    generate: Callable[[np.random.Generator], Problem | None]
