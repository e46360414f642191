"""Known mistakes in counting functions and labellings."""

from mlchalk.engine.core.exercises import Slip

from .result import Result


class _BitsForInputs(Result):
    def input_count(self) -> int:
        return self.state.bits


class _TwiceTheBits(Result):
    def input_count(self) -> int:
        return 2 * self.state.bits


class _TwiceTheInputs(Result):
    def ways_to_label(self, count: int) -> int | str:
        return 2 * count


class _NoConstants(Result):
    def labellings_to_count(self, realised: set[int]) -> set[int]:
        return super().labellings_to_count(realised) - {0, 2**self.m - 1}


class _NoEmpty(Result):
    def labellings_to_count(self, realised: set[int]) -> set[int]:
        return super().labellings_to_count(realised) - {0}


class _EitherSide(Result):
    def labellings_to_count(self, realised: set[int]) -> set[int]:
        return super().labellings_to_count(realised | {2**self.m - 1 - each for each in realised})


class _OneSide(Result):
    def count_realised(self) -> int:
        return super().count_realised() // (2 if self.state.hypotheses == "half-planes" else 1)


class _GeneralPosition(Result):
    def count_realised(self) -> int:
        m = self.m
        formulas = {"half-planes": m * (m - 1) + 2, "intervals": m * (m + 1) // 2 + 1}
        return formulas.get(self.state.hypotheses, super().count_realised())


class _BoundForCount(Result):
    def count_realised(self) -> int:
        return self.sauer_bound or 0


SLIPS = (
    Slip(
        "bits-for-inputs",
        _BitsForInputs,
        "You labelled the n bits. A function labels whole inputs, and there are 2ⁿ of those.",
    ),
    Slip(
        "twice-the-bits",
        _TwiceTheBits,
        "You used 2n for the number of inputs, or read 2^(2ⁿ) as (2²)ⁿ. There are 2ⁿ inputs.",
    ),
    Slip(
        "twice-the-inputs",
        _TwiceTheInputs,
        "You added up the two choices for each input. Independent choices multiply: 2 × 2 × …",
    ),
    Slip(
        "constants-left-out",
        _NoConstants,
        "You left out the labellings that are all 0 and all 1. Both count.",
    ),
    Slip(
        "empty-left-out",
        _NoEmpty,
        "You left out the labelling that is all 0. A hypothesis may contain none of the points.",
    ),
    Slip(
        "either-side",
        _EitherSide,
        "You also counted labellings with the 1s outside the interval or rectangle. Only its "
        "inside is labelled 1.",
    ),
    Slip(
        "one-side-only",
        _OneSide,
        "You counted each way of splitting the points once. Either side can be 1: count both.",
    ),
    Slip(
        "general-position",
        _GeneralPosition,
        "That is the count for points in general position. Repeated or collinear ones give fewer.",
    ),
    Slip(
        "bound-for-count",
        _BoundForCount,
        "That is Sauer's bound. It is an upper bound, and these points give fewer labellings.",
    ),
)
