"""The settings of evaluation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Integer, Number, Switch
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset

from .scores import ScoresKind, scored

_FROM_A_TAB = ("test scores from ", "training scores from ")
_COPIES = Integer(1, 100_000, slider=(1, 1000), log=True)
_COST = Number(0, 1e9, slider=(0.1, 100), log=True)


def shows_cost(state: "State") -> bool:
    return state.show_cost


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        scored([], []), ScoresKind(), "Scores", "Each example's score and true class", place="view"
    )
    threshold: float = setting(
        0.5, Number(-1e13, 1e13), "Threshold", "A score at or above this is predicted positive"
    )
    negative_copies: int = setting(
        1, _COPIES, "Negatives ×", "Count each negative this many times, to make positives rare"
    )
    positive_copies: int = setting(
        1,
        _COPIES,
        "Positives ×",
        "Count each positive this many times, to make negatives rare",
        place="more",
    )
    own_scales: bool = setting(
        False,
        Switch(),
        "Equal heights",
        "Draw both histograms equally tall, so that a rare class can be seen",
        place="more",
    )
    show_cost: bool = setting(False, Switch(), "Costs", "Give each kind of mistake a cost")
    false_positive_cost: float = setting(
        1.0,
        _COST,
        "Cost of an FP",
        "The cost of one false positive, or false alarm",
        when=shows_cost,
    )
    false_negative_cost: float = setting(
        1.0, _COST, "Cost of an FN", "The cost of one false negative, or miss", when=shows_cost
    )

    @property
    def source(self) -> str:
        """Which classifier the scores are from, and on which examples, if they are from a tab."""
        origin = self.points.origin
        return f"{origin[0].upper()}{origin[1:]}." if origin.startswith(_FROM_A_TAB) else ""

    @property
    def copying(self) -> str:
        """Which examples count more than once, if any do."""
        copies = {"negative": self.negative_copies, "positive": self.positive_copies}
        counts = [f"each {name} {times:,} times" for name, times in copies.items() if times > 1]
        return f"This tab counts {' and '.join(counts)}." if counts else ""

    def caveat(self) -> str:
        return self.copying and f"{self.copying} Its data lists each example once."

    def validated(self, changed: frozenset[str]) -> Self:
        if self.points.test is not None:
            raise InputError("Nothing is trained here: open the test scores as the data.")
        return self

    def on_data_loaded(self) -> Self:
        """Count each example once. Cut probabilities at 0.5, signed scores at 0, others halfway."""
        s, threshold = self.points.x, 0.5
        if len(s) and (s.min() < 0 or s.max() > 1):
            threshold = 0.0 if s.min() < 0 <= s.max() else float(np.sort(s)[len(s) // 2])
        return replace(self, threshold=threshold, negative_copies=1, positive_copies=1)
