"""Working a result out as a student would who had made known slips."""

import math
from collections.abc import Hashable
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slips, slipped
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.results import Results
from mlchalk.engine.core.settings import Settings


def differ(first: Any, second: Any, share: float = 1e-6) -> bool:
    """Whether two values of an output differ in any entry by more than this share."""

    def same(a: Any, b: Any) -> bool:
        if not (isinstance(a, float | Fraction) and isinstance(b, float | Fraction)):
            return bool(a == b)
        return math.isclose(a, b, rel_tol=share, abs_tol=1e-13) or (math.isnan(a) and math.isnan(b))

    if first is second:
        return False
    ours, theirs = flatten(first), flatten(second)
    return len(ours) != len(theirs) or not all(map(same, ours, theirs))


class _Outcome(NamedTuple):
    value: Any
    problem: str  # why there is no value
    steps: frozenset[str]  # the members of the result that were used on the way


class Trials:
    """One output of one state, under whichever slips are asked for.

    A slip changes nothing unless a step that it overrides is used. So each trial records the steps
    that it used, and its outcome serves again when a slip that overrides none of them is added.
    """

    def __init__(
        self, right: type[Results[Any]], state: Settings, output: str, **overrides: Any
    ) -> None:
        self.right, self.state, self.output, self.overrides = right, state, output, overrides
        self.untried: dict[str, str] = {}  # the slips that cannot be tried here, and why
        self._outcomes: dict[Slips, _Outcome] = {}
        self.shared: dict[Hashable, Any] = {}  # see `Results.shared`

    def unslipped(self) -> tuple[Results[Any], Any]:
        """The right result, and its output. Slips that cannot change it are free after this."""
        result, steps = self._recording(())
        value = getattr(result, self.output)
        self._outcomes[()] = _Outcome(value, "", frozenset(steps))
        return result, value

    def attempt(self, slips: Slips) -> tuple[Results[Any], Any]:
        """The slipped result, and its output or None."""
        checkpoint()
        result, steps = self._recording(slips)
        outcome = self._known(slips) or _Outcome(*_tried(result, self.output), frozenset(steps))
        self._outcomes[slips] = outcome
        if len(slips) == 1 and outcome.problem:
            self.untried[slips[0].name] = outcome.problem
        return result, outcome.value

    def value(self, slips: Slips) -> Any:
        return self.attempt(slips)[1]

    def _recording(self, slips: Slips) -> tuple[Results[Any], set[str]]:
        """A result with these slips, and a set that gathers the name of each member it uses."""
        steps: set[str] = set()

        def get(result: object, name: str) -> Any:
            steps.add(name)
            return object.__getattribute__(result, name)

        result = slipped(slips, self.state, self.right, __getattribute__=get, **self.overrides)
        return result.sharing(self.shared), steps

    def _known(self, slips: Slips) -> _Outcome | None:
        for index, slip in enumerate(slips):
            without = self._outcomes.get(slips[:index] + slips[index + 1 :])
            if without and without.steps.isdisjoint(slip.steps(self.right)):
                return without
        return self._outcomes.get(slips)

    def telling_apart(self, rivals: list[Slips]) -> str | None:
        """The label of the output that separates the most `rivals` within four digits."""
        best, most = None, 0
        pairs = list(combinations(range(len(rivals)), 2))
        for name, output in self.right.outputs().items():
            if not output.slow and most < len(pairs):
                # Each on a new result: some slips carry one run over into the next that is made.
                values = [_tried(self._recording(slips)[0], name)[0] for slips in rivals]
                separated = sum(differ(values[i], values[j], 1e-3) for i, j in pairs)
                if separated > most:
                    suffix = " with more digits" if name == self.output else ""
                    best, most = output.label + suffix, separated
        return best


def _tried(result: Results[Any], output: str) -> tuple[Any, str]:
    """The output and "", or else None and the reason."""
    checkpoint()
    try:
        with np.errstate(all="ignore"):
            return getattr(result, output), ""
    except (InputError, ArithmeticError, np.linalg.LinAlgError) as error:
        return None, str(error).rstrip(".") or "it fails"
