"""How many labellings a hypothesis class realises, and its VC dimension.

On the cube the points are all 2ⁿ inputs. In the plane they are the user's m points.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import AsSet, Comparison, Typed, YesOrNo
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.numerics.as_typed import as_typed_integers

from . import algorithm, labellings, separators, thresholds
from .algorithm import distinct, sauer_terms, shattered_subsets
from .labellings import as_rows
from .state import State

# 2^(2¹³) has 2,467 digits. The next has more than Python will write out, or read back from JSON.
MAX_PRINTED_BITS = 13
PLANE_DIMENSIONS = {"intervals": 2, "half-planes": 3, "rectangles": 4}


class Growth(NamedTuple):
    """Counts of labellings for each number of points, or their log₂ for each number of bits."""

    sizes: list[int]
    total: list[float]
    sauer_bound: list[float]
    realised: list[float]  # for as many of the sizes as are known


class _AnyLargestSubset(AsSet):
    """Accepts any shattered subset of the largest size, in any order."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        subsets = (S + 1 for S in shattered_subsets(result.realised_rows, len(right)))
        return super().nearest(result, max(subsets, key=lambda S: len({*S} & {*typed})), typed)


class _AnySpelling(Comparison):
    """Accepts the usual spellings of a count that is left as the text `2^(2^n)`."""

    def accepts(self, result: Any, typed: Typed) -> bool:
        n, text = result.state.bits, str(typed[0]).translate(str.maketrans("{}", "()", " "))
        exponents = f"2^{n}", f"2^({n})", str(2**n)
        return any(text in (f"2^{exponent}", f"2^({exponent})") for exponent in exponents)


class Result(Results[State]):
    """The labellings that the class realises, and a hypothesis or a conflict for the chosen one."""

    # The steps that slips override.

    def input_count(self) -> int:
        return 1 << self.state.bits

    def ways_to_label(self, count: int) -> int | str:
        """2^count: a number if it can be printed, and otherwise text such as `2^(2^14)`."""
        if count <= 2**MAX_PRINTED_BITS:
            return 1 << count
        return f"2^(2^{count.bit_length() - 1})"

    def labellings_to_count(self, realised: set[int]) -> set[int]:
        return realised

    def count_realised(self) -> int:
        return len(self.labellings_to_count(set(self.realised.tolist())))

    @part
    def m(self) -> int:
        """The number of points that are labelled."""
        state = self.state
        return 2**state.table_bits if state.on_cube else len(state.points)

    @part
    def coordinates(self) -> Array:
        """The points as drawn (m, 2), or only their first coordinate (m, 1) for intervals."""
        return self.state.points.X[:, : 1 if self.state.hypotheses == "intervals" else 2]

    @part
    def realised(self) -> Array:
        """The realised labellings (k,), in order. On the cube, the listed threshold functions."""
        state = self.state
        if state.on_cube:
            is_listed = state.bits <= thresholds.MAX_LISTED_BITS
            return (
                thresholds.threshold_functions(state.bits) if is_listed else np.empty(0, dtype=int)
            )
        if not self.m:
            return np.array([0])
        # Standardising changes no answer, but its rounding would.
        X = state.points.features[:, : self.coordinates.shape[1]]
        if state.hypotheses == "half-planes":
            # In whole numbers, (0.1, 0.1), (0.2, 0.3) and (0.3, 0.5) are exactly collinear.
            return distinct(algorithm.realised_by_half_planes(as_typed_integers(X)[0]))
        return distinct(algorithm.realised_by_boxes(X))

    @part
    def realised_rows(self) -> Array:
        """The realised labellings as truth values (k, m)."""
        return as_rows(self.realised, self.m)

    @output("Hypotheses in the class, |H|", compare=_AnySpelling())
    def class_size(self) -> int | float | str | None:
        if self.state.hypotheses == "boolean":
            return self.ways_to_label(self.input_count())
        return self.threshold_functions if self.state.on_cube else math.inf

    @output("VC dimension")
    def vc_dimension(self) -> int:
        if self.state.hypotheses == "boolean":
            return self.input_count()
        if self.state.hypotheses == "threshold":
            return self.state.bits + 1
        return PLANE_DIMENSIONS[self.state.hypotheses]

    @output("Labellings", compare=_AnySpelling())
    def labelling_count(self) -> int | str:
        return self.ways_to_label(self.input_count() if self.state.on_cube else self.m)

    @output("Labellings realised", compare=_AnySpelling())
    def realisable(self) -> int | float | str | None:
        return self.class_size if self.state.on_cube else self.count_realised()

    @output("Shattered", compare=YesOrNo(("shattered",)))
    def shattered(self) -> bool:
        return self.realisable == self.labelling_count

    @output("Linear threshold functions")
    def threshold_functions(self) -> int | None:
        state = self.state
        is_counted = state.on_cube and state.bits <= thresholds.MAX_SEARCHED_BITS
        return thresholds.threshold_count(state.bits) if is_counted else None

    @output("Sauer's bound")
    def sauer_bound(self) -> int | None:
        return None if self.state.on_cube else sum(sauer_terms(self.m, self.vc_dimension))

    @output("A largest shattered subset", compare=_AnyLargestSubset())
    def shattered_subset(self) -> list[int] | None:
        if self.state.on_cube:
            return None
        sizes = range(min(self.m, self.vc_dimension), -1, -1)
        subset = next(S for size in sizes for S in shattered_subsets(self.realised_rows, size))
        return [int(index) + 1 for index in subset]

    @output("Rows used")
    def rows_used(self) -> int | None:
        return None if self.state.on_cube else self.m

    @part
    def chosen(self) -> int:
        """The user's labelling or truth table, read as a binary number."""
        state = self.state
        return int("0" + (state.truth_table if state.on_cube else state.labelling), 2)

    @part
    def threshold(self) -> thresholds.Threshold | None:
        """The weights that give the user's truth table, if any do."""
        return thresholds.find_threshold(self.state.truth_table) if self.state.on_cube else None

    @part
    def conflict(self) -> list[int]:
        """The points that make the chosen labelling impossible (on the cube, for a threshold)."""
        if self.state.on_cube:
            return [] if self.threshold else thresholds.find_conflict(self.state.truth_table)
        return labellings.find_conflict(self.chosen, self.realised, self.m)

    @output("The chosen labelling is realised")
    def chosen_realisable(self) -> bool:
        return self.state.hypotheses == "boolean" or not self.conflict

    def separators_for(self, chosen: Array, xy: Array, padding: float) -> Array:
        """Return a line or a box for each labelling in `chosen` (k,) of the points `xy` (m, 2)."""
        labels = as_rows(chosen, self.m)
        if self.state.hypotheses == "half-planes":
            return separators.max_margin_lines(xy, labels, padding)
        return separators.padded_boxes(xy[:, : self.coordinates.shape[1]], labels, padding)

    @part
    def separator(self) -> Array | None:
        """The line or the box that gives the chosen labelling, as in `separators`."""
        if self.state.on_cube or self.conflict or not self.m:
            return None
        xy = self.state.points.X
        spans = np.ptp(self.coordinates, axis=0)
        padding = 0.06 * spans[spans > 0].min() if spans.any() else 0.2
        return np.asarray(self.separators_for(np.array([self.chosen]), xy, padding)[0])

    @part.when(lambda state: state.shows_growth)
    def growth(self) -> Growth:
        if self.state.on_cube:
            sizes = list(range(1, min(max(self.state.bits, 8), 32) + 1))
            bound = [math.log2(sum(sauer_terms(2**n, n + 1))) for n in sizes]
            counts = map(thresholds.threshold_count, sizes[: thresholds.MAX_SEARCHED_BITS])
            return Growth(sizes, [2**n for n in sizes], bound, list(map(math.log2, counts)))
        m, d, realised = self.m, self.vc_dimension, self.realised.tolist()
        sizes = list(range(max(m, d + 3) + 1))
        bound = [sum(sauer_terms(k, d)) for k in sizes]
        on_first_points = ({labelling >> (m - k) for labelling in realised} for k in range(m + 1))
        return Growth(sizes, [2**k for k in sizes], bound, list(map(len, on_first_points)))
