"""The settings. Loading data, or changing its smoothing, writes the estimates into the table."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Exact, Integer, ListOf, Switch
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset

from .binary_data import BinaryDataKind, estimate_table
from .distribution import MAX_COPIES, MAX_FEATURES, Distribution

PROBABILITY = Exact(0, 1, slider=(0, 1))
COPIES = Integer(0, MAX_COPIES, slider=(0, MAX_COPIES))
_VIEWS = {
    "both": "Predictions and evidence",
    "predictions": "More predictions",
    "plots": "Evidence and weights",
}
_COLUMN = ListOf(PROBABILITY, 1, MAX_FEATURES)


@dataclass(frozen=True)
class State(Settings):
    prior: Fraction = setting(
        Fraction(1, 2), PROBABILITY, "P(Y = 1)", "The prior probability of class 1", place="view"
    )
    given_one: tuple[Fraction, ...] = setting(
        (Fraction(4, 5), Fraction(1, 2)),
        _COLUMN,
        "P(Xᵢ = 1 | Y = 1)",
        "The probability that each feature is 1 in class 1",
        place="view",
    )
    given_zero: tuple[Fraction, ...] = setting(
        (Fraction(3, 10), Fraction(1, 10)),
        _COLUMN,
        "P(Xᵢ = 1 | Y = 0)",
        "The probability that each feature is 1 in class 0",
        place="view",
    )
    copies: tuple[int, ...] = setting(
        (0, 0),
        ListOf(COPIES, 1, MAX_FEATURES),
        "Extra copies",
        "How many exact copies of each feature the classifiers also see",
        place="view",
    )
    copied: int = setting(
        2,
        Integer(1, MAX_FEATURES),
        "Feature plotted",
        "The feature whose copies the error is plotted against, numbered from 1",
        place="view",
    )
    data: Dataset | None = setting(
        None, BinaryDataKind(), "Data", "The rows from which the table is estimated", place="view"
    )
    show: str = setting("both", Choice(_VIEWS), "Show", "Which tables and plots are shown")
    smoothing: Fraction = setting(
        Fraction(1),
        Exact(0, 10**6, slider=(0, 10)),
        "Smoothing α",
        "Laplace smoothing: added to the count of each value of each feature, in each class",
        when=lambda state: state.data is not None,
    )
    complement: bool = setting(
        False,
        Switch(),
        "Type class 0 as P(Xᵢ = 0 | Y = 0)",
        "Show and type the complement of P(Xᵢ = 1 | Y = 0), as the homework gives it",
    )

    @property
    def table(self) -> Distribution:
        return Distribution(self.prior, self.given_one, self.given_zero)

    def validated(self, changed: frozenset[str]) -> Self:
        if self.data and changed & {"data", "smoothing"}:
            estimates = estimate_table(self.data, self.smoothing)._asdict()
            kept = {name: getattr(self, name) for name in changed - {"data", "smoothing"}}
            return self.changed(estimates | kept)
        features = len(self.given_one)
        self._require_length("given_zero", len(self.given_zero))
        if self.data:
            self._require_length("the data", self.data.d)
        if "copies" in changed:
            self._require_length("copies", len(self.copies))
        if "copied" in changed and self.copied > features:
            raise InputError(
                f"There is no feature {self.copied}: give copied from 1 to {features}."
            )
        copies = (self.copies + (0,) * features)[:features]
        return replace(self, copies=copies, copied=min(self.copied, features))

    def _require_length(self, name: str, length: int) -> None:
        if length != len(self.given_one):
            raise InputError(
                f"The lengths differ: given_one has {counted(len(self.given_one), 'feature')} and "
                f"{name} has {length}. Give each list one entry for every feature."
            )

    def on_data_loaded(self) -> Self:
        return replace(self, copies=(0,) * len(self.copies), copied=1, complement=False)
