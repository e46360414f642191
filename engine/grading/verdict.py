"""What a check finds."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["correct", "close", "explained", "unexplained", "undecided"]
BRACKETS_WANTED = (
    "This can be read two ways, and only one is right. Put brackets round the whole denominator."
)


@dataclass(frozen=True)
class Curves:
    """A typed curve beside the right one. Both start at `first_step`."""

    typed: tuple[float, ...]
    right: tuple[float, ...]
    first_step: int
    parts_at: int | None  # the first step at which they differ


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    message: str
    candidates: tuple[tuple[str, ...], ...] = ()  # every smallest set of slips that fits
    untried: tuple[str, ...] = ()
    read_as: tuple[str, ...] = ()  # the entries, as they were understood
    wrong_entries: tuple[int, ...] = ()  # numbered from 1
    curves: Curves | None = None
    first_wrong_line: int | None = None  # of a derivation or a proof, numbered from 1
    sure: tuple[str, ...] = ()  # where only some of a candidate's slips are sure, those
    is_carried: bool = False  # it is right only given the student's own earlier answers

    @property
    def causes(self) -> list[str]:
        """The slips that explain the answer. A candidate that may fit by chance is not one."""
        is_explained = self.verdict == "explained" and self.candidates
        return list(self.sure or self.candidates[0]) if is_explained else []

    @property
    def parts_at(self) -> int | None:
        return self.curves.parts_at if self.curves else None
