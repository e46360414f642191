"""Working a result out as a student would who had made known slips."""

import math
from fractions import Fraction
from itertools import combinations
from typing import Any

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

    ours, theirs = flatten(first), flatten(second)
    return len(ours) != len(theirs) or not all(map(same, ours, theirs))


class Trials:
    """The outputs of one state under whichever slips are asked for."""

    def __init__(self, state: Settings, output: str, **overrides: Any) -> None:
        self.state, self.output, self.overrides = state, output, overrides
        self.untried: dict[str, str] = {}  # the slips that cannot be tried here, and why

    def attempt(self, slips: Slips, output: str | None = None) -> tuple[Results[Any], Any]:
        """The slipped result, and its output or None."""
        checkpoint()
        result = slipped(slips, self.state, **self.overrides)
        try:
            with np.errstate(all="ignore"):
                return result, getattr(result, output or self.output)
        except (InputError, ArithmeticError, np.linalg.LinAlgError) as error:
            if len(slips) == 1 and output is None:
                self.untried[slips[0].name] = str(error).rstrip(".")
            return result, None

    def value(self, slips: Slips, output: str | None = None) -> Any:
        return self.attempt(slips, output)[1]

    def telling_apart(self, result: type[Results[Any]], rivals: list[Slips]) -> str | None:
        """The label of the output that separates the most `rivals` within four digits."""
        best, most = None, 0
        pairs = list(combinations(range(len(rivals)), 2))
        for name, output in result.outputs().items():
            if not output.slow and most < len(pairs):
                values = [self.value(slips, name) for slips in rivals]
                separated = sum(differ(values[i], values[j], 1e-3) for i, j in pairs)
                if separated > most:
                    suffix = " with more digits" if name == self.output else ""
                    best, most = output.label + suffix, separated
        return best
