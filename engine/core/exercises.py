"""What a topic declares so that wrong answers can be traced, and predictions asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .arrays import Array
from .problems import Mistake
from .results import Results
from .settings import Settings


@dataclass(frozen=True)
class Slip:
    """A known mistake: a subclass of the topic's result that overrides one small step.

    Two slips are tried together by inheriting from both, so an override calls `super()` where it
    can, for its own step only. A step raises InputError if the slip cannot be tried on the state
    at hand.
    """

    name: str
    result: type[Results[Any]]
    advice: str  # what the student did, and what to look for in their code or algebra

    def steps(self, right: type) -> set[str]:
        """The names of the members that it overrides in the `right` class of result, or adds."""
        own = (each for each in self.result.__mro__ if not issubclass(right, each))
        return {name for each in own for name in vars(each) if not name.startswith("__")}

    def giving(self, value: Any) -> Mistake:
        """This slip in a problem's part that is answered by a formula or on a picture."""
        return Mistake(self.name, self.advice, value)


def other_slips(slips: Sequence[Slip], *possible: str) -> tuple[str, ...]:
    """The names of all the slips but the `possible` ones, for a problem to rule out."""
    return tuple(slip.name for slip in slips if slip.name not in possible)


Slips = tuple[Slip, ...]


def slipped(slips: Sequence[Slip], state: Settings, *right: type, **overrides: Any) -> Any:
    """The result of making all of `slips`. Each of `overrides` replaces the member of its name.

    If there may be no slips, give the `right` class of result as well.
    """
    return type("Slipped", (*(slip.result for slip in slips), *right), overrides)(state)


class Leads(NamedTuple):
    """Sets of slips, all about equally likely, that may reproduce a wrong answer."""

    sets: list[Slips]
    chance: float  # that one of these, or a likelier one, fits an answer that has another cause


# From the right result, an output's name, the typed numbers and the places of their last digits.
Search = Callable[[Any, str, Array, Array], Iterator[Leads] | None]


@dataclass(frozen=True)
class Prediction:
    """A short question to answer, with a reason, before seeing `example` settle it."""

    source: str
    text: str
    example: str
    options: tuple[str, ...]  # the right one first; they are shuffled when asked
    reasons: tuple[str, ...]  # likewise
    explanation: str
