"""How many labellings a class of hypotheses can realise, and its VC dimension.

On the cube the points are all 2ⁿ inputs. In the plane they are the user's m points.
"""

import math
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.results import Results, output, part

from . import cube, labellings, plane
from .labellings import as_rows, sauer
from .state import State

# 2^(2¹³) has 2,467 digits. The next has more than Python will write out, or read back from JSON.
MAX_PRINTED_BITS = 13
PLANE_DIMENSIONS = {"intervals": 2, "half-planes": 3, "rectangles": 4}


class Growth(NamedTuple):
    """Counts of labellings against the number of points, or their log₂ against the bits."""

    sizes: list[int]
    every: list[float]
    bound: list[float]
    realised: list[float]  # for as many of the sizes as are known


class Result(Results[State]):
    def inputs(self) -> int:
        """The number of corners of the cube."""
        return 1 << self.state.bits

    def functions(self, inputs: int) -> int | str:
        """2^inputs: exact where it can be printed, and otherwise left as a power."""
        if inputs <= 2**MAX_PRINTED_BITS:
            return 1 << inputs
        return f"2^(2^{inputs.bit_length() - 1})"

    def counted(self, realised: set[int]) -> set[int]:
        """Those of the realised labellings that count: all of them."""
        return realised

    def count(self) -> int:
        return len(self.counted(set(self.realised.tolist())))

    @part
    def m(self) -> int:
        """How many points a labelling labels."""
        state = self.state
        return 2**state.table_bits if state.on_cube else len(state.points)

    @part
    def coordinates(self) -> Array:
        """The columns that the class looks at, as they are drawn."""
        return self.state.points.X[:, : 1 if self.state.hypotheses == "intervals" else 2]

    @part
    def realised(self) -> Array:
        """The labellings that the class realises, in order. On the cube: those that a linear
        threshold does, where they are few enough to list.
        """
        state = self.state
        if state.on_cube:
            is_listed = state.bits <= cube.MAX_LISTED
            return cube.threshold_functions(state.bits) if is_listed else np.empty(0, dtype=int)
        # Standardising changes no answer, but its rounding would.
        typed = state.points.features[:, : self.coordinates.shape[1]]
        return (plane.by_half_planes if state.hypotheses == "half-planes" else plane.by_boxes)(
            typed
        )

    @output("Hypotheses in the class, |H|")
    def class_size(self) -> int | float | str | None:
        if self.state.hypotheses == "boolean":
            return self.functions(self.inputs())
        return self.threshold_functions if self.state.on_cube else math.inf

    @output("VC dimension")
    def vc_dimension(self) -> int:
        if self.state.hypotheses == "boolean":
            return self.inputs()
        if self.state.hypotheses == "threshold":
            return self.state.bits + 1
        return PLANE_DIMENSIONS[self.state.hypotheses]

    @output("Labellings")
    def labelling_count(self) -> int | str:
        return self.functions(self.inputs() if self.state.on_cube else self.m)

    @output("Labellings realised")
    def realisable(self) -> int | float | str | None:
        return self.class_size if self.state.on_cube else self.count()

    @output("Shattered")
    def shattered(self) -> bool:
        return self.realisable == self.labelling_count

    @output("Linear threshold functions")
    def threshold_functions(self) -> int | None:
        state = self.state
        is_counted = state.on_cube and state.bits <= cube.MAX_SEARCHED
        return cube.threshold_count(state.bits) if is_counted else None

    @output("Sauer's bound")
    def sauer_bound(self) -> int | None:
        return None if self.state.on_cube else sauer(self.m, self.vc_dimension)

    @output("A largest shattered subset")
    def shattered_subset(self) -> list[int] | None:
        if self.state.on_cube:
            return None
        subset = labellings.largest_shattered(self.realised, self.m, self.vc_dimension)
        return [index + 1 for index in subset]

    @output("Rows used")
    def rows_used(self) -> int | None:
        return None if self.state.on_cube else self.m

    @part
    def chosen(self) -> int:
        state = self.state
        return int("0" + (state.truth_table if state.on_cube else state.labelling), 2)

    @part
    def threshold(self) -> cube.Threshold | None:
        """Weights for the truth table."""
        return cube.threshold_for(self.state.truth_table) if self.state.on_cube else None

    @part
    def conflict(self) -> list[int]:
        """The few points that rule the chosen labelling out; on the cube, for a threshold."""
        if self.state.on_cube:
            return [] if self.threshold else cube.clash(self.state.truth_table)
        return labellings.conflict(self.chosen, self.realised, self.m)

    @output("The chosen labelling is realised")
    def chosen_realisable(self) -> bool:
        return self.state.hypotheses == "boolean" or not self.conflict

    def separators(self, chosen: Array, xy: Array, room: float) -> Array:
        """For realised labellings of the points as placed at `xy`: rows (w₁, w₂, b) of lines, or
        rows (low corner, high corner) of boxes. `room` is the most space to leave round points.
        """
        labels = as_rows(chosen, self.m)
        if self.state.hypotheses == "half-planes":
            return plane.widest_lines(xy, labels, room)
        return np.hstack(plane.roomy_boxes(xy[:, : self.coordinates.shape[1]], labels, room))

    @part
    def separator(self) -> Array | None:
        """The hypothesis that gives the chosen labelling of the plane's points."""
        if self.state.on_cube or self.conflict or not self.m:
            return None
        xy = self.state.points.X
        spans = np.ptp(self.coordinates, axis=0)
        room = 0.06 * spans[spans > 0].min() if spans.any() else 0.2
        return np.asarray(self.separators(np.array([self.chosen]), xy, room)[0])

    @part
    def growth(self) -> Growth | None:
        state = self.state
        if not state.on_cube:
            sizes = list(range(max(self.m, self.vc_dimension + 3) + 1))
            bound: list[float] = [sauer(k, self.vc_dimension) for k in sizes]
            counts = labellings.prefix_counts(self.realised, self.m)
            return Growth(sizes, [2**k for k in sizes], bound, list(counts))
        if state.show == "gallery" and state.bits <= cube.MAX_LISTED:
            return None
        sizes = list(range(1, min(max(state.bits, 8), 32) + 1))
        bound = [math.log2(sauer(2**n, n + 1)) for n in sizes]
        known = [math.log2(cube.threshold_count(n)) for n in sizes[: cube.MAX_SEARCHED]]
        return Growth(sizes, [2**n for n in sizes], bound, known)
